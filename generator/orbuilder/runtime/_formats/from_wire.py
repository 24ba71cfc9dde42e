"""The one walk over a message's wire format, from which JSON, dicts and Python values are made.

upb serializes a message many times faster than it hands its fields to Python. It writes the fields
in order of number, each list or map in one run, then the extensions, and then the unknown fields.
An unknown field can carry a known tag: a closed enum's other numbers, and a map's entry that has
more than a key and a value.

`depth` counts messages and map entries, as upb's parser does. `level` counts the objects and
arrays around a value, by which JSON is indented.
"""

from collections.abc import Callable
from typing import Any, Final, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .errors import BAD_VALUE, TooDeepError, in_field, in_item
from .records import (
    BYTES,
    FIXED,
    LENGTH_DELIMITED,
    LONG_RUN,
    MESSAGE,
    START_GROUP,
    STRING,
    WireField,
    integer,
    read_record,
    read_varint,
)
from .schema import is_extendable, is_message_set, own_form

Convert: TypeAlias = Callable[[Any], Any] | None
"""Gives a scalar its form in the output. `None` leaves it as it is."""

_DEEPEST: Final[int] = READ_DEPTH
_MESSAGE_SET_ITEM: Final = 1 << 3 | START_GROUP
_UNKNOWN: Final = object()


class Plan:
    """What one writer knows of a message type. A field is added when its tag is first met."""

    def __init__(self, descriptor: Descriptor) -> None:
        self.descriptor = descriptor
        self.raw_class: Any = GetMessageClass(descriptor)
        self.form: str = own_form(descriptor)
        self.is_message_set: bool = is_message_set(descriptor)
        self.has_extensions = bool(descriptor.extension_ranges)
        self.fields: dict[int, Field] = {}
        self.numbers: dict[str, int] = {}
        """The number of each field, by its key."""
        self.implicit_fields: list[Field] | None = None


class Field(WireField):
    def __init__(self, descriptor: FieldDescriptor, writer: "Writer") -> None:
        super().__init__(descriptor)
        self.name: str = (
            f"[{descriptor.full_name}]" if descriptor.is_extension else writer.name(descriptor)
        )
        self.key = writer.key(self.name)
        self.convert: Convert = None if self.kind == MESSAGE else writer.converter(descriptor)
        self.plan = writer.plan(descriptor.message_type) if descriptor.message_type else None
        enum = descriptor.enum_type
        self.closed_numbers = set(enum.values_by_number) if enum and enum.is_closed else None
        self.is_bool: bool = descriptor.type == FieldDescriptor.TYPE_BOOL
        self.entry: tuple[Field, Field] | None = None
        if pair := upb.map_entry(descriptor):
            self.entry = Field(pair[0], writer), Field(pair[1], writer)


class Writer:
    """Gives a dict of the fields that are set, with the values that upb would give.

    A subclass changes the form of the names, the scalars, the containers and the well-known types.
    """

    def __init__(self) -> None:
        self._plans: dict[Descriptor, Plan] = {}

    def name(self, field: FieldDescriptor) -> str:
        """What the output and the path of an error call a field."""
        return str(field.name)

    def key(self, name: str) -> str:
        """A name as it stands among an object's members."""
        return name

    def map_key(self, key: Any) -> Any:
        return key

    def converter(self, field: FieldDescriptor) -> Convert:
        return bool if field.type == FieldDescriptor.TYPE_BOOL else None

    def not_utf8(self, data: bytes) -> Any:
        """What stands for a string that is not UTF-8, which proto2 allows."""
        return data

    def array(self, items: list[Any], level: int) -> Any:
        return items

    def mapping(self, members: dict[Any, Any], level: int) -> Any:
        return members

    def message(self, plan: Plan, data: bytes, start: int, end: int, depth: int, level: int) -> Any:
        return self.members(plan, data, start, end, depth, level)

    def plan(self, descriptor: Descriptor) -> Plan:
        plan = self._plans.get(descriptor)
        if plan is None:
            plan = self._plans.setdefault(descriptor, Plan(descriptor))
        return plan

    def write(self, raw: Any) -> Any:
        data = wire_format(raw)
        return self.message(self.plan(upb.descriptor_of(raw)), data, 0, len(data), 0, 0)

    def members(
        self, plan: Plan, data: bytes, position: int, end: int, depth: int, level: int
    ) -> dict[str, Any]:
        """The fields and extensions that are set, by key, in order of number."""
        if depth > _DEEPEST:
            raise TooDeepError
        members: dict[str, Any] = {}
        while position < end:
            record = position
            tag, number, start, position = read_record(data, record)
            if tag == _MESSAGE_SET_ITEM and plan.is_message_set:
                tag, number, start = _as_plain_record(data, start, start + number)
            field = plan.fields.get(tag) or self._find_field(plan, tag)
            if field is None:
                continue
            try:
                if not field.is_repeated:
                    value = self._value(field, data, number, start, depth, level + 1)
                elif field.entry is not None:
                    value, position = self._map(field, data, record, end, depth + 1, level + 1)
                elif tag == field.tag:
                    value, position = self._list(field, data, record, end, depth, level + 1)
                else:
                    value = self._packed(field, data, record, start, position, level + 1)
            except BAD_VALUE as error:
                if plan.form:  # its fields have no names in the output
                    raise
                raise in_field(error, field.name, field.descriptor) from None
            if value is not _UNKNOWN:
                members[field.key] = value
        if plan.has_extensions and len(members) > 1:
            return {key: members[key] for key in sorted(members, key=plan.numbers.__getitem__)}
        return members

    def sole_value(
        self, plan: Plan, data: bytes, start: int, end: int, depth: int, level: int
    ) -> Any:
        """A wrapper, `Struct` or `ListValue`, which is written as its one field."""
        for value in self.members(plan, data, start, end, depth, level - 1).values():
            return value
        return self.default(self.implicit_fields(plan)[0])

    def implicit_fields(self, plan: Plan) -> list[Field]:
        """The fields without presence, which have a value even when the wire format lacks them."""
        if plan.implicit_fields is None:
            fields = plan.descriptor.fields
            plan.implicit_fields = [Field(each, self) for each in fields if not each.has_presence]
        return plan.implicit_fields

    def default(self, field: Field) -> Any:
        if field.is_repeated:
            return self.mapping({}, 0) if field.is_map else self.array([], 0)
        return self._converted(field, [field.descriptor.default_value])[0]

    def _find_field(self, plan: Plan, tag: int) -> Field | None:
        parent, number, wire_type = plan.descriptor, tag >> 3, tag & 7
        descriptor = parent.fields_by_number.get(number)
        if descriptor is None:
            if not any(low <= number < high for low, high in parent.extension_ranges):
                return None
            try:
                descriptor = parent.file.pool.FindExtensionByNumber(parent, number)
            except KeyError:
                return None
        field = Field(descriptor, self)
        is_packed = field.is_repeated and field.kind != MESSAGE and wire_type == LENGTH_DELIMITED
        if tag != field.tag and not is_packed:
            return None
        plan.numbers[field.key] = number
        plan.fields[tag] = field
        return field

    def _value(
        self, field: Field, data: bytes, number: int, start: int, depth: int, level: int
    ) -> Any:
        """One value in its output form, or `_UNKNOWN`."""
        if (plan := field.plan) is not None:
            return self.message(plan, data, start, start + number, depth + 1, level)
        value = self._scalar(field, data, number, start)
        if field.closed_numbers is not None and value not in field.closed_numbers:
            return _UNKNOWN
        convert = field.convert
        return value if convert is None else convert(value)

    def _scalar(self, field: Field, data: bytes, number: int, start: int) -> Any:
        kind = field.kind
        if kind == STRING:
            try:
                return data[start : start + number].decode()
            except UnicodeDecodeError:
                return self.not_utf8(data[start : start + number])
        if kind == BYTES:
            return data[start : start + number]
        return field.read_fixed(data, start, number)[0] if kind == FIXED else integer(kind, number)

    def _converted(self, field: Field, values: list[Any]) -> list[Any]:
        if field.kind == STRING and bytes in set(map(type, values)):
            values = [self.not_utf8(each) if type(each) is bytes else each for each in values]
        return values if field.convert is None else list(map(field.convert, values))

    def _packed(
        self, field: Field, data: bytes, record: int, position: int, end: int, level: int
    ) -> Any:
        values: list[Any] = []
        if field.kind == FIXED:
            values += field.read_fixed(data, position, end - position)
        elif end - position >= LONG_RUN:
            values = upb.value_of(_only(field, data[record:end]), field.descriptor)[:]
        else:
            while position < end:
                number, position = read_varint(data, position)
                values.append(integer(field.kind, number))
        return self.array(self._converted(field, values), level)

    def _list(
        self, field: Field, data: bytes, first: int, end: int, depth: int, level: int
    ) -> tuple[Any, int]:
        """The run of records that begins at `first`, and the position after it."""
        items: list[Any] = []
        position = first
        while position < end:
            tag, number, start, after = read_record(data, position)
            if tag != field.tag:
                break
            if len(items) == LONG_RUN and field.plan is None:
                raw = _only(field, data[first:end])
                items = self._converted(field, upb.value_of(raw, field.descriptor)[:])
                return self.array(items, level), first + len(upb.serialize(raw))
            try:
                value = self._value(field, data, number, start, depth, level + 1)
            except BAD_VALUE as error:
                raise in_item(error, len(items)) from None
            if value is not _UNKNOWN:
                items.append(value)
            position = after
        return self.array(items, level) if items else _UNKNOWN, position

    def _map(
        self, field: Field, data: bytes, first: int, end: int, depth: int, level: int
    ) -> tuple[Any, int]:
        """As `_list`, for a map's entries. They come out in the order of their keys."""
        if depth > _DEEPEST:
            raise TooDeepError
        assert field.entry is not None
        key_field, value_field = field.entry
        entries: dict[Any, Any] = {}
        position = first
        while position < end:
            tag, number, start, after = read_record(data, position)
            if tag != field.tag:
                break
            if len(entries) == LONG_RUN and value_field.plan is None:
                raw = _only(field, data[first:end])
                pairs = wire.map_items(raw, field.descriptor)
                values = self._converted(value_field, [pair[1] for pair in pairs])
                keys = map(self.map_key, [pair[0] for pair in pairs])
                members = dict(zip(keys, values, strict=True))
                return self.mapping(members, level), first + len(upb.serialize(raw))
            position = after
            key_tag, key_number, key_start, start = read_record(data, start)
            if key_tag != key_field.tag or start == after:
                continue
            tag, number, start, stop = read_record(data, start)
            if tag != value_field.tag or stop != after:
                continue
            key = _key(key_field, data, key_number, key_start)
            try:
                value = self._value(value_field, data, number, start, depth, level + 1)
            except BAD_VALUE as error:
                raise in_item(error, key) from None
            if value is not _UNKNOWN:
                entries[key] = value
        if not entries:
            return _UNKNOWN, position
        members = {self.map_key(key): entries[key] for key in _in_order(entries)}
        return self.mapping(members, level), position


PLAIN: Final = Writer()


def wire_format(raw: Any) -> bytes:
    """The message's bytes, in which every record of a known extension is well formed."""
    data: bytes = upb.serialize(raw)
    if not is_extendable(upb.descriptor_of(raw)):
        return data
    # An extension that loaded after the message was parsed is still bytes that nothing checked.
    try:
        checked = upb.parse(type(raw), data)
    except DecodeError:
        upb.discard_unknown(checked := upb.deep_copy(raw, None))
    data = upb.serialize(checked)
    return data


def _key(field: Field, data: bytes, number: int, start: int) -> Any:
    key = PLAIN._scalar(field, data, number, start)
    return bool(key) if field.is_bool else key


def _in_order(entries: dict[Any, Any]) -> list[Any]:
    try:
        return sorted(entries)
    except TypeError:  # keys that are not UTF-8 are bytes, and come last
        return sorted(entries, key=lambda key: (type(key) is bytes, key))


def _only(field: Field, records: bytes) -> Any:
    """A raw message with what these records hold for the field, and nothing else."""
    parent: Any = field.descriptor.containing_type
    raw = upb.parse(GetMessageClass(parent), records)
    for other, _ in upb.list_fields(raw):
        if other is not field.descriptor:
            upb.clear_field(raw, other)
    upb.discard_unknown(raw)
    return raw


def _as_plain_record(data: bytes, start: int, end: int) -> tuple[int, int, int]:
    """The tag, size and start of a message set's item, which is its number and then its bytes."""
    if start < end:
        number_tag, number, _, position = read_record(data, start)
        if number_tag == 2 << 3 and position < end:
            tag, size, start, _ = read_record(data, position)
            if tag == 3 << 3 | LENGTH_DELIMITED:
                return number << 3 | LENGTH_DELIMITED, size, start
    return 0, 0, 0
