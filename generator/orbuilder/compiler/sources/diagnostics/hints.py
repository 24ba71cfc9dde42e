"""Say what to do about an import that was not found."""

import difflib
import functools
import shlex
from collections.abc import Mapping
from pathlib import Path

from ..disk.files import shown
from ..disk.outline import outline
from ..disk.roots import Layout, is_importable, locate
from ..layout.inference import AmbiguousRootsError
from ..layout.planning import Plan, Planner


class ImportHints:
    """The advice on each missing import of one run."""

    def __init__(self, planner: Planner, plan: Plan, from_libraries: Mapping[str, str]) -> None:
        self._planner = planner
        self._plan = plan
        self._from_libraries = from_libraries

    @functools.cached_property
    def _mended(self) -> tuple[Layout, str] | AmbiguousRootsError:
        try:
            return self._planner.mend(self._plan)
        except AmbiguousRootsError as error:
            return error

    @functools.cached_property
    def _names_by_file_name(self) -> dict[str, list[tuple[Path, str]]]:
        found: dict[str, list[tuple[Path, str]]] = {}
        for file, name in sorted(self._plan.layout.names.items()):
            found.setdefault(name.rpartition("/")[2], []).append((file, name))
        return found

    @functools.cached_property
    def _names_by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self._plan.layout.names.values():
            found.setdefault(name.rpartition("/")[0], []).append(name)
        return found

    def explain(self, name: str, importer: Path) -> tuple[str, str]:
        """The message and the cause of a missing import. Those with one remedy share a cause."""
        if not is_importable(name):
            message = (
                f'Import "{name}" must be a path down from an include root, with single forward '
                'slashes and no "." or "..".'
            )
            return message, message
        if advice := self._remedy(name, importer):
            return f'Import "{name}" was not found. {advice}', advice
        if close := self._close_name(name):
            message = f'Import "{name}" was not found. Did you mean "{close}"?'
            return message, message
        roots = self._plan.layout.roots
        searched = ", ".join(map(str, roots[:3])) + (", ..." if roots[3:] else "")
        message = (
            f'Import "{name}" was not found under {searched}. Check its spelling, or name the '
            "folder that it starts from with -I"
            + ("." if self._plan.is_explicit else ", as well as the sources' own root.")
        )
        return message, message

    def _remedy(self, name: str, importer: Path) -> str | None:
        if isinstance(self._mended, AmbiguousRootsError):
            [problem] = self._mended.problems
            if problem.message.startswith(f'Import "{name}"'):
                return problem.message.replace(f'Import "{name}"', "It", 1)
        elif locate(name, self._mended[0].roots):
            return self._mended[1]
        if name in self._from_libraries:
            return self._from_libraries[name]
        for file, known_as in self._names_by_file_name.get(name.rpartition("/")[2], ()):
            if outline(importer).uses(outline(file)):
                return f'If it means {shown(file)}, write: import "{known_as}";'
        workspace = self._plan.workspaces.get(importer)
        if workspace and workspace.deps:
            folder = shlex.quote(shown(workspace.file.parent))
            return (
                f"{shown(workspace.file)} has deps, which only buf can fetch. Run "
                f"`buf build {folder} -o image.binpb`, and pass image.binpb as the source."
            )
        return None

    def _close_name(self, name: str) -> str | None:
        """The source in the same folder whose name is nearly this one."""
        folder = name.rpartition("/")[0]
        close = difflib.get_close_matches(name, self._names_by_folder.get(folder, ()), 1, 0.9)
        return close[0] if close else None
