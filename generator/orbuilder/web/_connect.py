"""Connect and gRPC-Web, which the connectrpc library speaks."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from functools import partial
from typing import Any, Final

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor_pb2 import MethodOptions
from protobuf.wkt import Any as ConnectAny
from starlette.types import ASGIApp

from ..runtime import Message, RpcMethod
from ..runtime._grpc.clients import AsyncClient
from ._calls import MAX_BODY_SIZE, Gateway, public_error

_KINDS: Final[dict[str, tuple[StreamType, Any]]] = {
    "unary_unary": (StreamType.UNARY, Endpoint.unary),
    "unary_stream": (StreamType.SERVER_STREAM, Endpoint.server_stream),
    "stream_unary": (StreamType.CLIENT_STREAM, Endpoint.client_stream),
    "stream_stream": (StreamType.BIDI_STREAM, Endpoint.bidi_stream),
}


def connect_app(
    *clients: AsyncClient,
    headers: Iterable[str] = (),
    timeout: float | None = None,
    max_body_size: int = MAX_BODY_SIZE,
    ignore_unknown_fields: bool = False,
) -> ASGIApp:
    """An ASGI application that serves the clients' RPCs over Connect and gRPC-Web.

    The keywords are those of `rest_router`, but `max_body_size` limits each message of a stream.
    Raises `TypeError` for anything but generated asyncio clients, and `ValueError` for a keyword
    that cannot be obeyed.
    """
    gateway = Gateway(clients, headers, timeout, max_body_size)
    if not clients:
        raise TypeError("connect_app: give at least one client")
    app: Any = _Application(
        service=gateway,
        endpoints=lambda _: {each.path: _endpoint(gateway, each) for each in gateway.methods},
        read_max_bytes=max_body_size,
        codecs=[_BinaryCodec(), _JsonCodec(ignore_unknown_fields)],
    )
    typed: ASGIApp = app  # the library annotates it with another library's types for ASGI
    return typed


class _Application(ConnectASGIApplication[Gateway]):
    @property
    def path(self) -> str:
        return "/"


class _BinaryCodec:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.to_bytes()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        return message_class.parse_from(data)


class _JsonCodec:
    def __init__(self, ignore_unknown_fields: bool) -> None:
        self._ignore_unknown = ignore_unknown_fields

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        try:
            return message.to_json(indent=None).encode()
        except Exception as error:
            raise _connect_error(error) from None

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        return message_class.from_json(bytes(data), ignore_unknown_fields=self._ignore_unknown)


def _endpoint(gateway: Gateway, method: RpcMethod) -> Any:
    stream_type, endpoint = _KINDS[method.kind]
    level = MethodOptions.IdempotencyLevel.Name(method.descriptor.GetOptions().idempotency_level)
    info = MethodInfo(
        name=method.descriptor.name,
        service_name=method.descriptor.containing_service.full_name,
        input=method.request_class,
        output=method.response_class,
        idempotency_level=IdempotencyLevel[level.removeprefix("IDEMPOTENCY_")],
        stream_type=stream_type,
    )
    answer = _responses if method.descriptor.server_streaming else _response
    return endpoint(info, partial(answer, gateway, method))


async def _responses(
    gateway: Gateway, method: RpcMethod, sent: object, context: RequestContext[Any, Any]
) -> AsyncGenerator[Message]:
    headers, left = context.request_headers.allitems(), context.timeout_ms
    timeout = None if left is None else left / 1000
    passed_back = context.response_headers.add, context.response_trailers.add
    try:
        async with aclosing(gateway.call(method, sent, headers, timeout, *passed_back)) as call:
            async for response in call:
                yield response
    except ConnectError:  # from reading a stream of requests
        raise
    except Exception as error:
        raise _connect_error(error) from None


async def _response(
    gateway: Gateway, method: RpcMethod, sent: object, context: RequestContext[Any, Any]
) -> Message:
    [response] = [each async for each in _responses(gateway, method, sent, context)]
    return response


def _connect_error(error: Exception) -> ConnectError:
    """The library would send the text of any other exception to the client."""
    public = public_error(error)
    details = [ConnectAny(type_url=each.type_url, value=each.value) for each in public.details]
    code = Code[public.code.name.replace("CANCELLED", "CANCELED")]
    return ConnectError(code, public.message, details)
