"""The names from outside the schema that generated signatures use."""

from .nodes import Ref, Symbol, Type

RUNTIME = "orbuilder.runtime"

BOOL = Symbol("builtins", "bool")
BYTES = Symbol("builtins", "bytes")
FLOAT = Symbol("builtins", "float")
INT = Symbol("builtins", "int")
OBJECT = Symbol("builtins", "object")
STR = Symbol("builtins", "str")
TUPLE = Symbol("builtins", "tuple")

ASYNC_ITERABLE = Symbol("collections.abc", "AsyncIterable")
ASYNC_ITERATOR = Symbol("collections.abc", "AsyncIterator")
AWAITABLE = Symbol("collections.abc", "Awaitable")
CALLABLE = Symbol("collections.abc", "Callable")
ITERABLE = Symbol("collections.abc", "Iterable")
ITERATOR = Symbol("collections.abc", "Iterator")
MAPPING = Symbol("collections.abc", "Mapping")
SEQUENCE = Symbol("collections.abc", "Sequence")

LITERAL = Symbol("typing", "Literal")
SELF = Symbol("typing", "Self")

DATETIME = Symbol("datetime", "datetime")
TIMEDELTA = Symbol("datetime", "timedelta")

DEFAULT = Symbol(RUNTIME, "T")
EXTENSION = Symbol(RUNTIME, "Extension")
ITEMS = Symbol(RUNTIME, "Items")
METADATA = Symbol(RUNTIME, "Metadata")
REPEATED_EXTENSION = Symbol(RUNTIME, "RepeatedExtension")
RESPONSE_STREAM = Symbol(RUNTIME, "ResponseStream")

STANDARD = {
    symbol.name: symbol
    for symbol in (
        *(BOOL, BYTES, FLOAT, INT, STR, TUPLE, LITERAL, SELF),
        *(ASYNC_ITERABLE, ASYNC_ITERATOR, ITERABLE, ITERATOR, MAPPING, SEQUENCE),
        *(AWAITABLE, CALLABLE, DATETIME, TIMEDELTA, Symbol("enum", "nonmember")),
        *(DEFAULT, EXTENSION, ITEMS, METADATA, REPEATED_EXTENSION, RESPONSE_STREAM),
        Symbol(RUNTIME, "UNSET"),
        *(Symbol("builtins", name) for name in ("classmethod", "globals", "iter")),
        *(Symbol("builtins", name) for name in ("dict", "list", "locals", "object", "property")),
        *(Symbol("typing", name) for name in ("ClassVar", "Final", "TYPE_CHECKING")),
        *(Symbol("typing", name) for name in ("Any", "TypeAlias", "overload")),
    )
}
"""The names that generated code imports and uses bare, unless a schema's names hide them."""

Piece = str | Symbol | Ref


def _joined(separator: str, parts: tuple[Piece | Type, ...]) -> Type:
    pieces: list[Piece] = []
    for part in parts:
        pieces += (separator, part) if isinstance(part, (str, Symbol, Ref)) else (separator, *part)
    return tuple(pieces[1:])


def generic(base: Symbol, *arguments: Piece | Type) -> Type:
    """The annotation `base[arguments]`."""
    return (base, "[", *_joined(", ", arguments), "]")


def union(*members: Piece | Type) -> Type:
    """The annotation `a | b`."""
    return _joined(" | ", members)
