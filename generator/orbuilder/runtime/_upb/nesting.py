"""The limit on nesting.

upb's parser stops at 100 levels, and a map's entry counts as one. Builders and constructors stop
there too, so whatever is written can be read back, and upb's recursion in C stays shallow.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.message_factory import GetMessageClass

from . import upb, wire
from .upb import Raw

READ_DEPTH = 100

BYTES_PER_LEVEL = 2  # at least: a tag and a length

Path: TypeAlias = tuple[FieldDescriptor, ...]
"""The fields from a root message down to one inside it. A map gives two: itself and its value."""


def too_deep() -> EncodeError:
    return EncodeError(
        f"messages cannot be nested more than {READ_DEPTH} deep, as no parser would read them back"
    )


def _children(raw: Raw) -> Iterator[Raw]:
    for field, value in upb.list_fields(raw):
        if entry := upb.map_entry(field):
            if entry[1].message_type:  # upb cannot look up a key that it lists as bytes
                yield from (value[key] for key in value if not isinstance(key, bytes))
        elif field.message_type:
            yield from value if field.is_repeated else (value,)


def levels(raw: Raw) -> Iterator[list[Raw]]:
    """The message, then the messages in it, then the messages in those."""
    level = [raw]
    while level:
        yield level
        level = [child for parent in level for child in _children(parent)]


@cache
def _field_types(descriptor: Descriptor) -> frozenset[Descriptor]:
    return frozenset(field.message_type for field in descriptor.fields if field.message_type)


@cache
def deepest(descriptor: Descriptor) -> int:
    """How many levels a message of this type can have below it, up to `READ_DEPTH`."""
    level, seen = frozenset([descriptor]), set()
    for depth in range(READ_DEPTH):
        if level in seen or any(each.extension_ranges for each in level):
            break  # the type is recursive, or an extension can make it so
        seen.add(level)
        if not (level := frozenset().union(*map(_field_types, level))):
            return depth
    return READ_DEPTH


def require_readable(path: Path, raw: Raw) -> None:
    """Refuse a message that would be too deep at the end of `path`. upb's parser is the judge."""
    data = upb.serialize(raw)
    if len(path) + len(data) // BYTES_PER_LEVEL <= READ_DEPTH:
        return
    root: Any = path[0].containing_type
    try:
        upb.parse(GetMessageClass(root), wire.nested(path, data))
    except DecodeError:
        raise too_deep() from None
