"""An include root: a folder that imports start from, which gives its files their names."""

import contextlib
import functools
import os
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import OrbuilderError
from .files import require_regular_file, shown
from .outline import outline


@dataclass(frozen=True, order=True)
class Root:
    """What `-I DIR` or `-I PREFIX=DIR` says."""

    folder: Path
    prefix: str = ""
    only: frozenset[Path] | None = field(default=None, compare=False)
    """Its files, if buf leaves out others that are in the folder."""

    def __str__(self) -> str:
        return f"{self.prefix}={shown(self.folder)}" if self.prefix else shown(self.folder)

    def name_of(self, file: Path) -> str:
        """A file's name in protobuf, which is UTF-8 whatever the locale."""
        try:
            name = os.fsencode(file.relative_to(self.folder).as_posix()).decode()
        except UnicodeDecodeError:
            raise OrbuilderError(
                f"{shown(file)!a}: protobuf needs a file's name to be UTF-8. Rename it."
            ) from None
        return f"{self.prefix}/{name}" if self.prefix else name

    def folders_in_name(self, file: Path) -> tuple[str, ...]:
        """The parts of a file's name but the last, which may spell its package."""
        return tuple(self.name_of(file).split("/")[:-1])

    def path_of(self, name: str) -> Path:
        """Where the file or folder of a name, which starts with the prefix, would be."""
        return self.folder / os.fsdecode(name.removeprefix(self.prefix).lstrip("/").encode())

    def find(self, name: str) -> Path | None:
        """The file of this name, if the root has one. Raises `OrbuilderError` for a pipe."""
        if not is_importable(name) or not name.startswith(self.prefix and f"{self.prefix}/"):
            return None
        path = self.path_of(name)
        is_left_out = self.only is not None and path not in self.only
        if is_left_out or not os.path.exists(path) or path.is_dir():
            return None
        require_regular_file(path)
        return path


class SearchPath:
    """Roots in order. It lists each folder once, so a search costs the same for any number."""

    def __init__(self, roots: Iterable[Root]) -> None:
        self.roots = tuple(dict.fromkeys(roots))
        self._rank = {root: rank for rank, root in enumerate(self.roots)}
        self._by_prefix: dict[str, list[Root]] = defaultdict(list)
        self._by_folder: dict[Path, list[Root]] = defaultdict(list)
        for root in self.roots:
            self._by_prefix[root.prefix].append(root)
            self._by_folder[root.folder].append(root)
        self._listings: dict[str, dict[bytes, list[Root]]] = {}

    def above(self, path: Path) -> list[Root]:
        """The roots that hold a path, from the nearest upwards."""
        return [root for up in (path, *path.parents) for root in self._by_folder.get(up, ())]

    def find_all(self, name: str) -> list[tuple[Root, Path]]:
        """Each root that has a file of this name, with that file."""
        roots: list[Root] = []
        folder = ""
        for part in name.split("/") if is_importable(name) else ():
            if folder not in self._listings:
                listing = self._listings[folder] = defaultdict(list)
                for root in (*roots, *self._by_prefix.get(folder, ())):
                    with contextlib.suppress(OSError):
                        for entry in os.listdir(os.fsencode(root.path_of(folder))):
                            listing[entry].append(root)
            roots = self._listings[folder].get(part.encode(), [])
            folder = f"{folder}/{part}" if folder else part
        ordered = sorted(roots, key=self._rank.__getitem__)
        return [(root, path) for root in ordered if (path := root.find(name))]

    def find(self, name: str) -> Path | None:
        """The file that protoc reads for a name."""
        return next((path for _, path in self.find_all(name)), None)


@dataclass(frozen=True)
class Layout:
    """The roots of a run, and which of them names each source."""

    roots: tuple[Root, ...]
    """Where imports are looked for, in order."""
    root_of: Mapping[Path, Root]
    inferred: tuple[Root, ...] = ()
    """The roots that the user did not name."""

    @functools.cached_property
    def search(self) -> SearchPath:
        """The roots, ready to be searched."""
        return SearchPath(self.roots)

    @functools.cached_property
    def names(self) -> dict[Path, str]:
        """Each source's name in protobuf."""
        return {file: root.name_of(file) for file, root in self.root_of.items()}


@dataclass(frozen=True)
class Imports:
    """All that some files import, however indirectly."""

    found: Mapping[str, tuple[Root, Path]]
    missing: Mapping[str, Sequence[Path]]
    """Each name that no root has, with the files that import it."""


def follow_imports(
    files: Iterable[Path], search: SearchPath, is_known: Callable[[str], bool]
) -> Imports:
    """Resolve imports as protoc would. `is_known` tells the names that need no root."""
    found: dict[str, tuple[Root, Path]] = {}
    missing: dict[str, list[Path]] = defaultdict(list)
    pending = sorted(files)
    seen = set(pending)
    for importer in pending:
        for name in outline(importer).imports:
            if name in missing:
                missing[name].append(importer)
            elif name not in found:
                if hit := next(iter(search.find_all(name)), None):
                    found[name] = hit
                    if hit[1] not in seen:
                        seen.add(hit[1])
                        pending.append(hit[1])
                elif not is_known(name):
                    missing[name].append(importer)
    return Imports(found, dict(missing))


def is_importable(name: str) -> bool:
    """Whether protoc allows the name in an import."""
    return "\\" not in name and not {"", ".", ".."}.intersection(name.split("/"))


def is_prefix(text: str) -> bool:
    """Whether protoc allows the text before the `=` of `-I PREFIX=DIR`."""
    return is_importable(text) and not {"=", os.pathsep, "\n", "\r", "\0"}.intersection(text)


def flag(name: str, value: object) -> str:
    """A flag with its value, as a shell and then argparse will read it back."""
    text = str(value)
    return f"{name}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


def include_flags(roots: Iterable[Root]) -> str:
    """The flags that name these roots."""
    return " ".join(flag("-I", root) for root in roots)
