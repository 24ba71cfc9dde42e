"""What upb allows only through the wire format: strings and map keys that are not UTF-8.

proto2 does not validate a string when it is parsed. upb then gives it as bytes, but neither takes
such bytes back nor looks them up in a map.
"""

from collections.abc import Sequence
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from . import upb
from .upb import Raw

VARINT, FIXED64, LENGTH_DELIMITED, START_GROUP, END_GROUP, FIXED32 = range(6)


def varint(number: int) -> bytes:
    data = bytearray()
    while number > 0x7F:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    data.append(number)
    return bytes(data)


def tag(number: int, wire_type: int) -> bytes:
    return varint(number << 3 | wire_type)


def record(number: int, data: bytes) -> bytes:
    """One value of a string, bytes or message field."""
    return tag(number, LENGTH_DELIMITED) + varint(len(data)) + data


def entry_class(field: FieldDescriptor) -> Any:
    """The raw class of a map's entries, whose fields are `key` and `value`."""
    entry_type: Any = field.message_type
    return GetMessageClass(entry_type)


def parsed_entries(parent: Raw, field: FieldDescriptor) -> list[Raw]:
    """Copies of a map's entries. Parsed as a message with no fields, a map is a list of them."""
    cls, count = entry_class(field), len(getattr(parent, field.name))
    records = upb.unknown_fields(upb.parse(Empty, upb.serialize(parent)))
    own = [found for found in records if found.field_number == field.number]
    # Any further records with that number are unknown fields, which come last.
    return [upb.parse(cls, found.data) for found in own[:count]]


def map_items(parent: Raw, field: FieldDescriptor) -> list[tuple[Any, Raw]]:
    """A map's keys and values in order. Keys that are not UTF-8 come last, as bytes."""
    entries = getattr(parent, field.name)
    keys = sorted([key for key in entries if type(key) is not bytes])
    items = [(key, entries[key]) for key in keys]
    if len(keys) < len(entries):
        rest = {e.key: e.value for e in parsed_entries(parent, field) if isinstance(e.key, bytes)}
        items += [(key, rest[key]) for key in sorted(rest)]
    return items


def _is_unvalidated(field: FieldDescriptor, value: object) -> bool:
    return isinstance(value, bytes) and field.type == FieldDescriptor.TYPE_STRING


def store(raw: Raw, field: FieldDescriptor, value: Any) -> None:
    """Set a scalar, or append one to a list. A string may be given as bytes."""
    if _is_unvalidated(field, value):
        upb.merge_bytes(raw, record(field.number, value))
    elif field.is_repeated:
        upb.value_of(raw, field).append(value)
    elif field.is_extension:
        upb.extensions_of(raw)[field] = value
    else:
        setattr(raw, field.name, value)


def store_entry(raw: Raw, field: FieldDescriptor, key: Any, value: Any) -> None:
    """Put an entry in a map, in place of any with that key. A string may be given as bytes."""
    entry = entry_class(field)()
    key_field, value_field = upb.descriptor_of(entry).fields
    store(entry, key_field, key)
    if value_field.message_type:
        upb.merge_bytes(entry.value, upb.serialize(value))
    else:
        store(entry, value_field, value)
    upb.merge_bytes(raw, record(field.number, upb.serialize(entry)))


def nested(fields: Sequence[FieldDescriptor], data: bytes) -> bytes:
    """A message's bytes inside each of these fields, the first of which is the outermost."""
    before: list[bytes] = []
    after: list[bytes] = []
    size = len(data)
    for field in reversed(fields):
        if field.type == FieldDescriptor.TYPE_GROUP:
            start, end = tag(field.number, START_GROUP), tag(field.number, END_GROUP)
        else:
            start, end = tag(field.number, LENGTH_DELIMITED) + varint(size), b""
        before.append(start)
        after.append(end)
        size += len(start) + len(end)
    return b"".join((*reversed(before), data, *after))


def may_be_invalid_utf8(field: FieldDescriptor) -> bool:
    """Whether it is a string that parsers do not validate. No descriptor says so, so this tries."""
    if field.type != FieldDescriptor.TYPE_STRING:
        return False
    parent: Any = field.containing_type
    try:
        upb.parse(GetMessageClass(parent), record(field.number, b"\xff"))
    except (DecodeError, UnicodeDecodeError):
        return False
    return True
