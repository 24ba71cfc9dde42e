"""The JSON mapping, as text and as Python values."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from .errors import reading, writing

M = TypeVar("M", bound=Message)


def to_dict(
    raw: Message,
    *,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
) -> dict[str, Any]:
    with writing(cast(Descriptor, type(raw).DESCRIPTOR), "JSON"):
        return json_format.MessageToDict(
            raw,
            always_print_fields_with_no_presence=include_defaults,
            preserving_proto_field_name=preserve_field_names,
            use_integers_for_enums=enums_as_numbers,
        )


def to_json(
    raw: Message,
    *,
    indent: int | None = 2,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
    sort_keys: bool = False,
) -> str:
    data = to_dict(
        raw,
        preserve_field_names=preserve_field_names,
        enums_as_numbers=enums_as_numbers,
        include_defaults=include_defaults,
    )
    return json.dumps(data, indent=indent, sort_keys=sort_keys, ensure_ascii=False)


def from_json(raw_class: type[M], text: str | bytes, *, ignore_unknown_fields: bool = False) -> M:
    with reading(cast(Descriptor, raw_class.DESCRIPTOR), "JSON"):
        return json_format.Parse(text, raw_class(), ignore_unknown_fields)


def from_dict(
    raw_class: type[M], data: Mapping[str, Any], *, ignore_unknown_fields: bool = False
) -> M:
    with reading(cast(Descriptor, raw_class.DESCRIPTOR), "a dict"):
        return json_format.ParseDict(dict(data), raw_class(), ignore_unknown_fields)
