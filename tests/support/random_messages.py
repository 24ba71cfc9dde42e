"""Seeded random data in plain protobuf messages, made without any of orbuilder's code."""

import math

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty

_RANGES = {
    FieldDescriptor.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    FieldDescriptor.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    FieldDescriptor.CPPTYPE_UINT32: (0, 2**32 - 1),
    FieldDescriptor.CPPTYPE_UINT64: (0, 2**64 - 1),
}

# JSON has no form for most of the values that these types' fields can take.
_WELL_KNOWN = {
    "google.protobuf.Any": {"type_url": "type.googleapis.com/google.protobuf.Empty"},
    "google.protobuf.Duration": {"seconds": -3, "nanos": -5},
    "google.protobuf.FieldMask": {},
    "google.protobuf.Timestamp": {"seconds": 1_000_000, "nanos": 7},
    "google.protobuf.Value": {"string_value": "value"},
}


def entry_of(field):
    """The key and the value of a map field, or nothing."""
    entry = field.message_type
    return tuple(entry.fields) if entry and entry.GetOptions().map_entry else ()


def _scalar(field, rng):
    if field.enum_type:
        numbers = [value.number for value in field.enum_type.values]
        is_unknown = not field.enum_type.is_closed and rng.random() < 0.2
        return (
            987_654 if is_unknown and field.enum_type.name != "NullValue" else rng.choice(numbers)
        )
    if field.cpp_type in _RANGES:
        lowest, highest = _RANGES[field.cpp_type]
        return rng.choice([0, 1, lowest, highest, rng.randint(lowest, highest)])
    if field.type == FieldDescriptor.TYPE_BOOL:
        return rng.random() < 0.7
    if field.type == FieldDescriptor.TYPE_BYTES:
        return rng.randbytes(rng.randrange(5))
    if field.type == FieldDescriptor.TYPE_STRING:
        return "".join(rng.choices('ab "\\\n\0é世📦', k=rng.randrange(5)))
    return rng.choice([0.0, -1.5, math.inf, rng.uniform(-1e6, 1e6)])


def fill(message, rng, depth=2, chance=0.7, only=None):
    """Fill a message. Methods are called through another class, since the schema may hide them."""
    descriptor = type(message).DESCRIPTOR
    Empty.SetInParent(message)
    if descriptor.full_name in _WELL_KNOWN:
        for name, value in _WELL_KNOWN[descriptor.full_name].items():
            setattr(message, name, value)
        return message
    for field in rng.sample(list(descriptor.fields), len(descriptor.fields)):
        entry = entry_of(field)
        value = entry[1] if entry else field
        is_wanted = rng.random() < chance if only is None else field.name in only
        if not field.is_required and (not is_wanted or (value.message_type and depth <= 0)):
            continue
        below = min(chance, 6 / (len(value.message_type.fields) + 1)) if value.message_type else 0
        held = getattr(message, field.name)
        for _ in range(rng.randint(1, 3) if field.is_repeated else 1):
            if entry and value.message_type:
                fill(held[_scalar(entry[0], rng)], rng, depth - 1, below)
            elif entry:
                held[_scalar(entry[0], rng)] = _scalar(value, rng)
            elif value.message_type:
                fill(held.add() if field.is_repeated else held, rng, depth - 1, below)
            elif field.is_repeated:
                held.append(_scalar(field, rng))
            else:
                setattr(message, field.name, _scalar(field, rng))
    return message
