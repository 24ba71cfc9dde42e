"""Many requests at once, some of them abandoned, while the gRPC server restarts. On loopback."""

import asyncio
import gc
import json
import logging
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import grpc
import pytest
from fastapi import FastAPI

from orbuilder.web import connect_app, rest_router
from tests.rpc.peers import DIRECT, PATIENCE
from tests.support.fresh_process import resident_mib, run_python
from tests.web.servers import http_server, start_grpc
from tests.web.test_calls import envelope

REQUESTS, AT_ONCE, WARM_UP = 10_000, 50, 2_000
KINDS = [
    ("POST /v1/numbered/1/a:move", "application/json", bytes),
    ("POST /v1/books:talk", "application/json", bytes),
    ("POST /web.Library/Move", "application/json", bytes),
    ("POST /web.Library/Watch", "application/connect+json", envelope),
]


async def load(library):
    outcomes, reached, active = Counter(), {}, set()

    async def answer(request):
        if request.page_size:  # it is to be abandoned, once it has come this far
            active.add(request.page_size)
            try:
                reached[request.page_size].set()
                await asyncio.Event().wait()
            finally:
                active.remove(request.page_size)
        return request

    class Servicer(library.LibraryAsyncServicer):
        async def move(self, request, context):
            return await answer(request)

        async def watch(self, request, context):
            yield await answer(request)

        async def talk(self, requests, context):
            async for request in requests:
                yield await answer(request)

    async def send(number, port):
        line, content_type, frame = KINDS[number % len(KINDS)]
        body = frame(b'{"pageSize": %d}' % number if number % 11 == 1 else b'{"tags": ["echo"]}')
        head = f"{line} HTTP/1.1\r\nhost: a\r\nconnection: close\r\ncontent-type: {content_type}"
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        reached[number] = asyncio.Event()
        writer.write(f"{head}\r\ncontent-length: {len(body)}\r\n\r\n".encode() + body)
        waits = [asyncio.create_task(each) for each in (reader.read(), reached[number].wait())]
        done, pending = await asyncio.wait(waits, timeout=PATIENCE, return_when="FIRST_COMPLETED")
        for task in pending:
            task.cancel()
        writer.close()
        del reached[number]
        if waits[0] not in done:
            return "abandoned" if done else "hung"
        if b"echo" in waits[0].result():
            return "answered"
        await asyncio.sleep(0.05)  # so that the outage does not use up the requests
        return "failed"

    async def work(numbers, port):
        nonlocal server
        for number in numbers:
            if number == REQUESTS // 2:
                await server.stop(None)
                server, _ = await start_grpc(Servicer(), port=grpc_port)
            outcome = await send(number, port)
            outcomes[outcome] += 1
            outcomes["failed at the end"] += outcome == "failed" and number > REQUESTS - 1000

    async def run(numbers, port):
        await asyncio.gather(*(work(numbers, port) for _ in range(AT_ONCE)))
        await asyncio.sleep(1)
        gc.collect()
        return len(asyncio.all_tasks()), len(gc.get_objects()), resident_mib()

    server, grpc_port = await start_grpc(Servicer())
    options = [*DIRECT, ("grpc.initial_reconnect_backoff_ms", 100)]
    async with grpc.aio.insecure_channel(f"127.0.0.1:{grpc_port}", options) as channel:
        app, client = FastAPI(), library.LibraryAsyncClient(channel)
        app.include_router(rest_router(client))
        app.mount("/", connect_app(client))
        async with http_server(app) as url:
            port = int(url.rpartition(":")[2])
            before = await run(iter(range(WARM_UP)), port)
            after = await run(iter(range(WARM_UP, REQUESTS)), port)
            growth = [late - early for early, late in zip(before, after, strict=True)]
            found = {**outcomes, "growth": growth, "still running": len(active)}
    await server.stop(None)
    return found


def main(folder):
    sys.path.append(folder)
    logging.disable()
    print(json.dumps(asyncio.run(load(import_module("web_library")))))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads its memory from /proc")
def test_no_call_hangs_and_memory_stays_level(library):
    folder = str(Path(library.__file__).parents[1])
    found = json.loads(
        run_python(f"from tests.web.test_load import main; main({folder!r})", timeout=600)
    )
    print(found)
    assert "hung" not in found and found["still running"] == found["failed at the end"] == 0
    assert found["answered"] > 8000 and found["abandoned"] > 800 and found["failed"] > 0
    tasks, objects, mib = found["growth"]
    assert tasks <= 0 and objects < 2000 and mib < 8
