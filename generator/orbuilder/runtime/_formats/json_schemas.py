"""Protobuf's JSON mapping as JSON Schema 2020-12, with the comments of the generated classes."""

import copy
import inspect
import re
from collections.abc import Callable
from typing import Any, Final, TypeAlias

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from .._fields import checks
from .._upb import upb
from . import json_scalars
from .schema import well_known_name

Schema: TypeAlias = dict[str, Any]
Refer: TypeAlias = Callable[[Any], Schema]
"""Gives the `$ref` of a message's or an enum's descriptor."""

_DIGITS: Final = {"int": r"^-?[0-9]+$", "uint": r"^[0-9]+$"}
_DECLARATION: Final = re.compile(r"^.*`\Z", re.MULTILINE)  # a property docstring's last line


def _integer(kind: str) -> Schema:
    if kind.endswith("64"):  # written in quotes, and read with or without
        text = {"type": "string", "format": kind, "pattern": _DIGITS[kind.removesuffix("64")]}
        return {"anyOf": [text, {"type": "integer"}]}
    lowest, highest = checks.RANGES[kind]
    return {"type": "integer", "format": kind, "minimum": lowest, "maximum": highest}


def _real(kind: str) -> Schema:
    words = {"type": "string", "enum": ["NaN", "Infinity", "-Infinity"]}
    return {"anyOf": [{"type": "number", "format": kind}, words]}


_SCALARS: Final[dict[int, Schema]] = {
    FieldDescriptor.CPPTYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.CPPTYPE_DOUBLE: _real("double"),
    FieldDescriptor.CPPTYPE_FLOAT: _real("float"),
    FieldDescriptor.CPPTYPE_INT32: _integer("int32"),
    FieldDescriptor.CPPTYPE_INT64: _integer("int64"),
    FieldDescriptor.CPPTYPE_STRING: {"type": "string"},
    FieldDescriptor.CPPTYPE_UINT32: _integer("uint32"),
    FieldDescriptor.CPPTYPE_UINT64: _integer("uint64"),
}
_OWN_FORMS: Final[dict[str, Schema]] = {
    "Any": {"type": "object", "properties": {"@type": {"type": "string"}}},
    "Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    "FieldMask": {"type": "string"},
    "ListValue": {"type": "array", "items": {}},
    "Struct": {"type": "object", "additionalProperties": True},
    "Timestamp": {"type": "string", "format": "date-time"},
    "Value": {},
}


def _own_form(descriptor: Any) -> Schema | None:
    if descriptor.full_name == json_scalars.NULL_VALUE:
        return {"type": "null"}
    if (name := well_known_name(descriptor)) == "wrapper":
        return _scalar(descriptor.fields[0])
    return copy.deepcopy(_OWN_FORMS.get(name))


def _scalar(field: FieldDescriptor) -> Schema:
    if field.type == FieldDescriptor.TYPE_BYTES:
        return {"type": "string", "contentEncoding": "base64"}
    return copy.deepcopy(_SCALARS[field.cpp_type])


def _value_field(field: FieldDescriptor) -> FieldDescriptor:
    return (upb.map_entry(field) or (field,))[-1]


def named_types(root: Descriptor) -> list[Any]:
    """The messages and enums that need a definition. A type with a form of its own is inlined."""
    found: list[Any] = [root] if _own_form(root) is None else []
    seen = set(found)
    for descriptor in found:
        for field in map(_value_field, getattr(descriptor, "fields", ())):
            named = field.message_type or field.enum_type
            if named and named not in seen and _own_form(named) is None:
                seen.add(named)
                found.append(named)
    return found


def _value(field: FieldDescriptor, refer: Refer) -> Schema:
    named = field.message_type or field.enum_type
    if named is None:
        return _scalar(field)
    return refer(named) if (form := _own_form(named)) is None else form


def _field(field: FieldDescriptor, refer: Refer) -> Schema:
    value = _value(_value_field(field), refer)
    if not (entry := upb.map_entry(field)):
        return {"type": "array", "items": value} if field.is_repeated else value
    schema = {"type": "object", "additionalProperties": value}
    if entry[0].type == FieldDescriptor.TYPE_BOOL:
        schema["propertyNames"] = {"enum": ["true", "false"]}
    elif entry[0].type != FieldDescriptor.TYPE_STRING:
        schema["propertyNames"] = {"pattern": _DIGITS["int"]}
    return schema


def _enum(enum: EnumDescriptor) -> Schema:
    custom = json_scalars.custom_names(enum)
    names = {"type": "string", "enum": [custom.get(v.name, v.name) for v in enum.values]}
    return names if enum.is_closed else {"anyOf": [names, _integer("int32")]}


def _notes(descriptor: Any, comment: str) -> Schema:
    notes = {"description": comment, "deprecated": descriptor.GetOptions().deprecated}
    return {key: value for key, value in notes.items() if value}


def definition(descriptor: Any, file: Any, refer: Refer) -> Schema:
    """The schema of a message or an enum. `file` finds the class that has its comments."""
    if (form := _own_form(descriptor)) is not None:
        return form
    cls = file.resolve(descriptor)
    comment = inspect.cleandoc(cls.__doc__ or "")
    schema = {"title": descriptor.name, **_notes(descriptor, comment)}
    if isinstance(descriptor, EnumDescriptor):
        return schema | _enum(descriptor)
    attributes = {field: attribute for attribute, field in cls._orb_renamed.items()}
    schema |= {"type": "object", "properties": {}}
    for field in descriptor.fields:
        member = getattr(cls, attributes.get(field.name, field.name), None)
        text = inspect.cleandoc(member.__doc__ or "") if isinstance(member, property) else ""
        notes = _notes(field, _DECLARATION.sub("", text).strip())
        schema["properties"][field.json_name] = _field(field, refer) | notes
        if field.is_required:
            schema.setdefault("required", []).append(field.json_name)
    return schema
