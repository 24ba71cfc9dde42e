"""Bring a descriptor to the form that `protoc --python_out` embeds.

protoc's sets, its plugin requests and buf's images each differ from that form in their own way. One
form gives the same output on every route, and lets the runtime see that a `_pb2` module has the
same schema.
"""

import contextlib
import functools
import re
import struct
from collections.abc import Iterator
from typing import Any

from google.protobuf import descriptor_pb2 as pb
from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message

from ...runtime._registry.secrets import has_marked_value
from ...runtime._upb import wire
from .walk import declarations

_START_GROUP, _END_GROUP = 3, 4
_JSON_NAME = pb.FieldDescriptorProto.JSON_NAME_FIELD_NUMBER
_FLOAT_FORMATS = {
    pb.FieldDescriptorProto.TYPE_FLOAT: ("f", 6, 9),
    pb.FieldDescriptorProto.TYPE_DOUBLE: ("d", 15, 17),
}
_AFTER_UNDERSCORES = re.compile(r"_+(.?)")


def bare_copy(file: pb.FileDescriptorProto) -> pb.FileDescriptorProto:
    """A copy without source info, and without the field that buf adds to each file."""
    fields = {field.name: value for field, value in file.ListFields()}
    fields.pop("source_code_info", None)
    if file.syntax == "proto2":
        del fields["syntax"]
    return pb.FileDescriptorProto(**fields)


def default_json_name(field_name: str) -> str:
    """The JSON name that protoc gives a field: `user_id` becomes `userId`."""
    return _AFTER_UNDERSCORES.sub(lambda match: match[1].upper(), field_name)


@functools.cache
def _plain_file_class() -> Any:
    """A `FileDescriptorProto` that keeps custom options as bytes. The default pool's would write
    them anew, in another form, once this process had imported their `_pb2` modules."""
    pool = DescriptorPool()
    file = pool.AddSerializedFile(pb.DESCRIPTOR.serialized_pb)
    return message_factory.GetMessageClass(file.message_types_by_name["FileDescriptorProto"])


class Embedder:
    """Normalizes files, given a pool that holds them, their imports and descriptor.proto."""

    def __init__(self, pool: DescriptorPool) -> None:
        self._pool = pool
        self._options: dict[tuple[type, bytes], bytes] = {}

    def embed(self, file: pb.FileDescriptorProto) -> tuple[pb.FileDescriptorProto, bytes]:
        """The normalized file, with source info and every JSON name, and the bytes to embed."""
        result = _plain_file_class().FromString(bare_copy(file).SerializePartialToString())
        self._normalize_options(result)
        fields = []
        node: Any
        for path, _, node in declarations(result):
            self._normalize_options(node)
            if node.DESCRIPTOR.name == "FieldDescriptorProto":
                fields.append((path, node, default_json_name(node.name)))
                if node.default_value:
                    _normalize_default(node)
            elif node.DESCRIPTOR.name == "DescriptorProto":
                for extension_range in node.extension_range:
                    self._normalize_options(extension_range)

        # A compiler fills in every JSON name. Where some are absent, the rest were written.
        if all(field.HasField("json_name") for _, field, _ in fields):
            written = _written_json_names(file)
            for path, field, default in fields:
                if field.json_name == default and path not in written:
                    field.ClearField("json_name")
        embedded = result.SerializePartialToString()

        for _, field, default in fields:
            if not field.HasField("json_name"):
                field.json_name = default
        whole = pb.FileDescriptorProto.FromString(result.SerializePartialToString())
        if file.HasField("source_code_info"):
            whole.source_code_info.CopyFrom(file.source_code_info)
        return whole, embedded

    def _normalize_options(self, node: Any) -> None:
        if not node.HasField("options"):
            return
        options = node.options
        given = options.SerializePartialToString()
        key = type(options), given
        if key not in self._options:
            descriptor = self._pool.FindMessageTypeByName(options.DESCRIPTOR.full_name)
            resolved = message_factory.GetMessageClass(descriptor).FromString(given)
            self._options[key] = _runtime_options(_with_lasting_mark(resolved))
        kept = self._options[key]
        if given and not kept:
            node.ClearField("options")
        elif kept != given:
            options.ParseFromString(kept)


def _normalize_default(field: pb.FieldDescriptorProto) -> None:
    """Spell a floating-point default as protoc does: short if that is exact, or else in full."""
    if field.type in _FLOAT_FORMATS:
        code, short, full = _FLOAT_FORMATS[field.type]
        with contextlib.suppress(ValueError, OverflowError):
            exact = struct.pack(code, float(field.default_value))
            [value] = struct.unpack(code, exact)
            digits = short if struct.pack(code, float(f"{value:.{short}g}")) == exact else full
            field.default_value = f"{value:.{digits}g}"


def _written_json_names(file: pb.FileDescriptorProto) -> set[tuple[int, ...]]:
    """The paths of the fields whose declarations spell out a `json_name`."""
    return {
        tuple(path)[:-1]
        for location in file.source_code_info.location
        if len(path := location.path) % 2 and path[-1] == _JSON_NAME
    }


def _with_lasting_mark(options: Any) -> Any:
    """Put `debug_redact` on a field that only a source-retention option marks as secret."""
    is_secret = options.DESCRIPTOR.name == "FieldOptions" and has_marked_value(options)
    if is_secret and not has_marked_value(type(options).FromString(_runtime_options(options))):
        options.debug_redact = True
    return options


def _runtime_options(message: Message, in_group: bool = False) -> bytes:
    """Serialize as protoc does: by number, with source-retention fields only inside groups."""
    parts: list[bytes] = []
    for field, value in sorted(type(message).ListFields(message), key=lambda item: item[0].number):
        if in_group or field.GetOptions().retention != pb.FieldOptions.RETENTION_SOURCE:
            parts.extend(_encode_field(message, field, value, in_group))
    return b"".join(parts) + type(message).SerializePartialToString(_only(message, None))


def _encode_field(message: Message, field: Any, value: Any, in_group: bool) -> Iterator[bytes]:
    if field.message_type is None or field.containing_type.GetOptions().message_set_wire_format:
        alone = _only(message, field)
        type(alone).DiscardUnknownFields(alone)
        yield type(alone).SerializePartialToString(alone)
        return
    if field.message_type.GetOptions().map_entry:
        entry: Any = message_factory.GetMessageClass(field.message_type)
        items = [entry(key=key, value=value[key]) for key in sorted(value)]
    else:
        items = value if field.is_repeated else [value]
    for item in items:
        body = _runtime_options(item, in_group or field.type == FieldDescriptor.TYPE_GROUP)
        if field.type == FieldDescriptor.TYPE_GROUP:
            yield wire.tag(field.number, _START_GROUP) + body + wire.tag(field.number, _END_GROUP)
        else:
            yield wire.record(field.number, body)


def _only(message: Message, kept: object) -> Message:
    """A copy that has the message's unknown fields and at most one of the others."""
    # Methods are called through the class, as a field of the same name hides them.
    kind: Any = type(message)
    copy: Message = kind()
    kind.CopyFrom(copy, message)
    for field, _ in kind.ListFields(message):
        if field is kept:
            continue
        if field.is_extension:
            kind.ClearExtension(copy, field)
        else:
            kind.ClearField(copy, field.name)
    return copy
