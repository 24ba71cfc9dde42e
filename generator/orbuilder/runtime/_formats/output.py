"""What `from_wire` asks of an output, and what it remembers of each message type and field."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._upb import upb
from .records import LENGTH_DELIMITED, MESSAGE, WireField
from .schema import is_message_set, own_form

Convert: TypeAlias = Callable[[Any], Any] | None
"""Gives a scalar its form in the output. `None` leaves it as it is."""


class Plan:
    """What one output knows of a message type. A field is added when its tag is first met."""

    def __init__(self, descriptor: Descriptor, output: "Output") -> None:
        self.descriptor = descriptor
        self.form: str = own_form(descriptor) if output.has_form(own_form(descriptor)) else ""
        self.has_sole_field = self.form in ("wrapper", "Value", "Struct", "ListValue")
        """Whether it is written as the value of one field."""
        self.is_entry: bool = descriptor.GetOptions().map_entry
        self.is_message_set: bool = is_message_set(descriptor)
        self.has_extensions = bool(descriptor.extension_ranges)
        self.is_plain = not (self.form or self.has_extensions or output.writes_defaults)
        """Whether its members need nothing but to be enclosed."""
        self.fields: dict[int, Field] = {}
        self.short_fields: list[Field | None] = [None] * 256
        """Those whose tag is one byte, by that byte."""
        self.numbers: dict[str, int] = {}
        """The number of each field, by its key."""
        self.implicit_fields: list[Field] | None = None


class Field(WireField):
    def __init__(self, descriptor: FieldDescriptor, parent: Plan, output: "Output") -> None:
        super().__init__(descriptor)
        self.is_packed = False
        self.name: str = (
            f"[{descriptor.full_name}]" if descriptor.is_extension else output.name(descriptor)
        )
        self.plan = output.plan(descriptor.message_type) if descriptor.message_type else None
        entry = upb.map_entry(descriptor)
        self.entry: tuple[Field, Field] | None = None
        if entry and self.plan:
            self.entry = Field(entry[0], self.plan, output), Field(entry[1], self.plan, output)
        self.convert_key = output.key_converter(entry[0]) if entry else None

        # A map's key and the parts of a time or an Any are not output themselves.
        is_part = parent.form != "" and not parent.has_sole_field
        is_part = is_part or (parent.is_entry and descriptor.number == 1)
        self.key: str = descriptor.name if is_part else output.key(self.name)
        self.is_output = not is_part
        self.convert: Convert = None
        if descriptor.message_type is None:
            self.convert = _as_upb(descriptor) if is_part else output.converter(descriptor)
        self.levels = int(not parent.has_sole_field)
        """How many objects lie between the parent and the field's value."""

        enum = descriptor.enum_type
        self.is_closed: bool = enum is not None and enum.is_closed
        numbers = enum.values_by_number if enum else ()
        self.known = {n % 2**64: self.convert(n) if self.convert else n for n in numbers}
        """The output for each value of an enum, by its varint."""


class Output:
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
        """The output for a type that is not plain, unless it has a sole field that is set."""
        raise NotImplementedError

    def plan(self, descriptor: Descriptor) -> Plan:
        plan = self._plans.get(descriptor)
        if plan is None:
            plan = self._plans.setdefault(descriptor, Plan(descriptor, self))
        return plan

    def find_field(self, plan: Plan, tag: int) -> Field | None:
        """The field of a tag that the plan lacks so far, or `None` if it is an unknown field's."""
        parent, number = plan.descriptor, tag >> 3
        descriptor = parent.fields_by_number.get(number) or _find_extension(parent, number)
        if descriptor is None:
            return None
        field = Field(descriptor, plan, self)
        if tag != field.tag:
            if not field.is_repeated or field.kind == MESSAGE or tag & 7 != LENGTH_DELIMITED:
                return None
            field.is_packed = True
        plan.numbers[field.key] = number
        plan.fields[tag] = field
        if tag < 0x80:
            plan.short_fields[tag] = field
        return field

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


def _as_upb(field: FieldDescriptor) -> Convert:
    return bool if field.type == FieldDescriptor.TYPE_BOOL else None


def _find_extension(parent: Descriptor, number: int) -> Any:
    if any(low <= number < high for low, high in parent.extension_ranges):
        with suppress(KeyError):
            return parent.file.pool.FindExtensionByNumber(parent, number)
    return None
