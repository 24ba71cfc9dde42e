"""Questions about descriptors that several codecs ask."""

from functools import cache
from typing import Any, Final, cast

from google.protobuf import message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import FeatureSet, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message

ANY: Final = "google.protobuf.Any"


def pool_of(descriptor: Descriptor) -> DescriptorPool:
    return descriptor.file.pool


def file_of(field: FieldDescriptor) -> FileDescriptor:
    file: FileDescriptor = cast(Any, field).file  # The stubs lack it.
    return file


def class_of(descriptor: Descriptor) -> type[Message]:
    return message_factory.GetMessageClass(descriptor)


@cache
def is_map_entry(descriptor: Descriptor) -> bool:
    return bool(descriptor.has_options and descriptor.GetOptions().map_entry)


@cache
def may_hold_invalid_utf8(file: FileDescriptor) -> bool:
    """False where the binary parser checks every string of the file."""
    proto = FileDescriptorProto.FromString(file.serialized_pb)
    if proto.syntax != "editions":
        return proto.syntax != "proto3"
    fields, messages = list(proto.extension), list(proto.message_type)
    for message in messages:
        fields += [*message.field, *message.extension]
        messages += message.nested_type
    features = [proto.options.features, *(field.options.features for field in fields)]
    return any(each.utf8_validation == FeatureSet.NONE for each in features)


def find_extension(extended: Descriptor, name: str) -> FieldDescriptor | None:
    try:
        extension: FieldDescriptor = pool_of(extended).FindExtensionByName(name)
    except KeyError:
        return None
    return extension if extension.containing_type is extended else None


def find_payload(any_type: Descriptor, type_url: str) -> Descriptor | None:
    """The message type that an Any's URL names, if it is loaded."""
    try:
        payload: Descriptor = pool_of(any_type).FindMessageTypeByName(type_url.rpartition("/")[2])
    except KeyError:
        return None
    return payload
