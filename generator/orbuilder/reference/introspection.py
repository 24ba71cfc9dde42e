"""The runtime's public classes, functions and errors, read from the runtime itself."""

import ast
import functools
import importlib
import inspect
import re
import textwrap
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .. import runtime
from ..compiler.descriptors.well_known import WELL_KNOWN_FILES
from ..compiler.model.annotations import RUNTIME, SELF
from ..compiler.model.nodes import Parameter, Ref, Signature, Symbol, Type
from ..compiler.options import Naming
from ..runtime import _typing, _well_known, java
from ..runtime.spelling import snake

KEYWORDS_ONLY = Parameter("*", ())
POSITIONS_ONLY = Parameter("/", ())

# Aliases and type variables have no docstring, and the protocols are not exported.
_MEANINGS = {
    "BytesLike": "`bytes`, `bytearray` or `memoryview`.",
    "D": "The type of the default that the caller gives.",
    "Json": "`None`, a `bool`, a number, a `str`, or a sequence or mapping of these.",
    "M": "Any message class.",
    "M_co": "The message that a builder builds.",
    "Metadata": "The key and value pairs that go with a gRPC call.",
    "Pb2": "Any message class that protoc's `_pb2` modules or proto-plus define.",
    "ProtoPlus": inspect.getdoc(_typing.ProtoPlus) or "",
    "Reader": inspect.getdoc(_typing.Reader) or "",
    "V": "Any message or builder.",
    "V_contra": "The view of the message that a builder builds: that message or a builder of it.",
    "Writer": inspect.getdoc(_typing.Writer) or "",
    "__version__": "The runtime's version.",
}

# Private modules, and the short names under which the runtime imports two public ones.
_MODULE_PREFIX = re.compile(r"\b(?:_\w+|d|wkt)\.")

_OPERATORS = {
    "__str__": "`str(x)` is the text format.",
    "__bytes__": "`bytes(x)` is the wire format.",
    "__add__": "`self + other`.",
    "__radd__": "`other + self`.",
    "__sub__": "`self - other`.",
    "__rsub__": "`other - self`.",
    "__neg__": "`-self`.",
    "__abs__": "`abs(self)`.",
    "__lt__": "Whether `self < other`.",
    "__le__": "Whether `self <= other`.",
    "__gt__": "Whether `self > other`.",
    "__ge__": "Whether `self >= other`.",
}

# Each class that has a page, and the base whose page has the rest of its methods.
_CLASSES = {
    "MessageOrBuilder": None,
    "Message": "MessageOrBuilder",
    "MessageBuilder": "MessageOrBuilder",
    "Enum": None,
    "OneofCase": None,
    "Extension": None,
    "RepeatedExtension": None,
}


@dataclass(frozen=True)
class RuntimeMethod:
    """A method or function of the runtime, with a signature for each overload."""

    name: str
    signatures: tuple[Signature, ...]
    doc: str
    is_classmethod: bool


@dataclass(frozen=True)
class RuntimeClass:
    """A base class of generated code, with the methods that it adds to `base`."""

    name: str
    module: str
    """Below the runtime's package: empty, or `.java`."""
    doc: str
    base: str | None
    methods: tuple[RuntimeMethod, ...]


@dataclass(frozen=True)
class RuntimeException:
    """An exception that the runtime exports."""

    name: str
    bases: tuple[str, ...]
    """The public classes by which it can also be caught."""
    doc: str


@dataclass(frozen=True)
class RuntimeExports:
    """All that the runtime exports, other than the classes that have a page each."""

    functions: tuple[RuntimeMethod, ...]
    errors: tuple[RuntimeException, ...]
    others: Mapping[str, str]
    """The meaning of each other name, and of those that only signatures use."""

    @property
    def names(self) -> list[str]:
        """Each is an anchor on the runtime's page."""
        return [*(f.name for f in self.functions), *(e.name for e in self.errors), *self.others]


def runtime_exports() -> RuntimeExports:
    """Sort the names in the runtime's `__all__` by kind."""
    functions, errors, others = [], [], dict(_MEANINGS)
    for name in sorted(set(runtime.__all__) - _CLASSES.keys()):
        value = getattr(runtime, name)
        doc = inspect.getdoc(value) or ""
        if inspect.isfunction(value):
            functions.append(RuntimeMethod(name, _signatures(value, is_method=False), doc, False))
        elif inspect.isclass(value) and issubclass(value, Exception):
            bases = tuple(base.__name__ for base in value.__bases__ if base.__name__[0] != "_")
            errors.append(RuntimeException(name, bases, doc))
        else:
            others.setdefault(name, doc if inspect.isclass(value) else "")
    return RuntimeExports(tuple(functions), tuple(errors), dict(sorted(others.items())))


@functools.cache
def runtime_classes(naming: Naming) -> Mapping[str, RuntimeClass]:
    """The runtime's classes that have a page each, by name."""

    def find(name: str) -> type:
        cls: type = getattr(java if naming is Naming.JAVA else runtime, name)
        return cls

    return {
        name: RuntimeClass(
            name=name,
            module=".java" if find(name).__module__ == java.__name__ else "",
            doc=inspect.getdoc(find(name)) or "",
            base=base,
            methods=_methods(find(name), find(base) if base else object, naming),
        )
        for name, base in _CLASSES.items()
    }


def conversions_of(message: Ref, naming: Naming) -> tuple[RuntimeMethod, ...]:
    """The methods that a well-known type has on top of those of any message."""
    if message.file not in WELL_KNOWN_FILES or message.path[1:]:
        return ()
    wkt = importlib.import_module(f"{runtime.__name__}.wkt")
    cls = getattr(wkt, message.path[0], object)  # a newer protobuf may have more types
    extras = [base for base in cls.__mro__ if base.__module__.startswith(_well_known.__name__)]
    return _methods(extras[0], java.Message, naming) if extras else ()


def _methods(cls: type, base: type, naming: Naming) -> tuple[RuntimeMethod, ...]:
    """The public methods that `cls` adds to `base`, in one naming."""
    members = {
        name: member
        for owner in reversed(cls.__mro__)
        if owner not in base.__mro__ and owner.__module__.startswith(runtime.__name__)
        for name, member in vars(owner).items()
        if not name.startswith("_") or name in _OPERATORS
        if inspect.isfunction(_unwrapped(member))
    }
    functions = {name: _unwrapped(member) for name, member in members.items()}
    # A Java name is either an alias of the Python method, or that method's name in camel case.
    python_names = {
        name: function.__name__ if function.__name__ != name else snake(name)
        for name, function in functions.items()
        if not name.islower()
    }
    hidden = python_names.keys() if naming is Naming.PYTHON else set(python_names.values())

    def doc(name: str) -> str:
        own = functions[name].__doc__ or _OPERATORS.get(name)
        python_method = getattr(cls, python_names.get(name, name), functions[name])
        return inspect.cleandoc(own or python_method.__doc__ or "")

    return tuple(
        RuntimeMethod(
            name,
            _signatures(functions[name], is_method=True),
            doc(name),
            isinstance(members[name], classmethod),
        )
        for name in sorted(members.keys() - hidden, key=lambda name: (name[0] == "_", name))
    )


def _unwrapped(member: Any) -> Any:
    return getattr(member, "__func__", member)


def _signatures(function: Callable[..., object], *, is_method: bool) -> tuple[Signature, ...]:
    return tuple(_signature(f, is_method) for f in typing.get_overloads(function) or [function])


def _signature(function: Callable[..., object], is_method: bool) -> Signature:
    """Annotations come from the source, as evaluating them would lose aliases' names."""
    function = _unwrapped(function)
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    types = {
        a.arg: _type(a.annotation) for a in ast.walk(definition.args) if isinstance(a, ast.arg)
    }
    given = list(inspect.signature(function).parameters.values())[1 if is_method else 0 :]
    return Signature(tuple(_parameters(given, types)), _type(definition.returns))


def _parameters(given: list[inspect.Parameter], types: Mapping[str, Type]) -> Iterator[Parameter]:
    kinds = [parameter.kind for parameter in given]
    for index, p in enumerate(given):
        if p.kind is p.KEYWORD_ONLY and not {p.kind, p.VAR_POSITIONAL}.intersection(kinds[:index]):
            yield KEYWORDS_ONLY
        name = f"*{p.name}" if p.kind is p.VAR_POSITIONAL else p.name
        yield Parameter(name, types[p.name], None if p.default is p.empty else repr(p.default))
        if p.kind is p.POSITIONAL_ONLY and p.kind not in kinds[index + 1 :]:
            yield POSITIONS_ONLY


def _type(annotation: ast.expr | None) -> Type:
    if annotation is None:
        return ()
    text = _MODULE_PREFIX.sub("", ast.unparse(annotation))
    pieces = re.split(r"([\w.]+)", text)
    return tuple(
        piece if i % 2 == 0 else SELF if piece == SELF.name else Symbol(RUNTIME, piece)
        for i, piece in enumerate(pieces)
        if piece
    )
