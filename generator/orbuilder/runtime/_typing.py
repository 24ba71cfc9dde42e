"""Types that appear in signatures, and decorators that change no behaviour."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

BytesLike: TypeAlias = bytes | bytearray | memoryview


def pickled_by_public_name(exported: T) -> T:
    """For an export of `orbuilder.runtime`, so that pickles outlive changes to private modules."""
    exported.__module__ = __name__.rpartition(".")[0]
    return exported


class Items(Protocol[T_co]):
    """A list, tuple, set or other collection, but not a bare `str`.

    A `str` fails to match because its `__contains__` accepts only strings.
    """

    def __iter__(self) -> Iterator[T_co]: ...

    def __contains__(self, item: object, /) -> bool: ...


class Reader(Protocol):
    """A binary stream that is open for reading."""

    def read(self, size: int = ..., /) -> bytes | None: ...


class Writer(Protocol):
    """A binary stream that is open for writing."""

    def write(self, data: bytes, /) -> object: ...


class ProtoPlus(Protocol):
    """A message of the proto-plus library, which Google's cloud clients use."""

    def __contains__(self, key: Any, /) -> Any: ...

    def __getattr__(self, key: Any, /) -> Any: ...


class _Unset:
    __slots__ = ()

    def __repr__(self) -> str:
        return "<unset>"


UNSET: Any = _Unset()
"""The default of a constructor keyword for which `None` would be a mistake."""

if TYPE_CHECKING:
    from typing_extensions import deprecated as deprecated
else:

    def deprecated(reason: str) -> Callable[[T], T]:
        """Mark a method for type checkers. Nothing warns at run time."""
        return lambda method: method
