"""Wrappers of grpcio's asyncio calls, which raise the errors that those hide.

grpcio gives `None` for a response that does not parse. If the iterator of the requests fails, it
raises `CancelledError`, which ends the caller's task with no trace.
"""

import asyncio
import logging
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Generator, Iterator
from importlib import import_module
from typing import Any, Final

from .methods import RpcMethod

# By name, so that a standalone copy of the runtime type-checks where grpcio is not installed.
_grpc = import_module("grpc")

_UNPARSED: Final = "Exception deserializing response!"  # as a blocking call words it


class _Requests:
    """Checks the requests of a stream as grpcio takes them, and keeps the error that ends it."""

    def __init__(self, check: Callable[[Any], Any]) -> None:
        self.check = check
        self.error: Exception | None = None

    async def checked(self, requests: Iterator[Any] | AsyncIterator[Any]) -> AsyncIterator[Any]:
        try:
            if isinstance(requests, AsyncIterator):
                async for request in requests:
                    yield self.check(request)
            else:
                for request in requests:
                    yield self.check(request)
        except Exception as error:
            self.error = error
            raise  # so that grpcio cancels the call, and the server sees no complete stream


class _Call:
    """Passes on whatever it does not define to grpcio's call."""

    def __init__(self, call: Any, requests: _Requests) -> None:
        self._call = call
        self._requests = requests
        self._is_unparsed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._call, name)

    def __repr__(self) -> str:
        return repr(self._call)

    async def code(self) -> Any:
        return _grpc.StatusCode.INTERNAL if self._is_unparsed else await self._call.code()

    async def details(self) -> Any:
        return _UNPARSED if self._is_unparsed else await self._call.details()

    async def _receive(self, pending: Awaitable[object]) -> object:
        try:
            response = await pending
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if self._requests.error is None or (task and task.cancelling()):
                raise
            raise self._requests.error from None
        if response is not None:
            return response
        self._is_unparsed = True
        initial = await self._call.initial_metadata()
        self._call.cancel()
        trailing = await self._call.trailing_metadata()
        raise _grpc.aio.AioRpcError(_grpc.StatusCode.INTERNAL, initial, trailing, _UNPARSED)


class _ManyRequests(_Call):
    async def write(self, request: object) -> None:
        await self._call.write(self._requests.check(request))


class _OneResponse(_Call):
    def __await__(self) -> Generator[Any, None, object]:
        return self._receive(self._call).__await__()


class _ManyResponses(_Call):
    def __aiter__(self) -> AsyncIterator[object]:
        return self

    async def __anext__(self) -> object:
        return await self._receive(anext(aiter(self._call)))

    async def read(self) -> object:
        return await self._receive(self._call.read())


def _implementation(interface: Any, *bases: type) -> Any:
    """A class with these bases, which `isinstance` takes for one of grpcio's kinds of call."""
    return interface.register(type(interface.__name__, bases, {}))


_CALLS: Final = {
    "unary_unary": _implementation(_grpc.aio.UnaryUnaryCall, _OneResponse),
    "unary_stream": _implementation(_grpc.aio.UnaryStreamCall, _ManyResponses),
    "stream_unary": _implementation(_grpc.aio.StreamUnaryCall, _ManyRequests, _OneResponse),
    "stream_stream": _implementation(_grpc.aio.StreamStreamCall, _ManyRequests, _ManyResponses),
}


def start(
    method: RpcMethod, start_call: Callable[[Any], Any], sent: Any, check: Callable[[Any], Any]
) -> Any:
    """Start a call with a request, a stream of them, or `None` if the caller will write them."""
    requests = _Requests(check)
    if not method.descriptor.client_streaming:
        sent = check(sent)
    elif sent is not None:
        sent = requests.checked(aiter(sent) if isinstance(sent, AsyncIterable) else iter(sent))
    return _CALLS[method.kind](start_call(sent), requests)


class UnserializableRequest:
    """Given to grpcio in place of a request's bytes, so that its own type check fails."""


def serialize_request(serialize: Callable[[Any], bytes], request: object) -> object:
    """Serialize a request, which an interceptor may have replaced with something else.

    This must not raise: an asyncio channel would then send an empty message.
    """
    try:
        return serialize(request)
    except Exception:
        logging.getLogger("orbuilder").exception("a request was not sent")
        return UnserializableRequest()
