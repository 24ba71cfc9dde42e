"""The typed constants that stand for extensions."""

from __future__ import annotations

from functools import cache
from typing import Any, Generic, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from .._registry.pools import SchemaFile
from .._typing import pickled_by_public_name
from .handler import Handler
from .lookup import new_handler

Extended_contra = TypeVar("Extended_contra", contravariant=True)
T = TypeVar("T")


@cache
def extension_handler(extension: FieldDescriptor, file: SchemaFile) -> Handler:
    return new_handler(extension, extension.full_name, file)


class ExtensionBase(Generic[Extended_contra, T]):
    __slots__ = ("_field", "_file", "_is_number")

    def __init__(self, file: SchemaFile, full_name: str, is_number: bool = False) -> None:
        self._file = file
        self._field: FieldDescriptor = file.package.pool.FindExtensionByName(full_name)
        self._is_number = is_number

    @property
    def _orb_handler(self) -> Any:
        handler: Any = extension_handler(self._field, self._file)
        return handler.numbers if self._is_number else handler

    def get_descriptor(self) -> FieldDescriptor:
        """The extension's descriptor."""
        return self._field

    def get_number(self) -> int:
        """The extension's field number."""
        number: int = self._field.number
        return number

    getDescriptor = get_descriptor
    getNumber = get_number

    def _as_number(self) -> Any:
        enum = self._field.enum_type
        if enum is None or enum.is_closed:
            raise ValueError(f"{self._field.full_name} is not of an open enum")
        return type(self)(self._file, self._field.full_name, True)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ExtensionBase):
            return NotImplemented
        return self._field is other._field and self._is_number == other._is_number

    def __hash__(self) -> int:
        return hash(self._field.full_name)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._file, self._field.full_name, self._is_number)

    def __repr__(self) -> str:
        return f"<extension {self._field.full_name}>"


@pickled_by_public_name
class Extension(ExtensionBase[Extended_contra, T]):
    """A singular extension: the view of the message that it extends, and the type of its value."""

    __slots__ = ()

    def as_number(self) -> Extension[Extended_contra, int]:
        """The same extension, read and written as a number. Raises `ValueError` unless it is of
        an open enum."""
        numbers: Extension[Extended_contra, int] = self._as_number()
        return numbers

    asNumber = as_number


@pickled_by_public_name
class RepeatedExtension(ExtensionBase[Extended_contra, T]):
    """A repeated extension: the view of the message that it extends, and the type of its items."""

    __slots__ = ()

    def as_number(self) -> RepeatedExtension[Extended_contra, int]:
        """The same extension, read and written as numbers. Raises `ValueError` unless it is of
        an open enum."""
        numbers: RepeatedExtension[Extended_contra, int] = self._as_number()
        return numbers

    asNumber = as_number
