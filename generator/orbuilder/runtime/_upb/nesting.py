"""Very deep messages.

Parsers stop at 100 levels, but builders and constructors may go on. upb copies, compares and
writes by recursion in C, which overflows a stack of 1 MiB near 2,400 levels of maps, so they stop
too. The deepest sub-builder can still take the deepest message, which makes twice the limit.
"""

from collections.abc import Iterator
from itertools import islice

from google.protobuf.message import DecodeError, EncodeError

from . import upb
from .upb import Raw

READ_DEPTH = 100
MAX_DEPTH = 500

BYTES_PER_LEVEL = 2  # at least


def too_deep() -> EncodeError:
    return EncodeError(f"messages cannot be nested more than {MAX_DEPTH} deep")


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


def require_shallow(raw: Raw) -> None:
    """Refuse a message that is too deep to go inside another. The cheap proofs come first."""
    data = upb.serialize(raw)
    if len(data) >= MAX_DEPTH * BYTES_PER_LEVEL:
        try:
            upb.parse(type(raw), data)
        except DecodeError:
            if next(islice(levels(raw), MAX_DEPTH, None), None):
                raise too_deep() from None
