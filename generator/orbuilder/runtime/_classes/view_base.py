"""What a message and its builder have in common: everything that only reads."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from google.protobuf.descriptor import Descriptor, FieldDescriptor, OneofDescriptor

from .. import _unknown
from .._fields import reflection
from .._fields.extensions import Extension, RepeatedExtension
from .._fields.reflection import Field
from .._registry import extension_pools
from .._upb import required_fields, upb
from . import reprs

if TYPE_CHECKING:
    from .._linking.files import File
    from .message_base import Message

T = TypeVar("T")


class MessageOrBuilder:
    """The read-only view of a message or of a builder."""

    __slots__ = ("_orb_raw",)

    _orb_raw: upb.Raw
    _orb_frozen: ClassVar[bool]

    # `File.message` sets these on each generated view, and the other two classes inherit them.
    _orb_descriptor: ClassVar[Descriptor]
    _orb_file: ClassVar[File]
    _orb_raw_class: ClassVar[type[upb.Raw]]
    _orb_message_class: ClassVar[Any]
    _orb_has_required: ClassVar[bool] = False
    """Whether a required field can be reached from here. No other type pays for the check."""
    _orb_is_recursive: ClassVar[bool] = False
    """Whether the schema sets no limit to its depth."""
    _orb_renamed: ClassVar[Mapping[str, str]] = {}
    """From property to field, where their names differ."""
    _orb_getters: ClassVar[Mapping[str, str]] = {}
    """From getter to field, where a clash gave the getter an unusual name."""

    def __new__(cls) -> Self:
        raise TypeError(f"{cls.__qualname__} is only a view; make the message or its builder")

    @abstractmethod
    def get_default_instance_for_type(self) -> Message:
        """The message of this type in which nothing is set."""

    def get_descriptor_for_type(self) -> Descriptor:
        """The descriptor of this type."""
        return self._orb_descriptor

    def is_initialized(self) -> bool:
        """Whether every required field is set, at any depth."""
        return upb.is_initialized(self._orb_raw)

    def find_initialization_errors(self) -> list[str]:
        """The path of each required field that is missing."""
        return list(required_fields.missing_paths(self._orb_raw))

    def get_initialization_error_string(self) -> str:
        """The paths of the missing required fields, separated by commas."""
        return ", ".join(required_fields.missing_paths(self._orb_raw))

    def get_all_fields(self) -> Mapping[FieldDescriptor, object]:
        """The fields and extensions that are set, with their values, in order of number."""
        own = self._orb_descriptor.fields_by_number  # the raw message may be of an isolated pool
        return MappingProxyType(
            {own.get(field.number, field): Field(self, field).get() for field in self._set_fields()}
        )

    def _set_fields(self) -> list[FieldDescriptor]:
        return sorted(
            (field for field, _ in upb.list_fields(self._orb_raw)), key=lambda f: f.number
        )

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
        return upb.which(self._orb_raw, reflection.find_oneof(self, oneof)) is not None

    def get_oneof_field_descriptor(self, oneof: OneofDescriptor | str) -> FieldDescriptor | None:
        """The field of the oneof that is set, or `None`."""
        name = upb.which(self._orb_raw, reflection.find_oneof(self, oneof))
        return None if name is None else self._orb_descriptor.fields_by_name[name]

    def get_unknown_fields(self) -> _unknown.UnknownFields:
        """The fields that were parsed but that this schema does not declare."""
        return _unknown.unknown_of(self._orb_raw)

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
        from .. import _formats

        return _formats.to_text(extension_pools.reparsed(self._orb_raw), redact=True)

    def __repr__(self) -> str:
        return reprs.as_repr(self)

    def __rich_repr__(self) -> list[tuple[str | None, object]]:
        return reprs.arguments_for_rich(self)

    if not TYPE_CHECKING:
        # A field may have this name too. IPython then passes over its property and finds this.
        def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
            reprs.print_for_ipython(self, printer)
