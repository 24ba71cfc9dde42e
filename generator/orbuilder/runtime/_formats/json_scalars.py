"""Each kind of scalar, read from JSON. A reader raises ValueError for what it cannot take."""

import math
import re
from binascii import a2b_base64
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any, Final

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.wrappers_pb2 import StringValue

from .._fields import checks
from .._upb import upb

NULL_VALUE: Final = "google.protobuf.NullValue"
_JSON_NAME_OPTION: Final = 998

# Python's own `int`, `float` and `base64` would take "1_0", " 1" and "!!!".
_NUMBER: Final = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_LOOSE_INTEGER: Final = re.compile(r"\s*+[+-]?\d[\d_]*+\s*+")
_BASE64: Final = re.compile(r"[A-Za-z0-9+/_-]*+={0,2}")
_NOT_FINITE: Final = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
_FLOAT32_OVERFLOW: Final = 3.4028235677973366e38
"""The least double that rounds to infinity as a float."""
_EXACT_INTEGERS: Final = 9_007_199_254_740_992
"""A double holds every integer up to this one, 2**53."""


def mismatch(expected: str, value: object) -> ValueError:
    if value is None or isinstance(value, bool):
        found = "null" if value is None else str(value).lower()
    elif isinstance(value, (str, float, Decimal)):
        found = repr(value) if isinstance(value, str) else str(value)
    else:
        found = f"a value of type {type(value).__name__}"
    return ValueError(f"expected {expected}, not {found}")


def _is_number(value: object) -> bool:
    if isinstance(value, str):
        return _NUMBER.fullmatch(value) is not None
    return isinstance(value, (Decimal, Real)) and not isinstance(value, bool)


def exact_number(text: str) -> Decimal:
    """An exponent that is too long for a `Decimal` is cut to one that is as far out of range."""
    try:
        return Decimal(text)
    except InvalidOperation:
        digits, _, exponent = text.lower().partition("e")
        return Decimal(f"{digits}e{'-' if exponent.startswith('-') else ''}999999999999")


def _whole_number(value: Any) -> Any:
    """The whole number that is written. A float's digits are trusted up to the 15th."""
    if isinstance(value, float) and abs(value) >= 2**53 and float(f"{value:.15g}") != value:
        raise mismatch("an integer that is written without a point, or in quotes", value)
    if _is_number(value) and (isinstance(value, Decimal) or _is_number(str(value))):
        exact = exact_number(str(value))
        if exact.is_finite() and exact == exact.to_integral_value():
            return exact
    raise mismatch("an integer", value)


def _integer_reader(kind: str) -> Callable[[Any], int]:
    lowest, highest = checks.RANGES[kind]

    def read(value: Any) -> int:
        number = value
        if type(value) is not int:
            is_plain = type(value) is str and len(value) < 21 and value.isascii()
            number = int(value) if is_plain and value.isdigit() else _whole_number(value)
        elif 0 <= number < 0x3FFF_FFFF:  # Python compares numbers of up to 30 bits fastest
            return value
        if lowest <= number <= highest:
            return int(number)
        shown = number if -(10**40) < number < 10**40 else "the number"
        raise ValueError(f"{shown} is out of range for {kind} ({lowest} to {highest})")

    return read


def _finite(value: Any) -> float:
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if abs(number) < math.inf:
        return number
    if isinstance(value, float) or number != number:
        raise mismatch('a finite number, "NaN", "Infinity" or "-Infinity"', value)
    raise ValueError("the number is out of range for a finite double (at most 1.8e308)")


def _read_double(value: Any) -> float:
    if isinstance(value, float) and abs(number := float(value)) < math.inf:
        return number
    if type(value) is Decimal or _is_number(value):
        return _finite(value)
    if isinstance(value, str) and value in _NOT_FINITE:
        return _NOT_FINITE[value]
    raise mismatch("a number", value)


def _read_float(value: Any) -> float:
    number = _read_double(value)
    if _FLOAT32_OVERFLOW <= abs(number) < math.inf:
        raise ValueError(f"{number} is too large for a float (at most 3.4028235e38)")
    return number


def read_struct_number(value: Any) -> float:
    """An integer must be a double's exact digits, or its shortest, which JavaScript writes."""
    if isinstance(value, float) and not math.isfinite(value):
        raise mismatch("a finite number", value)
    number = _finite(value)
    if abs(number) < _EXACT_INTEGERS or isinstance(value, float):
        return number
    exact = Decimal(value)
    # With an exponent, as in 1.2345678901234567e30, the last digits are not even written.
    is_integer = exact == exact.to_integral_value() and int(exact.as_tuple().exponent) <= 0
    if is_integer and exact not in (Decimal.from_float(number), Decimal(repr(number))):
        raise ValueError(f"a double cannot hold {value} exactly; give it as a string")
    return number


def _read_bool(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise mismatch("true or false", value)


def read_bool_key(key: Any) -> bool:
    if isinstance(key, bool):  # as YAML gives it
        return key
    if key in ("true", "false"):
        return bool(key == "true")
    raise mismatch('"true" or "false"', key)


def read_string(value: Any) -> str:
    if not isinstance(value, str):
        raise mismatch("a string", value)
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise ValueError(f"the string has an unpaired surrogate at {error.start}") from None
    return value


def _read_bytes(value: Any) -> bytes:
    if isinstance(value, str) and _BASE64.fullmatch(value) and len(value.rstrip("=")) % 4 != 1:
        return a2b_base64(value.replace("-", "+").replace("_", "/") + "===")
    raise mismatch("a base64 string", value)


_read_int32: Final = _integer_reader("int32")
_READERS: Final[dict[int, Callable[[Any], Any]]] = {
    FieldDescriptor.CPPTYPE_BOOL: _read_bool,
    FieldDescriptor.CPPTYPE_DOUBLE: _read_double,
    FieldDescriptor.CPPTYPE_FLOAT: _read_float,
    FieldDescriptor.CPPTYPE_INT32: _read_int32,
    FieldDescriptor.CPPTYPE_INT64: _integer_reader("int64"),
    FieldDescriptor.CPPTYPE_STRING: read_string,
    FieldDescriptor.CPPTYPE_UINT32: _integer_reader("uint32"),
    FieldDescriptor.CPPTYPE_UINT64: _integer_reader("uint64"),
}


def reader_for(field: FieldDescriptor) -> Callable[[Any], Any]:
    """For any scalar but an enum."""
    return _read_bytes if field.type == FieldDescriptor.TYPE_BYTES else _READERS[field.cpp_type]


def read_enum_number(value: Any) -> int | None:
    """The number, or `None` for a string that could be a value's name."""
    if _is_number(value):
        number = value if isinstance(value, int) else float(value)
        if number % 1 == 0 or abs(number) == math.inf:
            return _read_int32(value)
    elif isinstance(value, str) and not _LOOSE_INTEGER.fullmatch(value):
        return None
    raise mismatch("an enum value's name or 32-bit number", value)


def custom_names(enum: EnumDescriptor) -> dict[str, str]:
    """The JSON names that the option `pb.enumvalue.json` gives, by value name.

    It is read by its number, because `import option` does not load the file that declares it.
    """
    names: dict[str, str] = {}
    for value in enum.values:
        options = upb.serialize(value.GetOptions()) if value.has_options else b""
        for option in upb.unknown_fields(upb.parse(Empty, options)) if options else ():
            if option.field_number == _JSON_NAME_OPTION and isinstance(option.data, bytes):
                names[value.name] = upb.parse(StringValue, option.data).value
    return names
