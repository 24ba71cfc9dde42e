"""`[tool.hatch.build.hooks.orbuilder]`, which generates while hatchling builds a wheel."""

import dataclasses
import glob
import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from ..compiler.errors import OrbuilderError, UsageError
from .settings import DECLARATIONS, settings_in


# The base's type parameters are left out, so that the hook does not depend on their number.
class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    """Runs `orbuilder generate` with the project's settings, in the project's own folder."""

    PLUGIN_NAME = "orbuilder"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Called before each build. An editable install is a wheel too."""
        if self.target_name == "sdist":  # it holds the schemas, and its wheel generates
            return
        try:
            folder = self._generate()
        except OrbuilderError as error:
            self.app.abort(f"orbuilder: error: {error}")
            return
        # Without this, hatchling leaves out what git ignores.
        pattern = f"/{glob.escape(folder.as_posix())}"
        build_data["artifacts"] += [f"{pattern}/**/*.py", f"{pattern}/**/py.typed"]

    def _generate(self) -> Path:
        """Returns the output folder, relative to the project."""
        from .regenerate import Job  # hatchling imports this module for other projects too

        if misplaced := sorted(self.config.keys() & DECLARATIONS):
            raise UsageError(f"`{misplaced[0]}` belongs under [tool.orbuilder], not the hook.")
        settings = settings_in(Path(os.path.relpath(self.root), "pyproject.toml"))
        if not (settings and settings.out and (settings.sources or settings.modules)):
            raise UsageError(
                "the build hook needs `out`, and `sources` or `modules`, under [tool.orbuilder] "
                "in pyproject.toml."
            )
        folder = Path(os.path.relpath(settings.out, self.root))
        if folder == Path() or ".." in folder.parts:
            raise UsageError(f"`out` must be a folder inside the project, not {folder}.")
        job = Job(dataclasses.replace(settings, mypy=False), settings.out, check=False)
        job.run(job.load())
        return folder


@hookimpl
def hatch_register_build_hook() -> type[BuildHook]:
    """The entry point by which hatchling finds the hook."""
    return BuildHook
