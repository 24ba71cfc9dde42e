"""`METHODS` and `add_reflection`, the second through clients of grpcio and of buf."""

import functools
import subprocess
import sysconfig
from importlib import import_module
from pathlib import Path

import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from generated import shop
from orbuilder.rpc import add_reflection
from orbuilder.runtime import RpcMethod
from tests.rpc.peers import RPCS, asyncio_server, channel, generate, importable, threaded_server

SCHEMA = """
syntax = "proto2";
package mirrors;
message Glass { extensions 10 to 20; }
extend Glass { optional string tint = 12; }
service Mirrors { rpc Look(Glass) returns (Glass); }
"""


@pytest.fixture(scope="module")
def mirrors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirrors")
    (folder / "mirrors.proto").write_text(SCHEMA)
    generate(folder / "mirrors.proto", folder / "rpc_mirrors", "python")
    with importable(folder):
        yield import_module("rpc_mirrors")


@pytest.mark.parametrize("naming", ["python", "java"])
def test_methods(request, naming):
    family = request.getfixturevalue(f"{naming}_family")
    for cls in (family.client, family.async_client, family.servicer, family.async_servicer):
        assert {name: rpc.python_name for name, rpc in cls.METHODS.items()} == family.methods
    assert tuple(family.client.METHODS) == RPCS
    rpc = family.client.METHODS["Import"]
    assert isinstance(rpc, RpcMethod)
    assert (rpc.request_class, rpc.response_class) == (family.Order, family.Summary)
    assert rpc.descriptor.full_name == "examples.shop.Orders.Import"
    assert (rpc.path, rpc.kind) == ("/examples.shop.Orders/Import", "stream_unary")


@pytest.fixture(params=["threaded", "asyncio"])
def address(request, loop, mirrors, python_family):
    is_async = request.param == "asyncio"

    def register(server):
        orders = python_family.implementation(is_async)
        checks = health.aio.HealthServicer() if is_async else health.HealthServicer()
        orders.add_to_server(server)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        add_reflection(server, orders, mirrors.MirrorsServicer, checks)

    serve = functools.partial(asyncio_server, loop) if is_async else threaded_server
    with serve(register) as address:
        yield address


def test_services_of_two_packages_and_a_stock_one(address):
    with channel(address) as opened:
        database = ProtoReflectionDescriptorDatabase(opened)
        names = list(database.get_services())
        assert names == [
            "examples.shop.Orders",
            "grpc.health.v1.Health",
            "grpc.reflection.v1alpha.ServerReflection",
            "mirrors.Mirrors",
        ]
        pool = DescriptorPool(database)
        assert [pool.FindServiceByName(name).full_name for name in names] == names
        assert list(database.FindAllExtensionNumbers("mirrors.Glass")) == [12]
        extension = {"containing_type": "mirrors.Glass", "extension_number": 12}
        request = ServerReflectionRequest(file_containing_extension=extension)
        [answer] = ServerReflectionStub(opened).ServerReflectionInfo(iter([request]))
        assert b"tint" in answer.file_descriptor_response.file_descriptor_proto[0]
        with pytest.raises(KeyError):
            database.FindFileContainingSymbol("mirrors.Absent")


def test_buf_curl_needs_no_schema(address):
    buf = Path(sysconfig.get_path("scripts"), "buf")
    command = [buf, "curl", "--protocol=grpc", "--http2-prior-knowledge", "-d", '{"id": "a"}']
    output = subprocess.check_output([*command, f"http://{address}/examples.shop.Orders/GetOrder"])
    assert shop.Order.from_json(output.decode()) == shop.Order(id="a", total_cents=100)


@pytest.mark.parametrize("servicers", [(), ("examples.shop.Orders",)])
def test_what_is_no_servicer(servicers):
    with pytest.raises(TypeError, match=r"add_reflection: .* servicer"):
        add_reflection(None, *servicers)
