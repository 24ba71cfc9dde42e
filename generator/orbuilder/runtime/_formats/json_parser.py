"""`json.loads`, without its liberties: repeated keys, bare NaN, and numbers that lose digits."""

import json
import math
import re
from decimal import Decimal
from typing import Any, Final

from .json_scalars import exact_number

KEY_TWICE: Final = "a key is given twice"

_MINUS_ZERO: Final = re.compile(r"-0(?:[\s,\]}]|$)")


class RepeatedKey:
    """Stands for an object that repeats a key, so that the reader can say where that is."""

    def __init__(self, key: str) -> None:
        self.key = key


def _marked_object(pairs: list[tuple[str, Any]]) -> Any:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            return RepeatedKey(key)
        result[key] = value
    return result


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise ValueError(KEY_TWICE)
    return result


def _number(text: str) -> Any:
    """A whole number keeps every digit, which an integer field needs of `9007199254740993.0`."""
    number = float(text)
    return number if abs(number) < math.inf and number % 1.0 != 0.0 else exact_number(text)


def _integer(text: str) -> Any:
    """`int` refuses a very long one, and drops the sign of `-0`, as Go writes that double."""
    return int(text) if len(text) < 1000 and text != "-0" else Decimal(text)


def _refuse_constant(name: str) -> Any:
    raise ValueError(f"{name} must be in quotes")


_STRICT: Final = json.JSONDecoder(
    object_pairs_hook=_object, parse_constant=_refuse_constant, parse_float=_number
)
_KEEPING_SIGNS: Final = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_constant=_refuse_constant,
    parse_float=_number,
    parse_int=_integer,  # which costs a call for each integer
)
_MARKING: Final = json.JSONDecoder(
    object_pairs_hook=_marked_object,
    parse_constant=_refuse_constant,
    parse_float=_number,
    parse_int=_integer,
)


def parse(text: str) -> Any:
    return (_KEEPING_SIGNS if _MINUS_ZERO.search(text) else _STRICT).decode(text)


def parse_with_faults(text: str) -> Any:
    """For text that `parse` refuses: a repeated key or a huge integer is left in its place."""
    return _MARKING.decode(text)
