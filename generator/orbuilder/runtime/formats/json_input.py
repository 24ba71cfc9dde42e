"""A pass over decoded JSON that refuses what json_format would let through.

That is a list or a string in place of an object, a field under both of its names, a malformed
scalar, and nesting past the binary parser's limit. The result is a copy in plain dicts and lists,
with aliases for the fields that need them.
"""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Final, NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .errors import MAX_DEPTH, TooDeepError
from .json_scalars import Check, check_for, mismatch
from .members import MEMBERS, alias, hides_members
from .mirror import Needs
from .schema import ANY, file_of, find_extension, find_payload, is_map_entry

_Convert = Callable[["JsonInput", Descriptor, Any, int], object]

# json_format reads their parts with `int` and `float`, and so takes "1_0s" and "1.5e-1s".
_FORMS: Final = {
    "Duration": (re.compile(r"-?\d+(\.\d{1,9})?s", re.ASCII), "1.5s"),
    "Timestamp": (
        re.compile(
            r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)", re.ASCII
        ),
        "2024-05-17T08:30:00Z",
    ),
}


class _Slot(NamedTuple):
    """What a key of an object stands for."""

    number: int
    key: str
    check: Check | None
    """For a single scalar, a shorter way than `convert`."""
    convert: Callable[["JsonInput", Any, int], object]


class JsonInput:
    """One input, checked against its message type."""

    __slots__ = ("_ignore_unknown", "_path", "data", "needs")

    def __init__(self, descriptor: Descriptor, data: object, ignore_unknown_fields: bool) -> None:
        self.needs = Needs()
        self._ignore_unknown = ignore_unknown_fields
        self._path: list[str] = []  # Filled from the inside out, as an error passes.
        try:
            self.data: Any = self._message(descriptor, data, 0)
        except TooDeepError:
            raise
        except (ValueError, OverflowError) as error:
            if not self._path:
                raise
            raise ValueError(f"{'.'.join(reversed(self._path))}: {error}") from error

    def _message(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise TooDeepError
        return _converter(descriptor)(self, descriptor, data, depth)

    def _fields(self, descriptor: Descriptor, data: Any, depth: int) -> dict[str, object]:
        slots, hides = _slots(descriptor)
        if hides:
            self.needs.aliases = True
        result: dict[str, object] = {}
        given: dict[int, str] = {}
        for key, value in (data if type(data) is dict else _object(data)).items():
            slot = slots.get(key) or self._extension(descriptor, key)
            if slot is None:
                continue
            number, spelling, check, convert = slot
            if number in given:
                raise ValueError(f'"{given[number]}" and "{key}" are the same field')
            given[number] = key
            try:
                if check is not None and value is not None:
                    result[spelling] = check(value)
                else:
                    result[spelling] = convert(self, value, depth)
            except Exception:
                self._path.append(key)
                raise
        return result

    def _extension(self, descriptor: Descriptor, key: object) -> _Slot | None:
        if not isinstance(key, str):
            raise mismatch("a string as a key", key)
        if key.startswith("[") and key.endswith("]"):
            extension = find_extension(descriptor, key[1:-1])
            if extension is not None:
                self.needs.files.add(file_of(extension))
                return _slot(extension, key)
        self._unknown(descriptor, key)
        return None

    def _unknown(self, descriptor: Descriptor, key: object) -> None:
        if not self._ignore_unknown:
            raise ValueError(f'{descriptor.full_name} has no field named "{key}"')

    def _any(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        fields = dict(_object(data))
        if not fields:
            return fields
        url = fields.pop("@type", None)
        if not isinstance(url, str):
            raise mismatch('a type URL as "@type"', url)
        payload = find_payload(descriptor, url)
        if payload is None:
            raise ValueError(f'the type "{url}" is not loaded; import its module')
        self.needs.files.add(payload.file)
        if depth >= MAX_DEPTH:
            raise TooDeepError
        if _converter(payload) is JsonInput._fields:
            return {"@type": url, **self._fields(payload, fields, depth + 1)}
        if "value" not in fields:
            raise ValueError(f'an Any that holds {payload.full_name} needs a "value"')
        value = fields.pop("value")
        for key in fields:
            self._unknown(descriptor, key)
        return {"@type": url, "value": self._message(payload, value, depth + 1)}

    def _wrapper(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        return check_for(descriptor.fields_by_name["value"])(data)

    def _text(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        if not isinstance(data, str):
            raise mismatch("a string", data)
        form, example = _FORMS.get(descriptor.name, (None, ""))
        if form and not form.fullmatch(data):
            raise mismatch(f'a {descriptor.name} like "{example}"', data)
        return data

    def _struct(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise TooDeepError
        return {
            key: self._value(descriptor, item, depth + 2) for key, item in _object(data).items()
        }

    def _list_value(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise TooDeepError
        return [self._value(descriptor, item, depth + 1) for item in _array(data)]

    def _value(self, descriptor: Descriptor, data: Any, depth: int) -> object:
        if depth > MAX_DEPTH:
            raise TooDeepError
        if data is None or isinstance(data, (str, int)):
            return data
        if isinstance(data, float):
            if not math.isfinite(data):
                raise mismatch("a finite number", data)
            return data
        if isinstance(data, (list, tuple)):
            return self._list_value(descriptor, data, depth + 1)
        if isinstance(data, Mapping):
            return self._struct(descriptor, data, depth + 1)
        raise mismatch("a JSON value", data)


_SPECIAL: Final[dict[str, _Convert]] = {
    ANY: JsonInput._any,
    "google.protobuf.Duration": JsonInput._text,
    "google.protobuf.FieldMask": JsonInput._text,
    "google.protobuf.ListValue": JsonInput._list_value,
    "google.protobuf.Struct": JsonInput._struct,
    "google.protobuf.Timestamp": JsonInput._text,
    "google.protobuf.Value": JsonInput._value,
}


def is_object(descriptor: Descriptor) -> bool:
    """Whether the type's JSON is always an object."""
    return _converter(descriptor) in (JsonInput._fields, JsonInput._any, JsonInput._struct)


@cache
def _converter(descriptor: Descriptor) -> _Convert:
    if descriptor.file.name == "google/protobuf/wrappers.proto":
        return JsonInput._wrapper
    return _SPECIAL.get(descriptor.full_name, JsonInput._fields)


@cache
def _slots(descriptor: Descriptor) -> tuple[dict[str, _Slot], bool]:
    fields = descriptor.fields
    named = {field.name: field for field in fields} | {field.json_name: field for field in fields}
    slots = {
        key: _slot(field, alias(field.name) if field.name in MEMBERS else key)
        for key, field in named.items()
    }
    return slots, hides_members(descriptor)


def _slot(field: FieldDescriptor, key: str) -> _Slot:
    target = field.message_type
    is_map = target is not None and is_map_entry(target)
    item = _item(target.fields_by_name["value"] if target and is_map else field)
    check = check_for(field) if target is None else None
    takes_null = target is not None and target.full_name == "google.protobuf.Value"

    def mapping(walk: JsonInput, data: Any, depth: int) -> object:
        if data is None:
            return None
        if _object(data) and depth >= MAX_DEPTH:
            raise TooDeepError
        return {name: item(walk, value, depth + 1) for name, value in data.items()}

    def repeated(walk: JsonInput, data: Any, depth: int) -> object:
        items = () if data is None else _array(data)
        return list(map(check, items)) if check else [item(walk, each, depth) for each in items]

    def singular(walk: JsonInput, data: Any, depth: int) -> object:
        return None if data is None and not takes_null else item(walk, data, depth)

    if field.is_repeated:
        return _Slot(field.number, key, None, mapping if is_map else repeated)
    return _Slot(field.number, key, check, singular)


def _item(field: FieldDescriptor) -> Callable[[JsonInput, Any, int], object]:
    """The conversion of one value of a field, in a message at the given depth."""
    target = field.message_type
    if target is None:
        check = check_for(field)
        return lambda walk, data, depth: check(data)
    convert = _converter(target)

    def child(walk: JsonInput, data: Any, depth: int) -> object:
        if depth >= MAX_DEPTH:
            raise TooDeepError
        return convert(walk, target, data, depth + 1)

    return child


def _object(data: object) -> Mapping[Any, Any]:
    if isinstance(data, (dict, Mapping)):
        return data
    raise mismatch("an object", data)


def _array(data: object) -> list[Any] | tuple[Any, ...]:
    if isinstance(data, (list, tuple)):
        return data
    raise mismatch("an array", data)
