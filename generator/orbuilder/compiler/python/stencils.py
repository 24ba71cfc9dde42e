"""A field's members as text. Jinja lays out each kind of field once, and names fill the gaps.

A large schema has thousands of fields and a few dozen layouts. Rendering a layout with
`str.format` gaps where the names go is many times faster than rendering each field.
"""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..model.nodes import Accessor, Field, Message, Method, Ref, Sort
from . import literals
from .imports import Scope
from .templating import environment


class Role(NamedTuple):
    name: str
    is_main: bool
    overloads: range


class Layout(NamedTuple):
    """All that the field templates may branch on."""

    kind: str
    sort: Sort
    is_unchecked: bool
    has_unchecked_keys: bool
    has_presence: bool
    required: bool
    follows_in_oneof: bool
    precedes_in_oneof: bool
    is_plain: bool
    deprecated: bool
    is_dense: bool
    readers: tuple[Role, ...]
    mutators: tuple[Role, ...]


class _Gap:
    """Stands for a `FieldText` in the templates. What is read from it prints as a gap."""

    def __init__(self, path: str) -> None:
        self.__path = path

    def __getattr__(self, name: str) -> "_Gap":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Gap(f"{self.__path}.{name}")

    def __getitem__(self, index: int) -> "_Gap":
        return _Gap(f"{self.__path}[{index}]")

    def __str__(self) -> str:
        return f"{{{self.__path}}}"


@functools.cache
def _stencil(macro: str, layout: Layout) -> str:
    module: Any = environment().get_template("python/field.py.j2").module
    return str(getattr(module, macro)(layout, _Gap("0")))


@functools.lru_cache(maxsize=4096)
def _role(accessor: Accessor) -> Role:
    forms = len(accessor.signatures)
    return Role(accessor.role, accessor.is_main, range(forms if forms > 1 else 0))


class _Overloads(NamedTuple):
    name: str
    forms: list[str]


class FieldText:
    """One field in one scope. Types are spelled on demand, since spelling one imports it."""

    __slots__ = (
        "_field",
        "_layout",
        "_scope",
        "attribute",
        "doc",
        "label",
        "mutators",
        "name",
        "oneof",
        "quoted",
        "readers",
        "this",
    )

    def __init__(self, field: Field, scope: Scope, is_dense: bool) -> None:
        self._field = field
        self._scope = scope
        self._layout = Layout(
            field.kind,
            field.value.sort,
            field.value.is_unchecked,
            field.key is not None and field.key.is_unchecked,
            field.has_presence,
            field.required,
            field.follows_in_oneof,
            field.precedes_in_oneof,
            field.is_plain,
            field.deprecated,
            is_dense,
            tuple([_role(method.accessor) for method in field.readers]),
            tuple([_role(method.accessor) for method in field.mutators]),
        )
        self.name = field.name
        self.attribute = field.attribute
        self.label = field.label
        self.oneof = field.oneof
        self.this = scope.free("self")
        quote = f"`{field.declaration}`"
        self.doc = self.quoted = literals.docstring(quote)
        if field.comment:
            self.doc = literals.docstring(field.comment, quote, indent=8, is_dense=is_dense)
        self.readers = [self._header(method) for method in field.readers]
        self.mutators = [self._header(method) for method in field.mutators]

    def _header(self, method: Method) -> str | _Overloads:
        forms = self._scope.signatures(method.accessor)
        return _Overloads(method.name, forms) if forms[1:] else method.name + forms[0]

    def render(self, macro: str) -> str:
        return _stencil(macro, self._layout).format(self)

    @property
    def cls(self) -> str:
        return self._scope(self._field.value.type)

    @property
    def check(self) -> str:
        """What the runtime checks a value against: a function, or for other types a class."""
        value = self._field.value
        if self._field.closes_cycle:
            return f"_rt.Recursive({self.cls})"
        return self.cls if value.sort in (Sort.ENUM, Sort.MESSAGE) else f"_rt.{value.check}"

    @property
    def members(self) -> str:
        """An enum's table from number to member. A part may not load another to name it early."""
        enum = self._field.value.type
        assert isinstance(enum, Ref)
        return f"_rt.members({self.cls})" if self._layout.is_dense else self._scope.table(enum)

    @property
    def key_check(self) -> str:
        assert self._field.key is not None
        return f"_rt.{self._field.key.check}"

    @property
    def raw_type(self) -> str:
        return self._scope(self._field.raw_type)

    @property
    def property_type(self) -> str:
        return self._scope(self._field.property_type)

    @property
    def keyword(self) -> str:
        return self._scope.parameter(self._field.keyword)

    @property
    def names(self) -> Scope:
        """For the builtins and typing's names, as in `names.len`."""
        return self._scope


class Members(NamedTuple):
    """What a message's fields add to each place in its classes."""

    declarations: str
    readers: str
    cases: dict[str, str]
    """By oneof."""
    keywords: str
    initializers: str
    mutators: str


def members(message: Message, scope: Scope, is_dense: bool) -> Members:
    texts = {field.name: FieldText(field, scope, is_dense) for field in message.fields}

    def section(macro: str, fields: Iterable[Field] = message.fields) -> str:
        return "".join([texts[field.name].render(macro) for field in fields])

    return Members(
        declarations=section("declaration", filter(_is_declared, message.fields)),
        readers=section("readers"),
        cases={
            oneof.name: section("oneof_case", (field for _, field in oneof.members))
            for oneof in message.oneofs
        },
        keywords=section("keyword"),
        initializers=section("initializer"),
        mutators=section("mutators"),
    )


def _is_declared(field: Field) -> bool:
    """Whether its methods name it as an attribute of the raw message, which mypy then checks."""
    return field.is_plain and field.kind != "message"
