"""The handlers of map fields."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from .._registry.pools import SchemaFile
from .._upb import nesting, wire
from .._upb.invalid_utf8 import TextKeys
from .._upb.upb import Raw, copy_from
from . import checks
from .handler import LARGE, Builder, Handler, MessageValues, Owner, ScalarValues, Self_, Value
from .views import LiveMapView, MapView

Key = TypeVar("Key")


class Map(Handler, Generic[Key, Value]):
    """What all maps share."""

    _size: Callable[[Raw], int]

    def __init__(self, field: FieldDescriptor, label: str, file: SchemaFile) -> None:
        super().__init__(field, label, file)
        entry: Any = field.message_type
        key = entry.fields_by_name["key"]
        self._check_key = checks.scalar_check(key)
        self._keys_may_be_bytes = wire.may_be_invalid_utf8(key)

    def _checked(self, owner: Owner, value: Any) -> Raw:
        raise NotImplementedError

    def _store(self, entries: Raw, key: Key, checked: Raw) -> None:
        raise NotImplementedError

    def _view(self, owner: Owner, convert: Callable[[Raw], Value] | None) -> Mapping[Key, Value]:
        view: MapView[Key, Value] = MapView() if owner._orb_frozen else LiveMapView()
        if self._keys_may_be_bytes:
            view._entries = TextKeys(owner._orb_raw, self._name, owner._orb_frozen)
        else:
            view._entries = getattr(owner._orb_raw, self._name)
        view._convert = convert
        return view

    def count(self, owner: Owner) -> int:
        return len(getattr(owner._orb_raw, self._name))

    def contains(self, owner: Owner, key: Key) -> bool:
        return key in self._view(owner, None)

    def put(self, owner: Self_, key: Key, value: object) -> Self_:
        target: Owner = owner
        key, checked = self._check_key(key, self.label), self._checked(owner, value)
        self._store(getattr(target._orb_raw, self._name), key, checked)
        return owner

    def put_all(self, owner: Self_, values: Mapping[Key, object], *, clear: bool = False) -> Self_:
        target: Owner = owner
        pairs = [
            (self._check_key(key, self.label), self._checked(owner, value))
            for key, value in checks.entries(values, self.label)
        ]
        if clear:
            self._clear(target._orb_raw, self._name)
        entries = getattr(target._orb_raw, self._name)
        for key, checked in pairs:
            self._store(entries, key, checked)
        return owner

    def set(self, owner: Self_, values: Mapping[Key, object]) -> Self_:
        return self.put_all(owner, values, clear=True)

    def remove(self, owner: Self_, key: Key) -> Self_:
        target: Owner = owner
        key, entries = self._check_key(key, self.label), getattr(target._orb_raw, self._name)
        if key in entries:
            del entries[key]
        return owner

    def is_large(self, raw: Raw) -> bool:
        entries = (
            TextKeys(raw, self._name, True) if self._keys_may_be_bytes else getattr(raw, self._name)
        )
        if len(entries) * 8 > LARGE:
            return True
        return sum(len(str(key)) + self._size(entries[key]) for key in entries) > LARGE


class ScalarMap(ScalarValues[Value], Map[Key, Value], Generic[Key, Value]):
    """A map to numbers, bools, strings, bytes or enums."""

    numbers: ScalarMap[Key, int]

    def get(self, owner: Owner) -> Mapping[Key, Value]:
        return self._view(owner, self._convert)

    def _checked(self, owner: Owner, value: Any) -> Raw:
        if len(owner._orb_path) == nesting.READ_DEPTH:  # an entry is one level more
            raise nesting.too_deep()
        return self._check(value, self.label)

    def _store(self, entries: Raw, key: Key, checked: Raw) -> None:
        entries[key] = checked


class MessageMap(MessageValues[Value, Builder], Map[Key, Value], Generic[Key, Value, Builder]):
    """A map to messages."""

    def get(self, owner: Owner) -> Mapping[Key, Value]:
        return self._view(owner, self._wrap if owner._orb_frozen else self._wrap_copy)

    def builder(self, owner: Owner, key: Key) -> Builder:
        """The sub-builder of the key's value, which is added if it is missing."""
        key, builder = self._check_key(key, self.label), self._new_builder(owner)
        builder._orb_raw = getattr(owner._orb_raw, self._name)[key]
        result: Builder = builder
        return result

    def _store(self, entries: Raw, key: Key, checked: Raw) -> None:
        if key in entries:
            del entries[key]
        copy_from(entries[key], checked)
