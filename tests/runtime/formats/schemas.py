"""The codecs' test schemas, in a private pool and built without protoc."""

from google.protobuf import (
    any_pb2,
    descriptor_pool,
    message_factory,
    struct_pb2,
    text_format,
    timestamp_pb2,
    wrappers_pb2,
)
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

from orbuilder.runtime import _formats

POOL = descriptor_pool.DescriptorPool()
WELL_KNOWN = [each.DESCRIPTOR for each in (any_pb2, struct_pb2, timestamp_pb2, wrappers_pb2)]
for well_known in WELL_KNOWN:
    POOL.AddSerializedFile(well_known.serialized_pb)

CODECS = {
    "json": (_formats.to_json, _formats.from_json),
    "json-names": (
        lambda raw: _formats.to_json(raw, preserve_field_names=True),
        _formats.from_json,
    ),
    "dict": (_formats.to_dict, _formats.from_dict),
    "text": (_formats.to_text, _formats.from_text),
}


def field(name, number, kind, extra="", keyword="field"):
    """`kind` is a scalar type, or a type's full name with a leading dot."""
    is_scalar = f"TYPE_{kind.upper()}" in FieldDescriptorProto.Type.keys()  # noqa: SIM118
    type_ = f"type: TYPE_{kind.upper()}" if is_scalar else f'type_name: "{kind}"'
    return f'{keyword} {{ name: "{name}" number: {number} {type_} {extra} }}'


def repeated(name, number, kind):
    return field(name, number, kind, "label: LABEL_REPEATED")


def extension(name, number, kind, extended, extra=""):
    return field(name, number, kind, f'extendee: "{extended}" {extra}', "extension")


def map_of(name, number, key, value, parent):
    entry = f"{name[0].upper()}{name[1:]}Entry"
    return f"""{repeated(name, number, f"{parent}.{entry}")}
        nested_type {{
          name: "{entry}" options {{ map_entry: true }}
          {field("key", 1, key)} {field("value", 2, value)}
        }}"""


def message(name, *parts):
    return f'message_type {{ name: "{name}" {" ".join(parts)} }}'


def add_file(name, *parts, imports=()):
    dependency = [each.name for each in WELL_KNOWN] + [f"{each}.proto" for each in imports]
    proto = FileDescriptorProto(name=f"{name}.proto", package="t", dependency=dependency)
    POOL.AddSerializedFile(text_format.Parse(" ".join(parts), proto).SerializeToString())


def class_named(name):
    return message_factory.GetMessageClass(POOL.FindMessageTypeByName(name))


def record(number, *contents):
    """A length-delimited field on the wire."""
    data = b"".join(contents)
    return varint(number << 3 | 2) + varint(len(data)) + data


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def packed(name, payload):
    """An Any on the wire."""
    return record(1, f"type.googleapis.com/{name}".encode()) + record(2, payload)


def wire(raw):
    return type(raw).SerializePartialToString(raw, deterministic=True)


EXTENDABLE = "extension_range { start: 100 end: 200 }"

add_file(
    "node",
    message(
        "Node",
        field("child", 1, ".t.Node"),
        map_of("children", 2, "string", ".t.Node", ".t.Node"),
        map_of("labels", 3, "string", "string", ".t.Node"),
        field("display_name", 4, "string"),
        repeated("tags", 5, "string"),
        field("any", 6, ".google.protobuf.Any"),
        repeated("list", 7, ".t.Node"),
        field("value", 8, ".google.protobuf.Value"),
        field("part", 9, ".t.Node.Part", "type: TYPE_GROUP"),
        f'nested_type {{ name: "Part" {field("node", 1, ".t.Node")} }}',
        'reserved_name: "retired"',
        EXTENDABLE,
    ),
    message("Form", field("id", 1, "int32", "label: LABEL_REQUIRED")),
    extension("next", 100, ".t.Node", ".t.Node"),
    extension("note", 101, "string", ".t.Node"),
)
add_file(
    "plain",
    'syntax: "proto3"',
    'enum_type { name: "Color" value { name: "NONE" number: 0 } value { name: "RED" number: 1 } }',
    message(
        "Plain",
        field("item_count", 1, "int32"),
        field("big", 2, "int64"),
        field("ratio", 3, "float"),
        field("precise", 4, "double"),
        field("data", 5, "bytes"),
        field("text", 6, "string"),
        field("color", 7, ".t.Color"),
        field("flag", 8, "bool"),
        field("when", 9, ".google.protobuf.Timestamp"),
        field("boxed", 10, ".google.protobuf.Int32Value"),
        repeated("nulls", 11, ".google.protobuf.NullValue"),
        field("only_choice", 12, "int32", "oneof_index: 0"),
        field("other_choice", 13, "int32", "oneof_index: 0"),
        'oneof_decl { name: "choice" }',
    ),
)
add_file(
    "edition",
    'syntax: "editions" edition: EDITION_2023',
    "options { features { message_encoding: DELIMITED } }",
    message(
        "Edition",
        field("lax", 1, "string", "options { features { utf8_validation: NONE } }"),
        field("strict", 2, "string"),
        map_of("children", 3, "string", ".t.Edition", ".t.Edition"),
    ),
)

Node = class_named("t.Node")
Plain = class_named("t.Plain")
Edition = class_named("t.Edition")
