"""Spelling types in one module, and deriving its imports from the ones that were spelled."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..model import naming, reserved
from ..model.annotations import RUNTIME, STANDARD
from ..model.nodes import Accessor, Parameter, Ref, Signature, Symbol, Type
from .templating import natural_key, sorted_names

_QUALIFIERS = {
    "builtins": "_builtins",
    "collections.abc": "_abc",
    "grpc": "_grpc",
    "typing": "_typing",
    RUNTIME: "_rt",
}

# The parameters and variables of generated methods. Each hides a class of the same name.
_LOCALS = frozenset(
    {
        "arguments",
        "cls",
        "default",
        "function",
        "index",
        "key",
        "prototype",
        "self",
        "value",
        "values",
    }
)


@dataclass(frozen=True, order=True)
class Import:
    """`from package import module`."""

    package: str
    module: str


class Imports:
    """What one module needs from elsewhere, collected while its body is rendered."""

    def __init__(
        self,
        folder: tuple[str, ...],
        taken: Iterable[str],
        hidden: Iterable[str],
        locate: Callable[[Ref], Import | None],
    ) -> None:
        """`taken` is every name in the module, and `hidden` those at its top.

        `locate` gives the module that has a class, or `None` if this one does.
        """
        self.folder = folder
        self.lazy: frozenset[Import] = frozenset()
        """In a part of a split file, the parts, which load on first use."""
        self.hidden = frozenset(hidden)
        self.locate = locate
        self.hideable = self.hidden | {*STANDARD, "cls", "self"}
        """The names that generated code uses and that a member of a class could hide."""
        self.scopes: dict[frozenset[str], Scope] = {}
        self._private = naming.Namespace(reserved.MESSAGE.union(taken))
        self._symbols: defaultdict[str, set[str]] = defaultdict(set)
        self._qualified: set[str] = set()
        self.modules: dict[Import, str] = {}
        self.aliases: dict[str, str] = {}
        """A second name for each of the module's classes that some scope hides."""
        self.tables: dict[Ref, str] = {}
        """A name for each enum's table of members: Python 3.11 reads its attributes slowly."""
        self.views: dict[Ref, str] = {}
        """A module-level name for each nested view, which its builder cannot otherwise reach."""

    def _private_name(self, name: str) -> str:
        return self._private.claim_one("_" + name.lstrip("_"))

    @functools.cached_property
    def this_module(self) -> str:
        """The name under which the module imports itself, for type checkers alone."""
        return self._private_name("this_module")

    def symbol(self, symbol: Symbol, is_hidden: bool) -> str:
        """Spell a standard name: plain if nothing hides it, and otherwise through its module."""
        if is_hidden or symbol.name in self.hidden or symbol.module in (RUNTIME, "grpc"):
            self._qualified.add(symbol.module)
            return f"{_QUALIFIERS[symbol.module]}.{symbol.name}"
        if symbol.module != "builtins":
            self._symbols[symbol.module].add(symbol.name)
        return symbol.name

    def module(self, module: Import) -> str:
        """The private name under which a module is imported."""
        if module not in self.modules:
            self.modules[module] = self._private_name(module.module)
        return self.modules[module]

    def alias(self, name: str) -> str:
        """A second, private name for one of this module's classes."""
        if name not in self.aliases:
            self.aliases[name] = self._private_name(name)
        return self.aliases[name]

    def table(self, enum: Ref) -> str:
        """The module-level name of an enum's table from number to member."""
        if enum not in self.tables:
            self.tables[enum] = self._private_name(f"{enum.path[-1]}_members")
        return self.tables[enum]

    def view(self, view: Ref) -> str:
        """The module-level name of a nested view."""
        if view not in self.views:
            self.views[view] = self._private_name("_".join(view.path[-2:]))
        return self.views[view]

    def lazy_modules(self) -> list[tuple[str, str]]:
        """The name and the alias of each module that is used and loads on first use."""
        used = sorted(self.lazy.intersection(self.modules), key=_import_order)
        return [(item.module, self.modules[item]) for item in used]

    def groups(self) -> list[list[str]]:
        """The import lines, grouped and ordered as import sorters leave them."""
        groups: list[list[str]] = [[], [], [], []]
        standard, foreign, runtime, relative = groups
        for name in sorted(self._qualified - {RUNTIME}):
            (foreign if name == "grpc" else standard).append(
                f"import {name} as {_QUALIFIERS[name]}"
            )
        for module, names in sorted(self._symbols.items()):
            standard.append(f"from {module} import {', '.join(sorted_names(names))}")
        for item in sorted(self.modules.keys() - self.lazy, key=_import_order):
            alias = "" if self.modules[item] == item.module else f" as {self.modules[item]}"
            own = runtime if item.package.startswith(RUNTIME) else foreign
            (relative if item.package[0] == "." else own).append(
                f"from {item.package} import {item.module}{alias}"
            )
        return [group for group in groups if group]


def _import_order(item: Import) -> tuple[object, ...]:
    name = item.package.lstrip(".")
    dots = len(item.package) - len(name)
    return -dots, natural_key(name.lower()), natural_key(item.module.lower()), item


class Scope:
    """Spells names inside a class whose own members may hide them. Call it with a type."""

    def __init__(self, imports: Imports, members: frozenset[str] = frozenset()) -> None:
        self._imports = imports
        self._members = members
        self._spelled: dict[object, str] = {}
        self._signatures: dict[Accessor, list[str]] = {}

    def inner(self, members: Iterable[str]) -> "Scope":
        """The scope of a class. Classes that hide the same names share one, and its cache."""
        imports = self._imports
        hiding = imports.hideable.intersection(members)
        if hiding not in imports.scopes:
            imports.scopes[hiding] = Scope(imports, hiding)
        return imports.scopes[hiding]

    def free(self, name: str) -> str:
        """`self` or `cls`, or its stand-in where a constructor has a keyword of that name."""
        return f"_{name}" if name in self._members else name

    def __getattr__(self, name: str) -> str:
        """A builtin or a name from typing: `scope.len`, `scope.Final`."""
        if name not in STANDARD:
            raise AttributeError(name)
        spelled = vars(self)[name] = self(STANDARD[name])
        return spelled

    def grpc(self, name: str) -> str:
        """A name from the grpc package."""
        return self(Symbol("grpc", name))

    def table(self, enum: Ref) -> str:
        """An enum's table of members. A part looks it up when needed, so as to load no other."""
        return f"_rt.members({self(enum)})" if self._imports.lazy else self._imports.table(enum)

    def base(self, view: Ref) -> str:
        """A view, as the base of its builder."""
        name, *nested = view.path
        return self._imports.view(view) if nested or name in self._members else name

    def __call__(self, what: str | Symbol | Ref | Type) -> str:
        if isinstance(what, str):
            return what
        if what not in self._spelled:
            self._spelled[what] = self._spell(what)
        return self._spelled[what]

    def _spell(self, what: Symbol | Ref | Type) -> str:
        imports = self._imports
        if isinstance(what, Symbol):
            assert what.name in STANDARD or what.module in (RUNTIME, "grpc"), what
            return imports.symbol(what, what.name in self._members)
        if not isinstance(what, Ref):
            return "".join(map(self, what))
        top, *rest = what.path
        if (module := imports.locate(what)) is not None:
            return ".".join((imports.module(module), *what.path))
        if top in self._members or top in _LOCALS or top in reserved.MESSAGE:
            top = imports.alias(top)
        return ".".join((top, *rest))

    def parameter(self, parameter: Parameter) -> str:
        """`name: type = default`."""
        text = f"{parameter.name}: {self(parameter.type)}"
        if parameter.default is None:
            return text
        return f"{text} = {'_rt.UNSET' if parameter.default == 'UNSET' else parameter.default}"

    def signature(self, signature: Signature, first: str = "self", last: str = "") -> str:
        """`(self, value: int) -> Self`."""
        parameters = filter(None, (first, *map(self.parameter, signature.parameters), last))
        return f"({', '.join(parameters)}) -> {self(signature.returns)}"

    def signatures(self, accessor: Accessor) -> list[str]:
        """A method's signature, or one for each of its overloads."""
        if accessor not in self._signatures:
            last = "/" if accessor.signatures[1:] else ""
            self._signatures[accessor] = [self.signature(s, last=last) for s in accessor.signatures]
        return self._signatures[accessor]
