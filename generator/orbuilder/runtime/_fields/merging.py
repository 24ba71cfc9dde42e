"""Merging one message into another: all of it, or what a field mask names.

Messages move as bytes. That refuses what is too deep to be read back, and works between pools.
"""

from collections.abc import Iterable

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._upb import upb, wire
from .._upb.upb import Raw
from . import mask_paths
from .mask_paths import STAR, Step, Tree

_ONE_VALUE = frozenset(
    f"google.protobuf.{name}"
    for name in (
        *("Any", "Duration", "FieldMask", "Timestamp", "Value"),
        *("BoolValue", "BytesValue", "DoubleValue", "FloatValue", "StringValue"),
        *("Int32Value", "Int64Value", "UInt32Value", "UInt64Value"),
    )
)


def merge(target: Raw, source: Raw, data: bytes | None = None) -> None:
    """`data` is the source's wire format, if that is at hand."""
    data = upb.serialize(source) if data is None else data
    upb.merge_bytes(target, data)


def is_one_value(descriptor: Descriptor) -> bool:
    """Whether it is a well-known type whose fields mean nothing apart, so masks keep it whole."""
    return descriptor.full_name in _ONE_VALUE


def merge_masked(target: Raw, source: Raw, paths: Iterable[str], replace: bool) -> None:
    source = upb.as_class(source, type(target))
    merge_steps(target, source, checked_steps(target, source, paths), replace)


def checked_steps(target: Raw, source: Raw, paths: Iterable[str]) -> list[list[Step]]:
    """The steps of each path. Raises `ValueError` for a bad path, or an ambiguous key."""
    found = []
    for path in paths:
        found.append(steps := mask_paths.steps_of(upb.descriptor_of(target), path))
        for index, part in enumerate(mask_paths.split(path)):
            twin = isinstance(steps[index], str) and mask_paths.camel_case_twin(part)
            if twin and any(_has(raw, [*steps[:index], twin]) for raw in (target, source)):
                raise ValueError(
                    f"{path!r} is ambiguous: the map has this key in camel case, which JSON "
                    "writes in the same way. Put the key that you mean in backticks."
                )
    return found


def _has(raw: Raw, steps: list[Step]) -> bool:
    for step in steps:
        if isinstance(step, FieldDescriptor):
            raw = getattr(raw, step.name)
        elif step in raw:
            raw = raw[step]
        else:
            return False
    return True


def merge_steps(target: Raw, source: Raw, paths: Iterable[list[Step]], replace: bool) -> None:
    """The masked part is copied out first, as the source may be the target or be inside it."""
    tree = mask_paths.tree_of_steps(paths)
    part = type(target)()
    _copy_masked(part, source, tree)
    upb.parse(type(target), upb.serialize(part))  # fail before anything is cleared
    _apply(target, part, tree, replace)


def _apply(target: Raw, part: Raw, tree: Tree, replace: bool) -> None:
    """What is cleared goes first, so that the order of a oneof's paths does not count."""
    if STAR in tree:
        upb.clear_all(target)
        upb.merge_bytes(target, upb.serialize(part))
        return
    present = dict(upb.list_fields(part))
    for field, below in sorted(tree.items(), key=lambda item: item[0] in present):
        if below is None or (field.is_repeated and STAR in below):
            if replace or below or _is_single_value(field):
                upb.clear_field(target, field)
            elif field in present and not field.is_repeated and upb.is_set(target, field):
                _clear_given_values(upb.value_of(target, field), present[field])
            if field in present:
                _copy_field(target, part, field)
        elif field.is_repeated:
            _apply_entries(target, part, field, below, replace)
        elif field in present or upb.is_set(target, field):
            upb.mark_present(child := upb.value_of(target, field))
            _apply(child, upb.value_of(part, field), below, replace)


def _is_single_value(field: FieldDescriptor) -> bool:
    return not field.is_repeated and (not field.message_type or is_one_value(field.message_type))


def _clear_given_values(target: Raw, source: Raw) -> None:
    """Unset each one-value message that the source has too, so that a merge replaces it."""
    for field, value in upb.list_fields(source):
        if field.message_type and not field.is_repeated and upb.is_set(target, field):
            if is_one_value(field.message_type):
                upb.clear_field(target, field)
            else:
                _clear_given_values(upb.value_of(target, field), value)


def _apply_entries(
    target: Raw, part: Raw, field: FieldDescriptor, keys: Tree, replace: bool
) -> None:
    """A whole entry takes the source's state, so one that the source lacks is removed."""
    entries, given = getattr(target, field.name), getattr(part, field.name)
    for key, below in keys.items():
        if below is not None:
            if key in given or key in entries:
                _apply(entries[key], given[key], below, replace)
        elif key in given:
            wire.store_entry(target, field, key, given[key])
        elif key in entries:
            del entries[key]


def _copy_masked(into: Raw, source: Raw, tree: Tree) -> None:
    if STAR in tree:
        upb.merge_bytes(into, upb.serialize(source))
        return
    present = dict(upb.list_fields(source))
    for field in tree.keys() & present.keys():
        below, value = tree[field], present[field]
        if below is None or (field.is_repeated and STAR in below):
            _copy_field(into, source, field)
        elif field.is_repeated:
            _copy_entries(into, field, value, below)
        else:
            upb.mark_present(child := upb.value_of(into, field))
            _copy_masked(child, value, below)


def _copy_entries(into: Raw, field: FieldDescriptor, entries: Raw, keys: Tree) -> None:
    for key, below in keys.items():
        if key in entries and below is None:
            wire.store_entry(into, field, key, entries[key])
        elif key in entries and below is not None:
            _copy_masked(getattr(into, field.name)[key], entries[key], below)


def _copy_field(into: Raw, source: Raw, field: FieldDescriptor) -> None:
    """Merge a field that is set in the source."""
    value = upb.value_of(source, field)
    if upb.map_entry(field):
        for key, item in wire.map_items(source, field):
            wire.store_entry(into, field, key, item)
    elif field.message_type and field.is_repeated:
        items = upb.value_of(into, field)
        for item in value:
            upb.merge_bytes(items.add(), upb.serialize(item))
    elif field.message_type:
        merge(upb.value_of(into, field), value)
    elif field.is_repeated and field.type != FieldDescriptor.TYPE_STRING:
        upb.value_of(into, field).extend(value)
    else:
        for item in value if field.is_repeated else (value,):
            wire.store(into, field, item)
