"""A builder's raw list or map, which may be edited while a loop goes over it.

A loop goes over a copy. A long field is copied only when its second item is asked for, so that
looking at the first costs nothing.
"""

from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf.message import Message

from .._upb.upb import Raw

COPIED_AT_ONCE = 256


class Live:
    """Clearing a field gives it a new container, so this one then keeps what it had."""

    __slots__ = ("raw",)

    def __init__(self, raw: Raw) -> None:
        self.raw = raw

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, key: Any) -> Any:
        return self.raw[key]

    def __contains__(self, key: object) -> bool:
        return key in self.raw


class LiveList(Live):
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        size = len(self.raw)
        return iter(self.raw[:]) if size <= COPIED_AT_ONCE else self._copy_late(size)

    def _copy_late(self, size: int) -> Iterator[Any]:
        if not self.raw:
            return
        first = self.raw[0]
        yield first
        items, start = self.raw[:], 1
        if isinstance(first, Message) and not (items and items[0] is first):
            start += len(items) - size  # the loop's body removed it, or inserted before it
        items = items[max(start, 0) : start + size - 1][::-1]
        while items:  # a message that nothing holds is faster to replace
            yield items.pop()


class LiveExtension(LiveList):
    """A repeated extension that is still empty. Older upbs set one as soon as it is looked at."""

    __slots__ = ("_find",)

    def __init__(self, find: Callable[[], Raw]) -> None:
        self._find = find

    def __getattr__(self, _: str) -> Raw:
        """Stands in for `raw` until the extension has an item."""
        if items := self._find():
            self.raw = items
        return items


class LiveMap(Live):
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self.raw)) if len(self.raw) <= COPIED_AT_ONCE else self._copy_late()

    def _copy_late(self) -> Iterator[Any]:
        first = next(iter(self.raw), None)
        if first is not None:
            yield first
            yield from [key for key in self.raw if key != first]
