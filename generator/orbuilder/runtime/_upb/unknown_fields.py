"""A message's own unknown fields, which upb can list but neither serialize nor drop alone."""

from . import upb
from .nesting import levels
from .upb import Raw


def has_unknown(raw: Raw) -> bool:
    return bool(upb.unknown_fields(raw))


def unknown_bytes(raw: Raw) -> bytes:
    if not has_unknown(raw):
        return b""
    rest = upb.deep_copy(raw, None)
    for field, _ in upb.list_fields(rest):
        upb.clear_field(rest, field)
    return upb.serialize(rest)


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
