"""A message's hash: that of its wire format, in a form that equal messages share.

Equality ignores the order of unknown fields of different numbers, and how their varints are padded.
"""

from collections.abc import Iterable
from itertools import islice

from . import _late, _raw, _unknown, _wire
from ._depth import BYTES_PER_LEVEL, levels
from ._raw import Raw

_DISCARD_DEPTH = 60  # upb's DiscardUnknownFields gives up a little further down
_FIXED_SIZES = {_wire.FIXED32: 4, _wire.FIXED64: 8}


def hash_of(raw: Raw, is_recursive: bool) -> int:
    data = _raw.serialize(raw, deterministic=True)
    known = _raw.deep_copy(raw, None)
    _raw.discard_unknown(known)
    if is_recursive and len(data) >= _DISCARD_DEPTH * BYTES_PER_LEVEL:
        for level in islice(levels(known), _DISCARD_DEPTH, None, _DISCARD_DEPTH):
            for message in level:
                _raw.discard_unknown(message)
    if len(_raw.serialize(known)) == len(data):
        return hash(data)
    return hash(_with_unknown_in_order(raw))


def _with_unknown_in_order(raw: Raw) -> bytes:
    copy = _raw.deep_copy(_late.reparsed(raw), None)
    messages = [message for level in levels(copy) for message in level]
    ordered = [(each, _in_order(_records(each))) for each in messages if _unknown.has_unknown(each)]
    for message in (copy, *(message for message, _ in ordered)):
        _raw.discard_unknown(message)
    for message, data in ordered:
        _raw.merge_bytes(message, data)
    return _raw.serialize(copy, deterministic=True)


def _records(raw: Raw) -> Iterable[_unknown.UnknownField]:
    if _raw.descriptor_of(raw).GetOptions().message_set_wire_format:
        return _unknown.unknown_of(raw)  # upb would give its items, not how they are written
    return _raw.unknown_fields(raw)


def _in_order(fields: Iterable[_unknown.UnknownField]) -> bytes:
    """Highest number first, as upb writes extensions: loading one then seldom changes a hash."""
    parts = []
    for field in sorted(fields, key=lambda field: -field.field_number):
        number, kind, data = field.field_number, field.wire_type, field.data
        parts.append(_wire.tag(number, kind))
        if kind == _wire.VARINT:
            parts.append(_wire.varint(data))
        elif kind == _wire.LENGTH_DELIMITED:
            parts += _wire.varint(len(data)), data
        elif kind == _wire.START_GROUP:
            parts += _in_order(data), _wire.tag(number, _wire.END_GROUP)
        else:
            parts.append(data.to_bytes(_FIXED_SIZES[kind], "little"))
    return b"".join(parts)
