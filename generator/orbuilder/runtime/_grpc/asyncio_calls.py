"""grpcio's asyncio calls give `None` for a response that does not parse. These raise an error."""

from collections.abc import AsyncIterator, Generator
from importlib import import_module
from typing import Any, Final

# By name, so that a standalone copy of the runtime type-checks where grpcio is not installed.
_grpc = import_module("grpc")

_UNPARSED: Final = "Exception deserializing response!"  # as a blocking call words it


class _Call:
    """Passes on whatever it does not define to grpcio's call."""

    def __init__(self, call: Any) -> None:
        self._call = call
        self._has_failed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._call, name)

    def __repr__(self) -> str:
        return repr(self._call)

    async def code(self) -> Any:
        return _grpc.StatusCode.INTERNAL if self._has_failed else await self._call.code()

    async def details(self) -> Any:
        return _UNPARSED if self._has_failed else await self._call.details()

    async def _checked(self, response: object) -> object:
        if response is not None:
            return response
        self._has_failed = True
        initial = await self._call.initial_metadata()
        self._call.cancel()
        trailing = await self._call.trailing_metadata()
        raise _grpc.aio.AioRpcError(_grpc.StatusCode.INTERNAL, initial, trailing, _UNPARSED)


class _OneResponse(_Call):
    def __await__(self) -> Generator[Any, None, object]:
        response = yield from self._call.__await__()
        return (yield from self._checked(response).__await__())


class _ManyResponses(_Call):
    def __aiter__(self) -> AsyncIterator[object]:
        return self

    async def __anext__(self) -> object:
        return await self._checked(await anext(aiter(self._call)))

    async def read(self) -> object:
        return await self._checked(await self._call.read())


def _standing_for(interface: Any, base: type) -> Any:
    return interface.register(type(interface.__name__, (base,), {}))


CALLS: Final = {
    "unary_unary": _standing_for(_grpc.aio.UnaryUnaryCall, _OneResponse),
    "unary_stream": _standing_for(_grpc.aio.UnaryStreamCall, _ManyResponses),
    "stream_unary": _standing_for(_grpc.aio.StreamUnaryCall, _OneResponse),
    "stream_stream": _standing_for(_grpc.aio.StreamStreamCall, _ManyResponses),
}
