"""The bases of generated enums."""

import enum
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar, Self, SupportsIndex

from google.protobuf.descriptor import EnumDescriptor, EnumValueDescriptor

from ._checks import UNRECOGNIZED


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


class _Numbered(enum.Enum):
    _value_: int
    _by_number: ClassVar[Mapping[int, Self]]

    @classmethod
    def _index(cls) -> None:
        members = _Members({member._value_: member for member in cls})
        members.fallback = members.pop(UNRECOGNIZED, None)
        cls._by_number = members

    @classmethod
    def _find(cls, key: object) -> Self | None:
        if isinstance(key, str):
            return cls.__members__.get(key)
        if isinstance(key, SupportsIndex):
            return cls._by_number.get(key.__index__())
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
        return cls._by_number.get(number)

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

    _descriptor: ClassVar[EnumDescriptor]

    @classmethod
    def _find(cls, key: object) -> Self | None:
        declared = cls._descriptor.values_by_name
        if isinstance(key, EnumValueDescriptor):
            return cls._by_number.get(key.number) if key.type is cls._descriptor else None
        if isinstance(key, str) and key in declared:
            return cls._by_number.get(declared[key].number)
        return super()._find(key)

    @classmethod
    def _shown(cls, number: int) -> object:
        """For `repr`, in which two different unknown numbers must not look alike."""
        return cls._by_number.get(number) or _Unrecognized(number)

    @classmethod
    def value_of(cls, key: str | int | EnumValueDescriptor) -> Self:
        """The member with that name, number or descriptor. Raises `ValueError` if there is none."""
        return cls._require(key)

    @classmethod
    def internal_get_value_map(cls) -> Mapping[int, Self]:
        """A read-only mapping from number to member."""
        return MappingProxyType(dict(cls._by_number))

    @classmethod
    def get_descriptor(cls) -> EnumDescriptor:
        """The enum's descriptor."""
        return cls._descriptor

    def get_descriptor_for_type(self) -> EnumDescriptor:
        """The descriptor of this member's enum."""
        return self._descriptor

    def get_value_descriptor(self) -> EnumValueDescriptor:
        """The member's descriptor. Raises `ValueError` for `UNRECOGNIZED`."""
        number = self.get_number()
        return next(value for value in self._descriptor.values if value.number == number)


class OneofCase(_Numbered):
    """The base of the enums that say which field of a oneof is set. Values are field numbers."""

    _by_field: ClassVar[Mapping[str | None, Self]]

    @classmethod
    def value_of(cls, key: str | int) -> Self:
        """The member with that name or number. Raises `ValueError` if there is none."""
        return cls._require(key)
