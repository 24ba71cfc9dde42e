"""Bring a descriptor that proto-plus made closer to the one that the service has."""

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto

from .walk import declarations


def repair(proto: FileDescriptorProto, file: FileDescriptor) -> list[FileDescriptor]:
    """Correct `proto`, which is a copy of `file`, and return the files that it needs."""
    for each in declarations(proto):
        if isinstance(each.node, DescriptorProto):
            _restore_names(each.node)

    # proto-plus lists imports in the order of a set, and can miss some or name the file itself.
    imported = {each.name: each for each in file.dependencies}
    messages = list(file.message_types_by_name.values())
    for message in messages:
        messages += message.nested_types
        for field in message.fields:
            if kind := field.message_type or field.enum_type:
                imported[kind.file.name] = kind.file
    imported.pop(file.name, None)
    if not proto.public_dependency and not proto.weak_dependency:
        proto.dependency[:] = sorted(imported)
    return list(imported.values())


def _restore_names(message: DescriptorProto) -> None:
    """Drop the `_` that proto-plus puts after a name that Python has, such as `type` or `from`."""
    taken = {each.name for each in message.field} | {each.name for each in message.oneof_decl}
    for field in message.field:
        if not field.name.endswith("_") or field.name[:-1] in taken:
            continue
        field.name = field.name[:-1]
        if field.proto3_optional:
            message.oneof_decl[field.oneof_index].name = f"_{field.name}"
        scope, dot, type_name = field.type_name.rpartition(".")
        for entry in message.nested_type:
            if entry.options.map_entry and entry.name == type_name:
                entry.name = entry.name.replace("_Entry", "Entry")
                field.type_name = scope + dot + entry.name
