"""What ties the classes of a generated module to their descriptors."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FileDescriptor
from google.protobuf.message_factory import GetMessageClass

from .. import _outdated
from .._classes.builder_base import MessageBuilder
from .._classes.enum_bases import Enum, index_members
from .._classes.message_base import Message
from .._classes.view_base import MessageOrBuilder
from .._fields.checks import UNRECOGNIZED
from .._registry import any_types, pools
from ..libraries import is_google_file, pb2_module

C = TypeVar("C", bound=type)


class File:
    """One `.proto` file, as one generated module has it.

    The same file may be generated into several packages, so each finds the classes of its
    fields through its own imports, and there is no table of classes for the whole process.
    """

    first_loaded: ClassVar[dict[FileDescriptor, File]] = {}
    """Reflection needs it, as a message cannot know the files that extend it."""

    def __init__(
        self,
        module: str,
        name: str,
        imports: Iterable[ModuleType],
        source: bytes | FileDescriptor,
        *,
        split: bool = False,
        register: bool = True,
        library: str = "",
        isolated: bool = False,
    ) -> None:
        """Load the file's descriptor, or for a well-known file take protobuf's own.

        `split` says that the module's classes are in parts that load on first use.
        `register` is off for a schema whose `_pb2` classes Python could not create.
        `library` is a module whose version of the file is used, if that module is installed.
        `isolated` puts the file in its package's own pool.
        """
        self._module = module
        self._is_split = split
        self._imports: list[File] = [imported._FILE for imported in imports]
        self._types: dict[str, Any] = {}
        self._generated_members: Mapping[str, set[str]] = {}
        """If a library has another version of the file, the fields and oneofs of this version."""
        self.upgrade_advice = ""
        """If a library has another version of the file, what to do about what it lacks."""
        self.is_well_known = not isinstance(source, bytes)
        if isinstance(source, bytes):
            package = ".".join(module.split(".")[: -1 - name.count("/")])
            pool = pools.private_pool(package or module) if isolated else pools.default_pool()
            if package:
                any_types.packages[package] = pool
            installed = None if isolated else self._take_installed(name, source, library)
            self.descriptor = installed or self._add(pool, name, source)
            if register and not (installed or isolated):
                self._raw_classes = pools.register_classes(self.descriptor)
        else:
            self.descriptor, self.upgrade_advice = source, "Upgrade protobuf."
        self.first_loaded.setdefault(self.descriptor, self)

    def _take_installed(self, name: str, source: bytes, library: str) -> FileDescriptor | None:
        if not library and is_google_file(name):  # release 0.1 named no library
            library = pb2_module(name)
        installed = pools.installed_file(name, library) if library else None
        if installed is not None and installed.serialized_pb != source:
            self.upgrade_advice = _outdated.upgrade_advice(name, library)
            self._generated_members = _outdated.declared_members(source)
        return installed

    def _add(self, pool: Any, name: str, source: bytes) -> FileDescriptor:
        for imported in self._imports:
            file = imported.descriptor
            if file.pool is not pool:  # it or this one is isolated
                pools.copy_files(pool, file.dependencies)
                pools.add_file(pool, file.name, file.serialized_pb, self._module)
        upgrades = (file.upgrade_advice for file in self._imports if not file.is_well_known)
        return pools.add_file(pool, name, source, self._module, " ".join(filter(None, upgrades)))

    def find(self, find: Callable[[str], Any], full_name: str) -> Any:
        """A descriptor from the pool, or `None` if an installed file is too old to have it."""
        try:
            return find(full_name)
        except KeyError:
            if self.upgrade_advice:
                return None
            raise

    def _adopt(self, *classes: Any) -> None:
        if self._is_split:  # so that pickles outlive a different split
            for cls in classes:
                cls.__module__ = self._module

    def message(
        self,
        full_name: str,
        *,
        required: bool = False,
        recursive: bool = False,
        renamed: Mapping[str, str] | None = None,
        getters: Mapping[str, str] | None = None,
    ) -> Callable[[C], C]:
        """The decorator of a message's class, whose first base is its view."""

        def bind(cls: Any) -> Any:
            descriptor = self.find(self.descriptor.pool.FindMessageTypeByName, full_name)
            view = cls.__bases__[0]
            if descriptor is None:
                missing = _outdated.Missing(full_name, self.upgrade_advice)
                view._orb_descriptor = view._orb_raw_class = cls._orb_default = missing
            else:
                self._bind_message(cls, view, descriptor)
                if generated := self._generated_members.get(full_name):
                    installed = {*descriptor.fields_by_name, *descriptor.oneofs_by_name}
                    if lacked := generated - installed:
                        _outdated.explain_failures(cls, lacked, self.upgrade_advice)
                if required:
                    view._orb_has_required = True
                if recursive:
                    view._orb_is_recursive = True
                if renamed:
                    view._orb_renamed = renamed
                if getters:
                    view._orb_getters = getters
                self._adopt(cls, view, cls.Builder)
            return cls

        return bind

    def _bind_message(self, cls: Any, view: Any, descriptor: Descriptor) -> None:
        view._orb_file = self
        view._orb_descriptor = descriptor
        view._orb_raw_class = raw_class = GetMessageClass(descriptor)
        view._orb_message_class = cls
        cls._orb_builder_class = cls.Builder
        cls._orb_default = cls._orb_wrap(raw_class())
        self._types[descriptor.full_name] = cls

    def enum(self, full_name: str) -> Callable[[C], C]:
        """The decorator of an enum's class."""

        def bind(cls: Any) -> Any:
            descriptor = self.find(self.descriptor.pool.FindEnumTypeByName, full_name)
            cls._orb_descriptor = descriptor or _outdated.Missing(full_name, self.upgrade_advice)
            index_members(cls)
            self._types[full_name] = cls
            self._adopt(cls)
            return cls

        return bind

    def oneof(self, *fields: str) -> Callable[[C], C]:
        """The decorator of a case enum, whose members are these fields and then NOT_SET."""

        def bind(cls: Any) -> Any:
            index_members(cls)
            cls._orb_by_field = dict(zip((*fields, None), cls._orb_by_number.values(), strict=True))
            self._adopt(cls)
            return cls

        return bind

    def of_field(self, field: Any) -> File:
        """The file that knows the classes of a field's values: for an extension, its own."""
        return self.first_loaded.get(field.file, self) if field.is_extension else self

    def resolve(self, descriptor: Any) -> Any:
        """The class that this module's package uses for a message or an enum."""
        name = descriptor.full_name
        if name not in self._types:
            self._types[name] = self._declared(descriptor) or self._improvise(descriptor)
        return self._types[name]

    def _declared(self, descriptor: Descriptor | EnumDescriptor) -> Any:
        files = [self]
        for file in files:
            if file.descriptor.name == descriptor.file.name:
                if file._is_split:
                    file._load_part(descriptor)
                return file._types.get(descriptor.full_name)
            files += [imported for imported in file._imports if imported not in files]
        return None

    def _load_part(self, descriptor: Descriptor | EnumDescriptor) -> None:
        module, outermost = sys.modules[self._module], descriptor
        while outermost.containing_type is not None:
            outermost = outermost.containing_type
        # The class has the type's own name, unless that had to be escaped.
        for name in (outermost.name, *module.__all__):
            if descriptor.full_name in self._types:
                break
            getattr(module, name, None)

    def _improvise(self, descriptor: Descriptor | EnumDescriptor) -> Any:
        """A class with reflection alone, for an extension that only a `_pb2` module declares."""
        if isinstance(descriptor, EnumDescriptor):
            numbers = {value.name: value.number for value in descriptor.values}
            make_enum: Any = Enum
            members = make_enum(descriptor.name, {"UNRECOGNIZED": UNRECOGNIZED} | numbers)
            members._orb_descriptor = descriptor
            index_members(members)
            return members
        traits = {"__slots__": (), "_orb_has_required": True, "_orb_is_recursive": True}
        view = type(f"{descriptor.name}OrBuilder", (MessageOrBuilder,), traits)
        builder = type("Builder", (view, MessageBuilder), {"__slots__": ()})
        cls = type(descriptor.name, (view, Message), {"__slots__": (), "Builder": builder})
        self._bind_message(cls, view, descriptor)
        return cls
