"""Classes that are made at run time, from the same bases and handlers as generated ones."""

from __future__ import annotations

import copyreg
import enum
import operator
import pickle
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self

from google.protobuf.descriptor import Descriptor, EnumDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto

from .. import java, namespaces
from .._classes.bare_new import allow_bare_new
from .._classes.enum_bases import SchemaEnumType
from .._fields.checks import UNRECOGNIZED
from .._fields.lookup import handler_of
from .._fields.replacing import replaced
from .._upb import upb
from ..namespaces import Namespace

if TYPE_CHECKING:
    from .binding import BoundFile


class DynamicMessage(java.Message):
    """A message whose class was made by `load_types`. Type checkers allow any field's name."""

    __slots__ = ()

    def __new__(cls, /, **fields: Any) -> Self:
        """Takes the keywords of a generated class, and raises the same errors."""
        given = {name: value for name, value in fields.items() if not _is_unset(cls, name, value)}
        return replaced(cls._orb_blank(), given.items())

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

        def replace(self, /, **changes: Any) -> Self:
            """A copy with these fields changed. `None` unsets a field."""


def _is_unset(cls: Any, keyword: str, value: object) -> bool:
    handler = handler_of(cls, cls._orb_renamed.get(keyword, keyword))
    return value is None and handler is not None and handler.is_optional


class _MessageType(type):
    """The metaclass of the three classes. `pickle` finds their reducer by it."""


class _EnumType(SchemaEnumType):
    """The same for enums."""


def _reduce_class(cls: Any) -> tuple[Any, ...]:
    """A class is pickled as the descriptor set that it came from, and its name there."""
    types = cls._orb_file.package.loaded_types
    if types is None:
        raise pickle.PicklingError(f"{cls._orb_full_name} has no generated class; generate it")
    if issubclass(cls, enum.Enum):
        return operator.methodcaller("enum", cls._orb_full_name), (types,)
    if cls is cls._orb_message_class:
        return operator.getitem, (types, cls._orb_full_name)
    return getattr, (
        cls._orb_message_class,
        "Builder" if cls.__name__ == "Builder" else "_orb_view_class",
    )


copyreg.pickle(_MessageType, _reduce_class)
copyreg.pickle(_EnumType, _reduce_class)


def _declared_names(scope: Any) -> tuple[Namespace, dict[str, str], dict[str, Any]]:
    """For a file or message: its namespace, the Python name of each member, and its types."""
    types = dict(scope.enum_types_by_name)
    members = list(scope.extensions_by_name)
    if isinstance(scope, Descriptor):
        proto = DescriptorProto()
        scope.CopyToProto(proto)
        types |= {t.name: t for t in scope.nested_types if not t.GetOptions().map_entry}
        synthetic = {field.oneof_index for field in proto.field if field.proto3_optional}
        members += [field.name for field in proto.field]
        members += [o.name for index, o in enumerate(proto.oneof_decl) if index not in synthetic]
    else:
        types |= scope.message_types_by_name
    namespace = Namespace(
        namespaces.MESSAGE if isinstance(scope, Descriptor) else namespaces.MODULE
    )
    return namespace, namespace.claim_declared([*members, *types]), types


def _module_of(file: BoundFile) -> ModuleType:
    """cloudpickle copies a class that no module has, so each file gets a module of its classes."""
    name = f"{__name__}_{id(file):x}"
    if name not in sys.modules:
        _, names, types = _declared_names(file.descriptor)
        by_class_name = {names[declared]: each for declared, each in types.items()}

        def find(attribute: str) -> Any:
            if attribute not in by_class_name:
                raise AttributeError(attribute)
            return file.resolve(by_class_name[attribute])

        module = ModuleType(name)
        vars(module).update(__getattr__=find, __class_names__=names)
        sys.modules[name] = module
    return sys.modules[name]


def _qualified_name(file: BoundFile, descriptor: Any) -> str:
    if (parent := descriptor.containing_type) is None:
        return str(_module_of(file).__class_names__[descriptor.name])
    return f"{_qualified_name(file, parent)}.{_declared_names(parent)[1][descriptor.name]}"


class _NestedType:
    """A class attribute that makes a nested class only when it is used."""

    def __init__(self, descriptor: object) -> None:
        self._descriptor = descriptor

    def __get__(self, instance: object, cls: Any) -> Any:
        return cls._orb_file.resolve(self._descriptor)


def _getter(name: str) -> Callable[[Any], Any]:
    def get(owner: Any) -> Any:
        handler = handler_of(owner, name)
        return handler.find(owner) if handler.is_optional else handler.get(owner)

    return get


def make_message(file: BoundFile, descriptor: Descriptor) -> None:
    namespace, names, types = _declared_names(descriptor)
    qualified, module = _qualified_name(file, descriptor), _module_of(file).__name__

    def new_class(name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        own = {"__slots__": (), "__module__": module, "__qualname__": name}
        return _MessageType(name.rpartition(".")[2], bases, own | members)

    fields = [n for n in names if n in descriptor.fields_by_name or n in descriptor.oneofs_by_name]
    properties = {names[name]: property(_getter(name)) for name in fields}
    view = new_class(f"{qualified}OrBuilder", (java.MessageOrBuilder,), properties)
    view._orb_renamed = {names[name]: name for name in fields if names[name] != name}
    view._orb_has_required = any(
        each.extension_ranges or any(field.is_required for field in each.fields)
        for each in upb.reachable_types(descriptor)
    )
    members: dict[str, Any] = {names[name]: _NestedType(each) for name, each in types.items()}
    members["Builder"] = new_class(f"{qualified}.Builder", (view, java.MessageBuilder), {})
    members[namespace.claim_one("replace")] = DynamicMessage.__replace__
    cls = new_class(qualified, (view, DynamicMessage), members)
    if any(field.is_required for field in descriptor.fields):
        allow_bare_new(cls)
    file.bind_message(cls, descriptor.full_name)


def make_enum(file: BoundFile, descriptor: EnumDescriptor) -> None:
    namespace = Namespace(namespaces.ENUM, is_enum=True)
    unrecognized = (
        {} if descriptor.is_closed else {namespace.claim_one("UNRECOGNIZED"): UNRECOGNIZED}
    )
    names = namespace.claim_declared(value.name for value in descriptor.values)
    qualified = _qualified_name(file, descriptor)
    name, bases = qualified.rpartition(".")[2], (java.Enum,)
    body: Any = enum.EnumType.__prepare__(name, bases)
    body.update({"__module__": _module_of(file).__name__, "__qualname__": qualified})
    body.update({names[value.name]: value.number for value in descriptor.values} | unrecognized)
    file.bind_enum(_EnumType(name, bases, body), descriptor.full_name)
