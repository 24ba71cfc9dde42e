"""The option `google.api.field_behavior`, read by its number so that nothing need be imported."""

from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.empty_pb2 import Empty

from .._upb import upb

_OPTION_NUMBER = 1052
_OUTPUT_ONLY, _IMMUTABLE, _IDENTIFIER = 3, 5, 8


@cache
def _behaviors(field: FieldDescriptor) -> frozenset[int]:
    if not field.has_options:
        return frozenset()
    records = upb.unknown_fields(upb.parse(Empty, upb.serialize(field.GetOptions())))
    found = [record.data for record in records if record.field_number == _OPTION_NUMBER]
    # In a packed list each behaviour is one byte, as all are below 128.
    return frozenset(n for data in found for n in (data if isinstance(data, bytes) else [data]))


def is_set_by_server(field: FieldDescriptor) -> bool:
    return not _behaviors(field).isdisjoint((_OUTPUT_ONLY, _IDENTIFIER))


def is_identifier(field: FieldDescriptor) -> bool:
    return _IDENTIFIER in _behaviors(field)


def is_immutable(field: FieldDescriptor) -> bool:
    return _IMMUTABLE in _behaviors(field)


def is_protected(field: FieldDescriptor) -> bool:
    return is_set_by_server(field) or is_immutable(field)


@cache
def may_hold_protected(descriptor: Descriptor) -> bool:
    """Whether a field at any depth is protected. An extension can bring one in."""
    return any(
        each.extension_ranges or any(map(is_protected, each.fields))
        for each in upb.reachable_types(descriptor)
    )
