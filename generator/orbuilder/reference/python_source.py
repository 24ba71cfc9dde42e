"""Signatures and docstrings of the runtime's own code, in the model's terms.

Annotations are read from the source, as evaluating them would lose the names of aliases.
"""

import ast
import inspect
import itertools
import re
import textwrap
import typing
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any, NamedTuple

from ..compiler.model.annotations import RUNTIME, SELF
from ..compiler.model.nodes import Parameter, Signature, Symbol, Type

KEYWORDS_ONLY = Parameter("*", ())
POSITIONS_ONLY = Parameter("/", ())

# A name is shown without its module, unless users write that module too.
_MODULE_PREFIX = re.compile(r"(?<![\w.])(?!pb2\.|grpc\.)(?:[a-z_]\w*\.)+")
_QUALIFIER = re.compile(r"(?:ClassVar|Final)(?:\[(.*)\])?")
_LAID_OUT = re.compile(r"^(?:\s|>>>|[-*|] |```)", re.MULTILINE)


class Variable(NamedTuple):
    """A name that a class or a module assigns or annotates."""

    type: Type
    """Empty if it is not annotated."""
    doc: str
    """The string that follows it."""


def unwrapped(docstring: str | None) -> str:
    """A docstring with each paragraph of prose on one line. Indented sections keep their lines."""
    paragraphs = inspect.cleandoc(docstring or "").split("\n\n")
    return "\n\n".join(p if _LAID_OUT.search(p) else p.replace("\n", " ") for p in paragraphs)


def function_of(member: Any) -> Any:
    """The function behind a class method, a property or a decorator. Anything else as it is."""
    return inspect.unwrap(getattr(member, "fget", None) or getattr(member, "__func__", member))


def signatures(function: Callable[..., object], *, has_self: bool) -> tuple[Signature, ...]:
    """The signature of each of a function's overloads, or else its own."""
    forms = typing.get_overloads(function) or [function]
    return tuple(_signature(function_of(form), has_self) for form in forms)


def variables(owner: type | ModuleType) -> dict[str, Variable]:
    """The names that are assigned or annotated directly in a class or a module."""
    body = _parsed(owner)
    statements = body[0].body if inspect.isclass(owner) else body
    found = {}
    for statement, following in itertools.zip_longest(statements, statements[1:]):
        match statement:
            case ast.AnnAssign(target=ast.Name(name), annotation=annotation):
                found[name] = Variable(_type(annotation), _string(following))
            case ast.Assign(targets=[ast.Name(name)]):
                found[name] = Variable((), _string(following))
    return found


def _parsed(defined: Any) -> list[Any]:
    return ast.parse(textwrap.dedent(inspect.getsource(defined))).body


def _string(statement: ast.stmt | None) -> str:
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return unwrapped(text)
    return ""


def _signature(function: Callable[..., object], has_self: bool) -> Signature:
    definition = _parsed(function)[0]
    types = {
        a.arg: _type(a.annotation) for a in ast.walk(definition.args) if isinstance(a, ast.arg)
    }
    given = list(inspect.signature(function).parameters.values())[1 if has_self else 0 :]
    return Signature(tuple(_parameters(given, types)), _type(definition.returns))


def _parameters(given: list[inspect.Parameter], types: Mapping[str, Type]) -> Iterator[Parameter]:
    kinds = [parameter.kind for parameter in given]
    for index, p in enumerate(given):
        if p.kind is p.KEYWORD_ONLY and not {p.kind, p.VAR_POSITIONAL}.intersection(kinds[:index]):
            yield KEYWORDS_ONLY
        name = "*" * (p.kind is p.VAR_POSITIONAL) + "**" * (p.kind is p.VAR_KEYWORD) + p.name
        yield Parameter(name, types[p.name], None if p.default is p.empty else python_of(p.default))
        if p.kind is p.POSITIONAL_ONLY and p.kind not in kinds[index + 1 :]:
            yield POSITIONS_ONLY


def python_of(value: object) -> str:
    """A value's `repr`, or `...` for one like `<unset>`, which may hold an address in memory."""
    return "..." if repr(value).startswith("<") else repr(value)


def _type(annotation: ast.expr | None) -> Type:
    if annotation is None:
        return ()
    text = _MODULE_PREFIX.sub("", _string(ast.Expr(annotation)) or ast.unparse(annotation))
    if qualified := _QUALIFIER.fullmatch(text):
        text = qualified[1] or ""
    return tuple(
        piece if i % 2 == 0 else SELF if piece == SELF.name else Symbol(RUNTIME, piece)
        for i, piece in enumerate(re.split(r"([\w.]+)", text))
        if piece
    )
