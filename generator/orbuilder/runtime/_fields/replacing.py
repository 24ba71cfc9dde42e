"""`replace`: a copy of a message in which some fields have other values."""

from collections.abc import Iterable
from typing import Any, TypeVar

from .._typing import UNSET
from .._upb import upb
from .._upb.upb import new
from . import checks
from .handler import Owner
from .lookup import handler_of

M = TypeVar("M")


def replaced(message: M, changes: Iterable[tuple[str, object]]) -> M:
    """`changes` has keywords of the constructor, and their values. `UNSET` changes nothing."""
    cls: Any = type(message)
    owner: Owner = message
    original, draft = owner._orb_raw, new(cls)
    draft._orb_raw = upb.deep_copy(original, None)
    chosen: dict[str, str] = {}  # for each oneof, the keyword that was given
    leaves_garbage = False
    for keyword, value in changes:
        if value is UNSET:
            continue
        name = cls._orb_renamed.get(keyword, keyword)
        handler = cls._orb_handlers.get(name) or handler_of(cls, name)
        if handler is None:
            raise TypeError(f"{cls.__qualname__} has no field {keyword!r}")
        is_cleared = value is None and handler.is_optional
        displaced = handler
        if (oneof := handler.oneof) and (name == oneof or not is_cleared):
            if chosen.setdefault(oneof, name) != name:
                raise checks.both_in_oneof(cls, oneof, chosen[oneof], name)
            displaced = handler_of(cls, oneof)
        leaves_garbage = leaves_garbage or displaced.is_large(original)
        if is_cleared:
            handler.clear(draft)
        else:
            handler.set(draft, value)
    if leaves_garbage:  # upb never frees a part of a message, so only another copy drops it
        draft._orb_raw = upb.deep_copy(draft._orb_raw, None)
    result: M = draft._orb_checked() if cls._orb_has_required else draft
    return result
