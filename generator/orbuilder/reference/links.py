"""Types and signatures as HTML, in which each name that has a page is a link to it."""

import re
from collections.abc import Collection, Iterable, Mapping

from markupsafe import Markup, escape

from ..compiler.model import annotations as symbols
from ..compiler.model.nodes import Parameter, Ref, Rpc, Signature, Symbol, Type
from .addresses import Addresses, runtime_page
from .contents import Package
from .deprecations import deprecated_declarations
from .prose import indented

VIEW_ANCHOR = "class-view"
BUILDER_ANCHOR = "class-builder"
CONSTRUCTOR_ANCHOR = "section-constructor"

# The generated classes that the runtime's own signatures name.
_WELL_KNOWN_IN_RUNTIME = ("Duration", "FieldMask", "FieldMaskOrBuilder", "Timestamp")
_MOST_PARAMETERS_ON_A_LINE = 4
_ARROW = '<span class="arrow">-&gt;</span>'  # an element, so that no line breaks inside it


def href(path: str, anchor: str = "") -> str:
    """How a page in a folder refers to a path."""
    return f"../{path}#{anchor}" if anchor else f"../{path}"


def link(text: str, target: str, deprecated: bool = False) -> Markup:
    """A link, which is struck through if its target is deprecated."""
    style = ' class="old" title="deprecated"' if deprecated else ""
    return Markup(f'<a{style} href="{escape(target)}">{escape(text)}</a>')


def comma_separated(items: Iterable[str]) -> Markup:
    """The items, joined by commas."""
    return Markup(", ").join(items)


def breakable(name: str) -> Markup:
    """A name, which breaks between its words where a line cannot hold it."""
    return Markup("<wbr>").join(re.split(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[._/])(?=[^._/])", name))


def breakable_path(text: str) -> Markup:
    """Text with a file's or a module's path, which may break after a slash or a dot."""
    return Markup("<wbr>").join(re.split(r"(?<=[./])", text))


def extension_anchor(full_name: str) -> str:
    """The anchor of an extension, on the page of its message or its package."""
    return f"extension-{full_name.rpartition('.')[2]}"


def substituted(signature: Signature, types: Mapping[Symbol, Ref]) -> Signature:
    """An inherited signature, with `Self` and other symbols replaced by a class's own types."""

    def fill(pieces: Type) -> Type:
        return tuple(types.get(p, p) if isinstance(p, Symbol) else p for p in pieces)

    parameters = tuple(p._replace(type=fill(p.type)) for p in signature.parameters)
    return Signature(parameters, fill(signature.returns))


class Linker:
    """Knows where each declaration is described, and links names to those places."""

    def __init__(
        self,
        packages: Collection[Package],
        addresses: Addresses,
        runtime_classes: Iterable[str],
        runtime_names: Iterable[str],
    ) -> None:
        """`runtime_classes` have a page each, and `runtime_names` share the runtime's overview."""
        self.declarations: dict[str, str] = {}
        """Where each declaration is described, by its full name in the schema."""
        self.deprecated: set[str] = set()
        """The full names of the declarations that are marked as deprecated."""
        self._classes: dict[Ref, str] = {}
        self._runtime = {name: href(runtime_page(name)) for name in runtime_classes}
        self._runtime |= {name: href(runtime_page(), name) for name in runtime_names}
        self._types: dict[Type, str] = {}
        self._signatures: dict[tuple[Signature, frozenset[str]], Markup] = {}
        for package in packages:
            self._add(package, addresses)
            self.deprecated.update(d.full_name for d in deprecated_declarations(package))
            topics = (*package.pages, *package.extensions)
            self.deprecated.update(topic.full_name for topic in topics if topic.deprecated)
        for name in _WELL_KNOWN_IN_RUNTIME:
            if target := self.declarations.get(f"google.protobuf.{name.removesuffix('OrBuilder')}"):
                self._runtime[name] = target

    def _add(self, package: Package, addresses: Addresses) -> None:
        places = self.declarations
        places |= {t.full_name: href(addresses.page(t.full_name)) for t in package.pages}
        for m in (topic.item for topic in package.messages):
            name, page = m.ref.full_name, places[m.ref.full_name]
            self._classes[m.ref] = page
            self._classes[m.view] = f"{page}#{VIEW_ANCHOR}"
            self._classes[m.builder] = f"{page}#{BUILDER_ANCHOR}"
            self._classes |= {o.case: f"{page}#{o.case.path[-1]}" for o in m.oneofs}
            places |= {f"{name}.{f.name}": f"{page}#{f.attribute}" for f in m.fields}
            places |= {f"{name}.{o.name}": f"{page}#{o.attribute}" for o in m.oneofs}
        for e in package.enums:
            page = self._classes[e.item.ref] = places[e.full_name]
            places |= {f"{e.full_name}.{v.name}": f"{page}#{v.member}" for v in e.item.values}
        for s in package.services:
            page = places[s.full_name]
            places |= {f"{s.full_name}.{rpc.name}": f"{page}#{rpc.method}" for rpc in s.item.rpcs}
        for x in package.extensions:
            path = addresses.page(x.parent.ref.full_name) if x.parent else None
            anchor = extension_anchor(x.full_name)
            places[x.full_name] = href(path or addresses.package(package.name), anchor)

    def declaration(self, full_name: str, label: str) -> Markup | None:
        """A link to a declaration, marked if that is deprecated. None if the site lacks it."""
        target = self.declarations.get(full_name)
        return link(label, target, full_name in self.deprecated) if target else None

    def runtime(self, name: str) -> Markup:
        """A link to a name of the runtime."""
        return link(name, self._runtime[name])

    def ref(self, ref: Ref) -> Markup:
        """A link to a generated class."""
        return self.type((ref,))

    def type(self, pieces: Type) -> Markup:
        """An annotation, with its names linked."""
        if pieces not in self._types:
            self._types[pieces] = "".join(map(self._piece, pieces))
        return Markup(self._types[pieces])

    def _piece(self, piece: str | Symbol | Ref) -> Markup:
        if isinstance(piece, Ref):
            return link(
                ".".join(piece.path), self._classes[piece], piece.full_name in self.deprecated
            )
        if not isinstance(piece, Symbol):
            return escape(piece)
        if piece.module == symbols.RUNTIME and piece.name in self._runtime:
            return self.runtime(piece.name)
        return escape(f"grpc.{piece.name}" if piece.module == "grpc" else piece.name)

    def request(self, rpc: Rpc) -> Markup:
        """An RPC's request type, after `stream` if it streams."""
        return Markup("stream " * rpc.client_streams) + self.ref(rpc.request)

    def response(self, rpc: Rpc) -> Markup:
        """An RPC's response type, after `stream` if it streams."""
        return Markup("stream " * rpc.server_streams) + self.ref(rpc.response)

    def signature(self, signature: Signature, deprecated: frozenset[str] = frozenset()) -> Markup:
        """`(value: int) -> Self`, with the parameters in `deprecated` struck through."""
        if (signature, deprecated) not in self._signatures:
            parts = [self._parameter(p, p.name in deprecated) for p in signature.parameters]
            text = ", ".join(parts)
            if len(parts) > _MOST_PARAMETERS_ON_A_LINE:
                text = "\n" + "".join(indented(f"    {part},\n") for part in parts)
                text = text.replace("[", "[<wbr>")
            returns = f" {_ARROW} {self.type(signature.returns)}" if signature.returns else ""
            self._signatures[signature, deprecated] = Markup(f"({text}){returns}")
        return self._signatures[signature, deprecated]

    def _parameter(self, parameter: Parameter, is_deprecated: bool) -> str:
        name, pieces, default = parameter
        text = f"{escape(name)}"
        if is_deprecated:
            text = f'<s class="old" title="deprecated">{text}</s>'
        if pieces:
            text += f": {self.type(pieces)}"
        if default is None:
            return text
        return f"{text} = {'...' if default == 'UNSET' else escape(default)}"
