"""Protobuf's JSON mapping, as text and as what `json.loads` gives."""

import json
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any, Final, NoReturn

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._errors import require_initialized
from .._registry import any_types
from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from . import json_scalars, json_values
from .errors import BAD_VALUE, TooDeepError, decode_error, encode_error, in_field
from .json_scalars import mismatch
from .reading import Fill, Reader, ScalarReader
from .schema import well_known_name
from .writing import ScalarWriter, Write, Writer

_VALUES: Final[dict[str, tuple[Write, Fill]]] = {
    "ListValue": (json_values.write_list, json_values.fill_list),
    "Struct": (json_values.write_struct, json_values.fill_struct),
    "Value": (json_values.write_value, json_values.fill_value),
}
# protobuf converts these itself, but with `int` and `float`, which would take "1_0s".
_TIME: Final = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)"
_STRINGS: Final = {
    "Duration": (re.compile(r"-?\d+(\.\d{1,9})?s", re.ASCII), "1.5s"),
    "FieldMask": (re.compile(r".*", re.DOTALL), "user.displayName,photo"),
    "Timestamp": (re.compile(_TIME, re.ASCII), "2024-05-17T08:30:00Z"),
}
_NO_OBJECTS: Final = {"ListValue", "Value", "wrapper", *_STRINGS}
_OWN_FORMS: Final = {"Any", "Struct", *_NO_OBJECTS}


class _JsonWriter(Writer):
    def __init__(self, field_names: bool, enums_as_numbers: bool, defaults: bool) -> None:
        super().__init__()
        self._field_names = field_names
        self._enums_as_numbers = enums_as_numbers
        self._defaults = defaults

    def key(self, field: FieldDescriptor) -> str:
        return str(field.name if self._field_names else field.json_name)

    def scalar(self, field: FieldDescriptor) -> ScalarWriter:
        return json_scalars.writer_for(field, self._enums_as_numbers)

    def map_key(self, field: FieldDescriptor) -> Callable[[Any], Any]:
        return json_scalars.write_key

    def plan_message(self, descriptor: Descriptor) -> Write:
        name = well_known_name(descriptor)
        if name in _VALUES:
            return _VALUES[name][0]
        if name not in _OWN_FORMS:
            return self._with_defaults(descriptor) if self._defaults else self.set_fields()
        scalar = self.scalar(descriptor.fields[0])

        def write(raw: Raw, depth: int) -> object:
            if depth > READ_DEPTH:
                raise TooDeepError
            if name == "wrapper":
                return scalar(raw.value) if scalar else raw.value
            if name == "FieldMask" and any("," in path for path in raw.paths):
                raise ValueError("a path that has a comma would be read back as two")
            return self._any(raw, depth) if name == "Any" else raw.ToJsonString()

        return write

    def _with_defaults(self, descriptor: Descriptor) -> Write:
        set_fields = self.set_fields()
        blanks: dict[str, Any] = {}
        for field in descriptor.fields:
            if field.is_repeated:
                blanks[self.key(field)] = dict if upb.map_entry(field) else list
            elif not field.has_presence:
                scalar, default = self.scalar(field), field.default_value
                blanks[self.key(field)] = scalar(default) if scalar else default

        def write(raw: Raw, depth: int) -> object:
            result = set_fields(raw, depth)
            for key, blank in blanks.items():
                result.setdefault(key, blank() if callable(blank) else blank)
            return result

        return write

    def _any(self, raw: Raw, depth: int) -> dict[str, Any]:
        if not (raw.type_url or raw.value):
            return {}
        payload = upb.parse(any_types.payload_class(raw, raw.type_url), raw.value)
        require_initialized(payload)
        descriptor = upb.descriptor_of(payload)
        data = self.messages[descriptor](payload, depth + 1)
        is_boxed = well_known_name(descriptor) in _OWN_FORMS
        return {"@type": raw.type_url, **({"value": data} if is_boxed else data)}


class _JsonReader(Reader):
    as_mapping = staticmethod(json_values.as_object)
    as_items = staticmethod(json_values.as_array)
    map_key = staticmethod(json_scalars.key_reader_for)

    def keys(self, descriptor: Descriptor) -> dict[str, FieldDescriptor]:
        fields = descriptor.fields
        return {field.name: field for field in fields} | {f.json_name: f for f in fields}

    def scalar(self, field: FieldDescriptor) -> ScalarReader:
        return json_scalars.reader_for(field, self.ignore_unknown)

    def takes_none(self, field: FieldDescriptor) -> bool:
        name = getattr(field.message_type or field.enum_type, "full_name", None)
        return not field.is_repeated and name in ("google.protobuf.Value", json_scalars.NULL_VALUE)

    def plan_message(self, descriptor: Descriptor) -> Fill:
        name = well_known_name(descriptor)
        if name in _VALUES:
            return _VALUES[name][1]
        if name not in _OWN_FORMS:
            return self.fields(descriptor)
        check = self.scalar(descriptor.fields[0])

        def fill(raw: Raw, data: Any, depth: int) -> None:
            if depth > READ_DEPTH:
                raise TooDeepError
            if name == "wrapper":
                raw.value = check(data)
            elif name == "Any":
                self._any(raw, dict(self.as_mapping(data)), depth)
            elif _STRINGS[name][0].fullmatch(json_scalars.read_string(data)):
                raw.FromJsonString(data)
            else:
                raise mismatch(f'a {name} like "{_STRINGS[name][1]}"', data)

        return fill

    def _any(self, raw: Raw, data: dict[Any, Any], depth: int) -> None:
        if not data:
            return
        url = data.pop("@type", None)
        if not isinstance(url, str):
            raise mismatch('a type URL as "@type"', url)
        payload = any_types.payload_class(raw, json_scalars.read_string(url))()
        descriptor = upb.descriptor_of(payload)
        if well_known_name(descriptor) not in _OWN_FORMS:
            self.messages[descriptor](payload, data, depth + 1)
        elif "value" not in data:
            raise ValueError(f'an Any that holds {descriptor.full_name} needs a "value"')
        else:
            try:
                self.messages[descriptor](payload, data.pop("value"), depth + 1)
            except BAD_VALUE as error:
                raise in_field(error, "value") from None
            for key in data:
                self.unknown_key(upb.descriptor_of(raw), key)
        require_initialized(payload)
        raw.type_url, raw.value = url, upb.serialize(payload, deterministic=True)


_writer: Final = cache(_JsonWriter)
_reader: Final = cache(_JsonReader)


def to_dict(
    raw: Raw,
    *,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
) -> dict[str, Any]:
    """The message's JSON as Python values. For Timestamp and its like that is not a dict."""
    descriptor = upb.descriptor_of(raw)
    writer = _writer(bool(preserve_field_names), bool(enums_as_numbers), bool(include_defaults))
    try:
        data: dict[str, Any] = writer.messages[descriptor](raw, 0)
    except BAD_VALUE as error:
        raise encode_error(descriptor, "JSON", error) from None
    return data


def to_json(raw: Raw, *, indent: int | None = 2, sort_keys: bool = False, **options: bool) -> str:
    """The message as JSON, with non-ASCII text left as it is. `options` are those of `to_dict`."""
    if not isinstance(indent, int | None):
        raise TypeError(f"indent must be an int or None, not {type(indent).__name__}")
    data = to_dict(raw, **options)
    try:
        return json.dumps(
            data, indent=indent, sort_keys=sort_keys, ensure_ascii=False, check_circular=False
        )
    except RecursionError as error:
        raise encode_error(upb.descriptor_of(raw), "JSON", error) from None


def from_json(raw_class: Any, text: str | bytes, *, ignore_unknown_fields: bool = False) -> Raw:
    """A new message from JSON, given as text or in UTF-8."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise TypeError(f"JSON must be str or bytes, not {type(text).__name__}")
    try:
        decoded = text if isinstance(text, str) else str(text, "utf-8")
        data = _DECODER.decode(decoded.removeprefix("\ufeff"))
    except BAD_VALUE as error:
        raise decode_error(raw_class.DESCRIPTOR, "JSON", error) from None
    return read(raw_class, data, ignore_unknown_fields, "JSON")


def from_dict(raw_class: Any, data: object, *, ignore_unknown_fields: bool = False) -> Raw:
    """A new message from what `to_dict` gives, with any Mapping for a dict."""
    descriptor = raw_class.DESCRIPTOR
    if not isinstance(data, Mapping) and well_known_name(descriptor) not in _NO_OBJECTS:
        raise TypeError(f"{descriptor.full_name} needs a mapping, not {type(data).__name__}")
    return read(raw_class, data, ignore_unknown_fields, "a dict")


def read(raw_class: Any, data: object, ignore_unknown_fields: bool, form: str) -> Raw:
    raw, descriptor = raw_class(), raw_class.DESCRIPTOR
    try:
        _reader(bool(ignore_unknown_fields)).messages[descriptor](raw, data, 0)
    except BAD_VALUE as error:
        raise decode_error(descriptor, form, error) from None
    return raw


def _unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f'the key "{key}" is given twice')
            seen.add(key)
    return result


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} must be in quotes")


# A Decimal keeps every digit, which an integer field needs of `9007199254740993.0`.
_DECODER: Final = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_constant=_refuse_constant, parse_float=Decimal
)
