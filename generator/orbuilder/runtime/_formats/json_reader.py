"""Protobuf's JSON mapping, read from what `json.loads` gives."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from .._errors import require_initialized
from .._fields.times import nanoseconds_of_datetime, nanoseconds_of_timedelta
from .._registry import any_types
from .._registry.secrets import may_hold_secrets
from .._upb import upb, wire
from . import json_scalars
from .errors import BAD_VALUE, in_field, in_item, unknown_field
from .json_parser import KEY_TWICE, RepeatedKey
from .json_scalars import NULL_VALUE, mismatch, read_string
from .json_strings import parse_duration, parse_mask, parse_timestamp
from .to_wire import SKIP, Check, Plan, Reader, time_bytes


class JsonReader(Reader):
    def keys(self, descriptor: Descriptor) -> dict[str, FieldDescriptor]:
        fields = descriptor.fields
        return {field.name: field for field in fields} | {f.json_name: f for f in fields}

    def checker(self, field: FieldDescriptor) -> Check:
        if field.enum_type is not None:
            return _enum_checker(field.enum_type, self.ignore_unknown)
        if field.full_name == "google.protobuf.Value.number_value":
            return json_scalars.read_struct_number
        return json_scalars.reader_for(field)

    def key_checker(self, field: FieldDescriptor) -> Check:
        is_bool = field.type == FieldDescriptor.TYPE_BOOL
        return json_scalars.read_bool_key if is_bool else self.checker(field)

    def takes_none(self, field: FieldDescriptor) -> bool:
        name = getattr(field.message_type or field.enum_type, "full_name", None)
        return not field.is_repeated and name in ("google.protobuf.Value", NULL_VALUE)

    def as_mapping(self, data: Any) -> Mapping[Any, Any]:
        if isinstance(data, RepeatedKey):
            raise in_item(ValueError(f'the key "{data.key}" is given twice'), data.key)
        if isinstance(data, Mapping):
            return data
        raise _not_a_container("an object", data)

    def as_items(self, data: Any) -> Iterable[Any]:
        if isinstance(data, (list, tuple)):
            return data
        raise _not_a_container("an array", data)

    def special(self, plan: Plan, data: Any, depth: int) -> bytes:
        form = plan.form
        if form == "Value":
            return self.one_field(plan, _kind_of_value(data), data, depth)
        if form == "wrapper":
            return self.one_field(plan, "value", data, depth)
        if form == "Struct":
            return self.one_field(plan, "fields", data, depth)
        if form == "ListValue":
            return self.one_field(plan, "values", data, depth)
        if form == "Timestamp":
            if isinstance(data, datetime):
                return time_bytes(form, nanoseconds_of_datetime(data))
            return time_bytes(form, parse_timestamp(read_string(data)))
        if form == "Duration":
            if isinstance(data, timedelta):
                return time_bytes(form, nanoseconds_of_timedelta(data))
            return time_bytes(form, parse_duration(read_string(data)))
        if form == "FieldMask":
            return self.one_field(plan, "paths", parse_mask(read_string(data)), depth)
        if isinstance(data, RepeatedKey):
            if data.key not in plan.keys and may_hold_secrets(plan.descriptor):
                raise ValueError(KEY_TWICE)
            raise in_field(ValueError(f'the key "{data.key}" is given twice'), data.key)
        members = dict(self.as_mapping(data))
        return self._any(plan, members, depth) if form else self.fields(plan, members, depth)

    def _any(self, holder: Plan, members: dict[Any, Any], depth: int) -> bytes:
        if not members:
            return b""
        url = members.pop("@type", None)
        if not isinstance(url, str):
            raise mismatch('a type URL as "@type"', url)
        raw_class = any_types.payload_class(GetMessageClass(holder.descriptor)(), read_string(url))
        plan = self.plan(raw_class.DESCRIPTOR)
        if not plan.form:
            data = self.message(plan, members, depth + 1)
        elif "value" not in members:
            raise ValueError(f'an Any that holds {plan.descriptor.full_name} needs a "value"')
        else:
            try:
                data = self.message(plan, members.pop("value"), depth + 1)
            except BAD_VALUE as error:
                raise in_field(error, "value") from None
            if members and not self.ignore_unknown:
                raise unknown_field(holder.descriptor, str(next(iter(members))))
        payload = upb.parse(raw_class, data)
        require_initialized(payload)
        value = upb.serialize(payload, deterministic=True)  # so that equal payloads are equal bytes
        result: bytes = wire.record(1, url.encode()) + wire.record(2, value)
        return result


def _not_a_container(expected: str, data: object) -> ValueError:
    """A string here is often JSON that was encoded twice, secrets and all, so it is not quoted."""
    if isinstance(data, (str, float, Decimal)):
        found = "a string" if isinstance(data, str) else "a number"
        return ValueError(f"expected {expected}, not {found}")
    return mismatch(expected, data)


def _kind_of_value(data: object) -> str:
    if isinstance(data, str):
        return "string_value"
    if data is None:
        return "null_value"
    if isinstance(data, bool):
        return "bool_value"
    if isinstance(data, (float, int, Decimal)):
        return "number_value"
    if isinstance(data, (list, tuple)):
        return "list_value"
    if isinstance(data, (dict, Mapping, RepeatedKey)):
        return "struct_value"
    raise mismatch("a JSON value", data)


def _enum_checker(enum: EnumDescriptor, ignore_unknown: bool) -> Check:
    numbers: dict[str | None, int] = {value.name: value.number for value in enum.values}
    for name, custom in json_scalars.custom_names(enum).items():
        numbers.setdefault(custom, numbers[name])
    if enum.full_name == NULL_VALUE:
        numbers[None] = 0

    def check(value: Any) -> Any:
        if (value is None or isinstance(value, str)) and value in numbers:
            return numbers[value]
        number = json_scalars.read_enum_number(value)
        if number is not None and (number in enum.values_by_number or not enum.is_closed):
            return number
        if number is None and ignore_unknown:
            return SKIP
        raise ValueError(f"the enum {enum.full_name} has no value {value}")

    return check
