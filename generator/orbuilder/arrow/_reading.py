"""From a table of any shape to the bytes of its messages.

The table decides the layout: a message may be a struct or bytes, at any depth, and a time may have
any unit. So a table opens whichever release or options wrote it.
"""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from ..runtime._upb import upb
from . import _cells, _layout
from ._cells import pc
from ._errors import bad_column
from ._layout import DURATION, MAX_LEVELS, TIMESTAMP, UNKNOWN, Column
from ._mirror import TimeUnit, mirror_name, payloads_of


@dataclass(frozen=True)
class Reader:
    """Reads batches of one message type. Each step gives an array for ptars, and its columns."""

    descriptor: Descriptor
    time_unit: TimeUnit | None = None
    ignore_unknown_fields: bool = False

    def payloads(self, batch: pa.RecordBatch) -> list[bytes]:
        """The bytes of each row. Raises `ValueError`, naming the column, for a bad cell."""
        rows, columns = self._struct(
            batch.to_struct_array(), self.descriptor, self.descriptor.name, 0
        )
        return payloads_of(rows, _layout.row_of(columns)) if columns else [b""] * len(batch)

    def _struct(
        self, array: Any, descriptor: Descriptor, path: str, level: int
    ) -> tuple[Any, tuple[Column, ...]]:
        if level > MAX_LEVELS:
            raise bad_column(path, f"nests structs and lists more than {MAX_LEVELS} deep")
        fields, is_null = _layout.fields_of(descriptor), array.is_null()
        is_entry = descriptor.GetOptions().map_entry
        given = {}
        for index, name in enumerate(array.type.names):
            if name in given:
                raise bad_column(f"{path}.{name}", "is there twice")
            if name in fields or (name == UNKNOWN and not is_entry):
                child = _cells.plain(array.field(index), f"{path}.{name}")
                if array.null_count:  # under a null, a child may hold anything until flattened
                    [child] = pa.StructArray.from_arrays([child], [name], mask=is_null).flatten()
                given[name] = child
            elif is_entry or not self.ignore_unknown_fields:
                raise bad_column(f"{path}.{name}", f"is no field of {descriptor.full_name}")
        if is_entry and (len(given) < 2 or any(child.null_count for child in given.values())):
            raise bad_column(path, "has a null in a map")

        found = {}
        for name, child in given.items():
            if _is_blank(child, fields.get(name)):
                continue
            if name == UNKNOWN:
                child = _serialized(child, descriptor, f"{path}.{name}")
                found[_layout.unknown_column(descriptor)] = child
            else:
                read = self._list if fields[name].is_repeated else self._values
                child, below = read(child, fields[name], f"{path}.{name}", level + 1)
                found[Column(name, fields[name].number, fields[name], below)] = child
        _check_oneofs({column.name: child for column, child in found.items()}, descriptor, path)
        if not found:
            return pc.if_else(is_null, None, pa.scalar(b"", pa.large_binary())), ()
        columns = sorted(found, key=lambda column: column.number)
        children, names = [found[each] for each in columns], list(map(mirror_name, columns))
        return pa.StructArray.from_arrays(children, names, mask=is_null), tuple(columns)

    def _list(
        self, array: Any, field: Any, path: str, level: int
    ) -> tuple[Any, tuple[Column, ...]]:
        if not _is_list(array):
            raise _cells.wrong_type(array, path, "maps" if upb.map_entry(field) else "lists")
        items = _cells.plain(array.flatten(), path)
        if items.null_count:
            raise bad_column(path, "has a null in a list or map")
        if upb.map_entry(field) and not pa.types.is_struct(items.type):
            raise _cells.wrong_type(array, path, "maps")
        items, columns = self._values(items, field, path, level + 1)
        lengths = array.value_lengths().cast(pa.int64()).fill_null(0)
        offsets = pa.concat_arrays([pa.array([0], pa.int64()), pc.cumulative_sum(lengths)])
        lists = pa.LargeListArray.from_arrays(offsets, items)
        if upb.map_entry(field):
            _check_keys(lists, field.message_type, path)
        return lists, columns

    def _values(
        self, array: Any, field: Any, path: str, level: int
    ) -> tuple[Any, tuple[Column, ...]]:
        """For a singular field, or the items of a repeated one."""
        descriptor = field.message_type
        if descriptor is None:
            array = _cells.scalars(array, field, path)
            if field.enum_type and not self.ignore_unknown_fields:
                _check_members(array, field, path)
            return array, ()
        if not pa.types.is_struct(array.type):
            if descriptor.full_name in (TIMESTAMP, DURATION):
                array = _cells.times(array, descriptor.full_name, self.time_unit, path)
            elif _layout.is_wrapper(descriptor):
                values = _cells.scalars(array, descriptor.fields[0], path)
                array = pa.StructArray.from_arrays([values], ["value"], mask=array.is_null())
            else:
                return _serialized(array, descriptor, path), ()
            level -= 1  # the table has no such struct
        return self._struct(array, descriptor, path, level)


def _is_blank(array: Any, field: Any) -> bool:
    """Whether the column sets nothing. Then its type, which a library may have guessed, is moot."""
    if array.null_count == len(array):
        return True
    return bool(field and field.is_repeated and _is_list(array) and not len(array.flatten()))


def _is_list(array: Any) -> bool:
    return hasattr(array.type, "value_field")


def _serialized(array: Any, descriptor: Descriptor, path: str) -> Any:
    """A column whose cells are whole messages of a type, in the wire format."""
    if not _cells.is_bytes(array):
        raise _cells.wrong_type(array, path, f"structs or serialized {descriptor.name} messages")
    raw_class = GetMessageClass(descriptor)
    try:
        for data in array.drop_null().to_pylist():
            upb.parse(raw_class, data)
    except DecodeError:
        raise bad_column(path, f"has bytes that are no {descriptor.full_name}") from None
    return array


def _check_members(numbers: Any, field: Any, path: str) -> None:
    if _cells.sets_field(numbers, field).false_count > numbers.null_count:
        problem = (
            f"has a value that {field.enum_type.full_name} lacks. "
            "With ignore_unknown_fields=True it is kept as an unknown field"
        )
        raise bad_column(path, problem)


def _check_oneofs(children: dict[str, Any], descriptor: Descriptor, path: str) -> None:
    for oneof in descriptor.oneofs:
        fields = [field for field in oneof.fields if field.name in children]
        seen = _cells.sets_field(children[fields[0].name], fields[0]) if fields[1:] else None
        for field in fields[1:]:
            is_set = _cells.sets_field(children[field.name], field)
            if pc.and_(seen, is_set).true_count:
                problem = f"and another set two fields of the oneof {path}.{oneof.name}"
                raise bad_column(f"{path}.{field.name}", problem)
            seen = pc.or_(seen, is_set)


def _check_keys(maps: Any, entry: Descriptor, path: str) -> None:
    """Refuse a map that has a key twice, since parsing would keep only the last value."""
    keys = maps.values.field(0).dictionary_encode()
    pairs = pc.add(pc.multiply(maps.value_parent_indices(), len(keys.dictionary)), keys.indices)
    pairs = pairs.filter(_cells.sets_field(maps.values.field(1), entry.fields[1]))
    if len(pairs.unique()) < len(pairs):
        raise bad_column(path, "has a map with the same key twice")
