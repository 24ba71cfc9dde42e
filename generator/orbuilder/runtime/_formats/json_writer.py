"""Protobuf's JSON mapping, written as what `json.loads` would give, or straight to text."""

import json
from binascii import b2a_base64
from json.encoder import encode_basestring
from typing import Any, Final

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from .._errors import require_initialized
from .._registry import any_types, extension_pools
from .._upb import upb
from .floats import is_finite, shortest_float32
from .from_wire import PLAIN, Convert, Plan, Writer, wire_format
from .json_scalars import NULL_VALUE, custom_names
from .json_strings import format_duration, format_mask, format_timestamp

_QUOTED_INTEGERS: Final = (FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64)


class DictWriter(Writer):
    def __init__(self, field_names: bool, enums_as_numbers: bool, defaults: bool) -> None:
        super().__init__()
        self._field_names = field_names
        self._enums_as_numbers = enums_as_numbers
        self._defaults = defaults

    def literal(self, value: Any) -> Any:
        """A string, number, bool or `None` in the form of the output."""
        return value

    def name(self, field: FieldDescriptor) -> str:
        return str(field.name if self._field_names else field.json_name)

    def map_key(self, key: Any) -> Any:
        if not isinstance(key, str):
            key = self.not_utf8(key) if isinstance(key, bytes) else str(key).lower()
        return self.key(key)

    def not_utf8(self, data: bytes) -> Any:
        return data.decode(errors="replace")

    def converter(self, field: FieldDescriptor) -> Convert:
        if field.full_name == "google.protobuf.Value.number_value":
            return _finite_number
        if field.enum_type is not None:
            if self._enums_as_numbers and field.full_name != "google.protobuf.Value.null_value":
                return None
            return _enum_converter(field.enum_type)
        if field.type == FieldDescriptor.TYPE_BYTES:
            return _base64
        if field.type == FieldDescriptor.TYPE_FLOAT:
            return _float
        if field.type == FieldDescriptor.TYPE_DOUBLE:
            return _double
        return str if field.cpp_type in _QUOTED_INTEGERS else super().converter(field)

    def message(self, plan: Plan, data: bytes, start: int, end: int, depth: int, level: int) -> Any:
        if plan.form:
            return self._well_known(plan, data, start, end, depth, level)
        members = self.members(plan, data, start, end, depth, level)
        if self._defaults:
            self._add_defaults(plan, members)
        return self.mapping(members, level)

    def _add_defaults(self, plan: Plan, members: dict[str, Any]) -> None:
        for field in self.implicit_fields(plan):
            if field.key not in members:
                members[field.key] = self.default(field)

    def _well_known(
        self, plan: Plan, data: bytes, start: int, end: int, depth: int, level: int
    ) -> Any:
        form = plan.form
        if form == "Value":
            for value in self.members(plan, data, start, end, depth, level - 1).values():
                return value
            return self.literal(None)
        if form in ("wrapper", "Struct", "ListValue"):
            return self.sole_value(plan, data, start, end, depth, level)
        parts = PLAIN.members(PLAIN.plan(plan.descriptor), data, start, end, depth, 0)
        if form == "Any":
            return self._any(plan, parts.get("type_url", ""), parts.get("value", b""), depth, level)
        if form == "FieldMask":
            return self.literal(format_mask(parts.get("paths", [])))
        seconds, nanos = parts.get("seconds", 0), parts.get("nanos", 0)
        if form == "Timestamp":
            return self.literal(format_timestamp(seconds, nanos))
        return self.literal(format_duration(seconds, nanos))

    def _any(self, holder: Plan, url: str, value: bytes, depth: int, level: int) -> Any:
        if not url and not value:
            return self.mapping({}, level)
        payload = upb.parse(any_types.payload_class(holder.raw_class(), url), value)
        payload = extension_pools.reparsed(payload)
        require_initialized(payload)
        plan, data = self.plan(upb.descriptor_of(payload)), wire_format(payload)
        members = {self.key("@type"): self.literal(url)}
        if plan.form:
            members[self.key("value")] = self.message(
                plan, data, 0, len(data), depth + 1, level + 1
            )
        else:
            members.update(self.members(plan, data, 0, len(data), depth + 1, level))
            if self._defaults:
                self._add_defaults(plan, members)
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
        self._indent = None if indent is None else " " * indent
        self._sort_keys = sort_keys

    def literal(self, value: Any) -> Any:
        return _text(value)

    def key(self, name: str) -> str:
        return encode_basestring(name)

    def converter(self, field: FieldDescriptor) -> Convert:
        convert = super().converter(field)
        if convert is None:
            return encode_basestring if field.type == FieldDescriptor.TYPE_STRING else str
        if field.cpp_type in _QUOTED_INTEGERS:
            return _quoted
        return lambda value: _text(convert(value))

    def array(self, items: list[Any], level: int) -> Any:
        return self._enclose("[", items, "]", level)

    def mapping(self, members: dict[Any, Any], level: int) -> Any:
        if self._sort_keys:
            members = {key: members[key] for key in sorted(members, key=json.loads)}
        return self._enclose("{", list(map(": ".join, members.items())), "}", level)

    def _enclose(self, opener: str, parts: list[str], closer: str, level: int) -> str:
        if self._indent is None or not parts:
            return f"{opener}{', '.join(parts)}{closer}"
        outer = "\n" + self._indent * level
        inner = outer + self._indent
        return f"{opener}{inner}{(',' + inner).join(parts)}{outer}{closer}"


def _text(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if value is None:
        return "null"
    return "true" if value is True else "false" if value is False else repr(value)


def _quoted(number: int) -> str:
    return f'"{number}"'


def _base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def _double(number: float) -> float | str:
    if is_finite(number):
        return number
    return "NaN" if number != number else "Infinity" if number > 0 else "-Infinity"


def _float(number: float) -> float | str:
    return _double(shortest_float32(number))


def _finite_number(number: float) -> float:
    if is_finite(number):
        return number
    raise ValueError("a Value that is NaN or Infinity would be read back as a string")


def _enum_converter(enum: EnumDescriptor) -> Convert:
    if enum.full_name == NULL_VALUE:
        return lambda number: None
    custom = custom_names(enum)
    names = {v.number: custom.get(v.name, v.name) for v in reversed(enum.values)}  # the first alias
    return lambda number: names.get(number, number)
