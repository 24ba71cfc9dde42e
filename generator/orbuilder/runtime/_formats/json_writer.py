"""Protobuf's JSON mapping, written as what `json.loads` would give, or straight to text."""

import json
import math
from binascii import b2a_base64
from json.encoder import encode_basestring
from typing import Any, Final

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from .._errors import require_initialized
from .._registry import any_types
from .._upb import upb
from .floats import float32_text, shortest_float32
from .from_wire import Writer
from .json_scalars import NULL_VALUE, custom_names
from .json_strings import format_duration, format_mask, format_timestamp
from .output import Convert, Plan

_QUOTED_INTEGERS: Final = (FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64)
_VALUE_NUMBER: Final = "google.protobuf.Value.number_value"
_IN_QUOTES: Final = '"%d"'.__mod__


class DictWriter(Writer):
    def __init__(self, field_names: bool, enums_as_numbers: bool, defaults: bool) -> None:
        super().__init__(defaults)
        self._field_names = field_names
        self._enums_as_numbers = enums_as_numbers

    def literal(self, value: Any) -> Any:
        """A string, number, bool or `None` in the form of the output."""
        return value

    def name(self, field: FieldDescriptor) -> str:
        return str(field.name if self._field_names else field.json_name)

    def key_converter(self, field: FieldDescriptor) -> Convert:
        if field.type == FieldDescriptor.TYPE_BOOL:
            return _text
        return None if field.type == FieldDescriptor.TYPE_STRING else str

    def not_utf8(self, data: bytes) -> Any:
        return data.decode(errors="replace")

    def converter(self, field: FieldDescriptor) -> Convert:
        if field.full_name == _VALUE_NUMBER:
            return _finite_number
        if field.enum_type is not None:
            if self._enums_as_numbers and field.full_name != "google.protobuf.Value.null_value":
                return None
            return self._enum_converter(field.enum_type)
        if field.type == FieldDescriptor.TYPE_BYTES:
            return _base64
        if field.type == FieldDescriptor.TYPE_FLOAT:
            return _float
        if field.type == FieldDescriptor.TYPE_DOUBLE:
            return _double
        return str if field.cpp_type in _QUOTED_INTEGERS else super().converter(field)

    def _enum_converter(self, enum: EnumDescriptor) -> Convert:
        if enum.full_name == NULL_VALUE:
            return lambda number: self.literal(None)
        custom = custom_names(enum)
        # Reversed, so that the first alias wins.
        names = {v.number: self.literal(custom.get(v.name, v.name)) for v in reversed(enum.values)}
        return lambda number: names.get(number) or self.literal(number)

    def finish(self, plan: Plan, members: dict[str, Any], depth: int, level: int) -> Any:
        form = plan.form
        if plan.has_sole_field:
            if form == "Value":
                return self.literal(None)
            return self.default(self.implicit_fields(plan)[0])
        if form == "Timestamp" or form == "Duration":
            format_time = format_timestamp if form == "Timestamp" else format_duration
            return self.literal(format_time(members.get("seconds", 0), members.get("nanos", 0)))
        if form == "FieldMask":
            return self.literal(format_mask(members.get("paths", [])))
        if form == "Any" and members:
            url, payload = members.get("type_url", ""), members.get("value", b"")
            return self._any(plan, url, payload, depth, level)
        if self.writes_defaults and not form:
            for field in self.implicit_fields(plan):
                if field.key not in members:
                    members[field.key] = self.default(field)
        return self.mapping(members, level)

    def _any(self, holder: Plan, url: str, value: bytes, depth: int, level: int) -> Any:
        raw_class = any_types.payload_class(GetMessageClass(holder.descriptor)(), url)
        payload = upb.parse(raw_class, value)
        require_initialized(payload)
        members = {self.key("@type"): self.literal(url)}
        if not self.plan(upb.descriptor_of(payload)).form:
            return self.write(payload, members, depth + 1, level)
        members[self.key("value")] = self.write(payload, {}, depth + 1, level + 1)
        return self.mapping(members, level)


class TextWriter(DictWriter):
    """Every key and value is its JSON text, laid out as by `json.dumps`."""

    def __init__(
        self,
        field_names: bool,
        enums_as_numbers: bool,
        defaults: bool,
        indent: int | None,
        sort_keys: bool,
    ) -> None:
        super().__init__(field_names, enums_as_numbers, defaults)
        self._sort_keys = sort_keys
        self._layouts: dict[int, tuple[str, str, str]] = {}
        self._indent = indent

    def literal(self, value: Any) -> Any:
        return _text(value)

    def key(self, name: str) -> str:
        return encode_basestring(name)

    def key_converter(self, field: FieldDescriptor) -> Convert:
        if field.type == FieldDescriptor.TYPE_BOOL:
            return lambda key: f'"{_text(key)}"'
        return encode_basestring if field.type == FieldDescriptor.TYPE_STRING else _IN_QUOTES

    def converter(self, field: FieldDescriptor) -> Convert:
        convert = super().converter(field)
        if convert is None:
            return encode_basestring if field.type == FieldDescriptor.TYPE_STRING else str
        if field.cpp_type in _QUOTED_INTEGERS:
            return _IN_QUOTES
        if field.enum_type is not None:
            return convert
        if field.type == FieldDescriptor.TYPE_BOOL:
            return ("false", "true").__getitem__
        if field.type == FieldDescriptor.TYPE_FLOAT:
            return _float_text
        if field.type == FieldDescriptor.TYPE_DOUBLE and field.full_name != _VALUE_NUMBER:
            return _double_text
        return lambda value: _text(convert(value))

    def array(self, items: list[Any], level: int) -> Any:
        if not items:
            return "[]"
        first, between, last = self._layouts.get(level) or self._layout(level)
        return f"[{first}{between.join(items)}{last}]"

    def mapping(self, members: dict[Any, Any], level: int) -> Any:
        if not members:
            return "{}"
        if self._sort_keys:
            members = {key: members[key] for key in sorted(members, key=json.loads)}
        first, between, last = self._layouts.get(level) or self._layout(level)
        if len(members) == 1:
            key, value = members.popitem()
            return f"{{{first}{key}: {value}{last}}}"
        parts = ["{", first]
        for key, value in members.items():
            parts.append(key)
            parts.append(": ")
            parts.append(value)
            parts.append(between)
        parts[-1] = last
        parts.append("}")
        return "".join(parts)

    def _layout(self, level: int) -> tuple[str, str, str]:
        """What stands before, between and after the items of an object or array."""
        layout = "", ", ", ""
        if self._indent is not None:
            inner = "\n" + " " * self._indent * (level + 1)
            layout = inner, "," + inner, "\n" + " " * self._indent * level
        return self._layouts.setdefault(level, layout)


def _text(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if value is None:
        return "null"
    return "true" if value is True else "false" if value is False else repr(value)


def _base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def _double(number: float) -> float | str:
    if abs(number) < math.inf:
        return number
    return "NaN" if number != number else "Infinity" if number > 0 else "-Infinity"


def _float(number: float) -> float | str:
    return shortest_float32(number) if abs(number) < math.inf else _double(number)


def _double_text(number: float) -> str:
    return repr(number) if abs(number) < math.inf else _text(_double(number))


def _float_text(number: float) -> str:
    return float32_text(number) if abs(number) < math.inf else _text(_double(number))


def _finite_number(number: float) -> float:
    if abs(number) < math.inf:
        return number
    raise ValueError("a Value that is NaN or Infinity would be read back as a string")
