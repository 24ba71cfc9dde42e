"""What importing generated code loads, and what it refuses."""

import re
import shutil
from pathlib import Path

import pytest

import generated.shop
from orbuilder.runtime import __version__
from tests.support.fresh_process import run_python


def import_error(setup, statement):
    code = f"{setup}\ntry:\n    {statement}\nexcept ImportError as error:\n    print(error)"
    return run_python(code)


def test_the_generator_and_its_tools_stay_unloaded():
    code = """
        import sys
        from generated.gallery import *
        from generated.ml import *
        from generated.shop import Order, OrderQuery
        from orbuilder.runtime.wkt import *

        order = Order(id="1")
        assert Order.from_json(order.to_json()) == Order.from_text(str(order))
        assert Order.mask_of("id") and repr(order)
        print(*sys.modules)
    """
    loaded = set(run_python(code).split())
    assert "generated.shop.order_proto" in loaded
    unwanted = {"jinja2", "mypy", "grpc", "grpc_tools", "numpy", "typing_extensions"}
    assert not loaded & {*unwanted, "orbuilder.compiler", "orbuilder.cli"}


def test_a_folder_loads_only_what_is_used():
    code = """
        import sys
        from generated.ml import AutotuneOptions
        print(*sorted(name for name in sys.modules if name.endswith("_proto")))
    """
    assert run_python(code) == "generated.ml.pipeline_proto"


def test_a_folders_names():
    assert {"Order", "OrderOrBuilder", "Status"} <= set(dir(generated.shop))
    assert generated.shop.Order is generated.shop.order_proto.Order
    with pytest.raises(AttributeError, match="Missing"):
        _ = generated.shop.Missing


def test_first_use_from_many_threads():
    code = """
        import sys
        from concurrent.futures import ThreadPoolExecutor
        import generated.gallery, generated.ml, generated.shop

        sys.setswitchinterval(1e-5)
        wanted = [
            (generated.gallery, "Tree"),
            (generated.ml, "TensorProto"),
            (generated.ml, "GraphTransferConstNodeInfo"),
            (generated.shop, "Order"),
        ]

        def use(pair):
            cls = getattr(*pair)
            return cls.from_json(cls().to_json()) == cls() and not cls.mask_of().paths

        with ThreadPoolExecutor(8) as pool:
            print(all(pool.map(use, wanted * 2)))
    """
    assert run_python(code) == "True"


@pytest.mark.parametrize("version", ["6.32.1", "5.29.0", "6.4.0"])
def test_a_protobuf_that_is_too_old(version):
    setup = f"import google.protobuf; google.protobuf.__version__ = {version!r}"
    message = import_error(setup, "from generated.shop import Order")
    assert "6.33" in message and version in message


@pytest.mark.parametrize(("version", "age"), [(99, "a later"), (1, "an earlier")])
def test_generated_code_of_another_version(tmp_path, version, age):
    package = shutil.copytree(Path(generated.__file__).parent, tmp_path / "other")
    for path in package.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        changed = re.sub(r"require_version\(\d+", f"require_version({version}", source)
        path.write_text(changed, encoding="utf-8")
    setup = f"import sys; sys.path.append({str(tmp_path)!r})"
    message = import_error(setup, "from other.shop import Order")
    assert age in message and __version__ in message and "Generate it again" in message


def test_protobufs_default_pool_gains_nothing():
    code = """
        from google.protobuf import descriptor_pb2, descriptor_pool
        from generated.shop import Order

        assert Order.from_json(Order(id="a").to_json()).to_pb2().id == "a"
        descriptor_pool.Default().Add(descriptor_pb2.FileDescriptorProto(name="shop/order.proto"))
        print(Order(id="a").to_pb2().id)
    """
    assert run_python(code) == "a"


def test_the_pure_python_backend_warns_once():
    code = """
        import os, warnings
        os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            from generated.shop import Order
        order = Order(labels={"a": "b"}, tags=["c"])
        assert Order.from_json(order.to_json()) == Order.from_text(order.to_text()) == order
        print(*[each.message for each in caught if each.category is RuntimeWarning], sep="\\n")
    """
    (warning,) = run_python(code).splitlines()
    assert "pure-Python" in warning and "NaN" in warning
