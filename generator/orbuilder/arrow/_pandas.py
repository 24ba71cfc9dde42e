"""A pandas frame as an Arrow table.

pandas holds structs, lists and maps as Python objects. pyarrow would guess their types, and it
guesses wrong for maps, large unsigned integers, NaN and nanoseconds. Here the fields say.
"""

import sys
from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Any

import pyarrow as pa
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ..runtime import wkt
from ..runtime._fields import checks
from ..runtime._upb import upb
from ._errors import bad_column
from ._layout import DURATION, TIMESTAMP, UNKNOWN, fields_of, is_wrapper

_FLOATS = (FieldDescriptor.CPPTYPE_FLOAT, FieldDescriptor.CPPTYPE_DOUBLE)


def is_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def table_of(frame: Any, descriptor: Descriptor) -> pa.Table:
    """The frame's columns and named indexes. Raises `ValueError` for cells of no one type."""
    if named := [name for name in frame.index.names if name not in (None, *frame.columns)]:
        frame = frame.reset_index(named)
    fields, arrays = fields_of(descriptor), []
    for name, series in frame.items():
        field: Any = fields.get(name)
        path = f"{descriptor.name}.{name}"
        if field is None and name != UNKNOWN:
            arrays.append(pa.nulls(len(frame)))  # only its name counts
            continue
        # pandas writes NaN for a null in a column of the frame, but not in a struct, list or map.
        nan_is_null = not _holds_floats(field) or field.has_presence
        if series.dtype == object:
            cells = [None if nan_is_null and _is_null(cell) else cell for cell in series]
            arrays.append(_array(cells, field, path))
        else:
            arrays.append(_inferred(series, path, from_pandas=nan_is_null))
    names = [str(name) for name in frame.columns]
    return pa.table(arrays, names) if arrays else pa.table({"": pa.nulls(len(frame))}).select([])


def _holds_floats(field: Any) -> bool:
    if field and field.message_type and is_wrapper(field.message_type):
        field = field.message_type.fields[0]
    return field is not None and field.cpp_type in _FLOATS


def _inferred(cells: Any, path: str, **options: Any) -> Any:
    try:
        return pa.array(cells, **options)
    except (pa.ArrowException, OverflowError, UnicodeError):  # their messages quote the cell
        raise bad_column(path, "has objects that its field does not take") from None


def _array(cells: list[Any], field: Any, path: str) -> Any:
    """The cells of a field, which are lists if it is repeated."""
    if field is None or not field.is_repeated:
        return _values(cells, field, path)
    is_map, lists = upb.map_entry(field), []
    for cell in cells:
        if is_map and isinstance(cell, Mapping):
            cell = list(cell.items())
        is_list = isinstance(cell, list | tuple) or getattr(cell, "ndim", None) == 1
        if not is_list and not _is_null(cell):
            raise bad_column(path, f"has objects that are no {'maps' if is_map else 'lists'}")
        lists.append(cell if is_list else [])
    items = [item for cell in lists for item in cell]
    if is_map:
        items = [_entry(item) for item in items]
    offsets = pa.array(accumulate(map(len, lists), initial=0), pa.int64())
    return pa.LargeListArray.from_arrays(offsets, _values(items, field, path))


def _entry(item: Any) -> Any:
    is_pair = isinstance(item, list | tuple) and len(item) == 2
    return {"key": item[0], "value": item[1]} if is_pair else item


def _is_null(cell: object) -> bool:
    return sys.modules["pandas"].isna(cell) is True  # it gives an array for a list


def _values(cells: list[Any], field: Any, path: str) -> Any:
    """The cells of a singular field, or the items of a repeated one."""
    takes_nan, child = _holds_floats(field), field and field.message_type
    cells = [
        None if _is_null(cell) and not (takes_nan and hasattr(cell, "is_integer")) else cell
        for cell in cells
    ]
    if child and child.full_name in (TIMESTAMP, DURATION):
        cells = [_time(cell, child.name, path) for cell in cells]
    present = [cell for cell in cells if cell is not None]
    if child and present and all(isinstance(cell, Mapping) for cell in present):
        return _struct(cells, child, path)
    if len({_kind(cell) for cell in present}) > 1:  # pyarrow would convert some to the others' type
        raise bad_column(path, "has objects of several types")
    is_large = present and all(type(cell) is int for cell in present) and max(present) >= 2**63
    return _inferred(cells, path, type=pa.uint64() if is_large else None)


def _kind(cell: object) -> object:
    return float if type(cell) is int else type(cell)


def _time(cell: object, type_name: str, path: str) -> object:
    if not isinstance(cell, datetime | timedelta):
        return cell
    try:
        raw = checks.frozen_raw(cell, path, getattr(wkt, type_name))
    except (TypeError, ValueError):
        raise bad_column(path, f"has a time that is no {type_name}, or has no time zone") from None
    return {"seconds": raw.seconds, "nanos": raw.nanos}


def _struct(cells: list[Any], descriptor: Descriptor, path: str) -> Any:
    fields, is_null = fields_of(descriptor), pa.array([cell is None for cell in cells])
    names = list(dict.fromkeys(name for cell in cells for name in cell or ()))
    children = [
        _array([(cell or {}).get(name) for cell in cells], fields.get(name), f"{path}.{name}")
        if name in fields or name == UNKNOWN
        else pa.nulls(len(cells))
        for name in names
    ]
    if not children:
        return pa.array(cells, pa.struct([]))
    return pa.StructArray.from_arrays(children, list(map(str, names)), mask=is_null)
