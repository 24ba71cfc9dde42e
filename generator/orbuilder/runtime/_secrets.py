"""Fields marked `debug_redact`, whose values must stay out of logs and errors."""

from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from . import _lookup, _raw, _wire
from ._depth import READ_DEPTH
from ._raw import Raw

REDACTED = "[REDACTED]"


@cache
def is_secret(field: FieldDescriptor) -> bool:
    return bool(field.has_options and field.GetOptions().debug_redact)


@cache
def may_hold_secrets(descriptor: Descriptor) -> bool:
    """An extension or an `Any` can bring one in."""
    return any(
        each.extension_ranges or each.full_name == _lookup.ANY or any(map(is_secret, each.fields))
        for each in _raw.reachable_types(descriptor)
    )


def payload_may_be_secret(any_raw: Raw) -> bool:
    """Whether the bytes of an `Any` hold a secret, or may do so and cannot be read."""
    return clear_secrets(_raw.deep_copy(any_raw, None))


def clear_secrets(root: Raw, anys_left: int = READ_DEPTH) -> bool:
    """Unset them at any depth, and say whether there were any."""
    found, pending = False, [root]
    for raw in pending:
        if not may_hold_secrets(descriptor := _raw.descriptor_of(raw)):
            continue
        if descriptor.full_name == _lookup.ANY:
            found |= _clear_in_payload(raw, anys_left)
        for field, value in _raw.list_fields(raw):
            if is_secret(field):
                _raw.clear_field(raw, field)
                found = True
            elif entry := _raw.map_entry(field):
                for key, item in _wire.map_items(raw, field) if entry[1].message_type else ():
                    if not isinstance(key, bytes):
                        pending.append(item)
                    elif anys_left and clear_secrets(item, anys_left - 1):  # `item` is a copy
                        _wire.store_entry(raw, field, key, item)
                        found = True
            elif field.message_type:
                pending += value if field.is_repeated else (value,)
    return found


def _clear_in_payload(any_raw: Raw, anys_left: int) -> bool:
    """A payload that may hold secrets and cannot be read is dropped whole."""
    descriptor = _lookup.find_payload(any_raw, any_raw.type_url)
    if descriptor is None or not any_raw.value or not may_hold_secrets(descriptor):
        return False
    try:
        payload = _raw.parse(GetMessageClass(descriptor), any_raw.value) if anys_left else None
    except DecodeError:
        payload = None
    if payload is not None and not clear_secrets(payload, anys_left - 1):
        return False
    any_raw.value = b"" if payload is None else _raw.serialize(payload, deterministic=True)
    return True
