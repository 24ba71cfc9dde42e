"""JSON scalars that json_format would misread.

It hands them to Python's `int`, `float` and `base64`, which take `"1_0"`, `true` and `"!!!"`. Each
check here returns the value to pass on, or raises ValueError.
"""

import math
import re
import struct
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor

Check = Callable[[Any], object]

_NUMBER: Final = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_LOOSE_INTEGER: Final = re.compile(r"\s*[+-]?\d[\d_]*\s*")
_BASE64: Final = re.compile(r"[A-Za-z0-9+/_-]*+={0,2}")
_NOT_FINITE: Final = ("NaN", "Infinity", "-Infinity")
_FLOAT32: Final = struct.Struct("<f")


def check_for(field: FieldDescriptor) -> Check:
    if field.enum_type is not None:
        return _null if field.enum_type.full_name == "google.protobuf.NullValue" else _enum
    if field.type == FieldDescriptor.TYPE_BYTES:
        return _bytes
    return _BY_CPP_TYPE.get(field.cpp_type, _integer)


def mismatch(expected: str, value: object) -> ValueError:
    if value is None or isinstance(value, bool):
        found = "null" if value is None else str(value).lower()
    elif isinstance(value, str | float):
        found = repr(value)
    else:
        found = f"a value of type {type(value).__name__}"
    return ValueError(f"expected {expected}, not {found}")


def _is_number(value: object) -> bool:
    if isinstance(value, str):
        return _NUMBER.fullmatch(value) is not None
    return isinstance(value, Real) and not isinstance(value, bool)


def _integer(value: Any) -> int:
    if type(value) is int:
        return value
    if _is_number(value):
        # Not through a float, which would round. Its own digits are trusted up to the 15th.
        try:
            exact = Decimal(str(value))
        except InvalidOperation:  # an exponent of twenty digits
            exact = Decimal("NaN")
        if isinstance(value, float) and abs(value) > 2**53 and float(f"{value:.15g}") != value:
            raise mismatch("an integer that is written without a point, or in quotes", value)
        if exact.is_finite() and exact.copy_abs() < 2**64 and exact == int(exact):
            return int(exact)
    raise mismatch("an integer of at most 64 bits", value)


def _double(value: Any) -> float | str:
    if type(value) is float or _is_number(value):
        if math.isfinite(number := float(value)):
            return number
        raise mismatch('a finite number, "NaN", "Infinity" or "-Infinity"', value)
    if isinstance(value, str) and value in _NOT_FINITE:
        return value
    raise mismatch("a number", value)


def _float(value: Any) -> object:
    # Round first: json_format writes the largest float as a decimal that it finds too large.
    number = _double(value)
    return number if isinstance(number, str) else _FLOAT32.unpack(_FLOAT32.pack(number))[0]


def _enum(value: Any) -> object:
    if _is_number(value) and float(value) % 1 == 0:
        if -(2**31) <= (number := _integer(value)) < 2**31:
            return number
    elif isinstance(value, str) and not _is_number(value) and not _LOOSE_INTEGER.fullmatch(value):
        return value
    raise mismatch("an enum value's name or 32-bit number", value)


def _null(value: Any) -> object:
    return 0 if value is None else _enum(value)


def _bool(value: Any) -> object:
    if isinstance(value, bool):
        return value
    raise mismatch("true or false", value)


def _string(value: Any) -> object:
    if isinstance(value, str):
        return value
    raise mismatch("a string", value)


def _bytes(value: Any) -> object:
    if isinstance(value, str) and _BASE64.fullmatch(value):
        return value
    raise mismatch("a base64 string", value)


_BY_CPP_TYPE: Final[dict[int, Check]] = {
    FieldDescriptor.CPPTYPE_BOOL: _bool,
    FieldDescriptor.CPPTYPE_DOUBLE: _double,
    FieldDescriptor.CPPTYPE_FLOAT: _float,
    FieldDescriptor.CPPTYPE_STRING: _string,
}
