"""Infer include roots: match each import that does not resolve with the end of a file's path."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..disk.files import differ, shown
from ..disk.outline import outline
from ..disk.roots import Imports, Layout, Root, SearchPath, follow_imports, is_importable, is_prefix
from ..disk.selection import Selection

_Candidates = dict[Root, Path]
"""Each root that would resolve an import, with the file that it has for it."""
_Homes = dict[Path, Root]
_MOST_READINGS = 4


@dataclass
class AmbiguousRootsError(Exception):
    """An import lets the sources be read in several ways."""

    imported: str
    importer: Path
    reason: str
    readings: Mapping[str, "Inference"]
    """By what each of them chooses."""


@dataclass(frozen=True)
class Inference:
    """A search for the roots that a layout lacks. Its work is linear in files and imports."""

    selection: Selection
    start: Layout
    """What is known already. It need not have every source."""
    is_known: Callable[[str], bool]
    """Tells the names that need no root."""
    is_library_file: Callable[[str], bool]
    settled: Collection[Path] = ()
    """The sources whose names buf gave. No root is inferred for their imports."""
    nearby: SearchPath | None = None
    """Other folders to try last, for any import. That is good enough only for a hint."""
    prefer: Root | None = None
    """Where there is a choice, take this root or else the first, and do not stop."""

    def run(self) -> Layout:
        """The completed layout. Raises `AmbiguousRootsError` if there are several."""
        homes, prefer = self._homes(), self.prefer
        first = dict.fromkeys([*self.start.roots, *homes.values()])
        roots = first | ({prefer: None} if prefer else {})
        while True:
            imports = follow_imports(homes, SearchPath(roots), self.is_known)
            if not (new := self._new_roots(imports, roots)):
                break
            roots |= dict.fromkeys(new)

        used = SearchPath(root for root, _ in imports.found.values())
        imported = {file: root for root, file in imports.found.values() if file in homes}
        if roots == first:
            root_of = homes | {f: root for f, root in imported.items() if f in self.selection.alone}
        else:
            root_of = self._named(homes, imported, used, imports)

        needed = {*root_of.values(), *used.roots}
        needed.update(set(self.start.roots).difference(homes.values()))
        kept = SearchPath(root for root in first if root in needed)
        # A root goes before any that lies above it, or -I would name its files from there.
        added = sorted(needed - first.keys(), key=lambda r: (-len(r.folder.parts), r != prefer, r))
        inner = [root for root in added if kept.above(root.folder)]
        ordered = tuple(dict.fromkeys([*inner, *kept.roots, *added]))
        given = {*self.start.roots, *map(Root, self.selection.folders)}
        return Layout(ordered, root_of, tuple(root for root in ordered if root not in given))

    def _homes(self) -> _Homes:
        """Each source's root, as long as every import resolves.

        That is the folder that was named. For a file that was named alone, it is the nearest
        folder above that has the most of its imports, or else that is another source's root.
        """
        homes = dict(self.start.root_of)
        for folder in self.selection.folders:
            for file in self.selection.listed[folder]:
                homes.setdefault(file, Root(folder))
        alone = sorted(self.selection.alone - homes.keys())
        for file in alone:
            needs = [name for name in outline(file).imports if not self.is_known(name)]
            above = map(Root, file.parents)
            counts = {root: sum(root.find(n) not in (None, file) for n in needs) for root in above}
            if counts[best := max(counts, key=counts.__getitem__)]:
                homes[file] = best
        in_use = SearchPath(homes.values())
        for file in alone:
            homes.setdefault(file, next(iter(in_use.above(file)), Root(file.parent)))
        return {file: root for file, root in homes.items() if file in self.selection.files}

    def _new_roots(self, imports: Imports, roots: Collection[Root]) -> list[Root]:
        """The roots from the surest kind of search that finds any. No file gets a second name."""
        named = {*self.settled, *(file for _, file in imports.found.values())}
        # Resolve long import paths first, as they match fewer files.
        names = sorted(filter(is_importable, imports.missing), key=lambda n: (-n.count("/"), n))
        new: _Candidates = {}
        for search in (self._holding, self._with_prefix, self._in_nearby):
            for name in names:
                importers = imports.missing[name]
                if self.nearby or any(each not in self.settled for each in importers):
                    found = {
                        root: file
                        for root, file in search(name, importers).items()
                        if root not in roots and file not in named and [file] != importers
                    }
                    new |= (chosen := self._choose(name, importers, found))
                    named.update(chosen.values())
            if new:
                break
        return list(new)

    @functools.cached_property
    def _by_ending(self) -> Mapping[tuple[str, ...], Sequence[Path]]:
        """For each ending of a source's path, the folders that it starts from."""
        index = defaultdict(list)
        for file in sorted(self.selection.all_files):
            for size, folder in enumerate(file.parents, 1):
                index[file.parts[-size:]].append(folder)
        return index

    def _holding(self, name: str, importers: Sequence[Path]) -> _Candidates:
        """The folders, among the sources or above an importer, that hold a path."""
        ending = tuple(os.fsdecode(name.encode()).split("/"))
        above = dict.fromkeys(folder for importer in importers for folder in importer.parents)
        roots = map(Root, (*self._by_ending.get(ending, ()), *above))
        return {root: file for root in roots if (file := root.find(name))}

    def _with_prefix(self, name: str, importers: Sequence[Path]) -> _Candidates:
        """The folders that hold the longest end of a name, with the rest of it as their prefix."""
        parts = name.split("/")
        for size in range(1, len(parts)):
            prefix, ending = "/".join(parts[:size]), "/".join(parts[size:])
            found = {
                Root(root.folder, prefix): file
                for root, file in self._holding(ending, importers).items()
                # The prefix stands for the source folder at most.
                if self.selection.listed.keys().isdisjoint(file.parents[: len(parts) - size - 1])
                and _fits(file, name, ending, importers)
            }
            if found and is_prefix(prefix):
                return found
        return {}

    def _in_nearby(self, name: str, _importers: Sequence[Path]) -> _Candidates:
        return dict(self.nearby.find_all(name)) if self.nearby else {}

    def _choose(self, name: str, importers: Sequence[Path], found: _Candidates) -> _Candidates:
        """Narrow the candidates down to one file, or to the sources that are copies of one."""
        files, listed = self.selection.files, self.selection.all_files
        found = {r: f for r, f in found.items() if f in files or f not in listed} or found
        if len(found) > 1:
            found = {root: file for root, file in found.items() if _used(file, importers)} or found
        first = dict(list(found.items())[:1])
        if len(found) < 2 or not differ(found.values()):
            return {root: file for root, file in found.items() if file in files} or first
        if self.prefer:
            return first
        readings = {}
        for root in list(found)[:_MOST_READINGS]:
            rivals = SearchPath(found.keys() - {root})
            hidden = [
                file
                for file in files
                if any(root.find(r.name_of(file)) not in (None, file) for r in rivals.above(file))
            ]
            selection = self.selection.without(hidden)
            readings[shown(found[root])] = replace(self, selection=selection, prefer=root)
        reason = f"could be any of {len(found):,} different files."
        raise AmbiguousRootsError(name, importers[0], reason, readings)

    def _named(self, homes: _Homes, imported: _Homes, used: SearchPath, imports: Imports) -> _Homes:
        """Give each source the root that imports name it by, or else the one that suits it best."""
        root_of = imported | {file: homes[file] for file in homes if file in self.settled}
        naming = set(imported.values())
        unplaced = defaultdict(list)
        for file in sorted(homes.keys() - root_of.keys()):
            home = homes[file]
            inner = file.parents[: len(file.parts) - len(home.folder.parts)]
            if around := [r for r in used.above(file) if r in naming or r.folder in inner]:
                root_of[file] = _best_root(file, around)
            else:
                unplaced[home].append(file)

        for home, files in unplaced.items():
            spelled = SearchPath(filter(None, (self._root_by_package(f, home) for f in files)))
            inside = {file: _best_root(file, spelled.above(file) or [home]) for file in files}
            # A root above the folder resolves some imports, but none of them is a source.
            above = next(iter(used.above(home.folder)), None)
            outer = dict.fromkeys(files, above) if above else inside
            lead = _package_fit(outer) - _package_fit(inside)
            # A prefix stands for a whole tree, so it also names the files that nothing imports.
            is_outer = lead > 0 or (lead == 0 and above and (above.prefix or above == self.prefer))
            root_of |= outer if is_outer else inside
            if above and lead == 0 and not is_outer and not self.prefer:
                self._refuse_two_names(inside, above, imports)
        return root_of

    def _root_by_package(self, file: Path, home: Root) -> Root | None:
        """The folder from which a file's path spells its package, at or below a folder's root."""
        package = outline(file).package
        is_free = file in self.selection.alone and file.parent == home.folder
        folders = file.parent.parts if is_free else home.folders_in_name(file)
        if package and not home.prefix and folders[-len(package) :] == package:
            return Root(file.parents[len(package)])
        return None

    def _refuse_two_names(self, inside: Mapping[Path, Root], above: Root, imports: Imports) -> None:
        """Stop if the files may or may not belong to the root above, from which they import."""
        for file, own in inside.items():
            for name in outline(file).imports:
                is_from_above = name in imports.found and imports.found[name][0] == above
                if is_from_above and not self.is_library_file(name):
                    reason = f"starts from {above}, so this file could have either of two names."
                    ways = {f'"{r.name_of(file)}"': replace(self, prefer=r) for r in (above, own)}
                    raise AmbiguousRootsError(name, file, reason, ways)


def _used(file: Path, importers: Iterable[Path]) -> bool:
    return any(outline(importer).uses(outline(file)) for importer in importers)


def _fits(file: Path, name: str, ending: str, importers: Sequence[Path]) -> bool:
    """Unrelated files often end alike. So its types must be used, or the import must spell out
    its package and one of its folders."""
    spelled = set(outline(file).package) <= set(re.split(r"\W", name.rpartition("/")[0]))
    return file not in importers and (("/" in ending and spelled) or _used(file, importers))


def _best_root(file: Path, roots: Sequence[Root]) -> Root:
    """The root that matches a file's package, resolves the most of its imports, or is nearest."""

    def rank(root: Root) -> tuple[bool, int]:
        package, imports = outline(file).package, outline(file).imports
        is_spelled = bool(package) and root.folders_in_name(file) == package
        return is_spelled, sum(root.find(name) is not None for name in imports)

    return max(roots, key=rank) if roots[1:] else roots[0]


def _package_fit(root_of: Mapping[Path, Root]) -> int:
    """How many folders in the files' names repeat the end of their packages."""
    pairs = ((root.folders_in_name(f), outline(f).package) for f, root in root_of.items())
    return sum(len(folders) for folders, package in pairs if package[-len(folders) :] == folders)
