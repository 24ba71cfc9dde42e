from importlib import import_module
from pathlib import Path
from unittest import mock

import grpc
import httpx2
import pytest
from fastapi import Depends, HTTPException, Request

from orbuilder.web import connect_app, rest_router
from tests.rpc.peers import PATIENCE, Loop, importable
from tests.support.packages import generate
from tests.web.servers import Echo, gateway


@pytest.fixture(scope="session")
def loop():
    loop = Loop()
    yield loop
    loop.close()


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Generates a schema's text into a package, and imports that."""

    def load(name, text, *flags):
        folder = tmp_path_factory.mktemp(name)
        (folder / f"{name}.proto").write_text(text, encoding="utf-8")
        generate(folder / f"{name}.proto", folder / name, "--grpc", *flags)
        with importable(folder, keep=[name]):
            return import_module(name)

    return load


@pytest.fixture(scope="session")
def library(load):
    return load("web_library", Path(__file__).with_name("library.proto").read_text("utf-8"))


def admit(request: Request, tenant: str):
    if tenant != "t/1" or request.path_params.get("name") == "a:secret":
        raise HTTPException(403)


@pytest.fixture(scope="session")
def served(loop, library):
    echo = Echo()

    def configure(app, channel):
        client, loans = library.LibraryAsyncClient(channel), library.LoansAsyncClient(channel)
        app.include_router(rest_router(client))
        app.include_router(rest_router(loans))
        options = {"headers": ["X-Till", "x-key-bin"], "timeout": 20, "max_body_size": 100}
        options["ignore_unknown_fields"] = True
        app.include_router(rest_router(client, **options), prefix="/set", include_in_schema=False)
        app.include_router(
            rest_router(client),
            prefix="/for/{tenant}",
            dependencies=[Depends(admit)],
            include_in_schema=False,
        )
        app.mount("/set", connect_app(client, **options))
        app.mount("/rpc", connect_app(client, loans))

    servicers = map(echo.servicer, (library.LibraryAsyncServicer, library.LoansAsyncServicer))
    with (
        gateway(loop, list(servicers), configure) as url,
        httpx2.Client(base_url=url, trust_env=False, timeout=PATIENCE) as client,
    ):
        yield client, echo


@pytest.fixture
def echo(served):
    served[1].reset()
    return served[1]


@pytest.fixture
def http(served, echo):
    return served[0]


@pytest.fixture
def unopened():
    """A channel for clients that are never called."""
    return mock.Mock(spec=grpc.aio.Channel)
