"""Hypothesis strategies for messages.

A message is drawn as a list of fields with their values, so that shrinking can drop any of them.
"""

import math
from collections.abc import Iterable
from functools import cache, partial
from typing import Any, Final, TypeAlias

from google.protobuf import duration_pb2, empty_pb2, wrappers_pb2
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass
from hypothesis import strategies as st

from ..runtime._fields import checks
from ..runtime._formats.schema import well_known_name
from ..runtime._upb import upb, wire
from ..runtime._upb.upb import Raw

_Strategy: TypeAlias = st.SearchStrategy[Any]

# By depth, the most fields of message types that are drawn. Past its end there are only required
# ones. It narrows so that recursive types stay small.
_MOST_CHILDREN: Final = (12, 3, 2, 2, 2, 2, 2, 2, 1, 1)
_MOST_COIN_TOSSES: Final = 64
_PAYLOADS: Final = (empty_pb2.Empty, wrappers_pb2.StringValue, duration_pb2.Duration)
_LONGEST_DURATION: Final = 315_576_000_000 * 10**9
_YEAR_1, _YEAR_9999 = -62_135_596_800, 253_402_300_799


def _floats(width: Any) -> _Strategy:
    """Only the usual NaN, since JSON cannot tell the others from it."""
    return st.floats(width=width).map(lambda number: math.nan if math.isnan(number) else number)


_SCALARS: Final[dict[int, _Strategy]] = {
    FieldDescriptor.CPPTYPE_BOOL: st.booleans(),
    FieldDescriptor.CPPTYPE_DOUBLE: _floats(64),
    FieldDescriptor.CPPTYPE_FLOAT: _floats(32),
    FieldDescriptor.CPPTYPE_INT32: st.integers(*checks.RANGES["int32"]),
    FieldDescriptor.CPPTYPE_INT64: st.integers(*checks.RANGES["int64"]),
    FieldDescriptor.CPPTYPE_STRING: st.text(),
    FieldDescriptor.CPPTYPE_UINT32: st.integers(*checks.RANGES["uint32"]),
    FieldDescriptor.CPPTYPE_UINT64: st.integers(*checks.RANGES["uint64"]),
}
_NARROWER: Final[dict[str, _Strategy]] = {
    "google.protobuf.FieldMask.paths": st.from_regex(r"[a-z]+([._][a-z]+)?", fullmatch=True),
    "google.protobuf.Timestamp.nanos": st.integers(0, 10**9 - 1),
    "google.protobuf.Timestamp.seconds": st.integers(_YEAR_1, _YEAR_9999),
    "google.protobuf.Value.number_value": st.floats(allow_nan=False, allow_infinity=False),
}


def strategy_for(cls: Any) -> _Strategy:
    """Messages of a generated class."""
    if not _can_be_complete(cls._orb_descriptor):
        name = cls._orb_descriptor.full_name
        raise ValueError(f"no {name} is valid, because its required fields form a cycle")
    return _raws(cls._orb_descriptor, 0).map(cls._orb_wrap)


@cache
def _can_be_complete(descriptor: Descriptor, outer: tuple[Descriptor, ...] = ()) -> bool:
    needed = (f.message_type for f in descriptor.fields if f.is_required and f.message_type)
    return descriptor not in outer and all(
        _can_be_complete(each, (*outer, descriptor)) for each in needed
    )


def _child_type(field: FieldDescriptor) -> Descriptor | None:
    entry = upb.map_entry(field)
    child: Descriptor | None = (entry[1] if entry else field).message_type
    return child


def _choices(descriptor: Descriptor, *, with_children: bool) -> Iterable[list[FieldDescriptor]]:
    """The fields that may be left out. Those of a oneof go together, so that each is as likely."""
    choices: dict[object, list[FieldDescriptor]] = {}
    for field in descriptor.fields:
        child = _child_type(field)
        if not field.is_required and (child is None or (with_children and _can_be_complete(child))):
            choices.setdefault(field.containing_oneof or field, []).append(field)
    return choices.values()


def _values(field: FieldDescriptor, depth: int) -> _Strategy:
    """One value of the field, or one item of its list or map."""
    if entry := upb.map_entry(field):
        return st.tuples(_values(entry[0], depth), _values(entry[1], depth))
    if child := field.message_type:  # `deferred` would plan a whole large schema before any draw
        return st.none().flatmap(lambda _: _raws(child, depth + 1))
    if field.enum_type:
        return st.sampled_from([value.number for value in field.enum_type.values])
    if field.type == FieldDescriptor.TYPE_BYTES:
        return st.binary()
    return _NARROWER.get(field.full_name, _SCALARS[field.cpp_type])


def _settings(field: FieldDescriptor, depth: int) -> _Strategy:
    """The field, with a list of what to store in it."""
    values = _values(field, depth)
    if field.is_repeated and not (depth and _child_type(field)):
        items = st.lists(values, min_size=1, max_size=3 if _child_type(field) else None)
        return st.tuples(st.just(field), items)
    return values.map(lambda value: (field, [value]))


def _build(descriptor: Descriptor, *groups: Iterable[tuple[FieldDescriptor, list[Any]]]) -> Raw:
    raw = GetMessageClass(descriptor)()
    for field, values in (setting for group in groups for setting in group):
        for value in values:
            if upb.map_entry(field):
                wire.store_entry(raw, field, *value)
            elif field.message_type:
                held = getattr(raw, field.name)
                upb.mark_present(child := held.add() if field.is_repeated else held)
                upb.copy_from(child, value)
            else:
                wire.store(raw, field, value)
    return raw


def _duration(cls: Any, nanos: int) -> Raw:
    seconds, rest = divmod(abs(nanos), 10**9)
    return cls(seconds=-seconds, nanos=-rest) if nanos < 0 else cls(seconds=seconds, nanos=rest)


def _packed(cls: Any, payload: Raw) -> Raw:
    name = upb.descriptor_of(payload).full_name
    return cls(type_url=f"type.googleapis.com/{name}", value=upb.serialize(payload))


@cache
def _raws(descriptor: Descriptor, depth: int) -> _Strategy:
    name, cls = well_known_name(descriptor), GetMessageClass(descriptor)
    if name == "Duration":
        return st.integers(-_LONGEST_DURATION, _LONGEST_DURATION).map(partial(_duration, cls))
    if name == "Any":
        return st.one_of([_raws(p.DESCRIPTOR, 1) for p in _PAYLOADS]).map(partial(_packed, cls))

    most_children = _MOST_CHILDREN[depth] if depth < len(_MOST_CHILDREN) else 0
    required = [_settings(field, depth) for field in descriptor.fields if field.is_required]
    scalars, children = list[_Strategy](), list[_Strategy]()
    for choice in _choices(descriptor, with_children=most_children > 0):
        # The outermost message's oneofs are drawn as often as its scalars.
        is_child = any(map(_child_type, choice)) and (depth > 0 or len(choice) == 1)
        (children if is_child else scalars).append(st.one_of([_settings(f, depth) for f in choice]))
    if name == "Value":  # which must have exactly one field
        return st.one_of(scalars + children).map(lambda setting: _build(descriptor, [setting]))

    some_scalars = st.lists(st.one_of(scalars), max_size=2 * len(scalars))
    if depth == 0 and len(scalars) <= _MOST_COIN_TOSSES:  # about half of them, and not just a few
        chosen = st.fixed_dictionaries({}, optional=dict(enumerate(scalars)))
        some_scalars = chosen.map(lambda settings: list(settings.values()))
    some_children = st.lists(st.one_of(children), max_size=min(most_children, 3 * len(children)))
    return st.builds(partial(_build, descriptor), st.tuples(*required), some_scalars, some_children)
