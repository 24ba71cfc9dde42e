"""The base of every immutable message."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from google.protobuf import message as pb2
from google.protobuf.descriptor import Descriptor

from .._errors import require_initialized
from .._fields import checks, updates
from .._registry import extension_pools
from .._typing import BytesLike, ProtoPlus, Reader, Writer
from .._upb import streams, upb
from .._upb.canonical import hash_of
from .._upb.streams import MAX_SIZE
from .builder_base import MessageBuilder, start_builder
from .view_base import MessageOrBuilder

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMask

Pb2 = TypeVar("Pb2", bound=pb2.Message | ProtoPlus)

_new = object.__new__


def _equal(message: Message, other: Any) -> Any:
    """upb compares floats by their bits, and unknown fields in any order."""
    raw = getattr(other, "_orb_raw", None)
    if type(raw) is not type(message._orb_raw):
        if getattr(type(other), "_orb_raw_class", None) is not message._orb_raw_class:
            return NotImplemented
        raw = upb.as_class(raw, type(message._orb_raw))  # one was read from an isolated package
    if not other._orb_frozen:
        return NotImplemented
    if message._orb_raw == raw:
        return True
    if not extension_pools.can_hold_extensions(message._orb_descriptor):
        return False
    return extension_pools.reparsed(message._orb_raw) == extension_pools.reparsed(raw)


class Message(MessageOrBuilder):
    """An immutable, hashable message. It is safe to share between threads."""

    __slots__ = ("_hash",)

    _hash: int
    _orb_frozen: ClassVar[bool] = True
    _orb_default: ClassVar[Any] = None
    _orb_builder_class: ClassVar[Any]

    @classmethod
    def _orb_wrap(cls, raw: upb.Raw) -> Self:
        message = _new(cls)
        message._orb_raw = raw
        return message

    @classmethod
    def _orb_wrap_copy(cls, raw: upb.Raw) -> Self:
        return cls._orb_wrap(upb.deep_copy(raw, None))

    @classmethod
    def _orb_wrap_checked(cls, raw: upb.Raw) -> Self:
        if cls._orb_has_required:
            require_initialized(raw)
        message = _new(cls)
        message._orb_raw = raw
        return message

    @classmethod
    def _unpickle(cls, data: bytes) -> Self:
        """Stored pickles name this method and hold the wire format. Neither may ever change."""
        return cls._orb_wrap(upb.parse(cls._orb_raw_class, data))

    @classmethod
    def new_builder(cls, prototype: Self | None = None) -> MessageBuilder[Self, Any]:
        """A builder that starts empty, or as a copy of `prototype`."""
        builder: MessageBuilder[Self, Any] = start_builder(cls._orb_builder_class, prototype)
        return builder

    def to_builder(self) -> MessageBuilder[Self, Any]:
        """A builder that starts as a copy of this message."""
        builder: MessageBuilder[Self, Any] = start_builder(self._orb_builder_class, self)
        return builder

    def new_builder_for_type(self) -> MessageBuilder[Self, Any]:
        """An empty builder of this type."""
        builder: MessageBuilder[Self, Any] = start_builder(self._orb_builder_class, None)
        return builder

    @classmethod
    def get_default_instance(cls) -> Self:
        """The message in which nothing is set."""
        default: Self = cls._orb_default
        return default

    def get_default_instance_for_type(self) -> Self:
        """The message of this type in which nothing is set."""
        return self.get_default_instance()

    @classmethod
    def get_descriptor(cls) -> Descriptor:
        """The message's descriptor."""
        return cls._orb_descriptor

    @classmethod
    def parse_from(cls, source: BytesLike | Reader) -> Self:
        """Parse the wire format, from bytes or from the rest of a binary stream."""
        raw = cls._orb_raw_class()
        upb.merge_bytes(raw, source if type(source) is bytes else streams.read_all(source))
        return cls._orb_wrap_checked(raw)

    @classmethod
    def parse_delimited_from(cls, stream: Reader, max_size: int = MAX_SIZE) -> Self | None:
        """The stream's next length-prefixed message, or `None` at a clean end."""
        data = streams.read_delimited(stream, max_size)
        return None if data is None else cls.parse_from(data)

    @classmethod
    def iter_delimited(cls, stream: Reader, max_size: int = MAX_SIZE) -> Iterator[Self]:
        """The stream's length-prefixed messages, read one at a time."""
        while (data := streams.read_delimited(stream, max_size)) is not None:
            yield cls.parse_from(data)

    @classmethod
    def from_json(cls, text: str | bytes, ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's JSON format."""
        from .. import _formats

        return cls._orb_wrap_checked(
            _formats.from_json(
                cls._orb_raw_class, text, ignore_unknown_fields=ignore_unknown_fields
            )
        )

    @classmethod
    def from_dict(cls, data: Mapping[str, object], ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's JSON format from what `json.loads` gives."""
        from .. import _formats

        return cls._orb_wrap_checked(
            _formats.from_dict(
                cls._orb_raw_class, data, ignore_unknown_fields=ignore_unknown_fields
            )
        )

    @classmethod
    def from_text(cls, text: str, ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's text format."""
        from .. import _formats

        return cls._orb_wrap_checked(
            _formats.from_text(
                cls._orb_raw_class, text, ignore_unknown_fields=ignore_unknown_fields
            )
        )

    @classmethod
    def from_pb2(cls, message: pb2.Message | ProtoPlus) -> Self:
        """A copy of a `_pb2` or proto-plus message of the same type."""
        if type(message) is cls._orb_raw_class:
            return cls._orb_wrap_checked(upb.deep_copy(message, None))
        raw = checks.pb2_of(message)
        cls._require_same_type(type(message if raw is None else raw))
        return cls.parse_from(upb.serialize(raw))

    @classmethod
    def _require_same_type(cls, pb2_class: Any) -> None:
        """A class from another descriptor pool passes if it has the same full name."""
        name = cls._orb_descriptor.full_name
        found = getattr(getattr(pb2_class, "DESCRIPTOR", None), "full_name", None)
        if found != name or not isinstance(pb2_class, type):
            raise TypeError(f"expected a _pb2 {name} message or class, got {pb2_class!r}")

    @overload
    @classmethod
    def mask_of(cls, select: Callable[[Self], Iterable[object]], /) -> FieldMask: ...
    @overload
    @classmethod
    def mask_of(cls, *paths: str) -> FieldMask: ...
    @classmethod
    def mask_of(cls, *paths: Any) -> FieldMask:
        """A `FieldMask` of the fields that a function lists, or of dotted paths."""
        from . import mask_probes

        return mask_probes.mask_of(cls, paths)

    def to_bytes(self, *, deterministic: bool = False) -> bytes:
        """The wire format. With `deterministic`, maps are written in a fixed order."""
        if deterministic:
            return upb.serialize(self._orb_raw, deterministic=True)
        return upb.serialize(self._orb_raw)

    def get_serialized_size(self) -> int:
        """The length of the wire format."""
        return len(upb.serialize(self._orb_raw))

    def write_to(self, stream: Writer) -> None:
        """Write the wire format to a binary stream."""
        streams.write_all(stream, upb.serialize(self._orb_raw))

    def write_delimited_to(self, stream: Writer) -> None:
        """Write the length, then the wire format, so that a stream can hold many messages."""
        streams.write_delimited(stream, upb.serialize(self._orb_raw))

    def to_json(
        self,
        *,
        indent: int | None = 2,
        preserve_field_names: bool = False,
        enums_as_numbers: bool = False,
        include_defaults: bool = False,
        sort_keys: bool = False,
    ) -> str:
        """Protobuf's JSON format. `indent=None` gives one line."""
        from .. import _formats

        return _formats.to_json(
            extension_pools.reparsed(self._orb_raw),
            indent=indent,
            preserve_field_names=preserve_field_names,
            enums_as_numbers=enums_as_numbers,
            include_defaults=include_defaults,
            sort_keys=sort_keys,
        )

    def to_dict(
        self,
        *,
        preserve_field_names: bool = False,
        enums_as_numbers: bool = False,
        include_defaults: bool = False,
    ) -> dict[str, Any]:
        """Protobuf's JSON format, as `json.loads` would give it."""
        from .. import _formats

        return _formats.to_dict(
            extension_pools.reparsed(self._orb_raw),
            preserve_field_names=preserve_field_names,
            enums_as_numbers=enums_as_numbers,
            include_defaults=include_defaults,
        )

    def to_text(self, print_unknown_fields: bool = False, *, single_line: bool = False) -> str:
        """Protobuf's text format."""
        from .. import _formats

        return _formats.to_text(
            extension_pools.reparsed(self._orb_raw),
            print_unknown_fields=print_unknown_fields,
            single_line=single_line,
        )

    @overload
    def to_pb2(self) -> pb2.Message: ...
    @overload
    def to_pb2(self, pb2_class: type[Pb2]) -> Pb2: ...
    def to_pb2(self, pb2_class: Any = None) -> Any:
        """A mutable `_pb2` copy. Name its class, or a proto-plus class, to get that type."""
        if pb2_class is None or pb2_class is self._orb_raw_class:
            return upb.as_class(upb.deep_copy(self._orb_raw, None), self._orb_raw_class)
        if hasattr(type(pb2_class), "wrap"):  # a method of proto-plus's metaclass
            return type(pb2_class).wrap(pb2_class, self.to_pb2(type(pb2_class).pb(pb2_class)))
        self._require_same_type(pb2_class)
        return upb.parse(pb2_class, upb.serialize(self._orb_raw))

    def __replace__(self, /, **changes: object) -> Self:
        """For `copy.replace`. A message's own `replace` does the same, and is typed."""
        return updates.replaced(self, changes)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        from .._formats import pydantic_types

        return pydantic_types.core_schema(cls, handler)

    def __bytes__(self) -> bytes:
        return upb.serialize(self._orb_raw)

    if not TYPE_CHECKING:
        # mypy reports `order == customer` only while it sees no custom equality.
        __eq__ = _equal

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            self._hash = hash_of(self._orb_raw, self._orb_is_recursive)
            return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpickle, (upb.serialize(self._orb_raw),)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self
