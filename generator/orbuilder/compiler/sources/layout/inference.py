"""Infer include roots from the imports that do not resolve, and name the sources under them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import Problem, SchemaError
from ..disk.files import shown
from ..disk.outline import outline
from ..disk.roots import Imports, Layout, Root, follow_imports, include_flags, is_importable
from ..disk.selection import Selection
from .candidates import Candidates, Finder, Search, differ, most_likely


class AmbiguousRootsError(SchemaError):
    """The sources can be read in several ways. The message gives the flags for each."""


@dataclass(frozen=True)
class Inference:
    """A search for the roots that a layout lacks."""

    selection: Selection
    start: Layout
    is_known: Callable[[str], bool]
    """Tells the names that need no root."""
    is_library_file: Callable[[str], bool]
    settled: Collection[Path] = ()
    """The sources whose names must not change."""
    look_nearby: bool = False
    """Also try the folders beside the sources, which is good enough only for a hint."""
    prefer: Root | None = None
    """Where there is a choice, take this root or else the first, and do not stop."""

    def run(self) -> Layout:
        """The completed layout, or the first one if no import leads to a new root."""
        finder = Finder(self.selection, self.start.roots)
        added = [self.prefer] if self.prefer and self.prefer not in self.start.roots else []
        while True:
            roots = [*self.start.roots, *added]
            imports = follow_imports(self.start.root_of, roots, self.is_known)
            new = self._new_roots(finder, imports)
            if not new:
                return self._named(imports, roots) if added else self.start
            added += new

    def flags(self, layout: Layout) -> str:
        """The flags that give a layout, with nothing inferred."""
        return " ".join([include_flags(layout.roots), *self.selection.exclude_flags()])

    def _new_roots(self, finder: Finder, imports: Imports) -> list[Root]:
        """The roots from the surest kind of search that finds any."""
        searches: list[Search] = [finder.in_folders, finder.with_prefix]
        if self.look_nearby:
            searches.append(finder.nearby)
        # No file may get a second name. A longer name says more, so it is settled first.
        named = {*self.settled, *(file for _, file in imports.found.values())}
        names = sorted(filter(is_importable, imports.missing), key=lambda n: (-n.count("/"), n))
        for search in searches:
            new: dict[Root, None] = {}
            for name in names:
                if search != finder.in_folders and any(root.find(name) for root in new):
                    continue
                importers = imports.missing[name]
                found = {
                    root: file
                    for root, file in search(name, importers).items()
                    if file not in named and [file] != importers
                }
                chosen = self._choose(name, importers, found)
                new |= dict.fromkeys(chosen)
                named.update(chosen.values())
            if new:
                return list(new)
        return []

    def _choose(self, name: str, importers: Sequence[Path], found: Candidates) -> Candidates:
        files, listed = self.selection.files, self.selection.all_files
        wanted = {root: file for root, file in found.items() if file in files or file not in listed}
        found = most_likely(wanted or found, importers, files)
        if len(found) < 2 or not differ(found.values()):
            return found
        if self.prefer:
            return dict([next(iter(found.items()))])
        readings = [
            f"For {shown(file)}, pass {self._flags_for(root, found, importers)}"
            for root, file in found.items()
        ]
        raise _ambiguous(
            name, importers[0], f"could be any of {len(found)} different files.", readings
        )

    def _flags_for(self, root: Root, found: Candidates, importers: Sequence[Path]) -> str:
        """The flags that take one root's file, and leave out what would clash with it."""
        dropped = set()
        for rival in found.keys() - {root}:
            # Where each root has importers of its own, they are two versions of one tree.
            is_version = not rival.contains(root.folder) and all(
                any(map(each.contains, importers)) for each in (root, rival)
            )
            for file in filter(rival.contains, self.selection.files - {found[root]}):
                is_hidden = root.find(rival.name_of(file)) not in (None, file)
                if is_hidden or (is_version and not root.contains(file)):
                    dropped.add(file)
        kept = {file: home for file, home in self.start.root_of.items() if file not in dropped}
        reading = replace(
            self,
            selection=self.selection.without(dropped),
            start=replace(self.start, root_of=kept),
            prefer=root,
        )
        return reading.flags(reading.run())

    def _named(self, imports: Imports, roots: Sequence[Root]) -> Layout:
        """Give each source the root that imports name it by, or else the one that suits it best."""
        homes = self.start.root_of
        root_of = {file: root for root, file in imports.found.values() if file in homes}
        naming_roots = set(root_of.values())
        root_of |= {file: homes[file] for file in self.settled if file in homes}
        used = list(dict.fromkeys(root for root, _ in imports.found.values()))

        unplaced: dict[Root, list[Path]] = {}
        for file in sorted(homes.keys() - root_of.keys()):
            around = [
                root
                for root in used
                if root.contains(file)
                and (root in naming_roots or homes[file].contains(root.folder))
            ]
            if around:
                root_of[file] = _best_root(file, around)
            else:
                unplaced.setdefault(homes[file], []).append(file)

        for home, files in unplaced.items():
            by_package = {root for file in files if (root := self._root_by_package(file, home))}
            inside = {
                file: _best_root(file, [r for r in by_package if r.contains(file)] or [home])
                for file in files
            }
            root_of |= inside
            # A root above the folder resolves some imports, but none of them is a source.
            above = [root for root in used if root.contains(home.folder)]
            if not above:
                continue
            outer = dict.fromkeys(files, max(above, key=lambda root: len(root.folder.parts)))
            lead = _package_fit(outer) - _package_fit(inside)
            # A prefix stands for a whole tree, so it also names the files that nothing imports.
            if lead > 0 or (lead == 0 and outer[files[0]].prefix):
                root_of |= outer
            elif lead == 0 and not self.prefer:
                readings = [self._layout(root_of | each, roots, used) for each in (outer, inside)]
                self._refuse_two_namings(files, outer[files[0]], imports, readings)
        return self._layout(root_of, roots, used)

    def _root_by_package(self, file: Path, home: Root) -> Root | None:
        """The folder from which a file's path spells its package. It is above `home` only for a
        file that was given by itself, whose folder nobody chose as a root."""
        package = outline(file).package
        is_alone = file.parent == home.folder and home.folder not in self.selection.folders
        folders = file.parent.parts if is_alone else home.folders_in_name(file)
        if package and not home.prefix and folders[-len(package) :] == package:
            return Root(file.parents[len(package)])
        return None

    def _refuse_two_namings(
        self, files: Sequence[Path], above: Root, imports: Imports, readings: Sequence[Layout]
    ) -> None:
        """Stop if the files may or may not belong to the root above, from which they import."""
        for file in files:
            for name in outline(file).imports:
                is_from_above = name in imports.found and imports.found[name][0] == above
                if is_from_above and not self.is_library_file(name):
                    lines = [
                        f'For "{each.root_of[file].name_of(file)}", pass {self.flags(each)}'
                        for each in readings
                    ]
                    text = f"starts from {above}, so this file could have either of two names."
                    raise _ambiguous(name, file, text, lines)

    def _layout(
        self, root_of: Mapping[Path, Root], roots: Sequence[Root], used: Sequence[Root]
    ) -> Layout:
        """Keep the roots that are needed. Each new one goes before any that lies above it."""
        needed = {*root_of.values(), *used}
        former_homes = set(self.start.root_of.values())
        ordered = [root for root in self.start.roots if root in needed or root not in former_homes]
        for root in dict.fromkeys([*roots, *sorted(needed)]):
            if root in needed and root not in ordered:
                above = (n for n, other in enumerate(ordered) if other.contains(root.folder))
                ordered.insert(next(above, len(ordered)), root)
        given = set(self.start.roots).difference(self.start.inferred)
        return Layout(tuple(ordered), root_of, tuple(r for r in ordered if r not in given))


def _ambiguous(name: str, importer: Path, text: str, readings: Iterable[str]) -> SchemaError:
    message = "\n  ".join([f'Import "{name}" {text}', *readings])
    return AmbiguousRootsError(
        [Problem(shown(importer), *outline(importer).position_of(name), message)]
    )


def _best_root(file: Path, roots: Sequence[Root]) -> Root:
    """The root that matches a file's package, resolves the most of its imports, or is nearest."""
    if len(roots) == 1:
        return roots[0]
    found = outline(file)
    return max(
        roots,
        key=lambda root: (
            bool(found.package) and root.folders_in_name(file) == found.package,
            sum(root.find(name) is not None for name in found.imports),
            len(root.folder.parts),
            root,
        ),
    )


def _package_fit(root_of: Mapping[Path, Root]) -> int:
    """How many folders in the files' names repeat the end of their packages."""
    pairs = ((root.folders_in_name(f), outline(f).package) for f, root in root_of.items())
    return sum(len(folders) for folders, package in pairs if package[-len(folders) :] == folders)
