"""What ties the classes of a generated module to their descriptors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, TypeVar

from google.protobuf.descriptor import FileDescriptor

from .._classes.enum_bases import OneofCase
from .._registry import pools
from ..spelling import DESCRIPTOR_SUFFIX
from .binding import BoundFile

C = TypeVar("C", bound=type)


class File(BoundFile):
    """A `.proto` file of a generated package.

    Its descriptor has a module of its own, so that its classes need not load until they are used.
    """

    def __init__(
        self,
        module: str,
        name: str,
        imports: Iterable[pools.SchemaFile],
        source: bytes | FileDescriptor,
        extends: Iterable[str] = (),
    ) -> None:
        """Add the file to its package's pool, or for a well-known file take protobuf's own.

        `module` is the descriptor's module, and `extends` has the messages that the file extends.
        """
        self._module = module.removesuffix(DESCRIPTOR_SUFFIX)
        package = pools.WELL_KNOWN
        if isinstance(source, bytes):
            package = pools.package_named(module.rsplit(".", 1 + name.count("/"))[0])
            try:
                source = package.add(name, source, imports)
            except TypeError as error:
                raise ImportError(
                    f"{self._module} cannot load {name}: {error}. The modules of {package.name} "
                    "do not fit each other or an --extern package, so generate it again.",
                    name=module,
                ) from None
        super().__init__(package, source, imports)
        for full_name in extends:
            extended = package.files[package.pool.FindMessageTypeByName(full_name).file.name]
            extended.extended_by.setdefault(full_name, []).append(self)

    def message(
        self,
        full_name: str,
        *,
        required: bool = False,
        renamed: Mapping[str, str] | None = None,
        getters: Mapping[str, str] | None = None,
    ) -> Callable[[C], C]:
        """The decorator of a message's class, whose first base is its view."""

        def bind(cls: Any) -> Any:
            view = self.bind_message(cls, full_name)
            if required:
                view._orb_has_required = True
            if renamed:
                view._orb_renamed = renamed
            if getters:
                view._orb_getters = getters
            if cls.__module__ != self._module:
                # It is in a part of a split file. A pickle must outlive a different split.
                cases = [each for each in vars(cls).values() if type(each) is type(OneofCase)]
                for each in (cls, view, cls.Builder, *cases):
                    each.__module__ = self._module
            return cls

        return bind

    def enum(self, full_name: str) -> Callable[[C], C]:
        """The decorator of an enum's class."""

        def bind(cls: Any) -> Any:
            self.bind_enum(cls, full_name)
            cls.__module__ = self._module
            return cls

        return bind

    def load_class(self, descriptor: Any) -> None:
        module, outermost = import_module(self._module), descriptor
        while outermost.containing_type is not None:
            outermost = outermost.containing_type
        # A split file loads the part that has a name. That is the type's own, unless escaped.
        for name in (outermost.name, *module.__all__):
            if descriptor.full_name in self.classes:
                return
            getattr(module, name, None)
        if descriptor.full_name not in self.classes:  # a well-known type that protobuf has gained
            super().load_class(descriptor)

    def __reduce__(self) -> tuple[Any, ...]:
        import pkgutil

        return pkgutil.resolve_name, (f"{self._module}{DESCRIPTOR_SUFFIX}:_FILE",)
