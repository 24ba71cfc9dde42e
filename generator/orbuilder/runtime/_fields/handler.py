"""The base of the handlers. One handler serves one field, in every message of its type.

Accessors, constructors, `replace`, reflection and extensions all call it, with the message, builder
or view that they work on, which is called the owner. Values are checked before anything is stored,
so a mutator that fails has changed nothing.

Sub-builders need no tracking. Each wraps a raw message that is present in its parent, and upb lets
go of such a message when its field is cleared or displaced. So whatever replaces a message first
removes the old one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from .._registry.pools import SchemaFile
from .._registry.secrets import is_secret
from .._upb import extension_access, invalid_utf8, nesting, upb, wire
from .._upb.upb import Raw, new
from . import checks

Owner: TypeAlias = Any
"""A message, builder or view. It may be of another package's copy of this runtime."""

Self_ = TypeVar("Self_")
"""The builder that a mutator is given, and returns."""

Value = TypeVar("Value")
Builder = TypeVar("Builder")

LARGE = 1024
"""In bytes. `replace` frees what it displaces if that is more."""


class Handler:
    """What every field has: a way to reach its value in a raw message."""

    def __init__(self, field: FieldDescriptor, label: str, file: SchemaFile) -> None:
        """`label` names the field in errors, and `file` finds the classes of its values."""
        self.field = field
        self.label = label + checks.SECRET_MARK if is_secret(field) else label
        self.oneof = field.containing_oneof and field.containing_oneof.name
        self.is_optional = field.has_presence and not field.is_required
        """Whether `None`, as a keyword's value, means unset."""
        self._name: Any = field if field.is_extension else field.name
        self._read: Callable[[Raw, Any], Raw] = getattr
        self._write: Callable[[Raw, Any, Any], None] = setattr
        self._has: Callable[[Raw, Any], bool] = upb.has
        self._clear: Callable[[Raw, Any], None] = upb.clear
        if field.is_extension:
            self._read, self._write = extension_access.read, extension_access.write
            self._has, self._clear = extension_access.has, extension_access.clear
        entry = upb.map_entry(field)
        self._steps: nesting.Path = (field, entry[1]) if entry else (field,)
        self._set_value_type(self._steps[-1], file)

    def _set_value_type(self, value: FieldDescriptor, file: SchemaFile) -> None:
        raise NotImplementedError

    def get(self, owner: Owner) -> Any:
        raise NotImplementedError

    def set(self, owner: Self_, value: Any) -> Self_:
        raise NotImplementedError

    def is_large(self, raw: Raw) -> bool:
        """Whether the field's value may take more than `LARGE` bytes."""
        raise NotImplementedError

    def clear(self, owner: Self_) -> Self_:
        target: Owner = owner
        self._clear(target._orb_raw, self._name)
        return owner

    def choose(self, owner: Owner, value: Any) -> None:
        """`set`, for a constructor's keyword in a oneof: no earlier one may have set the oneof."""
        oneof: Any = self.oneof
        if taken := upb.which(owner._orb_raw, oneof):
            raise checks.both_in_oneof(type(owner), oneof, taken, self.field.name)
        self.set(owner, value)


class ScalarValues(Handler, Generic[Value]):
    """A field whose values are numbers, bools, strings, bytes or the members of an enum."""

    _upb_checks: type | None
    """The type of value that a singular field stores without a check of ours."""

    def _set_value_type(self, value: FieldDescriptor, file: SchemaFile) -> None:
        self._check: checks.Check
        self._convert: Callable[[Raw], Value] | None = None
        if value.enum_type:
            enum = file.resolve(value.enum_type)
            self._check, self._convert = checks.enum_check(enum), enum._orb_by_number.__getitem__
        else:
            self._check = checks.scalar_check(value)
            if wire.may_be_invalid_utf8(value):
                as_text: Any = invalid_utf8.text
                self._convert = as_text

    def _as(self, check: checks.Check, convert: Callable[[Raw], Any] | None) -> Any:
        """A handler of the same field, whose values are given and returned in another form."""
        other = copy(self)
        other._check, other._convert, other._upb_checks = check, convert, None
        return other

    @cached_property
    def numbers(self) -> Any:
        """For an open enum: the handler of its numbers, known or not."""
        return self._as(checks.int32, None)

    @cached_property
    def utf8(self) -> Any:
        """For a string: the handler of its bytes."""
        return self._as(checks.decoded, invalid_utf8.utf8)

    @staticmethod
    def _size(value: Raw) -> int:
        return len(value) if isinstance(value, str | bytes) else 8


class MessageValues(Handler, Generic[Value, Builder]):
    """A field whose values are messages."""

    def _set_value_type(self, value: FieldDescriptor, file: SchemaFile) -> None:
        self.cls: Any = file.resolve(value.message_type)
        self._builder_class = self.cls.Builder
        self._wrap: Callable[[Raw], Value] = self.cls._orb_wrap
        self._wrap_copy: Callable[[Raw], Value] = self.cls._orb_wrap_copy
        self._room = nesting.READ_DEPTH - len(self._steps) - nesting.deepest(value.message_type)
        """The depth down to which an owner can take any message of this type."""

    def _checked(self, owner: Owner, value: Any) -> Raw:
        """The raw message to store."""
        cls = self.cls
        raw = value._orb_raw if type(value) is cls else checks.frozen_raw(value, self.label, cls)
        if len(owner._orb_path) > self._room:
            nesting.require_readable(owner._orb_path + self._steps, raw)
        return raw

    def _new_builder(self, owner: Owner) -> Any:
        """A sub-builder, whose raw message the caller sets."""
        builder = new(self._builder_class)
        builder._orb_path = path = owner._orb_path + self._steps
        if len(path) > nesting.READ_DEPTH:
            raise nesting.too_deep()
        return builder

    def builder(self, owner: Owner, *place: Any) -> Builder:
        """The sub-builder of the field, or of the item or entry at `place`."""
        raise NotImplementedError

    def edit(self, owner: Self_, function: Callable[[Builder], object], *place: Any) -> Self_:
        """Call `function` with a sub-builder, and refuse a result that was meant to be stored."""
        if not callable(function):
            raise checks.wrong_type(self.label, "a function", function)
        inner = self.builder(owner, *place)
        result = function(inner)
        if result is not None and result is not owner and _is_replacement(result, inner):
            raise TypeError(
                f"{self.label}: the function must edit the builder that it is given, but it "
                f"returned another {type(result).__qualname__}; to store that, use the setter"
            )
        return owner

    @staticmethod
    def _size(value: Raw) -> int:
        return len(upb.serialize(value))


def _is_replacement(result: Any, inner: Owner) -> bool:
    if hasattr(type(result), "_orb_message_class"):
        if type(result)._orb_raw_class is not inner._orb_raw_class:
            return bool(result._orb_frozen)
        if len(result._orb_path) > len(inner._orb_path):  # a sub-builder of the sub-builder
            return False
        raw = result._orb_raw
        return (
            raw is not inner._orb_raw and upb.as_class(raw, type(inner._orb_raw)) != inner._orb_raw
        )
    if inner._orb_descriptor.file.package == "google.protobuf":  # a Python value stands for it
        return not isinstance(result, tuple)  # several edits in one lambda
    return isinstance(result, Mapping) or checks.pb2_of(result) is not None
