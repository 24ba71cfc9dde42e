"""The bases of generated clients."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib import import_module
from typing import Any

from .._fields import checks
from . import asyncio_calls
from .call_types import Metadata
from .methods import RpcMethod, serializer, tables_of

# By name, so that a standalone copy of the runtime type-checks where grpcio is not installed.
_grpc = import_module("grpc")


class _Client:
    def _orb_bind(self, channel: Any) -> None:
        """Make grpcio's callable for each RPC, as a stock stub does."""
        self._orb_calls: dict[str, tuple[RpcMethod, Any]] = {}
        for methods in tables_of(type(self)):
            for method in methods.values():
                start = getattr(channel, method.kind)(
                    method.path,
                    self._orb_serializer(method),
                    method.response_class.parse_from,
                    _registered_method=_register(channel, method.path),
                )
                self._orb_calls[method.path] = method, start

    def _orb_serializer(self, method: RpcMethod) -> Callable[[Any], object]:
        return serializer(method.request_class)


class Client(_Client):
    """The base of blocking clients."""

    def _orb_wait(
        self,
        path: str,
        sent: Any,
        options: Mapping[str, Any],
        on_success: Callable[[Any], object] | None,
    ) -> Any:
        """Make a call that has one response, and return that."""
        method, start = self._orb_calls[path]
        response, call = start.with_call(_blocking_requests(method, sent), **options)
        if on_success is not None:
            on_success(call)
        return response

    def _orb_start(self, path: str, sent: Any, options: Mapping[str, Any]) -> Any:
        """Start a call, and return its stream of responses or the future of its one response."""
        method, start = self._orb_calls[path]
        if not method.descriptor.server_streaming:
            start = start.future
        return start(_blocking_requests(method, sent), **options)


class AsyncClient(_Client):
    """The base of asyncio clients."""

    def _orb_start(self, path: str, sent: Any, options: Mapping[str, Any]) -> Any:
        method, start = self._orb_calls[path]
        check = partial(_checked_request, method)
        return asyncio_calls.start(method, partial(start, **options), sent, check)

    def _orb_serializer(self, method: RpcMethod) -> Callable[[Any], object]:
        return partial(asyncio_calls.serialize_request, serializer(method.request_class))


def _register(channel: Any, path: str) -> bool:
    """Register a method with an open channel, so that metrics name it. False if it is closed.

    grpcio crashes the process when a method is first registered with a closed channel. It has
    no public way to ask if one is closed, and a channel with interceptors puts registering off
    until the call. So this goes to the innermost channel, which is grpcio's compiled one.
    """
    while "_channel" in getattr(channel, "__dict__", ()):
        channel = channel._channel
    if not hasattr(channel, "get_registered_call_handle"):  # a test's channel
        return True
    try:
        state = channel.check_connectivity_state(False)
    except ValueError:  # a blocking channel's answer when it is closed
        return False
    if state == _grpc.ChannelConnectivity.SHUTDOWN.value[0]:
        return False
    channel.get_registered_call_handle(path.encode())
    return True


def _blocking_requests(method: RpcMethod, sent: Any) -> Any:
    return iter(sent) if method.descriptor.client_streaming else _checked_request(method, sent)


def _checked_request(method: RpcMethod, request: Any) -> Any:
    """Check a request where the caller can see the error, which a serializer's caller hides.

    A builder is built now, as an asyncio call serializes its request later.
    """
    checks.raw_of(request, "request", method.request_class)
    return request if request._orb_frozen else request.build()


def _metadata_pairs(given: Metadata) -> tuple[tuple[str, str | bytes], ...]:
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
    metadata: Metadata | None,
    credentials: object,
    wait_for_ready: bool | None,
    compression: object,
) -> dict[str, Any]:
    """The keywords that the caller gave. A test's channel may not take the others."""
    options = {
        "timeout": timeout,
        "metadata": None if metadata is None else _metadata_pairs(metadata),
        "credentials": credentials,
        "wait_for_ready": wait_for_ready,
        "compression": compression,
    }
    return {name: value for name, value in options.items() if value is not None}
