"""A message's own unknown fields, which upb can list but neither serialize nor drop alone."""

from itertools import islice
from typing import Any

from google.protobuf.empty_pb2 import Empty

from . import upb
from .nesting import BYTES_PER_LEVEL, deepest, levels
from .upb import Raw

_DISCARD_DEPTH = 60  # upb's DiscardUnknownFields gives up a little further down


def unknown_records(raw: Raw) -> tuple[Any, ...]:
    """As they are on the wire. For a message set, upb lists its items, and no other record."""
    if upb.descriptor_of(raw).GetOptions().message_set_wire_format:
        raw = upb.parse(Empty, _without_known(raw))
    return upb.unknown_fields(raw)


def has_unknown(raw: Raw) -> bool:
    return bool(unknown_records(raw))


def unknown_bytes(raw: Raw) -> bytes:
    return _without_known(raw) if has_unknown(raw) else b""


def _without_known(raw: Raw) -> bytes:
    rest = upb.deep_copy(raw, None)
    for field, _ in upb.list_fields(rest):
        upb.clear_field(rest, field)
    return upb.serialize(rest)


def drop_all_unknown(raw: Raw, size: int | None = None) -> None:
    """Drop unknown fields at any depth. `size` is the message's serialized size, if known."""
    upb.discard_unknown(raw)
    if deepest(upb.descriptor_of(raw)) < _DISCARD_DEPTH:
        return
    if (len(upb.serialize(raw)) if size is None else size) >= _DISCARD_DEPTH * BYTES_PER_LEVEL:
        for level in islice(levels(raw), _DISCARD_DEPTH, None, _DISCARD_DEPTH):
            for message in level:
                upb.discard_unknown(message)


def drop_unknown(raw: Raw) -> None:
    """Drop the message's own unknown fields, and keep those of the messages inside it."""
    if has_unknown(raw):
        # upb can only drop those of every level, so the inner ones are put back.
        inner = [message for level in list(levels(raw))[1:] for message in level]
        kept = [(message, unknown_bytes(message)) for message in inner if has_unknown(message)]
        for message in (raw, *(message for message, _ in kept)):
            upb.discard_unknown(message)
        for message, data in kept:
            upb.merge_bytes(message, data)
