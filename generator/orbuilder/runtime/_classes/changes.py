"""The fields in which two messages differ."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from .._fields import checks
from .._fields.mask_paths import spell_key
from .._fields.merging import is_one_value
from .._registry.secrets import is_secret
from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from .view_base import MessageOrBuilder

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMask

V = TypeVar("V", bound=MessageOrBuilder)


def changed_fields(before: V, after: V) -> FieldMask:
    """The smallest mask with which `merge_from(after, mask=mask, replace=True)` turns `before`
    into `after`. Unknown fields and extensions do not count, and a well-known type that stands for
    one value, such as a `Timestamp`, is named whole. So is a secret field, whose map keys are
    secret too."""
    from ..wkt.field_mask_proto import FieldMask

    checks.any_raw(before, "changed_fields")
    raw = upb.as_class(
        checks.raw_of(after, "changed_fields", before._orb_message_class), type(before._orb_raw)
    )
    return FieldMask(paths=sorted(_changes(before._orb_raw, raw, READ_DEPTH)))


def _set_fields(raw: Raw) -> dict[int, Raw]:
    return {field.number: value for field, value in upb.list_fields(raw) if not field.is_extension}


def _changes(before: Raw, after: Raw, room: int) -> Iterator[str]:
    """`room` is how many more parts a path may have."""
    old, new = _set_fields(before), _set_fields(after)
    fields = upb.descriptor_of(before).fields_by_number
    for number in old.keys() | new.keys():
        field = fields[number]
        if number not in new and (oneof := field.containing_oneof):
            if upb.which(after, oneof.name) is None:  # or else the other field displaces it
                yield field.name
        elif entry := upb.map_entry(field):
            yield from _unless_secret(field, _changed_entries(before, after, field, entry[1], room))
        elif number not in old or number not in new:
            yield field.name
        elif not field.is_repeated:
            paths = _changed_value(field.name, field, old[number], new[number], room)
            yield from _unless_secret(field, paths)
        elif len(old[number]) != len(new[number]) or not all(
            _is_same(field, a, b, room) for a, b in zip(old[number], new[number], strict=True)
        ):
            yield field.name


def _unless_secret(field: FieldDescriptor, paths: list[str]) -> list[str]:
    """The paths into a field, or only its name if it is secret."""
    return [field.name] if paths and is_secret(field) else paths


def _changed_entries(
    before: Raw, after: Raw, field: FieldDescriptor, value: FieldDescriptor, room: int
) -> list[str]:
    old, new = dict(wire.map_items(before, field)), dict(wire.map_items(after, field))
    paths: list[str] = []
    for key in old.keys() | new.keys():
        is_in_both = key in old and key in new
        if isinstance(key, bytes) or room < 2:  # no path can name this entry
            if not (is_in_both and _is_same(value, old[key], new[key], room - 1)):
                return [field.name]
        elif is_in_both:
            path = f"{field.name}.{spell_key(key)}"
            paths += _changed_value(path, value, old[key], new[key], room - 1)
        else:
            paths.append(f"{field.name}.{spell_key(key)}")
    return paths


def _changed_value(path: str, field: FieldDescriptor, old: Raw, new: Raw, room: int) -> list[str]:
    if field.message_type and room > 1 and not is_one_value(field.message_type):
        return [] if old == new else [f"{path}.{rest}" for rest in _changes(old, new, room - 1)]
    return [] if _is_same(field, old, new, room) else [path]


def _is_same(field: FieldDescriptor, old: Raw, new: Raw, room: int) -> bool:
    """Where `room` runs out, unknown fields and extensions count too."""
    if isinstance(old, float):
        return struct.pack("d", old) == struct.pack("d", new)
    if old == new:
        return True
    return bool(field.message_type) and room > 0 and not any(_changes(old, new, room - 1))
