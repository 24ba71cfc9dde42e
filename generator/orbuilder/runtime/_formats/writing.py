"""From a raw message to dicts and lists."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw, list_fields, map_entry
from .._upb.wire import map_items
from .errors import BAD_VALUE, TooDeepError, in_field, in_item
from .schema import Plans

Write: TypeAlias = Callable[[Raw, int], Any]
"""Converts a value that is at the given depth."""
ScalarWriter: TypeAlias = Callable[[Any], Any] | None
"""Converts a scalar. `None` leaves it as it is, and a `str` is always left so."""


class Writer(ABC):
    def __init__(self) -> None:
        self.messages: Plans[Descriptor, Write] = Plans(self.plan_message)

    @abstractmethod
    def key(self, field: FieldDescriptor) -> str: ...

    @abstractmethod
    def scalar(self, field: FieldDescriptor) -> ScalarWriter: ...

    @abstractmethod
    def map_key(self, field: FieldDescriptor) -> Callable[[Any], Any]: ...

    @abstractmethod
    def plan_message(self, descriptor: Descriptor) -> Write:
        """`set_fields`, unless the type has a form of its own."""

    def set_fields(self) -> Write:
        """Writes the fields and extensions that are set, in the order of their numbers."""
        steps = Plans(self._plan_field)

        def write(raw: Raw, depth: int) -> dict[str, Any]:
            if depth > READ_DEPTH:
                raise TooDeepError
            result = {}
            for field, value in list_fields(raw):
                key, scalar, nested, is_map = steps[field]
                try:
                    if nested is not None:
                        value = nested(map_items(raw, field) if is_map else value, depth + 1)
                    elif scalar is not None and type(value) is not str:
                        value = scalar(value)
                except BAD_VALUE as error:
                    raise in_field(error, key, field) from None
                result[key] = value
            return result

        return write

    def _plan_field(self, field: FieldDescriptor) -> tuple[str, ScalarWriter, Write | None, bool]:
        key = f"[{field.full_name}]" if field.is_extension else self.key(field)
        if entry := map_entry(field):
            return key, None, self._map(*entry), True
        if field.message_type:
            write = self.messages[field.message_type]
            return key, None, each_item(write) if field.is_repeated else write, False
        scalar = self.scalar(field)
        if not field.is_repeated:
            return key, scalar, None, False
        if scalar is None:
            return key, lambda items: items[:], None, False
        return key, lambda items: list(map(scalar, items[:])), None, False

    def _map(self, key_field: FieldDescriptor, field: FieldDescriptor) -> Write:
        spell = self.map_key(key_field)
        write = self.messages[field.message_type] if field.message_type else None
        scalar = None if write else self.scalar(field)

        def entries(items: list[tuple[Any, Raw]], depth: int) -> dict[Any, Any]:
            if depth > READ_DEPTH:
                raise TooDeepError
            result = {}
            for key, value in items:
                try:
                    if write is not None:
                        value = write(value, depth + 1)
                    elif scalar is not None:
                        value = scalar(value)
                except BAD_VALUE as error:
                    raise in_item(error, key) from None
                result[key if type(key) is str else spell(key)] = value
            return result

        return entries


def each_item(write: Write) -> Write:
    """Writes a list of messages, and adds the index to the path of an error."""

    def items(raws: Raw, depth: int) -> list[Any]:
        result: list[Any] = []
        try:
            for raw in raws[:]:
                result.append(write(raw, depth))
        except BAD_VALUE as error:
            raise in_item(error, len(result)) from None
        return result

    return items
