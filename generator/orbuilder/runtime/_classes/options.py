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
    """The descriptor's options. Read a custom one from the result with `get_extension`."""
    from ..wkt import descriptor_proto

    if not hasattr(descriptor, "GetOptions"):
        raise checks.wrong_type("options_of", "a descriptor", descriptor)
    options = descriptor.GetOptions()
    cls = getattr(descriptor_proto, upb.descriptor_of(options).name)
    # Parsed anew: protobuf keeps the first result, without the extensions loaded since.
    raw_class = pools.class_in(pools.pool_of(descriptor), cls._orb_raw_class)
    return cls._orb_wrap(upb.parse(raw_class, upb.serialize(options)))
