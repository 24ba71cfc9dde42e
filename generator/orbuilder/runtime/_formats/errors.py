"""Errors that gather the path of the bad field as they pass outwards."""

from typing import Any, Final

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError

from .._errors import FieldDecodeError, FieldEncodeError
from .._registry.secrets import REDACTED, is_secret
from .._upb.nesting import READ_DEPTH
from .._upb.required_fields import key_step

BAD_VALUE: Final = (ValueError, TypeError, ArithmeticError, RecursionError, DecodeError)
"""What a conversion raises for a value that it cannot take."""

_LONGEST_TEXT: Final = 1000


class TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"messages are nested more than {READ_DEPTH} deep")


class Fault(ValueError):
    """What went wrong, and where. It never leaves this package."""

    def __init__(self, error: Exception) -> None:
        self.is_type_error = isinstance(error, TypeError)
        self.reason = "it is nested too deep" if isinstance(error, RecursionError) else str(error)
        self.path: tuple[str | int, ...] = ()
        self.where = ""

    def __str__(self) -> str:
        reason = _shortened(self.reason)
        return f"{_shortened(self.where.removeprefix('.'))}: {reason}" if self.where else reason


def fault_of(error: Exception) -> Fault:
    return error if isinstance(error, Fault) else Fault(error)


def in_field(error: Exception, key: str, field: FieldDescriptor | None = None) -> Fault:
    fault = fault_of(error)
    if field is not None and is_secret(field):
        fault.reason, fault.path, fault.where = f"the value {REDACTED} is not valid", (), ""
    fault.path, fault.where = (key, *fault.path), f".{key}{fault.where}"
    return fault


def in_item(error: Exception, key: Any) -> Fault:
    """`key` is a list's index or a map's key."""
    fault, key = fault_of(error), key if isinstance(key, str | int) else repr(key)
    fault.path, fault.where = (key, *fault.path), key_step(key) + fault.where
    return fault


def unknown_field(parent: Descriptor, key: str) -> Fault:
    """Beside secret fields the key is not quoted: in damaged input, it can be part of a secret."""
    if not _declares_secrets(parent):
        return in_field(ValueError(f'{parent.full_name} has no field named "{key}"'), key)
    hint = similar_name(parent, key)
    return in_field(ValueError(f"{parent.full_name} has no field named {REDACTED}{hint}"), REDACTED)


def similar_name(parent: Descriptor, key: str) -> str:
    """The end of an error that suggests a field, or nothing if no name is close to the key."""
    import difflib  # slow to import, and needed only here

    close = difflib.get_close_matches(key[:100], list(parent.fields_by_name), 1, 0.75)
    return f'; did you mean "{close[0]}"?' if close else ""


def _declares_secrets(descriptor: Descriptor) -> bool:
    """Whether a secret field or a loaded secret extension can be reached from the type."""
    found, seen = [descriptor], {descriptor}
    for message in found:
        for field in (*message.fields, *message.file.pool.FindAllExtensions(message)):
            if is_secret(field):
                return True
            if field.message_type and field.message_type not in seen:
                seen.add(field.message_type)
                found.append(field.message_type)
    return False


def decode_error(descriptor: Descriptor, form: str, error: Exception) -> FieldDecodeError:
    fault = fault_of(error)
    text = f"Cannot parse {descriptor.full_name} from {form}: {fault}"
    return FieldDecodeError(text, fault.path, _shortened(fault.reason))


def encode_error(descriptor: Descriptor, form: str, error: Exception) -> FieldEncodeError:
    fault = fault_of(error)
    text = f"Cannot write {descriptor.full_name} as {form}: {fault}"
    return FieldEncodeError(text, fault.path, _shortened(fault.reason))


def _shortened(text: str) -> str:
    """An error may quote the input, which can be huge or hold unprintable surrogates."""
    if len(text) > _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT // 2]} ... {text[-_LONGEST_TEXT // 2 :]}"
    return text.encode("utf-8", "backslashreplace").decode()
