"""Where each message and enum is used. A message's view and builder count as the message."""

import enum
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ..compiler.model.annotations import RUNTIME, SELF
from ..compiler.model.nodes import (
    Enum,
    Extension,
    Field,
    Message,
    Parameter,
    Ref,
    Service,
    Signature,
    Symbol,
    Type,
)
from ..compiler.options import Naming
from .addresses import runtime_page
from .contents import Package, Topic
from .introspection import conversions_of, runtime_classes
from .links import CONSTRUCTOR_ANCHOR, Linker, comma_separated, href, link, substituted
from .members import makers_of, signatures_of
from .python_source import KEYWORDS_ONLY


class UseKind(enum.Enum):
    """The ways to use a type, in the order that a page lists them."""

    FIELD = "Fields that hold it"
    RETURNS = "Methods that return it"
    TAKES = "Methods that take it"
    RPC = "RPCs that use it"
    EXTENSION = "Extensions that hold it"
    EXTENDS = "Extensions of it"


class Line(NamedTuple):
    """A field, method, RPC or extension that uses the type."""

    code: Markup
    declaration: str = ""
    """That of its field or extension, as the schema has it."""
    comment: str = ""


class Owners(NamedTuple):
    """The classes that have some lines, and the comment that describes them."""

    links: tuple[Markup, ...]
    comment: str = ""


class Use(NamedTuple):
    """A row of a Uses page."""

    owners: Owners
    lines: list[Line]


class PackageUses(NamedTuple):
    """The uses of one type in one package."""

    package: Package
    sections: list[tuple[UseKind, list[Use]]]


def _named(pieces: Type) -> set[str]:
    return {piece.full_name for piece in pieces if isinstance(piece, Ref)}


def _roles(signature: Signature) -> Iterator[tuple[str, UseKind]]:
    taken = {name for parameter in signature.parameters for name in _named(parameter.type)}
    yield from ((name, UseKind.RETURNS) for name in _named(signature.returns))
    yield from ((name, UseKind.TAKES) for name in taken)


class Uses:
    """Finds the uses of every message and enum."""

    def __init__(self, packages: Collection[Package], linker: Linker, naming: Naming) -> None:
        self._linker = linker
        self._naming = naming
        self._packages = {package.name: package for package in packages}
        self._found: defaultdict[str, dict[tuple[str, UseKind, Owners], list[Line]]]
        self._found = defaultdict(dict)
        for package in packages:
            for message in package.messages:
                self._add_fields(package.name, message.item)
            for service in package.services:
                self._add_rpcs(package.name, service)
            for extension in package.extensions:
                self._add_extension(package.name, extension)
            # A type's own methods come last, as readers mostly look for the other uses.
            for message in package.messages:
                self._add_own_methods(package.name, message.item)
            for topic in package.enums:
                self._add_enum_methods(package.name, topic.item)

    def of(self, full_name: str) -> list[PackageUses]:
        """The uses of a type, by package."""
        grouped: defaultdict[str, dict[UseKind, list[Use]]] = defaultdict(dict)
        for (package, how, owners), lines in self._found[full_name].items():
            grouped[package].setdefault(how, []).append(Use(owners, lines))
        return [
            PackageUses(self._packages[name], [(how, uses[how]) for how in UseKind if how in uses])
            for name, uses in sorted(grouped.items())
        ]

    def _add(self, used: str, package: str, how: UseKind, owners: Owners, line: Line) -> None:
        self._found[used].setdefault((package, how, owners), []).append(line)

    def _add_method(
        self,
        package: str,
        owners: Owners,
        name: Markup,
        signatures: Iterable[Signature],
        declaration: str = "",
    ) -> None:
        for signature in signatures:
            for used, how in _roles(signature):
                line = Line(name + self._linker.signature(signature), declaration)
                self._add(used, package, how, owners, line)

    def _add_fields(self, package: str, message: Message) -> None:
        linker, page = self._linker, self._linker.declarations[message.ref.full_name]
        view, own, builder = map(linker.ref, (message.view, message.ref, message.builder))
        holder = Owners((own,), message.comment)
        readers, mutators = Owners((view, own, builder)), Owners((builder,))
        for field in message.fields:
            if not isinstance(field.value.type, Ref):
                continue
            code = link(field.attribute, f"{page}#{field.attribute}", field.deprecated)
            code += ": " + linker.type(field.property_type)
            line = Line(code, field.declaration, field.comment)
            self._add(field.value.type.full_name, package, UseKind.FIELD, holder, line)
            for owners, methods in ((readers, field.readers), (mutators, field.mutators)):
                for method in methods:
                    name = link(method.name, f"{page}#{method.name}", field.deprecated)
                    self._add_method(
                        package, owners, name, signatures_of(method), field.declaration
                    )
            self._add_keywords(package, message, field, field.value.type.full_name)

    def _add_keywords(self, package: str, message: Message, field: Field, used: str) -> None:
        """The constructor and `replace` take every field, so only this one's is shown."""
        linker, page = self._linker, self._linker.declarations[message.ref.full_name]
        owners, keyword = Owners((linker.ref(message.ref),)), field.keyword._replace(default=None)
        calls: list[tuple[str, str, Type]] = [(message.ref.path[-1], CONSTRUCTOR_ANCHOR, ())]
        if message.replace:
            calls.append((message.replace.name, message.replace.name, (SELF,)))
        others = (Parameter("…", ()),) if message.members[1:] else ()
        for name, anchor, returns in calls:
            code = link(name, f"{page}#{anchor}", field.deprecated)
            code += linker.signature(Signature((KEYWORDS_ONLY, keyword, *others), returns))
            self._add(used, package, UseKind.TAKES, owners, Line(code, field.declaration))

    def _add_rpcs(self, package: str, service: Topic[Service]) -> None:
        linker, page = self._linker, self._linker.declarations[service.full_name]
        owners = Owners((link(service.name, page, service.deprecated),), service.item.comment)
        for rpc in service.item.rpcs:
            code = Markup("{}(<wbr>{}) returns ({})").format(
                link(rpc.method, f"{page}#{rpc.method}", rpc.deprecated),
                linker.request(rpc),
                linker.response(rpc),
            )
            for used in {rpc.request.full_name, rpc.response.full_name}:
                self._add(used, package, UseKind.RPC, owners, Line(code, comment=rpc.comment))

    def _add_extension(self, package: str, topic: Topic[Extension]) -> None:
        linker, extension = self._linker, topic.item
        owner = linker.ref(topic.parent.ref) if topic.parent else Markup.escape(topic.file.name)
        code = link(extension.attribute, linker.declarations[topic.full_name], extension.deprecated)
        code += ": " + linker.type(extension.type)
        owners, line = Owners((owner,)), Line(code, extension.declaration, extension.comment)
        self._add(extension.extended.full_name, package, UseKind.EXTENDS, owners, line)
        for used in _named((extension.value.type,)):
            self._add(used, package, UseKind.EXTENSION, owners, line)

    def _add_enum_methods(self, package: str, item: Enum) -> None:
        page = self._linker.declarations[item.ref.full_name]
        owners = Owners((self._linker.ref(item.ref),))
        for method in runtime_classes(self._naming)["Enum"].methods:
            signatures = (substituted(s, {SELF: item.ref}) for s in method.signatures)
            self._add_method(
                package, owners, link(method.name, f"{page}#{method.name}"), signatures
            )

    def _add_own_methods(self, package: str, message: Message) -> None:
        """Most are the same for every message, so they are listed by name alone."""
        full_name, classes = message.ref.full_name, runtime_classes(self._naming)
        page = self._linker.declarations[full_name]
        of_message: dict[str, tuple[str, Sequence[Signature]]] = {
            m.name: (href(runtime_page("Message")), m.signatures)
            for m in classes["Message"].methods
        }
        of_message |= {m.name: (page, m.accessor.signatures) for m in makers_of(message)}
        of_message |= {
            m.name: (page, m.signatures) for m in conversions_of(message.ref, self._naming)
        }
        of_builder = {
            m.name: (href(runtime_page("MessageBuilder")), m.signatures)
            for m in classes["MessageBuilder"].methods
        }
        built = {Symbol(RUNTIME, "M_co"), Symbol(RUNTIME, "V_contra")}
        self._add_names(package, message.ref, of_message, {SELF, message.ref, message.builder})
        self._add_names(package, message.builder, of_builder, built)

    def _add_names(
        self,
        package: str,
        owner: Ref,
        methods: Mapping[str, tuple[str, Sequence[Signature]]],
        itself: Collection[Symbol | Ref],
    ) -> None:
        names: dict[UseKind, list[Markup]] = {UseKind.RETURNS: [], UseKind.TAKES: []}
        for name, (page, signatures) in methods.items():
            returned = (piece for s in signatures for piece in s.returns)
            # Only the outer type counts: a parameter `Extension[Self, T]` takes no message.
            taken = (piece for s in signatures for p in s.parameters for piece in p.type[:1])
            for how, pieces in ((UseKind.RETURNS, returned), (UseKind.TAKES, taken)):
                if any(piece in itself for piece in pieces):
                    names[how].append(link(name, f"{page}#{name}"))
        owners = Owners((self._linker.ref(owner),))
        for how, links in names.items():
            self._add(owner.full_name, package, how, owners, Line(comma_separated(links)))
