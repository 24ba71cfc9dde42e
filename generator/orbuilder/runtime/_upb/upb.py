"""Operations on raw messages: those of the protobuf package, which the classes here wrap.

A field named `Clear` or `HasField` hides that method on its message, so every method is taken
unbound from a class that has no fields. That is also the fastest way to call them.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.internal import api_implementation
from google.protobuf.unknown_fields import UnknownFieldSet

Raw: TypeAlias = Any
"""A raw message or container. Its attributes depend on the schema."""

new: Callable[[Any], Any] = object.__new__
"""Makes a wrapper without running its constructor. Whoever calls it sets `_orb_raw`."""

_IS_UPB = api_implementation.Type() == "upb"


def _method(name: str) -> Any:
    if _IS_UPB:
        return getattr(Empty, name)
    # The pure-Python protobuf gives each class methods of its own.
    return lambda raw, *args, **kwargs: getattr(type(raw), name)(raw, *args, **kwargs)


has: Callable[[Raw, str], bool] = _method("HasField")
which: Callable[[Raw, str], str | None] = _method("WhichOneof")
clear: Callable[[Raw, str], None] = _method("ClearField")
clear_all: Callable[[Raw], None] = _method("Clear")
mark_present: Callable[[Raw], None] = _method("SetInParent")
_copy_from: Callable[[Raw, Raw], None] = _method("CopyFrom")
merge_bytes: Callable[[Raw, bytes], int] = _method("MergeFromString")
serialize: Callable[..., bytes] = _method("SerializePartialToString")
deep_copy: Callable[[Raw, None], Raw] = _method("__deepcopy__")
list_fields: Callable[[Raw], list[tuple[FieldDescriptor, Any]]] = _method("ListFields")
is_initialized: Callable[[Raw], bool] = _method("IsInitialized")
discard_unknown: Callable[[Raw], None] = _method("DiscardUnknownFields")
has_extension: Callable[[Raw, FieldDescriptor], bool] = _method("HasExtension")
clear_extension: Callable[[Raw, FieldDescriptor], None] = _method("ClearExtension")


def copy_from(empty: Raw, source: Raw) -> None:
    """Fill an empty message. The source may be of another pool: see `pools`."""
    if type(empty) is type(source):
        _copy_from(empty, source)
    else:
        mark_present(empty)
        merge_bytes(empty, serialize(source, deterministic=True))


def as_class(raw: Raw, raw_class: type[Raw]) -> Raw:
    """The message itself, or a copy if its class is that of another pool."""
    if type(raw) is raw_class:
        return raw
    return parse(raw_class, serialize(raw, deterministic=True))  # some fields may become unknown


def descriptor_of(raw: Raw) -> Descriptor:
    descriptor: Descriptor = type(raw).DESCRIPTOR
    return descriptor


def map_entry(field: FieldDescriptor) -> tuple[FieldDescriptor, FieldDescriptor] | None:
    """The key and value of a map field, or `None` for any other field."""
    entry = field.message_type
    if entry is None or not entry.GetOptions().map_entry:
        return None
    return entry.fields_by_name["key"], entry.fields_by_name["value"]


def reachable_types(descriptor: Descriptor, in_extensions: bool = False) -> list[Descriptor]:
    """The type, and those of its fields at any depth; if asked, of its pool's extensions too."""
    found, seen = [descriptor], {descriptor}
    for message in found:
        is_extended = in_extensions and message.extension_ranges
        extensions = message.file.pool.FindAllExtensions(message) if is_extended else ()
        for field in (*message.fields, *extensions):
            if field.message_type and field.message_type not in seen:
                seen.add(field.message_type)
                found.append(field.message_type)
    return found


def extensions_of(raw: Raw) -> Raw:
    return (Empty if _IS_UPB else type(raw)).Extensions.__get__(raw)


def value_of(raw: Raw, field: FieldDescriptor) -> Raw:
    return extensions_of(raw)[field] if field.is_extension else getattr(raw, field.name)


def is_set(raw: Raw, field: FieldDescriptor) -> bool:
    """For a singular field. One without presence is set when it is not the default."""
    if field.is_extension:
        return has_extension(raw, field)
    if field.has_presence:
        return has(raw, field.name)
    return not is_zero(getattr(raw, field.name))


def is_zero(scalar: object) -> bool:
    """Whether it is the default of a field without presence, which -0.0 is not."""
    return not scalar and not (type(scalar) is float and math.copysign(1, scalar) < 0)


def clear_field(raw: Raw, field: FieldDescriptor) -> None:
    if field.is_extension:
        clear_extension(raw, field)
    else:
        clear(raw, field.name)


def unknown_fields(raw: Raw) -> tuple[Any, ...]:
    fields: Any = UnknownFieldSet(raw)
    return tuple(fields)


def parse(raw_class: Callable[[], Raw], data: bytes) -> Raw:
    raw = raw_class()
    merge_bytes(raw, data)
    return raw
