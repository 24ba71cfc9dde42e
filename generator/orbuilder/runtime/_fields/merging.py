"""Merging one message into another: all of it, or what a field mask names.

Messages move as bytes. That refuses what is too deep to be read back, and works between pools.
"""

from collections.abc import Iterable

from google.protobuf.descriptor import FieldDescriptor

from .._registry import extension_pools
from .._upb import upb, wire
from .._upb.upb import Raw
from . import mask_paths
from .mask_paths import Tree


def merge(target: Raw, source: Raw, data: bytes | None = None) -> None:
    """`data` is the source's wire format, if that is at hand."""
    data = upb.serialize(source) if data is None else data
    extension_pools.adopt_before_merge(target, source)
    upb.merge_bytes(target, data)


def merge_masked(target: Raw, source: Raw, paths: Iterable[str], replace: bool) -> None:
    """The masked part is copied out first, as the source may be the target or be inside it."""
    tree = mask_paths.tree_of(upb.descriptor_of(target), paths)
    part = type(target)()
    _copy_masked(part, upb.as_class(source, type(target)), tree)
    upb.parse(type(target), upb.serialize(part))  # fail before anything is cleared
    _apply(target, part, tree, replace)


def _apply(target: Raw, part: Raw, tree: Tree, replace: bool) -> None:
    """What is cleared goes first, so that the order of a oneof's paths does not count."""
    present = dict(upb.list_fields(part))
    for field, below in sorted(tree.items(), key=lambda item: item[0] in present):
        if below is None:
            if replace or not (field.is_repeated or field.message_type):
                upb.clear(target, field.name)
            if field in present:
                _copy_field(target, part, field)
        elif field.is_repeated:
            _apply_entries(target, part, field, below, replace)
        elif field in present or upb.has(target, field.name):
            upb.mark_present(child := getattr(target, field.name))
            _apply(child, getattr(part, field.name), below, replace)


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
    present = dict(upb.list_fields(source))
    for field in tree.keys() & present.keys():
        below, value = tree[field], present[field]
        if below is None:
            _copy_field(into, source, field)
        elif field.is_repeated:
            _copy_entries(into, field, value, below)
        else:
            upb.mark_present(child := getattr(into, field.name))
            _copy_masked(child, value, below)


def _copy_entries(into: Raw, field: FieldDescriptor, entries: Raw, keys: Tree) -> None:
    for key, below in keys.items():
        if key in entries and below is None:
            wire.store_entry(into, field, key, entries[key])
        elif key in entries and below is not None:
            _copy_masked(getattr(into, field.name)[key], entries[key], below)


def _copy_field(into: Raw, source: Raw, field: FieldDescriptor) -> None:
    """Merge a field that is set in the source."""
    value = getattr(source, field.name)
    if upb.map_entry(field):
        for key, item in wire.map_items(source, field):
            wire.store_entry(into, field, key, item)
    elif field.message_type and field.is_repeated:
        items = getattr(into, field.name)
        for item in value:
            upb.merge_bytes(items.add(), upb.serialize(item))
    elif field.message_type:
        merge(getattr(into, field.name), value)
    elif field.is_repeated and field.type != FieldDescriptor.TYPE_STRING:
        getattr(into, field.name).extend(value)
    else:
        for item in value if field.is_repeated else (value,):
            wire.store(into, field, item)
