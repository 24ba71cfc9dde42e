"""What both gateways do with a call: its metadata, deadline, cancellation and error."""

import base64
import logging
import re
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final

import grpc
from google.protobuf.any_pb2 import Any as Packed
from google.protobuf.message import DecodeError
from google.rpc.error_details_pb2 import BadRequest, DebugInfo

from ..rpc import _packed_details
from ..runtime import Message, RpcMethod
from ..runtime._fields import checks
from ..runtime._grpc.clients import AsyncClient
from ..runtime._grpc.methods import tables_of

MAX_BODY_SIZE: Final = 4 * 2**20
"""gRPC's own default limit for a message."""

_ALWAYS_FORWARDED: Final = re.compile(
    r"authorization|traceparent|tracestate|baggage|b3|x-b3-[a-z]+|x-cloud-trace-context"
    r"|grpc-trace-bin"
)
# grpcio drops or replaces the headers of its own protocol, and cannot send other characters.
_METADATA_KEY: Final = re.compile(
    r"(?!grpc-|(user-agent|content-type|content-length|te)$)[\w.-]+", re.A
)
# How grpcio words an exception, under whatever code the servicer had set, and a server's address.
_EXCEPTION: Final = re.compile(r"Exception (calling|iterating)|Unexpected <class")
_ADDRESS: Final = re.compile(r"\b(ipv[46]|unix):|DNS resolution|errors resolving")
_LONGEST_TIMEOUT: Final = 1e9
"""About 30 years. grpcio takes a deadline some centuries away for one that has passed."""
_log = logging.getLogger("orbuilder.web")


@dataclass(eq=False)
class CallError(Exception):
    """A failure as the HTTP client may see it. `status` is REST's, if the code does not give it."""

    code: grpc.StatusCode
    message: str
    details: Sequence[Packed] = ()
    status: int | None = None


def bad_request(field: str, reason: str) -> CallError:
    """`field` is the path of a field, the name of a header, or empty for the whole request."""
    field, reason = (text.encode(errors="backslashreplace").decode() for text in (field, reason))
    detail = Packed()
    detail.Pack(BadRequest(field_violations=[{"field": field, "description": reason}]))
    message = f"{field}: {reason}" if field else reason
    return CallError(grpc.StatusCode.INVALID_ARGUMENT, message, [detail])


def public_error(error: Exception) -> CallError:
    """What to tell the HTTP client of an error. What it must not see goes to the log."""
    if isinstance(error, CallError):
        return error
    if not isinstance(error, grpc.aio.AioRpcError):
        _log.error("the gateway failed", exc_info=error)
        return CallError(grpc.StatusCode.INTERNAL, "internal error")
    code, message = error.code(), error.details() or ""
    is_down = code is grpc.StatusCode.UNAVAILABLE and _ADDRESS.search(message)
    if is_down or _EXCEPTION.match(message):
        _log.error("a call ended with %s: %s", code.name, message)
        message = "the service cannot be reached" if is_down else "internal error"
    try:
        details = _packed_details(error)
    except DecodeError:
        _log.exception("the details of an error are damaged")
        details = []
    return CallError(code, message, [d for d in details if not d.Is(DebugInfo.DESCRIPTOR)])


class Gateway:
    """Makes calls on behalf of HTTP clients."""

    def __init__(
        self, clients: Iterable[Any], headers: Iterable[str], timeout: float | None, size: int
    ) -> None:
        self._listed = {name.lower() for name in checks.items(headers, "headers", is_text=True)}
        for name in self._listed:
            if not (_METADATA_KEY.fullmatch(name) or _ALWAYS_FORWARDED.fullmatch(name)):
                raise ValueError(f"headers: gRPC cannot carry {name!r} as metadata")
        for name, limit in (
            ("timeout", 1 if timeout is None else timeout),
            ("max_body_size", size),
        ):
            if not checks.real(limit, name) > 0:
                raise ValueError(f"{name}: expected more than 0, got {limit}")
        self._timeout, self.max_body_size = timeout, size
        self._starts: dict[str, Any] = {}
        self.methods: list[RpcMethod] = []
        for client in clients:
            if not isinstance(client, AsyncClient):
                raise checks.wrong_type("client", "a generated asyncio client", client)
            for method in (m for table in tables_of(client.__class__) for m in table.values()):
                if method.path in self._starts:
                    raise ValueError(f"two clients have the method {method.path}")
                self._starts[method.path] = getattr(client, method.python_name)
                self.methods.append(method)

    def comment(self, method: RpcMethod) -> str:
        return str(self._starts[method.path].__doc__ or "")

    async def call(
        self,
        method: RpcMethod,
        sent: object,
        headers: Iterable[tuple[str, str]],
        timeout: float | None,
        add_header: Callable[[str, str], object],
        add_trailer: Callable[[str, str], object],
    ) -> AsyncGenerator[Message]:
        """The responses to a request, or to a stream of them. Closing this cancels the call."""
        limits = [each for each in (timeout, self._timeout) if each is not None]
        call = self._starts[method.path](
            sent,
            metadata=[_entry(key, value) for key, value in headers if self._is_forwarded(key)],
            timeout=min(*limits, _LONGEST_TIMEOUT) if limits else None,
        )
        try:
            if self._listed:
                self._pass_back(await call.initial_metadata(), add_header)
            if method.descriptor.server_streaming:
                async for response in call:
                    yield response
                self._pass_back(await call.trailing_metadata(), add_trailer)
            else:
                response = await call
                self._pass_back(await call.trailing_metadata(), add_trailer)
                yield response
        except grpc.aio.AioRpcError as error:
            self._pass_back(error.trailing_metadata(), add_trailer)
            raise
        finally:
            call.cancel()

    def _is_forwarded(self, header: str) -> bool:
        return header in self._listed or _ALWAYS_FORWARDED.fullmatch(header) is not None

    def _pass_back(self, metadata: Any, add: Callable[[str, str], object]) -> None:
        for key, value in metadata or ():
            if key in self._listed:
                add(key, value if isinstance(value, str) else base64.b64encode(value).decode())


def _entry(header: str, value: str) -> tuple[str, str | bytes]:
    if not (value.isascii() and value.isprintable()):
        raise bad_request(header, "the header must be printable ASCII")
    if not header.endswith("-bin"):
        return header, value
    try:
        return header, base64.b64decode(value + "=" * (-len(value) % 4), validate=True)
    except ValueError:
        raise bad_request(header, "the header must be base64") from None
