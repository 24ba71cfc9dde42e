"""Modules that a run keeps from earlier runs."""

import subprocess
from pathlib import Path

import pytest

from tests.cli.harness import ORBUILDER, write
from tests.support.processes import after_running

SERVICE = 'syntax = "proto3"; message {0} {{}} service Till {{ rpc Ring({0}) returns ({0}); }}'


def test_a_renamed_file_is_warned_of(shop, generate):
    generate()
    assert generate().stderr == ""
    Path("protos/shop/order.proto").rename("protos/shop/orders.proto")
    warning = generate().stderr
    assert "order_proto.py is left from an earlier run, and defines shop.Order" in warning
    assert "--clean" in warning
    assert generate("--clean").stderr == ""


@pytest.mark.parametrize("flag", ["--naming=java", "--standalone"])
def test_mixed_options_are_warned_of(shop, generate, orbuilder, flag):
    one_folder = ("generate", "protos/common", "-I", "protos", "--out", "gen")
    generate(flag)
    assert orbuilder(*one_folder, flag).stderr == ""
    assert "order_proto.py came from a run with another --naming" in orbuilder(*one_folder).stderr


def test_a_kept_grpc_module_follows_its_schema(generate):
    write({"protos/till.proto": SERVICE.format("Sale")})
    generate("--grpc")
    write({"protos/till.proto": SERVICE.format("Refund")})
    assert "would update gen/till_grpc.py" in generate("--check", status=1).stdout
    generate()
    assert "Sale" not in Path("gen/till_grpc.py").read_text()
    generate("--clean")
    assert not Path("gen/till_grpc.py").exists()


def test_one_file_of_the_configured_sources_keeps_its_name(shop, orbuilder):
    write({"pyproject.toml": '[tool.orbuilder]\nsources = ["protos"]\nout = "gen"\n'})
    orbuilder("generate", "protos/common/money.proto")
    assert [path.as_posix() for path in Path().rglob("*_proto.py")] == ["gen/common/money_proto.py"]


def test_a_write_that_fails_in_protoc_is_not_blamed_on_the_schemas(shop):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    done = subprocess.run(
        after_running(limit, *ORBUILDER, "generate", "protos", "--out", "gen"),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "protoc cannot write in" in done.stderr
    assert "schemas have errors" not in done.stdout
