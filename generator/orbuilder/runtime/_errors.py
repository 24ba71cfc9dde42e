"""The runtime's own exceptions."""

from collections.abc import Iterable

from google.protobuf.message import DecodeError

from . import _raw


class UninitializedMessageError(DecodeError):
    """A message lacks required fields. `missing_fields` has the path of each."""

    def __init__(self, type_name: str, missing_fields: Iterable[str]) -> None:
        self.type_name = type_name
        self.missing_fields = tuple(missing_fields)
        super().__init__(type_name, self.missing_fields)

    def __str__(self) -> str:
        return f"{self.type_name} is missing required fields: {', '.join(self.missing_fields)}"


class WrongTypeError(DecodeError, ValueError):
    """An `Any` holds another type than the one asked for."""


def require_initialized(raw: _raw.Raw) -> None:
    if not _raw.is_initialized(raw):
        raise UninitializedMessageError(_raw.descriptor_of(raw).full_name, _raw.missing_fields(raw))
