"""The runtime's public classes, functions, constants and errors, read from the runtime itself."""

import functools
import importlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import DecodeError, EncodeError

from .. import runtime
from ..compiler.descriptors.well_known import WELL_KNOWN_FILES
from ..compiler.model.annotations import RUNTIME
from ..compiler.model.nodes import Ref, Signature, Symbol
from ..compiler.options import Naming
from ..runtime import _typing, _well_known, java
from ..runtime.spelling import snake
from .python_source import function_of, python_of, signatures, unwrapped, variables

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

# protobuf's own docstrings of these say nothing of when orbuilder raises them.
_PROTOBUF_ERRORS = {
    DecodeError: "Input cannot be read. Every parser raises it, or one of its subclasses.",
    EncodeError: "A message cannot be written in the format that was asked for.",
}

_OPERATORS = {
    "__str__": "`str(x)` is the text format.",
    "__bytes__": "`bytes(x)` is the wire format.",
    "__len__": "`len(self)`.",
    "__iter__": "`for item in self`.",
    "__getitem__": "`self[key]`.",
    "__contains__": "Whether `item in self`.",
    "__add__": "`self + other`.",
    "__radd__": "`other + self`.",
    "__sub__": "`self - other`.",
    "__rsub__": "`other - self`.",
    "__mul__": "`self * other`.",
    "__rmul__": "`other * self`.",
    "__neg__": "`-self`.",
    "__abs__": "`abs(self)`.",
    "__lt__": "Whether `self < other`.",
    "__le__": "Whether `self <= other`.",
    "__gt__": "Whether `self > other`.",
    "__ge__": "Whether `self >= other`.",
}


@dataclass(frozen=True)
class RuntimeMethod:
    """A function, method, property or constant, with a signature for each overload."""

    name: str
    signatures: tuple[Signature, ...]
    doc: str
    tag: str
    """Empty, `classmethod`, `staticmethod`, `async`, `property` or `constant`."""


@dataclass(frozen=True)
class RuntimeClass:
    """A class of the runtime, with the methods that it adds to `base`."""

    name: str
    module: str
    """Below the runtime's package: empty, or `.java`."""
    doc: str
    base: str | None
    methods: tuple[RuntimeMethod, ...]


@dataclass(frozen=True)
class RuntimeException:
    """An exception that the runtime raises."""

    name: str
    module: str
    """The module to import it from, if that is not the runtime."""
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


@functools.cache
def runtime_exports(naming: Naming) -> RuntimeExports:
    """Sort the names in the runtime's `__all__` by kind."""
    errors = [
        RuntimeException(error.__name__, error.__module__, ("Exception",), doc)
        for error, doc in _PROTOBUF_ERRORS.items()
    ]
    functions, others = [], dict(_MEANINGS)
    for name, value in _exported(naming).items():
        if name in runtime_classes(naming) or name in (error.name for error in errors):
            continue
        if inspect.isclass(value) and issubclass(value, Exception):
            bases = tuple(base.__name__ for base in value.__bases__ if base.__name__[0] != "_")
            errors.append(RuntimeException(name, "", bases, unwrapped(value.__doc__)))
        elif inspect.isfunction(function := function_of(value)):
            forms = signatures(function, has_self=False)
            functions.append(RuntimeMethod(name, forms, unwrapped(function.__doc__), _tag(value)))
        elif name not in others:
            others[name] = _meaning(name, value)
    return RuntimeExports(tuple(functions), tuple(errors), dict(sorted(others.items())))


@functools.cache
def runtime_classes(naming: Naming) -> Mapping[str, RuntimeClass]:
    """The classes that the runtime exports, errors aside, by name. Each has a page."""
    classes = {
        name: value
        for name, value in _exported(naming).items()
        if inspect.isclass(value) and not issubclass(value, Exception)
    }
    names = {cls: name for name, cls in classes.items()}
    found = {}
    for name, cls in classes.items():
        base = next((base for base in cls.__mro__[1:] if base in names), object)
        found[name] = RuntimeClass(
            name=name,
            module=".java" if cls.__module__ == java.__name__ else "",
            doc=unwrapped(inspect.getdoc(cls)),
            base=names.get(base),
            methods=_members(cls, [c for c in cls.__mro__ if c not in base.__mro__], naming),
        )
    return found


@functools.cache
def _conversions(name: str, naming: Naming) -> tuple[RuntimeMethod, ...]:
    wkt = importlib.import_module(f"{runtime.__name__}.wkt")
    cls = getattr(wkt, name, object)  # a newer protobuf may have more types
    extras = [base for base in cls.__mro__ if base.__module__.startswith(_well_known.__name__)]
    return _members(cls, extras, naming)


def conversions_of(message: Ref, naming: Naming) -> tuple[RuntimeMethod, ...]:
    """The methods and constants that a well-known type has on top of those of any message."""
    if message.file not in WELL_KNOWN_FILES or message.path[1:]:
        return ()
    return _conversions(message.path[0], naming)


def _exported(naming: Naming) -> dict[str, Any]:
    """By name. With Java's naming, a class that has a twin in `runtime.java` is that twin."""
    found = {name: getattr(runtime, name) for name in sorted(runtime.__all__)}
    twins = vars(java) if naming is Naming.JAVA else {}
    return {
        n: twins.get(n, value) if inspect.isclass(value) else value for n, value in found.items()
    }


def _meaning(name: str, value: object) -> str:
    """The docstring that follows a constant or an alias, in the module that defines it."""
    docs = (
        variable.doc
        for module_name, module in sorted(sys.modules.items())
        if module_name.startswith(runtime.__name__) and vars(module).get(name) is value
        if (variable := variables(module).get(name))
    )
    return max(docs, key=len, default="") or _shown(value)


def _shown(value: object) -> str:
    """What is said of a constant that has no docstring."""
    return f"`{python_of(value)}`"


def _tag(member: object) -> str:
    if isinstance(member, classmethod | staticmethod):
        return type(member).__name__
    if hasattr(member, "fget"):
        return "property"
    return "async" if inspect.iscoroutinefunction(member) else ""


def _members(cls: type, owners: list[type], naming: Naming) -> tuple[RuntimeMethod, ...]:
    """The public members that `cls` has from `owners`, in one naming."""
    owners = [owner for owner in reversed(owners) if owner.__module__.startswith(runtime.__name__)]
    members = {m.name: m for m in (*_constants(cls, owners), *_methods(owners, naming))}
    return tuple(members[name] for name in sorted(members, key=lambda name: (name[0] == "_", name)))


def _constants(cls: type, owners: list[type]) -> Iterator[RuntimeMethod]:
    for owner in owners:
        names = (*vars(owner), *inspect.get_annotations(owner))
        constants = {name for name in names if name.isupper() and name[0] != "_"}
        for name, (annotation, doc) in variables(owner).items() if constants else ():
            if name in constants:
                value = getattr(cls, name, None)
                signature = Signature((), annotation or (Symbol(RUNTIME, type(value).__name__),))
                yield RuntimeMethod(name, (signature,), doc or _shown(value), "constant")


def _methods(owners: list[type], naming: Naming) -> Iterator[RuntimeMethod]:
    members = {
        name: member
        for owner in owners
        for name, member in vars(owner).items()
        if not name.startswith("_") or name in _OPERATORS
        if inspect.isfunction(function_of(member))
    }
    functions = {name: function_of(member) for name, member in members.items()}
    # A Java name is either an alias of the Python method, or that method's name in camel case.
    python_names = {
        name: function.__name__ if function.__name__ != name else snake(name)
        for name, function in functions.items()
        if not name.islower()
    }
    hidden = python_names.keys() if naming is Naming.PYTHON else set(python_names.values())
    for name in members.keys() - hidden:
        function, tag = functions[name], _tag(members[name])
        twin = functions.get(python_names.get(name, name), function)
        doc = unwrapped(function.__doc__ or _OPERATORS.get(name) or twin.__doc__)
        yield RuntimeMethod(name, signatures(function, has_self=tag != "staticmethod"), doc, tag)
