"""orbuilder as installed outside its checkout."""

import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from tests.cli.harness import contents, python, run, virtual_environment
from tests.support.shared import ROOT

USE = """
import sys
from gen.common import Money
from gen.shop import Order

order = Order.parse_from(Order(total=Money(cents=5)).to_bytes())
loaded = {name.partition(".")[0] for name in sys.modules}
print(order.get_total().get_cents(), *loaded & {"jinja2", "mypy", "grpc", "grpc_tools"})
"""


def wheel():
    """Built from the source distribution, so that both are tested."""
    run(sys.executable, "-m", "build", "--outdir", Path("dist").absolute(), ROOT)
    [built] = Path("dist").glob("*.whl")
    return built


def test_generated_code_loads_none_of_the_generator(shop, generate):
    generate()
    assert python(USE) == "5"


@pytest.mark.slow
def test_a_plain_install_generates_and_type_checks(shop):
    scripts = virtual_environment("env", wheel())
    location = python("import orbuilder; print(orbuilder.__file__)", scripts / "python")
    assert Path(location).is_relative_to(scripts.parent)

    result = run(scripts / "orbuilder", "generate", "protos", "--out", "gen", "--mypy")
    assert result.stdout.endswith("mypy --strict passed.\n")
    assert python(USE, scripts / "python") == "5"

    Path("plugin").mkdir()
    protoc = [scripts / "python", "-m", "grpc_tools.protoc", "-Iprotos", "--orbuilder_out=plugin"]
    run(*protoc, "shop/order.proto", "common/money.proto", env={"PATH": str(scripts)})
    assert contents("plugin") == contents("gen")


@pytest.mark.slow
def test_the_oldest_declared_dependencies_run_the_demo():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    floors = [each.partition(",")[0] for each in project["dependencies"] if ">=" in each]
    # grpcio-tools asks for a later patch of protobuf than the first of its release.
    pins = [each.replace(">=", "==") + (".*" if "protobuf" in each else "") for each in floors]
    scripts = virtual_environment("env", wheel(), *pins)
    shutil.copy(ROOT / "docs" / "demo.py", ".")

    run(scripts / "orbuilder", "generate", ROOT / "protos", "-o", "generated", "--grpc", "--mypy")
    run(scripts / "orbuilder", "docs", ROOT / "protos", "-o", "site")
    run(scripts / "mypy", "--strict", "demo.py")
    assert "Survives the wire: True" in run(scripts / "python", "demo.py").stdout
