"""The desk through both of its fronts, on loopback."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import grpc
import pytest
from desk_protos.desk import CreateOrderRequest, DeskClient, GetOrderRequest, UpdateOrderRequest
from desk_protos.shop import Address, Customer, Order, Status
from fastapi.testclient import TestClient
from google.protobuf.descriptor_pool import DescriptorPool
from google.rpc.error_details_pb2 import BadRequest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from hypothesis import HealthCheck, given, settings
from web import NO_PROXY, app

from orbuilder.rpc import details_of
from orbuilder.testing import assert_equal, messages

TEA = Order(items=[Order.Item(sku="tea", quantity=2)], customer=Customer(name="Ada"), tags=["gift"])
IDS = (f"A-{number}" for number in count())


@pytest.fixture(scope="module")
def web() -> Iterator[TestClient]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESK_GRPC_PORT", "0")  # any that is free
        with TestClient(app) as client:
            yield client


@pytest.fixture(scope="module")
def channel(web: TestClient) -> Iterator[grpc.Channel]:
    with grpc.insecure_channel(web.app_state["grpc_address"], NO_PROXY) as opened:
        yield opened


@pytest.fixture(scope="module")
def desk(channel: grpc.Channel) -> DeskClient:
    return DeskClient(channel)


@pytest.fixture
def order(desk: DeskClient) -> Order:
    return desk.create_order(CreateOrderRequest(id=next(IDS), order=TEA))


@settings(
    max_examples=30, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(sent=messages(Order))
def test_any_order_is_kept_as_it_was_sent(web: TestClient, desk: DeskClient, sent: Order) -> None:
    id, sent = next(IDS), sent.replace(items=TEA.items)
    response = web.post(f"/orders/{id}", json=sent.to_dict())
    stored = desk.get_order(GetOrderRequest(id=id))
    assert Order.from_json(response.text) == stored
    expected = sent.replace(id=id, status=Status.OPEN)
    assert_equal(stored, expected, ignoring=Order.mask_of("created_at"))


def test_an_update_changes_only_what_its_mask_names(desk: DeskClient, order: Order) -> None:
    oslo = Address(city="Oslo")
    changes = Order(id=order.id, customer=Customer(name="Bo", address=oslo), total_cents=1)
    mask = Order.mask_of("customer.address.city", "tags")
    updated = desk.update_order(UpdateOrderRequest(order=changes, update_mask=mask))
    assert updated == order.replace(customer=Customer(name="Ada", address=oslo), tags=[])


def test_an_update_over_http(web: TestClient, order: Order) -> None:
    web.patch(f"/orders/{order.id}?mask=labels.till", json={"labels": {"till": "3", "x": "y"}})
    assert web.get(f"/orders/{order.id}").json()["labels"] == {"till": "3"}


@pytest.mark.parametrize("mask", ["totalCents", "colour", "customer.colour", "*"])
def test_a_mask_is_checked(web: TestClient, order: Order, mask: str) -> None:
    response = web.patch(f"/orders/{order.id}", params={"mask": mask}, json={})
    assert response.status_code == 400
    assert [each["field"] for each in response.json()["violations"]] == ["update_mask"]


def test_broken_rules_come_back_as_details(desk: DeskClient) -> None:
    with pytest.raises(grpc.RpcError) as raised:
        desk.create_order(CreateOrderRequest(id="first"))
    [detail] = details_of(raised.value, BadRequest)
    reasons = {each.field: each.description for each in detail.field_violations}
    assert reasons[""] == "an order needs items, each with a quantity"
    assert "pattern" in reasons["id"]


def test_errors_over_http(web: TestClient, order: Order) -> None:
    assert web.get("/orders/Z-1").status_code == 404
    assert web.post(f"/orders/{order.id}", json=TEA.to_dict()).status_code == 409
    [error] = web.post("/orders/Z-1", json={"items": [{"quantity": "two"}]}).json()["detail"]
    assert error["loc"] == ["body", "items", 0, "quantity"]


def test_openapi_has_the_schemas_comments(web: TestClient) -> None:
    schema = web.get("/openapi.json").json()["components"]["schemas"]["Order"]
    assert schema["properties"]["id"]["description"] == "Unique within the shop."


def test_health(channel: grpc.Channel) -> None:
    request = health_pb2.HealthCheckRequest(service=DeskClient.SERVICE_NAME)
    stub: Any = health_pb2_grpc.HealthStub(channel)  # its type stubs leave out the methods
    assert stub.Check(request).status == health_pb2.HealthCheckResponse.SERVING


def test_reflection(channel: grpc.Channel) -> None:
    database = ProtoReflectionDescriptorDatabase(channel)
    assert DeskClient.SERVICE_NAME in database.get_services()
    service = DescriptorPool(database).FindServiceByName(DeskClient.SERVICE_NAME)
    assert service.methods_by_name["GetOrder"].output_type.full_name == "examples.shop.Order"
