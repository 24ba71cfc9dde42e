"""What works on any message. These are functions, since a new method could clash with a field."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from google.protobuf import message as pb2
from google.protobuf.descriptor import FieldDescriptor

from .._fields import checks, merging, reflection
from .._fields.extensions import ExtensionBase
from .._registry import extension_pools, pb2_classes, secrets
from .._upb import upb
from .._upb.unknown_fields import drop_all_unknown
from .._upb.upb import Raw
from .builder_base import MessageBuilder
from .message_base import Message
from .view_base import MessageOrBuilder

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMaskOrBuilder

M = TypeVar("M", bound=Message)


def frozen_raw(message: Any, label: str) -> Raw:
    """The raw message of a built message of any type."""
    raw = checks.any_raw(message, label)
    if not message._orb_frozen:
        raise checks.wrong_type(label, "a built message", message)
    return raw


def wrap_edited(original: M, edited: Raw) -> M:
    """An edited copy as a message of the original's pool. Copying it frees what it dropped."""
    raw_class = type(original._orb_raw)
    copy = upb.deep_copy(edited, None) if type(edited) is raw_class else edited
    result: M = original._orb_message_class._orb_wrap(upb.as_class(copy, raw_class))
    return result


def mask_paths_of(mask: FieldMaskOrBuilder) -> list[str]:
    from ..wkt.field_mask_proto import FieldMask

    return list(checks.raw_of(mask, "mask", FieldMask).paths)


def to_python(message: MessageOrBuilder) -> dict[str, Any]:
    """A dict of native values, with every field under its name in the schema."""
    from .._formats import python_codec

    raw = extension_pools.reparsed(checks.any_raw(message, "to_python"))
    data: dict[str, Any] = python_codec.to_python(raw, message._orb_file)
    return data


def from_python(message_class: type[M], data: Mapping[str, object]) -> M:
    """The reverse of `to_python`. Keys may be missing, and values may be messages or enum names."""
    from .._formats import python_codec

    checks.message_class(message_class, "from_python")
    raw_class = message_class._orb_raw_class
    raw = python_codec.from_python(extension_pools.widest_class(raw_class), data)
    return message_class._orb_wrap(upb.as_class(raw, raw_class))


def redacted(message: M) -> M:
    """A copy without secret fields, even required ones, and without unknown fields.

    That holds inside each `Any` too, and a payload that cannot be read is dropped whole.
    """
    copy = upb.deep_copy(extension_pools.reparsed(checks.any_raw(message, "redacted")), None)
    secrets.clear_secrets(copy)
    return wrap_edited(message, copy)


def discard_unknown_fields(message: M) -> M:
    """A copy without unknown fields, at any depth. The bytes in an `Any` stay as they are."""
    copy = upb.deep_copy(
        extension_pools.reparsed(frozen_raw(message, "discard_unknown_fields")), None
    )
    drop_all_unknown(copy)
    return wrap_edited(message, copy)


def trim(message: M, mask: FieldMaskOrBuilder) -> M:
    """A copy with only the fields that the mask names. An empty mask names none.

    Raises `ValueError` for a path that the type lacks, and `UninitializedMessageError` if a
    required field is left out.
    """
    raw = frozen_raw(message, "trim")
    merging.merge_masked(part := type(raw)(), raw, mask_paths_of(mask), replace=False)
    return message._orb_wrap_checked(part)


def pb2_class(message_class: type[Message]) -> type[pb2.Message]:
    """The class of `to_pb2()`'s result, for libraries that want one.

    It is that of a loaded `_pb2` module with the same schema, or else one of the package's pool.
    """
    checks.message_class(message_class, "pb2_class")
    found: type[pb2.Message] = pb2_classes.pb2_class_of(message_class._orb_descriptor)
    return found


def field_builder(
    builder: MessageBuilder[Any, Any],
    field: FieldDescriptor | ExtensionBase[Any, Any] | str,
    key: int | str | None = None,
) -> MessageBuilder:
    """The sub-builder of a message field, or of its item or entry at `key`.

    A missing field or entry is added. Raises `IndexError` for an index that the list lacks, and
    `ValueError` if the field holds no messages, or `key` does not fit its shape.
    """
    if not hasattr(type(builder), "build"):
        raise checks.wrong_type("field_builder", "a builder", builder)
    found: MessageBuilder = reflection.sub_builder(builder, field, *(() if key is None else (key,)))
    return found
