"""Choose a run's layout: from -I, from the sources' own folders, from buf, or from the imports."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import OrbuilderError, UsageError
from ..disk.files import shown
from ..disk.outline import outline
from ..disk.roots import Layout, Root, follow_imports, include_flags
from ..disk.selection import Selection
from .buf import Workspace, roots_of, workspaces_of
from .include_roots import given_layout, plain_layout
from .inference import Inference


@dataclass(frozen=True)
class Plan:
    """What to compile, and under which roots."""

    selection: Selection
    layout: Layout
    is_explicit: bool = False
    """Whether the roots came from -I, whose order says which file an import means."""
    workspaces: Mapping[Path, Workspace] = field(default_factory=dict)
    """The buf settings that gave each source its root."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Planner:
    """Makes plans, and the flags that would mend one."""

    is_known: Callable[[str], bool]
    """Tells the names that need no root."""
    is_library_file: Callable[[str], bool]

    def explicit(self, selection: Selection, includes: Sequence[Root]) -> Plan:
        """The plan that -I gives."""
        layout, outside = given_layout(selection.files, includes)
        plan = Plan(selection, layout, is_explicit=True)
        if outside:
            more = f" (and {len(outside) - 1:,} more)" if outside[1:] else ""
            raise UsageError(
                f"{shown(outside[0])}{more}: outside every -I folder, so it has no name in "
                f"protobuf. {self._hint_for_outside(plan, outside)}"
            )
        return plan

    def inferred(self, selection: Selection, compiles: Callable[[Plan], bool]) -> Plan:
        """The plan for sources given without -I.

        Sources that compile from their own folders keep those as roots, whatever buf says. They
        have had those names since release 0.1.
        """
        plain = Plan(selection, plain_layout(selection, self.is_known))
        layout = plain.layout
        resolves = not follow_imports(layout.root_of, layout.roots, self.is_known).missing
        try:
            from_buf = self._from_buf(selection, layout)
        except OrbuilderError as error:
            if resolves and compiles(plain):
                return replace(plain, notices=(f"warning: {error}",))
            raise
        if from_buf is None:
            return plain if resolves else replace(plain, layout=self._search(plain).run())
        if resolves and from_buf.layout.names == layout.names:
            return plain
        if resolves and compiles(plain):
            notice = (
                f"The sources compile as they are, so {_files_of(from_buf.workspaces)} was not "
                f"used. To follow it, pass {self._search(from_buf).flags(from_buf.layout)}"
            )
            return replace(plain, notices=(notice,))
        return replace(from_buf, layout=self._search(from_buf).run())

    def mend(self, plan: Plan) -> tuple[Layout, str]:
        """A layout under which more of a plan's imports resolve, and the words that give it."""
        search = replace(self._search(plan), look_nearby=True)
        layout = search.run()
        is_addition = layout.roots[: len(plan.layout.roots)] == plan.layout.roots
        # The roots are always given in full: one -I replaces the setting, and ends inference.
        start = "In place of your -I, pass" if plan.is_explicit and not is_addition else "Pass"
        return layout, f"{start} {search.flags(layout)}"

    def _search(self, plan: Plan) -> Inference:
        return Inference(
            plan.selection, plan.layout, self.is_known, self.is_library_file, plan.workspaces
        )

    def _from_buf(self, selection: Selection, plain: Layout) -> Plan | None:
        workspaces = workspaces_of(selection)
        if not workspaces:
            return None
        root_of = {file: root for file, root in plain.root_of.items() if file not in workspaces}
        others = sorted(set(root_of.values()))
        root_of |= {file: root for file, each in workspaces.items() if (root := each.root_of(file))}
        roots = roots_of(dict.fromkeys(workspaces.values()))
        left_out = selection.files - root_of.keys()
        notice = (
            f"Took the include roots from {_files_of(workspaces)}: {', '.join(map(str, roots))}"
        )
        if left_out:
            notice += f" (leaving out {len(left_out):,} of the files)"
        layout = Layout(tuple(dict.fromkeys([*roots, *others])), root_of)
        return Plan(selection.without(left_out), layout, workspaces=workspaces, notices=(notice,))

    def _hint_for_outside(self, plan: Plan, outside: Sequence[Path]) -> str:
        """Add the roots that these files would have had with no -I at all."""
        includes = plan.layout.roots

        def is_known(name: str) -> bool:
            return self.is_known(name) or any(root.find(name) for root in includes)

        alone = plan.selection.without(plan.selection.files.difference(outside))
        own = replace(self, is_known=is_known).inferred(alone, lambda _: False)
        # A root above an -I goes after it, or it would rename the files in there.
        needed = [root for root in own.layout.roots if root not in includes]
        whole = Plan(
            plan.selection.without(alone.files - own.selection.files),
            Layout((*includes, *needed), {**plan.layout.root_of, **own.layout.root_of}),
            is_explicit=True,
            workspaces=own.workspaces,
        )
        return self.mend(whole)[1]


def notices_of(plan: Plan) -> Iterator[str]:
    """Lines for the user, on the roots that were chosen for them."""
    yield from plan.notices
    if roots := plan.layout.inferred:
        noun, pronoun = ("root", "it") if len(roots) == 1 else ("roots", "them")
        flags = "-I" if roots == plan.layout.roots else include_flags(plan.layout.roots)
        listed = ", ".join(map(str, roots))
        yield f"Inferred the include {noun} {listed} (set {pronoun} with {flags})"
        if warning := _renaming_warning(plan.layout):
            yield warning


def _renaming_warning(layout: Layout) -> str | None:
    """A misspelt import can look like a new root, which then renames the file that it means."""
    for file, root in sorted(layout.root_of.items()):
        if root in layout.inferred and (package := outline(file).package):
            in_path, in_name = file.parent.parts, root.folders_in_name(file)
            if in_path[-len(package) :] == package != in_name[-len(package) :]:
                return (
                    f'warning: to suit an import, {shown(file)} is named "{root.name_of(file)}". '
                    f'If that import is misspelt, write "{"/".join((*package, file.name))}".'
                )
    return None


def _files_of(workspaces: Mapping[Path, Workspace]) -> str:
    return ", ".join(sorted({shown(each.file) for each in workspaces.values()}))
