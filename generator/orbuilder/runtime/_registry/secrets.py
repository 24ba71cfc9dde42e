"""Fields marked `debug_redact`, whose values must stay out of logs and errors."""

from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from . import any_types

REDACTED = "[REDACTED]"


@cache
def is_secret(field: FieldDescriptor) -> bool:
    return bool(field.has_options and field.GetOptions().debug_redact)


@cache
def may_hold_secrets(descriptor: Descriptor) -> bool:
    """An extension or an `Any` can bring one in."""
    return any(
        each.extension_ranges or each.full_name == any_types.ANY or any(map(is_secret, each.fields))
        for each in upb.reachable_types(descriptor)
    )


def payload_may_be_secret(any_raw: Raw) -> bool:
    """Whether the bytes of an `Any` hold a secret, or may do so and cannot be read."""
    return clear_secrets(upb.deep_copy(any_raw, None))


def clear_secrets(root: Raw, anys_left: int = READ_DEPTH) -> bool:
    """Unset them at any depth, and say whether there were any."""
    found, pending = False, [root]
    for raw in pending:
        if not may_hold_secrets(descriptor := upb.descriptor_of(raw)):
            continue
        if descriptor.full_name == any_types.ANY:
            found |= _clear_in_payload(raw, anys_left)
        for field, value in upb.list_fields(raw):
            if is_secret(field):
                upb.clear_field(raw, field)
                found = True
            elif entry := upb.map_entry(field):
                for key, item in wire.map_items(raw, field) if entry[1].message_type else ():
                    if not isinstance(key, bytes):
                        pending.append(item)
                    elif anys_left and clear_secrets(item, anys_left - 1):  # `item` is a copy
                        wire.store_entry(raw, field, key, item)
                        found = True
            elif field.message_type:
                pending += value if field.is_repeated else (value,)
    return found


def _clear_in_payload(any_raw: Raw, anys_left: int) -> bool:
    """A payload that may hold secrets and cannot be read is dropped whole."""
    descriptor = any_types.find_payload(any_raw, any_raw.type_url)
    if descriptor is None or not any_raw.value or not may_hold_secrets(descriptor):
        return False
    try:
        payload = upb.parse(GetMessageClass(descriptor), any_raw.value) if anys_left else None
    except DecodeError:
        payload = None
    if payload is not None and not clear_secrets(payload, anys_left - 1):
        return False
    any_raw.value = b"" if payload is None else upb.serialize(payload, deterministic=True)
    return True
