"""The descriptor pool of each generated package, and the files in it.

Generated code adds nothing to protobuf's default pool, so it loads beside any other version of
its schemas. A package's pool has its own copy of each file from outside, such as the well-known
types. So a `Timestamp` that is read from a message wraps a raw message of that message's pool.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.message_factory import GetMessageClass

from ..spelling import DESCRIPTOR_SUFFIX, EXTENSIONS_MODULE


class SchemaFile:
    """A `.proto` file in the pool of the package that declares it."""

    def __init__(
        self, package: Package, descriptor: FileDescriptor, imports: Iterable[SchemaFile]
    ) -> None:
        self.package = package
        self.descriptor = descriptor
        self.imports = list(imports)
        self.extended_by: dict[str, list[SchemaFile]] = {}
        """For each of its messages, the loaded files that extend it, from any package."""
        package.files[descriptor.name] = self

    def resolve(self, descriptor: Any) -> Any:
        """The class of a message or an enum, from any pool."""
        raise NotImplementedError


class Package:
    """A pool, and the files in it."""

    def __init__(self, name: str = "", pool: Any = None) -> None:
        """`name` is that of the generated Python package, if there is one."""
        self.name = name
        self.pool: Any = pool or descriptor_pool.DescriptorPool()
        self.files: dict[str, SchemaFile] = {}
        """By name: its own files, and those of other packages that its pool has copies of."""
        self.loaded_types: object = None
        """What `load_types` returned, if the files came from there."""
        self._has_extensions = not name or pool is not None
        _by_pool[self.pool] = self

    def add(self, name: str, serialized: bytes, imports: Iterable[SchemaFile]) -> FileDescriptor:
        """Add a file to the pool. Raises `TypeError`, as upb does, if it does not fit there."""
        for imported in imports:
            self.include(imported)
        # upb refuses an identical file too, if one of its defaults prints back differently.
        loaded = find_file(self.pool, name)
        if loaded is not None and loaded.serialized_pb == serialized:
            return loaded
        added: FileDescriptor = self.pool.AddSerializedFile(serialized)
        return added

    def include(self, file: SchemaFile) -> None:
        """Copy another package's file and its imports, unless the pool has files of those names."""
        if (name := file.descriptor.name) not in self.files:
            file.package.load_extensions()
            self.add(name, file.descriptor.serialized_pb, file.imports)
            self.files[name] = file

    def has(self, file: SchemaFile) -> bool:
        """Whether the pool has the file, or a copy of it."""
        return self.files.get(file.descriptor.name) is file

    def load_extensions(self) -> None:
        """Add each file that declares an extension, so that no parser takes one for unknown."""
        if not self._has_extensions:
            for module in import_module(f"{self.name}.{EXTENSIONS_MODULE}").MODULES:
                import_module(f"{self.name}.{module}{DESCRIPTOR_SUFFIX}")
            self._has_extensions = True


_by_pool: dict[Any, Package] = {}
_by_module: dict[ModuleType, Package] = {}

WELL_KNOWN = Package(f"{__name__.rsplit('.', 2)[0]}.wkt", descriptor_pool.Default())
"""The classes of the well-known types use protobuf's own descriptors."""


def package_named(name: str) -> Package:
    """The generated package that is being imported under that name."""
    module = sys.modules[name]
    return _by_module.get(module) or _by_module.setdefault(module, Package(name))


def generated_packages() -> list[Package]:
    """The packages of which a module is loaded, in the order of loading."""
    return [
        each for module, each in _by_module.copy().items() if module is sys.modules.get(each.name)
    ]


def package_of(descriptor: Any) -> Package:
    """The package that has the pool of a descriptor of any kind."""
    while not isinstance(descriptor, FileDescriptor):
        parents = ("file", "containing_service", "containing_type", "type")
        descriptor = next(filter(None, (getattr(descriptor, name, None) for name in parents)))
    return _by_pool.get(descriptor.pool) or Package(pool=descriptor.pool)


def as_declared(field: Any) -> Any:
    """An extension as the package that declares it has it. Any other field stays as it is."""
    file = package_of(field).files.get(field.file.name) if field.is_extension else None
    return file.package.pool.FindExtensionByName(field.full_name) if file else field


def find_file(pool: Any, name: str) -> FileDescriptor | None:
    key: Any = name if name.isascii() else name.encode()  # upb misreads other text
    try:
        found: FileDescriptor = pool.FindFileByName(key)
    except KeyError:
        return None
    return found


def raw_class_beside(descriptor: Any, well_known_class: Any) -> Any:
    """The raw class of a well-known type in the pool of `descriptor`."""
    package = package_of(descriptor)
    package.load_extensions()
    package.include(well_known_class._orb_file)
    name = well_known_class._orb_descriptor.full_name
    return GetMessageClass(package.pool.FindMessageTypeByName(name))
