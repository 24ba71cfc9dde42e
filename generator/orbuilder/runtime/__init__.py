"""What generated code runs on: thin wrappers over the official protobuf package.

This package imports only `google.protobuf` and the standard library, and its modules import
each other relatively, so that a copy of it can live inside generated output.
"""

from typing import TYPE_CHECKING

from . import _requirements as _requirements  # first: it refuses a protobuf that is too old
from ._classes.builder_base import MessageBuilder
from ._classes.enum_bases import Enum, OneofCase
from ._classes.message_base import Message
from ._classes.view_base import MessageOrBuilder
from ._errors import (
    FieldDecodeError,
    FieldEncodeError,
    MissingFieldsError,
    UninitializedMessageError,
    WrongTypeError,
)
from ._fields.extensions import Extension, RepeatedExtension
from ._linking.lazy_modules import lazy_exports
from ._typing import Items
from ._unknown import UnknownFields
from ._version import __version__

# Generated code needs none of these, so they load on first use.
if TYPE_CHECKING:
    from ._classes.changes import changed_fields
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
    from ._classes.options import options_of
    from ._classes.resource_updates import apply_update
    from ._classes.searching import find_all, rewrite
    from ._fields.times import NanoDatetime, NanoTimedelta
    from ._grpc.call_types import Metadata, ResponseStream
    from ._grpc.methods import RpcMethod
    from ._linking.descriptor_sets import LoadedTypes, load_types
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "_classes.changes": ["changed_fields"],
            "_classes.format_merging": ["merge_dict", "merge_json", "merge_text"],
            "_classes.functions": [
                "discard_unknown_fields",
                "field_builder",
                "from_python",
                "pb2_class",
                "redacted",
                "to_python",
                "trim",
            ],
            "_classes.options": ["options_of"],
            "_classes.resource_updates": ["apply_update"],
            "_classes.searching": ["find_all", "rewrite"],
            "_fields.times": ["NanoDatetime", "NanoTimedelta"],
            "_grpc.call_types": ["Metadata", "ResponseStream"],
            "_grpc.methods": ["RpcMethod"],
            "_linking.descriptor_sets": ["LoadedTypes", "load_types"],
        },
    )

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
