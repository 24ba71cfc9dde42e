"""The base of every builder."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from google.protobuf.descriptor import Descriptor, FieldDescriptor, OneofDescriptor

from .._fields import checks, merging, reflection
from .._fields.extensions import Extension, ExtensionBase, RepeatedExtension
from .._typing import BytesLike, Items, Reader
from .._upb import nesting, streams, upb
from .view_base import MessageOrBuilder

if TYPE_CHECKING:
    import typing_extensions

    from ..wkt.field_mask_proto import FieldMaskOrBuilder
    from .message_base import Message

    # With defaults, so that a plain `MessageBuilder` is a complete annotation.
    M_co = typing_extensions.TypeVar("M_co", bound=Message, covariant=True, default=Message)
    V_contra = typing_extensions.TypeVar("V_contra", contravariant=True, default=Any)
else:
    M_co = TypeVar("M_co", covariant=True)
    V_contra = TypeVar("V_contra", contravariant=True)

T = TypeVar("T")


class MessageBuilder(MessageOrBuilder, Generic[M_co, V_contra]):
    """A mutable draft of a message. Its type parameters are the message and the message's view."""

    __slots__ = ("_orb_path",)

    if not TYPE_CHECKING:
        # Every generated builder subscripts this class, and real aliases slow each import.
        __class_getitem__ = classmethod(lambda cls, _: cls)

    def __new__(cls) -> Self:
        if not hasattr(cls, "_orb_raw_class"):
            raise TypeError(f"{cls.__qualname__} is only a base; use a message's new_builder()")
        return cls._orb_start(None)

    @classmethod
    def _orb_start(cls, prototype: object) -> Self:
        """A builder with no parent: empty, or a copy of a message or of another builder."""
        builder = object.__new__(cls)
        builder._orb_path = ()
        if prototype is None:
            builder._orb_raw = cls._orb_raw_class()
        else:
            raw = checks.raw_of(prototype, "prototype", cls._orb_message_class)
            builder._orb_raw = upb.deep_copy(raw, None)
        return builder

    @classmethod
    def get_descriptor(cls) -> Descriptor:
        """The message's descriptor."""
        return cls._orb_descriptor

    def get_default_instance_for_type(self) -> M_co:
        """The message of this type in which nothing is set."""
        default: M_co = self._orb_message_class.get_default_instance()
        return default

    def build(self) -> M_co:
        """An immutable copy. Raises `UninitializedMessageError` if a required field is missing."""
        message: M_co = self._orb_message_class._orb_wrap_checked(
            upb.deep_copy(self._orb_raw, None)
        )
        return message

    def build_partial(self) -> M_co:
        """An immutable copy, even if required fields are missing."""
        message: M_co = self._orb_message_class._orb_wrap_copy(self._orb_raw)
        return message

    def clear(self) -> Self:
        """Unset every field, and detach every sub-builder."""
        if self._orb_path:
            upb.clear_all(self._orb_raw)
        else:
            self._orb_raw = self._orb_raw_class()  # clearing in place would free no memory
        return self

    def clone(self) -> Self:
        """An independent builder with the same contents."""
        return self._orb_start(self)

    def merge_from(
        self,
        other: V_contra | BytesLike | Reader,
        *,
        mask: FieldMaskOrBuilder | None = None,
        replace: bool = False,
    ) -> Self:
        """Merge a message, a builder or the wire format: lists grow, and set values win.

        With `mask`, only the fields that it names are taken, and an unset scalar clears its
        counterpart. With `replace` too, the lists, maps and messages that it names are
        replaced instead of merged.

        Raises `DecodeError` for malformed bytes, `ValueError` for a path that the type lacks, and
        `EncodeError` if the result would be nested too deep. Nothing has then changed.
        """
        source: Any = other
        data = None
        if hasattr(source, "_orb_raw") or not streams.is_source(source):
            raw = checks.raw_of(source, "merge_from", self._orb_message_class)
        else:
            data = streams.read_all(source)
            raw = upb.parse(self._orb_raw_class, data)  # on its own first, as it may be malformed
        if self._orb_path:
            nesting.require_readable(self._orb_path, raw)
        if mask is not None:
            from ..wkt.field_mask_proto import FieldMask

            paths = checks.raw_of(mask, "mask", FieldMask).paths
            merging.merge_masked(self._orb_raw, raw, paths, replace)
        elif replace:
            raise ValueError("merge_from: `replace` applies to the fields of a mask; give one")
        else:
            merging.merge(self._orb_raw, raw, data)
        return self

    def set_field(self, field: FieldDescriptor | str, value: object) -> Self:
        """Set a field to what its getter would give: a value, a list or a map.

        Like every mutator, it raises `TypeError` for a value of another type and `ValueError` for
        one out of range, and then changes nothing.
        """
        reflection.edit(self, field, "set", value)
        return self

    def clear_field(self, field: FieldDescriptor | str) -> Self:
        """Unset a field."""
        reflection.edit(self, field, "clear")
        return self

    def clear_oneof(self, oneof: OneofDescriptor | str) -> Self:
        """Unset whichever field of the oneof is set."""
        upb.clear(self._orb_raw, reflection.find_oneof(self, oneof))
        return self

    def add_repeated_field(self, field: FieldDescriptor | str, value: object) -> Self:
        """Append an item to a repeated field."""
        reflection.edit(self, field, "add", value)
        return self

    def set_repeated_field(self, field: FieldDescriptor | str, index: int, value: object) -> Self:
        """Replace one item of a repeated field."""
        reflection.edit(self, field, "set_item", index, value)
        return self

    @overload
    def set_extension(self, extension: Extension[Self, T], value: T, /) -> Self: ...
    @overload
    def set_extension(
        self, extension: RepeatedExtension[Self, T], values: Items[T] | Iterator[T], /
    ) -> Self: ...
    @overload
    def set_extension(
        self, extension: RepeatedExtension[Self, T], index: int, value: T, /
    ) -> Self: ...
    def set_extension(self, extension: object, /, *arguments: Any) -> Self:
        """Set an extension, or one item of a repeated extension."""
        reflection.edit(self, extension, "set_item" if arguments[1:] else "set", *arguments)
        return self

    def add_extension(self, extension: RepeatedExtension[Self, T], value: T) -> Self:
        """Append an item to a repeated extension."""
        reflection.edit(self, extension, "add", value)
        return self

    def clear_extension(self, extension: ExtensionBase[Self, T]) -> Self:
        """Unset an extension."""
        reflection.edit(self, extension, "clear")
        return self

    def _orb_identity(self) -> int:
        # A sub-builder is made anew each time that it is asked for; its raw message is not.
        return id(self._orb_raw if self._orb_path else self)

    if not TYPE_CHECKING:
        # mypy reports `builder == message` only while it sees no custom equality.
        def __eq__(self, other: object) -> bool:
            if not isinstance(other, MessageBuilder):
                return NotImplemented
            return self._orb_identity() == other._orb_identity()

    def __hash__(self) -> int:
        return hash(self._orb_identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._orb_message_class.new_builder, (self.build_partial(),)

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()
