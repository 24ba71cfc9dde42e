"""The types in the signatures of generated clients. This module does not import grpc."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

T_co = TypeVar("T_co", covariant=True)

_Pair: TypeAlias = tuple[str, str | bytes]


class AioMetadata(Protocol):
    """`grpc.aio.Metadata`, which is neither a sequence nor, in every release, a mapping."""

    def __iter__(self) -> Iterator[_Pair]: ...

    def get_all(self, key: str, /) -> object: ...


# Not `Iterable`: a dict is one too, and mypy could then not infer a literal of str and bytes.
Metadata: TypeAlias = Mapping[str, str | bytes] | Sequence[_Pair] | Iterator[_Pair] | AioMetadata
"""What a client sends with a call. Pairs can repeat a key."""


class ResponseStream(Protocol[T_co]):
    """The responses of a blocking call, with the methods of `grpc.Call`."""

    def __iter__(self) -> Iterator[T_co]: ...

    def __next__(self) -> T_co: ...

    def cancel(self) -> bool:
        """End the call. False if it had ended already."""

    def is_active(self) -> bool:
        """Whether the call is still going on."""

    def time_remaining(self) -> float | None:
        """The seconds until the deadline, if there is one."""

    def add_callback(self, callback: Callable[[], None]) -> bool:
        """Have `callback` called when the call ends. False if it has ended already."""

    def initial_metadata(self) -> tuple[_Pair, ...]:
        """What the server sent before its first response. Waits for it."""

    def trailing_metadata(self) -> tuple[_Pair, ...]:
        """What the server sent with the status. Waits for the call to end."""

    def code(self) -> Any:
        """The `grpc.StatusCode`. Waits for the call to end."""

    def details(self) -> str | None:
        """The text of the status. Waits for the call to end."""
