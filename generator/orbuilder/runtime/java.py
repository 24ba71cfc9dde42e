"""The bases of code that is generated with `--naming java`: Java's names for every method."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from google.protobuf import message as pb2
from google.protobuf.descriptor import (
    Descriptor,
    EnumDescriptor,
    EnumValueDescriptor,
    FieldDescriptor,
    OneofDescriptor,
)

from ._classes import builder_base, enum_bases, message_base, view_base
from ._classes.builder_base import V_contra
from ._classes.message_base import Pb2
from ._fields import checks, reflection
from ._fields.extensions import Extension, ExtensionBase, RepeatedExtension
from ._typing import BytesLike, Items, ProtoPlus, Reader, Writer
from ._unknown import UnknownFields
from ._upb import streams, upb
from ._upb.streams import MAX_SIZE
from ._upb.unknown_fields import drop_unknown

if TYPE_CHECKING:
    import typing_extensions

    from .wkt.field_mask_proto import FieldMask, FieldMaskOrBuilder

    M_co = typing_extensions.TypeVar("M_co", bound="Message", covariant=True, default="Message")
else:
    M_co = TypeVar("M_co", covariant=True)

T = TypeVar("T")


class MessageOrBuilder(view_base.MessageOrBuilder):
    """The read-only view of a message or of a builder."""

    __slots__ = ()

    def getDefaultInstanceForType(self) -> Message:
        """The message of this type in which nothing is set."""
        default: Message = self._orb_message_class.get_default_instance()
        return default

    def getDescriptorForType(self) -> Descriptor:
        """The descriptor of this type."""
        return self.get_descriptor_for_type()

    def isInitialized(self) -> bool:
        """Whether every required field is set, at any depth."""
        return self.is_initialized()

    def findInitializationErrors(self) -> list[str]:
        """The path of each required field that is missing."""
        return self.find_initialization_errors()

    def getInitializationErrorString(self) -> str:
        """The paths of the missing required fields, separated by commas."""
        return self.get_initialization_error_string()

    def getAllFields(self) -> Mapping[FieldDescriptor, object]:
        """The fields and extensions that are set, with their values, in order of number."""
        return self.get_all_fields()

    def getField(self, field: FieldDescriptor | str) -> object:
        """What the field's own getter gives: a value, a list or a map."""
        return self.get_field(field)

    def hasField(self, field: FieldDescriptor | str) -> bool:
        """Whether a singular field is set. Without presence: whether it is not the default."""
        return self.has_field(field)

    def getRepeatedField(self, field: FieldDescriptor | str, index: int) -> object:
        """One item of a repeated field."""
        return self.get_repeated_field(field, index)

    def getRepeatedFieldCount(self, field: FieldDescriptor | str) -> int:
        """The size of a repeated or map field."""
        return self.get_repeated_field_count(field)

    def hasOneof(self, oneof: OneofDescriptor | str) -> bool:
        """Whether any field of the oneof is set."""
        return self.has_oneof(oneof)

    def getOneofFieldDescriptor(self, oneof: OneofDescriptor | str) -> FieldDescriptor | None:
        """The field of the oneof that is set, or `None`."""
        return self.get_oneof_field_descriptor(oneof)

    def getUnknownFields(self) -> UnknownFields:
        """The fields that were parsed but that this schema does not declare."""
        return self.get_unknown_fields()

    @overload
    def getExtension(self, extension: Extension[Self, T]) -> T: ...
    @overload
    def getExtension(self, extension: RepeatedExtension[Self, T]) -> Sequence[T]: ...
    @overload
    def getExtension(self, extension: RepeatedExtension[Self, T], index: int) -> T: ...
    def getExtension(self, extension: Any, index: Any = None) -> Any:
        """An extension's value or default, or one item of a repeated extension."""
        return self.get_extension(extension, index)

    def hasExtension(self, extension: Extension[Self, T]) -> bool:
        """Whether a singular extension is set."""
        return self.has_extension(extension)

    def getExtensionCount(self, extension: RepeatedExtension[Self, T]) -> int:
        """The size of a repeated extension."""
        return self.get_extension_count(extension)

    def toString(self) -> str:
        """The text format."""
        return str(self)


class Message(MessageOrBuilder, message_base.Message):
    """An immutable, hashable message. It is safe to share between threads."""

    __slots__ = ()

    @classmethod
    def newBuilder(cls, prototype: Self | None = None) -> MessageBuilder[Self, Any]:
        """A builder that starts empty, or as a copy of `prototype`."""
        builder: Any = cls.new_builder(prototype)
        typed: MessageBuilder[Self, Any] = builder
        return typed

    def toBuilder(self) -> MessageBuilder[Self, Any]:
        """A builder that starts as a copy of this message."""
        return self.newBuilder(self)

    def newBuilderForType(self) -> MessageBuilder[Self, Any]:
        """An empty builder of this type."""
        return self.newBuilder()

    @classmethod
    def getDefaultInstance(cls) -> Self:
        """The message in which nothing is set."""
        return cls.get_default_instance()

    def getDefaultInstanceForType(self) -> Self:
        """The message of this type in which nothing is set."""
        return self.get_default_instance_for_type()

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        """The message's descriptor."""
        return cls.get_descriptor()

    @classmethod
    def parser(cls) -> type[Self]:
        """The class itself, which has the parsing methods of Java's `Parser`."""
        return cls

    def getParserForType(self) -> type[Self]:
        """The class itself, which has the parsing methods of Java's `Parser`."""
        return type(self)

    @classmethod
    def parseFrom(cls, source: BytesLike | Reader) -> Self:
        """Parse the wire format, from bytes or from the rest of a binary stream."""
        return cls.parse_from(source)

    @classmethod
    def parseDelimitedFrom(cls, stream: Reader, max_size: int = MAX_SIZE) -> Self | None:
        """The stream's next length-prefixed message, or `None` at a clean end."""
        return cls.parse_delimited_from(stream, max_size)

    @classmethod
    def iterDelimited(cls, stream: Reader, max_size: int = MAX_SIZE) -> Iterator[Self]:
        """The stream's length-prefixed messages, read one at a time."""
        return cls.iter_delimited(stream, max_size)

    @classmethod
    def fromJson(cls, text: str | bytes, ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's JSON format."""
        return cls.from_json(text, ignore_unknown_fields)

    @classmethod
    def fromDict(cls, data: Mapping[str, object], ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's JSON format from what `json.loads` gives."""
        return cls.from_dict(data, ignore_unknown_fields)

    @classmethod
    def fromText(cls, text: str, ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's text format."""
        return cls.from_text(text, ignore_unknown_fields)

    @classmethod
    def fromPb2(cls, message: pb2.Message | ProtoPlus) -> Self:
        """A copy of a `_pb2` message of the same type."""
        return cls.from_pb2(message)

    @overload
    @classmethod
    def maskOf(cls, select: Callable[[Self], Iterable[object]], /) -> FieldMask: ...
    @overload
    @classmethod
    def maskOf(cls, *paths: str) -> FieldMask: ...
    @classmethod
    def maskOf(cls, *paths: Any) -> FieldMask:
        """A `FieldMask` of the fields that a function lists, or of dotted paths."""
        return cls.mask_of(*paths)

    toByteArray = message_base.Message.to_bytes
    toByteString = message_base.Message.to_bytes
    getSerializedSize = message_base.Message.get_serialized_size
    toJson = message_base.Message.to_json
    toDict = message_base.Message.to_dict
    toText = message_base.Message.to_text

    def writeTo(self, stream: Writer) -> None:
        """Write the wire format to a binary stream."""
        self.write_to(stream)

    def writeDelimitedTo(self, stream: Writer) -> None:
        """Write the length, then the wire format, so that a stream can hold many messages."""
        self.write_delimited_to(stream)

    @overload
    def toPb2(self) -> pb2.Message: ...
    @overload
    def toPb2(self, pb2_class: type[Pb2]) -> Pb2: ...
    def toPb2(self, pb2_class: Any = None) -> Any:
        """A mutable `_pb2` copy. Name its class to have the result typed as that class."""
        return self.to_pb2(pb2_class)

    def equals(self, other: object) -> bool:
        """The same as `==`."""
        return self == other

    def hashCode(self) -> int:
        """The same as `hash()`."""
        return hash(self)


class MessageBuilder(
    MessageOrBuilder, builder_base.MessageBuilder[M_co, V_contra], Generic[M_co, V_contra]
):
    """A mutable draft of a message. Its type parameters are the message and the message's view."""

    __slots__ = ()

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        """The message's descriptor."""
        return cls.get_descriptor()

    def getDefaultInstanceForType(self) -> M_co:
        """The message of this type in which nothing is set."""
        return self.get_default_instance_for_type()

    def buildPartial(self) -> M_co:
        """An immutable copy, even if required fields are missing."""
        return self.build_partial()

    def mergeFrom(
        self,
        other: V_contra | BytesLike | Reader,
        *,
        mask: FieldMaskOrBuilder | None = None,
        replace: bool = False,
    ) -> Self:
        """Merge a message, a builder or the wire format: lists grow, and set values win."""
        return self.merge_from(other, mask=mask, replace=replace)

    def mergeDelimitedFrom(self, stream: Reader, max_size: int = MAX_SIZE) -> bool:
        """Merge the stream's next length-prefixed message. False at a clean end."""
        data = streams.read_delimited(stream, max_size)
        if data is not None:
            self.merge_from(data)
        return data is not None

    def setField(self, field: FieldDescriptor | str, value: object) -> Self:
        """Set a field to what its getter would give: a value, a list or a map."""
        return self.set_field(field, value)

    def clearField(self, field: FieldDescriptor | str) -> Self:
        """Unset a field."""
        return self.clear_field(field)

    def clearOneof(self, oneof: OneofDescriptor | str) -> Self:
        """Unset whichever field of the oneof is set."""
        return self.clear_oneof(oneof)

    def addRepeatedField(self, field: FieldDescriptor | str, value: object) -> Self:
        """Append an item to a repeated field."""
        return self.add_repeated_field(field, value)

    def setRepeatedField(self, field: FieldDescriptor | str, index: int, value: object) -> Self:
        """Replace one item of a repeated field."""
        return self.set_repeated_field(field, index, value)

    def getFieldBuilder(self, field: FieldDescriptor | str) -> MessageBuilder:
        """The sub-builder of a singular message field."""
        builder: MessageBuilder = reflection.sub_builder(self, field)
        return builder

    def getRepeatedFieldBuilder(self, field: FieldDescriptor | str, index: int) -> MessageBuilder:
        """The sub-builder of one item of a repeated message field."""
        builder: MessageBuilder = reflection.sub_builder(self, field, index)
        return builder

    def newBuilderForField(self, field: FieldDescriptor | str) -> MessageBuilder:
        """An empty builder of a message field's type, attached to nothing."""
        builder: MessageBuilder = reflection.message_handler(self, field).cls.Builder()
        return builder

    def mergeUnknownFields(self, fields: UnknownFields) -> Self:
        """Add these unknown fields."""
        return self.merge_from(_unknown_bytes(fields))

    def setUnknownFields(self, fields: UnknownFields) -> Self:
        """Replace the unknown fields."""
        data = _unknown_bytes(fields)
        upb.parse(self._orb_raw_class, data)  # fail before anything is dropped
        drop_unknown(self._orb_raw)
        return self.merge_from(data)

    @overload
    def setExtension(self, extension: Extension[Self, T], value: T, /) -> Self: ...
    @overload
    def setExtension(
        self, extension: RepeatedExtension[Self, T], values: Items[T] | Iterator[T], /
    ) -> Self: ...
    @overload
    def setExtension(
        self, extension: RepeatedExtension[Self, T], index: int, value: T, /
    ) -> Self: ...
    def setExtension(self, extension: Any, /, *arguments: Any) -> Self:
        """Set an extension, or one item of a repeated extension."""
        return self.set_extension(extension, *arguments)

    def addExtension(self, extension: RepeatedExtension[Self, T], value: T) -> Self:
        """Append an item to a repeated extension."""
        return self.add_extension(extension, value)

    def clearExtension(self, extension: ExtensionBase[Self, T]) -> Self:
        """Unset an extension."""
        return self.clear_extension(extension)


def _unknown_bytes(fields: UnknownFields) -> bytes:
    if not isinstance(fields, UnknownFields):
        raise checks.wrong_type("unknown fields", "UnknownFields", fields)
    return bytes(fields)


class _Numbered(enum_bases.Numbered):
    @classmethod
    def forNumber(cls, number: int) -> Self | None:
        """The member with that number, or `None`."""
        return cls.for_number(number)

    def getNumber(self) -> int:
        """The member's number. Raises `ValueError` for `UNRECOGNIZED`."""
        return self.get_number()

    def ordinal(self) -> int:
        """The member's position in `values()`."""
        return self.values().index(self)

    def compareTo(self, other: Self) -> int:
        """Negative, zero or positive, by order of declaration."""
        return self.ordinal() - other.ordinal()

    def toString(self) -> str:
        """The member's name."""
        return self.name


class Enum(_Numbered, enum_bases.Enum):
    """The base of every enum that a schema declares."""

    @classmethod
    def valueOf(cls, key: str | int | EnumValueDescriptor) -> Self:
        """The member with that name, number or descriptor. Raises `ValueError` if there is none."""
        return cls.value_of(key)

    @classmethod
    def internalGetValueMap(cls) -> Mapping[int, Self]:
        """A read-only mapping from number to member."""
        return cls.internal_get_value_map()

    @classmethod
    def getDescriptor(cls) -> EnumDescriptor:
        """The enum's descriptor."""
        return cls.get_descriptor()

    def getDescriptorForType(self) -> EnumDescriptor:
        """The descriptor of this member's enum."""
        return self.get_descriptor_for_type()

    def getValueDescriptor(self) -> EnumValueDescriptor:
        """The member's descriptor. Raises `ValueError` for `UNRECOGNIZED`."""
        return self.get_value_descriptor()


class OneofCase(_Numbered, enum_bases.OneofCase):
    """The base of the enums that say which field of a oneof is set. Values are field numbers."""

    @classmethod
    def valueOf(cls, key: str | int) -> Self:
        """The member with that name or number. Raises `ValueError` if there is none."""
        return cls.value_of(key)
