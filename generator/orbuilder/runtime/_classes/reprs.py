"""The `repr` of a message or builder: a constructor call of bounded length, without secrets.

The call is built as an outline. It grows by one part at a time, outer fields and early items
first, until it is whole or long enough. So the rest of a large message is never read.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from .. import _unknown
from .._registry import any_types, extension_pools, secrets
from .._upb import upb, wire
from .._upb.upb import Raw

_ROOM = 3000
"""The characters that the parts may take."""
_ROOM_FOR_COUNT = len(", <1000 more fields>")
_SHORT_STRING = 60
"""A longer string is cut to this, unless there is room left for all of it."""
_MOST_BYTES_READ = 1 << 20
"""upb copies a string to show even its length. Past this, lists and maps show one item."""
_MOST_KEYS_SORTED = 1000


@dataclass
class _Part:
    """A value. It is a message, list or map if it has a `closer`, and else `text` is all of it."""

    text: str
    closer: str = ""
    label: str = ""
    """A field's keyword, or the `repr` of an entry's key."""
    noun: str = ""
    """What its parts are called."""
    missing: int = 0
    """How many of its parts are not shown."""
    rest: Iterator[_Part] = field(default_factory=lambda: iter(()))
    shown: list[_Part] = field(default_factory=list)
    whole_text: str = ""
    """For a string that is cut, and might fit."""

    def parts(self) -> list[_Part]:
        """Those that are shown, and then the count of the others."""
        more = f"{self.missing} more" if self.shown else self.missing
        note = _Part(f"<{more} {self.noun}{'s' * (self.missing > 1)}>")
        return [*self.shown, note] if self.missing else self.shown

    def prefix(self, part: _Part) -> str:
        return part.label and part.label + (": " if self.closer == "}" else "=")

    def __repr__(self) -> str:
        inner = [self.prefix(part) + part.__repr__() for part in self.parts()]
        return f"{self.text}{', '.join(inner)}{self.closer}"


class _Reader:
    """Makes the parts of raw messages, each only when it is asked for."""

    def __init__(self, class_of: Callable[[Any], Any]) -> None:
        self.bytes_read = 0
        self._class_of = class_of

    def message(self, raw: Raw, cls: Any = None) -> _Part:
        cls = cls or self._class_of(upb.descriptor_of(raw))
        if upb.descriptor_of(raw).extension_ranges and upb.unknown_fields(raw):
            raw = extension_pools.reparsed(raw)
        fields = sorted(upb.list_fields(raw), key=lambda pair: pair[0].number)
        self.bytes_read += sum(len(v) for _, v in fields if isinstance(v, str | bytes))
        unknown = upb.unknown_fields(raw)
        parts = self._fields(raw, cls, fields, unknown)
        size = len(fields) + bool(unknown)
        return _Part(f"{cls.__qualname__}(", ")", noun="field", missing=size, rest=parts)

    def _fields(
        self, raw: Raw, cls: Any, fields: list[tuple[FieldDescriptor, Any]], unknown: Any
    ) -> Iterator[_Part]:
        keywords = {name: keyword for keyword, name in cls._orb_renamed.items()}
        for each, value in fields:
            if secrets.is_secret(each):
                part = _Part(secrets.REDACTED)
            elif each.full_name == f"{any_types.ANY}.value":
                part = self._payload(raw, len(value))
            elif entry := upb.map_entry(each):
                entries = self._entries(raw, each, entry[1])
                part = _Part("{", "}", noun="item", missing=len(value), rest=entries)
            elif each.is_repeated:
                items = self._items(each, value)
                part = _Part("[", "]", noun="item", missing=len(value), rest=items)
            else:
                part = self._value(each, value)
            name = f"[{each.full_name}]" if each.is_extension else each.name
            part.label = keywords.get(name, name)
            yield part
        if unknown:
            yield _Part(f"<unknown fields: {_unknown.numbers_and_sizes(unknown)}>")

    def _items(self, of: FieldDescriptor, items: Raw) -> Iterator[_Part]:
        return (self._value(of, items[index]) for index in range(len(items)))

    def _entries(self, raw: Raw, of: FieldDescriptor, values: FieldDescriptor) -> Iterator[_Part]:
        entries = upb.value_of(raw, of)
        keys = list(islice(entries, _MOST_KEYS_SORTED))
        are_text = not any(isinstance(key, bytes) for key in keys)
        pairs = ((k, entries[k]) for k in sorted(keys)) if are_text else wire.map_items(raw, of)
        for key, value in pairs:
            part, shown_key = self._value(values, value), _scalar(key, is_text=True)
            part.label = shown_key.whole_text or shown_key.text
            yield part

    def _value(self, of: FieldDescriptor, value: Any) -> _Part:
        if of.message_type:
            return self.message(value)
        if of.enum_type:
            member = self._class_of(of.enum_type).for_number(value)
            return _Part(f"<UNRECOGNIZED {value}>" if member is None else repr(member))
        if isinstance(value, str | bytes):
            self.bytes_read += len(value)
        return _scalar(value, is_text=of.type == FieldDescriptor.TYPE_STRING)

    def _payload(self, any_raw: Raw, size: int) -> _Part:
        """The bytes of an `Any` are never shown, but the message that they stand for is."""
        payload = secrets.read_payload(any_raw) if size <= _MOST_BYTES_READ else None
        if payload is None:
            return _Part(f"<{size} bytes>")
        inner = self.message(payload)
        return _Part("bytes(", ")", noun="message", missing=1, rest=iter([inner]))


def _scalar(value: Any, is_text: bool) -> _Part:
    if is_text and isinstance(value, bytes):  # proto2 allows a string that is not UTF-8
        value = value.decode(errors="replace")
    if not isinstance(value, str | bytes) or len(value) <= 2 * _SHORT_STRING:
        return _Part(repr(value))
    note = f"<{len(value) - _SHORT_STRING} more {'characters' if is_text else 'bytes'}>"
    whole = repr(value) if len(value) < _ROOM else ""
    return _Part(f"{value[:_SHORT_STRING]!r} + {note}", whole_text=whole)


def _outline(owner: Any) -> _Part:
    reader, order, room = _Reader(owner._orb_file.resolve), count(), _ROOM
    root = reader.message(owner._orb_raw, type(owner))
    # A part's rank is its depth plus its index in each list or map on the way to it.
    growing = [(0, next(order), root)] if root.missing else []
    cut_strings = []
    while growing:
        rank, place, parent = heapq.heappop(growing)
        is_collection = parent.closer != ")"
        if is_collection and parent.shown and reader.bytes_read > _MOST_BYTES_READ:
            continue
        if (part := next(parent.rest, None)) is None:  # a map with more keys than were sorted
            continue
        cost = len(f", {parent.prefix(part)}{part.text}{part.closer}")
        cost += _ROOM_FOR_COUNT * (bool(part.missing) - (parent.missing == 1))
        if cost > room:
            continue
        room -= cost
        parent.shown.append(part)
        parent.missing -= 1
        if parent.missing:
            heapq.heappush(growing, (rank + is_collection, place, parent))
        if part.missing:
            heapq.heappush(growing, (rank + 1, next(order), part))
        if part.whole_text:
            cut_strings.append(part)
    for part in cut_strings:
        if (cost := len(part.whole_text) - len(part.text)) <= room:
            part.text, room = part.whole_text, room - cost
    return root


def as_repr(owner: Any) -> str:
    return repr(_outline(owner))


def print_for_ipython(owner: Any, printer: Any) -> None:
    """`printer` is IPython's `RepresentationPrinter`, which breaks the lines that are too long."""
    _print(_outline(owner), printer)


def _print(part: _Part, printer: Any) -> None:
    with printer.group(4, part.text):
        for index, inner in enumerate(part.parts()):
            printer.text("," if index else "")
            printer.breakable(" " if index else "")
            printer.text(part.prefix(inner))
            _print(inner, printer)
    printer.text(part.closer)


def arguments_for_rich(owner: Any) -> list[tuple[str | None, object]]:
    """What `__rich_repr__` gives: each keyword with a stand-in for its value."""
    return _rich_arguments(_outline(owner))


def _rich_arguments(call: _Part) -> list[tuple[str | None, object]]:
    return [(part.label or None, _rich_value(part)) for part in call.parts()]


def _rich_value(part: _Part) -> object:
    """rich indents only built-in collections, and calls that are named after their class."""
    if part.closer == "]":
        return [_rich_value(item) for item in part.parts()]
    if part.closer == "}":
        return {_Text(item.label or "..."): _rich_value(item) for item in part.parts()}
    if part.closer == ")":
        arguments = _rich_arguments(part)
        return type(part.text[:-1], (), {"__rich_repr__": lambda _: arguments})()
    return _Text(part.text)


class _Text:
    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text
