"""The bases of generated enums."""

import enum
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar

from google.protobuf.descriptor import EnumDescriptor, EnumValueDescriptor

from .._fields.checks import UNRECOGNIZED
from .pydantic_hooks import PydanticSerializer

T = TypeVar("T")


class _Members(dict[int, Any]):
    """From number to member. Indexing with a number that the schema lacks gives UNRECOGNIZED."""

    __slots__ = ("unrecognized",)
    unrecognized: Any

    def __missing__(self, number: int) -> Any:
        if self.unrecognized is None:
            raise KeyError(number)
        return self.unrecognized


def members(cls: type[T]) -> Mapping[int, T]:
    """An enum's members by number, in the order declared and without UNRECOGNIZED."""
    loose: Any = cls
    table: Mapping[int, T] = loose._orb_by_number
    return table


def _descriptor_of(cls: Any) -> EnumDescriptor:
    descriptor: EnumDescriptor = cls._orb_descriptor
    return descriptor


class SchemaEnumType(enum.EnumType):
    """Leaves UNRECOGNIZED out of loops, so that a list of choices has the schema's members."""

    @property
    def _orb_descriptor(cls: Any) -> Any:
        return cls._orb_file.package.pool.FindEnumTypeByName(cls._orb_full_name)

    if not TYPE_CHECKING:  # which know these methods already

        def __init__(cls, *arguments: Any, **keywords: Any) -> None:
            super().__init__(*arguments, **keywords)
            table = _Members({member._value_: member for member in super().__iter__()})
            table.unrecognized = table.pop(UNRECOGNIZED, None)
            cls._orb_by_number = table

        def __iter__(cls) -> Iterator[Any]:
            return iter(cls._orb_by_number.values())

        def __reversed__(cls) -> Iterator[Any]:
            return reversed(cls._orb_by_number.values())

        def __len__(cls) -> int:
            return len(cls._orb_by_number)


class Numbered(enum.Enum, metaclass=SchemaEnumType):
    """What a schema's enums and the cases of a oneof share."""

    _value_: int

    if not TYPE_CHECKING:  # which infer each member's value better by themselves

        @property
        def value(self) -> int:
            """The member's number. Raises `ValueError` for `UNRECOGNIZED`."""
            return self.get_number()

    @classmethod
    def _orb_find(cls, key: object) -> Self | None:
        if isinstance(key, str):
            return cls.__members__.get(key)
        if isinstance(key, SupportsIndex):
            return members(cls).get(key.__index__())
        raise TypeError(f"{cls.__qualname__} cannot be looked up by {type(key).__qualname__}")

    @classmethod
    def _orb_require(cls, key: object) -> Self:
        member = cls._orb_find(key)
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
        return list(dict.fromkeys(cls.__members__.values()))

    def get_number(self) -> int:
        """The member's number. Raises `ValueError` for `UNRECOGNIZED`."""
        number = self._value_
        if number == UNRECOGNIZED:
            raise ValueError(f"{self} has no number; read the field's number instead")
        return number

    def __bool__(self) -> bool:
        """False for the member numbered zero, as with `_pb2`."""
        return self._value_ != 0

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}.{self._name_}"


class Enum(Numbered):
    """The base of every enum that a schema declares."""

    @classmethod
    def _orb_find(cls, key: object) -> Self | None:
        declared = _descriptor_of(cls).values_by_name
        if isinstance(key, EnumValueDescriptor):
            loose: Any = cls
            is_own = loose._orb_file.resolve(key.type) is cls
            return members(cls).get(key.number) if is_own else None
        if isinstance(key, str) and key in declared:
            return members(cls).get(declared[key].number)
        return super()._orb_find(key)

    @classmethod
    def value_of(cls, key: str | int | EnumValueDescriptor) -> Self:
        """The member with that name, number or descriptor. Raises `ValueError` if there is none."""
        return cls._orb_require(key)

    @classmethod
    def internal_get_value_map(cls) -> Mapping[int, Self]:
        """A read-only mapping from number to member."""
        return MappingProxyType(dict(members(cls)))

    @classmethod
    def get_descriptor(cls) -> EnumDescriptor:
        """The enum's descriptor."""
        return _descriptor_of(cls)

    __pydantic_serializer__ = PydanticSerializer()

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
        for value in descriptor.values:  # `values_by_number` may give an alias
            if value.number == number:
                return value
        raise ValueError(f"the installed protobuf has no {self}; upgrade it")


class OneofCase(Numbered):
    """The base of the enums that say which field of a oneof is set. Values are field numbers."""

    @classmethod
    def value_of(cls, key: str | int) -> Self:
        """The member with that name or number. Raises `ValueError` if there is none."""
        return cls._orb_require(key)
