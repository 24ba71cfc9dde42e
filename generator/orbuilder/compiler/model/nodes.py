"""The frozen model: every name, kind and type, decided before anything is rendered.

Both the Python templates and the HTML reference read it, so they cannot disagree.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ..errors import Problem
from ..options import Naming


class Symbol(NamedTuple):
    """A name from the standard library, the runtime or grpc."""

    module: str
    name: str


class Ref(NamedTuple):
    """A generated class."""

    file: str
    """The `.proto` file that it comes from."""
    path: tuple[str, ...]
    """Its Python name, from the module down: `("Order", "Item", "Builder")`."""
    full_name: str
    """The message, enum or service that it belongs to."""

    def child(self, name: str) -> Ref:
        """The class of that name that is nested in this one."""
        return Ref(self.file, (*self.path, name), self.full_name)


Type: TypeAlias = tuple[str | Symbol | Ref, ...]
"""An annotation, as the pieces of its text: `(SEQUENCE, "[", item, "]")`."""


class Parameter(NamedTuple):
    """One parameter of a generated method."""

    name: str
    type: Type
    default: str | None = None
    """`None` if the parameter is mandatory. Otherwise `"None"`, or `"UNSET"` for the runtime's."""


class Signature(NamedTuple):
    """The parameters and the result of a generated method."""

    parameters: tuple[Parameter, ...]
    """Without `self`."""
    returns: Type


@dataclass(frozen=True, eq=False, repr=False)
class Accessor:
    """A kind of method that a field has, whatever the field's name."""

    role: str
    """Its name in the Python naming, with X for the field: `add_all_X`."""
    call: Type
    """What it returns, as the pieces of a call on the field's handler: `set(self, value)`."""
    prefix: str
    suffix: str
    signatures: tuple[Signature, ...]
    """More than one for an overloaded method, whose parameters are positional only."""
    summary: str
    """What it does and returns, in a sentence."""
    on_builder: bool = False
    is_main: bool = False
    """The getter that carries the field's comment."""
    added_in: tuple[int, int] = (0, 1)
    """The release that brought it. Older methods choose their names first."""


class Method(NamedTuple):
    """An accessor under the name that it has for one field."""

    name: str
    accessor: Accessor


class Shape(enum.StrEnum):
    """How many values a field holds."""

    SINGLE = "single"
    LIST = "list"
    MAP = "map"


class Category(enum.StrEnum):
    """The broad type of a value, which decides how it is checked and converted."""

    NUMBER = "number"
    BOOL = "bool"
    STRING = "string"
    BYTES = "bytes"
    ENUM = "enum"
    MESSAGE = "message"


@dataclass(frozen=True)
class Value:
    """The type of a field's values, or of a map's keys."""

    category: Category
    type: Symbol | Ref
    view: Ref | None = None
    """For a message, its `OrBuilder`."""
    is_open: bool = False
    """An enum that keeps numbers which the schema lacks."""
    may_be_invalid_utf8: bool = False
    """A string that parsers do not check for valid UTF-8."""
    native: Type = ()
    """For some well-known types, the Python type that may be stored in their place."""

    def or_native(self, given: Symbol | Ref) -> Type:
        """What may be stored: `given`, or the native type if there is one."""
        return (given, " | ", *self.native) if self.native else (given,)

    @property
    def builder(self) -> Ref:
        """For a message, its `Builder` class."""
        assert isinstance(self.type, Ref)
        return self.type.child("Builder")


@dataclass(frozen=True, eq=False, repr=False)
class Field:
    """A field of a message, with all the members that it gives the message's classes."""

    name: str
    """As declared."""
    number: int
    label: str
    """`Order.total_cents`."""
    declaration: str
    comment: str
    deprecated: bool
    shape: Shape
    value: Value
    key: Value | None
    has_presence: bool
    required: bool
    oneof: str | None
    attribute: str
    """The name of its property and of its constructor keyword."""
    property_type: Type
    keyword: Parameter
    property_call: str
    """What its property returns, as a call on its handler."""
    handler: str
    """The private attribute of the view that holds its handler."""
    handler_type: Type
    is_read_directly: bool
    """Whether its value is an attribute of the raw message as it stands, which is quicker."""
    constant: str
    """The name of its `X_FIELD_NUMBER`."""
    readers: tuple[Method, ...]
    mutators: tuple[Method, ...]

    @property
    def store(self) -> str:
        """The method of its handler that the constructor calls."""
        return "choose" if self.oneof else "set"

    @property
    def property_summary(self) -> str:
        """What its property gives, where the declaration does not say it all."""
        is_optional = self.has_presence and not self.required
        return "The value, or None if the field is not set." if is_optional else ""


@dataclass(frozen=True, eq=False, repr=False)
class Oneof:
    """A declared oneof, with its property, its methods and its case enum."""

    name: str
    declaration: str
    comment: str
    attribute: str
    property_type: Type
    keyword: Parameter
    handler: str
    handler_type: Type
    case: Ref
    members: tuple[tuple[str, Field], ...]
    """Each member of the case enum, with its field."""
    not_set: str
    readers: tuple[Method, ...]
    mutators: tuple[Method, ...]
    property_summary: str = "The name and value of the field that is set, or None."
    property_call: str = "get(self)"
    deprecated: bool = False
    is_read_directly: bool = False
    store: str = "choose"


@dataclass(frozen=True, eq=False, repr=False)
class EnumValue:
    """One value of an enum."""

    name: str
    """As declared."""
    member: str
    number: int
    constant: str
    alias_of: str | None
    """The earlier member with the same number."""
    short_name: str | None
    """Its other name, without the enum's as a prefix."""
    comment: str
    deprecated: bool


@dataclass(frozen=True, eq=False, repr=False)
class Enum:
    """An enum and its class."""

    ref: Ref
    comment: str
    deprecated: bool
    is_open: bool
    values: tuple[EnumValue, ...]
    names: frozenset[str]
    """Every name in the class, each of which hides the same name outside it."""


@dataclass(frozen=True, eq=False, repr=False)
class Extension:
    """An extension, which becomes a typed constant."""

    full_name: str
    attribute: str
    number: int
    constant: str
    declaration: str
    comment: str
    deprecated: bool
    extended: Ref
    value: Value
    type: Type


@dataclass(frozen=True, eq=False, repr=False)
class Message:
    """A message and its three classes."""

    ref: Ref
    view: Ref
    comment: str
    deprecated: bool
    fields: tuple[Field, ...]
    oneofs: tuple[Oneof, ...]
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    factories: tuple[Method, ...]
    """The methods that give a builder. `new_builder` is a class method."""
    replace: Method | None
    """The method that gives a changed copy, unless the message has no fields."""
    has_required: bool
    """Whether a required field can be reached from it."""
    renamed: Mapping[str, str]
    """From property to field, where their names differ."""
    getters: Mapping[str, str]
    """From main getter to field, where a clash gave the getter an unusual name."""
    names: frozenset[str]
    """Every name in its three classes, each of which hides the same name outside them."""

    @property
    def builder(self) -> Ref:
        """The message's `Builder` class."""
        return self.ref.child("Builder")

    @property
    def members(self) -> tuple[Field | Oneof, ...]:
        """Its fields and oneofs, each of which has a handler, a property and a keyword."""
        return (*self.fields, *self.oneofs)

    def walk(self) -> Iterator[Message]:
        """This message and those nested in it, at any depth."""
        yield self
        for nested in self.messages:
            yield from nested.walk()


@dataclass(frozen=True, eq=False, repr=False)
class Rpc:
    """One call of a service, with its method in each of the service's four classes."""

    name: str
    """As declared."""
    method: str
    future_method: str | None
    """The blocking client's method that does not wait. A stream of responses needs none."""
    declaration: str
    comment: str
    deprecated: bool
    request: Ref
    response: Ref
    client_streams: bool
    server_streams: bool
    kind: str
    """grpc's word for it: `unary_stream`."""
    client: Signature
    """Every parameter after the first is a keyword."""
    future: Signature
    async_client: Signature
    servicer: Signature
    async_servicer: Signature


@dataclass(frozen=True, eq=False, repr=False)
class Service:
    """A service, and the names of its clients and servicers, blocking and asyncio."""

    full_name: str
    comment: str
    deprecated: bool
    client: str
    async_client: str
    servicer: str
    async_servicer: str
    add_to_server: str
    name_constant: str
    """What each class calls `SERVICE_NAME`."""
    methods_constant: str
    """What each class calls `METHODS`."""
    methods_table: str
    """The module's private name for the same table."""
    name: str
    file_descriptor: Ref
    """The `DESCRIPTOR` of the module that has the file's types."""
    rpcs: tuple[Rpc, ...]


@dataclass(frozen=True, eq=False, repr=False)
class File:
    """A `.proto` file and its module."""

    name: str
    package: str
    module: tuple[str, ...]
    naming: Naming
    embedded: bytes
    imports: tuple[str, ...]
    """The files whose descriptors must load before its own, in that order."""
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    services: tuple[Service, ...]
    names: frozenset[str]
    """Every name at the top of its module."""

    def all_messages(self) -> Iterator[Message]:
        """The file's messages, nested ones included."""
        for message in self.messages:
            yield from message.walk()

    def all_extensions(self) -> Iterator[Extension]:
        """The file's extensions, nested ones included."""
        yield from self.extensions
        for message in self.all_messages():
            yield from message.extensions

    def all_enums(self) -> Iterator[Enum]:
        """The file's enums, nested ones included."""
        yield from self.enums
        for message in self.all_messages():
            yield from message.enums


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """All that a run generates code for."""

    files: tuple[File, ...]
    """The files to generate: neither well-known nor extern."""
    warnings: tuple[Problem, ...]
