"""The one walk over a message's wire format, from which JSON, dicts and Python values are made.

upb serializes a message many times faster than it hands its fields to Python. It writes the fields
in order of number, each list or map in one run, then the extensions, and then the unknown fields.
An unknown field can carry a known tag: a closed enum's other numbers, and a map's entry that has
more than a key and a value.

`depth` counts messages and map entries, as upb's parser does. `level` counts the objects and
arrays around a value, by which JSON is indented.

Interpreted, a call costs as much as reading a record. So the loops read the usual case themselves,
a varint of one byte (below 0x80), and leave every other to a function that could read both.
"""

from typing import Any, Final

from google.protobuf.message import DecodeError

from .._upb import upb, wire
from .._upb.nesting import READ_DEPTH
from .errors import BAD_VALUE, TooDeepError, in_field, in_item
from .output import Field, Output, Plan
from .records import (
    BYTES,
    FIXED,
    LENGTH_DELIMITED,
    LONG_RUN,
    START_GROUP,
    STRING,
    ZIGZAG,
    integer,
    read_integers,
    read_record,
    read_varint,
)
from .schema import is_extendable

_DEEPEST: Final[int] = READ_DEPTH
_MESSAGE_SET_ITEM: Final = 1 << 3 | START_GROUP
_UNKNOWN: Final = object()
"""The output for records that are unknown fields, although they have a known tag."""


class Writer(Output):
    """Each method for a kind of field gives its output, and the position after its records."""

    def write(self, raw: Any, members: dict[str, Any], depth: int, level: int) -> Any:
        """The output for a raw message, whose fields follow the given members."""
        plan, data = self.plan(type(raw).DESCRIPTOR), _wire_format(raw)
        return self._walk(plan, members, data, 0, len(data), depth, level)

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
        """The output for one message."""
        if depth > _DEEPEST:
            raise TooDeepError
        if plan.is_message_set:
            data = _as_plain_records(data, position, end)
            position, end = 0, len(data)
        while position < end:
            field, start = plan.short_fields[data[position]], position + 1
            if field is None:
                tag, start = read_varint(data, position)
                field = plan.fields.get(tag) or self.find_field(plan, tag)
                if field is None:
                    position = read_record(data, position)[3]
                    continue

            value: Any
            number = data[start]
            try:
                if field.is_repeated:
                    inner = level + field.levels
                    if field.is_map:
                        value, position = self._map(field, data, position, end, depth + 1, inner)
                    elif field.plan is not None:
                        value, position = self._messages(field, data, position, end, depth, inner)
                    elif field.is_packed:
                        value, position = self._packed(field, data, position, inner)
                    else:
                        value, position = self._scalars(field, data, position, end, inner)
                elif field.plan is not None:
                    if number < 0x80 and field.wire_type == LENGTH_DELIMITED:
                        size, start, position = number, start + 1, start + 1 + number
                    else:
                        _, size, start, position = read_record(data, position)
                    inner = level + field.levels
                    value = self._walk(field.plan, {}, data, start, start + size, depth + 1, inner)
                elif number < 0x80 and field.is_utf8:
                    position = start + 1 + number
                    text = data[start + 1 : position].decode()
                    value = text if field.convert is None else field.convert(text)
                elif number < 0x80 and number in field.known:
                    value, position = field.known[number], start + 1
                else:
                    value, position = self._scalar(field, data, start)
            except BAD_VALUE as error:
                if plan.form:  # the fields of a well-known type have no names in the output
                    raise
                raise in_field(error, field.name, field.descriptor) from None
            if value is not _UNKNOWN:
                if plan.has_sole_field:
                    return value
                members[field.key] = value

        if plan.is_plain:
            return self.mapping(members, level)
        if plan.has_extensions:
            members = _by_number(plan, members)
        return self.finish(plan, members, depth, level)

    def _scalar(self, field: Field, data: bytes, start: int) -> tuple[Any, int]:
        """`start` is where the tag ends."""
        value: Any
        kind = field.kind
        if kind == FIXED:
            value, end = field.one_fixed.unpack_from(data, start)[0], start + field.fixed_size
        else:
            number, end = data[start], start + 1
            if number > 0x7F:
                number, end = read_varint(data, start)
            if kind == STRING:
                start, end = end, end + number
                try:
                    value = data[start:end].decode()
                except UnicodeDecodeError:
                    value = self.not_utf8(data[start:end])
            elif kind == BYTES:
                value, end = data[end : end + number], end + number
            elif number in field.known:
                return field.known[number], end
            elif field.is_closed:
                return _UNKNOWN, end
            elif kind == ZIGZAG or number > 0x3FFF_FFFF_FFFF_FFFF:
                value = integer(kind, number)
            else:
                value = number
        return value if field.convert is None else field.convert(value), end

    def _scalars(
        self, field: Field, data: bytes, position: int, end: int, level: int
    ) -> tuple[Any, int]:
        """A list that is not packed. upb reads the rest of a long one."""
        items: list[Any] = []
        while position < end:
            tag, start = data[position], position + 1
            if tag > 0x7F:
                tag, start = read_varint(data, position)
            if tag != field.tag:
                break
            if len(items) == LONG_RUN:
                raw, position = _rest_of_run(field, data, position, end)
                items += self._converted(field, upb.value_of(raw, field.descriptor)[:])
                break
            if field.is_utf8 and (size := data[start]) < 0x80:
                position = start + 1 + size
                text = data[start + 1 : position].decode()
                items.append(text if field.convert is None else field.convert(text))
            else:
                value, position = self._scalar(field, data, start)
                if value is not _UNKNOWN:
                    items.append(value)
        if not items:
            return _UNKNOWN, position
        return self.array(items, level) if field.is_output else items, position

    def _packed(self, field: Field, data: bytes, record: int, level: int) -> tuple[Any, int]:
        _, size, position, end = read_record(data, record)
        values: list[Any] = []
        if field.kind == FIXED:
            values += field.read_fixed(data, position, size)
        elif size > LONG_RUN:
            raw = upb.parse(field.parent_class, data[record:end])
            values = upb.value_of(raw, field.descriptor)[:]
            if field.convert is bool:  # which they are already
                return self.array(values, level), end
        else:
            values = read_integers(field.kind, data[position:end])
        return self.array(self._converted(field, values), level), end

    def _messages(
        self, field: Field, data: bytes, position: int, end: int, depth: int, level: int
    ) -> tuple[Any, int]:
        assert field.plan is not None
        items: list[Any] = []
        while position < end:
            tag, size, start = data[position], data[position + 1], position + 2
            if size < 0x80 and tag & 0x87 == LENGTH_DELIMITED:
                after = start + size
            else:
                tag, size, start, after = read_record(data, position)
            if tag != field.tag:
                break
            try:
                item = self._walk(field.plan, {}, data, start, start + size, depth + 1, level + 1)
            except BAD_VALUE as error:
                raise in_item(error, len(items)) from None
            items.append(item)
            position = after
        return self.array(items, level), position

    def _map(
        self, field: Field, data: bytes, position: int, end: int, depth: int, level: int
    ) -> tuple[Any, int]:
        """An entry is an unknown field unless it is just a key and then a value."""
        if depth > _DEEPEST:
            raise TooDeepError
        assert field.entry is not None
        key_field, value_field = field.entry
        plan = value_field.plan
        found: dict[Any, Any] = {}
        first = position
        while position < end:
            tag, size, start = data[position], data[position + 1], position + 2
            if size < 0x80 and tag & 0x87 == LENGTH_DELIMITED:
                after = start + size
            else:
                tag, size, start, after = read_record(data, position)
            if tag != field.tag:
                break
            if plan is None and len(found) == LONG_RUN:
                return self._long_map(field, data, first, end, level)
            position = after
            if start == after or data[start] != key_field.tag:
                continue
            key, start = self._scalar(key_field, data, start + 1)
            if start == after or data[start] != value_field.tag:
                continue
            if plan is None:
                value, stop = self._scalar(value_field, data, start + 1)
                if stop == after and value is not _UNKNOWN:
                    found[key] = value
            else:
                size, start = data[start + 1], start + 2
                if size > 0x7F:
                    size, start = read_varint(data, start - 1)
                try:
                    if start + size == after:
                        found[key] = self._walk(plan, {}, data, start, after, depth + 1, level + 1)
                except BAD_VALUE as error:
                    raise in_item(error, key) from None
        if not found:
            return _UNKNOWN, position
        entries, convert = {}, field.convert_key
        for key in _sorted_keys(found):
            entries[key if convert is None else convert(key)] = found[key]
        return self.mapping(entries, level), position

    def _long_map(
        self, field: Field, data: bytes, first: int, end: int, level: int
    ) -> tuple[Any, int]:
        """A map of scalars, read by upb."""
        assert field.entry is not None
        raw, after = _rest_of_run(field, data, first, end)
        pairs = wire.map_items(raw, field.descriptor)
        keys = self._converted(field.entry[0], [pair[0] for pair in pairs])
        if field.convert_key is not None:
            keys = list(map(field.convert_key, keys))
        values = self._converted(field.entry[1], [pair[1] for pair in pairs])
        return self.mapping(dict(zip(keys, values, strict=True)), level), after

    def _converted(self, field: Field, values: list[Any]) -> list[Any]:
        """The output for scalars as upb gives them. A string that is not UTF-8 comes as bytes."""
        if field.kind == STRING and not field.is_utf8:
            values = [self.not_utf8(each) if type(each) is bytes else each for each in values]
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


def _by_number(plan: Plan, members: dict[str, Any]) -> dict[str, Any]:
    """upb writes extensions after the fields, and in no order."""
    return {key: members[key] for key in sorted(members, key=lambda k: plan.numbers.get(k, 0))}


def _sorted_keys(entries: dict[Any, Any]) -> list[Any]:
    try:
        return sorted(entries)
    except TypeError:  # keys that are not UTF-8 are bytes, and come last
        return sorted(entries, key=lambda key: (type(key) is bytes, key))


def _rest_of_run(field: Field, data: bytes, start: int, end: int) -> tuple[Any, int]:
    """A raw message with the field's values from `start` on, and the position after them."""
    raw = upb.parse(field.parent_class, data[start:end])
    for other, _ in upb.list_fields(raw):
        if other is not field.descriptor:
            upb.clear_field(raw, other)
    upb.discard_unknown(raw)
    return raw, start + len(upb.serialize(raw))


def _as_plain_records(data: bytes, position: int, end: int) -> bytes:
    """A message set as ordinary fields. Each of its items is a field's number, then its bytes."""
    records: list[bytes] = []
    while position < end:
        tag, size, start, position = read_record(data, position)
        if tag == _MESSAGE_SET_ITEM and size and data[start] == 2 << 3:
            number, after = read_varint(data, start + 1)
            if data[after] == 3 << 3 | LENGTH_DELIMITED:
                _, size, start, _ = read_record(data, after)
                records.append(wire.record(number, data[start : start + size]))
    return b"".join(records)
