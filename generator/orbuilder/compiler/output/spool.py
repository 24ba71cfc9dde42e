"""Keeps rendered text out of memory until all of it is ready to be written."""

import io
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from .writer import reporting


class Spool(Mapping[str, str]):
    """Texts by path, stored one after another in a temporary file."""

    def __init__(self, files: Iterable[tuple[str, str]]) -> None:
        self._places: dict[str, tuple[int, int]] = {}
        with reporting("write", Path(tempfile.gettempdir())):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            for path, text in files:
                start = self._file.seek(0, io.SEEK_END)
                self._places[path] = start, self._file.write(text.encode())
            self._file.flush()

    def __getitem__(self, path: str) -> str:
        start, size = self._places[path]
        self._file.seek(start)
        return self._file.read(size).decode()

    def __contains__(self, path: object) -> bool:
        return path in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
