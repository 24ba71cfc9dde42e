"""Finding the class of a loaded `_pb2` module that has the same schema as a generated one."""

from functools import cache
from typing import Any

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.message_factory import GetMessageClass

from .pools import WELL_KNOWN, find_file


def _essence(file: FileDescriptor) -> object:
    """The file's proto, without what depends on the tool that compiled it.

    buf spells out each JSON name, and adds options such as `java_package`. orbuilder adds
    `debug_redact` in place of a source-retention option that marks a secret.
    """
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

    proto: Any = FileDescriptorProto.FromString(file.serialized_pb)
    proto.options.SetInParent()
    for option, _ in proto.options.ListFields():
        if not option.is_extension and option.name != "features":
            proto.options.ClearField(option.name)
    scopes: list[Any] = [(proto, file)]
    for scope, descriptor in scopes:
        for extension in scope.extension:
            extension.ClearField("json_name")
            extension.options.debug_redact = False
        if scope is proto:
            scopes += [(each, file.message_types_by_name[each.name]) for each in proto.message_type]
        else:
            scopes += zip(scope.nested_type, descriptor.nested_types, strict=True)
            for field in scope.field:
                field.json_name = descriptor.fields_by_name[field.name].json_name
                field.options.debug_redact = False
    return proto


@cache
def _is_same_schema(ours: FileDescriptor, theirs: FileDescriptor) -> bool:
    is_same_file = ours.serialized_pb == theirs.serialized_pb or _essence(ours) == _essence(theirs)
    return is_same_file and all(map(_is_same_schema, ours.dependencies, theirs.dependencies))


def pb2_class_of(descriptor: Any) -> Any:
    """The class of a loaded `_pb2` module that has the same schema, or else that of this pool."""
    theirs = find_file(WELL_KNOWN.pool, descriptor.file.name)
    if theirs is not None and _is_same_schema(descriptor.file, theirs):
        descriptor = WELL_KNOWN.pool.FindMessageTypeByName(descriptor.full_name)
    return GetMessageClass(descriptor)
