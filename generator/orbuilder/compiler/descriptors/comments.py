"""A schema's own text: its comments, and its declarations as they would be written."""

import functools
import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    MethodDescriptorProto,
    SourceCodeInfo,
)

Path = tuple[int, ...]
"""Where a declaration is in its file's descriptor: field numbers and indexes, in turn."""

# A line that speaks to a tool or to the schema's next editor, and describes nothing.
_DIRECTIVE = re.compile(
    r"""
    ^[ ]*(?:
        LINT\.(?:IfChange(?:\([^()]*\))? | ThenChange\([^()]*\))
      | (?:buf:lint:|protolint:|NOLINT|clang-format[ ]o|(?:begin|end)_interface:) .*
      | \(--[ ]api-linter: (?:[^-]|-(?!-\))){0,2000} --\)
      | \(==[ ].*==\)
      | (?i: next (?:[ ](?:available|free|unused|field|id|tag|number|index|value))* )
        (?:[ ]?[:=][ ]*|[ ]is[ ]|[ ]) [0-9]+ \.?
    )$\n?
    """,
    re.MULTILINE | re.VERBOSE,
)
_LICENCE = re.compile(
    r"^[^\w\n]*copyright\b|\bcopyright:? (?:\(c\)|©|[0-9]{4})|\blicensed under\b|SPDX-License",
    re.IGNORECASE | re.MULTILINE,
)
_SECTION_RULE = re.compile(r"\A[-=*#~]{4}")
_NOT_ABOUT_A_TYPE = re.compile(
    r"\A(?:This file|TODO|FIXME)\b"
    r"|\A(?:message|enum|service|import|option|reserved) .*[;{}]$"  # code that is commented out
    r"|\A[\w.<>, ]+= *[0-9]+ *[;\[]",
    re.MULTILINE,
)


class _Comment(NamedTuple):
    description: str
    directives: tuple[str, ...]


def decoded(value: str | bytes) -> str:
    """A string of a descriptor. protobuf gives bytes where the schema was not in UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="replace")


def _without_markers(comment: str) -> list[str]:
    """A comment's lines. protoc removes `//` and `/*`, but not the rest of `///`, `//!`, `/**`."""
    lines = comment.removesuffix("\n").split("\n")
    first, *rest = lines
    if all(line.startswith("/") for line in lines):
        return [line[1:] if line.strip("/") else "" for line in lines]
    if all(line[:2] in ("!", "! ") for line in lines):
        return [line[1:] for line in lines]
    if not first.strip("*!"):
        return rest
    is_list = any(line.startswith("*") for line in rest)
    if first.startswith(("* ", "! ")) and not is_list:
        lines[0] = first[1:]
        if not comment.endswith("\n"):
            lines[-1] = lines[-1].removesuffix(" *")  # from `**/`
    return lines


def as_written(comment: str | bytes) -> str:
    """A comment without its markers, and without the margin that all its lines share."""
    source = decoded(comment).replace("\r\n", "\n").replace("\r", "\n").expandtabs(4)
    body = "\n".join(line.rstrip() for line in _without_markers(source))
    return textwrap.dedent(body).strip("\n")


def is_licence(comment: str) -> bool:
    """Whether a comment is a notice of copyright or of a licence."""
    return bool(_LICENCE.search(comment))


@functools.lru_cache(maxsize=4096)  # large schemas say the same thing many times
def _parse(comment: str | bytes) -> _Comment:
    body = as_written(comment)
    directives = tuple(match[0].strip() for match in _DIRECTIVE.finditer(body))
    return _Comment(textwrap.dedent(_DIRECTIVE.sub("", body)).strip("\n"), directives)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))


def _takes_detached_comment(path: Path) -> bool:
    """Above a field or a nested enum, such a comment mostly heads a group of declarations."""
    file, message = FileDescriptorProto, DescriptorProto
    if len(path) == 2 and path[0] in (file.ENUM_TYPE_FIELD_NUMBER, file.SERVICE_FIELD_NUMBER):
        return True
    return (
        len(path) % 2 == 0
        and path[:1] == (file.MESSAGE_TYPE_FIELD_NUMBER,)
        and all(step == message.NESTED_TYPE_FIELD_NUMBER for step in path[2::2])
    )


def _describing_detached_comments(location: SourceCodeInfo.Location) -> list[str]:
    """The comments above a blank line that describe a type which has none directly before it."""
    if not location.leading_detached_comments or _parse(location.leading_comments).description:
        return []
    blocks = {text: _parse(text).description for text in location.leading_detached_comments}
    is_section = any(map(_SECTION_RULE.match, blocks.values()))
    if is_section or not _takes_detached_comment(tuple(location.path)):
        return []
    return [text for text, b in blocks.items() if not (is_licence(b) or _NOT_ABOUT_A_TYPE.match(b))]


def unused_detached_comments(location: SourceCodeInfo.Location) -> Iterator[str]:
    """What stands between blank lines above a location, and is not part of its description."""
    used = set(_describing_detached_comments(location))
    for text in location.leading_detached_comments:
        yield "\n".join(_parse(text).directives) if text in used else as_written(text)


def _lone_oneof_fields(messages: Iterable[DescriptorProto], path: Path) -> Iterator[list[Path]]:
    """The path of each oneof that has one field, and the path of that field."""
    for index, message in enumerate(messages):
        here = (*path, index)
        if message.oneof_decl:
            members: defaultdict[int, list[Path]] = defaultdict(list)
            for position, field in enumerate(message.field):
                if field.HasField("oneof_index"):
                    members[field.oneof_index].append((*here, message.FIELD_FIELD_NUMBER, position))
            for oneof, fields in members.items():
                if len(fields) == 1:
                    yield [(*here, message.ONEOF_DECL_FIELD_NUMBER, oneof), *fields]
        nested = (*here, message.NESTED_TYPE_FIELD_NUMBER)
        yield from _lone_oneof_fields(message.nested_type, nested)


def read_comments(file: FileDescriptorProto) -> Mapping[Path, str]:
    """The description of each declaration that has one, by its path in the descriptor.

    It is the comments before and after the declaration, without directives. A type with none
    directly before it takes those above a blank line. A oneof's only field, if it has no comment,
    takes the oneof's.
    """
    comments = {}
    for location in file.source_code_info.location:
        leading, trailing = location.leading_comments, location.trailing_comments
        if not (leading or trailing or location.leading_detached_comments):
            continue
        own = (*_describing_detached_comments(location), leading, trailing)
        if description := _paragraphs(_parse(comment).description for comment in own):
            comments[tuple(location.path)] = description
    for oneof, field in _lone_oneof_fields(file.message_type, (file.MESSAGE_TYPE_FIELD_NUMBER,)):
        if oneof in comments:
            comments.setdefault(field, comments[oneof])
    return comments


def read_directives(file: FileDescriptorProto) -> Mapping[Path, str]:
    """The lines that `read_comments` leaves out, such as `LINT.IfChange` and `next: 6`."""
    found = {}
    for location in file.source_code_info.location:
        leading, trailing = location.leading_comments, location.trailing_comments
        if (leading or trailing) and (
            lines := _parse(leading).directives + _parse(trailing).directives
        ):
            found[tuple(location.path)] = "\n".join(lines)
    return found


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
        default = decoded(field.default_value)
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
    """The field as a schema declares it. For a map, `entry` has its key and its value."""
    if entry:
        start = f"map<{', '.join(_type(part, file) for part in entry)}> {field.name}"
    elif field.type == FieldDescriptorProto.TYPE_GROUP:
        start = f"{_label(field, file)}group {field.type_name.rpartition('.')[2]}"
    else:
        start = f"{_label(field, file)}{_type(field, file)} {field.name}"
    return f"{start} = {field.number}{_options(field)};"


def rpc_declaration(method: MethodDescriptorProto, file: FileDescriptorProto) -> str:
    """The RPC as a schema declares it."""
    request = "stream " * method.client_streaming + _short(method.input_type, file)
    response = "stream " * method.server_streaming + _short(method.output_type, file)
    return f"rpc {method.name}({request}) returns ({response});"
