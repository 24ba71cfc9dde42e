"""Reading protobuf's text format. A message of `None` stands for one that is being skipped."""

import re
from functools import cache
from typing import Any, Final

from google.protobuf import text_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError

from .._errors import require_initialized
from .._fields import checks
from .._registry import any_types
from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from .errors import BAD_VALUE, TooDeepError, decode_error, fault_of, in_field, in_item
from .schema import find_extension
from .text_tokens import Tokens
from .text_writer import text_name

_CLOSERS: Final = {"{": "}", "<": ">"}
_TYPE_URL: Final = re.compile(r"(?!/)(?:[\w.~!$&()*+,;=/-]|%[0-9a-fA-F]{2})+/[\w.]+", re.ASCII)


def from_text(raw_class: Any, text: str, *, ignore_unknown_fields: bool = False) -> Raw:
    """A new message from text format."""
    if not isinstance(text, str):
        raise TypeError(f"text format must be str, not {type(text).__name__}")
    raw, reader = raw_class(), _TextReader(text.removeprefix("\ufeff"), ignore_unknown_fields)
    try:
        reader.fields(raw, "", 0)
    except BAD_VALUE as error:
        fault = fault_of(error)
        fault.reason = f"{reader.place()} : {fault.reason}"
        raise decode_error(raw_class.DESCRIPTOR, "text", fault) from None
    return raw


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


def _word_value(field: FieldDescriptor, word: str) -> Any:
    if field.enum_type:
        return checks.int32(text_format.ParseEnum(field, word), "the number")
    if field.type == FieldDescriptor.TYPE_BOOL:
        return text_format.ParseBool(word)
    if field.type in (FieldDescriptor.TYPE_FLOAT, FieldDescriptor.TYPE_DOUBLE):
        return text_format.ParseFloat(word)
    if field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
        raise ValueError(f"Expected a string, not {word}.")
    number = text_format.ParseInteger(word, is_signed=word.startswith("-"), is_long=True)
    return checks.scalar_check(field)(number, "the number")


class _TextReader:
    def __init__(self, text: str, ignore_unknown: bool) -> None:
        self._tokens = Tokens(text)
        self._ignore_unknown = ignore_unknown
        self._name_offset: int | None = None
        """While a name is looked up, where it began: an error points there."""

    def place(self) -> str:
        offset = self._tokens.offset() if self._name_offset is None else self._name_offset
        return self._tokens.line_and_column(offset)

    def fields(self, raw: Raw, closer: str, depth: int) -> None:
        if depth > READ_DEPTH:
            raise TooDeepError
        tokens = self._tokens
        while tokens.text != closer:
            if tokens.kind == "end":
                raise ValueError(f'Expected "{closer}".')
            self._name_offset = tokens.offset()
            name = self._name()
            if (
                name[0] == "["
                and raw is not None
                and type(raw).DESCRIPTOR.full_name == any_types.ANY
            ):
                self._any(raw, name[1:-1], depth)
            else:
                field = None if raw is None else self._field(raw, name)
                self._name_offset = None
                try:
                    self._values(raw, field, depth)
                except BAD_VALUE as error:
                    raise in_field(error, name, field) from None
            if tokens.text in (",", ";"):
                tokens.advance()

    def _name(self) -> str:
        tokens = self._tokens
        if tokens.kind == "word":
            return tokens.advance()
        if tokens.text != "[":
            raise ValueError("Expected a field name.")
        parts = []
        while tokens.text != "]":
            if tokens.kind in ("string", "end"):
                raise ValueError('Expected "]".')
            parts.append(tokens.advance())
        return "".join(parts) + tokens.advance()

    def _field(self, raw: Raw, name: str) -> FieldDescriptor | None:
        parent = upb.descriptor_of(raw)
        names = _fields_by_name(parent)
        field = find_extension(parent, name[1:-1]) if name[0] == "[" else names.get(name)
        if field is None:
            if name in names or self._ignore_unknown:
                return None
            raise ValueError(f'Message type "{parent.full_name}" has no field named "{name}".')
        oneof = field.containing_oneof
        if oneof and (rival := upb.which(raw, oneof.name)) not in (None, field.name):
            raise ValueError(f'"{rival}" and "{name}" are both in the oneof "{oneof.name}".')
        if not field.is_repeated and upb.is_set(raw, field):
            raise ValueError(f'"{parent.full_name}" should not have multiple "{name}" fields.')
        return field

    def _values(self, raw: Raw, field: FieldDescriptor | None, depth: int) -> None:
        tokens = self._tokens
        has_colon = tokens.take(":")
        if not has_colon and field is not None and field.message_type is None:
            raise ValueError('Expected ":".')
        if (field is not None and not field.is_repeated) or not tokens.take("["):
            self._value(raw, field, has_colon, depth)
        elif not tokens.take("]"):
            self._value(raw, field, has_colon, depth)
            while not tokens.take("]"):
                tokens.expect(",")
                self._value(raw, field, has_colon, depth)

    def _value(self, raw: Raw, field: FieldDescriptor | None, has_colon: bool, depth: int) -> None:
        if field is None and self._tokens.text in _CLOSERS:
            self._block(None, depth)
        elif field is None or field.message_type is None:
            if not has_colon:
                raise ValueError('Expected ":".')
            self._scalar(raw, field)
        elif entry_fields := upb.map_entry(field):
            if entry_fields[1].message_type and depth + 2 > READ_DEPTH:
                raise TooDeepError  # an entry has a value even where the text gives none
            self._block(entry := wire.entry_class(field)(), depth)
            upb.merge_bytes(raw, wire.record(field.number, upb.serialize(entry)))
        elif field.is_repeated:
            items = upb.value_of(raw, field)
            try:
                self._block(items.add(), depth)
            except BAD_VALUE as error:
                raise in_item(error, len(items) - 1) from None
        else:
            upb.mark_present(child := upb.value_of(raw, field))
            self._block(child, depth)

    def _block(self, raw: Raw, depth: int) -> None:
        if self._tokens.text not in _CLOSERS:
            raise ValueError('Expected "{".')
        self.fields(raw, _CLOSERS[self._tokens.advance()], depth + 1)
        self._tokens.advance()

    def _scalar(self, raw: Raw, field: FieldDescriptor | None) -> None:
        tokens = self._tokens
        if tokens.kind == "word":
            if field is not None:
                wire.store(raw, field, _word_value(field, tokens.text))
            tokens.advance()
        elif tokens.kind != "string":
            is_open = tokens.text in ("'", '"')
            raise ValueError("The string has no closing quote." if is_open else "Expected a value.")
        elif field is None:
            tokens.strings()
        elif field.cpp_type != FieldDescriptor.CPPTYPE_STRING:
            raise ValueError("Expected a value that is not in quotes.")
        else:
            try:
                wire.store(raw, field, tokens.strings())
            except DecodeError:
                raise ValueError("The string before this is not valid utf-8.") from None

    def _any(self, raw: Raw, url: str, depth: int) -> None:
        if not _TYPE_URL.fullmatch(url):
            raise ValueError(f'Expected a type URL, not "{url}".')
        payload = any_types.payload_class(raw, url)()
        self._name_offset = None
        self._tokens.take(":")
        self._block(payload, depth)
        require_initialized(payload)
        raw.type_url, raw.value = url, upb.serialize(payload, deterministic=True)
