"""A FastAPI front that takes and gives the same messages. It starts the gRPC server too."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import grpc
from desk_protos.desk import (
    CreateOrderRequest,
    DeskAsyncClient,
    GetOrderRequest,
    UpdateOrderRequest,
)
from desk_protos.shop import Order
from fastapi import Body, Depends, FastAPI, Query, Request
from fastapi.responses import JSONResponse
from google.rpc.error_details_pb2 import BadRequest
from service import serving

from orbuilder.rpc import details_of
from orbuilder.runtime.wkt import FieldMask

NO_PROXY = [("grpc.enable_http_proxy", 0)]
TIMEOUT = 30
HTTP_STATUS = {
    grpc.StatusCode.INVALID_ARGUMENT: 400,
    grpc.StatusCode.NOT_FOUND: 404,
    grpc.StatusCode.ALREADY_EXISTS: 409,
}


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
    async with (
        serving(int(os.environ.get("DESK_GRPC_PORT", "50051"))) as address,
        grpc.aio.insecure_channel(address, NO_PROXY) as channel,
    ):
        yield {"desk": DeskAsyncClient(channel), "grpc_address": address}


def desk_of(request: Request) -> DeskAsyncClient:
    desk: DeskAsyncClient = request.state.desk
    return desk


Desk = Annotated[DeskAsyncClient, Depends(desk_of)]
app = FastAPI(title="Order desk", lifespan=lifespan)


@app.exception_handler(grpc.aio.AioRpcError)
async def explain(request: Request, error: grpc.aio.AioRpcError) -> JSONResponse:
    violations = [
        {"field": violation.field, "reason": violation.description}
        for detail in details_of(error, BadRequest)
        for violation in detail.field_violations
    ]
    content = {"message": error.details(), "violations": violations}
    return JSONResponse(content, HTTP_STATUS.get(error.code(), 502))


@app.post("/orders/{id}")
async def create_order(id: str, order: Annotated[Order, Body()], desk: Desk) -> Order:
    return await desk.create_order(CreateOrderRequest(id=id, order=order), timeout=TIMEOUT)


@app.get("/orders/{id}")
async def get_order(id: str, desk: Desk) -> Order:
    return await desk.get_order(GetOrderRequest(id=id), timeout=TIMEOUT)


@app.patch("/orders/{id}")
async def update_order(
    id: str, order: Annotated[Order, Body()], mask: Annotated[FieldMask, Query()], desk: Desk
) -> Order:
    request = UpdateOrderRequest(order=order.replace(id=id), update_mask=mask)
    return await desk.update_order(request, timeout=TIMEOUT)
