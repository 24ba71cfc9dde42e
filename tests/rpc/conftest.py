import pytest

from tests.rpc.peers import Loop, generate, importable, load_family, run_module
from tests.support.shared import ROOT


@pytest.fixture(scope="session")
def loop():
    loop = Loop()
    yield loop
    loop.close()


@pytest.fixture(scope="session")
def families_folder(tmp_path_factory):
    """Has the shop in Java's naming, and the stubs of grpcio-tools."""
    folder = tmp_path_factory.mktemp("families")
    generate(ROOT / "protos" / "shop", folder / "rpc_java", "java", f"-I{ROOT / 'protos'}")
    outputs = (f"--python_out={folder}", f"--grpc_python_out={folder}")
    files = ("shop/order.proto", "shop/order_service.proto")
    run_module("grpc_tools.protoc", "-I.", *outputs, *files, cwd=ROOT / "protos")
    return folder


@pytest.fixture(scope="session")
def python_family():
    return load_family("python")


@pytest.fixture(scope="session")
def java_family(families_folder):
    with importable(families_folder):
        return load_family("java")


@pytest.fixture(scope="session")
def stock_family(families_folder):
    with importable(families_folder):
        return load_family("stock")
