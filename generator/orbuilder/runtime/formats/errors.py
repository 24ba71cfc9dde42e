"""The one place where the parsers' and printers' many exceptions become protobuf's two."""

from typing import Final

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError, EncodeError

from .members import true_names

MAX_DEPTH: Final = 100
"""Levels below the outermost message. As on the wire, a map entry is a level of its own."""

_LONGEST_CAUSE: Final = 1000


class TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"messages are nested more than {MAX_DEPTH} deep")


def decode_error(descriptor: Descriptor, form: str, error: Exception) -> Exception:
    """What to raise for anything that went wrong while reading."""
    kind = MemoryError if isinstance(error, MemoryError) else DecodeError
    return kind(f"Cannot parse {descriptor.full_name} from {form}: {_cause(error)}")


def encode_error(descriptor: Descriptor, form: str, error: Exception) -> Exception:
    """What to raise for anything that went wrong while writing."""
    kind = MemoryError if isinstance(error, MemoryError) else EncodeError
    return kind(f"Cannot write {descriptor.full_name} as {form}: {_cause(error)}")


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deep"
    if isinstance(error, SystemError) and error.__cause__:
        text = str(error.__cause__)
    else:
        text = true_names(str(error)) or type(error).__name__
    # A cause may quote the input, which can be huge or hold unprintable surrogates.
    if len(text) > _LONGEST_CAUSE:
        text = f"{text[: _LONGEST_CAUSE // 2]} ... {text[-_LONGEST_CAUSE // 2 :]}"
    return text.encode("utf-8", "backslashreplace").decode()
