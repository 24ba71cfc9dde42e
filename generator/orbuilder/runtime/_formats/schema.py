"""What several codecs need to know of descriptors and of values."""

from collections.abc import Callable
from functools import cache
from typing import Any, Final, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._registry.any_types import FULL_NAME
from .._upb import upb

K = TypeVar("K")
V = TypeVar("V")

_OWN_FORMS: Final = frozenset(
    {"Any", "Duration", "FieldMask", "ListValue", "Struct", "Timestamp", "Value", "wrapper"}
)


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


def own_form(descriptor: Descriptor) -> str:
    """The well-known name of a type that JSON does not write field by field, or else nothing."""
    name = well_known_name(descriptor)
    return name if name in _OWN_FORMS else ""


def is_message_set(descriptor: Any) -> bool:
    return bool(descriptor.extension_ranges and descriptor.GetOptions().message_set_wire_format)


@cache
def is_extendable(descriptor: Descriptor) -> bool:
    """Whether the type, or one inside it, has an extension range."""
    return any(each.extension_ranges for each in upb.reachable_types(descriptor))


def find_extension(extended: Descriptor, name: str) -> FieldDescriptor | None:
    if not FULL_NAME.fullmatch(name):
        return None
    try:
        extension: FieldDescriptor = extended.file.pool.FindExtensionByName(name)
    except KeyError:
        return None
    return extension if extension.containing_type is extended else None
