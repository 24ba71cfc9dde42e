"""Writing protobuf's text format, line for line as `text_format` does."""

import re
from collections.abc import Callable
from typing import Any, Final, TypeAlias

from google.protobuf import text_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.text_encoding import CEscape

from .. import _unknown
from .._registry import any_types, secrets
from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from .._upb.wire import map_items
from .errors import BAD_VALUE, TooDeepError, encode_error
from .floats import shortest_float32
from .schema import Plans, is_message_set

Spell: TypeAlias = Callable[[Any], str]

# The type URLs that every supported version of text_format reads between brackets.
_PLAIN_URL: Final = re.compile(r"(?:[A-Za-z_][\w-]*\.){2}[A-Za-z_][\w-]*/[\w.]+", re.ASCII)
_INDENTS: Final = ["  " * depth for depth in range(READ_DEPTH + 1)]


def to_text(
    raw: Raw, *, print_unknown_fields: bool = False, single_line: bool = False, redact: bool = False
) -> str:
    """The message in text format, with non-ASCII text left as it is.

    With `redact` it shows no secret, and of what cannot be read only the numbers and sizes.
    """
    writer = _TextWriter(print_unknown_fields, redact, single_line)
    try:
        writer.message(raw, 0)
    except BAD_VALUE as error:
        raise encode_error(upb.descriptor_of(raw), "text", error) from None
    if single_line:
        return " ".join([line.lstrip(" ") for line in writer.lines])
    return "\n".join([*writer.lines, ""])


def text_name(field: FieldDescriptor) -> str:
    """A group goes by its type's name, and so does an item of a message set."""
    kind: Any = field.message_type
    parent: Any = field.containing_type
    if field.is_extension:
        is_item = is_message_set(parent) and kind and not field.is_repeated
        return f"[{kind.full_name if is_item else field.full_name}]"
    is_group = field.type == FieldDescriptor.TYPE_GROUP and kind.containing_type is parent
    return str(kind.name if is_group and kind.name.lower() == field.name else field.name)


def _speller(field: FieldDescriptor) -> Spell | None:
    """`None` for a message."""
    if field.message_type:
        return None
    if field.enum_type:
        names = {value.number: value.name for value in reversed(field.enum_type.values)}
        return lambda number: names.get(number) or str(number)
    if field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
        is_text = field.type == FieldDescriptor.TYPE_STRING
        return lambda value: f'"{CEscape(value, is_text)}"'
    if field.type == FieldDescriptor.TYPE_BOOL:
        return lambda value: "true" if value else "false"
    if field.type == FieldDescriptor.TYPE_FLOAT:
        return lambda number: str(shortest_float32(number))
    return str


def _plan(field: FieldDescriptor) -> tuple[Any, ...]:
    entry = upb.map_entry(field)
    return text_name(field), _speller(field), field.is_repeated, entry, secrets.is_secret(field)


_STEPS: Final = Plans(_plan)
_IS_ANY: Final[Plans[Any, bool]] = Plans(lambda cls: cls.DESCRIPTOR.full_name == any_types.ANY)


class _TextWriter:
    def __init__(self, print_unknown: bool, redact: bool, single_line: bool) -> None:
        self.lines: list[str] = []
        self._print_unknown = print_unknown
        self._redact = redact
        self._single_line = single_line

    def message(self, raw: Raw, depth: int) -> None:
        if depth > READ_DEPTH:
            raise TooDeepError
        if _IS_ANY[type(raw)] and self._any(raw, depth):
            return
        self._fields(raw, upb.list_fields(raw), depth)
        if self._redact:
            self._count_unknown(raw, depth)
        elif self._print_unknown and upb.unknown_fields(raw):
            unknown = upb.parse(Empty, bytes(_unknown.unknown_of(raw)))
            text = text_format.MessageToString(unknown, indent=2 * depth, print_unknown_fields=True)
            self.lines += text.splitlines()

    def _count_unknown(self, raw: Raw, depth: int) -> None:
        """As a comment, which a parser skips, unless that would hide the rest of the line."""
        if unknown := upb.unknown_fields(raw):
            note = f"unknown fields: {_unknown.numbers_and_sizes(unknown)}"
            self.lines.append(f"<{note}>" if self._single_line else f"{_INDENTS[depth]}# {note}")

    def _fields(self, raw: Raw, fields: list[tuple[FieldDescriptor, Any]], depth: int) -> None:
        add, indent = self.lines.append, _INDENTS[depth]
        for field, value in fields:
            name, spell, is_repeated, entry, is_secret = _STEPS[field]
            if is_secret and self._redact:
                add(f"{indent}{name}: {secrets.REDACTED}")
            elif spell is not None:
                for item in value[:] if is_repeated else (value,):
                    add(f"{indent}{name}: {spell(item)}")
            elif entry is None:
                for item in value[:] if is_repeated else (value,):
                    add(f"{indent}{name} {{")
                    self.message(item, depth + 1)
                    add(indent + "}")
            elif depth == READ_DEPTH:
                raise TooDeepError
            else:
                for pair in map_items(raw, field):
                    add(f"{indent}{name} {{")
                    parts = zip(entry, pair, strict=True)
                    shown = [(f, v) for f, v in parts if f.has_presence or not upb.is_zero(v)]
                    self._fields(None, shown, depth + 1)
                    add(indent + "}")

    def _any(self, raw: Raw, depth: int) -> bool:
        """Expand an Any if it could be read back so. False leaves its two fields to be written."""
        url, start, indent = raw.type_url, len(self.lines), _INDENTS[depth]
        payload = secrets.read_payload(raw) if self._redact or _PLAIN_URL.fullmatch(url) else None
        if payload is not None and (self._redact or upb.is_initialized(payload)):
            try:
                self.lines.append(f"{indent}[{CEscape(url, True)}] {{")
                self.message(payload, depth + 1)
                self.lines.append(indent + "}")
                if self._redact:
                    self._count_unknown(raw, depth)
                return True
            except TooDeepError:
                del self.lines[start:]
        if not self._redact or not raw.value:
            return False
        self._fields(raw, upb.list_fields(raw)[:-1], depth)
        self.lines.append(f"{indent}value: <{len(raw.value)} bytes>")
        return True
