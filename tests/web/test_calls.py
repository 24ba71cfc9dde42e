"""What both gateways do alike: errors, metadata, deadlines, cancellation and limits."""

import asyncio
import base64
import json
import re
import socket
import struct
import subprocess
import sysconfig
from importlib.resources import files
from pathlib import Path

import grpc
import httpx2
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.rpc.error_details_pb2 import DebugInfo, ErrorInfo

from orbuilder.rpc import status_of
from orbuilder.runtime.wkt import Any
from orbuilder.web import connect_app, rest_router
from tests.rpc.peers import PATIENCE, async_channel
from tests.web.servers import gateway

# Each code's HTTP status, as google/rpc/code.proto gives it.
STATUSES = re.findall(
    r"HTTP Mapping: (\d+).*\s+(?!OK)(\w+) =", (files("google.rpc") / "code.proto").read_text()
)


def envelope(data):
    return struct.pack(">BI", 0, len(data)) + data


def envelopes(data):
    while data:
        size = 5 + int.from_bytes(data[1:5])
        yield data[5:size]
        data = data[size:]


def rest(http, prefix="", **options):
    return http.post(f"{prefix}/v1/numbered/1/a:move", json={}, **options)


def connect(http, prefix="/rpc", **options):
    return http.post(f"{prefix}/web.Library/Move", json={}, **options)


def connect_stream(http, rpc, *messages, **headers):
    body = b"".join(envelope(each.encode()) for each in messages)
    headers |= {"content-type": "application/connect+json", "connect-accept-encoding": "identity"}
    response = http.post(f"/rpc/web.Library/{rpc}", content=body, headers=headers)
    return [json.loads(each) for each in envelopes(response.content)]


both = pytest.mark.parametrize("call", [rest, connect])


def failing(status, at=0):
    async def before(context, position):
        if position == at:
            await context.abort_with_status(status)

    return before


async def forever(context, position):
    await asyncio.Event().wait()


def test_every_code(http, echo):
    assert len(STATUSES) == 16
    for status, name in STATUSES:
        echo.before = failing(status_of(grpc.StatusCode[name], "trop tôt"))
        response = rest(http)
        assert response.status_code == int(status)
        error = {"code": int(status), "message": "trop tôt", "status": name}
        assert response.json() == {"error": error}
        code = name.lower().replace("cancelled", "canceled")
        assert connect(http).json() == {"code": code, "message": "trop tôt"}


def test_details(http, echo, library):
    info, book = ErrorInfo(reason="LENT"), library.Book(page_count=3)
    debug = DebugInfo(stack_entries=["server.py, line 3"])
    echo.before = failing(status_of(grpc.StatusCode.ABORTED, "lent", info, debug, book))
    assert rest(http).json()["error"]["details"] == [
        {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "LENT"},
        {"@type": "type.googleapis.com/web.Book", "pageCount": "3"},
    ]
    details = connect(http).json()["details"]
    assert [each["type"] for each in details] == ["google.rpc.ErrorInfo", "web.Book"]
    assert base64.b64decode(details[1]["value"] + "==") == book.to_bytes()


@pytest.mark.parametrize(
    ("trailer", "details"),
    [
        (b"\x1a\x09\x0a\x03a/B\x12\x02\x08\x01", [{"@type": "a/B", "value": "CAE="}]),
        (b"\x1a\x09", None),
    ],
    ids=["unknown type", "damaged"],
)
def test_details_that_cannot_be_read(http, echo, trailer, details):
    async def before(context, position):
        await context.abort(grpc.StatusCode.ABORTED, "no", (("grpc-status-details-bin", trailer),))

    echo.before = before
    response = rest(http)
    assert (response.status_code, response.json()["error"].get("details")) == (409, details)


def test_error_before_and_within_a_stream(http, echo):
    echo.before = failing(status_of(grpc.StatusCode.NOT_FOUND, "gone"))
    assert http.get("/v1/books/a:watch").status_code == 404
    echo.before = failing(status_of(grpc.StatusCode.NOT_FOUND, "gone"), at=1)
    first, last = map(json.loads, http.get("/v1/books/a:watch").text.splitlines())
    assert (first, last["error"]["status"]) == ({"name": "a"}, "NOT_FOUND")
    end = {"error": {"code": "not_found", "message": "gone"}}
    assert connect_stream(http, "Watch", "{}") == [{}, end]


@both
@pytest.mark.parametrize("code", [None, grpc.StatusCode.INTERNAL])
def test_exception_of_the_server_is_logged_and_not_shown(http, echo, call, code, caplog):
    async def before(context, position):
        if code:
            context.set_code(code)
        raise KeyError("postgres://admin:hunter2")

    echo.before = before
    response = call(http)
    assert response.status_code == 500 and "internal error" in response.text
    assert "hunter2" not in response.text
    assert any("hunter2" in r.getMessage() for r in caplog.records if r.name == "orbuilder.web")


def test_failures_of_the_gateway_itself_show_nothing(loop, library):
    class Odd(library.LibraryAsyncServicer):
        async def move(self, request, context):
            return library.Query(book=library.Book(extra=Any(type_url="a/private.Type")))

    with socket.socket() as deaf:  # bound and not listening, so it refuses connections
        deaf.bind(("127.0.0.1", 0))

        def configure(app, channel):
            down = async_channel(f"127.0.0.1:{deaf.getsockname()[1]}")
            for prefix, each in (("/odd", channel), ("/down", down)):
                app.include_router(rest_router(library.LibraryAsyncClient(each)), prefix=prefix)
                app.mount(prefix, connect_app(library.LibraryAsyncClient(each)))

        with (
            gateway(loop, [Odd()], configure) as url,
            httpx2.Client(base_url=url, trust_env=False) as http,
        ):
            for call in (rest, connect):
                odd, down = call(http, "/odd"), call(http, "/down")
                assert (odd.status_code, down.status_code) == (500, 503)
                assert "private" not in odd.text and "127.0.0.1" not in down.text


HEADERS = [
    ("authorization", "Bearer a"),
    ("traceparent", "00-1"),
    ("x-b3-traceid", "2"),
    ("cookie", "a=b"),
    ("x-user", "admin"),
    ("grpc-metadata-x-user", "admin"),
    ("x-till", "3"),
    ("x-till", "4"),
    ("x-key-bin", "AP8"),
]


@both
def test_only_some_headers_become_metadata(http, echo, call):
    call(http, headers=HEADERS)
    call(http, "/set", headers=HEADERS)
    assert set(echo.calls[0].metadata) == set(HEADERS[:3])
    assert set(echo.calls[1].metadata) == {*HEADERS[:3], *HEADERS[6:8], ("x-key-bin", b"\x00\xff")}


@both
@pytest.mark.parametrize("header", [("x-till", "é".encode()), ("x-key-bin", "!")])
def test_header_that_cannot_be_metadata(http, call, header):
    response = call(http, "/set", headers=[header])
    assert response.status_code == 400 and header[0] in response.text


@pytest.mark.parametrize("make", [rest_router, connect_app])
@pytest.mark.parametrize(
    ("keyword", "value"),
    [
        *(("headers", [name]) for name in ("x-*", "x-a+b", "é", "User-Agent", "grpc-timeout")),
        *(("timeout", value) for value in (0, float("nan"), "5")),
        *(("max_body_size", value) for value in (-1, None)),
    ],
)
def test_keyword_that_cannot_be_obeyed(library, unopened, make, keyword, value):
    client = library.LibraryAsyncClient(unopened)
    make(client, headers=["grpc-trace-bin", "team"])
    with pytest.raises((TypeError, ValueError), match=f"^{keyword}: "):
        make(client, **{keyword: value})


@pytest.mark.parametrize(("call", "trailer"), [(rest, "x-key-bin"), (connect, "trailer-x-key-bin")])
def test_only_listed_metadata_comes_back(http, echo, call, trailer):
    async def before(context, position):
        await context.send_initial_metadata([("x-till", "3"), ("x-host", "db7")])
        context.set_trailing_metadata([("x-key-bin", b"\x00\xff"), ("x-host", "db7")])

    echo.before = before
    headers = call(http, "/set").headers
    assert (headers["x-till"], headers[trailer]) == ("3", "AP8=")
    assert "db7" not in str(headers) and "x-till" not in call(http).headers


@pytest.mark.parametrize(
    ("call", "header", "unit"), [(rest, "grpc-timeout", "m"), (connect, "connect-timeout-ms", "")]
)
def test_deadlines(http, echo, call, header, unit):
    call(http)
    call(http, headers={header: f"100000{unit}"})
    call(http, "/set", headers={header: f"100000{unit}"})
    none, asked, limited = (each.time_remaining for each in echo.calls)
    assert none is None and 50 < asked < 102 and limited < 21
    assert call(http, headers={header: "soon"}).status_code == 400
    echo.before = forever
    assert call(http, headers={header: f"50{unit}"}).status_code == 504


def test_the_longest_deadline_has_not_passed(http):
    assert rest(http, headers={"grpc-timeout": "99999999H"}).status_code == 200


@pytest.mark.parametrize("rpc", ["Add", "Talk"])
def test_a_broken_stream_does_not_end_like_a_whole_one(loop, library, rpc):
    started, ended, completed = asyncio.Event(), asyncio.Event(), []

    class Adder(library.LibraryAsyncServicer):
        async def add(self, requests, context):
            try:
                async for _ in requests:
                    started.set()
                completed.append(rpc)
            finally:
                ended.set()
            return library.Query()

        async def talk(self, requests, context):
            yield await self.add(requests, context)

    def body():
        yield envelope(b"{}")
        loop.run(started.wait())
        yield envelope(b'{"shelf": "x"}')

    def configure(app, channel):
        app.mount("/", connect_app(library.LibraryAsyncClient(channel)))

    headers = {"content-type": "application/connect+json", "connect-accept-encoding": "identity"}
    with gateway(loop, [Adder()], configure) as url, httpx2.Client(trust_env=False) as http:
        response = http.post(f"{url}/web.Library/{rpc}", content=body(), headers=headers)
        loop.run(ended.wait())
    assert b"invalid_argument" in response.content and completed == []


@pytest.mark.parametrize("answered", [0, 1])
@pytest.mark.parametrize(
    ("path", "content_type", "body"),
    [
        ("/v1/books:talk", "application/json", b"{}\n{}"),
        ("/v1/books:add", "application/json", b"{}\n{}"),
        ("/rpc/web.Library/Watch", "application/connect+json", envelope(b"{}")),
        ("/rpc/web.Library/Add", "application/grpc-web+json", envelope(b"{}") * 2),
    ],
    ids=["rest stream", "rest", "connect stream", "grpc-web"],
)
def test_a_client_that_leaves_cancels_the_call(http, echo, path, content_type, body, answered):
    async def before(context, position):
        if position == answered:
            echo.cancelled.put("waiting")
            await forever(context, position)

    echo.before = before
    head = f"POST {path} HTTP/1.1\r\nhost: a\r\ncontent-type: {content_type}\r\n"
    with socket.create_connection((http.base_url.host, http.base_url.port)) as client:
        client.sendall(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
        assert echo.cancelled.get(timeout=PATIENCE) == "waiting"
    assert echo.cancelled.get(timeout=PATIENCE) == echo.calls[0].rpc


@pytest.mark.parametrize(
    ("path", "status"), [("/set/v1/books:add", b"413"), ("/set/web.Library/Move", b"429")]
)
@pytest.mark.parametrize("framing", ["content-length: 1000000", "transfer-encoding: chunked"])
def test_a_large_body_is_refused_before_its_end(http, echo, path, status, framing):
    head = f"POST {path} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\n{framing}\r\n\r\n"
    with socket.create_connection((http.base_url.host, http.base_url.port), PATIENCE) as client:
        client.sendall(f"{head}c8\r\n{' ' * 200}\r\n".encode())
        assert client.recv(100).split()[1] == status
    assert echo.calls == []


def test_the_applications_own_limit_on_bodies(library, unopened):
    app = FastAPI()
    app.include_router(rest_router(library.LibraryAsyncClient(unopened)), max_body_size=5)
    assert TestClient(app).post("/v1/books:add", content=iter([b"{}" * 9])).status_code == 413


def test_a_body_at_the_limit(http):
    assert http.post("/set/v1/books:add", content="{}".ljust(100)).status_code == 200
    assert http.post("/set/v1/books:add", content="{}".ljust(101)).status_code == 413


def test_an_interceptor_refuses_on_every_route(http, echo):
    nobody = {"authorization": "nobody"}
    operations = [
        (http_method, re.sub(r"{\w+}", "1", path))
        for path, item in http.get("/openapi.json").json()["paths"].items()
        for http_method in item
    ]
    assert len(operations) > 20
    for http_method, path in operations:
        assert http.request(http_method, path, headers=nobody).status_code == 401, path
    assert connect(http, headers=nobody).status_code == 401
    for rpc in ("Watch", "Add", "Talk"):
        [end] = connect_stream(http, rpc, "{}", **nobody)
        assert end["error"]["code"] == "unauthenticated", rpc
    assert echo.calls == []


def test_connect_refuses_a_bad_message(http, echo):
    response = http.post("/rpc/web.Library/Move", json={"book": {"colour": 1}})
    assert response.status_code == 400 and "colour" in response.text
    assert echo.calls == []
    assert http.post("/set/web.Library/Move", json={"colour": 1}).json() == {}
    [end] = connect_stream(http, "Add", '{"shelf": "x"}', "{}")
    assert end["error"]["code"] == "invalid_argument" and "shelf" in end["error"]["message"]


def test_connect_takes_get_only_without_side_effects(http):
    query = {"encoding": "json", "message": '{"name": "a"}'}
    assert http.get("/rpc/web.Library/Get", params=query).json() == {"name": "a"}
    assert http.get("/rpc/web.Library/Move", params=query).status_code == 405
    assert http.post("/rpc/web.Loans/Lend", json={"name": "a"}).json() == {"name": "a"}


@pytest.mark.parametrize("protocol", ["connect", "grpcweb"])
@pytest.mark.parametrize("rpc", ["WithoutRule", "Watch", "Add"])
def test_buf_curl(http, library, protocol, rpc):
    """It sends the binary format. It wants HTTP/2 for a stream both ways, which uvicorn lacks."""
    sent = '{"shelf": 1} {"shelf": 2}' if rpc == "Add" else '{"shelf": 2}'
    buf = Path(sysconfig.get_path("scripts"), "buf")
    command = [buf, "curl", f"--protocol={protocol}", "--schema=-", f"--data={sent}"]
    url = f"{http.base_url}/rpc/web.Library/{rpc}"
    output = subprocess.check_output([*command, url], input=descriptor_set(library))
    assert "".join(output.decode().split()) == '{"shelf":2}' * (2 if rpc == "Watch" else 1)


def descriptor_set(library):
    ordered = {}

    def add(file):
        for imported in file.dependencies:
            add(imported)
        ordered[file.name] = FileDescriptorProto.FromString(file.serialized_pb)

    add(library.Query.get_descriptor().file)
    return FileDescriptorSet(file=ordered.values()).SerializeToString()


def test_grpc_web_in_json_and_streams_both_ways(http):
    assert connect_stream(http, "Talk", '{"shelf": 1}', "{}") == [{"shelf": 1}, {}, {}]
    headers = {"content-type": "application/grpc-web+json"}
    response = http.post("/rpc/web.Library/Talk", content=envelope(b"{}") * 2, headers=headers)
    assert list(envelopes(response.content)) == [b"{}", b"{}", b"grpc-status: 0\r\n"]
