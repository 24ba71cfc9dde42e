"""Decide each source's include root, which gives the file its name in protobuf."""

import functools
import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import UsageError
from .files import holds, locate, name_under, path_under, resolved, shown

# Comments and strings are matched so that the word `import` inside them is passed over.
_COMMENT = rb"//[^\n]*+|/\*.*?\*/"
_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_GAP = rb"(?:\s|%s)*+" % _COMMENT
_TOKEN = re.compile(
    rb"%s|%s|\bimport\b%s(?:(?:public|weak|option)\b%s)?(%s)"
    % (_COMMENT, _STRING, _GAP, _GAP, _STRING),
    re.DOTALL,
)


@dataclass(frozen=True)
class Layout:
    roots: tuple[Path, ...]
    """The folders in which imports are looked for, in order."""
    root_of: Mapping[Path, Path]
    """The root under which each source is named."""
    inferred: tuple[Path, ...] = ()


def imports_of(file: Path) -> list[str]:
    """The names that a source imports. They only guide the choice of roots."""
    found = _TOKEN.findall(file.read_bytes())
    return [quoted[1:-1].decode(errors="replace") for quoted in found if quoted]


def include_flags(roots: Iterable[Path]) -> str:
    return " ".join(f"-I {shlex.quote(shown(root))}" for root in roots)


def given_layout(files: Collection[Path], includes: Sequence[Path]) -> Layout:
    """Name each file under the first -I that holds it, or under the one that imports use."""

    @functools.cache
    def imported() -> set[str]:
        return {name for file in files for name in imports_of(file)}

    root_of: dict[Path, Path] = {}
    outside = []
    for file in sorted(files):
        # The file and the -I may have been reached through different links.
        homes = [(file, root) for root in includes if file.is_relative_to(root)] or [
            (root / real.relative_to(resolved(root)), root)
            for root in includes
            if (real := resolved(file.parent) / file.name).is_relative_to(resolved(root))
        ]
        if len(homes) > 1:
            homes.sort(key=lambda home: name_under(home[1], home[0]) not in imported())
        if homes:
            root_of.setdefault(*homes[0])
        else:
            outside.append(file)
    if outside:
        raise UsageError("\n".join(_outside(outside, includes)))
    return Layout(tuple(includes), root_of)


def _outside(files: Sequence[Path], includes: Sequence[Path]) -> Iterator[str]:
    layout = inferred_layout(files, {}, lambda name: locate(name, includes) is not None)
    for root in layout.roots:
        if under := [file for file in files if layout.root_of[file] == root]:
            first, *rest = under
            more = f" (and {len(rest)} more)" if rest else ""
            yield (
                f"{shown(first)}{more}: outside every -I folder, so it has no name in protobuf. "
                f"Add {include_flags([root])}."
            )


def inferred_layout(
    files: Collection[Path],
    folders: Mapping[Path, Sequence[Path]],
    is_known: Callable[[str], bool],
) -> Layout:
    """Choose roots for sources given without -I.

    `folders` has the files found in each folder given, and `is_known` tells the names that resolve
    without any root. A folder is its own root, unless it lies in another that covers its files.
    """
    root_of: dict[Path, Path] = {}
    for folder in sorted(folders):
        for file in folders[folder]:
            root_of.setdefault(file, folder)
    folder_roots = sorted(set(root_of.values()))
    loose = sorted(set(files) - root_of.keys())

    @functools.cache
    def needs(file: Path) -> list[str]:
        return [name for name in imports_of(file) if not is_known(name)]

    @functools.cache
    def found_under(root: Path, name: str) -> Path | None:
        return path_under(root, name) if holds(root, name) else None

    def reach(file: Path, root: Path) -> tuple[set[Path], int]:
        """The files that one imports under a root, however indirectly, and the imports missing."""
        reached: set[Path] = set()
        missing: set[str] = set()
        pending = [file]
        while pending:
            importer = pending.pop()
            for name in needs(importer):
                target = found_under(root, name)
                if target is None or target == importer:
                    if not any(found_under(other, name) for other in folder_roots):
                        missing.add(name)
                elif target not in reached:
                    reached.add(target)
                    pending.append(target)
        return reached, len(missing)

    def count_found(file: Path, root: Path) -> int:
        return sum(found_under(root, name) not in (None, file) for name in needs(file))

    # Imports are the evidence: a file takes the nearest root that resolves the most of them, and
    # the files that it imports take the same root, so that none is loaded under two names.
    own: dict[Path, Path] = {}
    imported_under: dict[Path, Path] = {}
    for file in loose:
        counts = {root: count_found(file, root) for root in file.parents}
        if most := max(counts.values()):
            reaches = {root: reach(file, root) for root in counts if counts[root] == most}
            root = own[file] = min(reaches, key=lambda root: reaches[root][1])
            for target in reaches[root][0]:
                imported_under.setdefault(target, root)

    evidence = {*own.values(), *folder_roots}
    for file in loose:
        around = next((root for root in file.parents if root in evidence), file.parent)
        root_of[file] = imported_under.get(file) or own.get(file) or around
    inferred = sorted({*root_of.values(), *own.values()}.difference(folder_roots))
    return Layout((*folder_roots, *inferred), root_of, tuple(inferred))
