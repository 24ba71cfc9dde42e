"""The text format's numbers, bools and enum values, as fields in the wire format."""

import math
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Final

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from .._fields import checks
from .records import FIXED, WireField, integer_bytes, varint

_RANGES: Final = {
    FieldDescriptor.CPPTYPE_INT32: "int32",
    FieldDescriptor.CPPTYPE_INT64: "int64",
    FieldDescriptor.CPPTYPE_UINT32: "uint32",
    FieldDescriptor.CPPTYPE_UINT64: "uint64",
}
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


def _real(word: str) -> float:
    if _DECIMAL.fullmatch(word):
        return float(word.rstrip("fF"))
    if _NOT_FINITE.fullmatch(word):
        return float(word)
    raise ValueError("a decimal number")


def _bool(word: str) -> int:
    return _BOOLS[word] if word in _BOOLS else _integer(word, 0, 1, "true or false")


def _enum(enum: EnumDescriptor, word: str) -> int:
    if word in enum.values_by_name:
        return int(enum.values_by_name[word].number)
    expected = f"a value of the enum {enum.full_name}"
    number = _integer(word, *checks.RANGES["int32"], f"{expected}, or a number in its range")
    if enum.is_closed and number not in enum.values_by_number:
        raise ValueError(expected)
    return number


def _reader_for(field: FieldDescriptor) -> Callable[[str], Any]:
    if field.enum_type:
        return partial(_enum, field.enum_type)
    if kind := _RANGES.get(field.cpp_type):
        lowest, highest = checks.RANGES[kind]
        expected = f"an integer in the range of {kind} ({lowest} to {highest})"
        return lambda word: _integer(word, lowest, highest, expected)
    return _bool if field.type == FieldDescriptor.TYPE_BOOL else _real


@cache
def encoder_for(field: FieldDescriptor) -> Callable[[str], bytes]:
    """Takes a word with its sign, and gives the field's tag and value, even if that is zero.

    Its `ValueError` says what was expected, and quotes no input.
    """
    read, encoding = _reader_for(field), WireField(field)
    tag = varint(encoding.tag)

    def encode(word: str) -> bytes:
        value = read(word)
        if encoding.kind != FIXED:
            return tag + integer_bytes(encoding.kind, value)
        try:
            return tag + encoding.write_fixed([value])
        except OverflowError:  # too large for a float, which the specification makes infinite
            return tag + encoding.write_fixed([math.copysign(math.inf, value)])

    return encode
