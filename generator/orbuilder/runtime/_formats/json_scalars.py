"""Each kind of scalar, to and from JSON. A reader raises ValueError for what it cannot take."""

import base64
import math
import re
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any, Final

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.wrappers_pb2 import StringValue

from .._fields import checks, reading
from .._unknown import UnknownFields
from .._upb import upb
from .reading import SKIP, ScalarReader
from .schema import as_float32, shortest_float32
from .writing import ScalarWriter

NULL_VALUE: Final = "google.protobuf.NullValue"
_JSON_NAME_OPTION: Final = 998

# Python's own `int`, `float` and `base64` would take "1_0", " 1" and "!!!".
_NUMBER: Final = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_LOOSE_INTEGER: Final = re.compile(r"\s*+[+-]?\d[\d_]*+\s*+")
_BASE64: Final = re.compile(r"[A-Za-z0-9+/_-]*+={0,2}")
_NOT_FINITE: Final = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}


def mismatch(expected: str, value: object) -> ValueError:
    if value is None or isinstance(value, bool):
        found = "null" if value is None else str(value).lower()
    elif isinstance(value, str | float | Decimal):
        found = repr(value) if isinstance(value, str) else str(value)
    else:
        found = f"a value of type {type(value).__name__}"
    return ValueError(f"expected {expected}, not {found}")


def _is_number(value: object) -> bool:
    if isinstance(value, str):
        return _NUMBER.fullmatch(value) is not None
    return isinstance(value, Decimal | Real) and not isinstance(value, bool)


def _exact(value: Any) -> Decimal:
    """The whole number that is written. A float's digits are trusted up to the 15th."""
    if isinstance(value, float) and abs(value) >= 2**53 and float(f"{value:.15g}") != value:
        raise mismatch("an integer that is written without a point, or in quotes", value)
    try:
        exact = Decimal(value if type(value) is int else str(value) if _is_number(value) else "NaN")
    except InvalidOperation:  # an exponent of twenty digits
        exact = Decimal("NaN")
    if not exact.is_finite() or exact != exact.to_integral_value():
        raise mismatch("an integer", value)
    return exact


def _integer_reader(kind: str) -> ScalarReader:
    lowest, highest = checks.RANGES[kind]

    def read(value: Any) -> int:
        number = value
        if type(value) is not int:
            is_plain = type(value) is str and len(value) < 21 and value.isascii()
            number = int(value) if is_plain and value.isdigit() else _exact(value)
        if lowest <= number <= highest:
            return int(number)
        shown = number if -(10**40) < number < 10**40 else "the number"
        raise ValueError(f"{shown} is out of range for {kind} ({lowest} to {highest})")

    return read


def _read_double(value: Any) -> float:
    if type(value) is float or type(value) is Decimal or _is_number(value):
        if math.isfinite(number := float(value)):
            return number
        raise mismatch('a finite number, "NaN", "Infinity" or "-Infinity"', value)
    if isinstance(value, str) and value in _NOT_FINITE:
        return _NOT_FINITE[value]
    raise mismatch("a number", value)


def _read_float(value: Any) -> float:
    number = _read_double(value)
    try:
        return as_float32(number)
    except OverflowError:
        raise ValueError(f"{number} is too large for a float (at most 3.4028235e38)") from None


def _read_bool(value: Any) -> bool:
    if value is True or value is False:
        return value
    raise mismatch("true or false", value)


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
        return base64.urlsafe_b64decode(value + "===")
    raise mismatch("a base64 string", value)


def _read_bool_key(key: Any) -> bool:
    if key in ("true", "false"):
        return bool(key == "true")
    raise mismatch('"true" or "false"', key)


def _write_double(number: float) -> float | str:
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


_KINDS: Final[dict[int, tuple[ScalarReader, ScalarWriter]]] = {
    FieldDescriptor.CPPTYPE_BOOL: (_read_bool, None),
    FieldDescriptor.CPPTYPE_DOUBLE: (_read_double, _write_double),
    FieldDescriptor.CPPTYPE_FLOAT: (_read_float, lambda x: _write_double(shortest_float32(x))),
    FieldDescriptor.CPPTYPE_INT32: (_read_int32 := _integer_reader("int32"), None),
    FieldDescriptor.CPPTYPE_INT64: (_integer_reader("int64"), str),
    FieldDescriptor.CPPTYPE_STRING: (read_string, reading.text),
    FieldDescriptor.CPPTYPE_UINT32: (_integer_reader("uint32"), None),
    FieldDescriptor.CPPTYPE_UINT64: (_integer_reader("uint64"), str),
}


def custom_names(enum: EnumDescriptor) -> dict[str, str]:
    """The JSON names that the option `pb.enumvalue.json` gives, by value name.

    It is read by its number, because `import option` does not load the file that declares it.
    """
    names = {}
    for value in (each for each in enum.values if each.has_options):
        for option in UnknownFields(upb.serialize(value.GetOptions())):
            if option.field_number == _JSON_NAME_OPTION and isinstance(option.data, bytes):
                names[value.name] = upb.parse(StringValue, option.data).value
    return names


def _enum_reader(enum: EnumDescriptor, ignore_unknown: bool) -> ScalarReader:
    numbers: dict[str | None, int] = {value.name: value.number for value in enum.values}
    numbers = {custom: numbers[name] for name, custom in custom_names(enum).items()} | numbers
    if enum.full_name == NULL_VALUE:
        numbers[None] = 0

    def read(value: Any) -> object:
        if (value is None or isinstance(value, str)) and value in numbers:
            return numbers[value]
        if _is_number(value) and float(value) % 1 == 0:
            if (number := _read_int32(value)) in enum.values_by_number or not enum.is_closed:
                return number
        elif not isinstance(value, str) or _is_number(value) or _LOOSE_INTEGER.fullmatch(value):
            raise mismatch("an enum value's name or 32-bit number", value)
        elif ignore_unknown:
            return SKIP
        raise ValueError(f"the enum {enum.full_name} has no value {value}")

    return read


def reader_for(field: FieldDescriptor, ignore_unknown: bool = False) -> ScalarReader:
    if field.enum_type is not None:
        return _enum_reader(field.enum_type, ignore_unknown)
    return _read_bytes if field.type == FieldDescriptor.TYPE_BYTES else _KINDS[field.cpp_type][0]


def key_reader_for(field: FieldDescriptor) -> ScalarReader:
    return _read_bool_key if field.type == FieldDescriptor.TYPE_BOOL else reader_for(field)


def writer_for(field: FieldDescriptor, enums_as_numbers: bool = False) -> ScalarWriter:
    if field.type == FieldDescriptor.TYPE_BYTES:
        return lambda data: base64.b64encode(data).decode()
    if (enum := field.enum_type) is None:
        return _KINDS[field.cpp_type][1]
    if enums_as_numbers:
        return None
    if enum.full_name == NULL_VALUE:
        return lambda number: None
    custom = custom_names(enum)
    names = {v.number: custom.get(v.name, v.name) for v in reversed(enum.values)}  # first alias
    return lambda number: names.get(number, number)


def write_key(key: bytes | int) -> str:
    return reading.text(key) if isinstance(key, bytes) else str(key).lower()
