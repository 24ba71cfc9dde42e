"""Fields that a message carries and its schema does not declare."""

from collections.abc import Sequence
from typing import Any, Protocol, overload

from google.protobuf.empty_pb2 import Empty

from ._typing import pickled_by_public_name
from ._upb import upb, wire
from ._upb.unknown_fields import unknown_bytes

_MOST_SHOWN = 10


class UnknownField(Protocol):
    @property
    def field_number(self) -> int: ...
    @property
    def wire_type(self) -> int: ...
    @property
    def data(self) -> Any:
        """An `int`, `bytes`, or for a group its own unknown fields."""


@pickled_by_public_name
class UnknownFields(Sequence[UnknownField]):
    """An immutable list of unknown fields, in the order that they were read."""

    __slots__ = ("_data", "_fields")

    def __init__(self, data: bytes = b"") -> None:
        self._data = bytes(data)
        self._fields: tuple[UnknownField, ...] = upb.unknown_fields(upb.parse(Empty, data))

    def __len__(self) -> int:
        return len(self._fields)

    @overload
    def __getitem__(self, index: int) -> UnknownField: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[UnknownField]: ...
    def __getitem__(self, index: int | slice) -> UnknownField | Sequence[UnknownField]:
        return self._fields[index]

    def __bytes__(self) -> bytes:
        return self._data

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, UnknownFields) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._data)

    def __reduce__(self) -> tuple[Any, ...]:
        return UnknownFields, (self._data,)

    def __repr__(self) -> str:
        return f"<UnknownFields: {numbers_and_sizes(self._fields) or 'none'}>"


def numbers_and_sizes(fields: Sequence[UnknownField]) -> str:
    """All that may be shown of unknown fields, since a newer schema may mark them as secret."""
    shown = [f"{field.field_number} ({_size(field)})" for field in fields[:_MOST_SHOWN]]
    more = [f"and {len(fields) - _MOST_SHOWN} more"] if len(fields) > _MOST_SHOWN else []
    return ", ".join(shown + more)


def _size(field: UnknownField) -> str:
    if field.wire_type == wire.VARINT:
        count = len(wire.varint(field.data))
    else:
        count = {wire.FIXED32: 4, wire.FIXED64: 8}.get(field.wire_type) or len(field.data)
    return (
        f"{count} {'field' if field.wire_type == wire.START_GROUP else 'byte'}{'s' * (count != 1)}"
    )


def unknown_of(raw: upb.Raw) -> UnknownFields:
    return UnknownFields(unknown_bytes(raw))
