"""Reading proto2 strings that are not UTF-8, which upb gives as bytes."""

from collections.abc import Iterator
from typing import Any

from . import upb, wire
from .upb import Raw


def text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")


def utf8(value: str | bytes) -> bytes:
    return value.encode() if isinstance(value, str) else value


class TextKeys:
    """A raw map whose keys all read as text. upb cannot look up a key that is not UTF-8."""

    __slots__ = ("_entries", "_found", "_is_frozen", "_name", "_parent")

    def __init__(self, parent: Raw, name: str, is_frozen: bool) -> None:
        self._parent = parent
        self._name = name
        self._is_frozen = is_frozen
        self._entries = getattr(parent, name)
        self._found: dict[str, Raw] | None = None

    def _is_detached(self) -> bool:
        return getattr(self._parent, self._name) is not self._entries

    def __len__(self) -> int:
        return len(list(iter(self))) if self._is_detached() else len(self._entries)

    def __iter__(self) -> Iterator[str]:
        if self._is_detached():  # such a key's value can be found only by serializing the parent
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
