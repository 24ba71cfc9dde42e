"""One run of `orbuilder generate`, from the sources to the line that sums it up."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..compiler import pipeline
from ..compiler.errors import OrbuilderError, UsageError
from ..compiler.output.externs import absent_externs
from ..compiler.output.record import RECORD
from ..compiler.output.writer import Changes, apply_changes, locked
from ..compiler.sources.disk.files import resolved
from ..compiler.sources.load import Loaded
from . import console
from .settings import Settings


@dataclass(frozen=True)
class Job:
    """What `orbuilder generate` was asked to do. `--watch` runs it again and again."""

    settings: Settings
    out: Path
    check: bool

    @classmethod
    def of(cls, settings: Settings, *, check: bool) -> "Job":
        """The job for some settings. Raises `UsageError` if they have no output folder."""
        if settings.out is None:
            raise UsageError(
                "no output folder. Pass --out DIR, or set `out` under [tool.orbuilder] in "
                "pyproject.toml."
            )
        return cls(settings, settings.out, check)

    def load(self) -> Loaded:
        """Read the schemas."""
        return self.settings.load_sources()

    def run(self, loaded: Loaded) -> int:
        """Bring the output up to date, or only compare it. Returns the exit status."""
        console.warn(loaded.notices)
        settings, out = self.settings, self.out
        waiting = partial(console.warn, [f"Waiting for another run on {out} to end."])
        with locked(out, waiting, create=not self.check):
            package = pipeline.generate(
                loaded.schema,
                replace(loaded.origins, project=settings.project),
                settings.options,
                console,
                out,
                clean=settings.clean,
                other_outputs=settings.other_outputs,
            )
            changes = pipeline.changes_to(out, package, console)
            if not self.check:
                apply_changes(changes)
        # The record depends on the route, so only the code is counted and checked.
        changes = changes.without(RECORD)
        if self.check:
            summary = list_changes(changes)
        else:
            schemas = console.count(package.schema_count, ".proto file")
            summary = f"Compiled {schemas} into {out}: {count_changes(changes)}."

        failed = self.check and bool(changes)
        if settings.mypy:
            from .typecheck import type_check

            passed = type_check(out, package.files, package.kept, settings)
            summary += f" mypy --strict {'passed' if passed else 'failed'}."
            failed = failed or not passed
        console.say(summary)
        return int(failed)

    def check_externs(self, loaded: Loaded, together: Collection["Job"]) -> None:
        """Raise `OrbuilderError` if the output imports a module that one of these jobs left out.

        Any other package may be generated next, so its lack of a module is only warned of.
        """
        settings, fresh = self.settings, {resolved(job.out) for job in together}
        absent = absent_externs(loaded.schema, settings.options, self.out, settings.other_outputs)
        console.warn(f"warning: {text}" for folder, text in absent.items() if folder not in fresh)
        if errors := [text for folder, text in absent.items() if folder in fresh]:
            raise OrbuilderError("\n".join(errors))


def list_changes(changes: Changes) -> str:
    """Print what `--check` found, and return the line that sums it up."""
    actions = {"create": changes.create, "update": changes.update, "remove": changes.remove}
    for action, paths in actions.items():
        for path in paths:
            console.say(f"would {action} {changes.out / path}")
    if not changes:
        return f"{changes.out} is up to date."
    return (
        f"{changes.out} is out of date: {console.count(len(changes), 'file')} would change "
        "without --check."
    )


def count_changes(changes: Changes) -> str:
    """Words such as `3 written, 1 removed`."""
    counts = {
        "written": len(changes.create) + len(changes.update),
        "unchanged": len(changes.unchanged),
        "removed": len(changes.remove),
    }
    return ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
