"""What generated code runs on: thin wrappers over the official protobuf package.

This package imports only `google.protobuf` and the standard library, and its modules import
each other relatively, so that a copy of it can live inside generated output.
"""

from . import _requirements as _requirements  # first: it refuses a protobuf that is too old
from ._builder import MessageBuilder
from ._changes import changed_fields
from ._enums import Enum, OneofCase
from ._errors import FieldDecodeError, FieldEncodeError, UninitializedMessageError, WrongTypeError
from ._extensions import Extension, RepeatedExtension
from ._functions import from_python, redacted, to_python
from ._message import Message
from ._options import options_of
from ._rpc import Metadata, ResponseStream
from ._typing import Items
from ._unknown import UnknownFields
from ._version import __version__
from ._view import MessageOrBuilder

__all__ = [
    "Enum",
    "Extension",
    "FieldDecodeError",
    "FieldEncodeError",
    "Items",
    "Message",
    "MessageBuilder",
    "MessageOrBuilder",
    "Metadata",
    "OneofCase",
    "RepeatedExtension",
    "ResponseStream",
    "UninitializedMessageError",
    "UnknownFields",
    "WrongTypeError",
    "__version__",
    "changed_fields",
    "from_python",
    "options_of",
    "redacted",
    "to_python",
]
