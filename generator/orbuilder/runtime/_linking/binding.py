"""Tying classes to descriptors, and making classes for the types that have no generated ones."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from threading import RLock
from typing import Any

from google.protobuf.descriptor import EnumDescriptor, FileDescriptor

from .._registry import pools
from ..namespaces import short_names
from ..spelling import DESCRIPTOR_SUFFIX, WELL_KNOWN_FILES

_making_class = RLock()


class BoundFile(pools.SchemaFile):
    """A file, and the classes of its messages and enums."""

    def __init__(
        self,
        package: pools.Package,
        descriptor: FileDescriptor,
        imports: Iterable[pools.SchemaFile],
    ) -> None:
        self.classes: dict[str, Any] = {}
        """Those that are loaded, by full name."""
        super().__init__(package, descriptor, imports)

    def bind_message(self, cls: Any, full_name: str) -> Any:
        """Returns the view, which is the first base of the class."""
        self.package.load_extensions()
        view = cls.__bases__[0]
        view._orb_file, view._orb_full_name = self, full_name
        view._orb_view_class, view._orb_message_class = view, cls
        view._orb_handlers = {}
        self.classes[full_name] = cls
        return view

    def bind_enum(self, cls: Any, full_name: str) -> None:
        cls._orb_file, cls._orb_full_name = self, full_name
        members, enum = cls.__members__, full_name.rpartition(".")[2]
        for name, short in short_names(enum, members, {*members, *vars(cls)}).items():
            setattr(cls, short, members[name])
        self.classes[full_name] = cls

    def resolve(self, descriptor: Any) -> Any:
        file = file_of(descriptor.file)
        if descriptor.full_name not in file.classes:
            file.load_class(descriptor)
        return file.classes[descriptor.full_name]

    def load_class(self, descriptor: Any) -> None:
        """Bind a class to the type. With no generated one, it is made now."""
        from . import dynamic_classes  # slow to import, and seldom needed

        with _making_class:
            if descriptor.full_name in self.classes:  # another thread was quicker
                return
            if isinstance(descriptor, EnumDescriptor):
                dynamic_classes.make_enum(self, descriptor)
            else:
                dynamic_classes.make_message(self, descriptor)


def well_known_file(name: str) -> Any:
    stem = name.rpartition("/")[2].removesuffix(".proto")
    return import_module(f"{pools.WELL_KNOWN.name}.{stem}_proto{DESCRIPTOR_SUFFIX}")._FILE


def file_of(descriptor: FileDescriptor) -> Any:
    """The file that has the classes for a descriptor of any pool, even a `_pb2` module's."""
    package = pools.package_of(descriptor)
    if descriptor.name in package.files:
        return package.files[descriptor.name]
    if descriptor.name in WELL_KNOWN_FILES:
        return well_known_file(descriptor.name)
    return BoundFile(package, descriptor, map(file_of, descriptor.dependencies))
