"""Members of a raw message that a schema's own names can hide.

A field named `ListFields` hides that method on instances, and a nested message of that name hides
it on the class as well. json_format and text_format then fail.
"""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, Final, TypeVar, cast

from google.protobuf.descriptor import Descriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

MEMBERS: Final = frozenset(dir(Empty))

# Random, so that no schema and no data contains it and a plain replacement removes it.
_ALIAS_SUFFIX: Final = "_" + os.urandom(12).hex()


def alias(name: str) -> str:
    """A field's name in a mirror, where it hides nothing."""
    return name + _ALIAS_SUFFIX if name in MEMBERS else name


def true_names(text: str) -> str:
    """The text with each alias turned back into its field's name."""
    return text.replace(_ALIAS_SUFFIX, "")


@cache
def hides_members(descriptor: Descriptor) -> bool:
    return not MEMBERS.isdisjoint([*descriptor.fields_by_name, *descriptor.nested_types_by_name])


def descriptor_of(raw_class: type[Message]) -> Descriptor:
    return cast(Descriptor, raw_class.DESCRIPTOR)


def method(raw_class: type[Message], name: str) -> Callable[..., Any]:
    """The unbound method, whatever the schema has given the same name."""
    candidates = (vars(base).get(name) for base in raw_class.__mro__)
    found: Callable[..., Any] = next(
        each for each in candidates if callable(each) and not isinstance(each, type)
    )
    return found


def serialize(raw: Message) -> bytes:
    data: bytes = method(type(raw), "SerializePartialToString")(raw, deterministic=True)
    return data


def parse(raw_class: type[M], data: bytes) -> M:
    raw = raw_class()
    method(raw_class, "MergeFromString")(raw, data)
    return raw
