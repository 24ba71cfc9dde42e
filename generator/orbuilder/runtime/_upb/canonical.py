"""A message's hash: that of its wire format, in a form that equal messages share.

Equality ignores the order of unknown fields of different numbers, and how their varints are padded.
"""

from collections.abc import Iterable
from itertools import islice

from .. import _unknown
from .._registry import extension_pools
from . import upb, wire
from .nesting import BYTES_PER_LEVEL, levels
from .upb import Raw

_DISCARD_DEPTH = 60  # upb's DiscardUnknownFields gives up a little further down
_FIXED_SIZES = {wire.FIXED32: 4, wire.FIXED64: 8}


def hash_of(raw: Raw, is_recursive: bool) -> int:
    data = upb.serialize(raw, deterministic=True)
    known = upb.deep_copy(raw, None)
    upb.discard_unknown(known)
    if is_recursive and len(data) >= _DISCARD_DEPTH * BYTES_PER_LEVEL:
        for level in islice(levels(known), _DISCARD_DEPTH, None, _DISCARD_DEPTH):
            for message in level:
                upb.discard_unknown(message)
    if len(upb.serialize(known)) == len(data):
        return hash(data)
    return hash(_with_unknown_in_order(raw))


def _with_unknown_in_order(raw: Raw) -> bytes:
    copy = upb.deep_copy(extension_pools.reparsed(raw), None)
    messages = [message for level in levels(copy) for message in level]
    ordered = [(each, _in_order(_records(each))) for each in messages if _unknown.has_unknown(each)]
    for message in (copy, *(message for message, _ in ordered)):
        upb.discard_unknown(message)
    for message, data in ordered:
        upb.merge_bytes(message, data)
    return upb.serialize(copy, deterministic=True)


def _records(raw: Raw) -> Iterable[_unknown.UnknownField]:
    if upb.descriptor_of(raw).GetOptions().message_set_wire_format:
        return _unknown.unknown_of(raw)  # upb would give its items, not how they are written
    return upb.unknown_fields(raw)


def _in_order(fields: Iterable[_unknown.UnknownField]) -> bytes:
    """Highest number first, as upb writes extensions: loading one then seldom changes a hash."""
    parts = []
    for field in sorted(fields, key=lambda field: -field.field_number):
        number, kind, data = field.field_number, field.wire_type, field.data
        parts.append(wire.tag(number, kind))
        if kind == wire.VARINT:
            parts.append(wire.varint(data))
        elif kind == wire.LENGTH_DELIMITED:
            parts += wire.varint(len(data)), data
        elif kind == wire.START_GROUP:
            parts += _in_order(data), wire.tag(number, wire.END_GROUP)
        else:
            parts.append(data.to_bytes(_FIXED_SIZES[kind], "little"))
    return b"".join(parts)
