"""What a message and its builder have in common: everything that only reads."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from google.protobuf.descriptor import Descriptor, FieldDescriptor, OneofDescriptor

from . import _late, _raw, _reflection, _required, _showing, _unknown
from ._extensions import Extension, RepeatedExtension
from ._reflection import Field

if TYPE_CHECKING:
    from ._file import File
    from ._message import Message

T = TypeVar("T")


class MessageOrBuilder:
    """The read-only view of a message or of a builder."""

    __slots__ = ("_m",)

    _m: _raw.Raw
    _frozen: ClassVar[bool]

    # `File.message` sets these on each generated view, and the other two classes inherit them.
    _descriptor: ClassVar[Descriptor]
    _file: ClassVar[File]
    _raw_class: ClassVar[type[_raw.Raw]]
    _message_class: ClassVar[Any]
    _has_required: ClassVar[bool] = False
    """Whether a required field can be reached from here. No other type pays for the check."""
    _is_recursive: ClassVar[bool] = False
    """Whether the schema sets no limit to its depth."""
    _renamed: ClassVar[Mapping[str, str]] = {}
    """From property to field, where their names differ."""
    _getters: ClassVar[Mapping[str, str]] = {}
    """From getter to field, where a clash gave the getter an unusual name."""

    def __new__(cls) -> Self:
        raise TypeError(f"{cls.__qualname__} is only a view; make the message or its builder")

    @abstractmethod
    def get_default_instance_for_type(self) -> Message:
        """The message of this type in which nothing is set."""

    def get_descriptor_for_type(self) -> Descriptor:
        """The descriptor of this type."""
        return self._descriptor

    def is_initialized(self) -> bool:
        """Whether every required field is set, at any depth."""
        return _raw.is_initialized(self._m)

    def find_initialization_errors(self) -> list[str]:
        """The path of each required field that is missing."""
        return list(_required.missing_paths(self._m))

    def get_initialization_error_string(self) -> str:
        """The paths of the missing required fields, separated by commas."""
        return ", ".join(_required.missing_paths(self._m))

    def get_all_fields(self) -> Mapping[FieldDescriptor, object]:
        """The fields and extensions that are set, with their values, in order of number."""
        own = self._descriptor.fields_by_number  # the raw message may be of an isolated pool
        return MappingProxyType(
            {own.get(field.number, field): Field(self, field).get() for field in self._set_fields()}
        )

    def _set_fields(self) -> list[FieldDescriptor]:
        return sorted((field for field, _ in _raw.list_fields(self._m)), key=lambda f: f.number)

    def get_field(self, field: FieldDescriptor | str) -> object:
        """What the field's own getter gives: a value, a list or a map."""
        return Field(self, field).get()

    def has_field(self, field: FieldDescriptor | str) -> bool:
        """Whether a singular field is set. Without presence: whether it is not the default."""
        return Field(self, field).has()

    def get_repeated_field(self, field: FieldDescriptor | str, index: int) -> object:
        """One item of a repeated field."""
        return Field(self, field).item(index)

    def get_repeated_field_count(self, field: FieldDescriptor | str) -> int:
        """The size of a repeated or map field."""
        return Field(self, field).count()

    def has_oneof(self, oneof: OneofDescriptor | str) -> bool:
        """Whether any field of the oneof is set."""
        return _raw.which(self._m, _reflection.find_oneof(self, oneof)) is not None

    def get_oneof_field_descriptor(self, oneof: OneofDescriptor | str) -> FieldDescriptor | None:
        """The field of the oneof that is set, or `None`."""
        name = _raw.which(self._m, _reflection.find_oneof(self, oneof))
        return None if name is None else self._descriptor.fields_by_name[name]

    def get_unknown_fields(self) -> _unknown.UnknownFields:
        """The fields that were parsed but that this schema does not declare."""
        return _unknown.unknown_of(self._m)

    @overload
    def get_extension(self, extension: Extension[Self, T]) -> T: ...
    @overload
    def get_extension(self, extension: RepeatedExtension[Self, T]) -> Sequence[T]: ...
    @overload
    def get_extension(self, extension: RepeatedExtension[Self, T], index: int) -> T: ...
    def get_extension(self, extension: object, index: int | None = None) -> object:
        """An extension's value or default, or one item of a repeated extension."""
        field = Field(self, extension)
        return field.get() if index is None else field.item(index)

    def has_extension(self, extension: Extension[Self, T]) -> bool:
        """Whether a singular extension is set."""
        return Field(self, extension).has()

    def get_extension_count(self, extension: RepeatedExtension[Self, T]) -> int:
        """The size of a repeated extension."""
        return Field(self, extension).count()

    def __str__(self) -> str:
        from . import formats

        return formats.to_text(_late.reparsed(self._m), redact=True)

    def __repr__(self) -> str:
        return _showing.as_repr(self)
