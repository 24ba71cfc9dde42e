"""The typed constants that stand for extensions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from .. import _outdated

if TYPE_CHECKING:
    from .._linking.files import File

Extended_contra = TypeVar("Extended_contra", contravariant=True)
T = TypeVar("T")


class ExtensionBase(Generic[Extended_contra, T]):
    __slots__ = ("_file", "_found", "_full_name", "_is_number")

    def __init__(self, file: File, full_name: str) -> None:
        self._file = file
        self._full_name = full_name
        self._is_number = False
        find = file.descriptor.pool.FindExtensionByName
        self._found: FieldDescriptor | None = file.find(find, full_name)

    @property
    def _field(self) -> FieldDescriptor:
        if self._found is None:
            raise _outdated.lacking(self._full_name, self._file.upgrade_advice)
        return self._found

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
        numbers = type(self)(self._file, self._field.full_name)
        numbers._is_number = True
        return numbers

    def __repr__(self) -> str:
        return f"<extension {self._full_name}>"


class Extension(ExtensionBase[Extended_contra, T]):
    """A singular extension: the view of the message that it extends, and the type of its value."""

    __slots__ = ()

    def as_number(self) -> Extension[Extended_contra, int]:
        """The same extension of an open enum, read and written as a number, known or not."""
        numbers: Extension[Extended_contra, int] = self._as_number()
        return numbers

    asNumber = as_number


class RepeatedExtension(ExtensionBase[Extended_contra, T]):
    """A repeated extension: the view of the message that it extends, and the type of its items."""

    __slots__ = ()

    def as_number(self) -> RepeatedExtension[Extended_contra, int]:
        """The same extension of an open enum, read and written as numbers, known or not."""
        numbers: RepeatedExtension[Extended_contra, int] = self._as_number()
        return numbers

    asNumber = as_number
