"""The desk over each of its protocols, with real servers on loopback."""

import asyncio
import json
import socket
import subprocess
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from threading import Thread
from typing import Any

import grpc
import httpx2
import pytest
import uvicorn
from desk_protos.desk import CreateOrderRequest, DeskClient, GetOrderRequest, Order
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.rpc.error_details_pb2 import BadRequest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from hypothesis import HealthCheck, given, settings
from service import serving
from web import NO_PROXY, app

from orbuilder.rpc import details_of
from orbuilder.testing import assert_equal, messages

TEA = Order(customer="Ada", items=[Order.Item(sku="tea", quantity=2)], gift=True)
STAFF = {"authorization": "Bearer for-tests"}
IDS = (f"A-{number}" for number in count())


@pytest.fixture(scope="module")
def web() -> Iterator[httpx2.Client]:
    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as listener:
        patch.setenv("DESK_GRPC_PORT", "0")  # any that is free
        patch.setenv("DESK_TOKEN", "for-tests")
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx2.Client(base_url=url, headers=STAFF, timeout=60, trust_env=False) as client:
                client.get("/docs")  # is answered once both servers have started
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def channel(web: httpx2.Client) -> Iterator[grpc.Channel]:
    with grpc.insecure_channel(app.state.grpc_address, NO_PROXY) as opened:
        yield opened


@pytest.fixture(scope="module")
def desk(channel: grpc.Channel) -> DeskClient:
    return DeskClient(channel)


@pytest.fixture
def order(desk: DeskClient) -> Order:
    return desk.create_order(CreateOrderRequest(order_id=next(IDS), order=TEA), metadata=STAFF)


def violations(response: httpx2.Response) -> list[str]:
    assert response.status_code == 400
    return [each["field"] for each in response.json()["error"]["details"][0]["fieldViolations"]]


@settings(
    max_examples=20, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(sent=messages(Order))
def test_any_order_is_kept_as_it_was_sent(
    web: httpx2.Client, desk: DeskClient, sent: Order
) -> None:
    id, sent = next(IDS), sent.replace(items=TEA.items)
    response = web.post("/v1/orders", params={"orderId": id}, json=sent.to_dict())
    stored = desk.get_order(GetOrderRequest(name=f"orders/{id}"), metadata=STAFF)
    assert Order.from_json(response.text) == stored
    assert_equal(stored, sent, ignoring=Order.mask_of("name", "create_time"))


def test_an_update_changes_only_what_it_may(web: httpx2.Client, order: Order) -> None:
    patch = {"labels": {"till": "3", "x": "y"}, "createTime": "2000-01-01T00:00:00Z"}
    response = web.patch(f"/v1/{order.name}?updateMask=gift,labels.till,createTime", json=patch)
    assert Order.from_json(response.text) == order.replace(gift=False, labels={"till": "3"})


def test_an_update_without_a_mask_takes_false(web: httpx2.Client, order: Order) -> None:
    response = web.patch(f"/v1/{order.name}", json={"gift": False})
    assert Order.from_json(response.text) == order.replace(gift=False)


@pytest.mark.parametrize(
    ("mask", "field"), [("customer", "update_mask"), ("colour", "update_mask"), ("items", "items")]
)
def test_a_bad_update_is_refused(web: httpx2.Client, order: Order, mask: str, field: str) -> None:
    response = web.patch(f"/v1/{order.name}?updateMask={mask}", json={"customer": "Bo"})
    assert violations(response) == [field]
    assert Order.from_json(web.get(f"/v1/{order.name}").text) == order


def test_broken_rules_come_back_as_details(desk: DeskClient) -> None:
    with pytest.raises(grpc.RpcError) as raised:
        desk.create_order(CreateOrderRequest(order_id="first", order=Order()), metadata=STAFF)
    [detail] = details_of(raised.value, BadRequest)
    assert [each.field for each in detail.field_violations] == ["order_id", "order.items"]


def test_errors_over_rest(web: httpx2.Client, order: Order) -> None:
    assert web.get("/v1/orders/Z-1").status_code == 404
    taken = order.name.removeprefix("orders/")
    assert web.post(f"/v1/orders?orderId={taken}", json=TEA.to_dict()).status_code == 409
    response = web.post("/v1/orders?orderId=Z-1", json={"items": [{"quantity": "two"}]})
    assert violations(response) == ["order.items[0].quantity"]
    response = web.post("/v1/orders?orderId=Z-1", json={"items": [{"sku": "tea"}]})
    assert violations(response) == ["order.items[0].quantity"]


def test_a_second_desk_cannot_share_the_port(web: httpx2.Client) -> None:
    async def start() -> None:
        async with serving(int(app.state.grpc_address.rpartition(":")[2]), "token"):
            pass

    with pytest.raises(RuntimeError, match="Failed to bind"):
        asyncio.run(start())


def test_a_stream_over_rest(web: httpx2.Client, order: Order) -> None:
    lines = web.get("/v1/orders?customer=Ada").text.splitlines()
    assert Order.from_json(lines[-1]) == order


@pytest.fixture(scope="module")
def schema(channel: grpc.Channel, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """From reflection, which `buf curl` itself can use only over HTTP/2."""
    request = reflection_pb2.ServerReflectionRequest(file_containing_symbol=DeskClient.SERVICE_NAME)
    stub: Any = reflection_pb2_grpc.ServerReflectionStub(channel)
    [answer] = stub.ServerReflectionInfo(iter([request]))
    files = FileDescriptorSet()
    for data in answer.file_descriptor_response.file_descriptor_proto:
        files.file.add().ParseFromString(data)
    path = tmp_path_factory.mktemp("schema") / "desk.binpb"
    path.write_bytes(files.SerializeToString())
    return path


@pytest.mark.parametrize("protocol", ["connect", "grpcweb"])
def test_buf_curl(web: httpx2.Client, schema: Path, order: Order, protocol: str) -> None:
    def curl(rpc: str, request: object, *flags: str) -> subprocess.CompletedProcess[str]:
        command = ["buf", "curl", f"--protocol={protocol}", f"--schema={schema}", *flags]
        url = f"{web.base_url}/rpc/{DeskClient.SERVICE_NAME}/{rpc}"
        return subprocess.run(
            [*command, "-d", json.dumps(request), url], capture_output=True, text=True, check=False
        )

    token = f"--header=authorization: {STAFF['authorization']}"
    assert Order.from_json(curl("GetOrder", {"name": order.name}, token).stdout) == order
    assert order.name in curl("ListOrders", {}, token).stdout
    assert "not_found" in curl("GetOrder", {}, token).stderr
    for rpc in DeskClient.METHODS:
        assert "unauthenticated" in curl(rpc, {}).stderr


def test_every_rest_route_needs_the_token(web: httpx2.Client, order: Order) -> None:
    for route in ("GET orders", "POST orders", f"GET {order.name}", f"PATCH {order.name}"):
        method, path = route.split()
        response = web.request(method, f"/v1/{path}", headers={"authorization": "Bearer wrong"})
        assert response.status_code == 401


def test_openapi_has_the_schemas_comments_and_behaviours(web: httpx2.Client) -> None:
    schema = web.get("/openapi.json").json()["components"]["schemas"]["Order"]
    assert schema["properties"]["customer"]["description"] == "Whose order it is."
    assert schema["properties"]["createTime"]["readOnly"]
    assert schema["required"] == ["items"]


def test_health(channel: grpc.Channel) -> None:
    request = health_pb2.HealthCheckRequest(service=DeskClient.SERVICE_NAME)
    stub: Any = health_pb2_grpc.HealthStub(channel)  # its type stubs leave out the methods
    assert stub.Check(request).status == health_pb2.HealthCheckResponse.SERVING
