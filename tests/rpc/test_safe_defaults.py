"""Mistakes that could crash or go unnoticed, with both namings and with a stock stub.

Each family runs in a process of its own, so that a crash is a failure.
"""

import asyncio
import functools
import json

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from generated.shop import Order, OrdersAsyncServicer, OrdersServicer
from orbuilder.rpc import details_of
from tests.rpc.peers import (
    DIRECT,
    KINDS,
    PATIENCE,
    Caller,
    async_channel,
    channel,
    load_family,
    threaded_server,
)
from tests.support.fresh_process import run_python

RETRY = error_details_pb2.RetryInfo(retry_delay={"seconds": 3})


def request_for(family, rpc):
    request = (family.Order if rpc == "Import" else family.OrderQuery)()
    return iter([request]) if rpc in ("Import", "Lookup") else request


def error_of(action):
    try:
        action()
    except Exception as error:
        return error
    return None


def starts(family, client):
    """Every way to start a call with a blocking client."""
    for rpc in KINDS.values():
        name = family.methods[rpc]
        yield functools.partial(getattr(client, name), request_for(family, rpc))
        if rpc in ("GetOrder", "Import"):
            suffix = "Future" if family.methods["GetOrder"] == "getOrder" else "_future"
            future = name.rstrip("_") + suffix
            start = getattr(client, name).future if family.is_stock else getattr(client, future)
            yield functools.partial(start, request_for(family, rpc))


class PassOn(
    grpc.UnaryUnaryClientInterceptor,
    grpc.UnaryStreamClientInterceptor,
    grpc.StreamUnaryClientInterceptor,
    grpc.StreamStreamClientInterceptor,
):
    def intercept_unary_unary(self, continuation, details, request):
        return continuation(details, request)

    intercept_unary_stream = intercept_stream_unary = intercept_unary_unary
    intercept_stream_stream = intercept_unary_unary


def closed_blocking(family, address, *interceptors, made_first=True):
    opened = grpc.intercept_channel(grpc.insecure_channel(address, DIRECT), *interceptors)
    early = family.client(opened) if made_first else None
    opened.close()
    errors = []
    for start in starts(family, early or family.client(opened)):
        # Behind an interceptor, a stream or a future is returned, and holds the error.
        errors.append(error_of(lambda start=start: start().result()))
    return [type(error).__name__ for error in errors]


async def closed_asyncio(family, address, made_first=True):
    opened = async_channel(address)
    early = family.async_client(opened) if made_first else None
    await opened.close()
    client = early or family.async_client(opened)
    errors = [
        error_of(functools.partial(getattr(client, family.methods[rpc]), request_for(family, rpc)))
        for rpc in KINDS.values()
    ]
    return [type(error).__name__ for error in errors]


def stock_spelling(family):
    return [
        str(error_of(functools.partial(type, "Shop", (base,), {rpc: lambda *_: None})))
        for base in (family.servicer, family.async_servicer)
        for rpc in KINDS.values()
    ]


def rewriting_proxy(server):
    """Answers as a proxy does that passes the details on under a text of its own."""
    status = status_pb2.Status(code=grpc.StatusCode.ABORTED.value[0], message="too soon")
    status.details.add().Pack(RETRY)

    def refuse(request, context):
        context.set_trailing_metadata(rpc_status.to_status(status).trailing_metadata)
        context.abort(grpc.StatusCode.UNAVAILABLE, "upstream said: too soon")

    kinds = ("unary_unary", "unary_stream", "stream_unary", "stream_stream")
    handlers = {
        rpc: getattr(grpc, f"{kind}_rpc_method_handler")(refuse)
        for rpc, kind in zip(KINDS.values(), kinds, strict=True)
    }
    server.add_registered_method_handlers("examples.shop.Orders", handlers)


def rewritten_errors(family, address):
    async def asyncio_error(rpc):
        async with async_channel(address) as opened:
            call = getattr(family.async_client(opened), family.methods[rpc])(sent(rpc))
            try:
                await (call if rpc in ("GetOrder", "Import") else call.read())
            except grpc.RpcError as error:
                return error

    def sent(rpc):  # a write that races with the refusal would lose the status
        return iter(()) if rpc in ("Import", "Lookup") else request_for(family, rpc)

    for rpc in KINDS.values():
        with channel(address) as opened:
            method = getattr(family.client(opened), family.methods[rpc])
            yield error_of(lambda m=method, rpc=rpc: list(m(sent(rpc), timeout=PATIENCE)))
        yield asyncio.run(asyncio_error(rpc))


def observe(name):
    """What the tests below check. It runs in the other process."""
    family = load_family(name)
    with threaded_server(rewriting_proxy) as address:
        found = {
            "blocking": closed_blocking(family, address),
            "asyncio": asyncio.run(closed_asyncio(family, address)),
            "spelling": stock_spelling(family),
            "details": [
                details_of(error, type(RETRY)) == [RETRY]
                for error in rewritten_errors(family, address)
            ],
        }
        if not family.is_stock:  # which crashes here
            found["other routes"] = [
                *closed_blocking(family, address, made_first=False),
                *closed_blocking(family, address, PassOn()),
                *closed_blocking(family, address, PassOn(), made_first=False),
            ]
            found["asyncio"] += asyncio.run(closed_asyncio(family, address, made_first=False))
    print(json.dumps(found))


@pytest.fixture(scope="module")
def observed(families_folder):
    code = "import sys; sys.path.append({!r}); from {} import observe; observe({!r})"
    module = "tests.rpc.test_safe_defaults"
    return {
        name: json.loads(run_python(code.format(str(families_folder), module, name)))
        for name in ("python", "java", "stock")
    }


both_namings = pytest.mark.parametrize("naming", ["python", "java"])


@both_namings
def test_first_call_on_a_closed_channel(observed, naming):
    assert observed[naming]["blocking"] == observed["stock"]["blocking"] == ["ValueError"] * 6
    assert observed[naming]["asyncio"] == observed["stock"]["asyncio"] * 2 == ["UsageError"] * 8


@both_namings
def test_closed_channel_behind_an_interceptor_or_before_the_client_is_made(observed, naming):
    assert observed[naming]["other routes"] == ["ValueError"] * 18


@both_namings
def test_servicer_with_a_stock_stubs_spelling(observed, naming, request):
    methods = request.getfixturevalue(f"{naming}_family").methods
    complaint = "Shop.{} would never be called: name the method {}"
    expected = [complaint.format(rpc, methods[rpc]) for rpc in KINDS.values()]
    assert observed[naming]["spelling"] == expected * 2
    assert observed["stock"]["spelling"] == ["None"] * 8


@pytest.mark.parametrize("name", ["python", "java", "stock"])
def test_details_after_a_proxy_rewrote_the_status(observed, name):
    assert observed[name]["details"] == [True] * 8


class StockStyle:
    def GetOrder(self, request, context):
        return Order(id=request.id)


@pytest.mark.parametrize("bases", [(StockStyle, OrdersServicer), (OrdersAsyncServicer, StockStyle)])
def test_misspelled_method_of_a_mixin(bases):
    with pytest.raises(TypeError, match=r"StockStyle\.GetOrder would never be called"):
        type("Shop", bases, {})


def test_misspelled_override(python_family):
    with pytest.raises(TypeError, match="name the method get_order"):
        type("Shop", (type(python_family.implementation(False)),), {"GetOrder": print})


def test_method_in_the_other_naming(python_family, java_family):
    with pytest.raises(TypeError, match=r"name the method get_order$"):
        type("Shop", (python_family.servicer,), {"getOrder": print})
    with pytest.raises(TypeError, match=r"name the method getOrder$"):
        type("Shop", (java_family.servicer,), {"get_order": print})


def test_other_spellings_may_stand_beside_the_right_one(python_family):
    class Shop(StockStyle, OrdersServicer):
        WATCH_ORDER = "a constant"

        class Lookup:
            """A nested class."""

        def get_order(self, request, context):
            return self.GetOrder(request, context)

        def _find_order(self):
            """A private helper."""

    with threaded_server(Shop().add_to_server) as address:
        assert Caller(python_family, None)(address, "GetOrder", "a").responses[0].id == "a"
