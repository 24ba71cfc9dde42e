"""The mutators' work, beyond storing one checked value.

Sub-builders need no tracking. Each wraps a raw message that is really present in its parent,
and upb lets go of such a message when its field is cleared or displaced. So whatever replaces
a message first removes the old one, and overwrites it in place only if nothing else holds it.
"""

import operator
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from .._requirements import PROTOBUF
from .._upb import upb
from .._upb.nesting import MAX_DEPTH, too_deep
from .._upb.upb import Raw, copy_from, new
from . import checks, merging
from .checks import Check, enum_number, frozen_raw
from .reading import converted_list

T = TypeVar("T")

_UPB_TAKES_BOOL_FOR_INT = PROTOBUF < (7, 0)
_SLICE = 4096


def oneof_conflict(message: Any, oneof: str, field: str) -> ValueError:
    return checks.both_in_oneof(type(message), oneof, upb.which(message._orb_raw, oneof), field)


def cleared(builder: T, name: str) -> T:
    """Unset a field or a oneof."""
    loose: Any = builder
    upb.clear(loose._orb_raw, name)
    return builder


def set_message(parent: Raw, name: str, value: object, label: str, cls: object) -> None:
    raw = frozen_raw(value, label, cls)
    upb.clear(parent, name)
    copy_from(getattr(parent, name), raw)


def init_message(parent: Raw, name: str, value: Any, label: str, cls: Any) -> None:
    """`set_message` for a field that is known to be unset."""
    raw = value._orb_raw if type(value) is cls else frozen_raw(value, label, cls)
    copy_from(getattr(parent, name), raw)


def merge_message(parent: Raw, name: str, value: object, label: str, cls: object) -> None:
    raw = checks.raw_of(value, label, cls)
    merging.merge(getattr(parent, name), raw)


# The next functions repeat a few lines, since a shared helper would cost a call each time.


def sub_builder(parent: Any, raw: Raw, cls: type[T]) -> T:
    if (depth := parent._depth) == MAX_DEPTH:
        raise too_deep()
    builder = new(cls)
    builder._orb_raw, builder._depth = raw, depth + 1
    result: T = builder
    return result


def field_builder(parent: Any, name: str, cls: type[T]) -> T:
    raw = getattr(parent._orb_raw, name)
    builder = sub_builder(parent, raw, cls)
    upb.mark_present(raw)
    return builder


def add_builder(parent: Any, items: Raw, index: int | None, cls: type[T]) -> T:
    if (depth := parent._depth) == MAX_DEPTH:
        raise too_deep()
    builder = new(cls)
    builder._orb_raw = items.add() if index is None else insert_blank(items, index)
    builder._depth = depth + 1
    result: T = builder
    return result


def entry_builder(parent: Any, entries: Raw, key: object, cls: type[T]) -> T:
    if (depth := parent._depth) == MAX_DEPTH:
        raise too_deep()
    builder = new(cls)
    builder._orb_raw, builder._depth = entries[key], depth + 1
    result: T = builder
    return result


def builder_list(parent: Any, name: str, cls: type[T]) -> Sequence[T]:
    items = getattr(parent._orb_raw, name)
    return converted_list(parent, name, items, lambda raw: sub_builder(parent, raw, cls))


def insert_blank(items: Raw, index: int) -> Raw:
    """Insert an empty message. Unlike a list, this refuses an index that is out of range."""
    size, index = len(items), operator.index(index)
    if not -size <= index <= size:
        raise IndexError(f"cannot insert at index {index} in a list of {size}")
    if index < 0:
        index += size
    blank = items.add()
    del items[-1]
    items.insert(index, blank)
    return items[index]


def add_message(items: Raw, arguments: tuple[Any, ...], label: str, cls: object) -> None:
    """`add_x(value)` or `add_x(index, value)`."""
    if len(arguments) not in (1, 2):
        raise TypeError(f"{label}: expected a value, or an index and a value")
    raw = frozen_raw(arguments[-1], label, cls)
    copy_from(items.add() if len(arguments) == 1 else insert_blank(items, arguments[0]), raw)


def replace_message(items: Raw, index: int, value: object, label: str, cls: object) -> None:
    raw = frozen_raw(value, label, cls)
    index = operator.index(index)
    # Removing and inserting moves every later item. It is needed only to detach a sub-builder.
    old, unshared = items[index], object()
    if sys.getrefcount(old) <= sys.getrefcount(unshared):
        upb.clear_all(old)
        copy_from(old, raw)
    else:
        del items[index]
        copy_from(insert_blank(items, index if index >= 0 else index + len(items) + 1), raw)


def extend(items: Raw, values: Iterable[object], label: str, check: Check) -> None:
    is_text = check is checks.string or check is checks.binary
    items.extend([check(value, label) for value in checks.items(values, label, is_text)])


def extend_strings(items: Raw, values: Any, label: str, check: Check) -> None:
    """Joining the strings checks them all at once."""
    if type(values) is list or type(values) is tuple:
        try:
            is_plain = "".join(values).isascii()
        except TypeError:
            is_plain = False
        if is_plain:
            items.extend(values)
            return
    extend(items, values, label, check)


def _is_number_array(values: Any) -> bool:
    interface = getattr(values, "__array_interface__", None)
    return interface is not None and interface["typestr"][1] in "iuf"


def _extend_from_array(items: Raw, array: Any) -> None:
    """upb takes Python's numbers much faster than NumPy's. Slices keep the lists small."""
    for start in range(0, len(array), _SLICE):
        items.extend(array[start : start + _SLICE].tolist())


def extend_numbers(items: Raw, values: Iterable[float], label: str, check: Check) -> None:
    """Lets upb check the numbers, which is many times faster, and undoes its work on failure."""
    if type(values) is not list and not _is_number_array(values):
        values = list(checks.items(values, label))
    if check is checks.real or not _UPB_TAKES_BOOL_FOR_INT:
        size = len(items)
        try:
            if type(values) is list:
                items.extend(values)
            else:
                _extend_from_array(items, values)
        except Exception:
            del items[size:]
        else:
            return
    extend(items, values, label, check)  # item by item, to say what is wrong


def extend_enums(items: Raw, values: Iterable[object], label: str, cls: object) -> None:
    items.extend([enum_number(value, label, cls) for value in checks.items(values, label)])


def extend_messages(items: Raw, values: Iterable[object], label: str, cls: object) -> None:
    for raw in [frozen_raw(value, label, cls) for value in checks.items(values, label)]:
        copy_from(items.add(), raw)


def init_messages(items: Raw, values: Iterable[Any], label: str, cls: Any) -> None:
    """`extend_messages` for a constructor, which has nothing to keep if it fails."""
    for value in values if type(values) is list else checks.items(values, label):
        copy_from(
            items.add(), value._orb_raw if type(value) is cls else frozen_raw(value, label, cls)
        )


def remove(entries: Raw, key: object) -> None:
    if key in entries:
        del entries[key]


def put_message(entries: Raw, key: object, value: object, label: str, cls: object) -> None:
    raw = frozen_raw(value, label, cls)
    remove(entries, key)
    copy_from(entries[key], raw)


def update(
    entries: Raw, values: Mapping[Any, object], label: str, check_key: Check, check: Check
) -> None:
    pairs = [(check_key(k, label), check(v, label)) for k, v in checks.entries(values, label)]
    for key, value in pairs:
        entries[key] = value


def update_enums(
    entries: Raw, values: Mapping[Any, object], label: str, check_key: Check, cls: object
) -> None:
    update(entries, values, label, check_key, lambda value, _: enum_number(value, label, cls))


def update_messages(
    entries: Raw, values: Mapping[Any, object], label: str, check_key: Check, cls: object
) -> None:
    given = checks.entries(values, label)
    for key, raw in [(check_key(k, label), frozen_raw(v, label, cls)) for k, v in given]:
        remove(entries, key)
        copy_from(entries[key], raw)


def init_entries(
    entries: Raw, values: Mapping[Any, Any], label: str, check_key: Check, cls: Any
) -> None:
    """`update_messages` for a constructor, which has nothing to keep if it fails."""
    for key, value in values.items() if type(values) is dict else checks.entries(values, label):
        raw = value._orb_raw if type(value) is cls else frozen_raw(value, label, cls)
        copy_from(entries[check_key(key, label)], raw)
