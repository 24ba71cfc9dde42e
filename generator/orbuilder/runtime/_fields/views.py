"""Read-only views of repeated and map fields.

A view is made on every read of such a field, so the classes have no `__init__`: the field's
handler fills their slots, which takes half the time. `_convert` turns what upb holds into what
the user gets, or is `None` if the two are the same.
"""

import math
import operator
import sys
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any, TypeVar, overload

from .._upb.upb import Raw

T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")

# Below this length, copying the items costs less than the IndexError that ends upb's iterator.
_SHORT = 32
_REPR_ROOM = 3000
"""The characters after which a `repr` shows no more items."""


def _comparable(items: Iterable[Any]) -> list[Any]:
    """A list compares by identity first, so with one object for every NaN they are all equal."""
    return [math.nan if type(item) is float and item != item else item for item in items]


def _short_repr(value: object) -> str:
    if not isinstance(value, str | bytes) or len(value) <= _REPR_ROOM:
        return repr(value)
    unit = "characters" if isinstance(value, str) else "bytes"
    return f"{value[:_REPR_ROOM]!r} + <{len(value) - _REPR_ROOM} more {unit}>"


def _first_items(items: Iterable[str], count: int) -> str:
    """Those that there is room for, and the number of the others, which are not read."""
    shown, size = [], 0
    for item in items:
        shown.append(item)
        size += len(f", {item}")
        if size > _REPR_ROOM and (left := count - len(shown)):
            shown.append(f"<{left} more item{'s' * (left > 1)}>")
            break
    return ", ".join(shown)


class ListView(Sequence[T]):
    """A repeated field of a message."""

    __slots__ = ("_convert", "_items")
    _items: Raw
    _convert: Callable[[Raw], T] | None

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        found: T = self._items[index]
        convert = self._convert
        if type(index) is not slice:
            return found if convert is None else convert(found)
        part: ListView[T] = ListView()
        items: Any = found
        part._items, part._convert = items if convert is None else list(map(convert, items)), None
        return part

    def __iter__(self) -> Iterator[T]:
        items, convert = self._items, self._convert
        if len(items) < _SHORT:
            items = items[:]
        return iter(items) if convert is None else map(convert, items)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Only NumPy calls this, so it is loaded. The array is always a copy."""
        if copy is False:
            raise ValueError("a repeated field cannot become an array without a copy")
        items = self._items if self._convert is None else list(self)
        return sys.modules["numpy"].asarray(items, dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | ListView):
            return NotImplemented
        return len(self) == len(other) and _comparable(self) == _comparable(other)

    def __hash__(self) -> int:
        return hash(tuple(_comparable(self)))

    def __repr__(self) -> str:
        items = (_short_repr(self[index]) for index in range(len(self)))
        return f"[{_first_items(items, len(self))}]"

    def __str__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class LiveListView(ListView[T]):
    """A repeated field of a builder. A loop goes over a copy, so its body may edit the field."""

    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        return iter(self[:])

    def __reversed__(self) -> Iterator[T]:
        return iter(self[::-1])

    def __hash__(self) -> int:
        raise TypeError("a builder's list changes with the builder, so it is unhashable")


class MapView(Mapping[K, V]):
    """A map field of a message. It never indexes upb's map with an absent key, which inserts it."""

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
        if not self.__contains__(key):
            raise KeyError(key)
        found: V = self._entries[int(key) if isinstance(key, bool) else key]
        convert = self._convert
        return found if convert is None else convert(found)

    def _pairs(self) -> Iterator[tuple[K, V]]:
        entries, convert = self._entries, self._convert
        for key in entries:
            yield key, entries[key] if convert is None else convert(entries[key])

    def items(self) -> ItemsView[K, V]:
        items: _Items[K, V] = _Items()
        items._mapping = self
        return items

    def values(self) -> ValuesView[V]:
        return _Values(self)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def _sorted_pairs(self) -> Iterator[tuple[K, V]]:
        keys: Iterable[Any] = self
        return ((key, self[key]) for key in sorted(keys))

    def __repr__(self) -> str:
        items = (f"{_short_repr(key)}: {_short_repr(value)}" for key, value in self._sorted_pairs())
        return f"{{{_first_items(items, len(self))}}}"

    def __str__(self) -> str:
        return repr(dict(self._sorted_pairs()))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self._sorted_pairs()),)


class LiveMapView(MapView[K, V]):
    """A map field of a builder. A loop goes over a copy, so its body may edit the field."""

    __slots__ = ()

    def __iter__(self) -> Iterator[K]:
        return iter(list(self._entries))

    def _pairs(self) -> Iterator[tuple[K, V]]:
        return iter(list(super()._pairs()))

    def __hash__(self) -> int:
        raise TypeError("a builder's map changes with the builder, so it is unhashable")


class _Items(ItemsView[K, V]):
    __slots__ = ()
    __init__ = object.__init__
    _mapping: MapView[K, V]

    def __iter__(self) -> Iterator[tuple[K, V]]:
        return self._mapping._pairs()


class _Values(ValuesView[V]):
    __slots__ = ()
    _mapping: MapView[Any, V]

    def __iter__(self) -> Iterator[V]:
        return map(operator.itemgetter(1), self._mapping._pairs())
