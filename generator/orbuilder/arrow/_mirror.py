"""The schema that ptars is shown in place of the real one, and the bytes that go with it.

ptars knows no editions, extensions or groups, and it cuts recursive types short without a word.
So it is given a mirror: a proto3 schema with one field for each column. The mirror reads a
message's own bytes, unless the message has groups or unknown fields. Those are rewritten: a group
becomes an ordinary message, and the unknown fields of a message become one field of bytes.
"""

from functools import lru_cache
from typing import Any, Final, Literal, TypeAlias

import ptars
import pyarrow as pa
from google.protobuf import duration_pb2, timestamp_pb2, wrappers_pb2
from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass

from ..runtime._upb import upb, wire
from ..runtime._upb.upb import Raw
from ._layout import Column

TimeUnit: TypeAlias = Literal["s", "ms", "us", "ns"]

# One Arrow array holds at most 2 GiB, and a value can be much larger in one form than the other.
BATCH_ROWS: Final = 8192
BATCH_BYTES: Final = 16 * 2**20

_NATIVE_FILES: Final = [each.DESCRIPTOR for each in (duration_pb2, timestamp_pb2, wrappers_pb2)]


def mirror_name(column: Column) -> str:
    """The name of the column's field in the mirror, and so in what ptars takes and gives."""
    return f"f{column.number}"


def _mirror(row: Column, *, for_reading: bool) -> Descriptor:
    """The mirror of a row, in a pool of its own. For reading, a map is a list of its entries."""
    imports = [each.name for each in _NATIVE_FILES]
    file = FileDescriptorProto(name="mirror.proto", syntax="proto3", dependency=imports)

    def add_message(struct: Column) -> str:
        message = file.message_type.add(name=f"M{len(file.message_type)}")
        for column in struct.children:
            copy, field = add_field(message, column, mirror_name(column)), column.field
            # ptars takes -0.0 for the default, and leaves it out unless the field has presence.
            is_signed = for_reading and copy.type in (Field.TYPE_FLOAT, Field.TYPE_DOUBLE)
            if field is None or (not field.is_repeated and (field.has_presence or is_signed)):
                copy.proto3_optional, copy.oneof_index = True, len(message.oneof_decl)
                message.oneof_decl.add(name=f"_{copy.name}")
        return message.name

    def add_field(message: DescriptorProto, column: Column, name: str) -> Field:
        field = column.field
        label = Field.LABEL_REPEATED if field and field.is_repeated else Field.LABEL_OPTIONAL
        copy = message.field.add(name=name, number=column.number, label=label)
        if column.is_native:
            copy.type, copy.type_name = Field.TYPE_MESSAGE, f".{field.message_type.full_name}"
        elif column.children and upb.map_entry(field) and not for_reading:
            entry = message.nested_type.add(name=f"F{column.number}Entry")
            entry.options.map_entry = True
            for part in column.children:
                add_field(entry, part, part.name)
            copy.type, copy.type_name = Field.TYPE_MESSAGE, f".{message.name}.{entry.name}"
        elif column.children:
            copy.type, copy.type_name = Field.TYPE_MESSAGE, f".{add_message(column)}"
        elif field is None or field.message_type:
            copy.type = Field.TYPE_BYTES
        else:
            copy.type = Field.TYPE_INT32 if field.enum_type else field.type
        return copy

    name, pool = add_message(row), DescriptorPool()
    for data in (*(each.serialized_pb for each in _NATIVE_FILES), file.SerializeToString()):
        pool.AddSerializedFile(data)
    found: Descriptor = pool.FindMessageTypeByName(name)
    return found


def _handler(mirror: Descriptor, config: ptars.PtarsConfig) -> Any:
    return ptars.HandlerPool([mirror.file], config).get_for_message(mirror)


@lru_cache(maxsize=64)
def writer_of(row: Column, time_unit: TimeUnit) -> Any:
    """The ptars handler that turns the mirror's bytes into record batches."""
    config = ptars.PtarsConfig(
        timestamp_unit=time_unit,
        duration_unit=time_unit,
        map_value_nullable=True,  # or it panics at an unknown field that looks like half an entry
    )
    return _handler(_mirror(row, for_reading=False), config)


@lru_cache(maxsize=64)
def _reader_of(row: Column) -> tuple[Any, Any]:
    """The ptars handler that turns record batches into the mirror's bytes, and their raw class."""
    config = ptars.PtarsConfig(use_large_string=True, use_large_binary=True, use_large_list=True)
    mirror = _mirror(row, for_reading=True)
    return _handler(mirror, config), GetMessageClass(mirror)


def payloads_of(rows: Any, row: Column) -> list[bytes]:
    """The real bytes of each message, from a struct array that has the mirror's names and types."""
    if len(rows) > 1 and rows.nbytes > BATCH_BYTES:
        half = len(rows) // 2
        return payloads_of(rows[:half], row) + payloads_of(rows[half:], row)
    handler, raw_class = _reader_of(row)
    batch = pa.record_batch(rows.flatten(), rows.type.names)
    payloads: list[bytes] = handler.record_batch_to_array(batch).to_pylist()
    if row.has_groups or row.has_unknown:
        return [_from_mirror(upb.parse(raw_class, data), row) for data in payloads]
    return payloads


def to_mirror(raw: Raw, struct: Column) -> bytes:
    """The mirror's bytes of a real message that has groups or unknown fields."""
    scalars, parts = upb.deep_copy(raw, None), []
    for field, value in upb.list_fields(raw):
        if not field.message_type or (column := struct.by_number.get(field.number)) is None:
            continue
        upb.clear_field(scalars, field)
        if is_map := upb.map_entry(field):
            value = wire.parsed_entries(raw, field)
        found = [
            to_mirror(item, column) if column.children else upb.serialize(item, deterministic=True)
            for item in (value if field.is_repeated else [value])
        ]
        parts += [wire.record(field.number, data) for data in (sorted(found) if is_map else found)]
    whole = upb.serialize(scalars)
    upb.discard_unknown(scalars)
    known = upb.serialize(scalars)
    if unknown := whole[len(known) :]:  # protobuf writes them last
        parts.append(wire.record(struct.children[-1].number, unknown))
    return known + b"".join(parts)


def _from_mirror(raw: Raw, struct: Column) -> bytes:
    """The real bytes of a message of the mirror, which is used up."""
    unknown = b""
    parts: list[bytes] = []
    for field, value in upb.list_fields(raw):
        column, number = struct.by_number[field.number], field.number
        if not column.has_groups and not column.has_unknown:
            continue
        for item in value if field.is_repeated else [value]:
            data = _from_mirror(item, column) if column.children else item
            if column.field is None:
                unknown = data
            elif column.is_group:
                parts += wire.tag(number, wire.START_GROUP), data, wire.tag(number, wire.END_GROUP)
            else:
                parts.append(wire.record(number, data))
        upb.clear_field(raw, field)
    # A newer schema may know some of the unknown fields. They go first, so that columns win.
    return b"".join([unknown, upb.serialize(raw), *parts])
