"""What generated code runs on: thin wrappers over the official protobuf package.

This package imports only `google.protobuf` and the standard library, and its modules import
each other relatively, so that a copy of it can live inside generated output.
"""

from . import _requirements as _requirements  # first: it refuses a protobuf that is too old
from ._classes.builder_base import MessageBuilder
from ._classes.changes import changed_fields
from ._classes.enum_bases import Enum, OneofCase
from ._classes.format_merging import merge_dict, merge_json, merge_text
from ._classes.functions import (
    discard_unknown_fields,
    field_builder,
    from_python,
    pb2_class,
    redacted,
    to_python,
    trim,
)
from ._classes.message_base import Message
from ._classes.options import options_of
from ._classes.resource_updates import apply_update
from ._classes.searching import find_all, rewrite
from ._classes.view_base import MessageOrBuilder
from ._errors import (
    FieldDecodeError,
    FieldEncodeError,
    MissingFieldsError,
    UninitializedMessageError,
    WrongTypeError,
)
from ._fields.extensions import Extension, RepeatedExtension
from ._fields.times import NanoDatetime, NanoTimedelta
from ._grpc.call_types import Metadata, ResponseStream
from ._grpc.methods import RpcMethod
from ._linking.descriptor_sets import LoadedTypes, load_types
from ._typing import Items
from ._unknown import UnknownFields
from ._version import __version__

__all__ = [
    "Enum",
    "Extension",
    "FieldDecodeError",
    "FieldEncodeError",
    "Items",
    "LoadedTypes",
    "Message",
    "MessageBuilder",
    "MessageOrBuilder",
    "Metadata",
    "MissingFieldsError",
    "NanoDatetime",
    "NanoTimedelta",
    "OneofCase",
    "RepeatedExtension",
    "ResponseStream",
    "RpcMethod",
    "UninitializedMessageError",
    "UnknownFields",
    "WrongTypeError",
    "__version__",
    "apply_update",
    "changed_fields",
    "discard_unknown_fields",
    "field_builder",
    "find_all",
    "from_python",
    "load_types",
    "merge_dict",
    "merge_json",
    "merge_text",
    "options_of",
    "pb2_class",
    "redacted",
    "rewrite",
    "to_python",
    "trim",
]

# Pickles name these, and must outlive any change to the private modules.
for _each in (
    *(Extension, RepeatedExtension, NanoDatetime, NanoTimedelta, UnknownFields, load_types),
    *(FieldDecodeError, FieldEncodeError, WrongTypeError),
    *(MissingFieldsError, UninitializedMessageError),
):
    _each.__module__ = __name__
