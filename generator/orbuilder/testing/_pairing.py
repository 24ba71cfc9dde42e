"""Pairing the items of two lists whose order does not count, without trying every pair."""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor

from ..runtime import _unknown
from ..runtime._fields.mask_paths import Tree
from ..runtime._registry import any_types, secrets
from ..runtime._upb import upb, wire
from ..runtime._upb.upb import Raw

THIS_LIST: Final = object()
"""Marks an unordered list in a tree, which may also name lists inside its items."""

_DEEPEST_KEY: Final = 50
"""`Any`s can nest without end. What is deeper is left out of a key."""


def identity(value: Any) -> Hashable:
    """Floats count by their bits, as in a message's `==`."""
    if isinstance(value, float):
        return struct.pack("d", value)
    is_scalar = isinstance(value, int | str | bytes)
    return value if is_scalar else upb.serialize(value, deterministic=True)


class _Keys:
    """Makes a hashable key of a value. Two values that count as equal always share their key."""

    def __init__(self, of_float: Callable[[float], Hashable]) -> None:
        self._of_float = of_float

    def of(self, value: Any, ignored: Tree, unordered: Tree, depth: int = 0) -> Hashable:
        if isinstance(value, float):
            return self._of_float(value)
        if isinstance(value, int | str | bytes):
            return value
        if depth > _DEEPEST_KEY:
            return None
        is_any = upb.descriptor_of(value).full_name == any_types.ANY
        if is_any and not ignored and (payload := secrets.read_payload(value)) is not None:
            return value.type_url, self.of(payload, {}, {}, depth + 1)
        parts = []
        for field, held in upb.list_fields(value):
            if (below := ignored.get(field, {})) is not None:
                key = self._of_field(value, field, held, below, unordered.get(field) or {}, depth)
                if not self._is_as_if_unset(field, key):
                    parts.append((field.number, key))
        unknown = _unknown.unknown_of(value)
        flat = ((f.field_number, f.data) for f in unknown if f.wire_type != wire.START_GROUP)
        return frozenset(parts), frozenset(flat)

    def _of_field(
        self,
        raw: Raw,
        field: FieldDescriptor,
        held: Any,
        ignored: Tree,
        unordered: Tree,
        depth: int,
    ) -> Hashable:
        if upb.map_entry(field):
            return frozenset(
                (key, self.of(value, below, unordered.get(key) or {}, depth + 1))
                for key, value in wire.map_items(raw, field)
                if (below := ignored.get(key, {})) is not None
            )
        if not field.is_repeated:
            return self.of(held, ignored, unordered, depth + 1)
        keys = [self.of(item, ignored, unordered, depth + 1) for item in held]
        return frozenset(Counter(keys).items()) if THIS_LIST in unordered else tuple(keys)

    def _is_as_if_unset(self, field: FieldDescriptor, key: Hashable) -> bool:
        """So is a map whose keys are all ignored, and a float without presence that is near 0."""
        if field.is_repeated:
            return not key
        is_float = field.type in (FieldDescriptor.TYPE_FLOAT, FieldDescriptor.TYPE_DOUBLE)
        return is_float and not field.has_presence and key == self._of_float(0.0)


def _runs(numbers: Iterable[float], rel_tol: float) -> dict[float, int]:
    """Numbers each run of floats in which one is close to the next. No two runs are close."""
    runs, run, previous = {}, 0, math.nan
    for number in sorted(each for each in numbers if not math.isnan(each)):
        # From a tolerance of 1, two floats can be close although one between them is not.
        run += rel_tol < 1 and not math.isclose(previous, number, rel_tol=rel_tol)
        runs[number], previous = run, number
    return runs


def _keys(values: list[Any], ignored: Tree, unordered: Tree, rel_tol: float) -> list[Hashable]:
    keys = _Keys(identity)
    if rel_tol:
        floats: set[float] = set()
        for value in values:
            _Keys(floats.add).of(value, ignored, unordered)
        keys = _Keys(_runs(floats | {0.0}, rel_tol).get)
    return [keys.of(value, ignored, unordered) for value in values]


def partners(
    left: list[Any],
    right: list[Any],
    are_equal: Callable[[Any, Any], bool],
    ignored: Tree,
    unordered: Tree,
    rel_tol: float,
) -> dict[int, int]:
    """From an index of `right` to one of `left`, for as many items as can have a partner."""
    places = defaultdict(list)
    for j in reversed(range(len(right))):
        places[identity(right[j])].append(j)
    found = {same.pop(): i for i, item in enumerate(left) if (same := places[identity(item)])}
    if len(found) == min(len(left), len(right)):
        return found

    keys = _keys(left + right, ignored, unordered, rel_tol)
    free: dict[Hashable, list[int]] = defaultdict(list)
    taken: dict[Hashable, list[int]] = defaultdict(list)
    for j in reversed(range(len(right))):
        (taken if j in found else free)[keys[len(left) + j]].append(j)
    for i in sorted(set(range(len(left))).difference(found.values())):
        if free[keys[i]]:
            _pair(
                i, free[keys[i]], taken[keys[i]], found, lambda i, j: are_equal(left[i], right[j])
            )
    return found


def _pair(
    start: int,
    free: list[int],
    taken: list[int],
    found: dict[int, int],
    fits: Callable[[int, int], bool],
) -> None:
    """Closeness is not transitive, so other items may have to change partners for this one."""
    chains, untried = [(start, dict[int, int]())], taken
    for i, moves in chains:
        for place in reversed(range(len(free))):
            if fits(i, free[place]):
                taken.append(free.pop(place))
                found.update(moves | {taken[-1]: i})
                return
        reached = {j for j in untried if fits(i, j)}
        chains += [(found[j], moves | {j: i}) for j in sorted(reached)]
        untried = [j for j in untried if j not in reached]
