"""The gRPC service, which keeps its orders in memory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import TypeAlias, TypeVar

import grpc
import protovalidate
from desk_protos.desk import (
    CreateOrderRequest,
    DeskAsyncServicer,
    GetOrderRequest,
    UpdateOrderRequest,
)
from desk_protos.shop import Order, Status
from google.rpc.error_details_pb2 import BadRequest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from orbuilder.rpc import status_of
from orbuilder.runtime import Message

R = TypeVar("R")
Context: TypeAlias = "grpc.aio.ServicerContext[R, Order]"

EDITABLE = Order.mask_of(lambda o: (o.customer, o.speed, o.tags, o.labels))


def broken_rules(request: Message) -> list[tuple[str, str]]:
    """The field and the reason for each of the schema's rules that a request breaks."""
    found = []
    for violation in protovalidate.collect_violations(request.to_pb2()):
        steps = violation.proto.field.elements if violation.proto.field else []
        found.append((".".join(step.field_name for step in steps), violation.proto.message))
    return found


async def refuse_if_any(problems: list[tuple[str, str]], context: "Context[R]") -> None:
    if problems:
        detail = BadRequest()
        for field, reason in problems:
            detail.field_violations.add(field=field, description=reason)
        status = status_of(grpc.StatusCode.INVALID_ARGUMENT, "the request is not valid", detail)
        await context.abort_with_status(status)


class Desk(DeskAsyncServicer):
    """Messages are immutable, so the stored ones are handed out with no copy."""

    def __init__(self) -> None:
        self._orders: dict[str, Order] = {}

    async def _find(self, id: str, context: "Context[R]") -> Order:
        if id not in self._orders:
            await context.abort(grpc.StatusCode.NOT_FOUND, "there is no such order")
        return self._orders[id]

    async def create_order(
        self, request: CreateOrderRequest, context: "Context[CreateOrderRequest]"
    ) -> Order:
        await refuse_if_any(broken_rules(request), context)
        if request.id in self._orders:
            await context.abort(grpc.StatusCode.ALREADY_EXISTS, "that id is taken")
        now = datetime.now(UTC)
        order = request.get_order().replace(id=request.id, status=Status.OPEN, created_at=now)
        self._orders[order.id] = order
        return order

    async def get_order(
        self, request: GetOrderRequest, context: "Context[GetOrderRequest]"
    ) -> Order:
        await refuse_if_any(broken_rules(request), context)
        return await self._find(request.id, context)

    async def update_order(
        self, request: UpdateOrderRequest, context: "Context[UpdateOrderRequest]"
    ) -> Order:
        changes, mask = request.get_order(), request.get_update_mask()
        problems = broken_rules(request)
        if not mask.is_valid_for(Order):
            problems.append(("update_mask", "it names a field that an order does not have"))
        else:
            fixed = mask.subtract(EDITABLE).paths
            problems += [("update_mask", f"{path} cannot be changed") for path in fixed]
        await refuse_if_any(problems, context)
        stored = await self._find(changes.id, context)
        order = stored.to_builder().merge_from(changes, mask=mask, replace=True).build()
        self._orders[order.id] = order
        return order


@asynccontextmanager
async def serving(port: int) -> AsyncIterator[str]:
    """Serve the desk on loopback, with health checks and reflection, and give its address."""
    server = grpc.aio.server()
    Desk().add_to_server(server)
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    await checks.set(Desk.SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    names = (Desk.SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME)
    reflection.enable_server_reflection(names, server)
    port = server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(grace=5)
