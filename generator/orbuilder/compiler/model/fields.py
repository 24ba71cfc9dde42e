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
    RUNTIME,
    SEQUENCE,
    STR,
    TIMEDELTA,
    generic,
    union,
)
from .nodes import Category, Parameter, Shape, Symbol, Type, Value
from .type_names import Catalog

_SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: Value(Category.BOOL, BOOL),
    FieldDescriptor.CPPTYPE_DOUBLE: Value(Category.NUMBER, FLOAT),
    FieldDescriptor.CPPTYPE_FLOAT: Value(Category.NUMBER, FLOAT),
}
_INTEGER = Value(Category.NUMBER, INT)
_NATIVE: dict[str, Type] = {
    "google.protobuf.Duration": (TIMEDELTA,),
    "google.protobuf.Struct": generic(MAPPING, STR, OBJECT),
    "google.protobuf.Timestamp": (DATETIME,),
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
        return Value(Category.MESSAGE, cls, view, native=_NATIVE.get(name, ()))
    if field.enum_type is not None:
        enum = catalog.refs[field.enum_type.full_name]
        return Value(Category.ENUM, enum, is_open=not field.enum_type.is_closed)
    if field.type == FieldDescriptor.TYPE_STRING:
        return Value(Category.STRING, STR, may_be_invalid_utf8=not checked)
    if field.type == FieldDescriptor.TYPE_BYTES:
        return Value(Category.BYTES, BYTES)
    return _SCALARS.get(field.cpp_type, _INTEGER)


def _is_plain(name: str) -> bool:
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
    def handler_type(self) -> Type:
        """The class of the runtime's handler for this type of field."""
        value, keys = self.value, (self.key.type,) if self.key else ()
        if value.view is None:
            name = {Shape.SINGLE: "Scalar", Shape.LIST: "ScalarList", Shape.MAP: "ScalarMap"}
            return generic(Symbol(RUNTIME, name[self.shape]), *keys, value.type)
        if keys:
            return generic(Symbol(RUNTIME, "MessageMap"), *keys, value.type, value.builder)
        handler = Symbol(RUNTIME, "MessageList" if self.shape is Shape.LIST else "SubMessage")
        return generic(handler, value.type, value.view, value.builder)

    def is_read_directly(self, name: str) -> bool:
        """Whether a field of this type and name reads as the raw message's attribute."""
        needs_class = self.value.category in (Category.ENUM, Category.MESSAGE)
        is_as_stored = not needs_class and not self.value.may_be_invalid_utf8
        return self.shape is Shape.SINGLE and is_as_stored and _is_plain(name)

    @property
    def is_optional(self) -> bool:
        """Whether its property and its keyword have `None` for unset."""
        return self.has_presence and not self.required

    @functools.cached_property
    def property_type(self) -> Type:
        """The type of the field's read-only property."""
        value = self.value.type
        if self.key is not None:
            return generic(MAPPING, self.key.type, value)
        if self.shape is Shape.LIST:
            return generic(SEQUENCE, value)
        return union(value, "None") if self.is_optional else (value,)

    def keyword(self, name: str) -> Parameter:
        """The field's parameter in the constructor."""
        given = self.value.or_native(self.value.type)
        if self.key is not None:
            return Parameter(name, generic(MAPPING, self.key.type, given), "UNSET")
        if self.shape is Shape.LIST:
            return Parameter(name, collection_of(self.value, given), "UNSET")
        if self.is_optional:
            return Parameter(name, union(given, "None"), "None")
        return Parameter(name, given, None if self.required else "UNSET")


@functools.lru_cache(maxsize=4096)
def _shared(field_type: FieldType) -> FieldType:
    """One object for all fields of a type, so that what follows from it is worked out once."""
    return field_type
