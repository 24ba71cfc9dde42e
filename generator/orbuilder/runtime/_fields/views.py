"""Read-only views of repeated and map fields.

A view is made on every read of such a field, so the classes have no `__init__`: whoever makes
one fills its slots, which takes half the time.
"""

import math
import operator
import sys
from abc import abstractmethod
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any, TypeVar, overload

from .._upb.upb import Raw, new
from .live import Live

T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")

# For a field shorter than this, making a list costs less than running a generator, or than the
# IndexError with which upb ends an iteration.
_SHORT = 32


def _comparable(items: Iterable[Any]) -> list[Any]:
    """A list compares by identity first, so with one object for every NaN they are all equal."""
    return [math.nan if type(item) is float and item != item else item for item in items]


class ListView(Sequence[T]):
    """A repeated field."""

    __slots__ = ("_items",)
    _items: Raw

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        items: Sequence[T] = self._items
        return iter(items[:] if len(items) < _SHORT else items)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | ListView):
            return NotImplemented
        return len(self) == len(other) and _comparable(self) == _comparable(other)

    def __hash__(self) -> int:
        if isinstance(self._items, Live):
            raise TypeError("a builder's list changes with the builder, so it is unhashable")
        return hash(tuple(_comparable(self)))

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class ScalarList(ListView[T]):
    __slots__ = ()

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if type(index) is slice:
            return fixed_list(self._items[index])
        item: T = self._items[index]
        return item

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Only NumPy calls this, so it is loaded. The array is always a copy."""
        if copy is False:
            raise ValueError("a repeated field cannot become an array without a copy")
        items = self._items
        raw = items.raw if isinstance(items, Live) else items
        return sys.modules["numpy"].asarray(raw, dtype)


class _ConvertingList(ListView[T]):
    __slots__ = ()

    @abstractmethod
    def _item(self, raw: Raw) -> T: ...

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return fixed_list(list(map(self._item, self._items[index])))
        return self._item(self._items[index])


class ConvertedList(_ConvertingList[T]):
    __slots__ = ("_convert",)
    _convert: Callable[[Raw], T]

    def _item(self, raw: Raw) -> T:
        return self._convert(raw)

    def __iter__(self) -> Iterator[T]:
        return map(self._convert, super().__iter__())


class MessageList(_ConvertingList[T]):
    """The messages of an immutable message."""

    __slots__ = ("_cls",)
    _cls: Any

    def _item(self, raw: Raw) -> T:
        message = new(self._cls)
        message._orb_raw = raw
        item: T = message
        return item

    def __iter__(self) -> Iterator[T]:
        cls, items = self._cls, self._items
        if len(items) >= _SHORT:
            return _wrapped(items, cls)
        messages = []
        for raw in items[:]:
            message = new(cls)
            message._orb_raw = raw
            messages.append(message)
        return iter(messages)


def _wrapped(items: Raw, cls: type[T]) -> Iterator[T]:
    for raw in items:
        message = new(cls)
        message._orb_raw = raw
        yield message


def fixed_list(items: list[T]) -> Sequence[T]:
    view: ScalarList[T] = ScalarList()
    view._items = items
    return view


class MapView(Mapping[K, V]):
    """A map field. It never indexes the raw map with an absent key, as that would insert it."""

    __slots__ = ("_convert", "_entries")
    _entries: Raw
    _convert: Callable[[Raw], V] | None

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[K]:
        keys: Iterator[K] = iter(self._entries)
        return keys

    def __contains__(self, key: Any) -> bool:
        entries = self._entries
        try:
            if isinstance(key, str):
                return key in entries
            # upb would take bytes for the string that they spell, and any number for a bool.
            number = int(operator.index(key))
            return number in entries and (len(entries) > 2 or number in set(entries))
        except (TypeError, ValueError, OverflowError):  # of another type, or out of range
            return False

    def __getitem__(self, key: K) -> V:
        if key not in self:
            raise KeyError(key)
        raw = self._entries[int(key) if isinstance(key, bool) else key]
        value: V = raw if self._convert is None else self._convert(raw)
        return value

    def items(self) -> ItemsView[K, V]:
        items: _Items[K, V] = _Items()
        items._mapping = self
        return items

    def values(self) -> ValuesView[V]:
        return _Values(self)

    def __hash__(self) -> int:
        if isinstance(self._entries, Live):
            raise TypeError("a builder's map changes with the builder, so it is unhashable")
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return repr(dict(sorted(self.items())))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self.items()),)


class MessageMap(MapView[K, V]):
    """The map of messages of an immutable message. Here `_convert` is their class."""

    __slots__ = ()

    def __getitem__(self, key: K) -> V:
        entries = self._entries
        try:
            is_there = type(key) is str and key in entries
        except (TypeError, ValueError):
            is_there = False
        if not is_there and key not in self:
            raise KeyError(key)
        message = new(self._convert)
        message._orb_raw = entries[int(key) if isinstance(key, bool) else key]
        value: V = message
        return value

    def items(self) -> ItemsView[K, V]:
        items: _MessageItems[K, V] = _MessageItems()
        items._mapping = self
        return items


class _Items(ItemsView[K, V]):
    __slots__ = ()
    __init__ = object.__init__
    _mapping: MapView[K, V]

    def __iter__(self) -> Iterator[tuple[K, V]]:
        entries, convert = self._mapping._entries, self._mapping._convert
        for key in entries:
            if key in entries:  # a loop over a builder's map may remove entries
                yield key, entries[key] if convert is None else convert(entries[key])


class _MessageItems(_Items[K, V]):
    __slots__ = ()

    def __iter__(self) -> Iterator[tuple[K, V]]:
        mapping = self._mapping
        entries, cls = mapping._entries, mapping._convert
        if len(entries) >= _SHORT:
            return ((key, mapping[key]) for key in entries)
        pairs = []
        for key in entries:
            message = new(cls)
            message._orb_raw = entries[key]
            pairs.append((key, message))
        return iter(pairs)


class _Values(ValuesView[V]):
    __slots__ = ()
    _mapping: MapView[Any, V]

    def __iter__(self) -> Iterator[V]:
        return map(operator.itemgetter(1), self._mapping.items())
