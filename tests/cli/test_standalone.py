"""Standalone packages: the runtime that they share, and the integrations that they copy."""

from pathlib import Path

import pytest

from orbuilder.compiler.python.standalone import integration_names
from tests.cli.harness import contents, python, run, schema, write
from tests.support.mypy_cache import warm_mypy

pytestmark = pytest.mark.usefixtures("shop")

WITHOUT_ORBUILDER = "import sys; sys.modules['orbuilder'] = None\n"

TILL = """
import "shop/order.proto";
import "google/protobuf/timestamp.proto";
message Sale { shop.Order order = 1; google.protobuf.Timestamp rung = 2; }
service Till { rpc Ring(Sale) returns (Sale); }
"""

USE = """
import pickle

from base.common import Money
from base.orbuilder_runtime import Message
from orders.orbuilder_runtime.wkt import Timestamp
from orders.shop import Order
from tills import orbuilder_runtime
from tills.orbuilder_runtime.wkt import timestamp_proto
from tills.till import Sale, TillClient

order = Order(total=Money(cents=5), placed=Timestamp(seconds=7))
sale = Sale(order=order, rung=order.getPlaced())
message: Message = sale
rung: timestamp_proto.Timestamp = Sale.parseFrom(sale.toByteArray()).getRung()
assert type(rung) is Timestamp and orbuilder_runtime.Message is Message and TillClient.METHODS
assert pickle.loads(b"ctills.orbuilder_runtime._errors\\nWrongTypeError\\n.")
print(Timestamp.__module__)
"""


@pytest.fixture
def package(orbuilder):
    def call(folder, out, *flags, status=0):
        words = (f"protos/{folder}", "-I", "protos", "--out", out, *flags)
        return orbuilder("generate", *words, status=status)

    return call


def has_own_runtime(folder):
    return Path(folder, "orbuilder_runtime", "_upb").is_dir()


def test_packages_share_the_runtime_of_a_standalone_package_however_indirectly(package):
    write({"protos/till/till.proto": schema("till", TILL)})
    package("common", "base", "--naming=java", "--standalone")
    package("shop", "orders", "--naming=java", "--extern", "common=base")
    package("till", "tills", "--naming=java", "--grpc", "--extern=shop=orders", "--extern=common=z")
    assert [has_own_runtime(each) for each in ("base", "orders", "tills")] == [True, False, False]
    assert python(WITHOUT_ORBUILDER + USE) == "base.orbuilder_runtime.wkt.timestamp_proto"
    write({"use.py": USE})
    run(*warm_mypy(Path()), "use.py", "orders", "tills")


def test_a_package_that_is_not_found_is_taken_to_be_like_this_one(package):
    package("shop", "alone", "--standalone", "--extern", "common=base")
    package("shop", "plain", "--extern", "common=base")
    assert not Path("plain/orbuilder_runtime").exists()
    package("common", "base", "--standalone")
    package("shop", "beside", "--standalone", "--extern", "common=base")
    assert contents("alone") == contents("beside")


def test_a_package_keeps_its_own_runtime_if_the_other_has_none_to_give(package):
    package("common", "base")
    package("shop", "orders", "--standalone", "--extern", "common=base")
    assert has_own_runtime("orders")
    for _ in range(2):  # each names the other
        package("common", "base", "--standalone", "--extern", "shop=orders")
        package("shop", "orders", "--standalone", "--extern", "common=base")
        assert (has_own_runtime("base"), has_own_runtime("orders")) == (False, True)


def test_every_integration_loads_and_works_without_orbuilder(generate):
    names = integration_names()
    assert {"arrow", "rpc", "testing", "validation", "web"} <= set(names)
    generate("--standalone", *(f"--integration={name}" for name in names))
    code = f"""
import importlib, pathlib
for name in {names}:
    for path in pathlib.Path("gen/orbuilder_runtime").glob(name + "*/*.py"):
        importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
from gen.orbuilder_runtime import {", ".join(names)}
from gen.shop import Order
order = Order(order_id="A1")
[back] = arrow.from_table(arrow.to_table([order], Order), Order)
testing.assert_equal(back, order)
validation.validate(order)
print(back.get_order_id())
"""
    # Hypothesis loads the plugin of the orbuilder that is installed here.
    assert python(f"import hypothesis; {WITHOUT_ORBUILDER}{code}") == "A1"


def test_an_integration_brings_what_it_imports_and_goes_when_it_is_dropped(generate):
    generate("--standalone")
    before = contents("gen")
    generate("--standalone", "--integration", "testing")
    added = {Path(path).parts[1] for path in contents("gen").keys() - before}
    assert added == {"testing", "_extras.py"}
    generate("--standalone")
    assert contents("gen") == before


def test_an_integration_stays_with_the_modules_of_the_run_that_asked_for_it(generate, orbuilder):
    generate("--standalone", "--integration", "testing")
    before = contents("gen/orbuilder_runtime")
    write({"more/cart.proto": schema("more", "message Cart {}")})
    orbuilder("generate", "more", "--out", "gen", "--standalone")
    assert contents("gen/orbuilder_runtime") == before
    generate("--standalone", "--integration", "testing", "--check")


def test_an_integration_that_was_not_copied_names_its_flag(orbuilder):
    flags = ["-I", "protos", "--standalone"]
    orbuilder("generate", "protos/common", "--out", "base", *flags, "--integration", "testing")
    orbuilder("generate", "protos/shop", "--out", "orders", *flags, "--extern", "common=base")
    code = """
for package in ("base", "orders"):
    for line in ("rpc import details_of", "validation import validate"):
        exec(f"import {package}.orbuilder_runtime.{line.split()[0]}")
        try:
            exec(f"from {package}.orbuilder_runtime.{line}")
        except ImportError as error:
            print(str(error).split()[0], str(error).split("`")[1])
from base.orbuilder_runtime import testing
from orders.orbuilder_runtime.testing import assert_equal
assert assert_equal is testing.assert_equal
"""
    assert python(WITHOUT_ORBUILDER + code).splitlines() == 2 * [
        "base.orbuilder_runtime.rpc --integration rpc",
        "base.orbuilder_runtime.validation --integration validation",
    ]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--integration rpc", "--integration needs --standalone"),
        ("--integration cli --standalone", "cli is not an integration. Choose from: arrow,"),
        ("--integration rpc --standalone --extern common=base", "uses the runtime of base"),
    ],
)
def test_an_integration_that_cannot_be_copied_is_refused(generate, flags, expected):
    assert expected in generate(*flags.split(), status=2).stderr
    assert not Path("gen").exists()
