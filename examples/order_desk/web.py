"""The desk over REST, Connect and gRPC-Web. It starts the gRPC server too."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
from desk_protos.desk import DeskAsyncClient
from fastapi import FastAPI, Security
from fastapi.security import HTTPBearer
from service import serving

from orbuilder.web import connect_app, rest_router

NO_PROXY = [("grpc.enable_http_proxy", 0)]
ASKS_FOR_TOKEN = Security(HTTPBearer(auto_error=False))  # in /docs; the gRPC server checks it


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    """An asyncio channel belongs to the loop that makes it, so the routes are added here."""
    port, token = int(os.environ.get("DESK_GRPC_PORT", "50051")), os.environ["DESK_TOKEN"]
    async with (
        serving(port, token) as address,
        grpc.aio.insecure_channel(address, NO_PROXY) as channel,
    ):
        desk, app.state.grpc_address = DeskAsyncClient(channel), address
        app.include_router(rest_router(desk, timeout=30), dependencies=[ASKS_FOR_TOKEN])
        app.mount("/rpc", connect_app(desk, timeout=30))
        yield


app = FastAPI(title="Order desk", lifespan=lifespan)
