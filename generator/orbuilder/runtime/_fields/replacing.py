"""`replace`: a copy of a message in which some fields have other values."""

from collections.abc import Iterable

from .._typing import UNSET
from .._upb import upb
from .._upb.upb import Raw, new
from . import checks
from .handler import Owner
from .lookup import handler_of


def replaced(message: Owner, changes: Iterable[tuple[str, object]]) -> Raw:
    """`changes` has keywords of the constructor, and their values. `UNSET` changes nothing."""
    original = message._orb_raw
    draft = new(type(message))
    draft._orb_raw = upb.deep_copy(original, None)
    chosen: dict[str, str] = {}  # for each oneof, the keyword that was given
    leaves_garbage = False
    for keyword, value in changes:
        if value is UNSET:
            continue
        name = message._orb_renamed.get(keyword, keyword)
        handler = message._orb_handlers.get(name) or handler_of(message, name)
        if handler is None:
            raise TypeError(f"{type(message).__qualname__} has no field {keyword!r}")
        is_cleared = value is None and handler.is_optional
        displaced = handler
        if (oneof := handler.oneof) and (name == oneof or not is_cleared):
            if chosen.setdefault(oneof, name) != name:
                raise checks.both_in_oneof(type(message), oneof, chosen[oneof], name)
            displaced = handler_of(message, oneof)
        leaves_garbage = leaves_garbage or displaced.is_large(original)
        if is_cleared:
            handler.clear(draft)
        else:
            handler.set(draft, value)
    # upb never frees a part of a message, so only another copy gets rid of the old values.
    return upb.deep_copy(draft._orb_raw, None) if leaves_garbage else draft._orb_raw
