"""Files of messages for `orbuilder convert`, read and written one record at a time."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, BinaryIO, Final

from google.protobuf.message import DecodeError, EncodeError

from ..compiler.errors import OrbuilderError
from ..runtime import discard_unknown_fields, find_all, rewrite, wkt
from ..runtime._errors import WrongTypeError
from ..runtime._registry.extension_pools import reparsed
from ..runtime._upb import upb, wire
from ..runtime._upb.nesting import READ_DEPTH
from . import console

_MAX_SIZE: Final = 2**31 - 1  # protobuf's own limit

# The text format has no way to end a message, so this comment stands before each of a stream's.
_TEXT_HEADING: Final = "# --- message {} ---\n"
_IS_TEXT_HEADING: Final = re.compile(rb"\s*# --- message \d+ ---").match
_EMPTY_STREAM: Final = b"# --- no messages ---"  # since no text at all is one empty message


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
            yield number, line.removeprefix(codecs.BOM_UTF8)


@dataclass(frozen=True)
class Conversion:
    """Messages of one class, from one format to another."""

    cls: Any
    from_format: str
    to_format: str
    ignore_unknown_fields: bool
    is_format_assumed: bool = False
    """Whether nothing said that the input is `binary`."""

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
            # The runtime's advice on an Any of an unknown type is for a program.
            problem = str(error).replace("import its module", "add its schema to the sources")
            raise OrbuilderError(f"{name}: {source.position}{problem}") from None
        finally:
            console.write_bytes(b"", flush=True)

    def _messages(self, source: _Input) -> Iterator[Any]:
        cls, ignore = self.cls, self.ignore_unknown_fields
        match self.from_format:
            case "binary":
                yield self._from_binary(source.read())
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
                for lines_before, data in _texts(source):
                    yield self._from_text(data, lines_before)

    def _from_binary(self, data: bytes) -> Any:
        try:
            return self.cls.parse_from(data)
        except DecodeError as error:
            if not self.is_format_assumed:
                raise
            raise DecodeError(
                f"{error}. It was read as one binary message. For another format, pass --from "
                "with delimited, json, jsonl or text."
            ) from None

    def _from_text(self, data: bytes, lines_before: int) -> Any:
        with suppress(DecodeError):
            return self.cls.from_text(_decoded(data), self.ignore_unknown_fields)
        # Once more from its own line, so that the error counts lines as the file does.
        return self.cls.from_text(_decoded(b"\n" * lines_before + data), self.ignore_unknown_fields)

    def _encoded(self, messages: Iterable[Any], source: _Input) -> Iterator[bytes]:
        if self.to_format in ("binary", "json"):
            messages = [self._only(messages, source)]
        number = 0
        for number, message in enumerate(messages, 1):
            if self.ignore_unknown_fields:
                message = _without_unknown_fields(message)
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
        if not number and self.to_format == "text":
            yield _EMPTY_STREAM + b"\n"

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
        parts = list(_with_payloads(message)) if '"@type"' in text else [message]
        if any(discard_unknown_fields(part) != part for part in parts):
            raise EncodeError(
                "the message has fields that the schema lacks, and JSON cannot hold them. "
                "--to text shows them, and --ignore-unknown-fields drops them."
            )
        if "\ufffd" in text and any(_has_bad_text(reparsed(part._orb_raw)) for part in parts):
            raise EncodeError(
                "the message has a string that is not UTF-8, and JSON cannot hold it. "
                "--to text keeps its bytes."
            )
        return f"{text}\n".encode()


def _with_payloads(message: Any) -> Iterator[Any]:
    """The message and what each `Any` in it holds, since JSON spells that out."""
    yield message
    for _, packed in find_all(message, wkt.Any):
        if packed.type_url:
            yield from _with_payloads(packed.unpack())


def _has_bad_text(raw: upb.Raw) -> bool:
    """Whether a string at any depth is not UTF-8. proto2 allows that, and gives it as bytes."""
    for field, value in upb.list_fields(raw):
        if upb.map_entry(field):
            value = wire.parsed_entries(raw, field)
        items = value if field.is_repeated else [value]
        if field.message_type and any(map(_has_bad_text, items)):
            return True
        if field.type == field.TYPE_STRING and any(isinstance(item, bytes) for item in items):
            return True
    return False


def _without_unknown_fields(message: Any, level: int = 0) -> Any:
    """Also in what each `Any` holds, if the schemas have its type."""
    if level > READ_DEPTH:
        raise DecodeError(f"Any messages are nested more than {READ_DEPTH} deep")

    def repacked(packed: wkt.Any) -> wkt.Any:
        try:
            payload = packed.unpack()
        except WrongTypeError:
            return packed
        return packed.replace(value=_without_unknown_fields(payload, level + 1).to_bytes())

    return rewrite(discard_unknown_fields(message), wkt.Any, repacked)


def _texts(source: _Input) -> Iterator[tuple[int, bytes]]:
    """Each message's text, the whole or from a heading on, with the count of lines before it."""
    lines: list[bytes] = []
    headings = lines_before = 0
    for number, line in source.lines():
        if _IS_TEXT_HEADING(line):
            if headings or _has_fields(lines):
                yield lines_before, b"".join(lines)
            lines, headings, lines_before = [], headings + 1, number - 1
            source.position = f"the message from line {number}: "
        lines.append(line)
    if headings or _has_fields(lines) or _EMPTY_STREAM not in map(bytes.strip, lines):
        yield lines_before, b"".join(lines)


def _has_fields(lines: list[bytes]) -> bool:
    return any(line.strip()[:1] not in (b"", b"#") for line in lines)


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DecodeError(f"line {line} is not UTF-8") from None
