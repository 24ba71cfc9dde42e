"""What the user sees. Standard output says what a run did; the rest goes to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO, TypeVar

from ..compiler.errors import OrbuilderError, SchemaError

_T = TypeVar("_T")

_PROGRESS_DELAY_SECONDS = 0.5


class OutputError(Exception):
    """Standard output or standard error cannot be written."""

    def __init__(self, stream: TextIO, reason: str | None) -> None:
        super().__init__(f"cannot write to {stream.name}: {reason}")
        self.descriptor = stream.fileno()


def _write(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        raise OutputError(stream, error.strerror) from error


def say(line: str) -> None:
    """Print a line on standard output."""
    _write(sys.stdout, f"{line}\n")


def write_bytes(data: bytes, *, flush: bool) -> None:
    """Write to standard output as it is, whatever the locale."""
    try:
        sys.stdout.buffer.write(data)
        if flush:
            sys.stdout.buffer.flush()
    except OSError as error:
        raise OutputError(sys.stdout, error.strerror) from error


def flush() -> None:
    """Write out what standard output still holds."""
    _write(sys.stdout, "")


def warn(lines: Iterable[object]) -> None:
    """Print lines on standard error."""
    for line in lines:
        _write(sys.stderr, f"{line}\n")


def report(error: OrbuilderError) -> None:
    """Print an error for the user."""
    if isinstance(error, SchemaError):
        warn([error])
        say("Nothing was written: the schemas have errors.")
    else:
        warn([f"orbuilder: error: {error}"])


def version() -> str:
    """The version of orbuilder that is installed."""
    # Not `orbuilder.runtime`'s: importing that may load protobuf.
    from importlib import metadata

    return metadata.version("orbuilder")


def count(number: int, noun: str) -> str:
    """A number with its noun, such as `1 file` or `1,200 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def progress(items: Sequence[_T], label: str, unit: str = "file") -> Iterable[_T]:
    """`items`, with a bar on a terminal once they have taken long enough to need one."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, label, unit=unit, leave=False, delay=_PROGRESS_DELAY_SECONDS)


@contextmanager
def byte_progress(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """A function to call with the bytes read so far. Its bar never mixes with standard output."""
    if not sys.stderr.isatty() or sys.stdout.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    delay = _PROGRESS_DELAY_SECONDS
    with tqdm(desc=label, total=total, unit="B", unit_scale=True, leave=False, delay=delay) as bar:
        yield lambda done: bar.update(done - bar.n)
