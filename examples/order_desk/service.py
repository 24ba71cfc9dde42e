"""The gRPC service, which keeps its orders in memory."""

import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, NoReturn, TypeAlias

import grpc
from desk_protos.desk import (
    CreateOrderRequest,
    DeskAsyncServicer,
    GetOrderRequest,
    ListOrdersRequest,
    Order,
    UpdateOrderRequest,
)
from google.rpc.error_details_pb2 import BadRequest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from protovalidate import ValidationError

from orbuilder.rpc import add_reflection, status_of
from orbuilder.runtime import Message, apply_update
from orbuilder.validation import validate

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
Handler: TypeAlias = "grpc.RpcMethodHandler[Any, Any] | None"


async def refuse(context: Context, problems: list[tuple[str, str]]) -> NoReturn:
    """End the call, giving the field and the reason of each problem."""
    detail = BadRequest()
    for field, reason in problems:
        detail.field_violations.add(field=field, description=reason)
    status = status_of(grpc.StatusCode.INVALID_ARGUMENT, "the request is not valid", detail)
    await context.abort_with_status(status)


async def require_valid(context: Context, message: Message) -> None:
    try:
        validate(message)
    except ValidationError as error:
        problems = []
        for violation in error.to_proto().violations:
            steps = (
                step.field_name
                + (f"[{json.dumps(step.subscript.value)}]" if step.subscript else "")
                for step in (violation.field.elements if violation.field else [])
            )
            problems.append((".".join(steps), violation.message))
        await refuse(context, problems)


class Desk(DeskAsyncServicer):
    """Messages are immutable, so the stored ones are handed out with no copy."""

    def __init__(self) -> None:
        self._orders: dict[str, Order] = {}

    async def _find(self, name: str, context: Context) -> Order:
        if name not in self._orders:
            await context.abort(grpc.StatusCode.NOT_FOUND, "there is no such order")
        return self._orders[name]

    async def create_order(self, request: CreateOrderRequest, context: Context) -> Order:
        await require_valid(context, request)
        name = f"orders/{request.order_id}"
        if name in self._orders:
            await context.abort(grpc.StatusCode.ALREADY_EXISTS, "that id is taken")
        self._orders[name] = request.get_order().replace(name=name, create_time=datetime.now(UTC))
        return self._orders[name]

    async def get_order(self, request: GetOrderRequest, context: Context) -> Order:
        return await self._find(request.name, context)

    async def list_orders(
        self, request: ListOrdersRequest, context: Context
    ) -> AsyncIterator[Order]:
        for order in list(self._orders.values()):
            if request.customer in ("", order.customer):
                yield order

    async def update_order(self, request: UpdateOrderRequest, context: Context) -> Order:
        stored = await self._find(request.get_order().name, context)
        try:
            order = apply_update(stored, request.get_order(), request.update_mask)
        except ValueError as error:
            await refuse(context, [("update_mask", str(error))])
        await require_valid(context, order)  # the request itself has only a part of an order
        self._orders[order.name] = order
        return order


class StaffOnly(grpc.aio.ServerInterceptor):
    """The one check of the token. The gateways are clients, so it covers their routes too."""

    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Handler]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Handler:
        given = str(dict(handler_call_details.invocation_metadata).get("authorization", ""))
        is_public = handler_call_details.method.startswith(("/grpc.health.", "/grpc.reflection."))
        if is_public or secrets.compare_digest(given.encode(), self._expected):
            return await continuation(handler_call_details)

        async def turn_away(requests: object, context: Context) -> None:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is missing or wrong")

        return grpc.stream_stream_rpc_method_handler(turn_away)


@asynccontextmanager
async def serving(port: int, token: str) -> AsyncIterator[str]:
    """Serve the desk on loopback, with health checks and reflection, and give its address."""
    # By default grpcio shares a port that is taken, so two desks would each get some of the calls.
    server = grpc.aio.server(interceptors=[StaffOnly(token)], options=[("grpc.so_reuseport", 0)])
    desk, checks = Desk(), health.aio.HealthServicer()
    desk.add_to_server(server)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    add_reflection(server, desk, checks)
    await checks.set(Desk.SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    port = server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(grace=5)
