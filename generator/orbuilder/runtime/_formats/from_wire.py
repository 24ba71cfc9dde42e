"""The one walk over a message's wire format, from which JSON, dicts and Python values are made.

upb serializes a message many times faster than it hands its fields to Python. It writes the fields
in order of number, each list or map in one run, then the extensions, and then the unknown fields.
An unknown field can carry a known tag: a closed enum's other numbers, and a map's entry that has
more than a key and a value.

`depth` counts messages and map entries, as upb's parser does. `level` counts the objects and
arrays around a value, by which JSON is indented.
"""

from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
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
    VARINT,
    ZIGZAG,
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
_NO_ITEMS: Final[list[Any]] = []
_KEY: Final = itemgetter("key")


class Plan:
    """What one writer knows of a message type. A field is added when its tag is first met."""

    def __init__(self, descriptor: Descriptor, writer: "Writer") -> None:
        self.descriptor = descriptor
        self.form: str = own_form(descriptor) if writer.has_form(own_form(descriptor)) else ""
        self.has_sole_field = self.form in ("wrapper", "Value", "Struct", "ListValue")
        """Whether it is written as the value of one field."""
        self.is_entry: bool = descriptor.GetOptions().map_entry
        self.is_message_set: bool = is_message_set(descriptor)
        self.has_extensions = bool(descriptor.extension_ranges)
        self.is_plain = not (self.form or self.has_extensions or writer.writes_defaults)
        """Whether its members need nothing but to be enclosed."""
        self.fields: dict[int, Field] = {}
        self.short_fields: list[Field | None] = [None] * 256
        """By tag, those whose tag is one byte and is followed by a varint."""
        self.numbers: dict[str, int] = {}
        """The number of each field, by its key."""
        self.implicit_fields: list[Field] | None = None


class Field(WireField):
    def __init__(self, descriptor: FieldDescriptor, parent: Plan, writer: "Writer") -> None:
        super().__init__(descriptor)
        self.is_sized = self.wire_type == LENGTH_DELIMITED
        self.is_packed = False
        self.starts_run = self.is_repeated
        self.name: str = (
            f"[{descriptor.full_name}]" if descriptor.is_extension else writer.name(descriptor)
        )
        self.plan = writer.plan(descriptor.message_type) if descriptor.message_type else None
        entry = upb.map_entry(descriptor)
        self.holds_messages = (entry[1] if entry else descriptor).message_type is not None
        self.convert_key = writer.key_converter(entry[0]) if entry else None

        # A map's key and the parts of a time or an Any are not output themselves.
        is_part = parent.form != "" and not parent.has_sole_field
        is_part = is_part or (parent.is_entry and descriptor.number == 1)
        self.key: str = descriptor.name if is_part or parent.is_entry else writer.key(self.name)
        self.is_output = not is_part
        self.convert: Convert = None
        if descriptor.message_type is None:
            self.convert = _as_upb(descriptor) if is_part else writer.converter(descriptor)
        self.levels = int(not (parent.is_entry or parent.has_sole_field)) + int(self.is_repeated)
        """How many objects and arrays lie between the parent and each value."""

        enum = descriptor.enum_type
        self.is_enum = enum is not None
        self.is_closed: bool = enum is not None and enum.is_closed
        numbers = enum.values_by_number if enum else ()
        self.known = {n % 2**64: self.convert(n) if self.convert else n for n in numbers}
        """The output for each value of an enum, by its varint."""


class Writer:
    """A subclass gives names, scalars, containers and the well-known types their form."""

    def __init__(self, writes_defaults: bool) -> None:
        self.writes_defaults = writes_defaults
        self._plans: dict[Descriptor, Plan] = {}

    def has_form(self, form: str) -> bool:
        """Whether this output gives that well-known type a form of its own."""
        return True

    def name(self, field: FieldDescriptor) -> str:
        """What the output and the path of an error call a field."""
        return str(field.name)

    def key(self, name: str) -> str:
        """A name as it stands among an object's members."""
        return name

    def converter(self, field: FieldDescriptor) -> Convert:
        return _as_upb(field)

    def key_converter(self, field: FieldDescriptor) -> Convert:
        """For a map's key, which comes as upb would give it."""
        return None

    def not_utf8(self, data: bytes) -> Any:
        """What stands for a string that is not UTF-8, which proto2 allows."""
        return data

    def array(self, items: list[Any], level: int) -> Any:
        return items

    def mapping(self, members: dict[Any, Any], level: int) -> Any:
        return members

    def finish(self, plan: Plan, members: dict[str, Any], depth: int, level: int) -> Any:
        """The output for a type that is not plain, from the members that are set."""
        raise NotImplementedError

    def plan(self, descriptor: Descriptor) -> Plan:
        plan = self._plans.get(descriptor)
        if plan is None:
            plan = self._plans.setdefault(descriptor, Plan(descriptor, self))
        return plan

    def implicit_fields(self, plan: Plan) -> list[Field]:
        """The fields without presence, which have a value even when the wire format lacks them."""
        if plan.implicit_fields is None:
            fields = [each for each in plan.descriptor.fields if not each.has_presence]
            plan.implicit_fields = [Field(each, plan, self) for each in fields]
        return plan.implicit_fields

    def default(self, field: Field) -> Any:
        if field.is_repeated:
            return self.mapping({}, 0) if field.is_map else self.array([], 0)
        value = field.descriptor.default_value
        return value if field.convert is None else field.convert(value)

    def write(self, raw: Any, members: dict[str, Any], depth: int, level: int) -> Any:
        """The output for a raw message, whose fields follow the given members."""
        data = _wire_format(raw)
        return self._walk(
            self.plan(type(raw).DESCRIPTOR), members, data, 0, len(data), depth, level
        )

    def _walk(
        self,
        plan: Plan,
        members: dict[str, Any],
        data: bytes,
        position: int,
        end: int,
        depth: int,
        level: int,
    ) -> Any:
        """The output for one message. A map's entry gives its members, or `None` if it is unknown.

        This is one long loop because, interpreted, a call for each record doubles the time.
        """
        if depth > _DEEPEST:
            raise TooDeepError
        run: Field | None = None  # the list or map whose `items` began at `first`
        items, first = _NO_ITEMS, position
        while position < end:
            record = position
            field, number = plan.short_fields[data[record]], data[record + 1]
            if field is not None and number < 0x80:
                start = record + 2
                position = start + number if field.is_sized else start
            else:
                tag, number, start, position = read_record(data, record)
                if plan.is_message_set and tag == _MESSAGE_SET_ITEM:
                    tag, number, start = _as_plain_record(data, start, start + number)
                field = plan.fields.get(tag) or self._find_field(plan, tag)
                if field is None:
                    if plan.is_entry:
                        return None
                    continue

            value: Any
            try:
                if field.plan is not None:
                    value = self._walk(
                        field.plan, {}, data, start, start + number, depth + 1, level + field.levels
                    )
                    if value is None and field.is_map:
                        continue
                elif field.is_packed:
                    value = self._packed(field, data, record, start, position, level)
                elif field.is_enum and number in field.known:
                    value = field.known[number]
                elif field.is_closed:
                    if plan.is_entry:
                        return None
                    continue
                else:
                    kind = field.kind
                    if kind == STRING:
                        try:
                            value = data[start:position].decode()
                        except UnicodeDecodeError:
                            value = self.not_utf8(data[start:position])
                    elif kind == FIXED:
                        value = field.one_fixed.unpack_from(data, start)[0]
                    elif kind == BYTES:
                        value = data[start:position]
                    elif kind == ZIGZAG or number > 0x3FFF_FFFF_FFFF_FFFF:
                        value = integer(kind, number)
                    else:
                        value = number
                    if field.convert is not None:
                        value = field.convert(value)
            except BAD_VALUE as error:
                raise _in_place(
                    error, plan, field, members, items if field is run else []
                ) from None

            if field is run:
                items.append(value)
                if len(items) > LONG_RUN and not field.holds_messages:
                    members[field.key], position = self._long_run(field, data, first, end, level)
                    run = None
                continue
            if run is not None:
                members[run.key], run = self._end_run(run, items, level), None
            if field.starts_run:
                run, items, first = field, [value], record
            else:
                members[field.key] = value

        if run is not None:
            members[run.key] = self._end_run(run, items, level)
        if plan.is_entry:
            return members if len(members) == 2 else None
        if plan.is_plain:
            return self.mapping(members, level)
        if plan.has_extensions:
            members = _by_number(plan, members)
        return self.finish(plan, members, depth, level)

    def _find_field(self, plan: Plan, tag: int) -> Field | None:
        parent, number = plan.descriptor, tag >> 3
        descriptor = parent.fields_by_number.get(number) or _find_extension(parent, number)
        if descriptor is None:
            return None
        field = Field(descriptor, plan, self)
        if tag != field.tag:
            if not field.is_repeated or field.kind == MESSAGE or tag & 7 != LENGTH_DELIMITED:
                return None
            field.is_packed, field.is_sized, field.starts_run = True, True, False
        plan.numbers[field.key] = number
        plan.fields[tag] = field
        if tag < 0x80 and tag & 7 in (VARINT, LENGTH_DELIMITED):
            plan.short_fields[tag] = field
        return field

    def _end_run(self, field: Field, items: list[Any], level: int) -> Any:
        level += field.levels - 1
        if not field.is_map:
            return self.array(items, level) if field.is_output else items
        try:
            items.sort(key=_KEY)
        except TypeError:  # keys that are not UTF-8 are bytes, and come last
            items.sort(key=lambda entry: (type(entry["key"]) is bytes, entry["key"]))
        entries, convert = {}, field.convert_key
        entry: dict[str, Any]
        for entry in items:
            entries[entry["key"] if convert is None else convert(entry["key"])] = entry["value"]
        return self.mapping(entries, level)

    def _packed(
        self, field: Field, data: bytes, record: int, position: int, end: int, level: int
    ) -> Any:
        values: list[Any] = []
        if field.kind == FIXED:
            values += field.read_fixed(data, position, end - position)
        elif end - position > LONG_RUN:
            values = upb.value_of(_only(field, data[record:end]), field.descriptor)[:]
            if field.convert is bool:  # which they are already
                return self.array(values, level + 1)
        else:
            while position < end:
                number, position = read_varint(data, position)
                values.append(integer(field.kind, number))
        return self.array(self._converted(field, values), level + 1)

    def _long_run(
        self, field: Field, data: bytes, first: int, end: int, level: int
    ) -> tuple[Any, int]:
        """A list or map of scalars that begins at `first`, read by upb, and the position after."""
        raw = _only(field, data[first:end])
        after = first + len(upb.serialize(raw))
        if field.plan is None:
            items = self._converted(field, upb.value_of(raw, field.descriptor)[:])
            return self._end_run(field, items, level), after
        pairs = wire.map_items(raw, field.descriptor)
        keys = self._decoded([pair[0] for pair in pairs])
        if field.convert_key is not None:
            keys = list(map(field.convert_key, keys))
        value_field = Field(field.plan.descriptor.fields_by_number[2], field.plan, self)
        values = self._converted(value_field, [pair[1] for pair in pairs])
        return self.mapping(dict(zip(keys, values, strict=True)), level + 1), after

    def _decoded(self, strings: list[Any]) -> list[Any]:
        """upb gives a string that is not UTF-8 as bytes."""
        if bytes not in set(map(type, strings)):
            return strings
        return [self.not_utf8(each) if type(each) is bytes else each for each in strings]

    def _converted(self, field: Field, values: list[Any]) -> list[Any]:
        if field.kind == STRING:
            values = self._decoded(values)
        return values if field.convert is None else list(map(field.convert, values))


def _wire_format(raw: Any) -> bytes:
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


def _as_upb(field: FieldDescriptor) -> Convert:
    return bool if field.type == FieldDescriptor.TYPE_BOOL else None


def _in_place(
    error: Exception, plan: Plan, field: Field, members: dict[str, Any], earlier: list[Any]
) -> Exception:
    """Add the steps from a message to the value that has failed."""
    if plan.is_entry:
        return in_item(error, members.get("key"))
    if field.is_repeated and not field.is_map:
        error = in_item(error, len(earlier))
    # The fields of a well-known type have no names in the output.
    return error if plan.form else in_field(error, field.name, field.descriptor)


def _by_number(plan: Plan, members: dict[str, Any]) -> dict[str, Any]:
    """upb writes extensions after the fields, and in no order."""
    return {key: members[key] for key in sorted(members, key=lambda k: plan.numbers.get(k, 0))}


def _find_extension(parent: Descriptor, number: int) -> Any:
    if any(low <= number < high for low, high in parent.extension_ranges):
        with suppress(KeyError):
            return parent.file.pool.FindExtensionByNumber(parent, number)
    return None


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
