"""`[tool.hatch.build.hooks.orbuilder]`, which generates while hatchling builds a wheel."""

import contextlib
import dataclasses
import functools
import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from ..compiler.errors import OrbuilderError, UsageError
from ..compiler.sources.disk.files import resolved
from .settings import DECLARATIONS, Settings, project_settings

# hatchling imports this module for other projects too, so the methods import the generator.


# The base's type parameters are left out, so that the hook does not depend on their number.
class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    """Runs `orbuilder generate` with the project's settings, in the project's own folder."""

    PLUGIN_NAME = "orbuilder"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Generate before a wheel is built. An editable install is a wheel too."""
        from .regenerate import Job

        if self.target_name == "sdist":  # it holds the schemas, and its wheel generates
            return
        with self._reporting():
            for folder, settings in self._outputs.items():
                job = Job.of(dataclasses.replace(settings, mypy=False), check=False)
                job.run(job.load())
                # Without this, hatchling leaves out what git ignores.
                pattern = f"/{glob.escape(folder.as_posix())}"
                build_data["artifacts"] += [f"{pattern}/**/*.py", f"{pattern}/**/py.typed"]

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Ask hatchling what it shipped, and take back an artefact that could not work."""
        config = self.build_config
        with config.set_build_data(build_data):
            files = config.builder.recurse_included_files()
            shipped = {self._inside(Path(f.path)): Path(f.distribution_path) for f in files}
        with self._reporting(), contextlib.ExitStack() as undo:
            undo.callback(os.remove, artifact_path)
            for folder, settings in self._outputs.items():
                if self.target_name == "sdist":
                    self._require_inputs(settings, set(shipped.values()))
                else:
                    _require_output(folder, shipped)
            undo.pop_all()

    def clean(self, versions: list[str]) -> None:
        """Remove the generated files, and leave the user's own."""
        from ..compiler.output.writer import apply_changes, generated_files, plan_changes

        with self._reporting():
            for out in (Path(self.root, folder) for folder in self._outputs):
                apply_changes(plan_changes(out, {}, remove=generated_files(out)))

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OrbuilderError as error:
            self.app.abort(f"orbuilder: error: {error}")

    def _inside(self, path: Path) -> Path:
        """A path from the project's folder."""
        return Path(os.path.relpath(path, self.root))

    @functools.cached_property
    def _has_own_settings(self) -> bool:
        return "orbuilder" in self.metadata.config.get("tool", {})

    @functools.cached_property
    def _outputs(self) -> dict[Path, Settings]:
        """By its folder, each output of the project's own settings, or of a monorepo's above."""
        if misplaced := sorted(self.config.keys() & DECLARATIONS):
            raise UsageError(f"`{misplaced[0]}` belongs under [tool.orbuilder], not the hook.")
        # A wheel must not depend on what earlier builds left.
        tables = project_settings(Path(os.path.relpath(self.root)), clean=True)
        if not self._has_own_settings:
            root = resolved(Path(self.root))
            tables = [each for each in tables if each.out and root in resolved(each.out).parents]
        outputs = {}
        for settings in tables or [Settings()]:
            if not (settings.out and (settings.sources or settings.modules)):
                raise UsageError(
                    "the build hook needs `out`, and `sources` or `modules`, under "
                    "[tool.orbuilder] in pyproject.toml."
                )
            folder = self._inside(settings.out)
            if folder == Path() or ".." in folder.parts:
                raise UsageError(f"`out` must be a folder inside the project, not {folder}.")
            outputs[folder] = settings
        return outputs

    def _require_inputs(self, settings: Settings, shipped: set[Path]) -> None:
        """Refuse an sdist from which no wheel, or another wheel, would be built."""
        if not self._has_own_settings:
            raise UsageError(
                "an sdist cannot hold the settings, which are above the project. Build only a "
                "wheel, or give the project a [tool.orbuilder] of its own."
            )
        for path in map(self._inside, settings.named_paths):
            if ".." in path.parts:
                raise UsageError(
                    f"an sdist cannot hold {path}, which is outside the project. Build only a "
                    "wheel, or move the schemas into the project."
                )
        held = shipped.union(*(path.parents for path in shipped))
        needed = map(self._inside, (*settings.named_paths, *settings.load_sources().read))
        if absent := [path for path in needed if path not in held]:
            raise UsageError(
                f"the sdist lacks {absent[0]}, which its wheel is generated from. Take it in under "
                "[tool.hatch.build.targets.sdist], or build only a wheel."
            )


def _require_output(folder: Path, shipped: dict[Path, Path]) -> None:
    """hatchling would build a wheel without the output, or with `src` as a package, silently."""
    place = shipped.get(folder / "__any_types__.py")
    if place is None or place.parts[0] == "src":
        raise UsageError(
            f"`out` is {folder}, which is in none of the wheel's packages. List its package in "
            "`packages` under [tool.hatch.build.targets.wheel]."
        )


@hookimpl
def hatch_register_build_hook() -> type[BuildHook]:
    """The entry point by which hatchling finds the hook."""
    return BuildHook
