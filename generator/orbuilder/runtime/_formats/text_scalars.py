"""The text format's numbers, bools and enum values, as fields in the wire format."""

import math
import re
import struct
from collections.abc import Callable
from functools import cache, partial
from typing import Final, TypeAlias

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from .._fields import checks
from .._upb import wire

Encode: TypeAlias = Callable[[str], bytes]
"""Takes a word with its sign. Its `ValueError` says what was expected, and quotes no input."""

_INTEGER: Final = re.compile(r"-?(?:(?P<hex>0[xX][0-9a-fA-F]++)|(?P<octal>0[0-7]*+)|[1-9][0-9]*+)")
_DECIMAL: Final = re.compile(
    r"-?(?:(?:0|[1-9][0-9]*+)(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?[fF]?"
)
_NOT_FINITE: Final = re.compile(r"-?(?:inf|infinity|nan)", re.IGNORECASE)
_BOOLS: Final = {"true": 1, "True": 1, "t": 1, "false": 0, "False": 0, "f": 0}
_MOST_DIGITS: Final = 21


def is_number(word: str) -> bool:
    return bool(_INTEGER.fullmatch(word) or _DECIMAL.fullmatch(word))


def _integer(word: str, lowest: int, highest: int, expected: str) -> int:
    """Where the lowest is zero, even `-0` is refused."""
    if (match := _INTEGER.fullmatch(word)) and (lowest or word[0] != "-"):
        base = 16 if match["hex"] else 8 if match["octal"] else 10
        if (base != 10 or len(word) <= _MOST_DIGITS) and lowest <= int(word, base) <= highest:
            return int(word, base)
    raise ValueError(expected)


def _varint(number: int) -> bytes:
    return wire.varint(number % 2**64)


def _zigzag(number: int) -> bytes:
    return wire.varint(number << 1 ^ number >> 63)


def _integers(kind: str, pack: Callable[[int], bytes]) -> Encode:
    lowest, highest = checks.RANGES[kind]
    expected = f"an integer in the range of {kind} ({lowest} to {highest})"
    return lambda word: pack(_integer(word, lowest, highest, expected))


def _real(layout: str, word: str) -> bytes:
    """A number that is too large is infinite, as the format's specification says."""
    if _DECIMAL.fullmatch(word):
        number = float(word.rstrip("fF"))
    elif _NOT_FINITE.fullmatch(word):
        number = float(word)
    else:
        raise ValueError("a decimal number")
    try:
        return struct.pack(layout, number)
    except OverflowError:
        return struct.pack(layout, math.copysign(math.inf, number))


def _bool(word: str) -> bytes:
    return _varint(_BOOLS[word] if word in _BOOLS else _integer(word, 0, 1, "true or false"))


def _enum(enum: EnumDescriptor, word: str) -> bytes:
    if word in enum.values_by_name:
        return _varint(enum.values_by_name[word].number)
    expected = f"a value of the enum {enum.full_name}"
    number = _integer(word, *checks.RANGES["int32"], f"{expected}, or a number in its range")
    if enum.is_closed and number not in enum.values_by_number:
        raise ValueError(expected)
    return _varint(number)


_KINDS: Final[dict[int, tuple[int, Encode]]] = {
    FieldDescriptor.TYPE_BOOL: (wire.VARINT, _bool),
    FieldDescriptor.TYPE_DOUBLE: (wire.FIXED64, partial(_real, "<d")),
    FieldDescriptor.TYPE_FIXED32: (wire.FIXED32, _integers("uint32", struct.Struct("<I").pack)),
    FieldDescriptor.TYPE_FIXED64: (wire.FIXED64, _integers("uint64", struct.Struct("<Q").pack)),
    FieldDescriptor.TYPE_FLOAT: (wire.FIXED32, partial(_real, "<f")),
    FieldDescriptor.TYPE_INT32: (wire.VARINT, _integers("int32", _varint)),
    FieldDescriptor.TYPE_INT64: (wire.VARINT, _integers("int64", _varint)),
    FieldDescriptor.TYPE_SFIXED32: (wire.FIXED32, _integers("int32", struct.Struct("<i").pack)),
    FieldDescriptor.TYPE_SFIXED64: (wire.FIXED64, _integers("int64", struct.Struct("<q").pack)),
    FieldDescriptor.TYPE_SINT32: (wire.VARINT, _integers("int32", _zigzag)),
    FieldDescriptor.TYPE_SINT64: (wire.VARINT, _integers("int64", _zigzag)),
    FieldDescriptor.TYPE_UINT32: (wire.VARINT, _integers("uint32", _varint)),
    FieldDescriptor.TYPE_UINT64: (wire.VARINT, _integers("uint64", _varint)),
}


@cache
def encoder_for(field: FieldDescriptor) -> Encode:
    """Gives one value of the field with its tag, even if the value is zero."""
    enum = field.enum_type
    wire_type, encode = (wire.VARINT, partial(_enum, enum)) if enum else _KINDS[field.type]
    tag = wire.tag(field.number, wire_type)
    return lambda word: tag + encode(word)
