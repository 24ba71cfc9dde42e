"""Comparing two versions of a file, apart from what cannot matter to generated code."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import EnumDescriptorProto, FileDescriptorProto
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

from ._upb import upb

_OPTIONS_THAT_MATTER = {
    *("allow_alias", "debug_redact", "features", "map_entry", "message_set_wire_format", "packed")
}
"""Of the standard options. The others are for tools or for other languages."""

_FIELDS_THAT_CANNOT_MATTER = (
    *("dependency", "option_dependency", "public_dependency", "weak_dependency"),
    *("reserved_name", "reserved_range", "source_code_info", "visibility"),
)
"""An import counts through the types that fields take from it."""


def as_upb_prints(pool: Any, serialized: bytes) -> bytes:
    """upb does not keep a file's bytes, and prints some defaults back in another form."""
    try:
        printed: bytes = pool.AddSerializedFile(serialized).serialized_pb
    except (TypeError, KeyError):  # its imports differ, which the comparison will say
        return serialized
    return printed


def first_difference(ours: bytes, loaded: bytes) -> str | None:
    """Words such as `Order.id: number is 1 here and 2 there`, or `None` if there is none."""
    parse = FileDescriptorProto.FromString
    return next(_differences(parse(ours), parse(loaded), ""), None)


def _significant(part: Any) -> dict[str, Any]:
    """The values in one part of a descriptor, by the names of its fields."""
    values = {field.name: value for field, value in upb.list_fields(part)}
    for name in _FIELDS_THAT_CANNOT_MATTER:
        values.pop(name, None)
    if values.get("syntax") == "proto2":
        del values["syntax"]
    if isinstance(part, EnumDescriptorProto) and part.value:
        values["the default value"] = part.value[0].name
    options = values.pop("options", None)
    if options is not None:
        custom = upb.deep_copy(options, None)
        for field, value in upb.list_fields(options):
            if not field.is_extension:
                upb.clear_field(custom, field)
                if field.name in _OPTIONS_THAT_MATTER:
                    values[f"option {field.name}"] = value
        if data := upb.serialize(custom):  # a program can read these with `options_of`
            values["a custom option"] = upb.parse(Empty, data)  # which compares in any order
    # Whether a default JSON name is spelled out depends on the tool that made the file.
    first, *rest = values.get("name", "").split("_")
    if values.get("json_name") == first + "".join(word[:1].upper() + word[1:] for word in rest):
        del values["json_name"]
    return values


def _differences(ours: Any, loaded: Any, place: str) -> Iterator[str]:
    here, there = _significant(ours), _significant(loaded)
    for key in {**here, **there}:
        a, b = here.get(key), there.get(key)
        field = type(ours).DESCRIPTOR.fields_by_name.get(key)
        if (
            field
            and field.is_repeated
            and "name" in getattr(field.message_type, "fields_by_name", ())
        ):
            yield from _differences_by_name(a or (), b or (), place)
        elif a != b:
            shown = f"is {_shown(field, a)} here and {_shown(field, b)} there"
            is_opaque = isinstance(a or b, Message) or bool(field and field.message_type)
            yield f"{place or 'the file'}: {key} {'differs' if is_opaque else shown}"


def _differences_by_name(ours: Any, loaded: Any, place: str) -> Iterator[str]:
    here, there = ({part.name: part for part in parts} for parts in (ours, loaded))
    for name in {**here, **there}:
        inner = f"{place}.{name}" if place else name
        if name in here and name in there:
            yield from _differences(here[name], there[name], inner)
        else:
            yield f"{inner} is only {'in this package' if name in here else 'in the loaded file'}"


def _shown(field: Any, value: Any) -> str:
    if value is None:
        return "not set"
    enum = field and field.enum_type
    return " ".join(str(enum.values_by_number[value].name if enum else repr(value)).split())
