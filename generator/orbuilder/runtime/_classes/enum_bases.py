"""The bases of generated enums."""

import enum
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar

from google.protobuf.descriptor import EnumDescriptor, EnumValueDescriptor

from .. import _outdated
from .._fields.checks import UNRECOGNIZED
from .._upb.upb import Raw, which
from ..libraries import pb2_module

T = TypeVar("T")


class _Members(dict[int, Any]):
    """From number to member. A number that the schema lacks gives the fallback."""

    __slots__ = ("fallback",)
    fallback: Any

    def __missing__(self, number: int) -> Any:
        if self.fallback is None:
            raise KeyError(number)
        return self.fallback


class _Unrecognized(int):
    def __repr__(self) -> str:
        return f"<UNRECOGNIZED {int(self)}>"


def index_members(cls: Any) -> None:
    table = _Members({member._value_: member for member in cls})
    table.fallback = table.pop(UNRECOGNIZED, None)
    cls._orb_by_number = table


def members(cls: type[T]) -> Mapping[int, T]:
    """An enum's members by number. Indexing gives UNRECOGNIZED for a number that it lacks."""
    loose: Any = cls
    table: Mapping[int, T] = loose._orb_by_number
    return table


def case_of(raw: Raw, oneof: str, cls: type[T]) -> T:
    loose: Any = cls
    case: T = (
        loose._orb_by_field.get(which(raw, oneof)) or loose._orb_by_field[None]
    )  # a newer field
    return case


def _descriptor_of(cls: Any) -> EnumDescriptor:
    descriptor: EnumDescriptor = cls._orb_descriptor
    return descriptor


class _Numbered(enum.Enum):
    _value_: int

    # `File` sets these, and declaring them keeps a schema's members off their names. mypy 1 takes
    # any variable of an enum for a member, so they are hidden, and read by the functions above.
    if not TYPE_CHECKING:
        _orb_by_field: Mapping[str | None, Self]
        _orb_by_number: Mapping[int, Self]
        _orb_descriptor: EnumDescriptor

    @classmethod
    def _find(cls, key: object) -> Self | None:
        if isinstance(key, str):
            return cls.__members__.get(key)
        if isinstance(key, SupportsIndex):
            return members(cls).get(key.__index__())
        raise TypeError(f"{cls.__qualname__} cannot be looked up by {type(key).__qualname__}")

    @classmethod
    def _require(cls, key: object) -> Self:
        member = cls._find(key)
        if member is None:
            raise ValueError(f"{cls.__qualname__} has no value {getattr(key, 'name', key)!r}")
        return member

    @classmethod
    def for_number(cls, number: int) -> Self | None:
        """The member with that number, or `None`."""
        return members(cls).get(number)

    @classmethod
    def values(cls) -> list[Self]:
        """The members as declared, without aliases. `UNRECOGNIZED`, if there is one, is last."""
        return list(cls)

    def get_number(self) -> int:
        """The member's number. Raises `ValueError` for `UNRECOGNIZED`."""
        number = self._value_
        if number == UNRECOGNIZED:
            raise ValueError(f"{self} has no number; read the field's number instead")
        return number

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}.{self._name_}"


class Enum(_Numbered):
    """The base of every enum that a schema declares."""

    @classmethod
    def _find(cls, key: object) -> Self | None:
        declared = _descriptor_of(cls).values_by_name
        if isinstance(key, EnumValueDescriptor):
            return members(cls).get(key.number) if key.type is _descriptor_of(cls) else None
        if isinstance(key, str) and key in declared:
            return members(cls).get(declared[key].number)
        return super()._find(key)

    @classmethod
    def _shown(cls, number: int) -> object:
        """For `repr`, in which two different unknown numbers must not look alike."""
        return members(cls).get(number) or _Unrecognized(number)

    @classmethod
    def value_of(cls, key: str | int | EnumValueDescriptor) -> Self:
        """The member with that name, number or descriptor. Raises `ValueError` if there is none."""
        return cls._require(key)

    @classmethod
    def internal_get_value_map(cls) -> Mapping[int, Self]:
        """A read-only mapping from number to member."""
        return MappingProxyType(dict(members(cls)))

    @classmethod
    def get_descriptor(cls) -> EnumDescriptor:
        """The enum's descriptor."""
        return _descriptor_of(cls)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        from .._formats import pydantic_types

        return pydantic_types.enum_core_schema(cls, handler)

    def get_descriptor_for_type(self) -> EnumDescriptor:
        """The descriptor of this member's enum."""
        return _descriptor_of(type(self))

    def get_value_descriptor(self) -> EnumValueDescriptor:
        """The member's descriptor. Raises `ValueError` for `UNRECOGNIZED`."""
        number, descriptor = self.get_number(), _descriptor_of(type(self))
        for value in descriptor.values:
            if value.number == number:
                return value
        file = descriptor.file.name
        advice = _outdated.upgrade_advice(file, pb2_module(file))
        raise _outdated.lacking(f"{descriptor.full_name}.{self._name_}", advice)


class OneofCase(_Numbered):
    """The base of the enums that say which field of a oneof is set. Values are field numbers."""

    @classmethod
    def value_of(cls, key: str | int) -> Self:
        """The member with that name or number. Raises `ValueError` if there is none."""
        return cls._require(key)
