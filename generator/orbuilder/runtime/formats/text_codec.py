"""Protobuf's text format."""

from typing import TypeVar, cast

from google.protobuf import text_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from .errors import reading, writing

M = TypeVar("M", bound=Message)


def to_text(raw: Message, *, print_unknown_fields: bool = False) -> str:
    with writing(cast(Descriptor, type(raw).DESCRIPTOR), "text"):
        return text_format.MessageToString(
            raw, as_utf8=True, print_unknown_fields=print_unknown_fields
        )


def from_text(raw_class: type[M], text: str) -> M:
    with reading(cast(Descriptor, raw_class.DESCRIPTOR), "text"):
        return text_format.Parse(text, raw_class())
