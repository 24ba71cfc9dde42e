"""Reading and writing an extension in the way that `getattr` and its like serve a field.

Each function takes the extension from the pool that declares it, and finds the message's own.
"""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from . import upb
from .upb import Raw


def find(raw: Raw, extension: FieldDescriptor) -> Any:
    """The same extension in the message's pool, or `None` if that pool lacks it."""
    extended = upb.descriptor_of(raw)
    try:
        own = extended.file.pool.FindExtensionByNumber(extended, extension.number)
    except KeyError:
        return None
    return own if (own.full_name, own.type) == (extension.full_name, extension.type) else None


def has(raw: Raw, extension: FieldDescriptor) -> bool:
    own = find(raw, extension)
    if extension.is_repeated:
        return any(field is own for field, _ in upb.list_fields(raw))
    return upb.has_extension(raw, own)


def read(raw: Raw, extension: FieldDescriptor) -> Raw:
    if extension.is_repeated and not has(raw, extension):
        return _UnsetList(raw, extension)
    return upb.extensions_of(raw)[find(raw, extension)]


def write(raw: Raw, extension: FieldDescriptor, value: object) -> None:
    upb.extensions_of(raw)[find(raw, extension)] = value


def clear(raw: Raw, extension: FieldDescriptor) -> None:
    upb.clear_extension(raw, find(raw, extension))


class _UnsetList:
    """A repeated extension with no items yet. protobuf 6 sets one as soon as it is looked at."""

    def __init__(self, raw: Raw, extension: FieldDescriptor) -> None:
        self._raw, self._extension = raw, extension
        self._items: Raw = []

    def _current(self) -> Raw:
        if not self._items and has(self._raw, self._extension):
            self._items = read(self._raw, self._extension)
        return self._items

    def __len__(self) -> int:
        return len(self._current())

    def __iter__(self) -> Iterator[Raw]:
        items: Iterator[Raw] = iter(self._current())
        return items

    def __getitem__(self, index: Any) -> Raw:
        return self._current()[index]

    def __setitem__(self, index: Any, value: Raw) -> None:
        self._current()[index] = value

    def __getattr__(self, method: str) -> Any:
        """`append`, `extend` or `add`, which are meant to set the extension."""
        if method.startswith("_"):
            raise AttributeError(method)
        return getattr(upb.extensions_of(self._raw)[find(self._raw, self._extension)], method)
