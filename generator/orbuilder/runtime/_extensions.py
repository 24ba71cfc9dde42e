"""The typed constants that stand for extensions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar

from google.protobuf.descriptor import FieldDescriptor

if TYPE_CHECKING:
    from ._file import File

Extended_contra = TypeVar("Extended_contra", contravariant=True)
T = TypeVar("T")


class ExtensionBase(Generic[Extended_contra, T]):
    __slots__ = ("_field", "_file")

    def __init__(self, file: File, full_name: str) -> None:
        self._file = file
        self._field: FieldDescriptor = file.descriptor.pool.FindExtensionByName(full_name)
        declaring_files.setdefault(full_name, file)

    def get_descriptor(self) -> FieldDescriptor:
        """The extension's descriptor."""
        return self._field

    def get_number(self) -> int:
        """The extension's field number."""
        number: int = self._field.number
        return number

    getDescriptor = get_descriptor
    getNumber = get_number

    def __repr__(self) -> str:
        return f"<extension {self._field.full_name}>"


class Extension(ExtensionBase[Extended_contra, T]):
    """A singular extension: the view of the message that it extends, and the type of its value."""

    __slots__ = ()


class RepeatedExtension(ExtensionBase[Extended_contra, T]):
    """A repeated extension: the view of the message that it extends, and the type of its items."""

    __slots__ = ()


declaring_files: dict[str, File] = {}
"""By an extension's full name. Reflection needs it, as the extended message cannot know them."""
