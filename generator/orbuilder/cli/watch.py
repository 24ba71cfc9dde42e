"""`--watch`: generate again whenever a source changes.

It polls. The system's notifications fail while folders come and go, and do not follow links.
"""

import contextlib
import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..compiler.errors import OrbuilderError
from ..compiler.sources.disk.files import protos_in
from ..compiler.sources.layout.buf import CONFIG_FILES, config_files_above
from ..compiler.sources.load import Loaded
from . import console
from .regenerate import Job

_PAUSE_SECONDS = 0.2

State = dict[Path, tuple[int, ...]]


def watch(jobs: Sequence[Job]) -> int:
    """Run each job whenever its inputs change, until the user interrupts.

    A failed run is reported, and waited out.
    """
    watchers = [_Watcher(job) for job in jobs]
    with contextlib.suppress(KeyboardInterrupt):
        due = watchers
        while True:
            for watcher in due:
                watcher.run()
            console.warn(["Watching for changes. Press Ctrl-C to stop."])
            due = _wait(watchers)
    console.say("Stopped watching.")
    return 0


class _Watcher:
    """One job, with the state of its inputs when it last read them."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.inputs = set(job.settings.inputs)
        self.before: State = {}
        if not all(map(os.path.exists, self.inputs)):
            job.load()  # Raises the error that names the wrong path.

    def run(self) -> None:
        """The state is taken before the sources are read, so that no edit can fall between."""
        try:
            while True:
                self.before = _state(self.inputs)
                loaded = self._job.load()
                self.inputs |= (new := _inputs_of(loaded) - self.inputs)
                if not new or _state(self.inputs) == self.before:
                    break
            self._job.run(loaded)
            self._job.check_externs(loaded, ())
        except OrbuilderError as error:
            console.report(error)


def _wait(watchers: Sequence[_Watcher]) -> list[_Watcher]:
    """Wait for a change, and then for a pause: one save or checkout may touch many files."""
    seen = [watcher.before for watcher in watchers]
    while True:
        started = time.monotonic()
        previous, seen = seen, [_state(watcher.inputs) for watcher in watchers]
        due = [each for each, state in zip(watchers, seen, strict=True) if state != each.before]
        if due and seen == previous:
            return due
        time.sleep(_PAUSE_SECONDS + 4 * (time.monotonic() - started))  # a large tree: less often


def _inputs_of(loaded: Loaded) -> set[Path]:
    """The folders and files whose change could alter the result, beyond those that were named."""
    sources = {each for each in loaded.origins.sources if isinstance(each, Path)}
    folders = {each for each in sources if each.is_dir()}
    roots = set(loaded.origins.roots)
    settings = {folder / name for folder in folders | roots for name in CONFIG_FILES}
    settings.update(*map(config_files_above, folders | roots))
    # A root above a source folder may be a whole repository, too large to poll.
    return {*loaded.read, *settings, *roots.difference(*(folder.parents for folder in folders))}


def _state(inputs: Iterable[Path]) -> State:
    """What identifies the contents of each file. One that cannot be read is left out."""
    files = {Path(os.path.abspath(path)) for path in inputs}
    folders = set(filter(os.path.isdir, files))
    # An import that is missing may turn up beside a file.
    beside = {file.parent for file in files - folders if file.suffix == ".proto"}
    for folder in folders | beside:
        with contextlib.suppress(OSError):
            files.update(protos_in(folder) if folder in folders else folder.glob("*.proto"))
    state: State = {}
    for file in files - folders:
        with contextlib.suppress(OSError):
            found = file.stat()
            state[file] = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return state
