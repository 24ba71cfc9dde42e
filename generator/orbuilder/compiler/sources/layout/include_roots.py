"""Name the sources under the roots that the user gave, or under their own folders."""

import functools
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from ..disk.files import resolved
from ..disk.outline import outline
from ..disk.roots import Layout, Root
from ..disk.selection import Selection


def given_layout(files: Collection[Path], includes: Sequence[Root]) -> tuple[Layout, list[Path]]:
    """Name each file under the first -I that holds it, or under the one that imports use.

    Also returns the files that no -I holds.
    """

    @functools.cache
    def imported() -> set[str]:
        return {name for file in files for name in outline(file).imports}

    root_of: dict[Path, Root] = {}
    outside = []
    for file in sorted(files):
        # The file and the -I may have been reached through different links.
        homes = [(file, root) for root in includes if root.contains(file)] or [
            (root.folder / real.relative_to(resolved(root.folder)), root)
            for root in includes
            if (real := resolved(file.parent) / file.name).is_relative_to(resolved(root.folder))
        ]
        if len(homes) > 1:
            homes.sort(key=lambda home: home[1].name_of(home[0]) not in imported())
        if homes:
            root_of.setdefault(*homes[0])
        else:
            outside.append(file)
    return Layout(tuple(includes), root_of), outside


def plain_layout(selection: Selection, is_known: Callable[[str], bool]) -> Layout:
    """The roots of sources given without -I, which stand as long as every import resolves.

    A folder is its own root, unless it lies in another that covers its files. A file takes the
    nearest folder above it that resolves its imports. `is_known` tells the names that need no root.
    """
    root_of: dict[Path, Root] = {}
    for folder in selection.folders:
        for file in selection.listed[folder]:
            root_of.setdefault(file, Root(folder))
    folder_roots = sorted(set(root_of.values()))
    root_of = {file: root for file, root in root_of.items() if file in selection.files}
    loose = sorted(selection.files - root_of.keys())

    @functools.cache
    def needs(file: Path) -> list[str]:
        return [name for name in outline(file).imports if not is_known(name)]

    found_under = functools.cache(Root.find)

    def reach(file: Path, root: Root) -> tuple[set[Path], int]:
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

    def count_found(file: Path, root: Root) -> int:
        return sum(found_under(root, name) not in (None, file) for name in needs(file))

    # A file takes the nearest root that resolves the most of its imports, and the files that it
    # imports take the same root, so that none is loaded under two names.
    own: dict[Path, Root] = {}
    imported_under: dict[Path, Root] = {}
    for file in loose:
        counts = {root: count_found(file, root) for root in map(Root, file.parents)}
        if most := max(counts.values()):
            reaches = {root: reach(file, root) for root in counts if counts[root] == most}
            root = own[file] = min(reaches, key=lambda root: reaches[root][1])
            for target in reaches[root][0]:
                imported_under.setdefault(target, root)

    in_use = {*own.values(), *folder_roots}
    for file in loose:
        above = list(map(Root, file.parents))
        around = next((root for root in above if root in in_use), above[0])
        root_of[file] = imported_under.get(file) or own.get(file) or around
    inferred = sorted({*root_of.values(), *own.values()}.difference(folder_roots))
    return Layout((*folder_roots, *inferred), root_of, tuple(inferred))
