"""The string that JSON has for a `Timestamp`, `Duration` or `FieldMask`, without its quotes."""

from typing import Any, TypeVar

from google.protobuf.message import DecodeError

from .._classes.message_base import Message
from .._errors import FieldDecodeError, FieldEncodeError
from .._fields import checks

M = TypeVar("M", bound=Message)


class ParseError(DecodeError, ValueError):
    """Callers catch one base as for any parser here, and the other as for `int(text)`."""


def read(cls: type[M], text: str) -> M:
    data: Any = checks.string(text, cls.__name__)
    try:
        return cls.from_dict(data)
    except FieldDecodeError as error:
        raise ParseError(f"Cannot parse a {cls.__name__}: {error.reason}") from None


def write(message: Message) -> str:
    try:
        return str(message.to_dict())
    except FieldEncodeError as error:
        raise ValueError(f"Cannot write the {type(message).__name__}: {error.reason}") from None
