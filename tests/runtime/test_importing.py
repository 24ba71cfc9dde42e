"""What importing generated code loads, and what it refuses."""

import re
from pathlib import Path

import pytest

import generated.shop
from generated.ml import pipeline_proto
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


def test_generated_code_that_is_too_new(tmp_path):
    source = Path(pipeline_proto.__file__).read_text(encoding="utf-8")
    source, count = re.subn(r'require\("[\d.]+"\)', 'require("99.10")', source)
    assert count == 1
    (tmp_path / "later_proto.py").write_text(source, encoding="utf-8")
    message = import_error(f"import sys; sys.path.append({str(tmp_path)!r})", "import later_proto")
    assert "99.10" in message and __version__ in message


def test_another_file_of_the_same_name():
    setup = (
        "from google.protobuf import descriptor_pb2, descriptor_pool\n"
        "descriptor_pool.Default().Add(descriptor_pb2.FileDescriptorProto(name='shop/order.proto'))"
    )
    message = import_error(setup, "from generated.shop import Order")
    assert "shop/order.proto" in message and "already loaded" in message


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
