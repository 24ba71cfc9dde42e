"""Files of messages for `orbuilder convert`, read and written one record at a time."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, BinaryIO, Final

from google.protobuf.message import DecodeError, EncodeError

from ..compiler.errors import OrbuilderError
from ..runtime import discard_unknown_fields, find_all, wkt
from . import console

_MAX_SIZE: Final = 2**31 - 1  # protobuf's own limit

# The text format has no way to end a message, so this comment stands before each of a stream's.
_TEXT_HEADING: Final = "# --- message {} ---\n"
_IS_TEXT_HEADING: Final = re.compile(rb"(\xef\xbb\xbf)?# --- message \d+ ---\s*").fullmatch


class _Input:
    """A binary stream that knows where its current record is."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.bytes_read = 0
        self.position = ""

    def read(self, size: int = -1) -> bytes:
        data = self.stream.read(size)
        self.bytes_read += len(data)
        return data

    def lines(self) -> Iterator[tuple[int, bytes]]:
        for number, line in enumerate(self.stream, 1):
            self.bytes_read += len(line)
            yield number, line


@dataclass(frozen=True)
class Conversion:
    """Messages of one class, from one format to another."""

    cls: Any
    from_format: str
    to_format: str
    ignore_unknown_fields: bool

    def run(self, stream: BinaryIO, name: str) -> None:
        """Write to standard output. Raises `OrbuilderError`, with the position, at a bad record."""
        source, is_file = _Input(stream), stream.seekable()
        size = os.fstat(stream.fileno()).st_size if is_file else None
        try:
            with console.byte_progress("Converting", size) as show:
                for data in self._encoded(self._messages(source), source):
                    # A pipe may be a live feed, whose next record can be long in coming.
                    console.write_bytes(data, flush=not is_file)
                    show(source.bytes_read)
        except (DecodeError, EncodeError) as error:
            raise OrbuilderError(f"{name}: {source.position}{error}") from None
        finally:
            console.write_bytes(b"", flush=True)

    def _messages(self, source: _Input) -> Iterator[Any]:
        cls, ignore = self.cls, self.ignore_unknown_fields
        match self.from_format:
            case "binary":
                yield cls.parse_from(source.read())
            case "json":
                yield cls.from_json(source.read(), ignore)
            case "delimited":
                for number in count(1):
                    source.position = f"record {number}, at byte {source.bytes_read}: "
                    if (message := cls.parse_delimited_from(source, _MAX_SIZE)) is None:
                        break
                    yield message
            case "jsonl":
                for number, line in source.lines():
                    source.position = f"line {number}: "
                    if line.strip():
                        yield cls.from_json(line.rstrip(), ignore)
            case _:
                for text in _texts(source):
                    yield cls.from_text(text, ignore)

    def _encoded(self, messages: Iterable[Any], source: _Input) -> Iterator[bytes]:
        if self.to_format in ("binary", "json"):
            messages = [self._only(messages, source)]
        for number, message in enumerate(messages, 1):
            if self.ignore_unknown_fields:
                message = discard_unknown_fields(message)
            match self.to_format:
                case "binary":
                    yield message.to_bytes()
                case "delimited":
                    message.write_delimited_to(record := io.BytesIO())
                    yield record.getvalue()
                case "text":
                    heading = _TEXT_HEADING.format(number) if source.position else ""
                    yield f"{heading}{message.to_text(print_unknown_fields=True)}".encode()
                case _:
                    yield self._json(message)

    def _only(self, messages: Iterable[Any], source: _Input) -> Any:
        """The first message, if no other follows: a parser would merge the two."""
        found = [(message, source.position) for message in islice(messages, 2)]
        if len(found) != 1:
            source.position = ""
            many = "delimited" if self.to_format == "binary" else "jsonl"
            raise EncodeError(
                f"it has {'several messages' if found else 'no message'}, and {self.to_format} "
                f"holds exactly one. Pass --to {many}."
            )
        [(message, source.position)] = found
        return message

    def _json(self, message: Any) -> bytes:
        text = message.to_json(indent=None if self.to_format == "jsonl" else 2)
        if not self.ignore_unknown_fields and _has_unknown_fields(message, '"@type"' in text):
            raise EncodeError(
                "the message has fields that the schema lacks, and JSON cannot hold them. "
                "--to text shows them, and --ignore-unknown-fields drops them."
            )
        return f"{text}\n".encode()


def _has_unknown_fields(message: Any, may_hold_any: bool = True) -> bool:
    """At any depth, and in what each `Any` holds, since JSON spells that out."""
    if discard_unknown_fields(message) != message:
        return True
    anys = find_all(message, wkt.Any) if may_hold_any else ()
    return any(_has_unknown_fields(packed.unpack()) for _, packed in anys if packed.type_url)


def _texts(source: _Input) -> Iterator[str]:
    """The text of each message: the whole, or what follows each heading."""
    lines: list[bytes] = []
    headings = 0
    for number, line in source.lines():
        if _IS_TEXT_HEADING(line):
            if headings or any(each.strip()[:1] not in (b"", b"#") for each in lines):
                yield _decoded(lines)
            lines, headings = [], headings + 1
            source.position = f"the message whose line 1 is line {number}: "
        lines.append(line)
    yield _decoded(lines)


def _decoded(lines: list[bytes]) -> str:
    data = b"".join(lines)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DecodeError(f"line {line} is not UTF-8") from None
