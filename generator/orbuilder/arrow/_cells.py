"""Columns of single values, converted to the type of their field or refused.

Arrow's "safe" cast is not: it takes an integer for a time, 0.5 for true and 1e300 for infinity.
So each kind of field lists the kinds of column that it takes.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Final

import pyarrow as pa
import pyarrow.compute
from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from ..runtime import wkt
from ._errors import bad_column
from ._layout import TIMESTAMP
from ._mirror import TimeUnit

pc: Any = pyarrow.compute  # its stubs cannot follow arrays whose type is known only at run time

_NUMBER_TYPES: Final[Mapping[int, pa.DataType]] = {
    FieldDescriptor.CPPTYPE_INT32: pa.int32(),
    FieldDescriptor.CPPTYPE_INT64: pa.int64(),
    FieldDescriptor.CPPTYPE_UINT32: pa.uint32(),
    FieldDescriptor.CPPTYPE_UINT64: pa.uint64(),
    FieldDescriptor.CPPTYPE_FLOAT: pa.float32(),
    FieldDescriptor.CPPTYPE_DOUBLE: pa.float64(),
}
_EXACT_BITS: Final = {16: 11, 32: 24, 64: 53}  # of a whole number, in a float of each width
_NANOS: Final = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_SECONDS_PER_DAY: Final = 86_400


def wrong_type(array: Any, path: str, expected: str) -> ValueError:
    return bad_column(path, f"is of type {array.type}, and its field takes {expected}")


def is_bytes(array: Any) -> bool:
    return bool(array.type == pa.large_binary())


def _is_text(array: Any) -> bool:
    return bool(array.type == pa.large_string())


def plain(array: Any, path: str) -> Any:
    """The same values with no encoding, text and bytes in large types, and maps as lists."""
    kind, types = array.type, pa.types
    if types.is_primitive(kind) or types.is_struct(kind):
        return array
    if types.is_dictionary(kind):
        return plain(array.dictionary, path).take(array.indices)
    if types.is_run_end_encoded(kind):
        values = plain(array.values, path)
        whole = pa.RunEndEncodedArray.from_arrays(array.run_ends, values)
        return pc.run_end_decode(whole.slice(array.offset, len(array)))
    if isinstance(kind, pa.JsonType | pa.UuidType):
        return plain(array.storage, path)
    if isinstance(kind, pa.BaseExtensionType) or types.is_union(kind):
        raise bad_column(path, f"is of type {kind}, which no field takes")
    if types.is_map(kind):
        parts = [kind.key_field.with_name("key"), kind.item_field.with_name("value")]
        entries = pa.StructArray.from_arrays(array.values.flatten(), fields=parts)
        lists = pa.list_(entries.type)
        return pa.Array.from_buffers(
            lists, len(array), array.buffers()[:2], offset=array.offset, children=[entries]
        )
    if types.is_string(kind) or types.is_string_view(kind):
        return array.cast(pa.large_string())
    if types.is_binary(kind) or types.is_binary_view(kind) or types.is_fixed_size_binary(kind):
        return array.cast(pa.large_binary())
    return array


def _cast(array: Any, target: pa.DataType, path: str, problem: str) -> Any:
    try:
        return array.cast(target)
    except pa.ArrowInvalid:  # its message quotes the cell
        raise bad_column(path, problem) from None


def _refuse_any(is_bad: Any, path: str, problem: str) -> None:
    if is_bad.true_count:
        raise bad_column(path, problem)


def scalars(array: Any, field: Any, path: str) -> Any:
    """A plain array in the Arrow type of a field that holds no messages."""
    if field.enum_type:
        return _enums(array, field.enum_type, path)
    if target := _NUMBER_TYPES.get(field.cpp_type):
        convert: Callable[..., Any] = _floats if pa.types.is_floating(target) else _integers
        return array if array.type == target else convert(array, target, path)
    if field.type == FieldDescriptor.TYPE_BOOL:
        return _booleans(array, path)
    if field.type == FieldDescriptor.TYPE_BYTES:
        if not is_bytes(array):
            raise wrong_type(array, path, "bytes")
        return array
    if not _is_text(array) and not is_bytes(array):
        raise wrong_type(array, path, "text")
    return _cast(array, pa.large_string(), path, "has bytes that are not UTF-8")


def _integers(array: Any, target: pa.DataType, path: str) -> Any:
    if pa.types.is_floating(array.type):
        limit, array = 2.0 ** _EXACT_BITS[array.type.bit_width], array.cast(pa.float64())
        _refuse_any(
            pc.greater_equal(pc.abs(array), limit),
            path,
            "has a float so large that it may be a rounded integer. With pandas, keep integers "
            "whole by to_pandas(types_mapper=pandas.ArrowDtype)",
        )
    elif not pa.types.is_integer(array.type) and not pa.types.is_decimal(array.type):
        raise wrong_type(array, path, "integers")
    return _cast(array, target, path, f"has a number that is no {target}")


def _floats(array: Any, target: pa.DataType, path: str) -> Any:
    """A double may be rounded to a float, as by a setter, but not to zero or infinity."""
    problem = f"has a number that a {target} cannot hold"
    if pa.types.is_integer(array.type):
        rounded = array.cast(target, safe=False)
        _refuse_any(pc.not_equal(_cast(rounded, array.type, path, problem), array), path, problem)
    elif pa.types.is_decimal(array.type):  # by way of text, since Arrow's own cast is not exact
        rounded = _cast(array.cast(pa.string()), target, path, problem)
        shortest = _cast(rounded.cast(pa.string()), array.type, path, problem)
        _refuse_any(pc.not_equal(shortest, array), path, problem)
    elif pa.types.is_floating(array.type):
        array = array.cast(pa.float64())
        rounded = array.cast(target)
        is_extreme = pc.or_(pc.is_inf(rounded), pc.equal(rounded, 0))
        _refuse_any(pc.and_(is_extreme, pc.not_equal(rounded, array)), path, problem)
    else:
        raise wrong_type(array, path, "numbers")
    return rounded


def _booleans(array: Any, path: str) -> Any:
    if pa.types.is_boolean(array.type):
        return array
    if not pa.types.is_integer(array.type) and not pa.types.is_floating(array.type):
        raise wrong_type(array, path, "booleans")
    numbers = array.cast(pa.float64(), safe=False)
    is_other = pc.and_(pc.not_equal(numbers, 0), pc.not_equal(numbers, 1))
    _refuse_any(is_other, path, "has a number that is neither 0 nor 1")
    return numbers.cast(pa.bool_())


@cache
def _members(enum: EnumDescriptor) -> tuple[Any, Any]:
    """The enum's names, and their numbers."""
    names, numbers = zip(*((value.name, value.number) for value in enum.values), strict=True)
    return pa.array(names, pa.string()), pa.array(numbers, pa.int32())


def enum_names(array: Any, enum: EnumDescriptor) -> Any:
    """The first name of each number. A number that has none is written in digits."""
    names, numbers = _members(enum)
    return pc.coalesce(names.take(pc.index_in(array, numbers)), array.cast(pa.string()))


def _enums(array: Any, enum: EnumDescriptor, path: str) -> Any:
    if _is_text(array):
        problem = f"has a value that {enum.full_name} lacks"
        names, numbers = _members(enum)
        named = numbers.take(pc.index_in(array, names.cast(array.type)))
        digits = pc.if_else(named.is_null(), array, None)
        is_number = pc.match_substring_regex(digits, r"^-?\d+$")  # Arrow reads 0xFFFFFFFF as -1
        _refuse_any(pc.invert(is_number), path, problem)
        array = pc.coalesce(named, _cast(digits, pa.int32(), path, problem))
    elif array.type != pa.int32():
        array = _integers(array, pa.int32(), path)
    return array


def sets_field(array: Any, field: Any) -> Any:
    """Which converted cells set their field. A number that a closed enum lacks does not."""
    if field.enum_type and field.enum_type.is_closed:
        return pc.is_in(array, _members(field.enum_type)[1])
    return array.is_valid()


def times(array: Any, type_name: str, time_unit: TimeUnit | None, path: str) -> Any:
    """A plain array as the `seconds` and `nanos` of timestamps or of durations."""
    kind, is_timestamp = array.type, type_name == TIMESTAMP
    if is_timestamp and _is_text(array):
        problem = "has text that is no time with an offset, in the years 1678 to 2261"
        array = _cast(array, kind := pa.timestamp("ns", "UTC"), path, problem)
    if pa.types.is_integer(kind):
        if time_unit is None:
            raise bad_column(path, "has integers for times. Pass time_unit, to say what they count")
        seconds, nanos = _split(_integers(array, pa.int64(), path), time_unit, is_timestamp)
    elif is_timestamp and pa.types.is_timestamp(kind) and kind.tz is None:
        raise bad_column(path, "has times with no time zone. Give them one")
    elif pa.types.is_timestamp(kind) if is_timestamp else pa.types.is_duration(kind):
        seconds, nanos = _split(array.cast(pa.int64()), kind.unit, is_timestamp)
    elif not is_timestamp and kind == pa.month_day_nano_interval():
        seconds, nanos = _split_intervals(array, path)
    else:
        raise wrong_type(array, path, "timestamps" if is_timestamp else "durations")
    # Such as DuckDB's 'infinity', or milliseconds that were taken for seconds.
    cls = wkt.Timestamp if is_timestamp else wkt.Duration
    is_outside = pc.or_(
        pc.less(seconds, cls.MIN_VALUE.seconds), pc.greater(seconds, cls.MAX_VALUE.seconds)
    )
    _refuse_any(is_outside, path, f"has a time that is out of range for a {cls.__name__}")
    return pa.StructArray.from_arrays([seconds, nanos], ["seconds", "nanos"], mask=array.is_null())


def _split(counts: Any, unit: str, is_timestamp: bool) -> tuple[Any, Any]:
    """A duration's nanos have the sign of its seconds, and a timestamp's are never negative."""
    per_second = _NANOS["s"] // _NANOS[unit]
    seconds = pc.divide(counts, per_second)  # towards zero
    nanos = pc.multiply(pc.subtract(counts, pc.multiply(seconds, per_second)), _NANOS[unit])
    if not is_timestamp:
        return seconds, nanos
    borrowed = pc.less(nanos, 0).cast(pa.int64())
    return pc.subtract(seconds, borrowed), pc.add(nanos, pc.multiply(borrowed, _NANOS["s"]))


def _split_intervals(array: Any, path: str) -> tuple[Any, Any]:
    seconds, nanos = [], []
    for months, days, rest in (cell or (0, 0, 0) for cell in array.to_pylist()):
        if months:
            raise bad_column(path, "has an interval with months, which have no fixed length")
        total = days * _SECONDS_PER_DAY * _NANOS["s"] + rest
        sign = -1 if total < 0 else 1
        seconds.append(sign * (abs(total) // _NANOS["s"]))
        nanos.append(sign * (abs(total) % _NANOS["s"]))
    return pa.array(seconds, pa.int64()), pa.array(nanos, pa.int64())
