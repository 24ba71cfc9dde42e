"""The expressions that a field's templates put together into bodies."""

from .model import Field, Sort
from .scope import Scope

_EXTEND = {Sort.NUMBER: "extend_numbers", Sort.ENUM: "extend_enums"}
_UPDATE = {Sort.MESSAGE: "update_messages", Sort.ENUM: "update_enums"}


class FieldCode:
    """One field, as code in one scope reaches it. A name is spelled only when it is asked for."""

    def __init__(self, field: Field, scope: Scope, owner: str = "self") -> None:
        self._field = field
        self._value = field.value
        self._scope = scope
        self.owner = owner
        self.name = f'"{field.name}"'
        self.label = f'"{field.label}"'
        self.is_optional = field.has_presence and not field.required
        self.is_message = field.value.sort is Sort.MESSAGE
        self.extend = _EXTEND.get(field.value.sort, "extend")
        self.update = _UPDATE.get(field.value.sort, "update")

    @property
    def cls(self) -> str:
        return self._scope(self._value.type)

    @property
    def raw(self) -> str:
        """The raw message's value or container."""
        if self._field.is_plain:
            return f"{self.owner}._m.{self._field.name}"
        kind = self._scope(self._field.raw_type)
        return f'_rt.cast("{kind}", _rt.read({self.owner}._m, {self.name}))'

    def assign(self, expression: str) -> str:
        if self._field.is_plain:
            return f"{self.raw} = {expression}"
        return f"_rt.write({self.owner}._m, {self.name}, {expression})"

    @property
    def item(self) -> str:
        return f"{self.raw}[_rt.index(index)]"

    @property
    def size(self) -> str:
        return f"{self._scope.builtin('len')}({self.raw})"

    @property
    def entries(self) -> str:
        """A map's entries, for reading."""
        key = self._field.key
        is_unchecked = key is not None and key.is_unchecked
        return f"_rt.text_keys(self, {self.name}, {self.raw})" if is_unchecked else self.raw

    @property
    def converter(self) -> str:
        """The function from a raw value to the field's, or nothing if they are the same."""
        if self._value.sort is Sort.ENUM:
            return f"{self.cls}._by_number.__getitem__"
        return "_rt.text" if self._value.is_unchecked else ""

    def converted(self, raw: str) -> str:
        if self._value.sort is Sort.ENUM:
            return f"{self.cls}._by_number[{raw}]"
        return f"_rt.text({raw})" if self._value.is_unchecked else raw

    @property
    def checker(self) -> str:
        """What the runtime checks each value of a list or map against."""
        return f"_rt.{self._value.check}" if self._value.check else self.cls

    def checked(self, given: str) -> str:
        if self._value.sort is Sort.ENUM:
            return f"_rt.enum_number({given}, {self.label}, {self.cls})"
        return f"{self.checker}({given}, {self.label})"

    @property
    def key_checker(self) -> str:
        assert self._field.key is not None
        return f"_rt.{self._field.key.check}"

    @property
    def key(self) -> str:
        return f"{self.key_checker}(key, {self.label})"
