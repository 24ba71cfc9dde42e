"""`cls.__new__(cls)` with no arguments, by which Apache Beam starts to decode a key.

A message's constructor is its `__new__`, so for most types that call gives a fresh empty message.
It would fail for a type with required fields, and give the shared default for one with no fields.
"""

from functools import wraps
from typing import Any


def takes_bare_call(constructor: Any) -> bool:
    """Whether a generated `__new__` has keywords, all of them optional."""
    return bool(0 < constructor.__code__.co_kwonlyargcount == len(constructor.__kwdefaults__ or ()))


def allow_bare_new(cls: Any) -> None:
    """Let a bare `__new__` succeed. `cls()` goes on to `__init__`, which raises in its place."""
    construct = cls.__new__

    @wraps(construct)
    def new(cls: Any, /, *args: object, **fields: object) -> Any:
        return construct(cls, *args, **fields) if args or fields else cls._orb_blank()

    def init(self: Any, /, **fields: object) -> None:
        if not fields:
            construct(type(self))

    cls.__new__, cls.__init__ = staticmethod(new), init
