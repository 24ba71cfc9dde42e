"""The base of every immutable message."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from google.protobuf import message as pb2
from google.protobuf.descriptor import Descriptor

from .._errors import require_initialized
from .._fields import checks
from .._fields.replacing import replaced
from .._registry import extension_pools, pb2_classes
from .._typing import BytesLike, ProtoPlus, Reader, Writer
from .._upb import streams, upb
from .._upb.canonical import canonical_bytes
from .._upb.streams import MAX_SIZE
from .bare_new import allow_bare_new, takes_bare_call
from .builder_base import MessageBuilder
from .per_type import per_type
from .pydantic_hooks import PydanticSerializer
from .view_base import MessageOrBuilder

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMask

Pb2 = TypeVar("Pb2", bound=pb2.Message | ProtoPlus)

_new = object.__new__


def _equal(message: Message, other: Any) -> Any:
    """upb compares floats by their bits, and unknown fields in any order."""
    raw_class = message._orb_raw_class
    if getattr(type(other), "_orb_raw_class", None) is not raw_class or not other._orb_frozen:
        return NotImplemented
    ours, theirs = message._orb_raw, other._orb_raw
    if type(ours) is type(theirs):
        return ours == theirs
    # One was read from a message of another package, and so is of that package's pool.
    return upb.as_class(ours, raw_class) == upb.as_class(theirs, raw_class)


class Message(MessageOrBuilder):
    """An immutable, hashable message. It is safe to share between threads."""

    __slots__ = ("_orb_hash",)

    _orb_hash: int
    _orb_frozen: ClassVar[bool] = True
    _orb_default: ClassVar[Any] = per_type(lambda cls: cls._orb_blank())

    def __init_subclass__(cls) -> None:
        if "Builder" in vars(cls) and "__new__" in vars(cls) and not takes_bare_call(cls.__new__):
            allow_bare_new(cls)

    @classmethod
    def _orb_blank(cls) -> Self:
        """An empty message, for a constructor to fill."""
        message = _new(cls)
        message._orb_raw = cls._orb_raw_class()
        return message

    def _orb_checked(self) -> Self:
        require_initialized(self._orb_raw)
        return self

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
    def _orb_decode(cls, decode: Callable[..., upb.Raw], source: object, is_lenient: bool) -> Self:
        """Read JSON, a dict or text, in which any package's extensions may be named."""
        widest = extension_pools.widest_class(cls._orb_raw_class)
        raw = decode(widest, source, ignore_unknown_fields=is_lenient)
        return cls._orb_wrap_checked(upb.as_class(raw, cls._orb_raw_class))

    def _orb_replace(self, variables: Mapping[str, object]) -> Self:
        """`variables` are the locals of a generated `replace`, the first of which is `self`."""
        changes = iter(variables.items())
        next(changes)
        return replaced(self, changes)

    def _orb_canonical_bytes(self) -> bytes:
        return canonical_bytes(upb.as_class(self._orb_raw, self._orb_raw_class))

    @classmethod
    def _unpickle(cls, data: bytes) -> Self:
        """Stored pickles name this method and hold the wire format. Neither may ever change."""
        return cls._orb_wrap(upb.parse(cls._orb_raw_class, data))

    @classmethod
    def new_builder(cls, prototype: Self | None = None) -> MessageBuilder[Self, Any]:
        """A builder that starts empty, or as a copy of `prototype`."""
        builder: MessageBuilder[Self, Any] = cls._orb_message_class.Builder._orb_start(prototype)
        return builder

    def to_builder(self) -> MessageBuilder[Self, Any]:
        """A builder that starts as a copy of this message."""
        return self.new_builder(self)

    def new_builder_for_type(self) -> MessageBuilder[Self, Any]:
        """An empty builder of this type."""
        return self.new_builder()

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
        """Parse the wire format, from bytes or from the rest of a binary stream.

        Raises `DecodeError` if it is malformed, or lacks a required field.
        """
        raw = cls._orb_raw_class()
        upb.merge_bytes(raw, source if type(source) is bytes else streams.read_all(source))
        return cls._orb_wrap_checked(raw)

    @classmethod
    def parse_delimited_from(cls, stream: Reader, max_size: int = MAX_SIZE) -> Self | None:
        """The stream's next length-prefixed message, or `None` at a clean end.

        Raises `DecodeError` if it is malformed, cut short, or longer than `max_size` bytes.
        """
        data = streams.read_delimited(stream, max_size)
        return None if data is None else cls.parse_from(data)

    @classmethod
    def iter_delimited(cls, stream: Reader, max_size: int = MAX_SIZE) -> Iterator[Self]:
        """The stream's length-prefixed messages, read one at a time.

        Raises `DecodeError` at one that is malformed, cut short, or longer than `max_size` bytes.
        """
        while (data := streams.read_delimited(stream, max_size)) is not None:
            yield cls.parse_from(data)

    @classmethod
    def from_json(cls, text: str | bytes, ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's JSON format. Raises `DecodeError`, with the path of a bad value."""
        from .. import _formats

        return cls._orb_decode(_formats.from_json, text, ignore_unknown_fields)

    @classmethod
    def from_dict(cls, data: Mapping[str, object], ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's JSON format from what `json.loads` gives. Raises `DecodeError`."""
        from .. import _formats

        return cls._orb_decode(_formats.from_dict, data, ignore_unknown_fields)

    @classmethod
    def from_text(cls, text: str, ignore_unknown_fields: bool = False) -> Self:
        """Parse protobuf's text format. Raises `DecodeError`, with the line and column."""
        from .. import _formats

        return cls._orb_decode(_formats.from_text, text, ignore_unknown_fields)

    @classmethod
    def from_pb2(cls, message: pb2.Message | ProtoPlus) -> Self:
        """A copy of a `_pb2` or proto-plus message. Raises `TypeError` for another type."""
        if type(message) is cls._orb_raw_class:
            return cls._orb_wrap_checked(upb.deep_copy(message, None))
        raw = checks.pb2_of(message)
        cls._orb_require_same_type(type(message if raw is None else raw))
        return cls.parse_from(upb.serialize(raw))

    @classmethod
    def _orb_require_same_type(cls, pb2_class: Any) -> None:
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
        """A `FieldMask` of the fields that a function lists, or of dotted paths.

        Raises `ValueError` for a path that the type lacks.
        """
        from . import mask_probes

        return mask_probes.mask_of(cls, paths)

    def to_bytes(self, *, deterministic: bool = True) -> bytes:
        """The wire format. With `deterministic=False`, a little faster, maps have no order."""
        return upb.serialize(self._orb_raw, deterministic=deterministic)

    def get_serialized_size(self) -> int:
        """The length of the wire format."""
        return len(upb.serialize(self._orb_raw))

    def write_to(self, stream: Writer) -> None:
        """Write the wire format to a binary stream."""
        streams.write_all(stream, self.to_bytes())

    def write_delimited_to(self, stream: Writer) -> None:
        """Write the length, then the wire format, so that a stream can hold many messages."""
        streams.write_delimited(stream, self.to_bytes())

    def to_json(
        self,
        *,
        indent: int | None = 2,
        preserve_field_names: bool = False,
        enums_as_numbers: bool = False,
        include_defaults: bool = False,
        sort_keys: bool = False,
    ) -> str:
        """Protobuf's JSON format. `indent=None` gives one line.

        Raises `EncodeError` for a value with no JSON form, such as an `Any` of an unknown type.
        """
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
        """Protobuf's JSON format, as `json.loads` would give it. Raises as `to_json` does."""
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
        """A mutable `_pb2` copy, of the class that is named or else of `pb2_class(type(self))`.

        A proto-plus class will do too. Raises `TypeError` for a class of another type.
        """
        if pb2_class is None:
            pb2_class = pb2_classes.pb2_class_of(self._orb_descriptor)
        if hasattr(type(pb2_class), "wrap"):  # a method of proto-plus's metaclass
            return type(pb2_class).wrap(pb2_class, self.to_pb2(type(pb2_class).pb(pb2_class)))
        self._orb_require_same_type(pb2_class)
        return upb.parse(pb2_class, upb.serialize(self._orb_raw))

    def __replace__(self, /, **changes: object) -> Self:
        """For `copy.replace`. A message's own `replace` does the same, and is typed."""
        return replaced(self, changes.items())

    __pydantic_serializer__ = PydanticSerializer()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        from .._formats import pydantic_types

        return pydantic_types.core_schema(cls, handler)

    def __bytes__(self) -> bytes:
        return self.to_bytes()

    if not TYPE_CHECKING:
        # mypy reports `order == customer` only while it sees no custom equality.
        __eq__ = _equal

    def __hash__(self) -> int:
        try:
            return self._orb_hash
        except AttributeError:
            self._orb_hash = hash(self._orb_canonical_bytes())
            return self._orb_hash

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self._unpickle, (self._orb_canonical_bytes(),)

    # Apache Beam takes an object as a key if it has these two, and no `__reduce__` of its own.
    def __getstate__(self) -> tuple[bytes]:
        return (self._orb_canonical_bytes(),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        """Fill what `cls.__new__(cls)` gave. Raises `TypeError` for a message that is in use."""
        if self is self._orb_default or hasattr(self, "_orb_hash") or upb.serialize(self._orb_raw):
            raise TypeError(f"{type(self).__qualname__} is immutable")
        self._orb_raw = upb.parse(self._orb_raw_class, state[0])

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self
