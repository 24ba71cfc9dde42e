"""From protobuf's text format to the wire format.

Every value that the text gives is written, zeros too, so merging the bytes merges the text.
A descriptor of `None` stands for a field or message that is being skipped.
"""

import re
from functools import cache
from typing import Any, Final

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from .._errors import FieldDecodeError, require_initialized
from .._registry import any_types, secrets
from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from . import text_scalars
from .errors import Fault, TooDeepError, decode_error, in_field, in_item, similar_name
from .schema import find_extension, is_message_set
from .text_tokens import BadEscapeError, Tokens
from .text_writer import text_name

_CLOSERS: Final = {"{": "}", "<": ">"}
_TYPE_URL: Final = re.compile(r"(?!/)(?:[\w.~!$&()*+,;=/-]|%[0-9a-fA-F]{2})+/[\w.]+", re.ASCII)


def from_text(raw_class: Any, text: str, *, ignore_unknown_fields: bool = False) -> Raw:
    """A new message from text format."""
    return upb.parse(raw_class, text_to_wire(raw_class.DESCRIPTOR, text, ignore_unknown_fields))


def text_to_wire(
    descriptor: Descriptor, text: str, ignore_unknown: bool, *, last_wins: bool = False
) -> bytes:
    """With `last_wins`, a singular field or a oneof may be given more than once.

    Raises `FieldDecodeError`, with the line and column.
    """
    if not isinstance(text, str):
        raise TypeError(f"text format must be str, not {type(text).__name__}")
    return _TextReader(descriptor, text.removeprefix("\ufeff"), ignore_unknown, last_wins).read()


@cache
def _declared_in(scope: Any) -> dict[str, Any]:
    """The `DescriptorProto` of each message in a file or message. `CopyToProto` needs upb."""
    if isinstance(scope, Descriptor):
        protos = _declared_in(scope.containing_type or scope.file)[scope.name].nested_type
    else:
        protos = FileDescriptorProto.FromString(scope.serialized_pb).message_type
    return {proto.name: proto for proto in protos}


@cache
def _fields_by_name(descriptor: Descriptor) -> dict[str, FieldDescriptor | None]:
    """A reserved name has no field, and is skipped."""
    proto = _declared_in(descriptor.containing_type or descriptor.file)[descriptor.name]
    named = {text_name(field): field for field in descriptor.fields}
    return {**dict.fromkeys(proto.reserved_name), **named, **descriptor.fields_by_name}


def _group(number: int, data: bytes) -> bytes:
    return wire.tag(number, wire.START_GROUP) + data + wire.tag(number, wire.END_GROUP)


def _message_field(field: FieldDescriptor, data: bytes) -> bytes:
    if field.is_extension and is_message_set(field.containing_type):
        type_id = wire.tag(2, wire.VARINT) + wire.varint(field.number)
        return _group(1, type_id + wire.record(3, data))
    is_group = field.type == FieldDescriptor.TYPE_GROUP
    return _group(field.number, data) if is_group else wire.record(field.number, data)


def _string_field(field: FieldDescriptor, data: bytes) -> bytes:
    record = wire.record(field.number, data)
    if field.type == FieldDescriptor.TYPE_STRING and not data.isascii():
        parent: Any = field.containing_type
        try:  # only the parser knows whether this field insists on UTF-8
            upb.parse(GetMessageClass(parent), record)
        except DecodeError:
            raise ValueError("The string before this is not valid utf-8.") from None
    return record


class _TextReader:
    def __init__(self, root: Descriptor, text: str, ignore_unknown: bool, last_wins: bool) -> None:
        self._root, self._tokens = root, Tokens(text)
        self._ignore_unknown, self._last_wins = ignore_unknown, last_wins
        self._name_offset: int | None = None
        """While a name is looked up, where it began: an error points there."""
        self._path: list[FieldDescriptor | int] = []
        """The known fields, and indexes of messages, that lead to the place being read."""

    def read(self) -> bytes:
        # pytest prints the arguments of the function that raises, so the text is not one of them.
        try:
            return self._fields(self._root, "", 0)
        except ValueError as error:
            raise self._decode_error(error) from None

    def _decode_error(self, error: ValueError) -> FieldDecodeError:
        fault = Fault(error)
        for step in reversed(self._path):
            if isinstance(step, int):
                fault = in_item(fault, step)
            else:
                fault = in_field(fault, text_name(step), step)
        offset = self._tokens.offset() if self._name_offset is None else self._name_offset
        fault.reason = f"{self._tokens.line_and_column(offset)} : {error}"  # it quotes no secret
        return decode_error(self._root, "text", fault)

    def _in_secret(self) -> bool:
        return any(not isinstance(step, int) and secrets.is_secret(step) for step in self._path)

    def _quoted(self, text: str, value_of: FieldDescriptor | None = None) -> str:
        """Input as an error may show it. After a stray quotation mark, any word may be a secret."""
        is_public = value_of is not None and value_of.full_name != f"{any_types.ANY}.value"
        if self._in_secret() or (not is_public and secrets.may_hold_secrets(self._root)):
            return secrets.REDACTED
        return f'"{text}"'

    def _fields(self, parent: Descriptor | None, closer: str, depth: int) -> bytes:
        """The fields up to the closing mark, which stays the current token."""
        if depth > READ_DEPTH:
            raise TooDeepError
        tokens, parts = self._tokens, []
        given: dict[Any, FieldDescriptor] = {}  # by field, or by oneof
        counts: dict[FieldDescriptor | None, int] = {}
        while tokens.text != closer:
            if tokens.kind == "end":
                raise tokens.expected(f'"{closer}"')
            start = tokens.offset()
            name = self._name()
            self._name_offset = start
            if name[0] == "[" and parent is not None and parent.full_name == any_types.ANY:
                for field in parent.fields:
                    self._note_given(field, given)
                parts.append(self._any(parent, name[1:-1], depth))
            else:
                found = None if parent is None else self._field(parent, name)
                outer_steps = len(self._path)
                if found is not None:
                    self._note_given(found, given)
                    self._path.append(found)
                self._name_offset = None
                values = self._values(found, counts.get(found, 0), depth)
                counts[found] = counts.get(found, 0) + len(values)
                parts += values
                del self._path[outer_steps:]
            if tokens.text in (",", ";"):
                tokens.advance()
        return b"".join(parts)

    def _name(self) -> str:
        tokens = self._tokens
        if tokens.kind == "name" or (tokens.kind == "number" and tokens.text.isdigit()):
            return tokens.advance()
        if tokens.text != "[":
            raise tokens.expected("a field name")
        return tokens.bracketed_name()

    def _field(self, parent: Descriptor, name: str) -> FieldDescriptor | None:
        names = _fields_by_name(parent)
        field = find_extension(parent, name[1:-1]) if name[0] == "[" else names.get(name)
        if field is None and name not in names and not self._ignore_unknown:
            shown = self._quoted(name) + (similar_name(parent, name) or ".")
            raise ValueError(f'Message type "{parent.full_name}" has no field named {shown}')
        return field

    def _note_given(self, field: FieldDescriptor, given: dict[Any, FieldDescriptor]) -> None:
        if field.is_repeated or self._last_wins:
            return
        oneof = field.containing_oneof
        rival = given.get(oneof or field)
        if rival is field:
            raise ValueError(f'The message should not have multiple "{field.name}" fields.')
        if rival and oneof:
            names = f'"{rival.name}" and "{field.name}"'
            raise ValueError(f'{names} are both in the oneof "{oneof.name}".')
        given[oneof or field] = field

    def _values(self, field: FieldDescriptor | None, index: int, depth: int) -> list[bytes]:
        """What follows a name: one value or a list. `index` counts the field's earlier values."""
        tokens = self._tokens
        has_colon = tokens.take(":")
        if not has_colon and field is not None and field.message_type is None:
            raise tokens.expected('":"')
        if (field is not None and not field.is_repeated) or not tokens.take("["):
            return [self._value(field, has_colon, index, depth)]
        values: list[bytes] = []
        while not tokens.take("]"):
            if values:
                tokens.expect(",")
            values.append(self._value(field, has_colon, index + len(values), depth))
        return values

    def _value(
        self, field: FieldDescriptor | None, has_colon: bool, index: int, depth: int
    ) -> bytes:
        if field is None and self._tokens.text in _CLOSERS:
            return self._block(None, depth)
        if field is None or field.message_type is None:
            if not has_colon:
                raise self._tokens.expected('":"')
            return self._string(field) if self._tokens.kind == "string" else self._word(field)
        entry = upb.map_entry(field)
        if entry and entry[1].message_type and depth + 2 > READ_DEPTH:
            raise TooDeepError  # an entry has a value even where the text gives none
        outer_steps = len(self._path)
        if field.is_repeated and not entry:
            self._path.append(index)
        data = self._block(field.message_type, depth)
        del self._path[outer_steps:]
        return _message_field(field, data)

    def _block(self, descriptor: Descriptor | None, depth: int) -> bytes:
        if self._tokens.text not in _CLOSERS:
            raise self._tokens.expected('"{"')
        data = self._fields(descriptor, _CLOSERS[self._tokens.advance()], depth + 1)
        self._tokens.advance()
        return data

    def _string(self, field: FieldDescriptor | None) -> bytes:
        if field is not None and field.cpp_type != FieldDescriptor.CPPTYPE_STRING:
            raise ValueError("Expected a value that is not in quotes.")
        try:
            data = self._tokens.strings()
        except BadEscapeError as error:
            shown = self._quoted(error.escape, field)
            raise ValueError(f"The string has the invalid escape {shown}.") from None
        return b"" if field is None else _string_field(field, data)

    def _word(self, field: FieldDescriptor | None) -> bytes:
        tokens, data = self._tokens, b""
        word = ("-" if tokens.take("-") else "") + tokens.text
        if tokens.kind not in ("name", "number"):
            raise tokens.expected("a value")
        try:
            if field is None:
                if tokens.kind == "number" and not text_scalars.is_number(word):
                    raise ValueError("a value")
            elif field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
                raise ValueError("a string")
            else:
                data = text_scalars.encoder_for(field)(word)
        except ValueError as expected:
            raise ValueError(f"Expected {expected}, not {self._quoted(word, field)}.") from None
        tokens.advance()
        return data

    def _any(self, any_type: Descriptor, url: str, depth: int) -> bytes:
        if not _TYPE_URL.fullmatch(url):
            raise ValueError(f"Expected a type URL, not {self._quoted(url)}.")
        try:
            raw_class = any_types.payload_class(GetMessageClass(any_type)(), url)
        except ValueError:
            shown = self._quoted(url)
            raise ValueError(f"The type {shown} is not loaded; import its module.") from None
        self._name_offset = None
        self._tokens.take(":")
        payload = upb.parse(raw_class, self._block(raw_class.DESCRIPTOR, depth))
        try:
            require_initialized(payload)
        except DecodeError as error:
            hidden = "The Any is missing required fields."  # their paths may have map keys
            raise ValueError(hidden if self._in_secret() else error) from None
        value = upb.serialize(payload, deterministic=True)
        return wire.record(1, url.encode()) + wire.record(2, value)
