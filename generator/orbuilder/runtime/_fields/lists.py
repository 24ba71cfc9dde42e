"""The handlers of repeated fields."""

from __future__ import annotations

import operator
import struct
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic

from google.protobuf.descriptor import FieldDescriptor

from .._registry.pools import SchemaFile
from .._requirements import PROTOBUF
from .._upb import upb, wire
from .._upb.upb import Raw, copy_from
from . import checks
from .handler import LARGE, Builder, Handler, MessageValues, Owner, ScalarValues, Self_, Value
from .singular import View
from .views import ListView, LiveListView

_UPB_TAKES_BOOL_FOR_INT = PROTOBUF < (7, 0)
_CHUNK = 4096
"""How many numbers are converted at a time, which keeps the temporary lists small."""


class List(Handler, Generic[Value]):
    """What all repeated fields share."""

    _size: Callable[[Raw], int]

    def _checked_items(self, owner: Owner, values: Any) -> Any:
        """The values in the form that `_extend` stores without fail."""
        raise NotImplementedError

    def _extend(self, raw: Raw, checked: Any) -> None:
        raise NotImplementedError

    def _view(self, owner: Owner, convert: Callable[[Raw], Any] | None) -> Sequence[Any]:
        view: ListView[Any] = ListView() if owner._orb_frozen else LiveListView()
        read = self._read
        view._items, view._convert = read(owner._orb_raw, self._name), convert
        return view

    def count(self, owner: Owner) -> int:
        return len(self._read(owner._orb_raw, self._name))

    def item(self, owner: Owner, index: int) -> Value:
        item: Value = self.get(owner)[operator.index(index)]
        return item

    def add_all(self, owner: Self_, values: Iterable[object]) -> Self_:
        target: Owner = owner
        if checked := self._checked_items(owner, values):
            self._extend(target._orb_raw, checked)
        return owner

    def set(self, owner: Self_, values: Iterable[object]) -> Self_:
        target: Owner = owner
        checked = self._checked_items(owner, values)
        self._clear(target._orb_raw, self._name)
        if checked:
            self._extend(target._orb_raw, checked)
        return owner

    def is_large(self, raw: Raw) -> bool:
        items = self._read(raw, self._name)
        return len(items) * 8 > LARGE or sum(map(self._size, items)) > LARGE


class ScalarList(ScalarValues[Value], List[Value]):
    """A list of numbers, bools, strings, bytes or enums."""

    numbers: ScalarList[int]
    utf8: ScalarList[bytes]

    def _set_value_type(self, value: FieldDescriptor, file: SchemaFile) -> None:
        super()._set_value_type(value, file)
        self._is_text = value.cpp_type == FieldDescriptor.CPPTYPE_STRING

    def get(self, owner: Owner) -> Sequence[Value]:
        return self._view(owner, self._convert)

    def set_item(self, owner: Self_, index: int, value: Value) -> Self_:
        target: Owner = owner
        checked = self._check(value, self.label)
        self._read(target._orb_raw, self._name)[operator.index(index)] = checked
        return owner

    def add(self, owner: Self_, value: Value) -> Self_:
        target: Owner = owner
        checked = self._check(value, self.label)
        self._read(target._orb_raw, self._name).append(checked)
        return owner

    def _checked_items(self, owner: Owner, values: Any) -> list[Raw]:
        if type(values) is not list:
            values = list(checks.items(values, self.label, self._is_text))
        items: list[Raw] = values
        if self._check is checks.string and _are_ascii(items):
            return items
        return [self._check(value, self.label) for value in items]

    def _extend(self, raw: Raw, checked: list[Raw]) -> None:
        self._read(raw, self._name).extend(checked)


class NumberList(ScalarList[Value]):
    """A list of numbers. They are checked in C, which is many times faster than one by one."""

    def _checked_items(self, owner: Owner, values: Any) -> Raw:
        """The same field of a scratch message, which upb copies at once."""
        if type(values) is not list and not _is_number_array(values):
            values = list(checks.items(values, self.label))
        if _UPB_TAKES_BOOL_FOR_INT and self._check in checks.INTEGERS:
            return super()._checked_items(owner, values)
        scratch = type(owner._orb_raw)()
        try:
            for start in range(0, len(values), _CHUNK):
                chunk = values[start : start + _CHUNK]
                self._append(scratch, chunk if type(chunk) is list else chunk.tolist())
        except Exception:
            pass  # our check says what is wrong, and keeps a secret out of it
        else:
            return self._read(scratch, self._name)
        return super()._checked_items(owner, values)

    def _append(self, scratch: Raw, numbers: list[Any]) -> None:
        if self._check is checks.float32:  # upb would make infinity of a float that is too large
            packed = struct.pack(f"<{len(numbers)}f", *numbers)
            upb.merge_bytes(scratch, wire.record(self.field.number, packed))
        else:
            self._read(scratch, self._name).extend(numbers)


def _are_ascii(values: list[Any]) -> bool:
    """Whether all are strings that need no further check. Joining them tests that at once."""
    try:
        return "".join(values).isascii()
    except TypeError:
        return False


def _is_number_array(values: Any) -> bool:
    interface = getattr(values, "__array_interface__", None)
    return interface is not None and interface["typestr"][1] in "iuf" and values.ndim == 1


class MessageList(MessageValues[Value, Builder], List[Value], Generic[Value, View, Builder]):
    """A list of messages or groups."""

    def get(self, owner: Owner) -> Sequence[Value]:
        return self._view(owner, self._wrap if owner._orb_frozen else self._wrap_copy)

    def views(self, owner: Owner) -> Sequence[View]:
        """The messages, or for a builder a view of each that copies nothing."""
        if owner._orb_frozen:
            return self._view(owner, self._wrap)
        return self._view(owner, lambda raw: self.cls._orb_live_view(lambda: raw))

    def view(self, owner: Owner, index: int) -> View:
        return self.views(owner)[operator.index(index)]

    def builders(self, owner: Owner) -> Sequence[Builder]:
        return self._view(owner, lambda raw: self._builder_of(owner, raw))

    def builder(self, owner: Owner, index: int) -> Builder:
        return self._builder_of(
            owner, self._read(owner._orb_raw, self._name)[operator.index(index)]
        )

    def _builder_of(self, owner: Owner, raw: Raw) -> Builder:
        builder = self._new_builder(owner)
        builder._orb_raw = raw
        result: Builder = builder
        return result

    def add_builder(self, owner: Owner, index: int | None) -> Builder:
        builder = self._new_builder(owner)
        items = self._read(owner._orb_raw, self._name)
        builder._orb_raw = items.add() if index is None else _insert_blank(items, index)
        result: Builder = builder
        return result

    def add(self, owner: Self_, *arguments: Any) -> Self_:
        """Takes a value to append, or an index and a value to insert."""
        if len(arguments) not in (1, 2):
            raise TypeError(f"{self.label}: expected a value, or an index and a value")
        target: Owner = owner
        raw, items = self._checked(owner, arguments[-1]), self._read(target._orb_raw, self._name)
        copy_from(items.add() if len(arguments) == 1 else _insert_blank(items, arguments[0]), raw)
        return owner

    def set_item(self, owner: Self_, index: int, value: object) -> Self_:
        target: Owner = owner
        raw, items = self._checked(owner, value), self._read(target._orb_raw, self._name)
        index = operator.index(index)
        # Removing and inserting moves every later item, so it is done only to detach a sub-builder.
        old, unshared = items[index], object()
        if sys.getrefcount(old) <= sys.getrefcount(unshared):
            upb.clear_all(old)
            copy_from(old, raw)
        else:
            del items[index]
            copy_from(_insert_blank(items, index if index >= 0 else index + len(items) + 1), raw)
        return owner

    def remove(self, owner: Self_, index: int) -> Self_:
        target: Owner = owner
        del self._read(target._orb_raw, self._name)[operator.index(index)]
        return owner

    def _checked_items(self, owner: Owner, values: Any) -> list[Raw]:
        given = values if type(values) is list else checks.items(values, self.label)
        return [self._checked(owner, value) for value in given]

    def _extend(self, raw: Raw, checked: list[Raw]) -> None:
        items = self._read(raw, self._name)
        for item in checked:
            copy_from(items.add(), item)


def _insert_blank(items: Raw, index: int) -> Raw:
    """Insert an empty message. Unlike a list, this refuses an index that is out of range."""
    size, index = len(items), operator.index(index)
    if not -size <= index <= size:
        raise IndexError(f"cannot insert at index {index} in a list of {size}")
    if index < 0:
        index += size
    blank = items.add()
    del items[-1]
    items.insert(index, blank)
    return items[index]
