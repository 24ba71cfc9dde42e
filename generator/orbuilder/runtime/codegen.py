"""What generated code uses of the runtime. It is not public.

Generated code also uses the attributes of its classes that start with `_orb_`, and the methods of
the handlers. Raise `spelling.CODEGEN_VERSION` when any of that changes after a release.
"""

from typing import TypeVar

from ._classes.builder_base import MessageBuilder
from ._classes.enum_bases import Enum, OneofCase
from ._classes.message_base import Message
from ._classes.view_base import MessageOrBuilder
from ._fields.checks import UNRECOGNIZED
from ._fields.extensions import Extension, RepeatedExtension
from ._fields.lists import MessageList, ScalarList
from ._fields.lookup import handler
from ._fields.maps import MessageMap, ScalarMap
from ._fields.singular import Oneof, Scalar, SubMessage
from ._linking.files import File
from ._linking.lazy_modules import LazyModule, lazy_exports
from ._requirements import require_version
from ._typing import UNSET, Items, deprecated

T = TypeVar("T")
"""The type of the default that a map's getter is given."""

__all__ = [
    "UNRECOGNIZED",
    "UNSET",
    "Enum",
    "Extension",
    "File",
    "Items",
    "LazyModule",
    "Message",
    "MessageBuilder",
    "MessageList",
    "MessageMap",
    "MessageOrBuilder",
    "Oneof",
    "OneofCase",
    "RepeatedExtension",
    "Scalar",
    "ScalarList",
    "ScalarMap",
    "SubMessage",
    "T",
    "deprecated",
    "handler",
    "lazy_exports",
    "require_version",
]
