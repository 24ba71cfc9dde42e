"""The runtime's own exceptions."""

from collections.abc import Iterable

from google.protobuf.message import DecodeError, EncodeError

from ._registry.secrets import is_secret
from ._typing import pickled_by_public_name
from ._upb import required_fields, upb

# An error lists missing fields until it passes either of these.
_MOST_PATHS = 100
_MOST_CHARACTERS = 10_000


@pickled_by_public_name
class UninitializedMessageError(DecodeError):
    """A message lacks required fields.

    `missing_fields` has the paths of the first ones, and `has_more` says whether there are others.
    """

    def __init__(
        self, type_name: str, missing_fields: Iterable[str], has_more: bool = False
    ) -> None:
        self.type_name = type_name
        self.missing_fields = tuple(missing_fields)
        self.has_more = has_more
        super().__init__(type_name, self.missing_fields)

    def __str__(self) -> str:
        paths = ", ".join(self.missing_fields) + (", and more" if self.has_more else "")
        return f"{self.type_name} is missing required fields: {paths}"


@pickled_by_public_name
class MissingFieldsError(UninitializedMessageError, ValueError):
    """The data for `from_python` lack required fields. Like its other errors, a `ValueError`."""


class _FieldError(Exception):
    def __init__(self, text: str, path: tuple[str | int, ...] = (), reason: str = "") -> None:
        super().__init__(text)
        self.path = path
        """The names, indexes and map keys that lead to the bad value."""
        self.reason = reason
        """What is wrong with it, without the path."""


@pickled_by_public_name
class FieldDecodeError(_FieldError, DecodeError):
    """JSON, a dict or text cannot be read. `path` and `reason` say where and why."""


@pickled_by_public_name
class FieldEncodeError(_FieldError, EncodeError):
    """A message has no form in JSON or text. `path` and `reason` say where and why."""


@pickled_by_public_name
class WrongTypeError(DecodeError, ValueError):
    """An `Any` holds another type than the one asked for."""


def require_initialized(
    raw: upb.Raw, error: type[UninitializedMessageError] = UninitializedMessageError
) -> None:
    if upb.is_initialized(raw):
        return
    paths, listed, size = required_fields.missing_paths(raw, is_secret), [], 0
    for path in paths:
        listed.append(path)
        size += len(path)
        if len(listed) == _MOST_PATHS or size > _MOST_CHARACTERS:
            break
    raise error(upb.descriptor_of(raw).full_name, listed, next(paths, None) is not None)
