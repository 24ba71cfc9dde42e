"""Strings that are not valid UTF-8, which proto2 allows and upb hands out as bytes."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from .members import descriptor_of, parse, serialize
from .schema import ANY, class_of, find_payload, is_map_entry


def map_entries(raw: Message, field: FieldDescriptor) -> list[Any]:
    """Copies of a map's entries, taken from the wire, since upb cannot look up an invalid key."""
    assert field.message_type is not None
    entry_class = class_of(field.message_type)
    records: Any = UnknownFieldSet(parse(Empty, serialize(raw)))
    return [
        parse(entry_class, record.data)
        for record in records
        if record.field_number == field.number and isinstance(record.data, bytes)
    ]


def replace_invalid(raw: Any) -> None:
    """Put U+FFFD in place of invalid bytes, throughout a message that hides no member."""
    descriptor = descriptor_of(type(raw))
    if descriptor.full_name == ANY and (payload_type := find_payload(descriptor, raw.type_url)):
        payload = parse(class_of(payload_type), raw.value)
        replace_invalid(payload)
        raw.value = serialize(payload)
    for field, value in raw.ListFields():
        if field.type == FieldDescriptor.TYPE_STRING:
            if field.is_repeated:
                value[:] = [_valid(item) for item in value]
            elif field.is_extension:
                raw.Extensions[field] = _valid(value)
            else:
                setattr(raw, field.name, _valid(value))
        elif field.message_type is None:
            continue
        elif is_map_entry(field.message_type):
            _refill(value, map_entries(raw, field))
        else:
            for child in value if field.is_repeated else [value]:
                replace_invalid(child)


def _refill(mapping: Any, entries: list[Any]) -> None:
    mapping.clear()
    for entry in entries:
        replace_invalid(entry)
        if isinstance(entry.value, Message):
            mapping[entry.key].CopyFrom(entry.value)
        else:
            mapping[entry.key] = entry.value


def _valid(value: str | bytes) -> str:
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else value
