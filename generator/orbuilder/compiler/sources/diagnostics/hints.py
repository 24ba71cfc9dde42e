"""Say what to do about an import that was not found, or about files that define the same names."""

import functools
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..disk.files import shown
from ..disk.roots import follow_imports, is_importable
from ..layout.planning import Plan, Planner


@dataclass(frozen=True)
class Hints:
    """The advice for one run that failed."""

    planner: Planner
    plan: Plan
    from_libraries: Mapping[str, str]
    """The advice on each file that a library should have had."""
    failing: Callable[[Sequence[str]], Collection[Path]]
    """Compiles the named files in order, and gives those that protoc refuses."""

    @functools.cached_property
    def _mended(self) -> tuple[Plan, str]:
        mended, roots = self.planner.mended(self.plan), self.plan.layout.roots
        replaces = self.plan.is_explicit and mended.layout.roots[: len(roots)] != roots
        return mended, f"{'In place of your -I, pass' if replaces else 'Pass'} {mended.flags}"

    def on_import(self, name: str, importer: Path) -> tuple[str, str]:
        """The message and the cause of a missing import. Those with one remedy share a cause."""
        if not is_importable(name):
            message = (
                f'Import "{name}" must be a path down from an include root, with single forward '
                'slashes and no "." or "..".'
            )
            return message, message
        if advice := self._remedy(name, importer):
            return f'Import "{name}" was not found. {advice}', advice
        roots = self.plan.layout.roots
        searched = ", ".join(map(str, roots[:3])) + (", ..." if roots[3:] else "")
        message = (
            f'Import "{name}" was not found under {searched}. Check its spelling, or add an -I '
            f"for the folder that it starts from to these flags: {self._mended[0].flags}"
        )
        return message, message

    def _remedy(self, name: str, importer: Path) -> str | None:
        workspace = self.plan.workspaces.get(importer)
        if workspace and workspace.has_deps and name not in self.from_libraries:
            folder = shlex.quote(shown(workspace.file.parent))
            return (
                f"{shown(workspace.file)} has deps, which only buf can fetch. Run "
                f"`buf build {folder} -o image.binpb`, and pass image.binpb as the source."
            )
        mended, advice = self._mended
        return advice if mended.layout.search.find(name) else self.from_libraries.get(name)

    def on_duplicates(self, *, nothing_else_fails: bool) -> str:
        """What to do about all the files that define the same names, or "" if nothing is sure."""
        layout = self.plan.layout
        found = follow_imports(layout.root_of, layout.search, lambda _: False).found
        imported: dict[Path, str] = {}
        for name, (_, file) in sorted(found.items()):
            if imported.setdefault(file, name) != name:
                return (
                    f'{shown(file)} is imported both as "{imported[file]}" and as "{name}". Spell '
                    "every import of it in one way."
                )
        if not nothing_else_fails:
            return ""

        def refused(size_order: int) -> set[Path]:
            """protoc keeps the first file that defines a name, so those it accepts go together."""
            files = sorted(
                layout.root_of,
                key=lambda f: (f not in imported, size_order * f.stat().st_size, len(f.parts), f),
            )
            return layout.root_of.keys() & self.failing([layout.names[file] for file in files])

        dropped = min(refused(-1), refused(1), key=len)
        if len(dropped) in (0, len(layout.root_of)):
            return ""
        flags = " ".join(self.plan.selection.without(dropped).exclude_flags())
        what = "one file" if len(dropped) == 1 else f"{len(dropped):,} files"
        return f"A package has each name only once. Rename them, or leave {what} out with {flags}"
