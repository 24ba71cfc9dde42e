"""Generated clients and servicers under gRPC's own tools, each beside a stock stub."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import grpc
import grpc_testing
import pytest
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from generated.shop import (
    Order,
    OrderQuery,
    OrdersAsyncClient,
    OrdersAsyncServicer,
    OrdersClient,
    OrdersServicer,
    Summary,
    order_service_proto,
)
from orbuilder.rpc import details_of, status_of
from tests.rpc.peers import (
    PATIENCE,
    Caller,
    async_channel,
    asyncio_server,
    channel,
    threaded_server,
)
from tests.support.shared import ROOT

SERVICE = order_service_proto.DESCRIPTOR.services_by_name["Orders"]
OK = grpc.StatusCode.OK


@pytest.fixture(params=["python", "java", "stock"])
def family(request):
    return request.getfixturevalue(f"{request.param}_family")


def test_service_name():
    classes = (OrdersClient, OrdersAsyncClient, OrdersServicer, OrdersAsyncServicer)
    assert {cls.SERVICE_NAME for cls in classes} == {SERVICE.full_name}


def test_client_on_a_testing_channel(family):
    fake = grpc_testing.channel([SERVICE], grpc_testing.strict_real_time())
    client, query, order = family.client(fake), family.OrderQuery(id="a"), family.Order(id="a")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(getattr(client, family.methods["GetOrder"]), query, timeout=PATIENCE)
        _, request, rpc = fake.take_unary_unary(SERVICE.methods_by_name["GetOrder"])
        rpc.terminate(order, (), OK, "")
        assert (request, answer.result(PATIENCE)) == (query, order)

    answers = getattr(client, family.methods["Lookup"])(iter([query]), metadata=[("x-a", "b")])
    metadata, rpc = fake.take_stream_stream(SERVICE.methods_by_name["Lookup"])
    assert ("x-a", "b") in metadata and rpc.take_request() == query
    rpc.send_response(order)
    rpc.terminate((), OK, "")
    assert list(answers) == [order]


def test_servicer_on_a_testing_server(family):
    def get_order(self, request, context):
        return family.Order(id=request.id)

    def count(self, requests, context):
        return family.Summary(orders=len(list(requests)))

    members = {family.methods["GetOrder"]: get_order, family.methods["Import"]: count}
    servicers = {SERVICE: type("Shop", (family.servicer,), members)()}
    server = grpc_testing.server_from_dictionary(servicers, grpc_testing.strict_real_time())
    query = family.OrderQuery(id="a")
    rpc = server.invoke_unary_unary(SERVICE.methods_by_name["GetOrder"], (), query, PATIENCE)
    assert rpc.termination()[::2] == (family.Order(id="a"), OK)
    rpc = server.invoke_stream_unary(SERVICE.methods_by_name["Import"], (), PATIENCE)
    rpc.send_request(family.Order())
    rpc.requests_closed()
    assert rpc.termination()[::2] == (family.Summary(orders=1), OK)


def test_asyncio_handler_that_writes_its_stream(family, python_family, loop):
    async def watch(self, request, context):
        for cents in (1, 2):
            await context.write(family.Order(total_cents=cents))

    servicer = type("Shop", (family.async_servicer,), {family.methods["WatchOrder"]: watch})()
    with asyncio_server(loop, lambda server: family.register(servicer, server)) as address:
        outcome = Caller(python_family, None)(address, "WatchOrder", "a")
    assert outcome.responses == [Order(total_cents=1), Order(total_cents=2)]


def test_futures(family):
    servicer = family.implementation(is_async=False)
    server = threaded_server(lambda server: family.register(servicer, server))
    with server as address, channel(address) as opened:
        client = family.client(opened)
        if family.is_stock:
            get, send = client.GetOrder.future, client.Import.future
        elif family.methods["GetOrder"] == "getOrder":
            get, send = client.getOrderFuture, client.importFuture
        else:
            get, send = client.get_order_future, client.import_future
        slow, found, missing = (get(family.OrderQuery(id=id)) for id in ("slow", "a", "missing"))
        assert found.result(PATIENCE).id == "a"
        assert missing.exception(PATIENCE).code() is grpc.StatusCode.NOT_FOUND
        assert not slow.done() and slow.cancel()
        assert send(iter([family.Order()] * 2), timeout=PATIENCE).result().orders == 2


def test_mock_of_an_asyncio_client(stock_family, loop):
    client = mock.create_autospec(OrdersAsyncClient, instance=True)
    client.get_order.side_effect = mock.AsyncMock(return_value=Order(id="a"))
    client.watch_order.return_value.__aiter__.return_value = [Order(id="b")]

    async def use():
        query = OrderQuery()
        return await client.get_order(query), [each async for each in client.watch_order(query)]

    assert loop.run(use()) == (Order(id="a"), [Order(id="b")])
    with pytest.raises(TypeError, match="timout"):
        client.get_order(OrderQuery(), timout=1)
    assert not hasattr(mock.create_autospec(stock_family.async_client, instance=True), "GetOrder")


OBSERVED = """
import asyncio, json
from concurrent.futures import ThreadPoolExecutor
import grpc, grpc_observability
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from generated.shop import Order, OrderQuery, OrdersAsyncClient, OrdersClient, OrdersServicer
from shop.order_service_pb2_grpc import OrdersStub

DIRECT = [("grpc.enable_http_proxy", 0)]

async def call_with_asyncio(address):
    async with grpc.aio.insecure_channel(address, DIRECT) as channel:
        await OrdersAsyncClient(channel).import_([]).code()

reader = InMemoryMetricReader()
with grpc_observability.OpenTelemetryPlugin(meter_provider=MeterProvider(metric_readers=[reader])):
    server = grpc.server(ThreadPoolExecutor(2))
    OrdersServicer().add_to_server(server)
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    with grpc.insecure_channel(address, DIRECT) as channel:
        OrdersStub(channel).FindOrder.future(OrderQuery().to_pb2()).exception()
        OrdersClient(channel).get_order_future(OrderQuery()).exception()
        OrdersClient(channel).watch_order(OrderQuery()).code()
    asyncio.run(call_with_asyncio(address))
    server.stop(None).wait()
print(json.dumps([
    point.attributes["grpc.method"]
    for resource in reader.get_metrics_data().resource_metrics
    for scope in resource.scope_metrics
    for metric in scope.metrics if metric.name == "grpc.client.attempt.started"
    for point in metric.data.data_points
]))
"""


@pytest.mark.slow
def test_metrics_name_each_method(tmp_path):
    """grpcio-observability needs one exact release of grpcio, and so an environment of its own."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv" / "bin" / "python"
    packages = ("grpcio-observability", "grpcio-tools", "opentelemetry-sdk")
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    outputs = (f"--python_out={tmp_path}", f"--grpc_python_out={tmp_path}")
    protoc = [python, "-m", "grpc_tools.protoc", "-I.", *outputs]
    files = ("shop/order.proto", "shop/order_service.proto")
    subprocess.run([*protoc, *files], cwd=ROOT / "protos", check=True)
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "generator")))}
    output = subprocess.check_output([python, "-c", OBSERVED], cwd=tmp_path, env=env, timeout=120)
    rpcs = ("FindOrder", "GetOrder", "Import", "WatchOrder")
    assert sorted(json.loads(output)) == [f"examples.shop.Orders/{rpc}" for rpc in rpcs]


RETRY = error_details_pb2.RetryInfo(retry_delay={"seconds": 3})
REFUSAL = status_of(grpc.StatusCode.ABORTED, "trop tôt", Order(id="a"), RETRY, Order(id="b"))


class Refusing(OrdersServicer):
    def get_order(self, request, context):
        context.abort_with_status(REFUSAL)


class AsyncRefusing(OrdersAsyncServicer):
    async def get_order(self, request, context):
        await context.abort_with_status(REFUSAL)


def errors_of(address, loop, method):
    async def call():
        async with async_channel(address) as opened:
            with pytest.raises(grpc.RpcError) as raised:
                await getattr(OrdersAsyncClient(opened), method)(OrderQuery())
            return raised.value

    with channel(address) as opened, pytest.raises(grpc.RpcError) as raised:
        getattr(OrdersClient(opened), method)(OrderQuery())
    return [raised.value, loop.run(call())]


def test_rich_errors(loop):
    with threaded_server(Refusing().add_to_server) as address:
        errors = errors_of(address, loop, "get_order")
    with asyncio_server(loop, AsyncRefusing().add_to_server) as address:
        errors += errors_of(address, loop, "get_order")
    for error in errors:
        assert (error.code(), error.details()) == (grpc.StatusCode.ABORTED, "trop tôt")
        assert details_of(error, Order) == [Order(id="a"), Order(id="b")]
        assert details_of(error, error_details_pb2.RetryInfo) == [RETRY]
        assert details_of(error, Summary) == []
        assert rpc_status.from_call(error).details[1].Is(RETRY.DESCRIPTOR)


def test_plain_error_has_no_details(loop):
    with threaded_server(OrdersServicer().add_to_server) as address:
        errors = errors_of(address, loop, "get_order")
    assert [details_of(error, Order) for error in errors] == [[], []]


@pytest.mark.parametrize(
    ("misuse", "complaint"),
    [
        (lambda: status_of(OK, "fine"), "OK is not an error"),
        (lambda: status_of(5, "gone"), "code: expected a grpc.StatusCode, got int"),
        (lambda: status_of(grpc.StatusCode.ABORTED, "", "text"), "detail: expected a message"),
        (lambda: details_of(ValueError(), Order), "expected a grpc.RpcError"),
        (lambda: details_of(grpc.RpcError(), Order()), "expected a message class"),
    ],
)
def test_misuse_of_rich_errors(misuse, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        misuse()
