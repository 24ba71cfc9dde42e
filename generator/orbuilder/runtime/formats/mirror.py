"""Private copies of schemas, changed so that json_format and text_format can work on them.

A mirror has its original's wire format, so data moves between the two as bytes. In every mirror a
field that would hide a member of the raw message has an alias, and keeps its JSON name. In a
*bytewise* mirror the strings that may be invalid UTF-8 are bytes as well, and since a map cannot
have such keys, the maps beside them are plain lists of entries.
"""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FeatureSet,
    FieldDescriptorProto,
    FileDescriptorProto,
)
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message

from .members import MEMBERS, alias
from .schema import class_of, is_map_entry, may_hold_invalid_utf8, pool_of


@dataclass(slots=True)
class Needs:
    """What one message, or one input, turned out to need of a mirror."""

    aliases: bool = False
    bytewise: bool = False
    files: set[FileDescriptor] = field(default_factory=set)
    """The files of its extensions and Any payloads, which its own file need not import."""


def mirror_class(
    descriptor: Descriptor, files: Iterable[FileDescriptor], *, bytewise: bool
) -> type[Message]:
    """The counterpart of a message type, in a pool that also has `files`."""
    with _lock:
        key = (pool_of(descriptor), bytewise)
        if key not in _mirrors:
            _mirrors[key] = _Mirror(bytewise)
        mirror = _mirrors[key]
        mirror.add([descriptor.file, *files])
        return class_of(mirror.pool.FindMessageTypeByName(descriptor.full_name))


class _Mirror:
    def __init__(self, bytewise: bool) -> None:
        self.pool = DescriptorPool()
        self._bytewise = bytewise
        self._added: set[FileDescriptor] = set()

    def add(self, pending: list[FileDescriptor]) -> None:
        while pending:
            file = pending.pop()
            if file in self._added:
                continue
            missing = [each for each in file.dependencies if each not in self._added]
            if missing:
                pending += [file, *missing]
            else:
                copy = _FileCopy(file, self._bytewise and may_hold_invalid_utf8(file))
                self.pool.AddSerializedFile(copy.proto.SerializeToString())
                self._added.add(file)


class _FileCopy:
    def __init__(self, file: FileDescriptor, bytewise: bool) -> None:
        self.proto = FileDescriptorProto.FromString(file.serialized_pb)
        self._bytewise = bytewise
        for extension in self.proto.extension:
            self._change_value(extension)
        for message in self.proto.message_type:
            self._change_message(message, file.message_types_by_name[message.name])

    def _change_message(self, message: DescriptorProto, original: Descriptor) -> None:
        for member, source in zip(message.field, original.fields, strict=True):
            self._change_value(member)
            if member.name in MEMBERS:
                member.json_name = source.json_name
                member.name = alias(member.name)
            target = source.message_type
            in_map = target is not None and (is_map_entry(target) or is_map_entry(original))
            if in_map and self._bytewise and self.proto.syntax == "editions":
                # A map ignores its file's default encoding, and a list would not.
                member.options.features.message_encoding = FeatureSet.LENGTH_PREFIXED
        if self._bytewise and message.options.map_entry:
            message.options.ClearField("map_entry")
        for extension in message.extension:
            self._change_value(extension)
        for nested in message.nested_type:
            self._change_message(nested, original.nested_types_by_name[nested.name])

    def _change_value(self, member: FieldDescriptorProto) -> None:
        # No format shows a declared default, and upb cannot load all that it prints.
        member.ClearField("default_value")
        if self._bytewise and member.type == FieldDescriptorProto.TYPE_STRING:
            member.type = FieldDescriptorProto.TYPE_BYTES


_lock: Final = threading.Lock()
_mirrors: Final[dict[tuple[DescriptorPool, bool], _Mirror]] = {}
