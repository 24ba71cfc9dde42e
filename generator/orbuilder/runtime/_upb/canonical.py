"""The one wire format that equal messages share. Hashes and pickles are made from it.

Equality ignores the order of unknown fields of different numbers, and how their varints are padded.
"""

from collections.abc import Iterable
from typing import Any

from . import upb, wire
from .nesting import levels
from .unknown_fields import drop_all_unknown, unknown_records
from .upb import Raw

_FIXED_SIZES = {wire.FIXED32: 4, wire.FIXED64: 8}


def canonical_bytes(raw: Raw) -> bytes:
    data = upb.serialize(raw, deterministic=True)
    known = upb.deep_copy(raw, None)
    drop_all_unknown(known, len(data))
    return data if len(upb.serialize(known)) == len(data) else _with_unknown_in_order(raw)


def _with_unknown_in_order(raw: Raw) -> bytes:
    copy = upb.deep_copy(raw, None)
    messages = [message for level in levels(copy) for message in level]
    ordered = [(each, _in_order(found)) for each in messages if (found := unknown_records(each))]
    for message, _ in ordered:
        upb.discard_unknown(message)
    for message, data in ordered:
        upb.merge_bytes(message, data)
    return upb.serialize(copy, deterministic=True)


def _in_order(fields: Iterable[Any]) -> bytes:
    parts = []
    for field in sorted(fields, key=lambda field: field.field_number):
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
