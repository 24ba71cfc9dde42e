"""What a message and its builder have in common: everything that only reads."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from google.protobuf.descriptor import Descriptor, FieldDescriptor, OneofDescriptor

from .. import _unknown
from .._fields import reflection
from .._fields.extensions import Extension, RepeatedExtension
from .._registry import extension_pools, pools, secrets
from .._upb import nesting, required_fields, upb
from .pb2_habits import Pb2Habits
from .per_type import find_descriptor, find_raw_class, make_live_class, per_type

if TYPE_CHECKING:
    from .message_base import Message

T = TypeVar("T")


class MessageOrBuilder(Pb2Habits):
    """The read-only view of a message or of a builder."""

    __slots__ = ("_orb_raw",)

    _orb_raw: upb.Raw
    _orb_frozen: ClassVar[bool] = False
    """Whether it is a message, which never changes."""
    _orb_path: nesting.Path = ()
    """For a sub-builder, the fields that lead to it."""

    # `File.message` sets these on each generated view, and the other two classes inherit them.
    _orb_file: ClassVar[pools.SchemaFile]
    _orb_full_name: ClassVar[str]
    _orb_view_class: ClassVar[Any]
    _orb_message_class: ClassVar[Any]
    _orb_handlers: ClassVar[dict[str, Any]]
    """Those that have been used, by the name of their field or oneof."""
    _orb_has_required: ClassVar[bool] = False
    """Whether a required field can be reached from here. No other type pays for the check."""
    _orb_renamed: ClassVar[Mapping[str, str]] = {}
    """From property to field, where their names differ."""
    _orb_getters: ClassVar[Mapping[str, str]] = {}
    """From getter to field, where a clash gave the getter an unusual name."""

    _orb_descriptor: ClassVar[Descriptor] = per_type(find_descriptor)
    _orb_raw_class: ClassVar[type[upb.Raw]] = per_type(find_raw_class)
    _orb_live_class: ClassVar[Any] = per_type(make_live_class)

    def __new__(cls) -> Self:
        raise TypeError(f"{cls.__qualname__} is only a view; make the message or its builder")

    @classmethod
    def _orb_live_view(cls, current: Callable[[], upb.Raw]) -> Any:
        """A view that reads the raw message which `current` gives at the time."""
        view = upb.new(cls._orb_live_class)
        view._orb_current = current
        return view

    def _orb_snapshot(self) -> Any:
        """An immutable copy. Raises `UninitializedMessageError` if a required field is missing."""
        return self._orb_message_class._orb_wrap_checked(upb.deep_copy(self._orb_raw, None))

    def get_default_instance_for_type(self) -> Message:
        """The message of this type in which nothing is set."""
        default: Message = self._orb_message_class.get_default_instance()
        return default

    def get_descriptor_for_type(self) -> Descriptor:
        """The descriptor of this type."""
        return self._orb_descriptor

    def is_initialized(self) -> bool:
        """Whether every required field is set, at any depth."""
        return upb.is_initialized(self._orb_raw)

    def find_initialization_errors(self) -> list[str]:
        """The path of each required field that is missing, without the keys of secret maps."""
        return list(required_fields.missing_paths(self._orb_raw, secrets.is_secret))

    def get_initialization_error_string(self) -> str:
        """The paths of the missing required fields, separated by commas."""
        return ", ".join(required_fields.missing_paths(self._orb_raw, secrets.is_secret))

    def get_all_fields(self) -> Mapping[FieldDescriptor, object]:
        """The fields and extensions that are set, with their values, in order of number."""
        raw = extension_pools.reparsed(self._orb_raw)
        fields = sorted((field for field, _ in upb.list_fields(raw)), key=lambda f: f.number)
        handlers = [reflection.find_field(self, pools.as_declared(field)) for field in fields]
        return MappingProxyType(
            {each.field: each.get(reflection.holder_of(each, self)) for each in handlers}
        )

    def get_field(self, field: FieldDescriptor | str) -> object:
        """What the field's own getter gives: a value, a list or a map.

        Raises `ValueError` for a field that the type lacks, as all of reflection does.
        """
        return reflection.read(self, field, "get")

    def has_field(self, field: FieldDescriptor | str) -> bool:
        """Whether a singular field is set. Without presence: whether it is not the default."""
        is_set: bool = reflection.read(self, field, "has")
        return is_set

    def get_repeated_field(self, field: FieldDescriptor | str, index: int) -> object:
        """One item of a repeated field. Raises `IndexError` for a bad index."""
        return reflection.read(self, field, "item", index)

    def get_repeated_field_count(self, field: FieldDescriptor | str) -> int:
        """The size of a repeated or map field."""
        count: int = reflection.read(self, field, "count")
        return count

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
        if index is None:
            return reflection.read(self, extension, "get")
        return reflection.read(self, extension, "item", index)

    def has_extension(self, extension: Extension[Self, T]) -> bool:
        """Whether a singular extension is set."""
        is_set: bool = reflection.read(self, extension, "has")
        return is_set

    def get_extension_count(self, extension: RepeatedExtension[Self, T]) -> int:
        """The size of a repeated extension."""
        count: int = reflection.read(self, extension, "count")
        return count

    def __str__(self) -> str:
        from .. import _formats

        return _formats.to_text(extension_pools.reparsed(self._orb_raw), redact=True)

    def __repr__(self) -> str:
        from . import reprs

        return reprs.as_repr(self)

    def __rich_repr__(self) -> list[tuple[str | None, object]]:
        from . import reprs

        return reprs.arguments_for_rich(self)

    if not TYPE_CHECKING:
        # A field may have this name too. IPython then passes over its property and finds this.
        def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
            from . import reprs

            reprs.print_for_ipython(self, printer)
