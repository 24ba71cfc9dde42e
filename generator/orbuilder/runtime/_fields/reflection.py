"""Reading and editing a field that is known only at run time, by name or descriptor."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from google.protobuf.descriptor import EnumValueDescriptor, FieldDescriptor, OneofDescriptor
from google.protobuf.message_factory import GetMessageClass

from .._registry import extension_pools
from .._registry.secrets import is_secret
from .._upb import upb
from .._upb.upb import Raw
from ..spelling import SECRET_MARK
from . import checks, editing, reading
from .extensions import ExtensionBase
from .live import LiveExtension, LiveList
from .views import ConvertedList, ScalarList

if TYPE_CHECKING:
    from .._classes.view_base import MessageOrBuilder
    from .._linking.files import File


def find_oneof(owner: MessageOrBuilder, key: OneofDescriptor | str) -> str:
    descriptor = owner._orb_descriptor
    if not isinstance(key, str | OneofDescriptor):
        raise checks.wrong_type(descriptor.full_name, "a oneof's name or descriptor", key)
    name: str = key if isinstance(key, str) else key.name
    oneof = descriptor.oneofs_by_name.get(name)
    if oneof is None or not (isinstance(key, str) or key is oneof):
        raise ValueError(f"{descriptor.full_name} has no oneof {getattr(key, 'full_name', key)!r}")
    return name


class Field:
    """One field or extension of one message or builder."""

    __slots__ = ("_entry", "_file", "_is_number", "_label", "_owner", "_value", "descriptor")

    def __init__(self, owner: MessageOrBuilder, key: object) -> None:
        message = upb.descriptor_of(owner._orb_raw)
        self._owner: Any = owner
        self._file: File = owner._orb_file
        self._is_number: bool = getattr(key, "_is_number", False)
        field: Any = key
        if isinstance(key, str):
            field = message.fields_by_name.get(key)
        elif isinstance(key, FieldDescriptor):
            self._file = self._file.of_field(key)
        elif isinstance(key, ExtensionBase) or hasattr(key, "_field"):
            field, self._file = field._field, field._file
        else:
            raise checks.wrong_type(message.full_name, "a field, a name or an extension", key)
        if field is not None and field.containing_type is not message:
            field = self._across_pools(field)
        if field is None:
            name = getattr(getattr(key, "_field", key), "full_name", key)
            raise ValueError(f"{message.full_name} has no field {name!r}")
        self.descriptor: FieldDescriptor = field
        self._label: str = field.full_name + (SECRET_MARK if is_secret(field) else "")
        self._entry = upb.map_entry(field)
        self._value: FieldDescriptor = self._entry[1] if self._entry else field
        if field.is_extension:
            self._adopt_unknown()

    def _across_pools(self, field: Any) -> FieldDescriptor | None:
        """The field to use, where the owner or the field came from an isolated package."""
        owner, parent = self._owner, field.containing_type
        if parent is owner._orb_descriptor and not field.is_extension:
            return upb.descriptor_of(owner._orb_raw).fields_by_name[field.name]
        if not field.is_extension or parent.full_name != owner._orb_descriptor.full_name:
            return None
        is_same = (
            owner._orb_file.is_well_known or self._file.resolve(parent) is owner._orb_message_class
        )
        if not is_same or (not owner._orb_frozen and owner._depth):  # a sub-builder cannot move
            return None
        raw = upb.as_class(owner._orb_raw, GetMessageClass(parent))
        if owner._orb_frozen:
            self._owner = owner._orb_wrap(raw)
        else:
            owner._orb_raw = raw
        extension: FieldDescriptor = field
        return extension

    def _adopt_unknown(self) -> None:
        owner, number = self._owner, self.descriptor.number
        if any(unknown.field_number == number for unknown in upb.unknown_fields(owner._orb_raw)):
            if owner._orb_frozen:
                self._owner = owner = owner._orb_wrap_copy(owner._orb_raw)
            extension_pools.adopt(owner._orb_raw)

    @property
    def _is_text(self) -> bool:
        return bool(self._value.cpp_type == FieldDescriptor.CPPTYPE_STRING)

    def _raw(self) -> Raw:
        return upb.value_of(self._owner._orb_raw, self.descriptor)

    def _readable(self) -> Raw:
        """Older upbs add a repeated extension to the message as soon as it is looked at."""
        field = self.descriptor
        return () if field.is_extension and not self._is_listed() else self._raw()

    def _is_listed(self) -> bool:
        return any(listed is self.descriptor for listed, _ in upb.list_fields(self._owner._orb_raw))

    def value_class(self) -> Any:
        """The generated class of a message or enum value."""
        return self._file.resolve(self._value.message_type or self._value.enum_type)

    def _converter(self) -> Callable[[Raw], Any] | None:
        convert: Callable[[Raw], Any] | None = None
        if self._value.message_type:
            cls = self.value_class()
            convert = cls._orb_wrap if self._owner._orb_frozen else cls._orb_wrap_copy
        elif self._value.enum_type and not self._is_number:
            convert = self.value_class()._orb_by_number.__getitem__
        elif self._value.type == FieldDescriptor.TYPE_STRING:
            convert = reading.text
        return convert

    def _check(self, value: object, label: str) -> Raw:
        if self._value.message_type:
            cls = self.value_class()
            return checks.frozen_raw(
                value, label, checks.Recursive(cls) if cls._orb_is_recursive else cls
            )
        if self._is_number:
            return checks.int32(cast(int, value), label)
        if self._value.enum_type:
            if isinstance(value, EnumValueDescriptor) and self.value_class()._find(value):
                value = self.value_class().value_of(value)
            return checks.enum_number(value, label, self.value_class())
        return checks.scalar_check(self._value)(value, label)

    def _require(self, holds: object, what: str) -> None:
        if not holds:
            raise ValueError(f"{self._label} is not {what}")

    def _require_list(self) -> None:
        self._require(self.descriptor.is_repeated and not self._entry, "a list")

    def has(self) -> bool:
        """As in Java, a field without presence counts as set when it is not the default."""
        self._require(not self.descriptor.is_repeated, "singular")
        return upb.is_set(self._owner._orb_raw, self.descriptor)

    def get(self, *, for_repr: bool = False) -> Any:
        field, owner, convert = self.descriptor, self._owner, self._converter()
        if for_repr and self._value.enum_type:
            convert = self.value_class()._shown
        if self._entry:
            entries = self._raw()
            if self._entry[0].type == FieldDescriptor.TYPE_STRING:
                entries = reading.text_keys(owner, field.name, entries)
            if convert is None:
                return reading.scalar_map(owner, field.name, entries)
            return reading.converted_map(owner, field.name, entries, convert)
        if field.is_repeated:
            view: Any = ScalarList() if convert is None else ConvertedList()
            view._items = items = self._readable()
            if not owner._orb_frozen:
                is_unset = field.is_extension and not items
                view._items = LiveExtension(self._readable) if is_unset else LiveList(items)
            if convert is not None:
                view._convert = convert
            return view
        if field.message_type and not self.has():
            return self.value_class().get_default_instance()
        return self._raw() if convert is None else convert(self._raw())

    def count(self) -> int:
        self._require(self.descriptor.is_repeated, "repeated")
        return len(self._readable())

    def item(self, index: int) -> Any:
        self._require_list()
        return self.get()[operator.index(index)]

    def clear(self) -> None:
        upb.clear_field(self._owner._orb_raw, self.descriptor)

    def set(self, value: Any) -> None:
        field, label, check = self.descriptor, self._label, self._check
        if self._entry:
            check_key = checks.scalar_check(self._entry[0])
            given = checks.entries(value, label)
            pairs = [(check_key(k, label), check(v, label)) for k, v in given]
            self.clear()
            for key, raw in pairs:
                if self._value.message_type:
                    upb.copy_from(self._raw()[key], raw)
                else:
                    self._raw()[key] = raw
        elif field.is_repeated:
            raws = [check(item, label) for item in checks.items(value, label, self._is_text)]
            self.clear()
            if raws:
                self._append(raws)
        elif field.message_type:
            raw = check(value, label)
            self.clear()
            upb.copy_from(self._raw(), raw)
        elif field.is_extension:
            upb.extensions_of(self._owner._orb_raw)[field] = check(value, label)
        else:
            setattr(self._owner._orb_raw, field.name, check(value, label))

    def _append(self, raws: list[Raw]) -> None:
        items = self._raw()
        if self._value.message_type:
            for raw in raws:
                upb.copy_from(items.add(), raw)
        else:
            items.extend(raws)

    def add(self, value: object) -> None:
        self._require_list()
        self._append([self._check(value, self._label)])

    def set_item(self, index: int, value: object) -> None:
        self._require_list()
        if self._value.message_type:
            cls = checks.Recursive(self.value_class())
            editing.replace_message(self._readable() or [], index, value, self._label, cls)
        else:
            (self._readable() or [])[operator.index(index)] = self._check(value, self._label)

    def builder_class(self) -> Any:
        self._require(self._value.message_type, "a message field")
        return self.value_class().Builder

    def builder(self) -> Any:
        """The sub-builder of a singular field."""
        cls = self.builder_class()
        self._require(not self.descriptor.is_repeated, "singular")
        builder = editing.sub_builder(self._owner, self._raw(), cls)
        upb.mark_present(builder._orb_raw)
        return builder

    def builder_at(self, place: Any) -> Any:
        """The sub-builder at a list's index, or at a map's key, which is added if it is missing."""
        cls = self.builder_class()
        self._require(self.descriptor.is_repeated, "a list")
        if self._entry:
            key = checks.scalar_check(self._entry[0])(place, self._label)
            return editing.entry_builder(self._owner, self._raw(), key, cls)
        return editing.sub_builder(self._owner, self._raw()[operator.index(place)], cls)
