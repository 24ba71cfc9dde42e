"""Class attributes that each message type gets on first use, which keeps imports quick."""

from collections.abc import Callable
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message_factory import GetMessageClass


class _PerType:
    def __init__(self, compute: Callable[[Any], object]) -> None:
        self._compute = compute

    def __set_name__(self, base: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, cls: Any) -> Any:
        view = cls._orb_view_class
        value = self._compute(cls._orb_message_class)
        if self._name not in vars(view):  # another thread may have been quicker
            setattr(view, self._name, value)
        return getattr(view, self._name)


def per_type(compute: Callable[[Any], object]) -> Any:
    """`compute` is given the message class. Its result goes on the view, for all three classes."""
    return _PerType(compute)


def find_descriptor(cls: Any) -> Descriptor:
    pool = cls._orb_file.package.pool
    try:
        descriptor: Descriptor = pool.FindMessageTypeByName(cls._orb_full_name)
    except KeyError:  # only a well-known type can be missing
        raise AttributeError(
            f"the installed protobuf has no {cls._orb_full_name}; upgrade it"
        ) from None
    return descriptor


def find_raw_class(cls: Any) -> type:
    return GetMessageClass(cls._orb_descriptor)


def make_live_class(cls: Any) -> type:
    """A view whose raw message is looked up at each read."""
    view = cls._orb_view_class

    def equal(self: Any, other: Any) -> object:
        """By value, with a message or with another such view."""
        return cls._orb_wrap(self._orb_raw) == other

    members = {
        "__eq__": equal,
        "__slots__": ("_orb_current",),
        "__module__": view.__module__,
        "__qualname__": view.__qualname__,
        "__reduce__": lambda self: cls._orb_wrap_copy(self._orb_raw).__reduce_ex__(0),
        "_orb_raw": property(lambda self: self._orb_current()),
    }
    return type(view.__name__, (view,), members)
