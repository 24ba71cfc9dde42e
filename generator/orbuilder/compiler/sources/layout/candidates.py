"""Find the roots from which an import that no root has could resolve."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ..disk.files import folders_near
from ..disk.outline import outline
from ..disk.roots import Root, is_prefix
from ..disk.selection import Selection

Candidates = dict[Root, Path]
"""Each root that would do, with the file that it has for the import."""
Search = Callable[[str, Sequence[Path]], Candidates]
"""From an imported name and the files that import it to the candidates."""


class Finder:
    """Looks for the file that an import means: among the sources, above them, or beside them."""

    def __init__(self, selection: Selection, roots: Sequence[Root]) -> None:
        self._selection = selection
        self._roots = roots
        self._by_file_name: dict[str, list[Path]] = defaultdict(list)
        for file in sorted(selection.all_files):
            self._by_file_name[file.name].append(file)

    def in_folders(self, name: str, importers: Sequence[Path]) -> Candidates:
        """The folders, below the sources or above an importer, that hold the whole name."""
        parts = _parts(name)
        below = [
            file.parents[len(parts) - 1]
            for file in self._by_file_name.get(parts[-1], ())
            if _shared_ending(file, parts) == len(parts)
        ]
        return _holding(name, [*below, *_above(importers)])

    def nearby(self, name: str, _importers: Sequence[Path]) -> Candidates:
        """The folders around the roots that hold the whole name. These only ever give hints."""
        return _holding(name, self._nearby.get(_parts(name)[0], ()))

    @functools.cached_property
    def _nearby(self) -> Mapping[str, Sequence[Path]]:
        folders = [root.folder for root in self._roots]
        here = Path.cwd()
        starts = [*folders, *(folder.parent for folder in folders)]
        if any(source.is_relative_to(here) for source in self._selection.listed):
            starts.append(here)
        by_entry = defaultdict(list)
        for folder, entries in folders_near(starts):
            for entry in entries:
                by_entry[entry].append(folder)
        return by_entry

    def with_prefix(self, name: str, importers: Sequence[Path]) -> Candidates:
        """The folders that hold the longest end of the name, with the rest of it as a prefix.

        Unrelated files often end alike, so the file's contents must fit the import too.
        """
        parts = _parts(name)
        files = set(self._by_file_name.get(parts[-1], ()))
        files.update(
            folder.joinpath(*parts[start:])
            for folder in _above(importers)
            for start in range(1, len(parts))
        )
        fitting = {
            file: _shared_ending(file, parts)
            for file in sorted(files.difference(importers))
            if os.path.isfile(file) and _fits(file, name, importers)
        }
        found = {}
        for file, size in fitting.items():
            if size == max(fitting.values()):
                # The prefix stands for the source folder at most.
                homes = (each for each in self._selection.folders if each in file.parents)
                depth = min(size, len(file.relative_to(next(homes, file.anchor)).parts))
                if is_prefix(prefix := "/".join(name.split("/")[:-depth])):
                    found[Root(file.parents[depth - 1], prefix)] = file
        return found


def most_likely(
    candidates: Candidates, importers: Sequence[Path], sources: Collection[Path]
) -> Candidates:
    """Narrow candidates down to those whose types the importers use, if any are."""
    if len(candidates) > 1:
        used = {
            root: file
            for root, file in candidates.items()
            if any(outline(importer).uses(outline(file)) for importer in importers)
        }
        candidates = used or candidates
    if len(candidates) > 1 and not differ(candidates.values()):
        # Copies that are sources must all get the one name. Any other copy is not needed.
        among = {root: file for root, file in candidates.items() if file in sources}
        return among or dict([next(iter(candidates.items()))])
    return candidates


def differ(files: Iterable[Path]) -> bool:
    """Whether the files differ in more than their line endings."""
    return len({tuple(file.read_bytes().splitlines()) for file in files}) > 1


def _fits(file: Path, name: str, importers: Sequence[Path]) -> bool:
    """Whether an importer uses the file's types, or the import spells out the file's package."""
    found = outline(file)
    if any(outline(importer).uses(found) for importer in importers):
        return True
    if found.package:
        spelled = set(found.package) <= set(re.split(r"\W", name.rpartition("/")[0]))
        return spelled and _shared_ending(file, _parts(name)) > 1
    return _shared_ending(file, _parts(name)) > 1


def _parts(name: str) -> list[str]:
    return os.fsdecode(name.encode()).split("/")


def _shared_ending(file: Path, parts: Sequence[str]) -> int:
    """How many of a name's last parts are also the last parts of a path."""
    pairs = list(zip(reversed(file.parts), reversed(parts), strict=False))
    return next((size for size, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _above(importers: Iterable[Path]) -> list[Path]:
    folders = dict.fromkeys(importer.parent for importer in importers)
    return list(dict.fromkeys(each for folder in folders for each in (folder, *folder.parents)))


def _holding(name: str, folders: Iterable[Path]) -> Candidates:
    return {root: file for root in map(Root, folders) if (file := root.find(name))}
