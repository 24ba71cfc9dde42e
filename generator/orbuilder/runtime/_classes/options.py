"""Typed access to the options of a descriptor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

from google.protobuf import descriptor as d

from .._fields import checks
from .._registry import pools
from .._upb import upb

if TYPE_CHECKING:
    from ..wkt import descriptor_proto as wkt


@overload
def options_of(descriptor: d.FileDescriptor) -> wkt.FileOptions: ...
@overload
def options_of(descriptor: d.Descriptor) -> wkt.MessageOptions: ...
@overload
def options_of(descriptor: d.FieldDescriptor) -> wkt.FieldOptions: ...
@overload
def options_of(descriptor: d.OneofDescriptor) -> wkt.OneofOptions: ...
@overload
def options_of(descriptor: d.EnumDescriptor) -> wkt.EnumOptions: ...
@overload
def options_of(descriptor: d.EnumValueDescriptor) -> wkt.EnumValueOptions: ...
@overload
def options_of(descriptor: d.ServiceDescriptor) -> wkt.ServiceOptions: ...
@overload
def options_of(descriptor: d.MethodDescriptor) -> wkt.MethodOptions: ...
def options_of(descriptor: Any) -> Any:
    """The descriptor's options. Read a custom one from the result with `get_extension`.

    Raises `TypeError` for anything but a descriptor.
    """
    from ..wkt import descriptor_proto

    if not hasattr(descriptor, "GetOptions"):
        raise checks.wrong_type("options_of", "a descriptor", descriptor)
    options = descriptor.GetOptions()
    cls = getattr(descriptor_proto, upb.descriptor_of(options).name)
    # protobuf parses options in its default pool, which lacks the package's extensions.
    raw_class = pools.raw_class_beside(descriptor, cls)
    return cls._orb_wrap(upb.parse(raw_class, upb.serialize(options)))
