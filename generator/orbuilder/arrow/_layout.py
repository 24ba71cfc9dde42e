"""The schema that ptars is shown in place of the real one.

ptars cannot load editions, and it cuts recursive types short without a word. So it is given a
proto3 schema with the same wire format, in which what no column can express is `bytes`.
"""

from functools import cache
from typing import Any, Final

from google.protobuf import duration_pb2, timestamp_pb2, wrappers_pb2
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pool import DescriptorPool

from ..runtime._upb import upb

# Arrow has types of its own for the messages of these files.
_NATIVE: Final = {
    module.DESCRIPTOR.name: module.DESCRIPTOR.serialized_pb
    for module in (duration_pb2, timestamp_pb2, wrappers_pb2)
}


def columns_of(descriptor: Descriptor) -> list[FieldDescriptor]:
    """Every field but the groups, whose wire format ptars does not read."""
    return [field for field in descriptor.fields if field.type != FieldDescriptor.TYPE_GROUP]


@cache
def _reachable(descriptor: Descriptor) -> frozenset[Descriptor]:
    return frozenset(upb.reachable_types(descriptor))


def _is_opaque(field: Any) -> bool:
    """A field that leads back to its own message. Parquet also refuses a struct of no fields."""
    child = field.message_type
    return field.containing_type in _reachable(child) or not columns_of(child)


def mirror(root: Descriptor, *, is_nullable: bool) -> Descriptor:
    """The stand-in for a type, in a pool of its own. With `is_nullable`, all has presence."""
    file = FileDescriptorProto(name="mirror.proto", syntax="proto3", dependency=_NATIVE)
    types, names = [root], {root: "M0"}

    def name_of(child: Descriptor) -> str:
        if child.file.name in _NATIVE:
            return str(child.full_name)
        if child not in names:
            types.append(child)
            names[child] = f"M{len(names)}"
        return names[child]

    def add_field(message: DescriptorProto, field: Any) -> Field:
        copy = message.field.add(name=field.name, number=field.number, type=field.type)
        copy.label = Field.LABEL_REPEATED if field.is_repeated else Field.LABEL_OPTIONAL
        copy.json_name = f"f{field.number}"  # proto2 lets them clash
        if entry := upb.map_entry(field):
            nested = message.nested_type.add(name=f"Map{field.number}Entry")
            nested.options.map_entry = True
            for part in entry:
                add_field(nested, part)
            copy.type_name = f".{message.name}.{nested.name}"
        elif field.enum_type:
            copy.type = Field.TYPE_INT32
        elif field.message_type and _is_opaque(field):
            copy.type = Field.TYPE_BYTES
        elif field.message_type:
            copy.type_name = f".{name_of(field.message_type)}"
        return copy

    for descriptor in types:
        message = file.message_type.add(name=names[descriptor])
        for field in columns_of(descriptor):
            copy = add_field(message, field)
            if not field.is_repeated and (is_nullable or field.has_presence):
                copy.proto3_optional, copy.oneof_index = True, len(message.oneof_decl)
                message.oneof_decl.add(name=f"_has_field_{field.number}")
    pool = DescriptorPool()
    for data in (*_NATIVE.values(), file.SerializeToString()):
        pool.AddSerializedFile(data)
    found: Descriptor = pool.FindMessageTypeByName(names[root])
    return found
