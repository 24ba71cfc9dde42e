"""The handlers of fields that hold one value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from google.protobuf.descriptor import FieldDescriptor, OneofDescriptor

from .._registry.pools import SchemaFile
from .._upb import nesting, upb
from .._upb.upb import Raw, copy_from, new
from . import checks, merging
from .handler import LARGE, Builder, MessageValues, Owner, ScalarValues, Self_, Value

View = TypeVar("View")

_CHECKED_BY_UPB: dict[checks.Check, type] = {
    **dict.fromkeys(checks.INTEGERS, int),
    checks.binary: bytes,
    checks.boolean: bool,
    checks.real: float,
    checks.string: str,
}
"""For a value of exactly this type, upb makes the same check, and that saves a call."""


class Scalar(ScalarValues[Value]):
    """A number, bool, string, bytes or enum."""

    numbers: Scalar[int]
    utf8: Scalar[bytes]

    def _set_value_type(self, value: FieldDescriptor, file: SchemaFile) -> None:
        super()._set_value_type(value, file)
        self._upb_checks = None if value.is_extension else _CHECKED_BY_UPB.get(self._check)

    def has(self, owner: Owner) -> bool:
        """As in Java, a field without presence counts as set when it is not the default."""
        if self.field.has_presence:
            return self._has(owner._orb_raw, self._name)
        return not upb.is_zero(self._read(owner._orb_raw, self._name))

    def get(self, owner: Owner) -> Value:
        value: Value = self._read(owner._orb_raw, self._name)
        convert = self._convert
        return value if convert is None else convert(value)

    def find(self, owner: Owner) -> Value | None:
        """The value, or `None` if the field is not set."""
        return self.get(owner) if self._has(owner._orb_raw, self._name) else None

    def set(self, owner: Self_, value: Value) -> Self_:
        target: Owner = owner
        if type(value) is self._upb_checks:
            try:
                setattr(target._orb_raw, self._name, value)
                return owner
            except ValueError:
                pass  # our check says what is wrong, and keeps a secret out of it
        self._write(target._orb_raw, self._name, self._check(value, self.label))
        return owner

    def is_large(self, raw: Raw) -> bool:
        value = self._read(raw, self._name)
        return isinstance(value, (str, bytes)) and len(value) > LARGE


class SubMessage(MessageValues[Value, Builder], Generic[Value, View, Builder]):
    """A message or a group."""

    def _set_value_type(self, value: FieldDescriptor, file: SchemaFile) -> None:
        super()._set_value_type(value, file)
        self._default: Value = self.cls.get_default_instance()

    def has(self, owner: Owner) -> bool:
        return self._has(owner._orb_raw, self._name)

    def get(self, owner: Owner) -> Value:
        """The message, or the default instance. One in a builder is copied out."""
        parent = owner._orb_raw
        if not self._has(parent, self._name):
            return self._default
        raw = self._read(parent, self._name)
        message = new(self.cls)
        message._orb_raw = raw if owner._orb_frozen else upb.deep_copy(raw, None)
        found: Value = message
        return found

    def find(self, owner: Owner) -> Value | None:
        """The message, or `None` if the field is not set."""
        found = self.get(owner)
        return None if found is self._default else found

    def view(self, owner: Owner) -> View:
        """The message, or for a builder a view that reads whatever the field holds at the time."""
        default: Any = self._default

        def current() -> Raw:
            # upb's stand-in for an unset message is not read, as holding it can set the field.
            return self._read(owner._orb_raw, self._name) if self.has(owner) else default._orb_raw

        view: Any = self.get(owner) if owner._orb_frozen else self.cls._orb_live_view(current)
        typed: View = view
        return typed

    def set(self, owner: Self_, value: object) -> Self_:
        target: Owner = owner
        raw, parent = self._checked(owner, value), target._orb_raw
        self._clear(parent, self._name)
        copy_from(self._read(parent, self._name), raw)
        return owner

    def merge(self, owner: Self_, value: View) -> Self_:
        target: Owner = owner
        raw = checks.raw_of(value, self.label, self.cls)
        nesting.require_readable(target._orb_path + self._steps, raw)
        merging.merge(self._read(target._orb_raw, self._name), raw)
        return owner

    def builder(self, owner: Owner) -> Builder:
        builder = self._new_builder(owner)
        builder._orb_raw = raw = self._read(owner._orb_raw, self._name)
        upb.mark_present(raw)
        result: Builder = builder
        return result

    def is_large(self, raw: Raw) -> bool:
        return self._has(raw, self._name) and self._size(self._read(raw, self._name)) > LARGE


Case = TypeVar("Case")


class Oneof(Generic[Value]):
    """A oneof. Its value is the name and the value of the field that is set."""

    is_optional = True

    def __init__(self, oneof: OneofDescriptor, label: str, handler: Callable[[str], Any]) -> None:
        """`handler` gives that of a field, by its name."""
        self.oneof, self.label = oneof.name, label
        self._members = [field.name for field in oneof.fields]
        self._handler = handler

    def _chosen(self, raw: Raw) -> Any:
        """The handler of the field that is set, or `None`."""
        name = upb.which(raw, self.oneof)
        return name and self._handler(name)

    def get(self, owner: Owner) -> Value | None:
        chosen = self._chosen(owner._orb_raw)
        pair: Any = chosen and (chosen.field.name, chosen.get(owner))
        typed: Value | None = pair
        return typed

    find = get

    def case(self, owner: Owner, cases: type[Case]) -> Case:
        """The member of the oneof's case enum that stands for the field which is set."""
        name = upb.which(owner._orb_raw, self.oneof)
        enum: Any = cases
        case: Case = enum._orb_by_number[self._handler(name).field.number if name else 0]
        return case

    def _member(self, pair: Any) -> Any:
        if not isinstance(pair, tuple) or len(pair) != 2 or not isinstance(pair[0], str):
            raise checks.wrong_type(self.label, "a field's name and its value, as a tuple", pair)
        if pair[0] not in self._members:
            raise ValueError(f"{self.label}: the name must be one of {', '.join(self._members)}")
        return self._handler(pair[0])

    def set(self, owner: Owner, pair: Any) -> None:
        self._member(pair).set(owner, pair[1])

    def choose(self, owner: Owner, pair: Any) -> None:
        self._member(pair).choose(owner, pair[1])

    def clear(self, owner: Self_) -> Self_:
        target: Owner = owner
        upb.clear(target._orb_raw, self.oneof)
        return owner

    def is_large(self, raw: Raw) -> bool:
        chosen = self._chosen(raw)
        return bool(chosen and chosen.is_large(raw))
