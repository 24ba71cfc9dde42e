"""What generated code calls in the runtime, the well-known types aside. It is not public.

Output that was committed once must import under every later runtime. So a name here may be
added, but never removed or changed, and the same holds for the private attributes that
generated code uses: `_orb_raw`, `_orb_raw_class` and a module's `_FILE`.
A module first calls `require` with the oldest version that has all it uses.
"""

from builtins import getattr as read
from builtins import setattr as write
from collections.abc import MutableMapping as RawMap
from collections.abc import MutableSequence as RawList
from datetime import datetime, timedelta
from enum import nonmember
from operator import index
from typing import TypeVar, cast

from ._classes.builder_base import MessageBuilder, start_builder
from ._classes.enum_bases import Enum, OneofCase, case_of, members
from ._classes.message_base import Message
from ._classes.view_base import MessageOrBuilder
from ._errors import require_initialized
from ._fields.checks import (
    UNRECOGNIZED,
    Recursive,
    binary,
    boolean,
    decoded,
    enum_number,
    int32,
    int64,
    real,
    string,
    uint32,
    uint64,
)
from ._fields.editing import (
    add_builder,
    add_message,
    builder_list,
    cleared,
    entry_builder,
    extend,
    extend_enums,
    extend_messages,
    extend_numbers,
    extend_strings,
    field_builder,
    init_entries,
    init_message,
    init_messages,
    merge_message,
    oneof_conflict,
    put_message,
    remove,
    replace_message,
    set_message,
    sub_builder,
    update,
    update_enums,
    update_messages,
)
from ._fields.extensions import Extension, RepeatedExtension
from ._fields.reading import (
    converted_list,
    converted_map,
    find_message,
    get_message,
    message_list,
    message_map,
    scalar_list,
    scalar_map,
    text,
    text_keys,
    utf8,
    view,
)
from ._fields.updates import edit, replace, set_all
from ._linking.files import File
from ._linking.lazy_modules import LazyModule, lazy_exports
from ._requirements import require
from ._typing import UNSET, Items, deprecated
from ._upb.upb import Raw, has, which

new = object.__new__

D = TypeVar("D")
"""The type of the default that a map's getter is given."""

__all__ = [
    "UNRECOGNIZED",
    "UNSET",
    "D",
    "Enum",
    "Extension",
    "File",
    "Items",
    "LazyModule",
    "Message",
    "MessageBuilder",
    "MessageOrBuilder",
    "OneofCase",
    "Raw",
    "RawList",
    "RawMap",
    "Recursive",
    "RepeatedExtension",
    "add_builder",
    "add_message",
    "binary",
    "boolean",
    "builder_list",
    "case_of",
    "cast",
    "cleared",
    "converted_list",
    "converted_map",
    "datetime",
    "decoded",
    "deprecated",
    "edit",
    "entry_builder",
    "enum_number",
    "extend",
    "extend_enums",
    "extend_messages",
    "extend_numbers",
    "extend_strings",
    "field_builder",
    "find_message",
    "get_message",
    "has",
    "index",
    "init_entries",
    "init_message",
    "init_messages",
    "int32",
    "int64",
    "lazy_exports",
    "members",
    "merge_message",
    "message_list",
    "message_map",
    "new",
    "nonmember",
    "oneof_conflict",
    "put_message",
    "read",
    "real",
    "remove",
    "replace",
    "replace_message",
    "require",
    "require_initialized",
    "scalar_list",
    "scalar_map",
    "set_all",
    "set_message",
    "start_builder",
    "string",
    "sub_builder",
    "text",
    "text_keys",
    "timedelta",
    "uint32",
    "uint64",
    "update",
    "update_enums",
    "update_messages",
    "utf8",
    "view",
    "which",
    "write",
]
