"""A look through a message for what json_format and text_format would get wrong.

It enters only the fields whose types can hold such a thing, and for many types that is none.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Final, NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message

from .errors import MAX_DEPTH, TooDeepError
from .members import descriptor_of, hides_members, method, parse
from .mirror import Needs
from .schema import ANY, class_of, file_of, find_payload, is_map_entry, may_hold_invalid_utf8
from .utf8 import map_entries

_ALWAYS: Final = MAX_DEPTH + 1
_TALLEST_MEASURED: Final = 32


class Survey:
    """The findings for one message. Making it raises TooDeepError past the nesting limit."""

    __slots__ = ("has_any", "invalid_utf8", "needs", "opaque")

    def __init__(self, raw: Message) -> None:
        self.needs = Needs()
        self.invalid_utf8 = False
        self.has_any = False
        self.opaque: dict[tuple[str, bytes], str] = {}
        """The URL and value of each Any that cannot be expanded, with the reason."""
        if _height(descriptor_of(type(raw))) > MAX_DEPTH:
            self._message(raw, 0)

    def _message(self, raw: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TooDeepError
        list_fields, hides, is_any, steps = _plans.get(type(raw)) or _plan(type(raw))
        if hides:
            self.needs.aliases = True
        if is_any:
            self._any(raw, depth)
        room = MAX_DEPTH - depth
        for field, value in list_fields(raw):
            step = steps.get(field)
            if step is None:
                self.needs.files.add(file_of(field))
                step = _step(field)
            height, visit = step
            if height > room and type(value) is not str:
                visit(self, raw, field, value, depth)

    def _child(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        self._message(value, depth + 1)

    def _children(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        for child in value:
            self._message(child, depth + 1)

    def _string(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        if type(value) is bytes:
            self.invalid_utf8 = True

    def _strings(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        if bytes in map(type, value):
            self.invalid_utf8 = True

    def _message_map(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        keys = list(value)
        if bytes in map(type, keys):
            self.needs.bytewise = True
            self._children(raw, field, map_entries(raw, field), depth)
        else:
            for key in keys:
                self._message(value[key], depth + 2)

    def _scalar_map(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        if depth >= MAX_DEPTH:
            raise TooDeepError
        if bytes in map(type, value):
            self.invalid_utf8 = self.needs.bytewise = True

    def _string_map(self, raw: Message, field: FieldDescriptor, value: Any, depth: int) -> None:
        self._scalar_map(raw, field, value, depth)
        if not self.needs.bytewise and bytes in map(type, value.values()):
            self.invalid_utf8 = self.needs.bytewise = True

    def _any(self, raw: Any, depth: int) -> None:
        self.has_any = True
        url, data = raw.type_url, raw.value
        payload_type = find_payload(descriptor_of(type(raw)), url)
        if payload_type is None:
            if url or data:
                self.opaque[url, data] = "its type is not loaded; import the type's module"
            return
        self.needs.files.add(payload_type.file)
        try:
            payload = parse(class_of(payload_type), data)
            self._message(payload, depth + 1)
        except (DecodeError, TooDeepError) as error:
            self.opaque[url, data] = str(error)
        else:
            if not method(type(payload), "IsInitialized")(payload):
                self.opaque[url, data] = "it lacks required fields"


class _Step(NamedTuple):
    height: int
    visit: Callable[[Survey, Message, FieldDescriptor, Any, int], None]


class _Plan(NamedTuple):
    list_fields: Callable[[Message], list[tuple[FieldDescriptor, Any]]]
    hides: bool
    is_any: bool
    steps: dict[FieldDescriptor, _Step]


_plans: Final[dict[type[Message], _Plan]] = {}


def _plan(raw_class: type[Message]) -> _Plan:
    descriptor = descriptor_of(raw_class)
    _plans[raw_class] = _Plan(
        method(raw_class, "ListFields"),
        hides_members(descriptor),
        descriptor.full_name == ANY,
        {field: _step(field) for field in descriptor.fields},
    )
    return _plans[raw_class]


def _step(field: FieldDescriptor) -> _Step:
    height = _field_height(field, 0)
    if field.message_type is None:
        return _Step(height, Survey._strings if field.is_repeated else Survey._string)
    if not is_map_entry(field.message_type):
        return _Step(height, Survey._children if field.is_repeated else Survey._child)
    value = field.message_type.fields_by_name["value"]
    if value.message_type is not None:
        return _Step(height, Survey._message_map)
    is_string = value.type == FieldDescriptor.TYPE_STRING
    return _Step(height, Survey._string_map if is_string else Survey._scalar_map)


_heights: Final[dict[Descriptor, int]] = {}


def _height(descriptor: Descriptor, level: int = 0) -> int:
    """The most levels that a type can hold, or more than the limit if it must always be entered."""
    if descriptor not in _heights:
        # Too high is always safe, and it is the right answer for a type that contains itself.
        _heights[descriptor] = _ALWAYS
        if not _is_troublesome(descriptor) and level <= _TALLEST_MEASURED:
            heights = [_field_height(field, level) for field in descriptor.fields]
            _heights[descriptor] = max(heights, default=0)
    return _heights[descriptor]


def _field_height(field: FieldDescriptor, level: int) -> int:
    if field.message_type is not None:
        return 1 + _height(field.message_type, level + 1)
    return _ALWAYS if _is_unchecked_string(field) else 0


def _is_troublesome(descriptor: Descriptor) -> bool:
    return descriptor.is_extendable or descriptor.full_name == ANY or hides_members(descriptor)


def _is_unchecked_string(field: FieldDescriptor) -> bool:
    return field.type == FieldDescriptor.TYPE_STRING and may_hold_invalid_utf8(file_of(field))


@cache
def only_depth_matters(root: Descriptor) -> bool:
    """Whether too deep a nesting is all that a survey of this type could find."""
    reached, seen = [root], {root}
    for descriptor in reached:
        if _is_troublesome(descriptor) or any(map(_is_unchecked_string, descriptor.fields)):
            return False
        for field in descriptor.fields:
            if field.message_type is not None and field.message_type not in seen:
                seen.add(field.message_type)
                reached.append(field.message_type)
    return True


def check_depth(raw: Message) -> None:
    """A quicker survey for such a type. upb crashes on a message tens of thousands deep."""
    if _height(descriptor_of(type(raw))) > MAX_DEPTH:
        try:
            raw.FromString(raw.SerializePartialToString())
        except DecodeError:
            raise TooDeepError from None
