"""What generated gRPC code needs. It does not import grpc itself."""

from collections.abc import (
    AsyncIterable,
    AsyncIterator,
    Callable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from types import MappingProxyType
from typing import Any, Final, Protocol, TypeAlias, TypeVar

from .._fields import checks
from .._upb import upb

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_Pair: TypeAlias = tuple[str, str | bytes]

REGISTERED: Final[Mapping[str, Any]] = MappingProxyType({"_registered_method": True})
"""The keyword by which stock stubs have metrics name a method. grpcio's type stubs lack it."""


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


class UnsendableRequest:
    """Stands for the bytes of a request that has none, and makes grpc's own type check fail."""


def serializer(cls: type[T], *, for_async_client: bool = False) -> Callable[[T], bytes]:
    """Refuses a message of another type, whose bytes the other side would misread."""

    def serialize(message: T) -> bytes:
        return upb.serialize(checks.frozen_raw(message, "RPC message", cls))

    def serialize_or_spoil(message: T) -> Any:
        # An asyncio channel swallows what a serializer raises, and sends an empty message.
        try:
            return serialize(message)
        except Exception:
            import logging

            logging.getLogger("orbuilder").exception("a request was not sent")
            return UnsendableRequest()

    return serialize_or_spoil if for_async_client else serialize


def request(message: T, cls: type[T]) -> T:
    """Check a request before the call, where the caller can see the error.

    A builder is built now, as an asyncio call serializes its request later.
    """
    given: Any = message
    checks.raw_of(given, "request", cls)
    return message if given._orb_frozen else given.build()


def request_stream(
    requests: Iterable[T] | AsyncIterable[T] | None,
) -> Iterator[T] | AsyncIterator[T] | None:
    """The requests of an asyncio call. With `None`, the caller writes them to the call."""
    if requests is None:
        return None
    return aiter(requests) if isinstance(requests, AsyncIterable) else iter(requests)


def metadata(given: Metadata | None) -> tuple[_Pair, ...] | None:
    if given is None:
        return None
    entries: Iterable[Any] = given
    if isinstance(given, Mapping):
        # In some releases `grpc.aio.Metadata` is a mapping that iterates over pairs.
        entries = ((key, given[key]) if isinstance(key, str) else key for key in given)
    pairs = []
    for entry in entries:
        match entry:
            case (str() | bytes() as key, str() | bytes() as value):
                pairs.append((key if isinstance(key, str) else key.decode(), value))
            case (str() as key, value):
                raise checks.wrong_type(f"metadata {key!r}", "str or bytes", value)
            case _:
                raise checks.wrong_type("metadata", "pairs of a key and a value", entry)
    return tuple(pairs)


def call_options(
    timeout: float | None,
    sent: Metadata | None,
    credentials: object,
    wait_for_ready: bool | None,
    compression: object,
) -> dict[str, Any]:
    """The keywords that the caller gave. A test's channel may not take the others."""
    options = {
        "timeout": timeout,
        "metadata": metadata(sent),
        "credentials": credentials,
        "wait_for_ready": wait_for_ready,
        "compression": compression,
    }
    return {name: value for name, value in options.items() if value is not None}


def checked_call(call: T, kind: str) -> T:
    """An asyncio call that fails when a response does not parse. `kind` is like `unary_stream`."""
    from .asyncio_calls import CALLS

    checked: T = CALLS[kind](call)
    return checked


class _Alias:
    """Another name for a method, which follows a subclass's override of it."""

    def __init__(self, method: str) -> None:
        self._method = method

    def __get__(self, servicer: object, cls: type) -> Any:
        return getattr(cls if servicer is None else servicer, self._method)


def schema_names(methods: Mapping[str, str]) -> Callable[[type[T]], type[T]]:
    """Let a servicer's methods be found by their names in the schema, as grpcio-testing does."""

    def add_aliases(cls: type[T]) -> type[T]:
        for name, method in methods.items():
            if not name.startswith("__") and name not in vars(cls):
                setattr(cls, name, _Alias(method))
        return cls

    return add_aliases
