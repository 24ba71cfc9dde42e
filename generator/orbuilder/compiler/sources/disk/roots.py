"""An include root: a folder that imports start from, which gives its files their names."""

import os
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import OrbuilderError
from .files import shown
from .outline import outline


@dataclass(frozen=True, order=True)
class Root:
    """What `-I DIR` or `-I PREFIX=DIR` says."""

    folder: Path
    prefix: str = ""

    def __str__(self) -> str:
        return f"{self.prefix}={shown(self.folder)}" if self.prefix else shown(self.folder)

    def contains(self, path: Path) -> bool:
        """Whether a path lies in the root's folder."""
        return path.parts[: len(self.folder.parts)] == self.folder.parts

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

    def path_of(self, name: str) -> Path | None:
        """Where a file of this name would be, if the root can have one."""
        start = f"{self.prefix}/" if self.prefix else ""
        if not is_importable(name) or not name.startswith(start):
            return None
        return self.folder / os.fsdecode(name.removeprefix(start).encode())

    def find(self, name: str) -> Path | None:
        """The file of this name, if the root has one."""
        path = self.path_of(name)
        return path if path and os.path.isfile(path) else None


@dataclass(frozen=True)
class Layout:
    """The roots of a run, and which of them names each source."""

    roots: tuple[Root, ...]
    """Where imports are looked for, in order."""
    root_of: Mapping[Path, Root]
    inferred: tuple[Root, ...] = ()
    """The roots that the user did not name."""

    @property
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
    files: Iterable[Path], roots: Sequence[Root], is_known: Callable[[str], bool]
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
                hits = ((root, path) for root in roots if (path := root.find(name)))
                if hit := next(hits, None):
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


def locate(name: str, roots: Iterable[Root]) -> Path | None:
    """The file that protoc reads for a name."""
    return next(filter(None, (root.find(name) for root in roots)), None)


def flag(name: str, value: object) -> str:
    """A flag with its value, as a shell and then argparse will read it back."""
    text = str(value)
    return f"{name}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


def include_flags(roots: Iterable[Root]) -> str:
    """The flags that name these roots."""
    return " ".join(flag("-I", root) for root in roots)
