"""Finding the handler of a field or oneof. Each is made on first use, and kept."""

from functools import partial
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from .._registry.pools import SchemaFile
from .._upb import upb
from .handler import Handler
from .lists import MessageList, NumberList, ScalarList
from .maps import MessageMap, ScalarMap
from .singular import Oneof, Scalar, SubMessage

_NUMBERS = {
    *(FieldDescriptor.CPPTYPE_DOUBLE, FieldDescriptor.CPPTYPE_FLOAT),
    *(FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_INT64),
    *(FieldDescriptor.CPPTYPE_UINT32, FieldDescriptor.CPPTYPE_UINT64),
}


def new_handler(field: FieldDescriptor, label: str, file: SchemaFile) -> Handler:
    """Classify a field or an extension."""
    kind: Any
    if entry := upb.map_entry(field):
        kind = MessageMap if entry[1].message_type else ScalarMap
    elif field.is_repeated:
        kind = MessageList if field.message_type else ScalarList
        kind = NumberList if field.cpp_type in _NUMBERS else kind
    else:
        kind = SubMessage if field.message_type else Scalar
    handler: Handler = kind(field, label, file)
    return handler


def handler_of(cls: Any, name: str) -> Any:
    """The handler of a class's field or oneof, by its name in the schema. `None` if it has none."""
    handlers = cls._orb_handlers
    if name not in handlers:
        descriptor = cls._orb_descriptor
        label = f"{cls._orb_message_class.__qualname__}.{name}"
        if (field := descriptor.fields_by_name.get(name)) is not None:
            handlers[name] = new_handler(field, label, cls._orb_file)
        elif (oneof := descriptor.oneofs_by_name.get(name)) is not None:
            handlers[name] = Oneof(oneof, label, partial(handler_of, cls))
    return handlers.get(name)


class _LazyHandler:
    """Stands in a generated view for a handler, and gives way to it on first use."""

    __slots__ = ("_attribute", "_name")

    def __init__(self, name: str) -> None:
        self._name = name

    def __set_name__(self, view: type, attribute: str) -> None:
        self._attribute = attribute

    def __get__(self, instance: object, cls: Any) -> Any:
        handler = handler_of(cls, self._name)
        if handler is None:  # only a well-known type can lack a field that its class has
            lacked = f"{cls._orb_descriptor.full_name}.{self._name}"
            raise AttributeError(f"the installed protobuf has no {lacked}; upgrade it")
        setattr(cls._orb_view_class, self._attribute, handler)
        return handler


def handler(name: str) -> Any:
    """In a generated view: the handler of the field or oneof that has this name in the schema."""
    return _LazyHandler(name)
