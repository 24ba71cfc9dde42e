"""Raw messages to and from protobuf's JSON mapping, as text and as what `json.loads` gives."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Final

from google.protobuf.descriptor import Descriptor

from .._upb import upb
from .._upb.upb import Raw
from . import json_parser
from .errors import BAD_VALUE, decode_error, encode_error
from .from_wire import Writer
from .json_reader import JsonReader
from .json_writer import DictWriter, TextWriter
from .schema import own_form

_OBJECT_FORMS: Final = ("", "Any", "Struct")

_dict_writer: Final = cache(DictWriter)
_text_writer: Final = cache(TextWriter)
_reader: Final = cache(JsonReader)


def to_dict(
    raw: Raw,
    *,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
) -> dict[str, Any]:
    """The message's JSON as Python values. For Timestamp and its like that is not a dict."""
    options = bool(preserve_field_names), bool(enums_as_numbers), bool(include_defaults)
    data: dict[str, Any] = _write(_dict_writer(*options), raw)
    return data


def to_json(
    raw: Raw,
    *,
    indent: int | None = 2,
    sort_keys: bool = False,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
) -> str:
    """The message as JSON, with non-ASCII text left as it is."""
    if indent is not None and not isinstance(indent, int):
        raise TypeError(f"indent must be an int or None, not {type(indent).__name__}")
    options = bool(preserve_field_names), bool(enums_as_numbers), bool(include_defaults)
    text: str = _write(_text_writer(*options, indent, bool(sort_keys)), raw)
    return text


def _write(writer: Writer, raw: Raw) -> Any:
    try:
        return writer.write(raw, {}, 0, 0)
    except BAD_VALUE as error:
        raise encode_error(upb.descriptor_of(raw), "JSON", error) from None


def from_json(raw_class: Any, text: str | bytes, *, ignore_unknown_fields: bool = False) -> Raw:
    """A new message from JSON, given as text or in UTF-8."""
    return upb.parse(raw_class, json_to_wire(raw_class.DESCRIPTOR, text, ignore_unknown_fields))


def from_dict(raw_class: Any, data: object, *, ignore_unknown_fields: bool = False) -> Raw:
    """A new message from what `to_dict` gives, with any Mapping for a dict."""
    return upb.parse(raw_class, dict_to_wire(raw_class.DESCRIPTOR, data, ignore_unknown_fields))


def read(raw_class: Any, data: object, ignore_unknown_fields: bool, form: str) -> Raw:
    """As `from_dict`, but data that is no mapping is a `FieldDecodeError` too."""
    return upb.parse(raw_class, _to_wire(raw_class.DESCRIPTOR, data, ignore_unknown_fields, form))


def json_to_wire(descriptor: Descriptor, text: str | bytes, ignore_unknown_fields: bool) -> bytes:
    """The wire format of each value that the JSON gives, zeros included."""
    if not isinstance(text, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"JSON must be str or bytes, not {type(text).__name__}")
    reader = _reader(bool(ignore_unknown_fields))
    plan = reader.plan(descriptor)
    try:
        decoded = (text if isinstance(text, str) else str(text, "utf-8")).removeprefix("\ufeff")
        try:
            data = json_parser.parse(decoded)
        except ValueError:
            reader.message(plan, json_parser.parse_with_faults(decoded), 0)  # for an error's path
            raise
        return reader.message(plan, data, 0)
    except BAD_VALUE as error:
        raise decode_error(descriptor, "JSON", error) from None


def dict_to_wire(descriptor: Descriptor, data: object, ignore_unknown_fields: bool) -> bytes:
    """The wire format of each value that the mapping gives, zeros included."""
    is_mapping = type(data) is dict or isinstance(data, Mapping)
    if not is_mapping and own_form(descriptor) in _OBJECT_FORMS:
        raise TypeError(f"{descriptor.full_name} needs a mapping, not {type(data).__name__}")
    return _to_wire(descriptor, data, ignore_unknown_fields, "a dict")


def _to_wire(descriptor: Descriptor, data: object, ignore_unknown_fields: bool, form: str) -> bytes:
    reader = _reader(bool(ignore_unknown_fields))
    try:
        return reader.message(reader.plan(descriptor), data, 0)
    except BAD_VALUE as error:
        raise decode_error(descriptor, form, error) from None
