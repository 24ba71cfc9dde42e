"""A schema's own text: its comments, and its declarations as they would be written."""

import functools
import json
import textwrap
from collections.abc import Mapping

from google.protobuf.descriptor_pb2 import (
    FieldDescriptorProto,
    FileDescriptorProto,
    MethodDescriptorProto,
)

from ...runtime._reading import text

Path = tuple[int, ...]


@functools.lru_cache(maxsize=4096)  # large schemas say the same thing many times
def _tidy(comment: str | bytes) -> str:
    lines = text(comment).replace("\r\n", "\n").replace("\r", "\n").expandtabs(4).split("\n")
    if not lines[0].strip("*"):  # what is left of the `/**` that opens a block
        del lines[0]
    elif lines[0].startswith("* ") and len(lines) == 1:  # of `/** one line */`
        lines[0] = lines[0][1:]
    return textwrap.dedent("\n".join(line.rstrip() for line in lines)).strip("\n")


def read_comments(file: FileDescriptorProto) -> Mapping[Path, str]:
    """The comments before and after each declaration, by its path in the descriptor."""
    comments = {}
    for location in file.source_code_info.location:
        leading, trailing = location.leading_comments, location.trailing_comments
        if leading or trailing:
            parts = (_tidy(comment) for comment in (leading, trailing) if comment)
            comments[tuple(location.path)] = "\n\n".join(filter(None, parts))
    return comments


def _short(type_name: str, file: FileDescriptorProto) -> str:
    return type_name.removeprefix(f".{file.package}." if file.package else ".").lstrip(".")


def _type(field: FieldDescriptorProto, file: FileDescriptorProto) -> str:
    if field.type_name:
        return _short(field.type_name, file)
    return FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()


def _label(field: FieldDescriptorProto, file: FileDescriptorProto) -> str:
    if field.label == FieldDescriptorProto.LABEL_REPEATED:
        return "repeated "
    if field.label == FieldDescriptorProto.LABEL_REQUIRED:
        return "required "
    is_proto2 = file.syntax in ("", "proto2")
    has_label = field.proto3_optional or (is_proto2 and not field.HasField("oneof_index"))
    return "optional " if has_label else ""


def _options(field: FieldDescriptorProto) -> str:
    options = []
    if field.HasField("default_value"):
        default = text(field.default_value)
        if field.type == FieldDescriptorProto.TYPE_STRING:
            default = json.dumps(default, ensure_ascii=False)
        elif field.type == FieldDescriptorProto.TYPE_BYTES:  # protoc has escaped it
            default = f'"{default}"'
        options.append(f"default = {default}")
    if field.options.HasField("packed"):
        options.append(f"packed = {json.dumps(field.options.packed)}")
    if field.options.deprecated:
        options.append("deprecated = true")
    return f" [{', '.join(options)}]" if options else ""


def field_declaration(
    field: FieldDescriptorProto,
    file: FileDescriptorProto,
    entry: tuple[FieldDescriptorProto, ...] = (),
) -> str:
    """`entry` has the key and the value of a map."""
    if entry:
        start = f"map<{', '.join(_type(part, file) for part in entry)}> {field.name}"
    elif field.type == FieldDescriptorProto.TYPE_GROUP:
        start = f"{_label(field, file)}group {field.type_name.rpartition('.')[2]}"
    else:
        start = f"{_label(field, file)}{_type(field, file)} {field.name}"
    return f"{start} = {field.number}{_options(field)};"


def rpc_declaration(method: MethodDescriptorProto, file: FileDescriptorProto) -> str:
    request = "stream " * method.client_streaming + _short(method.input_type, file)
    response = "stream " * method.server_streaming + _short(method.output_type, file)
    return f"rpc {method.name}({request}) returns ({response});"
