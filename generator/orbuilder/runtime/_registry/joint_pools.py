"""A pool with files of several packages, which were not written to fit each other."""

from contextlib import suppress
from typing import Any

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .pools import Package, SchemaFile, package_of


class JointPackage(Package):
    """Where names or the numbers of extensions clash, the first to join wins."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._names: dict[FileDescriptor, str] = {}
        """For each file that has joined, its name here."""

    def has(self, file: SchemaFile) -> bool:
        return file.descriptor in self._names or super().has(file)

    def join(self, file: FileDescriptor) -> str:
        """Add a file of any pool, after its imports, and return its name here.

        Raises `TypeError`, as upb does, if it does not fit.
        """
        if file not in self._names:
            self._names[file] = self._other_version(file) or self._add_copy(file)
        return self._names[file]

    def _other_version(self, file: FileDescriptor) -> str | None:
        """The name of the file here that has one of this file's types."""
        for each in (*file.message_types_by_name.values(), *file.enum_types_by_name.values()):
            with suppress(KeyError):
                return str(self.pool.FindFileContainingSymbol(each.full_name).name)
        return None

    def _add_copy(self, file: FileDescriptor) -> str:
        proto = FileDescriptorProto.FromString(file.serialized_pb)
        imports = {each.name: self.join(each) for each in file.dependencies}
        proto.dependency[:] = [imports[name] for name in proto.dependency]
        del proto.service[:]
        self._drop_taken_extensions(proto, file.extensions_by_name, file.message_types_by_name)
        while proto.name in self._names.values():
            proto.name += "_"
        self.pool.AddSerializedFile(proto.SerializeToString())
        if declared := package_of(file).files.get(file.name):
            self.files[proto.name] = declared
        return proto.name

    def _drop_taken_extensions(self, scope: Any, extensions: Any, types: Any) -> None:
        """`scope` is the proto of a file or message, and the others are its descriptors by name."""
        for index in reversed(range(len(scope.extension))):
            if self._is_taken(extensions[scope.extension[index].name]):
                del scope.extension[index]
        is_file = isinstance(scope, FileDescriptorProto)
        for inner in scope.message_type if is_file else scope.nested_type:
            own = types[inner.name]
            self._drop_taken_extensions(inner, own.extensions_by_name, own.nested_types_by_name)

    def _is_taken(self, extension: Any) -> bool:
        with suppress(KeyError):
            return bool(self.pool.FindExtensionByName(extension.full_name))
        with suppress(KeyError):
            extended = self.pool.FindMessageTypeByName(extension.containing_type.full_name)
            return bool(self.pool.FindExtensionByNumber(extended, extension.number))
        return False
