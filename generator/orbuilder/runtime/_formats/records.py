"""The records of the wire format: a tag, then one value.

Only bytes that upb has written are read here, so nothing checks that they are well formed.
"""

import struct
from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb, wire

# The wire types. mypyc inlines a constant only if it is a literal in a compiled module.
VARINT: Final = 0
FIXED64: Final = 1
LENGTH_DELIMITED: Final = 2
START_GROUP: Final = 3
END_GROUP: Final = 4
FIXED32: Final = 5

# The kinds of value, by how they are encoded.
STRING: Final = 0
BYTES: Final = 1
MESSAGE: Final = 2
SIGNED: Final = 3
UNSIGNED: Final = 4
ZIGZAG: Final = 5
FIXED: Final = 6

LONG_RUN: Final = 16
"""From this many scalars in one list or map, upb converts them faster than a loop in Python."""

_ENCODINGS: Final[dict[int, tuple[int, int, str]]] = {
    FieldDescriptor.TYPE_BOOL: (UNSIGNED, VARINT, ""),
    FieldDescriptor.TYPE_BYTES: (BYTES, LENGTH_DELIMITED, ""),
    FieldDescriptor.TYPE_DOUBLE: (FIXED, FIXED64, "d"),
    FieldDescriptor.TYPE_ENUM: (SIGNED, VARINT, ""),
    FieldDescriptor.TYPE_FIXED32: (FIXED, FIXED32, "I"),
    FieldDescriptor.TYPE_FIXED64: (FIXED, FIXED64, "Q"),
    FieldDescriptor.TYPE_FLOAT: (FIXED, FIXED32, "f"),
    FieldDescriptor.TYPE_GROUP: (MESSAGE, START_GROUP, ""),
    FieldDescriptor.TYPE_INT32: (SIGNED, VARINT, ""),
    FieldDescriptor.TYPE_INT64: (SIGNED, VARINT, ""),
    FieldDescriptor.TYPE_MESSAGE: (MESSAGE, LENGTH_DELIMITED, ""),
    FieldDescriptor.TYPE_SFIXED32: (FIXED, FIXED32, "i"),
    FieldDescriptor.TYPE_SFIXED64: (FIXED, FIXED64, "q"),
    FieldDescriptor.TYPE_SINT32: (ZIGZAG, VARINT, ""),
    FieldDescriptor.TYPE_SINT64: (ZIGZAG, VARINT, ""),
    FieldDescriptor.TYPE_STRING: (STRING, LENGTH_DELIMITED, ""),
    FieldDescriptor.TYPE_UINT32: (UNSIGNED, VARINT, ""),
    FieldDescriptor.TYPE_UINT64: (UNSIGNED, VARINT, ""),
}
_ONE_BYTE: Final = [bytes([number]) for number in range(0x80)]


class WireField:
    """How a field's values are encoded."""

    def __init__(self, descriptor: FieldDescriptor) -> None:
        self.descriptor = descriptor
        self.is_repeated: bool = descriptor.is_repeated
        self.is_map = upb.map_entry(descriptor) is not None
        self.kind, self.wire_type, self._format = _ENCODINGS[descriptor.type]
        self.one_fixed = struct.Struct(f"<{self._format}")
        self.fixed_size: int = self.one_fixed.size
        self.tag: int = descriptor.number << 3 | self.wire_type
        self.is_utf8 = self.kind == STRING and not wire.may_be_invalid_utf8(descriptor)
        """Whether it is a string that upb validates, which one of proto2 is not."""
        parent: Any = descriptor.containing_type
        self.parent_class: Any = GetMessageClass(parent)

    def read_fixed(self, data: bytes, start: int, size: int) -> tuple[Any, ...]:
        return struct.unpack_from(f"<{size // self.fixed_size}{self._format}", data, start)

    def write_fixed(self, values: list[Any]) -> bytes:
        return struct.pack(f"<{len(values)}{self._format}", *values)


def varint(number: int) -> bytes:
    """As `wire.varint`, which is not compiled."""
    if number < 0x80:
        return _ONE_BYTE[number]
    parts = []
    while number > 0x7F:
        parts.append(number & 0x7F | 0x80)
        number >>= 7
    parts.append(number)
    return bytes(parts)


def read_varint(data: bytes, position: int) -> tuple[int, int]:
    """The number, and the position after it."""
    number = shift = 0
    while (byte := data[position]) > 0x7F:
        number |= (byte & 0x7F) << shift
        shift += 7
        position += 1
    return number | byte << shift, position + 1


def read_record(data: bytes, position: int) -> tuple[int, int, int, int]:
    """The tag, a varint's value or another value's size, the value's start and the record's end."""
    tag, start = data[position], position + 1
    if tag > 0x7F:
        tag, start = read_varint(data, position)
    wire_type = tag & 7
    if wire_type == LENGTH_DELIMITED or wire_type == VARINT:
        number, after = data[start], start + 1
        if number > 0x7F:
            number, after = read_varint(data, start)
        return tag, number, after, after if wire_type == VARINT else after + number
    if wire_type == START_GROUP:
        position = start
        while data[position] & 7 != END_GROUP:
            position = read_record(data, position)[3]
        return tag, position - start, start, read_varint(data, position)[1]
    size = 4 if wire_type == FIXED32 else 8
    return tag, size, start, start + size


def integer(kind: int, number: int) -> int:
    """The value that a varint stands for."""
    if kind == ZIGZAG:
        return number >> 1 ^ -(number & 1)
    return number - (1 << 64) if kind == SIGNED and number >> 63 else number


def read_integers(kind: int, data: bytes) -> list[int]:
    """The values of a packed list of varints."""
    values = []
    number = shift = 0
    for byte in data:
        if byte > 0x7F:
            number |= (byte & 0x7F) << shift
            shift += 7
        else:
            number |= byte << shift
            values.append(integer(kind, number) if kind == ZIGZAG or shift == 63 else number)
            number = shift = 0
    return values


def integer_bytes(kind: int, value: int) -> bytes:
    if kind == ZIGZAG:
        return varint(value << 1 ^ value >> 63)
    return varint(value if value >= 0 else value + (1 << 64))
