"""From dicts and lists to a raw message."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, NamedTuple, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw
from .errors import BAD_VALUE, TooDeepError, in_field, in_item
from .schema import Plans, find_extension

Fill: TypeAlias = Callable[[Raw, Any, int], None]
"""Reads a value into an empty raw message, list or map, which is at the given depth."""
ScalarReader: TypeAlias = Callable[[Any], Any]
"""Gives the scalar to store for a value, or `SKIP`."""

SKIP: Final = object()


class _Slot(NamedTuple):
    """What a key of an object stands for. It has a `check` or a `fill`."""

    field: FieldDescriptor
    name: str | None
    """`None` for an extension."""
    other_key: str | None
    oneof: str | None
    check: ScalarReader | None
    fill: Fill | None


class Reader(ABC):
    def __init__(self, ignore_unknown: bool = False) -> None:
        self.ignore_unknown = ignore_unknown
        self.messages: Plans[Descriptor, Fill] = Plans(self.plan_message)

    @abstractmethod
    def keys(self, descriptor: Descriptor) -> dict[str, FieldDescriptor]: ...

    @abstractmethod
    def scalar(self, field: FieldDescriptor) -> ScalarReader: ...

    @abstractmethod
    def map_key(self, field: FieldDescriptor) -> ScalarReader: ...

    @abstractmethod
    def as_mapping(self, data: Any) -> Mapping[Any, Any]: ...

    @abstractmethod
    def as_items(self, data: Any) -> Iterable[Any]: ...

    @abstractmethod
    def takes_none(self, field: FieldDescriptor) -> bool:
        """Whether `None` is a value of the field. Otherwise it leaves the field unset."""

    @abstractmethod
    def plan_message(self, descriptor: Descriptor) -> Fill:
        """`fields`, unless the type has a form of its own."""

    def fields(self, descriptor: Descriptor) -> Fill:
        slots: dict[str, _Slot] = {}  # by key, once that key has been met
        keys = self.keys(descriptor)

        def fill_fields(raw: Raw, data: Any, depth: int) -> None:
            if depth > READ_DEPTH:
                raise TooDeepError
            for key, value in (data if type(data) is dict else self.as_mapping(data)).items():
                slot = slots.get(key) or self._add_slot(slots, descriptor, keys, key)
                if slot is None:
                    continue
                field, name, other_key, oneof, check, fill = slot
                if other_key is not None and other_key in data:
                    raise ValueError(f'"{key}" and "{other_key}" are the same field')
                if value is None and not self.takes_none(field):
                    continue
                if oneof is not None and (rival := upb.which(raw, oneof)):
                    raise ValueError(f"{rival} and {name} are both in the oneof {oneof}")
                try:
                    if fill is not None:
                        child = getattr(raw, name) if name else upb.extensions_of(raw)[field]
                        fill(child, value, depth + 1)
                    elif check is not None and (value := check(value)) is not SKIP:
                        if name:
                            setattr(raw, name, value)
                        else:
                            upb.extensions_of(raw)[field] = value
                except BAD_VALUE as error:
                    raise in_field(error, key, field) from None

        return fill_fields

    def _add_slot(
        self, slots: dict[str, _Slot], parent: Descriptor, keys: dict[str, Any], key: object
    ) -> _Slot | None:
        if not isinstance(key, str):
            raise TypeError(f"expected a string as a key, not a value of type {type(key).__name__}")
        field = keys.get(key)
        if field is None and key.startswith("[") and key.endswith("]"):
            field = find_extension(parent, key[1:-1])
        if field is None:
            self.unknown_key(parent, key)
            return None
        other = field.json_name if key == field.name else key
        slots[key] = _Slot(
            field,
            name=None if field.is_extension else field.name,
            other_key=other if other != key and keys.get(other) is field else None,
            oneof=field.containing_oneof and field.containing_oneof.name,
            check=None if field.is_repeated or field.message_type else self.scalar(field),
            fill=self._plan_fill(field),
        )
        return slots[key]

    def unknown_key(self, parent: Descriptor, key: object) -> None:
        if not self.ignore_unknown:
            error = ValueError(f'{parent.full_name} has no field named "{key}"')
            raise in_field(error, str(key))

    def _plan_fill(self, field: FieldDescriptor) -> Fill | None:
        if entry := upb.map_entry(field):
            return self._map(*entry)
        if field.message_type is None:
            return self._scalars(self.scalar(field)) if field.is_repeated else None
        fill = self.messages[field.message_type]
        if field.is_repeated:
            return self._messages(fill)

        def fill_child(raw: Raw, data: Any, depth: int) -> None:
            upb.mark_present(raw)
            fill(raw, data, depth)

        return fill_child

    def _scalars(self, check: ScalarReader) -> Fill:
        def fill_list(items: Raw, data: Any, depth: int) -> None:
            given, values = data if type(data) is list else self.as_items(data), []
            try:
                for value in given:
                    values.append(check(value))
            except BAD_VALUE as error:
                raise in_item(error, len(values)) from None
            if self.ignore_unknown:
                values = [value for value in values if value is not SKIP]
            items.extend(values)

        return fill_list

    def _messages(self, fill: Fill) -> Fill:
        def fill_list(items: Raw, data: Any, depth: int) -> None:
            for value in data if type(data) is list else self.as_items(data):
                try:
                    fill(items.add(), value, depth)
                except BAD_VALUE as error:
                    raise in_item(error, len(items) - 1) from None

        return fill_list

    def _map(self, key_field: FieldDescriptor, field: FieldDescriptor) -> Fill:
        check_key = self.map_key(key_field)
        fill = self.messages[field.message_type] if field.message_type else None
        check = None if fill else self.scalar(field)

        def fill_map(entries: Raw, data: Any, depth: int) -> None:
            for given, value in (data if type(data) is dict else self.as_mapping(data)).items():
                try:
                    if depth > READ_DEPTH:
                        raise TooDeepError
                    if (key := check_key(given)) in entries:
                        raise ValueError("the key is given twice")
                    if fill is not None:
                        fill(entries[key], value, depth + 1)
                    elif check is not None and (value := check(value)) is not SKIP:
                        entries[key] = value
                except BAD_VALUE as error:
                    raise in_item(error, given) from None

        return fill_map
