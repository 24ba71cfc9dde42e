"""What works on any message. These are functions, since a new method could clash with a field."""

from collections.abc import Mapping
from typing import Any, TypeVar

from . import _checks, _late, _raw, _secrets
from ._message import Message
from ._view import MessageOrBuilder

M = TypeVar("M", bound=Message)


def to_python(message: MessageOrBuilder) -> dict[str, Any]:
    """A dict of native values, with every field under its name in the schema."""
    from .formats import python_codec

    raw = _late.reparsed(_checks.any_raw(message, "to_python"))
    data: dict[str, Any] = python_codec.to_python(raw, message._file)
    return data


def from_python(message_class: type[M], data: Mapping[str, object]) -> M:
    """The reverse of `to_python`. Keys may be missing, and values may be messages or enum names."""
    from .formats import python_codec

    _checks.message_class(message_class, "from_python")
    return message_class._wrap(python_codec.from_python(message_class._raw_class, data))


def redacted(message: M) -> M:
    """A copy in which every field that is marked `debug_redact` is unset, even a required one."""
    copy = _raw.deep_copy(_late.reparsed(_checks.any_raw(message, "redacted")), None)
    _secrets.clear_secrets(copy)
    result: M = message._message_class._wrap(copy)
    return result
