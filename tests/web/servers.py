"""A gRPC server that records and echoes its calls, and the gateways before it, on loopback."""

import asyncio
import contextlib
import functools
import queue
import socket
from dataclasses import dataclass

import grpc
import uvicorn
from fastapi import FastAPI

from orbuilder.rpc import add_reflection
from tests.rpc.peers import async_channel


@dataclass
class Call:
    rpc: str
    requests: list
    metadata: list
    time_remaining: float | None


class Echo:
    """Answers each request with itself, after `before` has had its turn."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.calls, self.cancelled, self.before = [], queue.SimpleQueue(), None

    def servicer(self, base):
        members = {
            method.python_name: functools.partial(
                self._many if method.descriptor.server_streaming else self._one, method
            )
            for method in base.METHODS.values()
        }
        return type("Echo", (base,), {n: staticmethod(m) for n, m in members.items()})()

    async def _one(self, method, sent, context):
        return [each async for each in self._many(method, sent, context)][-1]

    async def _many(self, method, sent, context):
        rpc, cancelled = method.descriptor, self.cancelled  # a call may outlive its test
        requests = [each async for each in sent] if rpc.client_streaming else [sent]
        metadata = [pair for pair in context.invocation_metadata() if pair[0] != "user-agent"]
        self.calls.append(Call(rpc.name, requests, metadata, context.time_remaining()))
        repeats = 2 if method.kind == "unary_stream" else 1
        for position, request in enumerate(requests * repeats):
            try:
                if self.before:
                    await self.before(context, position)
            except asyncio.CancelledError:
                cancelled.put(rpc.name)
                raise
            yield request if type(request) is method.response_class else method.response_class()


class Doorman(grpc.aio.ServerInterceptor):
    """Refuses a call whose `authorization` is `nobody`."""

    async def intercept_service(self, continuation, details):
        if ("authorization", "nobody") not in details.invocation_metadata:
            return await continuation(details)

        async def refuse(requests, context):
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "who are you?")

        return grpc.stream_stream_rpc_method_handler(refuse)


async def start_grpc(*servicers, port=0):
    server = grpc.aio.server(interceptors=[Doorman()])
    for servicer in servicers:
        (getattr(servicer, "add_to_server", None) or servicer.addToServer)(server)
    add_reflection(server, *servicers)
    port = server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    return server, port


@contextlib.asynccontextmanager
async def http_server(app):
    """Gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await task


@contextlib.contextmanager
def gateway(loop, servicers, configure):
    """Gives the URL of an application, which `configure(app, channel)` sets up."""
    stack = contextlib.AsyncExitStack()

    async def start():
        server, port = await start_grpc(*servicers)
        stack.push_async_callback(server.stop, None)
        app = FastAPI()
        configure(app, await stack.enter_async_context(async_channel(f"127.0.0.1:{port}")))
        return await stack.enter_async_context(http_server(app))

    try:
        yield loop.run(start())
    finally:
        loop.run(stack.aclose())
