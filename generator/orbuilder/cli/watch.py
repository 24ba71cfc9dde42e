"""`--watch`: generate again whenever a source changes."""

import contextlib
from collections.abc import Collection, Iterable
from pathlib import Path

import watchfiles

from ..compiler.errors import OrbuilderError
from ..compiler.sources.files import protos_in
from . import console
from .regenerate import Job

_TICK_MILLISECONDS = 50


def watch(job: Job) -> int:
    """Run `job` until the user interrupts. A failed run is reported, and waited out."""
    inputs = {path.resolve() for path in (*job.settings.sources, *job.settings.include)}
    if not all(path.exists() for path in inputs):
        job.load()  # Raises the error that names the wrong path.
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            _run_and_wait(job, inputs)
    console.say("Stopped watching.")
    return 0


def _run_and_wait(job: Job, inputs: set[Path]) -> None:
    """Watching starts before the sources are read, so that no edit can fall between the two."""
    folders = _folders(inputs)
    known: set[Path] = set()
    ticks = watchfiles.watch(
        *folders,
        watch_filter=lambda change, path: _matters(change, Path(path), known),
        rust_timeout=_TICK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with contextlib.closing(ticks):
        try:
            next(ticks)
            files = inputs.union(*map(protos_in, folders))
        except OSError as error:
            raise OrbuilderError(f"cannot watch the sources: {error}") from None
        known.update(files, *(file.parents for file in files))
        try:
            loaded = job.load()
            inputs.update(path.resolve() for path in loaded.watched)
            if _folders(inputs) != folders:
                return
            job.run(loaded)
        except OrbuilderError as error:
            console.report(error)
        console.warn(["Watching for changes. Press Ctrl-C to stop."])
        next(filter(None, ticks))


def _folders(inputs: Iterable[Path]) -> set[Path]:
    """The outermost folders that hold the inputs. Editors replace files, so those will not do."""
    folders = {next(up for up in (path, *path.parents) if up.is_dir()) for path in inputs}
    return {folder for folder in folders if folders.isdisjoint(folder.parents)}


def _matters(change: watchfiles.Change, path: Path, known: Collection[Path]) -> bool:
    """A folder that is moved in or out is reported alone, without its files."""
    if path.is_dir():
        return change is not watchfiles.Change.modified and any(path.rglob("*.proto"))
    return path.suffix == ".proto" or path in known
