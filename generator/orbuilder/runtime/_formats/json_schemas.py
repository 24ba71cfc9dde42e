"""Protobuf's JSON mapping as JSON Schema 2020-12, with the comments of the generated classes.

A schema takes what `from_dict` takes: either name of a field, null for one that is unset, and
numbers in quotes. The form that `to_dict` writes comes first wherever there is a choice.
"""

import copy
import inspect
from collections.abc import Callable
from typing import Any, Final, TypeAlias

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from .._fields import checks
from .._upb import upb
from .json_scalars import NULL_VALUE, custom_names
from .schema import well_known_name

Schema: TypeAlias = dict[str, Any]
Refer: TypeAlias = Callable[[Any], Schema]
"""Gives the `$ref` of a message's or an enum's descriptor."""

_SIGNED, _UNSIGNED = r"^-?[0-9]+$", r"^[0-9]+$"
_REAL: Final = r"^(NaN|-?Infinity|-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?)$"
_BASE64: Final = r"^([A-Za-z0-9+/_-]{4})*([A-Za-z0-9+/_-]{2,3}={0,2})?$"
_TIME: Final = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[+-][0-9:]{5})$"
_LARGEST_FLOAT: Final = 3.4028235e38


def _integer(kind: str) -> Schema:
    lowest, highest = checks.RANGES[kind]
    text = {"type": "string", "pattern": _SIGNED if lowest else _UNSIGNED}
    number = {"type": "integer", "minimum": lowest, "maximum": highest}
    written, other = (text, number) if kind.endswith("64") else (number, text)
    return {"anyOf": [written | {"format": kind}, other]}


def _real(kind: str, **bounds: float) -> Schema:
    number = {"type": "number", "format": kind, **bounds}
    return {"anyOf": [number, {"type": "string", "pattern": _REAL}]}


_SCALARS: Final[dict[int, Schema]] = {
    FieldDescriptor.CPPTYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.CPPTYPE_DOUBLE: _real("double"),
    FieldDescriptor.CPPTYPE_FLOAT: _real("float", minimum=-_LARGEST_FLOAT, maximum=_LARGEST_FLOAT),
    FieldDescriptor.CPPTYPE_INT32: _integer("int32"),
    FieldDescriptor.CPPTYPE_INT64: _integer("int64"),
    FieldDescriptor.CPPTYPE_STRING: {"type": "string"},
    FieldDescriptor.CPPTYPE_UINT32: _integer("uint32"),
    FieldDescriptor.CPPTYPE_UINT64: _integer("uint64"),
}
_OWN_FORMS: Final[dict[str, Schema]] = {
    "Any": {
        "type": "object",
        "properties": {"@type": {"type": "string"}},
        "if": {"minProperties": 1},
        "then": {"required": ["@type"]},
    },
    "Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    "FieldMask": {"type": "string"},
    "ListValue": {"type": "array", "items": {}},
    "Struct": {"type": "object", "additionalProperties": True},
    "Timestamp": {"type": "string", "format": "date-time", "pattern": _TIME},
    "Value": {},
}


def own_form(descriptor: Any) -> Schema | None:
    """The schema of a well-known type whose JSON is not an object of its fields."""
    if descriptor.full_name == NULL_VALUE:
        return {"enum": [None, "NULL_VALUE", 0]}
    if (name := well_known_name(descriptor)) == "wrapper":
        return _scalar(descriptor.fields[0])
    return copy.deepcopy(_OWN_FORMS.get(name))


def _scalar(field: FieldDescriptor) -> Schema:
    if field.type == FieldDescriptor.TYPE_BYTES:
        return {"type": "string", "contentEncoding": "base64", "pattern": _BASE64}
    return copy.deepcopy(_SCALARS[field.cpp_type])


def value_field(field: FieldDescriptor) -> FieldDescriptor:
    """The field itself, or for a map the field of its values."""
    return (upb.map_entry(field) or (field,))[-1]


def fields_of(descriptor: Descriptor) -> list[FieldDescriptor]:
    """The message's own fields, and then the extensions of it that its pool has."""
    extensions = descriptor.file.pool.FindAllExtensions(descriptor)
    return [*descriptor.fields, *sorted(extensions, key=lambda field: field.number)]


def key_of(field: FieldDescriptor, by_json_name: bool = True) -> str:
    if field.is_extension:
        return f"[{field.full_name}]"
    return str(field.json_name if by_json_name else field.name)


def named_types(root: Descriptor) -> list[Any]:
    """The messages and enums that need a definition. A type with a form of its own is inlined."""
    found: list[Any] = [root] if own_form(root) is None else []
    seen = set(found)
    for descriptor in found:
        for field in map(value_field, fields_of(descriptor) if _is_message(descriptor) else ()):
            named = field.message_type or field.enum_type
            if named and named not in seen and own_form(named) is None:
                seen.add(named)
                found.append(named)
    return found


def _is_message(descriptor: Any) -> bool:
    return not isinstance(descriptor, EnumDescriptor)


def declared_numbers(enum: EnumDescriptor) -> list[Schema]:
    """The schemas of an enum's numbers, without quotes and with them."""
    numbers = sorted({value.number for value in enum.values})
    quoted = f"^({'|'.join(map(str, numbers))})$"
    return [{"type": "integer", "enum": numbers}, {"type": "string", "pattern": quoted}]


def _value(field: FieldDescriptor, refer: Refer, ignore_unknown: bool) -> Schema:
    named = field.message_type or field.enum_type
    if named is None:
        return _scalar(field)
    if (form := own_form(named)) is not None:
        return form
    if (enum := field.enum_type) is None:
        return refer(named)
    numbers = declared_numbers(enum) if enum.is_closed else _integer("int32")["anyOf"]
    return {"anyOf": [refer(enum), *numbers, *([{"type": "string"}] if ignore_unknown else [])]}


def _field(field: FieldDescriptor, refer: Refer, ignore_unknown: bool) -> Schema:
    schema = _value(value_field(field), refer, ignore_unknown)
    if entry := upb.map_entry(field):
        schema = {"type": "object", "additionalProperties": schema}
        if entry[0].type == FieldDescriptor.TYPE_BOOL:
            schema["propertyNames"] = {"enum": ["true", "false"]}
        elif entry[0].type != FieldDescriptor.TYPE_STRING:
            forms = _scalar(entry[0])["anyOf"]
            schema["propertyNames"] = next(form for form in forms if form["type"] == "string")
    elif field.is_repeated:
        schema = {"type": "array", "items": schema}
    if field.is_required or _null_is_a_value(field):
        return schema
    return {"anyOf": [*schema.get("anyOf", [schema]), {"type": "null"}]}


def _null_is_a_value(field: FieldDescriptor) -> bool:
    name = getattr(field.message_type or field.enum_type, "full_name", None)
    return not field.is_repeated and name in ("google.protobuf.Value", NULL_VALUE)


def _is_set(field: FieldDescriptor, key: str) -> Schema:
    if _null_is_a_value(field):
        return {"required": [key]}
    return {"required": [key], "properties": {key: {"not": {"type": "null"}}}}


def _notes(descriptor: Any, comment: str) -> Schema:
    notes = {"description": comment, "deprecated": descriptor.GetOptions().deprecated}
    return {key: value for key, value in notes.items() if value}


def _heading(descriptor: Any, cls: type) -> Schema:
    return {"title": descriptor.name, **_notes(descriptor, inspect.cleandoc(cls.__doc__ or ""))}


def _field_comments(cls: Any) -> dict[str, str]:
    """By field name. A property's docstring is the comment, and a last paragraph of our own."""
    return {
        cls._orb_renamed.get(name, name): inspect.cleandoc(member.__doc__).rpartition("\n\n")[0]
        for name, member in inspect.getmembers_static(cls)
        if isinstance(member, property) and member.__doc__
    }


def enum_definition(cls: Any) -> Schema:
    """The schema of an enum's names. Where its numbers are taken too, they stand beside it."""
    enum = cls._orb_descriptor
    custom = custom_names(enum)
    names = [custom.get(value.name, value.name) for value in enum.values]
    return _heading(enum, cls) | {"type": "string", "enum": names}


def definition(
    descriptor: Any,
    file: Any,
    refer: Refer,
    *,
    ignore_unknown: bool = False,
    by_json_name: bool = True,
) -> Schema:
    """The schema of a message or an enum. `file` finds the class that has its comments."""
    if (form := own_form(descriptor)) is not None:
        return form
    cls = file.resolve(descriptor)
    if not _is_message(descriptor):
        return enum_definition(cls)

    comments, fields = _field_comments(cls), fields_of(descriptor)
    main_keys = {key_of(field, by_json_name) for field in fields}
    properties, other_names, required, rules = {}, {}, [], list[Schema]()
    oneofs: dict[Any, list[Schema]] = {}
    for field in fields:
        key, other = key_of(field, by_json_name), key_of(field, not by_json_name)
        keys = [key] if other in main_keys else [key, other]
        comment = "" if field.is_extension else comments.get(field.name, "")
        properties[key] = _field(field, refer, ignore_unknown) | _notes(field, comment)
        if other not in main_keys:
            other_names[_exactly(other)] = _field(field, refer, ignore_unknown)
            rules.append({"not": {"required": keys}})
        if field.is_required and other in main_keys:
            required.append(key)
        elif field.is_required:
            rules.append({"if": {"not": {"required": [other]}}, "then": {"required": [key]}})
        if (oneof := field.containing_oneof) and len(oneof.fields) > 1:
            oneofs.setdefault(oneof, []).extend(_is_set(field, each) for each in keys)
    # Under `if`, tools that make clients and examples do not take a oneof for a union of types.
    rules += [
        {"if": {"anyOf": cases}, "then": {"oneOf": copy.deepcopy(cases)}}
        for cases in oneofs.values()
    ]
    optional = {"patternProperties": other_names, "required": required, "allOf": rules}
    return {
        **_heading(descriptor, cls),
        "type": "object",
        "properties": properties,
        "additionalProperties": ignore_unknown,
        **{keyword: value for keyword, value in optional.items() if value},
    }


def _exactly(text: str) -> str:
    """A pattern for just this text. `re.escape` writes escapes that JavaScript refuses."""
    return "^" + "".join(f"\\{c}" if c in r"^$\.*+?()[]{}|" else c for c in text) + "$"
