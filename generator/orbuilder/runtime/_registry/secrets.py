"""Fields marked as secret, whose values must stay out of logs and errors.

What a schema does not declare may be a secret of a newer schema. So unknown fields count too, and
so does the payload of an `Any` that cannot be read.
"""

from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .._upb.unknown_fields import drop_all_unknown
from .._upb.upb import Raw
from . import any_types, extension_pools, pools

REDACTED = "[REDACTED]"


@cache
def is_secret(field: FieldDescriptor) -> bool:
    """Whether it has `debug_redact`, or an option that holds an enum value which has."""
    if not field.has_options:
        return False
    options = field.GetOptions()
    if options.debug_redact:
        return True
    package = pools.package_of(field)
    declared: Any = field
    if file := package.files.get(declared.file.name):
        package = file.package  # in another pool, the number of an option may be another option's
    package.load_extensions()
    try:
        own_type = package.pool.FindMessageTypeByName("google.protobuf.FieldOptions")
    except KeyError:  # so the pool declares no option
        return False
    # protobuf parses options in its default pool, which lacks this pool's extensions.
    return has_marked_value(upb.parse(GetMessageClass(own_type), upb.serialize(options)))


def has_marked_value(option: Raw) -> bool:
    """Whether options hold, at any depth, an enum value that has `debug_redact`."""
    for field, value in upb.list_fields(option):
        items = value if field.is_repeated else [value]
        if entry := upb.map_entry(field):
            items, field = [item for _, item in wire.map_items(option, field)], entry[1]
        if field.message_type and any(map(has_marked_value, items)):
            return True
        for member in field.enum_type.values if field.enum_type else ():
            if member.number in items and member.GetOptions().debug_redact:
                return True
    return False


@cache
def may_hold_secrets(descriptor: Descriptor) -> bool:
    """Whether a known field, at any depth, is secret. An extension or an `Any` can bring one in."""
    return any(
        each.extension_ranges or each.full_name == any_types.ANY or any(map(is_secret, each.fields))
        for each in upb.reachable_types(descriptor)
    )


def read_payload(any_raw: Raw) -> Raw | None:
    """The message in an `Any`, or `None` if its type is not found or its bytes are malformed."""
    descriptor = any_types.find_payload(any_raw, any_raw.type_url)
    if descriptor is None:
        return None
    try:
        return extension_pools.reparsed(upb.parse(GetMessageClass(descriptor), any_raw.value))
    except DecodeError:
        return None


def clear_secrets(root: Raw, anys_left: int = READ_DEPTH) -> None:
    """Drop secret fields and unknown fields, at any depth and inside each `Any`."""
    drop_all_unknown(root)
    pending = [root]
    for raw in pending:
        if not may_hold_secrets(descriptor := upb.descriptor_of(raw)):
            continue
        if descriptor.full_name == any_types.ANY and raw.value:
            _clear_in_payload(raw, anys_left)
        for field, value in upb.list_fields(raw):
            if is_secret(field):
                upb.clear_field(raw, field)
            elif entry := upb.map_entry(field):
                for key, item in wire.map_items(raw, field) if entry[1].message_type else ():
                    if isinstance(key, bytes):  # then `item` is a copy
                        clear_secrets(item, anys_left)
                        wire.store_entry(raw, field, key, item)
                    else:
                        pending.append(item)
            elif field.message_type:
                pending += value if field.is_repeated else (value,)


def _clear_in_payload(any_raw: Raw, anys_left: int) -> None:
    """A payload that cannot be read is dropped whole."""
    payload = read_payload(any_raw) if anys_left else None
    if payload is None:
        any_raw.value = b""
    else:
        clear_secrets(payload, anys_left - 1)
        any_raw.value = upb.serialize(payload, deterministic=True)
