"""Classifying a field: its shape, its value and the types that follow from them."""

import functools
import keyword
from dataclasses import dataclass

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import FeatureSet, FieldDescriptorProto, FileDescriptorProto

from .accessors import collection_of
from .annotations import (
    BOOL,
    BYTES,
    DATETIME,
    FLOAT,
    INT,
    MAPPING,
    OBJECT,
    RAW,
    RAW_LIST,
    RAW_MAP,
    RUNTIME,
    SEQUENCE,
    STR,
    TIMEDELTA,
    generic,
    union,
)
from .nodes import Category, Functions, Parameter, Shape, Symbol, Type, Value
from .type_names import Catalog

_SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: Value(Category.BOOL, BOOL, Symbol(RUNTIME, "boolean")),
    FieldDescriptor.CPPTYPE_DOUBLE: Value(Category.NUMBER, FLOAT, Symbol(RUNTIME, "real")),
    FieldDescriptor.CPPTYPE_FLOAT: Value(Category.NUMBER, FLOAT, Symbol(RUNTIME, "real")),
    FieldDescriptor.CPPTYPE_INT32: Value(Category.NUMBER, INT, Symbol(RUNTIME, "int32")),
    FieldDescriptor.CPPTYPE_INT64: Value(Category.NUMBER, INT, Symbol(RUNTIME, "int64")),
    FieldDescriptor.CPPTYPE_UINT32: Value(Category.NUMBER, INT, Symbol(RUNTIME, "uint32")),
    FieldDescriptor.CPPTYPE_UINT64: Value(Category.NUMBER, INT, Symbol(RUNTIME, "uint64")),
}
_NATIVE: dict[str, Type] = {
    "google.protobuf.Duration": (TIMEDELTA,),
    "google.protobuf.Struct": generic(MAPPING, STR, OBJECT),
    "google.protobuf.Timestamp": (DATETIME,),
}
_EXTEND = {
    Category.ENUM: "extend_enums",
    Category.NUMBER: "extend_numbers",
    Category.STRING: "extend_strings",
}


def checks_utf8(field: FieldDescriptorProto, file: FileDescriptorProto) -> bool:
    """The resolved `utf8_validation` feature, which descriptors do not expose."""
    if file.syntax != "editions":
        return file.syntax == "proto3"
    setting = field.options.features.utf8_validation or file.options.features.utf8_validation
    return setting != FeatureSet.NONE


def value_of(field: FieldDescriptor, catalog: Catalog, checked: bool) -> Value:
    """The type of one value of the field. `checked` says that parsers validate its UTF-8."""
    if field.message_type is not None:
        name = field.message_type.full_name
        cls, view = catalog.refs[name], catalog.views[name]
        return Value(Category.MESSAGE, cls, cls, view, native=_NATIVE.get(name, ()))
    if field.enum_type is not None:
        enum = catalog.refs[field.enum_type.full_name]
        return Value(Category.ENUM, enum, enum, is_open=not field.enum_type.is_closed)
    if field.type == FieldDescriptor.TYPE_STRING:
        return Value(
            Category.STRING, STR, Symbol(RUNTIME, "string"), may_be_invalid_utf8=not checked
        )
    if field.type == FieldDescriptor.TYPE_BYTES:
        return Value(Category.BYTES, BYTES, Symbol(RUNTIME, "binary"))
    return _SCALARS[field.cpp_type]


def is_plain(name: str) -> bool:
    """Whether `raw.name` is valid syntax, is not mangled, and can be declared for mypy."""
    return not (keyword.iskeyword(name) or name.startswith("_"))


def _group_name(field: FieldDescriptor) -> str | None:
    """Editions have no groups, but a delimited field that is declared like one counts as one."""
    held = field.message_type
    if held is None or field.type != FieldDescriptor.TYPE_GROUP:
        return None
    is_beside = held.containing_type is field.containing_type
    return held.name if is_beside and held.name.lower() == field.name else None


@dataclass(frozen=True)
class FieldType:
    """All that follows from a field's type and label, whatever its name."""

    shape: Shape
    value: Value
    key: Value | None
    has_presence: bool
    required: bool
    group: str | None = None
    """A group's name, with the capitals that its field's name lacks."""

    @classmethod
    def of(cls, field: FieldDescriptor, catalog: Catalog, checked: bool) -> "FieldType":
        """Classify a field. `checked` says that parsers validate its UTF-8."""
        entry = field.message_type
        if entry is not None and entry.full_name not in catalog.refs:  # a map entry has no class
            key, value = (value_of(part, catalog, checked) for part in entry.fields)
            return _shared(cls(Shape.MAP, value, key, False, False))
        shape = Shape.LIST if field.is_repeated else Shape.SINGLE
        value = value_of(field, catalog, checked)
        return _shared(
            cls(shape, value, None, field.has_presence, field.is_required, _group_name(field))
        )

    @functools.cached_property
    def kind(self) -> str:
        """The name of the template in `templates/python/fields/` that has its methods' bodies."""
        is_message = self.value.category is Category.MESSAGE
        if self.shape is Shape.SINGLE:
            return "message" if is_message else "scalar"
        if self.shape is Shape.LIST:
            return "message_list" if is_message else "list"
        return "map"

    @functools.cached_property
    def functions(self) -> Functions:
        """The runtime's functions for this type of field."""
        return self._shape_functions()._replace(
            decode="text" if self.value.may_be_invalid_utf8 else "",
            decode_keys="text_keys" if self.key and self.key.may_be_invalid_utf8 else "",
            check_enum="enum_number" if self.value.category is Category.ENUM else "",
        )

    def _shape_functions(self) -> Functions:
        """Those that read and fill the whole field. A singular scalar needs none."""
        category = self.value.category
        read = (
            "converted" if category is Category.ENUM or self.value.may_be_invalid_utf8 else "scalar"
        )
        match self.shape, category:
            case Shape.SINGLE, Category.MESSAGE:
                return Functions("get_message" if self.required else "find_message", "init_message")
            case Shape.LIST, Category.MESSAGE:
                return Functions("message_list", "init_messages", "extend_messages")
            case Shape.MAP, Category.MESSAGE:
                return Functions("message_map", "init_entries", "update_messages", "put_message")
            case Shape.LIST, _:
                extend = _EXTEND.get(category, "extend")
                return Functions(f"{read}_list", extend, extend)
            case Shape.MAP, _:
                update = "update_enums" if category is Category.ENUM else "update"
                return Functions(f"{read}_map", update, update)
        return Functions()

    @functools.cached_property
    def property_type(self) -> Type:
        """The type of the field's read-only property."""
        value = self.value.type
        if self.key is not None:
            return generic(MAPPING, self.key.type, value)
        if self.shape is Shape.LIST:
            return generic(SEQUENCE, value)
        return union(value, "None") if self.has_presence and not self.required else (value,)

    def keyword(self, name: str) -> Parameter:
        """The field's parameter in the constructor."""
        given = self.value.or_native(self.value.type)
        if self.key is not None:
            return Parameter(name, generic(MAPPING, self.key.type, given), "UNSET")
        if self.shape is Shape.LIST:
            return Parameter(name, collection_of(self.value, given), "UNSET")
        if self.has_presence and not self.required:
            return Parameter(name, union(given, "None"), "None")
        return Parameter(name, given, None if self.required else "UNSET")

    @functools.cached_property
    def raw_type(self) -> Type:
        """The type that protobuf's own message has under the field's name."""
        value: Type = (self.value.type,)
        if self.value.category is Category.MESSAGE:
            value = (RAW,)
        elif self.value.category is Category.ENUM:
            value = (INT,)
        elif self.value.may_be_invalid_utf8:
            value = union(STR, BYTES)
        if self.key is not None:
            return generic(RAW_MAP, self.key.type, value)
        return generic(RAW_LIST, value) if self.shape is Shape.LIST else value


@functools.lru_cache(maxsize=4096)
def _shared(field_type: FieldType) -> FieldType:
    """One object for all fields of a type, so that what follows from it is worked out once."""
    return field_type
