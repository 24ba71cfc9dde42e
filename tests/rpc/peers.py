"""Servers and clients of `examples.shop.Orders`, written once for every generator's classes."""

import asyncio
import contextlib
import importlib
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import grpc

PATIENCE = 30
"""Seconds after which a call that hangs fails its test."""

DIRECT = [("grpc.enable_http_proxy", 0)]
KINDS = {
    "unary": "GetOrder",
    "server-stream": "WatchOrder",
    "client-stream": "Import",
    "both-stream": "Lookup",
}


def run_module(*words, cwd=None):
    command = [sys.executable, "-m", *map(str, words)]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def generate(source, out, naming="python", *flags):
    run_module("orbuilder", "generate", source, "--out", out, "--grpc", "--naming", naming, *flags)


@contextlib.contextmanager
def importable(folder, keep=()):
    """Let the packages in `folder` be imported, and forget all but `keep` afterwards."""
    packages = {path.stem for path in folder.iterdir()}.difference(keep)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]


class Loop:
    """One event loop in a thread of its own, so that blocking clients can call asyncio servers."""

    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(2 * PATIENCE)

    def close(self):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


@contextlib.contextmanager
def threaded_server(*registrations):
    """Gives the server's address. Each registration is called with the server."""
    with ThreadPoolExecutor(4) as pool:
        server = grpc.server(pool)
        for register in registrations:
            register(server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


@contextlib.contextmanager
def asyncio_server(loop, *registrations):
    async def start():
        server = grpc.aio.server()
        for register in registrations:
            register(server)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        return server, port

    server, port = loop.run(start())
    try:
        yield f"127.0.0.1:{port}"
    finally:
        loop.run(server.stop(None))


def channel(address):
    return grpc.insecure_channel(address, DIRECT)


def async_channel(address):
    return grpc.aio.insecure_channel(address, DIRECT)


@dataclass(frozen=True)
class Family:
    """What one generator made of the shop's schemas."""

    Order: type
    OrderQuery: type
    Summary: type
    client: type
    async_client: type
    servicer: type
    async_servicer: type
    register: object
    methods: dict
    """From a method's name in the schema to its name in Python."""
    is_stock: bool = False

    def implementation(self, is_async):
        behaviour = (AsyncShop if is_async else Shop)(self)
        members = {self.methods[rpc]: getattr(behaviour, rpc) for rpc in KINDS.values()}
        return type(
            "Implementation", (self.async_servicer if is_async else self.servicer,), members
        )()


RPCS = (*KINDS.values(), "FindOrder")
_OURS = {
    "python": ("generated", "add_to_server", "get_order watch_order import_ lookup find_order"),
    "java": ("rpc_java", "addToServer", "getOrder watchOrder import_ lookup findOrder"),
}


def load_family(name):
    """`python`, or with `families_folder` on the path, `java` or `stock`."""
    if name == "stock":
        order, service, stubs = (
            importlib.import_module(f"shop.{name}")
            for name in ("order_pb2", "order_service_pb2", "order_service_pb2_grpc")
        )
        return Family(
            order.Order,
            service.OrderQuery,
            service.Summary,
            stubs.OrdersStub,
            stubs.OrdersStub,
            stubs.OrdersServicer,
            stubs.OrdersServicer,
            stubs.add_OrdersServicer_to_server,
            {rpc: rpc for rpc in RPCS},
            is_stock=True,
        )
    package, add_to_server, methods = _OURS[name]
    shop = importlib.import_module(f"{package}.shop")
    return Family(
        shop.Order,
        shop.OrderQuery,
        shop.Summary,
        shop.OrdersClient,
        shop.OrdersAsyncClient,
        shop.OrdersServicer,
        shop.OrdersAsyncServicer,
        lambda servicer, server: getattr(servicer, add_to_server)(server),
        dict(zip(RPCS, methods.split(), strict=True)),
    )


def _echo(context):
    return tuple((key, value) for key, value in context.invocation_metadata() if key[:2] == "x-")


def _trailers(context):
    remaining = context.time_remaining()
    bounded = remaining is not None and remaining < 2 * PATIENCE
    return (("x-deadline", "near" if bounded else "far"),)


class Shop:
    """Echoes metadata. It refuses the order `missing`, and never answers for the order `slow`."""

    def __init__(self, family):
        self.family = family

    def _greet(self, context):
        context.send_initial_metadata(_echo(context))
        context.set_trailing_metadata(_trailers(context))

    def _find(self, request, context):
        if request.id == "missing":
            context.abort(grpc.StatusCode.NOT_FOUND, "no such order: café")
        if request.id == "slow":
            ended = threading.Event()
            if context.add_callback(ended.set):
                ended.wait(PATIENCE)
        return self.family.Order(id=request.id, total_cents=100)

    def GetOrder(self, request, context):
        self._greet(context)
        return self._find(request, context)

    def WatchOrder(self, request, context):
        self._greet(context)
        yield self._find(request, context)
        yield self.family.Order(id=request.id, total_cents=200)

    def Import(self, requests, context):
        self._greet(context)
        totals = [self._find(order, context).total_cents for order in requests]
        return self.family.Summary(orders=len(totals), total_cents=sum(totals))

    def Lookup(self, requests, context):
        self._greet(context)
        for request in requests:
            yield self._find(request, context)


class AsyncShop:
    """`Shop`, for an asyncio server."""

    def __init__(self, family):
        self.family = family

    async def _greet(self, context):
        await context.send_initial_metadata(_echo(context))
        context.set_trailing_metadata(_trailers(context))

    async def _find(self, request, context):
        if request.id == "missing":
            await context.abort(grpc.StatusCode.NOT_FOUND, "no such order: café")
        if request.id == "slow":
            await asyncio.Event().wait()
        return self.family.Order(id=request.id, total_cents=100)

    async def GetOrder(self, request, context):
        await self._greet(context)
        return await self._find(request, context)

    async def WatchOrder(self, request, context):
        await self._greet(context)
        yield await self._find(request, context)
        yield self.family.Order(id=request.id, total_cents=200)

    async def Import(self, requests, context):
        await self._greet(context)
        totals = [(await self._find(order, context)).total_cents async for order in requests]
        return self.family.Summary(orders=len(totals), total_cents=sum(totals))

    async def Lookup(self, requests, context):
        await self._greet(context)
        async for request in requests:
            yield await self._find(request, context)


@dataclass
class Outcome:
    responses: list = field(default_factory=list)
    code: grpc.StatusCode | None = None
    details: str | None = None
    initial: list = field(default_factory=list)
    trailing: list = field(default_factory=list)

    def end(self, code, details, initial, trailing):
        self.code, self.details = code, details
        self.initial = [tuple(pair) for pair in initial or ()]
        self.trailing = [tuple(pair) for pair in trailing or ()]
        return self


@dataclass(frozen=True)
class Caller:
    """Makes any kind of call with one family's blocking or asyncio client."""

    family: Family
    loop: Loop | None

    def __call__(self, address, rpc, ids, timeout=PATIENCE, **options):
        cls = self.family.Order if rpc == "Import" else self.family.OrderQuery
        requests = [cls(id=each) for each in ids]
        if rpc not in ("Import", "Lookup"):
            [requests] = requests
        elif self.family.is_stock:
            requests = iter(requests)
        options["timeout"] = timeout
        if self.loop:
            return self.loop.run(self._awaited(address, rpc, requests, options))
        return self._blocking(address, rpc, requests, options)

    def _blocking(self, address, rpc, requests, options):
        outcome, calls = Outcome(), []
        with channel(address) as opened:
            method = getattr(self.family.client(opened), self.family.methods[rpc])
            try:
                if rpc in ("WatchOrder", "Lookup"):
                    calls.append(method(requests, **options))
                    outcome.responses.extend(calls[0])
                elif self.family.is_stock:
                    response, *calls = method.with_call(requests, **options)
                    outcome.responses.append(response)
                else:
                    outcome.responses.append(method(requests, on_success=calls.append, **options))
            except grpc.RpcError as error:
                calls = [error]
            [call] = calls
            return outcome.end(
                call.code(), call.details(), call.initial_metadata(), call.trailing_metadata()
            )

    async def _awaited(self, address, rpc, requests, options):
        outcome = Outcome()
        async with async_channel(address) as opened:
            method = getattr(self.family.async_client(opened), self.family.methods[rpc])
            call = method(requests, **options)
            try:
                if rpc in ("WatchOrder", "Lookup"):
                    async for response in call:
                        outcome.responses.append(response)
                else:
                    outcome.responses.append(await call)
            except grpc.aio.AioRpcError as error:
                return outcome.end(
                    error.code(),
                    error.details(),
                    error.initial_metadata(),
                    error.trailing_metadata(),
                )
            return outcome.end(
                await call.code(),
                await call.details(),
                await call.initial_metadata(),
                await call.trailing_metadata(),
            )
