"""`[tool.hatch.build.hooks.orbuilder]`, which generates while hatchling builds a wheel."""

import dataclasses
import glob
import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from ..compiler.errors import OrbuilderError, UsageError
from .settings import DECLARATIONS, Settings, settings_in


# The base's type parameters are left out, so that the hook does not depend on their number.
class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    """Runs `orbuilder generate` with the project's settings, in the project's own folder."""

    PLUGIN_NAME = "orbuilder"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Called before each build. An editable install is a wheel too."""
        try:
            if self.target_name == "sdist":  # it holds the schemas, and its wheel generates
                self._require_sources_inside()
                return
            folder = self._generate()
        except OrbuilderError as error:
            self.app.abort(f"orbuilder: error: {error}")
            return
        # Without this, hatchling leaves out what git ignores.
        pattern = f"/{glob.escape(folder.as_posix())}"
        build_data["artifacts"] += [f"{pattern}/**/*.py", f"{pattern}/**/py.typed"]

    def _settings(self) -> Settings | None:
        if misplaced := sorted(self.config.keys() & DECLARATIONS):
            raise UsageError(f"`{misplaced[0]}` belongs under [tool.orbuilder], not the hook.")
        return settings_in(Path(os.path.relpath(self.root), "pyproject.toml"))

    def _require_sources_inside(self) -> None:
        settings = self._settings()
        for source in settings.sources if settings else ():
            if ".." in Path(os.path.relpath(source, self.root)).parts:
                raise UsageError(
                    f"an sdist cannot hold {source}, which is outside the project. Build only a "
                    "wheel, or move the schemas into the project."
                )

    def _require_shipped(self, folder: Path) -> None:
        """hatchling would build a wheel without the output, and say nothing."""
        wheel = self.build_config.target_config
        shipped = [Path(each) for each in wheel.get("only-include") or wheel.get("packages", ())]
        if not shipped or "force-include" in wheel:
            return
        if not any(folder.is_relative_to(each) or each.is_relative_to(folder) for each in shipped):
            raise UsageError(
                f"`out` is {folder}, but the wheel takes only {', '.join(map(str, shipped))}."
            )

    def _generate(self) -> Path:
        """Returns the output folder, relative to the project."""
        from .regenerate import Job  # hatchling imports this module for other projects too

        settings = self._settings()
        if not (settings and settings.out and (settings.sources or settings.modules)):
            raise UsageError(
                "the build hook needs `out`, and `sources` or `modules`, under [tool.orbuilder] "
                "in pyproject.toml."
            )
        folder = Path(os.path.relpath(settings.out, self.root))
        if folder == Path() or ".." in folder.parts:
            raise UsageError(f"`out` must be a folder inside the project, not {folder}.")
        self._require_shipped(folder)
        job = Job(dataclasses.replace(settings, mypy=False), settings.out, check=False)
        job.run(job.load())
        return folder


@hookimpl
def hatch_register_build_hook() -> type[BuildHook]:
    """The entry point by which hatchling finds the hook."""
    return BuildHook
