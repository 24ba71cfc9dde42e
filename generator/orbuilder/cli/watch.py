"""`--watch`: generate again whenever a source changes.

It polls. The system's notifications fail while folders come and go, and do not follow links.
"""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

from ..compiler.errors import OrbuilderError
from ..compiler.sources.disk.files import protos_in
from . import console
from .regenerate import Job

_PAUSE_SECONDS = 0.2

State = dict[Path, tuple[int, ...]]


def watch(job: Job) -> int:
    """Run `job` until the user interrupts. A failed run is reported, and waited out."""
    inputs = set(job.inputs)
    if not all(map(os.path.exists, inputs)):
        job.load()  # Raises the error that names the wrong path.
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            _run_and_wait(job, inputs)
    console.say("Stopped watching.")
    return 0


def _run_and_wait(job: Job, inputs: set[Path]) -> None:
    """The state is taken before the sources are read, so that no edit can fall between the two."""
    before = _state(inputs)
    try:
        loaded = job.load()
        if not inputs.issuperset(loaded.watched):
            inputs.update(loaded.watched)
            if _state(inputs) != before:
                return
        job.run(loaded)
    except OrbuilderError as error:
        console.report(error)
    console.warn(["Watching for changes. Press Ctrl-C to stop."])
    # Wait for a change, and then for a pause: one save or checkout may touch many files.
    seen = before
    while True:
        started = time.monotonic()
        previous, seen = seen, _state(inputs)
        if seen == previous != before:
            return
        time.sleep(_PAUSE_SECONDS + 4 * (time.monotonic() - started))  # a large tree: less often


def _state(inputs: Iterable[Path]) -> State:
    """What identifies the contents of each file. One that cannot be read is left out."""
    state: State = {}
    for path in {Path(os.path.abspath(path)) for path in inputs}:
        files = [path]
        with contextlib.suppress(OSError):
            if path.is_dir():
                files = list(protos_in(path))
            elif path.suffix == ".proto":  # an import that is missing may turn up beside it
                files += path.parent.glob("*.proto")
        for file in files:
            with contextlib.suppress(OSError):
                found = file.stat()
                state[file] = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return state
