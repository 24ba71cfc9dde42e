"""What generated gRPC code needs. It does not import grpc itself."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from typing import Any, Protocol, TypeAlias, TypeVar

from . import _checks, _raw

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Metadata: TypeAlias = Iterable[tuple[str, str | bytes]]


class ResponseStream(Protocol[T_co]):
    """The responses of a blocking call. The object is also a `grpc.Call`."""

    def __iter__(self) -> Iterator[T_co]: ...

    def __next__(self) -> T_co: ...

    def cancel(self) -> bool: ...

    def initial_metadata(self) -> Any: ...

    def trailing_metadata(self) -> Any: ...


def serializer(cls: type[T]) -> Callable[[T], bytes]:
    """Refuses a message of another type, whose bytes the other side would misread."""
    return lambda message: _raw.serialize(_checks.frozen_raw(message, "RPC message", cls))


def request(message: T, cls: type[T]) -> T:
    """Check a request before the call: grpc turns a serializer's TypeError into INTERNAL."""
    _checks.raw_of(message, "request", cls)
    return message


def request_stream(requests: Iterable[T] | AsyncIterable[T]) -> Iterator[T] | AsyncIterator[T]:
    return aiter(requests) if isinstance(requests, AsyncIterable) else iter(requests)


def metadata(pairs: Metadata | None) -> tuple[tuple[str, str | bytes], ...] | None:
    return None if pairs is None else tuple(pairs)
