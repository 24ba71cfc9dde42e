"""Which columns a message type has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from typing import Any, Final

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ..runtime._upb import upb

UNKNOWN: Final = "<unknown>"
"""The name of the column that holds a message's unknown fields."""

TIMESTAMP: Final = "google.protobuf.Timestamp"
DURATION: Final = "google.protobuf.Duration"

MAX_COLUMNS: Final = 100_000
MAX_LEVELS: Final = 60  # Arrow's C interface, through which ptars answers, stops at 64
_HIGHEST_NUMBER: Final = 2**29 - 1


@dataclass(frozen=True)
class Column:
    """A column of a table, or of a struct in it."""

    name: str
    number: int
    field: Any
    """The field's descriptor, or `None` for the column of unknown fields."""
    children: tuple["Column", ...] = ()
    """The columns of a struct, or a map's key and value. A message without any is bytes."""
    is_native: bool = False
    """Whether it is a time or a wrapper in Arrow's own type."""

    @cached_property
    def by_number(self) -> Mapping[int, "Column"]:
        return {child.number: child for child in self.children}

    @cached_property
    def is_group(self) -> bool:
        return self.field is not None and self.field.type == FieldDescriptor.TYPE_GROUP

    @cached_property
    def has_groups(self) -> bool:
        return self.is_group or any(child.has_groups for child in self.children)

    @cached_property
    def has_unknown(self) -> bool:
        return self.name == UNKNOWN or any(child.has_unknown for child in self.children)


def row_of(children: Iterable[Column]) -> Column:
    """A table's row, as a struct of its columns."""
    return Column("", 0, None, tuple(children))


def unknown_column(descriptor: Descriptor) -> Column:
    """The column for the type's unknown fields, under a number that no field has."""
    taken = {field.number for field in fields_of(descriptor).values()}
    return Column(UNKNOWN, next(n for n in count(_HIGHEST_NUMBER, -1) if n not in taken), None)


def fields_of(descriptor: Descriptor) -> dict[str, FieldDescriptor]:
    """The type's fields and then its extensions, by the names of their columns."""
    fields = {field.name: field for field in descriptor.fields}
    # A message set's extensions have a wire format of their own, so the set stays bytes.
    if descriptor.extension_ranges and not descriptor.GetOptions().message_set_wire_format:
        extensions = descriptor.file.pool.FindAllExtensions(descriptor)
        for extension in sorted(extensions, key=lambda each: each.number):
            fields[f"[{extension.full_name}]"] = extension
    return fields


def is_wrapper(descriptor: Descriptor) -> bool:
    return bool(descriptor.file.name == "google/protobuf/wrappers.proto")


@cache
def _reachable(descriptor: Descriptor) -> frozenset[Descriptor]:
    """The type, and those of its fields and extensions at any depth."""
    found, pending = {descriptor}, [descriptor]
    for message in pending:
        for field in fields_of(message).values():
            if field.message_type and field.message_type not in found:
                found.add(field.message_type)
                pending.append(field.message_type)
    return frozenset(found)


@cache
def layout_of(root: Descriptor, depth: int, with_unknown: bool) -> Column:
    """The row that `to_table` writes. Raises `ValueError` if no table can have it."""
    made = count(1)

    def too_large(problem: str) -> ValueError:
        advice = " Pass a lower depth." if depth else ""
        return ValueError(f"a table of {root.full_name} would {problem}.{advice}")

    def columns(descriptor: Descriptor, depth_left: int, level: int) -> tuple[Column, ...]:
        found = [column(*each, depth_left, level) for each in fields_of(descriptor).items()]
        if found and with_unknown and not descriptor.GetOptions().map_entry:
            found.append(unknown_column(descriptor))
        return tuple(found)

    def column(name: str, field: Any, depth_left: int, level: int) -> Column:
        level += 1 + field.is_repeated
        if level > MAX_LEVELS:
            raise too_large(f"nest structs and lists more than {MAX_LEVELS} deep")
        if next(made) > MAX_COLUMNS:
            raise too_large(f"have more than {MAX_COLUMNS:,} columns")
        child = field.message_type
        if child is None:
            return Column(name, field.number, field)
        if child.full_name in (TIMESTAMP, DURATION) or is_wrapper(child):
            return Column(name, field.number, field, is_native=True)
        if field.containing_type not in _reachable(child):
            depth_left = depth
        elif not upb.map_entry(field):  # in a map, the value is the recursive field
            if not depth_left:
                return Column(name, field.number, field)
            depth_left -= 1
        return Column(name, field.number, field, columns(child, depth_left, level))

    if not fields_of(root):  # Parquet refuses a struct of no fields, and cannot count such rows
        raise ValueError(f"{root.full_name} has no field that can be a column")
    return row_of(columns(root, depth, 0))
