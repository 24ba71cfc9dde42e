"""What several codecs need to know of descriptors and of values."""

import math
import struct
from collections.abc import Callable
from typing import Final, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._registry.any_types import FULL_NAME

K = TypeVar("K")
V = TypeVar("V")

_FLOAT32: Final = struct.Struct("<f")


class Plans(dict[K, V]):
    """Makes each value when it is first needed, which lets types refer to themselves."""

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        self[key] = value = self._make(key)
        return value


def well_known_name(descriptor: Descriptor) -> str:
    """`Timestamp` and the like, `wrapper` for any of the wrappers, or else nothing."""
    if descriptor.file.name == "google/protobuf/wrappers.proto":
        return "wrapper"
    package, _, name = descriptor.full_name.rpartition(".")
    return name if package == "google.protobuf" else ""


def find_extension(extended: Descriptor, name: str) -> FieldDescriptor | None:
    if not FULL_NAME.fullmatch(name):
        return None
    try:
        extension: FieldDescriptor = extended.file.pool.FindExtensionByName(name)
    except KeyError:
        return None
    return extension if extension.containing_type is extended else None


def as_float32(number: float) -> float:
    """Raises OverflowError for a finite number that is too large."""
    rounded: float = _FLOAT32.unpack(_FLOAT32.pack(number))[0]
    return rounded


def shortest_float32(number: float) -> float:
    """The double with the fewest digits that rounds to this float."""
    if math.isfinite(number):
        for form in ("%.6g", "%.7g", "%.8g", "%.9g"):
            if as_float32(short := float(form % number)) == number:
                return short
    return number
