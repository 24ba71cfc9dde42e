"""Calling the handler of a field that is chosen at run time: by name, descriptor or constant."""

from __future__ import annotations

from typing import Any

from google.protobuf.descriptor import FieldDescriptor, OneofDescriptor
from google.protobuf.message_factory import GetMessageClass

from .._registry import extension_pools, pools
from .._upb import extension_access, upb
from .._upb.unknown_fields import drop_unknown, unknown_bytes
from . import checks
from .extensions import extension_handler
from .handler import Handler, MessageValues, Owner
from .lookup import handler_of
from .singular import Oneof

_NEEDS = {
    "has": "singular",
    "count": "repeated",
    "item": "a list",
    "add": "a list",
    "set_item": "a list",
}


def _is_type_of(owner: Owner, descriptor: Any) -> bool:
    """Whether it describes the owner's type, in whichever pool."""
    if descriptor is owner._orb_descriptor or descriptor is upb.descriptor_of(owner._orb_raw):
        return True
    return descriptor.full_name == owner._orb_descriptor.full_name and (
        owner._orb_file.resolve(descriptor)._orb_raw_class is owner._orb_raw_class
    )


def find_oneof(owner: Owner, key: OneofDescriptor | str) -> str:
    """The name of the owner's oneof."""
    descriptor = owner._orb_descriptor
    if not isinstance(key, str | OneofDescriptor):
        raise checks.wrong_type(descriptor.full_name, "a oneof's name or descriptor", key)
    name: str = key if isinstance(key, str) else key.name
    is_own = isinstance(key, str) or _is_type_of(owner, key.containing_type)
    if not is_own or name not in descriptor.oneofs_by_name:
        raise ValueError(f"{descriptor.full_name} has no oneof {getattr(key, 'full_name', key)!r}")
    return name


def _extension_named(owner: Owner, full_name: str) -> Any:
    """The descriptor of an extension of the owner's type from any loaded package, or `None`."""
    extended = extension_pools.widest_class(owner._orb_raw_class).DESCRIPTOR
    known = extended.file.pool.FindAllExtensions(extended)
    return next((pools.as_declared(each) for each in known if each.full_name == full_name), None)


def find_field(owner: Owner, key: Any) -> Any:
    """The handler of the owner's field or extension."""
    full_name = owner._orb_descriptor.full_name
    if isinstance(key, str) and key.startswith("[") and key.endswith("]"):
        key = _extension_named(owner, key[1:-1]) or key
    if isinstance(key, str):
        handler = handler_of(owner, key)
        if handler is None or isinstance(handler, Oneof):
            raise ValueError(f"{full_name} has no field {key!r}")
        return handler
    handler = None if isinstance(key, FieldDescriptor) else getattr(key, "_orb_handler", key)
    field = key if handler is None else getattr(handler, "field", None)
    if not isinstance(field, FieldDescriptor):
        raise checks.wrong_type(full_name, "a field, a name or an extension", key)
    if not _is_type_of(owner, field.containing_type):
        is_namesake = getattr(field.containing_type, "full_name", None) == full_name
        reason = ": that one belongs to another package's type of this name" if is_namesake else ""
        raise ValueError(f"{full_name} has no field {field.full_name!r}{reason}")
    if field.is_extension:
        return handler or extension_handler(field, owner._orb_file)
    return handler_of(owner, field.name)


def holder_of(handler: Handler, owner: Owner) -> Owner:
    """The owner, unless it holds this extension of another package as unknown fields.

    Then the result has those unknown fields, parsed in the pool that declares the extension.
    """
    field, raw = handler.field, owner._orb_raw
    if not field.is_extension:
        return owner
    if extension_access.find(raw, field) is not None and (
        extension_access.has(raw, field)
        or all(unknown.field_number != field.number for unknown in upb.unknown_fields(raw))
    ):
        return owner
    pools.package_of(field).load_extensions()
    extended: Any = field.containing_type
    parsed = upb.parse(GetMessageClass(extended), unknown_bytes(raw))
    if owner._orb_frozen:
        return owner._orb_wrap(parsed)
    builder = owner._orb_message_class.new_builder()
    builder._orb_raw, builder._orb_path = parsed, owner._orb_path
    return builder


def _operation(handler: Handler, name: str) -> Any:
    if not hasattr(handler, name):
        raise ValueError(f"{handler.label} is not {_NEEDS[name]}")
    return getattr(handler, name)


def read(owner: Owner, key: object, operation: str, *arguments: object) -> Any:
    """Call the handler's method of that name, which only reads."""
    handler = find_field(owner, key)
    return _operation(handler, operation)(holder_of(handler, owner), *arguments)


def edit(builder: Owner, key: object, operation: str, *arguments: object) -> None:
    """Call the handler's mutator of that name."""
    handler = find_field(builder, key)
    target = holder_of(handler, builder)
    _operation(handler, operation)(target, *arguments)
    if target is not builder:
        drop_unknown(builder._orb_raw)
        upb.merge_bytes(builder._orb_raw, upb.serialize(target._orb_raw, deterministic=True))


def message_handler(owner: Owner, key: object) -> MessageValues[Any, Any]:
    handler = find_field(owner, key)
    if not isinstance(handler, MessageValues):
        raise ValueError(f"{handler.label} is not a message field")
    return handler


def sub_builder(builder: Owner, key: object, *place: object) -> Any:
    """The sub-builder of a singular field, or of the item or entry at `place`."""
    handler = message_handler(builder, key)
    if handler.field.is_repeated != bool(place):
        shape = "repeated, so it takes no key" if place else "singular, so give an index or a key"
        raise ValueError(f"{handler.label} is not {shape}")
    if holder_of(handler, builder) is not builder:
        raise ValueError(f"{handler.label} is from another package, so set it whole")
    return handler.builder(builder, *place)
