"""`Struct`, `ListValue` and `Value`, which are any JSON at all."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from .errors import BAD_VALUE, TooDeepError, in_item
from .json_scalars import mismatch, read_string
from .writing import each_item


def as_object(data: object) -> Mapping[Any, Any]:
    if isinstance(data, dict | Mapping):
        return data
    raise mismatch("an object", data)


def as_array(data: object) -> list[Any] | tuple[Any, ...]:
    if isinstance(data, list | tuple):
        return data
    raise mismatch("an array", data)


def write_struct(raw: Raw, depth: int) -> dict[str, Any]:
    if depth > READ_DEPTH:
        raise TooDeepError
    entries, data = raw.fields, {}
    for key in sorted(entries):
        try:
            data[key] = write_value(entries[key], depth + 2)
        except BAD_VALUE as error:
            raise in_item(error, key) from None
    return data


def write_list(raw: Raw, depth: int) -> list[Any]:
    if depth > READ_DEPTH:
        raise TooDeepError
    data: list[Any] = _write_values(raw.values, depth + 1)
    return data


def write_value(raw: Raw, depth: int) -> Any:
    if depth > READ_DEPTH:
        raise TooDeepError
    kind = upb.which(raw, "kind")
    if kind is None or kind == "null_value":
        return None
    value = getattr(raw, kind)
    if kind == "struct_value":
        return write_struct(value, depth + 1)
    if kind == "list_value":
        return write_list(value, depth + 1)
    if kind == "number_value" and not math.isfinite(value):
        raise ValueError("a Value that is NaN or Infinity would be read back as a string")
    return value


_write_values = each_item(write_value)


def fill_struct(raw: Raw, data: Any, depth: int) -> None:
    if depth > READ_DEPTH:
        raise TooDeepError
    entries = raw.fields
    for key, value in as_object(data).items():
        try:
            fill_value(entries[read_string(key)], value, depth + 2)
        except BAD_VALUE as error:
            raise in_item(error, key) from None


def fill_list(raw: Raw, data: Any, depth: int) -> None:
    if depth > READ_DEPTH:
        raise TooDeepError
    for index, value in enumerate(as_array(data)):
        try:
            fill_value(raw.values.add(), value, depth + 1)
        except BAD_VALUE as error:
            raise in_item(error, index) from None


def fill_value(raw: Raw, data: Any, depth: int) -> None:
    if depth > READ_DEPTH:
        raise TooDeepError
    if data is None:
        raw.null_value = 0
    elif isinstance(data, str):
        raw.string_value = read_string(data)
    elif isinstance(data, bool):
        raw.bool_value = data
    elif isinstance(data, (int, float, Decimal)):
        if not math.isfinite(number := float(data)):
            raise mismatch("a finite number", data)
        raw.number_value = number
    elif isinstance(data, (list, tuple)):
        upb.mark_present(child := raw.list_value)
        fill_list(child, data, depth + 1)
    elif isinstance(data, (dict, Mapping)):
        upb.mark_present(child := raw.struct_value)
        fill_struct(child, data, depth + 1)
    else:
        raise mismatch("a JSON value", data)
