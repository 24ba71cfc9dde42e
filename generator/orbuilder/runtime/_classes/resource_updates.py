"""The standard update of a resource, as Google's AIP-134 and AIP-203 describe it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from .._errors import require_initialized
from .._fields import checks, merging
from .._fields.mask_paths import Step
from .._registry import extension_pools
from .._upb import upb, wire
from .._upb.upb import Raw
from . import field_behavior
from .functions import frozen_raw, mask_paths_of, wrap_edited
from .message_base import Message

if TYPE_CHECKING:
    from ..wkt.field_mask_proto import FieldMask, FieldMaskOrBuilder

M = TypeVar("M", bound=Message)

_JSON_COLLECTIONS = ("google.protobuf.Struct", "google.protobuf.ListValue")


@cache
def nothing_left() -> FieldMask:
    """The empty mask that combining masks gives. `apply_update` knows it by its identity.

    A client's empty mask means all that is set, so one that lost its paths must not pass for that.
    """
    from ..wkt.field_mask_proto import FieldMask

    return FieldMask._orb_wrap(FieldMask._orb_raw_class())


def apply_update(current: M, patch: M, mask: FieldMaskOrBuilder | None = None) -> M:
    """A copy of `current` in which the fields that the mask names are those of `patch`.

    `*` is every field. No mask, or an empty one, means the fields that are set in `patch`, at any
    depth. Fields marked `OUTPUT_ONLY` or `IDENTIFIER` keep their values. Raises `ValueError` for a
    bad path, for a mask that `subtract` or `intersection` left empty, and for a change to an
    `IMMUTABLE` field; and `UninitializedMessageError` if a required field would be missing.
    """
    old = extension_pools.reparsed(frozen_raw(current, "apply_update"))
    given = upb.as_class(checks.raw_of(patch, "apply_update", type(current)), type(old))
    paths = [] if mask is None else mask_paths_of(mask)
    if mask is nothing_left():
        raise ValueError(
            "combining the masks left no field to update, and an empty mask would update "
            "every field that is set"
        )
    new = upb.deep_copy(old, None)
    if paths:
        named = merging.checked_steps(old, given, paths)
        allowed = [steps for steps in named if not any(map(_is_set_by_server, steps))]
        merging.merge_steps(new, given, allowed, replace=True)
    else:
        _take_set_fields(new, given)
    _protect(old, new, is_new=False)
    require_initialized(new)
    return wrap_edited(current, new)


def _is_set_by_server(step: Step) -> bool:
    return isinstance(step, FieldDescriptor) and field_behavior.is_set_by_server(step)


def _take_set_fields(new: Raw, patch: Raw) -> None:
    for field, value in upb.list_fields(patch):
        if _is_set_by_server(field):
            continue
        inner = None if field.is_repeated else field.message_type
        if inner is None or merging.is_one_value(inner) or inner.full_name in _JSON_COLLECTIONS:
            merging.merge_steps(new, patch, [[field]], replace=True)
        else:
            upb.mark_present(child := upb.value_of(new, field))
            _take_set_fields(child, value)


def _protect(old: Raw, new: Raw, is_new: bool) -> None:
    """Give `new` the server's values of `old`, and check its immutable fields.

    `is_new` is for an item that the update adds to a list or map, whose immutable fields are free.
    """
    if not field_behavior.may_hold_protected(upb.descriptor_of(new)) or old == new:
        return
    before, after = dict(upb.list_fields(old)), dict(upb.list_fields(new))
    for field in sorted(before.keys() | after.keys(), key=_is_set_by_server):
        if _is_set_by_server(field):  # these come last, as they win in a oneof
            merging.merge_steps(new, old, [[field]], replace=True)
            continue
        if field.message_type and field.is_repeated:
            _protect_items(old, new, field)
        elif field.message_type and field in after:
            _protect(upb.value_of(old, field), after[field], is_new)
        elif field.message_type:
            _protect_cleared(before[field], new, field)
        is_fixed = field_behavior.is_immutable(field) and not is_new
        if is_fixed and _only(old, field) != _only(new, field):
            raise ValueError(f"{field.full_name} is immutable, and the update would change it")


def _only(raw: Raw, field: FieldDescriptor) -> Raw:
    part = type(raw)()
    merging.merge_steps(part, raw, [[field]], replace=True)
    return part


def _protect_cleared(old_value: Raw, new: Raw, field: FieldDescriptor) -> None:
    """A cleared message stays for the server's values in it, unless its oneof has a new field."""
    kept = type(old_value)()
    _protect(old_value, kept, is_new=False)
    oneof = field.containing_oneof
    if upb.list_fields(kept) and not (oneof and upb.which(new, oneof.name)):
        upb.copy_from(upb.value_of(new, field), kept)


def _protect_items(old: Raw, new: Raw, field: FieldDescriptor) -> None:
    entry = upb.map_entry(field)
    item_type = (entry[1] if entry else field).message_type
    if item_type is None or not field_behavior.may_hold_protected(item_type):
        return
    if entry:
        before = dict(wire.map_items(old, field))
        for key, item in wire.map_items(new, field):
            _protect(before.get(key, type(item)()), item, is_new=key not in before)
            if isinstance(key, bytes):  # then `item` is a copy
                wire.store_entry(new, field, key, item)
        return
    olds, news = (list(dict(upb.list_fields(raw)).get(field, ())) for raw in (old, new))
    origins = _origins(olds, news)
    for index, item in enumerate(news):
        is_new = index not in origins
        _protect(type(item)() if is_new else olds[origins[index]], item, is_new)


def _origins(olds: list[Raw], news: list[Raw]) -> dict[int, int]:
    """The old index of each new item that has one: by identifier, else content, else place."""
    origins: dict[int, int] = {}
    free = dict.fromkeys(range(len(olds)))
    key_of: Callable[[Raw], object]
    for key_of in (_identifier, _client_content):
        places: defaultdict[object, deque[int]] = defaultdict(deque)
        for index in free:
            places[key_of(olds[index])].append(index)
        for index, item in enumerate(news):
            if index not in origins and (key := key_of(item)) is not None and places[key]:
                origins[index] = places[key].popleft()
                del free[origins[index]]
    return origins | {index: index for index in free if index not in origins}


def _identifier(item: Raw) -> bytes | None:
    fields = (field for field, _ in upb.list_fields(item) if field_behavior.is_identifier(field))
    return next((upb.serialize(_only(item, field)) for field in fields), None)


def _client_content(item: Raw) -> bytes:
    copy = upb.deep_copy(item, None)
    _protect(type(item)(), copy, is_new=True)
    return upb.serialize(copy, deterministic=True)
