"""The getters' work. One getter serves a message and its builder, so each asks which it has.

Classes are typed loosely here on purpose: a field's type may come from another package that
carries its own copy of this runtime.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from .._upb import upb, wire
from .._upb.upb import Raw, has, new
from .live import LiveList, LiveMap
from .views import ConvertedList, MapView, MessageList, MessageMap, ScalarList

T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")


def text(value: str | bytes) -> str:
    """A string that was not validated when parsed. upb gives bytes if it is not UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="replace")


def utf8(value: str | bytes) -> bytes:
    return value.encode() if isinstance(value, str) else value


def view(owner: Any, raw: Raw, cls: type[T]) -> T:
    """A message inside `owner`, copied out if `owner` can still change."""
    message = new(cls)
    message._orb_raw = raw if owner._orb_frozen else upb.deep_copy(raw, None)
    result: T = message
    return result


def find_message(owner: Any, name: str, cls: type[T]) -> T | None:
    parent = owner._orb_raw
    if not has(parent, name):
        return None
    message = new(cls)
    raw = getattr(parent, name)
    message._orb_raw = raw if owner._orb_frozen else upb.deep_copy(raw, None)
    result: T = message
    return result


def get_message(owner: Any, name: str, cls: type[T]) -> T:
    parent = owner._orb_raw
    if has(parent, name):
        message = new(cls)
        raw = getattr(parent, name)
        message._orb_raw = raw if owner._orb_frozen else upb.deep_copy(raw, None)
    else:
        loose: Any = cls
        message = loose.get_default_instance()
    result: T = message
    return result


def scalar_list(owner: Any, name: str, items: Sequence[T]) -> Sequence[T]:
    result: ScalarList[T] = ScalarList()
    result._items = items if owner._orb_frozen else LiveList(items)
    return result


def converted_list(
    owner: Any, name: str, items: Sequence[V], convert: Callable[[V], T]
) -> Sequence[T]:
    result: ConvertedList[T] = ConvertedList()
    result._items = items if owner._orb_frozen else LiveList(items)
    result._convert = convert
    return result


def message_list(owner: Any, name: str, items: Raw, cls: type[T]) -> Sequence[T]:
    if not owner._orb_frozen:
        return converted_list(owner, name, items, _copier(cls))
    result: MessageList[T] = MessageList()
    result._items = items
    result._cls = cls
    return result


def _copier(cls: Any) -> Callable[[Raw], Any]:
    convert: Callable[[Raw], Any] = cls._orb_wrap_copy
    return convert


def scalar_map(owner: Any, name: str, entries: Mapping[K, V]) -> Mapping[K, V]:
    result: MapView[K, V] = MapView()
    result._entries = entries if owner._orb_frozen else LiveMap(entries)
    result._convert = None
    return result


def converted_map(
    owner: Any, name: str, entries: Mapping[K, V], convert: Callable[[V], T]
) -> Mapping[K, T]:
    result: MapView[K, T] = MapView()
    result._entries = entries if owner._orb_frozen else LiveMap(entries)
    result._convert = convert
    return result


def message_map(owner: Any, name: str, entries: Mapping[K, Raw], cls: type[T]) -> Mapping[K, T]:
    if not owner._orb_frozen:
        return converted_map(owner, name, entries, _copier(cls))
    result: MapView[K, T] = MessageMap()
    result._entries = entries
    result._convert = cls
    return result


def text_keys(owner: Any, name: str, entries: Mapping[str, V]) -> Mapping[str, V]:
    """The entries of a map whose string keys were not validated when parsed."""
    result: Any = _TextKeys(owner, name, entries)
    typed: Mapping[str, V] = result
    return typed


class _TextKeys:
    """upb lists a key that is not UTF-8 as bytes, and cannot look it up. This gives it as text."""

    __slots__ = ("_entries", "_found", "_is_frozen", "_name", "_parent")

    def __init__(self, owner: Any, name: str, entries: Raw) -> None:
        self._parent = owner._orb_raw
        self._is_frozen = owner._orb_frozen
        self._name = name
        self._entries = entries
        self._found: dict[str, Raw] | None = None

    def _is_detached(self) -> bool:
        return getattr(self._parent, self._name) is not self._entries

    def __len__(self) -> int:
        return len(list(iter(self))) if self._is_detached() else len(self._entries)

    def __iter__(self) -> Iterator[str]:
        if self._is_detached():  # only a message can be serialized, so such keys are out of reach
            return (key for key in self._entries if isinstance(key, str))
        return map(text, self._entries)

    def __contains__(self, key: Any) -> bool:
        if key in self._entries:
            return True
        return isinstance(key, str) and "\ufffd" in key and key in self._by_text()

    def __getitem__(self, key: str) -> Raw:
        return self._entries[key] if key in self._entries else self._by_text()[key]

    def _by_text(self) -> dict[str, Raw]:
        if self._found is None or not self._is_frozen:
            field = upb.descriptor_of(self._parent).fields_by_name[self._name]
            entries = [] if self._is_detached() else wire.parsed_entries(self._parent, field)
            self._found = {text(entry.key): entry.value for entry in entries}
        return self._found
