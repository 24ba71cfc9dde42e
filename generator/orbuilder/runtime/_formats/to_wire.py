"""The one walk over dicts and lists, which writes the wire format for upb to parse.

Every value that is given is written, even a zero, so the bytes can also be merged into a message.
`depth` counts messages and map entries, as upb's parser does.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .errors import BAD_VALUE, TooDeepError, in_field, in_item, unknown_field
from .json_strings import BILLION, check_duration, check_timestamp
from .records import (
    BYTES,
    END_GROUP,
    FIXED,
    LENGTH_DELIMITED,
    LONG_RUN,
    SIGNED,
    START_GROUP,
    STRING,
    WireField,
    integer_bytes,
    varint,
)
from .schema import find_extension, is_message_set, own_form

Check: TypeAlias = Callable[[Any], Any]
"""Gives the scalar to store for a value, or `SKIP`. Raises for a value that it cannot take."""

SKIP: Final = object()

_DEEPEST: Final[int] = READ_DEPTH


class Plan:
    """What one reader knows of a message type. A field is added when its key is first met."""

    def __init__(self, descriptor: Descriptor, keys: dict[str, FieldDescriptor]) -> None:
        self.descriptor = descriptor
        self.form: str = own_form(descriptor)
        self.keys = keys
        self.fields: dict[str, Field] = {}


class Field(WireField):
    def __init__(self, descriptor: FieldDescriptor, reader: "Reader") -> None:
        super().__init__(descriptor)
        self.opener, self.closer = varint(self.tag), b""
        """The bytes before and after each value."""
        if self.wire_type == START_GROUP:
            self.closer = varint(descriptor.number << 3 | END_GROUP)
        elif descriptor.is_extension and is_message_set(descriptor.containing_type):
            # An item is group 1, with the extension's number in field 2 and its bytes in field 3.
            self.opener, self.closer = b"\x0b\x10" + varint(descriptor.number) + b"\x1a", b"\x0c"
        self.plan = reader.plan(descriptor.message_type) if descriptor.message_type else None
        self.check: Check = _unchanged if descriptor.message_type else reader.checker(descriptor)
        self.takes_none = reader.takes_none(descriptor)
        oneof = descriptor.containing_oneof
        self.oneof: str | None = oneof.name if oneof and len(oneof.fields) > 1 else None
        self.other_key: str | None = None
        """Set if the field was found by its JSON name, and its own name is another key."""
        self.entry: tuple[Field, Field] | None = None
        if pair := upb.map_entry(descriptor):
            self.entry = Field(pair[0], reader), Field(pair[1], reader)
            self.entry[0].check = reader.key_checker(pair[0])


class Reader:
    """A subclass says which keys and values it takes, and reads the well-known types."""

    def __init__(self, ignore_unknown: bool) -> None:
        self.ignore_unknown = ignore_unknown
        self._plans: dict[Descriptor, Plan] = {}

    def keys(self, descriptor: Descriptor) -> dict[str, FieldDescriptor]:
        return dict(descriptor.fields_by_name)

    def checker(self, field: FieldDescriptor) -> Check:
        raise NotImplementedError

    def key_checker(self, field: FieldDescriptor) -> Check:
        return self.checker(field)

    def takes_none(self, field: FieldDescriptor) -> bool:
        """Whether `None` is a value of the field. Otherwise it leaves the field unset."""
        return False

    def as_mapping(self, data: Any) -> Mapping[Any, Any]:
        raise NotImplementedError

    def as_items(self, data: Any) -> Iterable[Any]:
        raise NotImplementedError

    def special(self, plan: Plan, data: Any, depth: int) -> bytes:
        """A message whose type has a form of its own, or which is not given as a plain dict."""
        raise NotImplementedError

    def plan(self, descriptor: Descriptor) -> Plan:
        plan = self._plans.get(descriptor)
        if plan is None:
            plan = self._plans.setdefault(descriptor, Plan(descriptor, self.keys(descriptor)))
        return plan

    def message(self, plan: Plan, data: Any, depth: int) -> bytes:
        if depth > _DEEPEST:
            raise TooDeepError
        if plan.form or type(data) is not dict:
            return self.special(plan, data, depth)
        return self.fields(plan, data, depth)

    def fields(self, plan: Plan, data: dict[Any, Any], depth: int) -> bytes:
        out: list[bytes] = []
        chosen: dict[str, Field] | None = None
        for key, value in data.items():
            field = plan.fields.get(key) or self._find_field(plan, key)
            if field is None:
                continue
            if field.other_key is not None and field.other_key in data:
                raise ValueError(f'"{key}" and "{field.other_key}" are the same field')
            if value is None and not field.takes_none:
                continue
            has_rivals = field.oneof is not None and len(data) > 1
            if has_rivals and chosen and field.oneof in chosen:
                names = f"{chosen[field.oneof].descriptor.name} and {field.descriptor.name}"
                raise ValueError(f"{names} are both in the oneof {field.oneof}")
            size = len(out)
            try:
                self._field(out, field, value, depth)
            except BAD_VALUE as error:
                raise in_field(error, key, field.descriptor) from None
            if has_rivals and field.oneof is not None and len(out) > size:
                chosen = chosen or {}
                chosen[field.oneof] = field
        return b"".join(out)

    def one_field(self, plan: Plan, name: str, value: Any, depth: int) -> bytes:
        """A well-known type with one field set, whose name is no step in an error's path."""
        field = plan.fields.get(name) or self._find_field(plan, name)
        assert field is not None
        out: list[bytes] = []
        self._field(out, field, value, depth)
        return b"".join(out)

    def _find_field(self, plan: Plan, key: object) -> Field | None:
        if not isinstance(key, str):
            raise TypeError(f"expected a string as a key, not a value of type {type(key).__name__}")
        descriptor = plan.keys.get(key)
        if descriptor is None and key.startswith("[") and key.endswith("]"):
            descriptor = find_extension(plan.descriptor, key[1:-1])
        if descriptor is None:
            if self.ignore_unknown:
                return None
            raise unknown_field(plan.descriptor, key)
        field = Field(descriptor, self)
        other = descriptor.json_name if key == descriptor.name else descriptor.name
        if other != key and plan.keys.get(other) is descriptor:
            field.other_key = other
        plan.fields[key] = field
        return field

    def _field(self, out: list[bytes], field: Field, value: Any, depth: int) -> None:
        if not field.is_repeated:
            if field.plan is not None:
                _add_bytes(out, field, self.message(field.plan, value, depth + 1))
            elif (scalar := field.check(value)) is not SKIP:
                _add_scalar(out, field, scalar)
        elif field.entry is not None:
            entries = value if type(value) is dict else dict(self.as_mapping(value))
            self._map(out, field, entries, depth + 1)
        else:
            items = value if type(value) is list else list(self.as_items(value))
            if field.plan is None:
                self._scalars(out, field, items)
            else:
                self._messages(out, field, field.plan, items, depth + 1)

    def _messages(
        self, out: list[bytes], field: Field, plan: Plan, items: list[Any], depth: int
    ) -> None:
        for index, item in enumerate(items):
            try:
                _add_bytes(out, field, self.message(plan, item, depth))
            except BAD_VALUE as error:
                raise in_item(error, index) from None

    def _scalars(self, out: list[bytes], field: Field, items: list[Any]) -> None:
        values = self._checked(field, items)
        if field.kind == FIXED and values:  # upb reads a packed list for any list of numbers
            packed = field.write_fixed(values)
            out += (varint(field.tag & ~7 | LENGTH_DELIMITED), varint(len(packed)), packed)
        elif len(values) >= LONG_RUN and _upb_takes(field, values):
            raw = field.parent_class()
            upb.value_of(raw, field.descriptor).extend(values)
            out.append(upb.serialize(raw))
        else:
            for value in values:
                _add_scalar(out, field, value)

    def _checked(self, field: Field, items: list[Any]) -> list[Any]:
        if field.kind == STRING and _are_ascii(items):
            return items
        values, check = [], field.check
        try:
            for item in items:
                values.append(check(item))
        except BAD_VALUE as error:
            raise in_item(error, len(values)) from None
        return [each for each in values if each is not SKIP] if self.ignore_unknown else values

    def _map(self, out: list[bytes], field: Field, given: dict[Any, Any], depth: int) -> None:
        assert field.entry is not None
        key_field, value_field = field.entry
        plan = value_field.plan
        entries: dict[Any, Any] = {}
        for name, value in given.items():
            try:
                if depth > _DEEPEST:
                    raise TooDeepError
                if (key := key_field.check(name)) in entries:
                    raise ValueError("the key is given twice")
                if plan is not None:
                    entries[key] = self.message(plan, value, depth + 1)
                elif (scalar := value_field.check(value)) is not SKIP:
                    entries[key] = scalar
            except BAD_VALUE as error:
                raise in_item(error, name) from None
        is_long = plan is None and len(entries) >= LONG_RUN
        if is_long and _upb_takes(key_field, entries) and _upb_takes(value_field, entries.values()):
            raw = field.parent_class()
            container = upb.value_of(raw, field.descriptor)
            for key, value in entries.items():
                container[key] = value
            out.append(upb.serialize(raw))
            return
        for key, value in entries.items():
            entry: list[bytes] = []
            _add_scalar(entry, key_field, key)
            if plan is None:
                _add_scalar(entry, value_field, value)
            else:
                _add_bytes(entry, value_field, value)
            _add_bytes(out, field, b"".join(entry))


def time_bytes(form: str, nanoseconds: int) -> bytes:
    """A `Timestamp` or a `Duration`. Both parts of a negative duration are negative."""
    if form == "Timestamp":
        seconds, nanos = nanoseconds // BILLION, nanoseconds % BILLION
        check_timestamp(seconds, nanos)
    else:
        sign = -1 if nanoseconds < 0 else 1
        seconds, nanos = sign * (abs(nanoseconds) // BILLION), sign * (abs(nanoseconds) % BILLION)
        check_duration(seconds, nanos)
    return b"\x08" + integer_bytes(SIGNED, seconds) + b"\x10" + integer_bytes(SIGNED, nanos)


def _unchanged(value: Any) -> Any:
    return value


def _add_bytes(out: list[bytes], field: Field, data: bytes) -> None:
    out.append(field.opener)
    if field.wire_type == LENGTH_DELIMITED:
        out.append(varint(len(data)))
    out.append(data)
    if field.closer:
        out.append(field.closer)


def _add_scalar(out: list[bytes], field: Field, value: Any) -> None:
    kind = field.kind
    if kind == STRING or kind == BYTES:
        data: bytes = value.encode() if isinstance(value, str) else value
        out.append(field.opener)
        out.append(varint(len(data)))
        out.append(data)
    else:
        out.append(field.opener)
        out.append(field.one_fixed.pack(value) if kind == FIXED else integer_bytes(kind, value))


def _are_ascii(values: list[Any]) -> bool:
    """Whether all are strings that need no further check."""
    try:
        return "".join(values).isascii()
    except TypeError:
        return False


def _upb_takes(field: Field, values: Iterable[Any]) -> bool:
    """upb parses a string that is not UTF-8, but refuses to be given one."""
    return field.kind != STRING or field.is_utf8 or bytes not in set(map(type, values))
