"""Spelling types in one module, and deriving its imports from the ones that were spelled."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...runtime import namespaces
from ...runtime.namespaces import Namespace
from ...runtime.spelling import DESCRIPTOR_SUFFIX
from ..model.annotations import RUNTIME, STANDARD
from ..model.nodes import Accessor, Parameter, Ref, Signature, Symbol, Type
from .templating import natural_key, sorted_names

_QUALIFIERS = {
    "builtins": "_builtins",
    "collections.abc": "_abc",
    "datetime": "_orb_datetime",
    "enum": "_orb_enum",
    "grpc": "_grpc",
    "typing": "_typing",
    RUNTIME: "_rt",
}

_LINE_LENGTH = 100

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

    def member(self, name: str) -> "Import":
        """The import of one of the module's names."""
        return Import(
            f"{self.package}{'' if self.package.endswith('.') else '.'}{self.module}", name
        )


class Imports:
    """What one module needs from elsewhere, collected while its body is rendered."""

    def __init__(
        self,
        folder: tuple[str, ...],
        contract: Import,
        taken: Iterable[str],
        hidden: Iterable[str],
        locate: Callable[[Ref], Import | None],
    ) -> None:
        """`taken` has the module's names that an import could meet, and `hidden` those at its top.

        `contract` is the runtime's module that becomes `_rt`.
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
        self._taken = namespaces.MESSAGE.union(taken)
        self._private = Namespace(self._taken)
        self._contract = contract
        self._bare: dict[str, Import] = {}
        """What is imported under its own name, the standard library aside."""
        self._symbols: defaultdict[str, set[str]] = defaultdict(set)
        self._qualified: set[str] = set()
        self.modules: dict[Import, str] = {contract: "_rt"}
        """The modules that are imported, and each `_FILE`, with the names that they get."""
        self.aliases: dict[str, str] = {}
        """A second name for each of the module's classes that some scope hides."""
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
        name, module = symbol.name, symbol.module
        if module == "grpc":
            self._qualified.add(module)
            return f"{self._grpc}.{name}"
        if is_hidden or name in self.hidden or name not in STANDARD:
            self._qualified.add(module)
            return f"{_QUALIFIERS[module]}.{name}"
        if module == RUNTIME:
            self._bare[name] = self._contract.member(name)
        elif module != "builtins":
            self._symbols[module].add(name)
        return name

    @property
    def _grpc(self) -> str:
        return "_grpc" if "grpc" in self._taken else "grpc"

    def foreign_class(self, module: Import, name: str) -> str:
        """Spell another module's class: by its name if nothing here has that, or else by module."""
        member = module.member(name)
        is_free = _is_class_name(name) and name not in self._taken and name not in STANDARD
        if is_free and module not in self.lazy and self._bare.setdefault(name, member) == member:
            return name
        return f"{self.module(module)}.{name}"

    def file_of(self, module: Import) -> str:
        """The private name under which the `_FILE` of a descriptor's module is imported."""
        stem = module.module.removesuffix(DESCRIPTOR_SUFFIX)
        name = self.modules[module.member("_FILE")] = self._private_name(stem)
        return name

    def module(self, module: Import) -> str:
        """The name under which a module is imported: its own, if that is a schema's and free."""
        if module not in self.modules:
            claim = (
                self._private.claim_one if _is_module_name(module.module) else self._private_name
            )
            self.modules[module] = claim(module.module)
        return self.modules[module]

    def alias(self, name: str) -> str:
        """A second, private name for one of this module's classes."""
        if name not in self.aliases:
            self.aliases[name] = self._private_name(name)
        return self.aliases[name]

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
            alias = self._grpc if name == "grpc" else _QUALIFIERS[name]
            line = f"import {name}" if alias == name else f"import {name} as {alias}"
            (foreign if name == "grpc" else standard).append(line)
        for module, names in sorted(self._symbols.items()):
            standard.append(_from_line(module, names))
        bare: defaultdict[str, set[str]] = defaultdict(set)
        for item in self._bare.values():
            bare[item.package].add(item.module)
        lines = {Import(package, ""): _from_line(package, names) for package, names in bare.items()}
        for item in self.modules.keys() - self.lazy:
            alias = "" if self.modules[item] == item.module else f" as {self.modules[item]}"
            lines[item] = _from_line(item.package, [item.module + alias])
        for item in sorted(lines, key=_import_order):
            own = runtime if item.package.startswith(RUNTIME) else foreign
            (relative if item.package[0] == "." else own).append(lines[item])
        return [group for group in groups if group]


def _is_class_name(name: str) -> bool:
    """No parameter, variable, method or constant of generated code has such a name."""
    return name[0].isupper() and not name.isupper()


def _is_module_name(name: str) -> bool:
    return name.rstrip("_").endswith("_proto")


def may_meet_import(name: str) -> bool:
    """Whether a member of a class could hide something that a module imports for its types."""
    return name[0] == "_" or _is_class_name(name) or _is_module_name(name)


def _from_line(package: str, names: Iterable[str]) -> str:
    ordered = sorted_names(names)
    line = f"from {package} import {', '.join(ordered)}"
    if len(line) <= _LINE_LENGTH:
        return line
    return f"from {package} import (\n" + "".join(f"    {name},\n" for name in ordered) + ")"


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
        return namespaces.PRIVATE_PREFIX + name if name in self._members else name

    def __getattr__(self, name: str) -> str:
        """A builtin or a name from typing: `scope.object`, `scope.Final`."""
        if name not in STANDARD:
            raise AttributeError(name)
        spelled = vars(self)[name] = self(STANDARD[name])
        return spelled

    def grpc(self, name: str) -> str:
        """A name from the grpc package."""
        return self(Symbol("grpc", name))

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
            return ".".join((imports.foreign_class(module, top), *rest))
        if top in self._members or top in _LOCALS or top in namespaces.MESSAGE:
            top = imports.alias(top)
        return ".".join((top, *rest))

    def parameter(self, parameter: Parameter) -> str:
        """`name: type = default`."""
        text = f"{parameter.name}: {self(parameter.type)}"
        if parameter.default is None:
            return text
        return f"{text} = {self.UNSET if parameter.default == 'UNSET' else parameter.default}"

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
