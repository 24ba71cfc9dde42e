"""One call through each gateway, beside a direct gRPC call. All is in one process, on loopback."""

import asyncio
import importlib
import socket
import statistics
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import grpc
import uvicorn
from fastapi import FastAPI

from orbuilder.web import connect_app, rest_router

from . import corpus, report
from .processes import python

ROUNDS = 7
CALLS = 200
SCHEMA = """
syntax = "proto3";
package notes;
import "google/api/annotations.proto";
message Note { string name = 1; string text = 2; repeated string tags = 3; int64 revision = 4; }
service Notes {
  rpc Save(Note) returns (Note) {
    option (google.api.http) = { put: "/v1/{name=notes/*}" body: "*" };
  }
}
"""


def _generate() -> Any:
    source, out = corpus.WORK / "notes.proto", corpus.WORK / "serving_notes"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(SCHEMA, encoding="utf-8")
    python(["-m", "orbuilder", "generate", f"-I{corpus.WORK}", source, f"--out={out}", "--grpc"])
    sys.path.append(str(corpus.WORK))
    return importlib.import_module(out.name)


async def _seconds(call: Callable[[], Awaitable[object]]) -> float:
    start = time.process_time()
    for _ in range(CALLS):
        await call()
    return (time.process_time() - start) / CALLS


async def _compare(client: Any, note: Any, port: int) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def send(line: str, content_type: str, body: bytes) -> None:
        """An HTTP library's own work would be most of the time."""
        head = f"{line} HTTP/1.1\r\nhost: a\r\ncontent-type: application/{content_type}"
        writer.write(f"{head}\r\ncontent-length: {len(body)}\r\n\r\n".encode() + body)
        answer = await reader.readuntil(b"\r\n\r\n")
        assert answer.startswith(b"HTTP/1.1 200"), answer
        if b"content-length: " in answer:
            await reader.readexactly(int(answer.split(b"content-length: ")[1].split()[0]))
        else:
            await reader.readuntil(b"\r\n0\r\n\r\n")

    text, binary = note.to_json(indent=None).encode(), note.to_bytes()
    routes = {
        "REST": partial(send, "PUT /v1/notes/1", "json", text),
        "Connect, JSON": partial(send, "POST /rpc/notes.Notes/Save", "json", text),
        "Connect, binary": partial(send, "POST /rpc/notes.Notes/Save", "proto", binary),
    }
    report.heading("One small call", "Direct gRPC", "Through the gateway")
    for title, call in routes.items():
        direct = partial(client.save, note)
        rounds = [(await _seconds(direct), await _seconds(call)) for _ in range(ROUNDS)]
        base = statistics.median(theirs for theirs, _ in rounds)
        ratio = statistics.median(ours / theirs for theirs, ours in rounds)
        report.row((title, f"{base * 1e6:.0f} µs", f"{ratio:.2f}"))
    writer.close()


async def _serve(notes: Any) -> None:
    async def save(request: object, context: object) -> object:
        return request

    server, servicer = grpc.aio.server(), notes.NotesAsyncServicer()
    servicer.save = save
    servicer.add_to_server(server)
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        app, client = FastAPI(), notes.NotesAsyncClient(channel)
        app.include_router(rest_router(client))
        app.mount("/rpc", connect_app(client))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            http = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=60))
            serving = asyncio.create_task(http.serve([listener]))
            note = notes.Note(name="notes/1", text="Buy tea", tags=["home", "soon"], revision=7)
            try:
                await _compare(client, note, listener.getsockname()[1])
            finally:
                http.should_exit = True
                await serving
    await server.stop(None)


def measure(libraries: Sequence[str]) -> None:
    asyncio.run(_serve(_generate()))
