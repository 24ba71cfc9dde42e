"""`Struct`, `Value` and `ListValue`, to and from the Python values that JSON has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, overload

from .. import java
from .._fields import checks
from .._upb import upb
from .._upb.nesting import READ_DEPTH
from .._upb.upb import Raw


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def _fill_struct(raw: Raw, data: Any, label: str, depth: int) -> None:
    for key, value in checks.entries(data, label):
        key = checks.string(key, f"a key of {label}")
        _fill_value(raw.fields[key], value, f"{label}[{key!r}]", depth + 2)


def _fill_list(raw: Raw, data: Any, label: str, depth: int) -> None:
    if not _is_list(data):
        raise checks.wrong_type(label, "a list or a tuple", data)
    for index, value in enumerate(data):
        _fill_value(raw.values.add(), value, f"{label}[{index}]", depth + 1)


def _fill_value(raw: Raw, value: Any, label: str, depth: int) -> None:
    if getattr(getattr(value, "dtype", None), "kind", None) in ("b", "i", "u", "f"):
        value = value.tolist()  # NumPy's bools and numbers, and arrays of them
    elif isinstance(value, ValueMethods):
        value = value.to_python()
    nests = isinstance(value, Mapping) or _is_list(value)
    if depth + nests > READ_DEPTH:  # a dict is three levels: a Struct, a map entry and a Value
        raise ValueError(f"{label}: nested more than {READ_DEPTH} messages deep")
    if value is None:
        raw.null_value = 0
    elif isinstance(value, bool):
        raw.bool_value = value
    elif isinstance(value, str):
        raw.string_value = checks.string(value, label)
    elif isinstance(value, int | float):
        raw.number_value = number = checks.real(value, label)
        if isinstance(value, int) and number != value:
            raise ValueError(f"{label}: a double cannot hold {value} exactly; pass it as a string")
    elif isinstance(value, Mapping):
        upb.mark_present(raw.struct_value)
        _fill_struct(raw.struct_value, value, label, depth + 1)
    elif nests:
        upb.mark_present(raw.list_value)
        _fill_list(raw.list_value, value, label, depth + 1)
    else:
        raise checks.wrong_type(label, "None, bool, int, float, str, a mapping or a list", value)


def _read_struct(raw: Raw) -> dict[str, Any]:
    return {key: _read_value(raw.fields[key]) for key in sorted(raw.fields)}


def _read_list(raw: Raw) -> list[Any]:
    return [_read_value(value) for value in raw.values]


def _read_value(raw: Raw) -> Any:
    match upb.which(raw, "kind"):
        case None | "null_value":
            return None
        case "struct_value":
            return _read_struct(raw.struct_value)
        case "list_value":
            return _read_list(raw.list_value)
        case scalar:
            return getattr(raw, scalar)


class StructMethods(java.Message, Mapping[str, Any]):
    """A read-only mapping of the values that `to_python` gives, in the order of its keys."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self._orb_raw.fields)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._orb_raw.fields))

    def __contains__(self, key: object) -> bool:
        try:
            return isinstance(key, str) and key in self._orb_raw.fields
        except ValueError:  # a lone surrogate, which no key can have
            return False

    def __getitem__(self, key: str) -> Any:
        if key not in self:  # upb would add it
            raise KeyError(key)
        return _read_value(self._orb_raw.fields[key])

    if not TYPE_CHECKING:

        def __eq__(self, other: object) -> bool:
            return self.to_python() == other if isinstance(other, dict) else super().__eq__(other)

    __hash__ = java.Message.__hash__

    @classmethod
    def from_python(cls, data: Mapping[str, object]) -> Self:
        """From a mapping of the values that JSON has."""
        raw = cls._orb_raw_class()
        _fill_struct(raw, data, "Struct", 0)
        return cls._orb_wrap(raw)

    def to_python(self) -> dict[str, Any]:
        """A new dict. Every number in it is a `float`."""
        return _read_struct(self._orb_raw)

    @classmethod
    def fromPython(cls, data: Mapping[str, object]) -> Self:
        """From a mapping of the values that JSON has."""
        return cls.from_python(data)

    toPython = to_python

    __native_type__ = Mapping
    __from_native__ = from_python


class ListValueMethods(java.Message, Sequence[Any]):
    """A read-only sequence of the values that `to_python` gives."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self._orb_raw.values)

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        found = self._orb_raw.values[index]
        return list(map(_read_value, found)) if isinstance(index, slice) else _read_value(found)

    if not TYPE_CHECKING:

        def __eq__(self, other: object) -> bool:
            return self.to_python() == other if isinstance(other, list) else super().__eq__(other)

    __hash__ = java.Message.__hash__

    @classmethod
    def from_python(cls, data: Sequence[object]) -> Self:
        """From a list of the values that JSON has."""
        raw = cls._orb_raw_class()
        _fill_list(raw, data, "ListValue", 0)
        return cls._orb_wrap(raw)

    def to_python(self) -> list[Any]:
        """A new list. Every number in it is a `float`."""
        return _read_list(self._orb_raw)

    @classmethod
    def fromPython(cls, data: Sequence[object]) -> Self:
        """From a list of the values that JSON has."""
        return cls.from_python(data)

    toPython = to_python


Json = Mapping[str, object] | Sequence[object] | str | float | bool | None


class ValueMethods(java.Message):
    __slots__ = ()

    @classmethod
    def from_python(cls, data: Json) -> Self:
        """From any value that JSON has."""
        raw = cls._orb_raw_class()
        _fill_value(raw, data, "Value", 0)
        return cls._orb_wrap(raw)

    def to_python(self) -> Any:
        """`None`, a bool, a float, a str, a new dict or a new list."""
        return _read_value(self._orb_raw)

    @classmethod
    def fromPython(cls, data: Json) -> Self:
        """From any value that JSON has."""
        return cls.from_python(data)

    toPython = to_python
