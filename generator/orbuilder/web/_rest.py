"""A FastAPI router for a service's `google.api.http` rules."""

import asyncio
import base64
import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Final
from urllib.parse import parse_qsl, unquote

import grpc
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from google.protobuf.message import EncodeError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from ..runtime import Message
from ..runtime._grpc.clients import AsyncClient
from ..runtime.wkt import Any as Packed
from ._bindings import HTTP_METHODS, Binding, bindings_of
from ._calls import MAX_BODY_SIZE, CallError, Gateway, bad_request, public_error
from ._openapi import describe
from ._paths import PathTemplate, decode_for_matching

# From google/rpc/code.proto. Every other code is 500.
_HTTP_STATUS: Final = {
    **dict.fromkeys(("INVALID_ARGUMENT", "FAILED_PRECONDITION", "OUT_OF_RANGE"), 400),
    **{"UNAUTHENTICATED": 401, "PERMISSION_DENIED": 403, "NOT_FOUND": 404},
    **{"ABORTED": 409, "ALREADY_EXISTS": 409, "RESOURCE_EXHAUSTED": 429, "CANCELLED": 499},
    **{"UNIMPLEMENTED": 501, "UNAVAILABLE": 503, "DEADLINE_EXCEEDED": 504},
}
_SECONDS: Final = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
_JSON_TYPE: Final = re.compile(r"(?i)(application/([\w.-]+\+)?(jsonl?|x-ndjson)\s*(;.*)?)?")
_ENCODED: Final = "orbuilder.path_params"

_verbs: set[str] = set()
"""Those of every router, as the routers of one application cannot see each other."""


def rest_router(
    *clients: AsyncClient,
    headers: Iterable[str] = (),
    timeout: float | None = None,
    max_body_size: int = MAX_BODY_SIZE,
    ignore_unknown_fields: bool = False,
) -> APIRouter:
    """A router, with OpenAPI, that serves each `google.api.http` rule by calling its client.

    `headers` are passed as metadata both ways, and `authorization` and tracing headers always go
    to the server. `timeout` is the longest that a call may take, in seconds. A body of more than
    `max_body_size` bytes is refused, and so by default is a field that the schema lacks.

    Raises `ValueError` for a rule or keyword that cannot be obeyed or if there is no rule, and
    `TypeError` for anything but generated asyncio clients.
    """
    gateway, router = Gateway(clients, headers, timeout, max_body_size), APIRouter()
    bindings = [b for each in gateway.methods for b in bindings_of(each, ignore_unknown_fields)]
    if not bindings:
        raise ValueError("rest_router: no RPC of these clients has a google.api.http rule")
    _refuse_clashes(bindings)
    _verbs.update(binding.template.verb for binding in bindings if binding.template.verb)
    # OpenAPI has one operation for each shape of path and method, and one name for each parameter.
    names_by_shape: dict[str, list[str]] = {}
    described = set()
    for binding in sorted(bindings, key=lambda binding: binding.template.precedence):
        for form in binding.template.forms():
            shape = form.shape().replace("**", "*")
            names = names_by_shape.setdefault(shape, form.parameter_names())
            router.add_api_route(
                form.route_path(names),
                _Endpoint(gateway, binding, form, names).answer,
                methods=list(binding.http_methods),
                name=binding.method.python_name,
                include_in_schema=False,
                route_class_override=_Route,
            )
            for http_method in binding.http_methods:
                if http_method in HTTP_METHODS and (shape, http_method) not in described:
                    described.add((shape, http_method))
                    comment = gateway.comment(binding.method)
                    describe(router, binding, form, names, http_method, comment)
    return router


def _refuse_clashes(bindings: list[Binding]) -> None:
    owners: dict[str, Binding] = {}
    for binding in bindings:
        for route in (f"{each} {binding.template.shape()}" for each in binding.http_methods):
            if (owner := owners.setdefault(route, binding)).method != binding.method:
                names = (each.method.descriptor.full_name for each in (owner, binding))
                raise ValueError("{} and {} both have the HTTP rule {}".format(*names, route))


class _Route(APIRoute):
    """Matches the path as it was sent: servers decode it first, so `%2F` would split a segment."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        raw = (scope.get("raw_path") or b"").decode("latin-1")
        if (sent := unquote(raw)) != scope["path"]:  # it is absent, or the path has been changed
            if "%" in raw and sent.rstrip("/") == scope["path"].rstrip("/"):
                return Match.NONE, {}  # a redirect to the decoded path could name another resource
            raw = scope["path"].replace("%", "%25")
        path = decode_for_matching(raw) if "%" in raw else raw
        _, colon, verb = path.rpartition(":")
        if colon and verb in _verbs and not self.path.endswith(f":{verb}"):
            return Match.NONE, {}
        match, child = super().matches({**scope, "path": path})
        matched = {k: v for k, v in child.get("path_params", {}).items() if isinstance(v, str)}
        if any("" in value.split("/") for value in matched.values()):  # `**` took an empty segment
            return Match.NONE, {}
        if matched:
            child["path_params"] |= {name: unquote(value) for name, value in matched.items()}
        return match, {**child, _ENCODED: matched}


@dataclass(eq=False)
class _Endpoint:
    _gateway: Gateway
    _binding: Binding
    _form: PathTemplate
    _names: list[str]

    async def answer(self, request: Request) -> Response:
        returned = MutableHeaders()
        try:
            response = await self._call(request, returned.append)
        except HTTPException:  # such as from the application's own limit on bodies
            raise
        except Exception as error:
            status, body = _error_body(error)
            response = Response(body, status, media_type="application/json")
        response.raw_headers += returned.raw
        return response

    async def _call(self, request: Request, keep: Callable[[str, str], None]) -> Response:
        binding, headers = self._binding, request.headers.items()
        body, timeout = await _body(request, self._gateway.max_body_size), _timeout(request)
        async with _while_connected(request.receive):
            sent = await self._requests(request, body)
            call = self._gateway.call(binding.method, sent, headers, timeout, keep, keep)
            # A stream starts only with its first response, so that a refusal has its HTTP status.
            first = await anext(call, None)
        if binding.method.descriptor.server_streaming:
            return _Stream(binding, first, call)
        await call.aclose()
        assert first is not None
        body, content_type = binding.response_body(first)
        return Response(body, headers={"content-type": content_type})

    async def _requests(self, request: Request, body: bytes) -> Message | Iterator[Message]:
        binding, content_type = self._binding, request.headers.get("content-type", "")
        if body and not binding.has_raw_body and not _JSON_TYPE.fullmatch(content_type):
            raise CallError(grpc.StatusCode.INVALID_ARGUMENT, "send application/json", status=415)
        if body and request.headers.get("content-encoding", "").lower() not in ("", "identity"):
            raise CallError(grpc.StatusCode.INVALID_ARGUMENT, "decompress the body", status=415)
        path = self._form.values([request.scope[_ENCODED][name] for name in self._names])
        text = request.scope["query_string"].decode(errors="surrogateescape")
        query = parse_qsl(text, keep_blank_values=True, errors="surrogateescape")
        read = partial(binding.request, path, query, content_type)
        if not binding.method.descriptor.client_streaming:
            return read(body)
        lines = [body] if binding.has_raw_body else [*filter(bytes.strip, body.split(b"\n"))]
        # The server gets nothing of a bad stream. Keeping the messages of a million short lines
        # would take gigabytes, so they are read again as they are sent.
        for number, line in enumerate(lines, 1):
            try:
                read(line)
            except CallError as error:
                error.message += f", in request {number} of the stream"
                raise
            await asyncio.sleep(0)
        return map(read, lines)


async def _body(request: Request, limit: int) -> bytes:
    """Starlette's own limit would answer in plain text."""
    body, size = bytearray(), int(request.headers.get("content-length", 0))
    async with aclosing(request.stream()) as chunks:
        while max(size, len(body)) <= limit:
            if (chunk := await anext(chunks, None)) is None:
                return bytes(body)
            body += chunk
    message = f"the body is larger than {limit} bytes"
    raise CallError(grpc.StatusCode.RESOURCE_EXHAUSTED, message, status=413)


def _timeout(request: Request) -> float | None:
    if (header := request.headers.get("grpc-timeout")) is None:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,8})([HMSmun])", header)):
        raise bad_request("grpc-timeout", "expected a number and a unit, such as 5S or 200m")
    return int(match[1]) * _SECONDS[match[2]]


@asynccontextmanager
async def _while_connected(receive: Receive) -> AsyncIterator[None]:
    """Cancel the block, and raise `ClientDisconnect`, as soon as the HTTP client leaves."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        limit.reschedule(0)

    try:
        async with asyncio.timeout(None) as limit:
            watcher = asyncio.create_task(watch())
            try:
                yield
            finally:
                watcher.cancel()
    except TimeoutError:
        raise ClientDisconnect from None


class _Stream(StreamingResponse):
    """JSON lines, of which the last may be an error; or the bytes of each `HttpBody`."""

    def __init__(
        self, binding: Binding, first: Message | None, rest: AsyncGenerator[Message]
    ) -> None:
        self._binding, self._rest = binding, rest
        content_type = "application/jsonl"
        if binding.has_raw_response and first is not None:
            content_type = binding.response_body(first)[1]
        super().__init__(self._chunks(first), headers={"content-type": content_type})

    async def _chunks(self, response: Message | None) -> AsyncIterator[bytes]:
        end = b"" if self._binding.has_raw_response else b"\n"
        try:
            while response is not None:
                yield self._binding.response_body(response)[0] + end
                response = await anext(self._rest, None)
        except Exception as error:
            if self._binding.has_raw_response:  # only a broken connection can tell the client
                raise
            yield _error_body(error)[1] + end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The base class may notice that the client has left only when it next sends.
        with suppress(ClientDisconnect):
            async with aclosing(self._rest), _while_connected(receive):
                await self.stream_response(send)
        if self.background is not None:
            await self.background()


def _error_body(error: Exception) -> tuple[int, bytes]:
    """The HTTP status, and the body that AIP-193 gives."""
    if isinstance(error, ClientDisconnect):
        error = CallError(grpc.StatusCode.CANCELLED, "the client has left")
    public = public_error(error)
    status = public.status or _HTTP_STATUS.get(public.code.name, 500)
    body: dict[str, Any] = {"code": status, "message": public.message, "status": public.code.name}
    if public.details:
        body["details"] = [_detail(each.type_url, each.value) for each in public.details]
    return status, json.dumps({"error": body}).encode()


def _detail(type_url: str, value: bytes) -> Any:
    try:
        return Packed(type_url=type_url, value=value).to_dict()
    except EncodeError:  # its type is not known here
        return {"@type": type_url, "value": base64.b64encode(value).decode()}
