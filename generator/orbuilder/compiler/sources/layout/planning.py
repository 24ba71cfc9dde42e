"""Choose a run's layout: from -I, or else from buf's settings and the imports."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import Problem, SchemaError, UsageError
from ..disk.files import folders_near, resolved, shown
from ..disk.outline import outline
from ..disk.roots import Layout, Root, SearchPath, include_flags
from ..disk.selection import Selection
from .buf import Workspace, follow_buf
from .inference import AmbiguousRootsError, Inference


@dataclass(frozen=True)
class Plan:
    """What to compile, and under which roots."""

    selection: Selection
    layout: Layout
    is_explicit: bool = False
    """Whether the roots came from -I, whose order says which file an import means."""
    workspaces: Mapping[Path, Workspace] = field(default_factory=dict)
    """The buf settings that gave each source its root."""

    @property
    def flags(self) -> str:
        """The flags that give this plan. They are whole, since a flag replaces its setting."""
        return " ".join([include_flags(self.layout.roots), *self.selection.exclude_flags()])

    def notices(self) -> Iterator[str]:
        """Lines for the user, on the roots that were chosen for them."""
        layout = self.layout
        if self.workspaces:
            files = ", ".join(sorted(shown(each.file) for each in set(self.workspaces.values())))
            roots = dict.fromkeys(r for f, r in layout.root_of.items() if f in self.workspaces)
            yield f"Took the include roots from {files}: {', '.join(map(str, roots))}"
        if inferred := set(layout.inferred):
            noun, pronoun = ("roots", "them") if layout.inferred[1:] else ("root", "it")
            flags = "-I" if layout.inferred == layout.roots else include_flags(layout.roots)
            listed = ", ".join(map(str, layout.inferred))
            yield f"Inferred the include {noun} {listed} (set {pronoun} with {flags})"
        # A misspelt import can look like a new root, which then renames the file that it means.
        for file, root in sorted(layout.root_of.items()):
            if root in inferred and (package := outline(file).package):
                in_path, in_name = file.parent.parts, root.folders_in_name(file)
                if in_path[-len(package) :] == package != in_name[-len(package) :]:
                    yield (
                        f'warning: to suit an import, {shown(file)} is named "{layout.names[file]}"'
                        f'. If that import is misspelt, write "{"/".join((*package, file.name))}".'
                    )
                    return


@dataclass(frozen=True)
class Planner:
    """Makes plans, and finds those that would mend one that fails."""

    is_known: Callable[[str], bool]
    """Tells the names that need no root."""
    is_library_file: Callable[[str], bool]
    compiles: Callable[[Plan], bool]

    def explicit(self, selection: Selection, includes: Sequence[Root]) -> Plan:
        """The plan that -I gives. Raises `UsageError` if it leaves a source without a name."""
        plan, outside = named_under(selection.checked(), includes)
        if outside:
            whole = self._inferred(_with_buf(selection, plan.layout))
            more = f" (and {len(outside) - 1:,} more)" if outside[1:] else ""
            raise UsageError(
                f"{shown(outside[0])}{more}: outside every -I folder, so it has no name in "
                f"protobuf. With any -I, no root is inferred. Pass {self.mended(whole).flags}"
            )
        return plan

    def inferred(self, selection: Selection) -> Plan:
        """The plan for sources given without -I. Raises `SchemaError` if there are several."""
        return self._inferred(_with_buf(selection, Layout((), {})))

    def mended(self, plan: Plan) -> Plan:
        """A plan with the roots that this one lacks, as far as they are sure.

        A folder beside the sources is taken only if everything then compiles.
        """
        folders = [root.folder for root in plan.layout.roots]
        starts = [*folders, *(folder.parent for folder in folders)]
        if any(source.is_relative_to(Path.cwd()) for source in plan.selection.listed):
            starts.append(Path.cwd())
        with contextlib.suppress(AmbiguousRootsError):
            tried = self._tried(self._search(plan, SearchPath(map(Root, folders_near(starts)))))
            return tried or replace(plan, layout=self._search(plan).run())
        return plan

    def _search(self, plan: Plan, nearby: SearchPath | None = None) -> Inference:
        known = self.is_known, self.is_library_file
        return Inference(plan.selection, plan.layout, *known, plan.workspaces, nearby)

    def _inferred(self, plan: Plan) -> Plan:
        try:
            return replace(plan, layout=self._search(plan).run())
        except AmbiguousRootsError as error:
            tried = {label: self._tried(each) for label, each in error.readings.items()}
            lines = [f"For {label}, pass {each.flags}" for label, each in tried.items() if each]
            advice = lines or [f"Name the roots (-I) to choose: {' or '.join(tried)}."]
            message = "\n  ".join([f'Import "{error.imported}" {error.reason}', *advice])
            position = outline(error.importer).position_of(error.imported)
            raise SchemaError([Problem(shown(error.importer), *position, message)]) from None

    def _tried(self, search: Inference) -> Plan | None:
        """The plan that the flags for a search's result give, if it compiles."""
        plan, _ = named_under(search.selection, search.run().roots)
        return plan if self.compiles(plan) else None


def named_under(selection: Selection, includes: Sequence[Root]) -> tuple[Plan, list[Path]]:
    """Name each file under the first -I that holds it, or under the one that imports use.

    Also returns the files that no -I holds.
    """
    given = {Root(root.folder, root.prefix): rank for rank, root in enumerate(includes)}
    search = SearchPath(given)
    # A file and its -I may have been reached through different links.
    real = {resolved(root.folder): root for root in reversed(given)}
    imported = functools.cache(lambda: {n for f in selection.files for n in outline(f).imports})
    root_of: dict[Path, Root] = {}
    outside = []
    for file in sorted(selection.files):
        homes = [(file, root) for root in search.above(file)]
        if not homes:
            path = resolved(file.parent) / file.name
            tops = (folder for folder in path.parents if folder in real)
            homes = [(real[top].folder / path.relative_to(top), real[top]) for top in tops]
        if homes[1:]:
            homes.sort(key=lambda h: (h[1].name_of(h[0]) not in imported(), given[h[1]]))
        if homes:
            root_of.setdefault(*homes[0])
        else:
            outside.append(file)
    return Plan(selection, Layout(search.roots, root_of), is_explicit=True), outside


def _with_buf(selection: Selection, given: Layout) -> Plan:
    """Add what buf's settings say of the sources that a layout does not name."""
    selection, homes = follow_buf(selection)
    unnamed = selection.checked().files - given.root_of.keys()
    homes = {file: home for file, home in homes.items() if file in unnamed}
    workspaces = {file: workspace for file, (workspace, _) in homes.items()}
    roots = [root for each in dict.fromkeys(workspaces.values()) for root in each.roots]
    root_of = {**given.root_of, **{file: root for file, (_, root) in homes.items()}}
    return Plan(selection, Layout((*given.roots, *roots), root_of), workspaces=workspaces)
