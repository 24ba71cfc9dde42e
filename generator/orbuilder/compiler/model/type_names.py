"""The Python class of every message and enum in a schema, named before any field is looked at."""

from dataclasses import dataclass

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto

from ...runtime import namespaces
from ...runtime.namespaces import Namespace
from ..descriptors.load import Schema
from . import naming
from .containment import holders_of_required
from .nodes import Ref


@dataclass(frozen=True)
class Declared:
    """The Python name of all that a file or message declares, and the namespace for the rest."""

    names: dict[str, str]
    namespace: Namespace


def qualified(scope: str, name: str) -> str:
    """The full name of `name` in a package or message, which may be empty."""
    return f"{scope}.{name}" if scope else name


def real_oneofs(message: DescriptorProto) -> list[int]:
    """The indexes of the declared oneofs. protoc adds another for each proto3 `optional`."""
    synthetic = {field.oneof_index for field in message.field if field.proto3_optional}
    return [index for index in range(len(message.oneof_decl)) if index not in synthetic]


class Catalog:
    """The classes and names of every type in a schema, by its full name or its file's name."""

    def __init__(self, schema: Schema) -> None:
        self.refs: dict[str, Ref] = {}
        self.views: dict[str, Ref] = {}
        self.files: dict[str, Declared] = {}
        self.messages: dict[str, Declared] = {}
        for file in schema.files.values():
            top = Ref(file.name, (), file.proto.package)
            self.files[file.name] = self._add_scope(top, file.proto)
        self.has_required = holders_of_required(schema)

    def _add_scope(self, outer: Ref, scope: FileDescriptorProto | DescriptorProto) -> Declared:
        members = [enum.name for enum in scope.enum_type]
        members += [extension.name for extension in scope.extension]
        if isinstance(scope, FileDescriptorProto):
            namespace = Namespace(namespaces.MODULE)
            messages = list(scope.message_type)
        else:
            namespace = Namespace(namespaces.MESSAGE)
            messages = [nested for nested in scope.nested_type if not nested.options.map_entry]
            members += [field.name for field in scope.field]
            members += [scope.oneof_decl[index].name for index in real_oneofs(scope)]
        names = namespace.claim_declared([*members, *(message.name for message in messages)])
        views = namespace.claim({m.name: naming.view_name(names[m.name]) for m in messages})

        def ref(name: str, python_name: str) -> Ref:
            return Ref(outer.file, (*outer.path, python_name), qualified(outer.full_name, name))

        for enum in scope.enum_type:
            own = ref(enum.name, names[enum.name])
            self.refs[own.full_name] = own
        for message in messages:
            own = ref(message.name, names[message.name])
            self.refs[own.full_name] = own
            self.views[own.full_name] = ref(message.name, views[message.name])
            self.messages[own.full_name] = self._add_scope(own, message)
        return Declared(names, namespace)
