"""The members of a `_pb2` message, each as an `AttributeError` that names its equivalent."""

from collections.abc import Iterable
from typing import NoReturn

EQUIVALENTS = {
    "ByteSize": "get_serialized_size()",
    "Clear": "a builder's clear()",
    "ClearExtension": "a builder's clear_extension(extension)",
    "ClearField": "replace(x=None), or a builder's clear_x() or clear_field(name)",
    "CopyFrom": "the message itself, which is immutable; to_builder(); or a builder's set_x(value)",
    "DESCRIPTOR": "get_descriptor(). For a library that needs a _pb2 message, use to_pb2()",
    "DiscardUnknownFields": "orbuilder.runtime.discard_unknown_fields(message)",
    "Extensions": "get_extension(extension), or a builder's set_extension(extension, value)",
    "FindInitializationErrors": "find_initialization_errors()",
    "FromString": "parse_from(data)",
    "HasExtension": "has_extension(extension)",
    "HasField": "`message.x is not None`, has_x() or has_field(name)",
    "IsInitialized": "is_initialized()",
    "ListFields": "get_all_fields()",
    "MergeFrom": "a builder's merge_from(other)",
    "MergeFromString": "a builder's merge_from(data)",
    "ParseFromString": "the class's parse_from(data), which returns a new message",
    "SerializePartialToString": "to_bytes(), after a builder's build_partial()",
    "SerializeToString": "to_bytes()",
    "SetInParent": "the parent builder's get_x_builder(), or set_x() with an empty message",
    "UnknownFields": "get_unknown_fields()",
    "WhichOneof": "the oneof's property, or get_x_case()",
}
_names: set[str] = set()


class _Habit:
    """Unlike a `__getattr__`, this slows no other attribute. A field of its name hides it."""

    def __init__(self, name: str, equivalent: str) -> None:
        self._name, self._equivalent = name, equivalent

    def __get__(self, instance: object, cls: type) -> NoReturn:
        raise AttributeError(
            f"{cls.__qualname__} has no attribute {self._name!r}, as it is not a _pb2 message. "
            f"Use {self._equivalent}."
        )


class Pb2Habits:
    """A base of every message and builder. Type checkers see none of these attributes."""

    __slots__ = ()

    def __dir__(self) -> Iterable[str]:
        return [name for name in super().__dir__() if name not in _names or hasattr(self, name)]


def add_habits(cls: type, **equivalents: str) -> None:
    """Make each name an `AttributeError` that says what to use instead."""
    _names.update(equivalents)
    for name, equivalent in equivalents.items():
        setattr(cls, name, _Habit(name, equivalent))


add_habits(Pb2Habits, **EQUIVALENTS)
