"""Extensions that were parsed before their module loaded, and so are still unknown fields.

Left there, one would read as unset, and would undo any edit at the next parse.
"""

from functools import cache

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError

from .. import _unknown
from .._upb import upb
from .._upb.upb import Raw


@cache
def can_hold_extensions(descriptor: Descriptor) -> bool:
    """Whether the type, or one inside it, has an extension range."""
    return any(each.extension_ranges for each in upb.reachable_types(descriptor))


def reparsed(raw: Raw) -> Raw:
    """The message as it would be parsed now, to be read only. Itself, if it would not parse."""
    if not can_hold_extensions(upb.descriptor_of(raw)):
        return raw
    try:
        return upb.parse(type(raw), upb.serialize(raw))
    except DecodeError:
        return raw


def adopt(raw: Raw) -> None:
    """Parse the message's own unknown fields again, in place."""
    data = bytes(_unknown.unknown_of(raw))
    upb.parse(type(raw), data)  # fail before anything is dropped
    _unknown.drop_unknown(raw)
    upb.merge_bytes(raw, data)


def holds_extension(raw: Raw) -> bool:
    """Whether one of the message's own unknown fields is an extension that is loaded now."""
    descriptor = upb.descriptor_of(raw)
    if not descriptor.extension_ranges or not (unknown := upb.unknown_fields(raw)):
        return False
    loaded = {field.number for field in descriptor.file.pool.FindAllExtensions(descriptor)}
    return any(field.field_number in loaded for field in unknown)


def adopt_before_merge(target: Raw, source: Raw) -> None:
    """Adopt wherever the merge will write, so that the target's values come first."""
    pending = [(target, source)] if can_hold_extensions(upb.descriptor_of(target)) else []
    for into, given in pending:
        if holds_extension(into):
            adopt(into)
        present = dict(upb.list_fields(into))
        for field, value in upb.list_fields(given):
            if field.message_type and not field.is_repeated and field in present:
                pending.append((present[field], value))
