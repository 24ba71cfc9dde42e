"""Merging JSON or text into a builder, by functions, since a method could clash with a field."""

from collections.abc import Mapping
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor

from .._fields import checks
from .._registry import extension_pools
from .builder_base import MessageBuilder

B = TypeVar("B", bound=MessageBuilder[Any, Any])


def merge_json(builder: B, text: str | bytes, ignore_unknown_fields: bool = False) -> B:
    """Merge protobuf's JSON format into a builder, and return the builder.

    It is `merge_from`, except that a given `false` or `0` wins too. Required fields may be
    missing. Raises `FieldDecodeError` for bad input, and then changes nothing.
    """
    from .._formats import json_codec

    descriptor = _descriptor_of(builder, "merge_json")
    data = json_codec.json_to_wire(descriptor, text, ignore_unknown_fields)
    return builder.merge_from(data)


def merge_dict(builder: B, data: Mapping[str, object], ignore_unknown_fields: bool = False) -> B:
    """As `merge_json`, from what `json.loads`, `tomllib` or a YAML parser gives."""
    from .._formats import json_codec

    descriptor = _descriptor_of(builder, "merge_dict")
    merged = json_codec.dict_to_wire(descriptor, data, ignore_unknown_fields)
    return builder.merge_from(merged)


def merge_text(builder: B, text: str, ignore_unknown_fields: bool = False) -> B:
    """As `merge_json`, from protobuf's text format. Of a field given twice, the last value wins."""
    from .._formats.text_reader import text_to_wire

    descriptor = _descriptor_of(builder, "merge_text")
    data = text_to_wire(descriptor, text, ignore_unknown_fields, last_wins=True)
    return builder.merge_from(data)


def _descriptor_of(value: Any, label: str) -> Descriptor:
    """The type of a builder, with the extensions of every loaded package."""
    if not hasattr(type(value), "_orb_start"):
        raise checks.wrong_type(label, "a builder, such as to_builder() gives", value)
    descriptor: Descriptor = extension_pools.widest_class(value._orb_raw_class).DESCRIPTOR
    return descriptor
