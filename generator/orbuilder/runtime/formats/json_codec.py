"""The JSON mapping, as text and as Python values."""

import json
from collections.abc import Mapping
from typing import Any, Final, NoReturn

from google.protobuf import json_format
from google.protobuf.message import Message

from .errors import MAX_DEPTH, decode_error, encode_error
from .json_input import JsonInput, is_object
from .members import M, descriptor_of, parse, serialize, true_names
from .mirror import mirror_class
from .schema import pool_of
from .survey import Survey, check_depth, only_depth_matters
from .utf8 import replace_invalid


def to_dict(
    raw: Message,
    *,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
) -> dict[str, Any]:
    """The message's JSON as Python values. For Timestamp and its like that is not a dict."""
    descriptor = descriptor_of(type(raw))

    def write(message: Message) -> dict[str, Any]:
        return json_format.MessageToDict(
            message,
            always_print_fields_with_no_presence=include_defaults,
            preserving_proto_field_name=preserve_field_names,
            use_integers_for_enums=enums_as_numbers,
            descriptor_pool=pool_of(descriptor_of(type(message))),
        )

    try:
        if only_depth_matters(descriptor):
            data = write(raw)  # First, since it fails safely on what would crash the check.
            check_depth(raw)
            return data
        survey = Survey(raw)
        data = write(_printable(raw, survey))
        return _with_true_names(data) if survey.needs.aliases and preserve_field_names else data
    except Exception as error:
        raise encode_error(descriptor, "JSON", error) from error


def to_json(
    raw: Message,
    *,
    indent: int | None = 2,
    preserve_field_names: bool = False,
    enums_as_numbers: bool = False,
    include_defaults: bool = False,
    sort_keys: bool = False,
) -> str:
    """The message as JSON, with non-ASCII text left as it is."""
    if not isinstance(indent, int | None):
        raise TypeError(f"indent must be an int or None, not {type(indent).__name__}")
    data = to_dict(
        raw,
        preserve_field_names=preserve_field_names,
        enums_as_numbers=enums_as_numbers,
        include_defaults=include_defaults,
    )
    try:
        return json.dumps(data, indent=indent, sort_keys=sort_keys, ensure_ascii=False)
    except RecursionError as error:
        raise encode_error(descriptor_of(type(raw)), "JSON", error) from error


def from_json(raw_class: type[M], text: str | bytes, *, ignore_unknown_fields: bool = False) -> M:
    """A new message from JSON, given as text or in UTF-8."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise TypeError(f"JSON must be str or bytes, not {type(text).__name__}")
    try:
        decoded = text if isinstance(text, str) else str(text, "utf-8")
        data = _DECODER.decode(decoded.removeprefix("\ufeff"))
        return _read(raw_class, data, ignore_unknown_fields)
    except Exception as error:
        raise decode_error(descriptor_of(raw_class), "JSON", error) from error


def from_dict(raw_class: type[M], data: object, *, ignore_unknown_fields: bool = False) -> M:
    """A new message from what `to_dict` gives, with any Mapping for a dict."""
    descriptor = descriptor_of(raw_class)
    if not isinstance(data, Mapping) and is_object(descriptor):
        raise TypeError(f"{descriptor.full_name} needs a mapping, not {type(data).__name__}")
    try:
        return _read(raw_class, data, ignore_unknown_fields)
    except Exception as error:
        raise decode_error(descriptor, "a dict", error) from error


def _read(raw_class: type[M], data: object, ignore_unknown_fields: bool) -> M:
    descriptor = descriptor_of(raw_class)
    checked = JsonInput(descriptor, data, ignore_unknown_fields)

    def fill(target: type[M]) -> M:
        return json_format.ParseDict(
            checked.data,
            target(),
            ignore_unknown_fields,
            pool_of(descriptor_of(target)),
            max_recursion_depth=MAX_DEPTH + 1,  # It counts the outermost message.
        )

    if not checked.needs.aliases:
        return fill(raw_class)
    mirror: Any = mirror_class(descriptor, checked.needs.files, bytewise=False)
    return parse(raw_class, serialize(fill(mirror)))


def _printable(raw: Message, survey: Survey) -> Message:
    """The message, or a copy of it that json_format can write."""
    if survey.opaque:
        (url, _), reason = next(iter(survey.opaque.items()))
        raise ValueError(f'the Any of "{url}" cannot be expanded: {reason}')
    if not (survey.needs.aliases or survey.invalid_utf8):
        return raw
    mirror = mirror_class(descriptor_of(type(raw)), survey.needs.files, bytewise=False)
    copy = parse(mirror, serialize(raw))
    if survey.invalid_utf8:
        replace_invalid(copy)
    return copy


def _with_true_names(data: Any) -> Any:
    if isinstance(data, dict):
        return {true_names(key): _with_true_names(value) for key, value in data.items()}
    return [_with_true_names(item) for item in data] if isinstance(data, list) else data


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


_DECODER: Final = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)
