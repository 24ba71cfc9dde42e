from importlib import import_module

import pytest

from tests.rpc.peers import Family, Loop, generate, importable, run_module
from tests.support.shared import ROOT

RPCS = ("GetOrder", "WatchOrder", "Import", "Lookup", "FindOrder")


@pytest.fixture(scope="session")
def loop():
    loop = Loop()
    yield loop
    loop.close()


def _ours(shop, add_to_server, methods):
    return Family(
        shop.Order,
        shop.OrderQuery,
        shop.Summary,
        shop.OrdersClient,
        shop.OrdersAsyncClient,
        shop.OrdersServicer,
        shop.OrdersAsyncServicer,
        lambda servicer, server: getattr(servicer, add_to_server)(server),
        dict(zip(RPCS, methods, strict=True)),
    )


@pytest.fixture(scope="session")
def python_family():
    methods = ("get_order", "watch_order", "import_", "lookup", "find_order")
    return _ours(import_module("generated.shop"), "add_to_server", methods)


@pytest.fixture(scope="session")
def java_family(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    generate(ROOT / "protos", folder / "rpc_java", "java")
    methods = ("getOrder", "watchOrder", "import_", "lookup", "findOrder")
    with importable(folder):
        return _ours(import_module("rpc_java.shop"), "addToServer", methods)


@pytest.fixture(scope="session")
def stock_family(tmp_path_factory):
    """The stubs of grpcio-tools."""
    folder = tmp_path_factory.mktemp("stock")
    outputs = (f"--python_out={folder}", f"--grpc_python_out={folder}")
    files = ("shop/order.proto", "shop/order_service.proto")
    run_module("grpc_tools.protoc", "-I.", *outputs, *files, cwd=ROOT / "protos")
    with importable(folder):
        order, service, stubs = (
            import_module(f"shop.{name}")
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
