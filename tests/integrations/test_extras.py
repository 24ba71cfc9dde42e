"""The libraries are optional."""

import tomllib

import pytest

from tests.support.packages import run
from tests.support.shared import ROOT


@pytest.mark.parametrize(
    ("extra", "library", "use"),
    [
        ("arrow", "ptars", "import orbuilder.arrow"),
        ("grpc", "grpc_status", "import orbuilder.rpc"),
        ("testing", "hypothesis", "messages(Order)"),
        ("validate", "protovalidate", "import orbuilder.validation"),
        ("web", "connectrpc", "import orbuilder.web"),
    ],
)
def test_missing_extra_is_named(tmp_path, extra, library, use):
    code = f"""
        import sys
        sys.modules[{library!r}] = None
        from generated.shop import Order
        from orbuilder.testing import assert_equal, messages
        assert_equal(Order(), Order())
        try:
            {use}
        except ImportError as error:
            print(error)
    """
    assert f"pip install 'orbuilder[{extra}]'" in run(tmp_path, code)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert extra in project["optional-dependencies"]


def test_generated_code_loads_none_of_them(tmp_path):
    code = """
        import sys
        from generated.shop import Order, OrdersClient
        Order.from_json(Order(id="a").to_json())
        libraries = ("pydantic", "hypothesis", "pyarrow", "ptars", "grpc_status", "pytest")
        print([name for name in sys.modules if name.startswith(libraries)])
    """
    assert run(tmp_path, code) == "[]"
