"""What a field accepts.

Each check takes a value and the field's label, and returns what to store. It runs before
anything is written, so a mutator that fails has changed nothing. upb's own checks are looser
(bytes for a string, 2 for a bool, a name for an enum) and do not say which field was meant.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from google.protobuf.descriptor import EnumValueDescriptor, FieldDescriptor
from google.protobuf.message import Message

from .._upb.upb import Raw

Check: TypeAlias = Callable[[Any, str], Any]

SECRET_MARK = " [REDACTED]"
"""Ends the label of a secret field, whose values an error must not quote."""

_FLOAT32_OVERFLOW = 2.0**128 - 2.0**103  # the smallest double that rounds to an infinite float

UNRECOGNIZED = 2**31
"""The value of each open enum's UNRECOGNIZED. It is outside int32, so it aliases nothing."""


def pb2_of(value: Any) -> Message | None:
    """The value if it is a `_pb2` message, or the one inside it if it is proto-plus's."""
    raw = getattr(value, "__dict__", {}).get("_pb", value)
    return raw if isinstance(raw, Message) else None


def wrong_type(label: str, expected: str, value: object) -> TypeError:
    found = "None" if value is None else type(value).__qualname__
    if isinstance(value, type):
        found = f"the {'_pb2 ' * issubclass(value, Message)}class {value.__qualname__}"
    elif (raw := pb2_of(value)) is not None:
        kind, name = "_pb2" if raw is value else "proto-plus", type(raw).DESCRIPTOR.name
        found = f"a {kind} message; convert it with {name}.from_pb2()"
    return TypeError(f"{label}: expected {expected}, got {found}")


def bad_value(label: str, problem: str) -> ValueError:
    """`problem` may quote the value, so a secret field's error leaves it out."""
    return ValueError(f"{label}: {'the value is not valid' if SECRET_MARK in label else problem}")


def both_in_oneof(cls: type, oneof: str, first: object, second: str) -> ValueError:
    return ValueError(
        f"{cls.__qualname__}: {first} and {second} are both in the oneof {oneof}; give only one"
    )


def wrong_class(label: str, cls: type, value: object) -> TypeError:
    """For a generated class, which another may look just like."""
    found = type(value)
    if pb2_of(value) is not None:
        return wrong_type(label, cls.__qualname__, value)
    if found.__qualname__ != cls.__qualname__:
        return wrong_type(label, cls.__qualname__, value)
    names = (f"{each.__module__}.{each.__qualname__}" for each in (cls, found))
    return TypeError("{}: expected {}, got {}".format(label, *names))


def string(value: str, label: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(label, "str", value)
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise bad_value(label, f"not valid UTF-8: {error}") from None
    return value


def binary(value: bytes | bytearray | memoryview, label: str) -> bytes:
    if type(value) is bytes:
        return value
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise wrong_type(label, "bytes", value)
    return bytes(value)


def decoded(value: bytes, label: str) -> str:
    """The text for a string field that is given as bytes."""
    try:
        return binary(value, label).decode()
    except UnicodeDecodeError as error:
        raise bad_value(label, f"not valid UTF-8: {error}") from None


def boolean(value: bool, label: str) -> bool:
    if value is True or value is False:
        return value
    if getattr(value, "dtype", None) == "bool" and getattr(value, "shape", None) == ():
        return bool(value)  # NumPy's bool is no subclass of Python's
    raise wrong_type(label, "bool", value)


def real(value: float, label: str) -> float:
    if type(value) is float:
        return value
    is_array = getattr(value, "ndim", 0) > 0
    if not hasattr(value, "__float__") or isinstance(value, str | bytes) or is_array:
        raise wrong_type(label, "float", value)
    try:
        number = float(value)
    except (OverflowError, ValueError) as error:
        raise bad_value(label, str(error)) from None
    if math.isinf(number) and number != value:  # a Decimal, or one of NumPy's long doubles
        raise bad_value(label, "the number is out of range for double")
    return number


def float32(value: float, label: str) -> float:
    number = value if type(value) is float else real(value, label)
    if _FLOAT32_OVERFLOW <= abs(number) < math.inf:
        raise bad_value(label, f"{number} is out of range for float")
    return number


RANGES = {
    "int32": (-(2**31), 2**31 - 1),
    "int64": (-(2**63), 2**63 - 1),
    "uint32": (0, 2**32 - 1),
    "uint64": (0, 2**64 - 1),
}


def _integer(kind: str) -> Callable[[int, str], int]:
    lowest, highest = RANGES[kind]

    def check(value: int, label: str) -> int:
        if type(value) is not int:
            if isinstance(value, bool):
                raise wrong_type(label, "int", value)
            try:
                value = operator.index(value)
            except TypeError:
                raise wrong_type(label, "int", value) from None
        # Python compares numbers of up to 30 bits fastest.
        if 0 <= value < 0x3FFFFFFF or lowest <= value <= highest:
            return value
        shown = value if value.bit_length() < 256 else "the number"
        raise bad_value(label, f"{shown} is out of range for {kind} ({lowest} to {highest})")

    return check


int32 = _integer("int32")
int64 = _integer("int64")
uint32 = _integer("uint32")
uint64 = _integer("uint64")
INTEGERS = (int32, int64, uint32, uint64)

SCALARS: Mapping[int, Check] = {
    FieldDescriptor.CPPTYPE_BOOL: boolean,
    FieldDescriptor.CPPTYPE_DOUBLE: real,
    FieldDescriptor.CPPTYPE_FLOAT: float32,
    FieldDescriptor.CPPTYPE_INT32: int32,
    FieldDescriptor.CPPTYPE_INT64: int64,
    FieldDescriptor.CPPTYPE_STRING: string,
    FieldDescriptor.CPPTYPE_UINT32: uint32,
    FieldDescriptor.CPPTYPE_UINT64: uint64,
}


def scalar_check(field: FieldDescriptor) -> Check:
    return binary if field.type == FieldDescriptor.TYPE_BYTES else SCALARS[field.cpp_type]


def enum_check(cls: Any) -> Check:
    """The check that takes a member of this enum, or its descriptor, and gives its number."""

    def check(value: Any, label: str) -> int:
        if type(value) is not cls:
            member = cls._orb_find(value) if isinstance(value, EnumValueDescriptor) else None
            if member is None:
                raise wrong_class(label, cls, value)
            value = member
        number: int = value._value_
        if number == UNRECOGNIZED:
            raise ValueError(
                f"{label}: UNRECOGNIZED has no number. Set the number itself, with the field's "
                "`_value` method or the extension's as_number()"
            )
        return number

    return check


def raw_of(value: Any, label: str, cls: Any) -> Raw:
    """The raw message of a message or builder of that class's type. It may be live.

    The raw class decides, so a well-known type from another copy of the runtime passes too.
    """
    if getattr(type(value), "_orb_raw_class", None) is not cls._orb_raw_class:
        raise wrong_class(label, cls, value)
    return value._orb_raw


def any_raw(value: Any, label: str) -> Raw:
    """The raw message of a message or builder of any type."""
    if not hasattr(type(value), "_orb_message_class"):
        raise wrong_type(label, "a message or a builder", value)
    return value._orb_raw


def message_class(cls: Any, label: str) -> None:
    if not isinstance(cls, type) or getattr(cls, "_orb_message_class", None) is not cls:
        raise wrong_type(label, "a message class", cls)


def frozen_raw(value: Any, label: str, cls: Any) -> Raw:
    """A raw message that nothing will change. A builder is built, and a native value converted."""
    if type(value) is cls:
        return value._orb_raw
    # A `Struct` is a mapping too, and one from another copy of the runtime must stay a message.
    if isinstance(value, getattr(cls, "__native_type__", ())) and not hasattr(value, "_orb_raw"):
        return _from_native(value, label, cls)
    raw = raw_of(value, label, cls)
    return raw if value._orb_frozen else value._orb_snapshot()._orb_raw


def _from_native(value: object, label: str, cls: Any) -> Raw:
    """A `datetime`, `timedelta` or mapping, as the well-known type that stands for it."""
    try:
        return cls.__from_native__(value)._orb_raw
    except ValueError as error:
        raise bad_value(label, str(error)) from None
    except TypeError as error:
        raise TypeError(*bad_value(label, str(error)).args) from None


def items(values: Iterable[Any], label: str, is_text: bool = False) -> Iterator[Any]:
    """The items for a repeated field. `is_text` is for fields of strings or of bytes."""
    if isinstance(values, (str, bytes, bytearray) if is_text else str):
        kind = type(values).__name__
        raise TypeError(f"{label}: expected a collection, got a bare {kind}; put it in a list")
    try:
        return iter(values)
    except TypeError:
        raise wrong_type(label, "a collection or an iterator", values) from None


def entries(values: Mapping[Any, Any], label: str) -> Iterable[tuple[Any, Any]]:
    if type(values) is not dict and not isinstance(values, Mapping):
        raise wrong_type(label, "a mapping", values)
    return values.items()
