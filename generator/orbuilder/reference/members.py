"""The methods, properties and constants of generated classes, ready to be laid out."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markupsafe import Markup

from ..compiler.model.annotations import RUNTIME, SELF
from ..compiler.model.nodes import (
    Enum,
    Field,
    Message,
    Method,
    Oneof,
    Parameter,
    Ref,
    Rpc,
    Service,
    Signature,
    Symbol,
    Type,
)
from ..compiler.options import Naming
from .introspection import (
    RuntimeMethod,
    conversions_of,
    runtime_classes,
)
from .links import Linker, substituted
from .prose import Prose
from .python_source import KEYWORDS_ONLY, POSITIONS_ONLY


class Member(NamedTuple):
    """A method, property or constructor, as a page shows it."""

    name: str
    forms: tuple[Markup, ...]
    """What follows the name, once for each overload: `(index: int) -> str`, or `: str`."""
    summary: str = ""
    tag: str = ""
    """`property`, `constant`, `classmethod`, `staticmethod` or `async`."""
    anchor: str = ""


class Group(NamedTuple):
    """Members of one class."""

    owner: str
    members: list[Member]


def signatures_of(method: Method) -> tuple[Signature, ...]:
    """A method's signatures. An overload's ends with `/`, and `replace`'s starts with `*`."""
    signatures = method.accessor.signatures
    if method.accessor.role == "replace":
        return tuple(Signature((KEYWORDS_ONLY, *s.parameters), s.returns) for s in signatures)
    if not signatures[1:]:
        return signatures
    return tuple(Signature((*s.parameters, POSITIONS_ONLY), s.returns) for s in signatures)


def makers_of(message: Message) -> tuple[Method, ...]:
    """A message's own methods that give a changed copy or a builder."""
    return (message.replace, *message.factories) if message.replace else message.factories


def _name(ref: Ref) -> str:
    return ".".join(ref.path)


class Members:
    """Lists the members of generated classes, with their signatures as HTML."""

    def __init__(self, linker: Linker, prose: Prose, naming: Naming) -> None:
        self._linker = linker
        self._prose = prose
        self._naming = naming

    def of_field(self, message: Message, field: Field | Oneof) -> list[Group]:
        """The property and accessors of a field or oneof: the view's, then the builder's."""
        attribute = Member(
            field.attribute,
            (": " + self._linker.type(field.property_type),),
            field.property_summary,
            "property",
        )
        return [
            Group(_name(message.view), [attribute, *map(self._accessor, field.readers)]),
            Group(_name(message.builder), list(map(self._accessor, field.mutators))),
        ]

    def constructors(self, message: Message) -> Group:
        """The constructor, `replace`, and the methods that give a builder."""
        name, keywords = _name(message.ref), tuple(member.keyword for member in message.members)
        signature = Signature((KEYWORDS_ONLY, *keywords) if keywords else (), ())
        summary = "Makes an immutable message in one step."
        old = frozenset(field.attribute for field in message.fields if field.deprecated)
        factories = (
            self._accessor(m, "classmethod" if m.accessor.role == "new_builder" else "", old)
            for m in makers_of(message)
        )
        return Group(
            name, [Member(name, (self._linker.signature(signature, old),), summary), *factories]
        )

    def conversions(self, message: Message) -> Group:
        """The extra methods of a well-known type. Any other message has none."""
        methods = conversions_of(message.ref, self._naming)
        return self.of_runtime(_name(message.ref), methods, {SELF: message.ref})

    def of_enum(self, enum: Enum) -> Group:
        """The methods that an enum inherits."""
        methods = runtime_classes(self._naming)["Enum"].methods
        return self.of_runtime(_name(enum.ref), methods, {SELF: enum.ref})

    def of_runtime(
        self, owner: str, methods: Iterable[RuntimeMethod], types: Mapping[Symbol, Ref]
    ) -> Group:
        """Methods or functions of the runtime, with `types` put in place of its symbols."""

        def form(signature: Signature, tag: str) -> Markup:
            if tag in ("property", "constant"):
                return ": " + self._linker.type(signature.returns)
            return self._linker.signature(signature)

        members = [
            Member(
                method.name,
                tuple(form(substituted(s, types), method.tag) for s in method.signatures),
                self._prose.block(method.doc),
                method.tag,
                method.name,
            )
            for method in methods
        ]
        return Group(owner, members)

    def of_rpc(self, service: Service, rpc: Rpc) -> list[Group]:
        """An RPC's method on each client and servicer."""

        def call(signature: Signature) -> Signature:
            request, *options = signature.parameters
            return Signature((request, KEYWORDS_ONLY, *options), signature.returns)

        blocking = self._group_of_one(service.client, rpc.method, call(rpc.client))
        if rpc.future_method:
            form = self._linker.signature(call(rpc.future))
            summary = "Starts the call, and does not wait for its response."
            blocking.members.append(
                Member(rpc.future_method, (form,), summary, "", rpc.future_method)
            )
        return [
            blocking,
            self._group_of_one(service.async_client, rpc.method, call(rpc.async_client)),
            self._group_of_one(service.servicer, rpc.method, rpc.servicer),
            self._group_of_one(service.async_servicer, rpc.method, rpc.async_servicer, tag="async"),
        ]

    def of_service(self, service: Service) -> list[Group]:
        """The constructors of a service's clients, what registers its servicers, and constants."""

        def taking(name: str, grpc_class: str, returns: Type = ()) -> Signature:
            return Signature((Parameter(name, (Symbol("grpc", grpc_class),)),), returns)

        def client(name: str, channel: str, summary: str) -> Group:
            return self._group_of_one(name, name, taking("channel", channel), summary)

        def servicer(name: str, server: str, style: str) -> Group:
            summary = (
                f"Subclass it for {style} server, and have the server answer with this object."
            )
            signature = taking("server", server, ("None",))
            return self._group_of_one(name, service.add_to_server, signature, summary)

        groups = [
            client(service.client, "Channel", "A blocking client."),
            client(service.async_client, "aio.Channel", "An asyncio client."),
            servicer(service.servicer, "Server", "a threaded"),
            servicer(service.async_servicer, "aio.Server", "an asyncio"),
        ]
        table = self._linker.type(("Mapping[str, ", Symbol(RUNTIME, "RpcMethod"), "]"))
        constants = [
            Member(
                service.name_constant, (Markup(": str"),), "The service's full name.", "constant"
            ),
            Member(
                service.methods_constant,
                (": " + table,),
                "Each RPC, by its name in the schema.",
                "constant",
            ),
        ]
        return [Group(owner, members + constants) for owner, members in groups]

    def _group_of_one(
        self, owner: str, name: str, signature: Signature, summary: str = "", tag: str = ""
    ) -> Group:
        return Group(owner, [Member(name, (self._linker.signature(signature),), summary, tag)])

    def _accessor(
        self, method: Method, tag: str = "", deprecated: frozenset[str] = frozenset()
    ) -> Member:
        forms = tuple(self._linker.signature(s, deprecated) for s in signatures_of(method))
        return Member(
            method.name, forms, self._prose.block(method.accessor.summary), tag, method.name
        )
