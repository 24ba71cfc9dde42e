"""Merging text into a builder. Unlike a parsed message, it can say that a field is zero."""

from typing import Any, TypeVar

from .._fields import checks
from .builder_base import MessageBuilder

B = TypeVar("B", bound=MessageBuilder[Any, Any])


def merge_text(builder: B, text: str, ignore_unknown_fields: bool = False) -> B:
    """Merge protobuf's text format into the builder, and return the builder.

    Lists grow, and the last value given for any other field wins, even `false` or `0`. Required
    fields may be missing. Raises `FieldDecodeError` for bad text, and then changes nothing.
    """
    from .._formats.text_reader import text_to_wire

    if not isinstance(builder, MessageBuilder):
        raise checks.wrong_type("merge_text", "a builder", builder)
    data = text_to_wire(builder._orb_descriptor, text, ignore_unknown_fields, last_wins=True)
    return builder.merge_from(data)
