"""What works on any message. These are functions, since a new method could clash with a field."""

from collections.abc import Mapping
from typing import Any, TypeVar

from .._fields import checks
from .._registry import extension_pools, secrets
from .._upb import upb
from .message_base import Message
from .view_base import MessageOrBuilder

M = TypeVar("M", bound=Message)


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
    return message_class._orb_wrap(python_codec.from_python(message_class._orb_raw_class, data))


def redacted(message: M) -> M:
    """A copy in which every field that is marked `debug_redact` is unset, even a required one."""
    copy = upb.deep_copy(extension_pools.reparsed(checks.any_raw(message, "redacted")), None)
    secrets.clear_secrets(copy)
    result: M = message._orb_message_class._orb_wrap(copy)
    return result
