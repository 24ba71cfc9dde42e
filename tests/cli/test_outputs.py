"""Several outputs from one pyproject.toml."""

import os
from pathlib import Path

import pytest

from tests.cli.harness import MONEY, contents, python, write
from tests.cli.test_watch import watching

TABLES = """
[[tool.orbuilder]]
sources = ["protos/shop"]
include = ["protos"]
extern = { common = "base" }
out = "orders"

[[tool.orbuilder]]
sources = ["protos/common"]
include = ["protos"]
out = "base"
"""


@pytest.fixture(autouse=True)
def tables(shop):
    write({"pyproject.toml": TABLES})


def outputs():
    return sorted(set(os.listdir()) - {"protos", "pyproject.toml"})


def test_every_output_is_generated_after_those_that_it_imports_and_checked(orbuilder):
    lines = orbuilder("generate").stdout.splitlines()
    assert [line.split(":")[0].split()[-1] for line in lines] == ["base", "orders"]
    assert python("from orders.shop import Order; print(Order().get_total().__module__)") == (
        "base.common.money_proto"
    )
    assert orbuilder("generate", "--check").stdout == "base is up to date.\norders is up to date.\n"
    write({"protos/common/tax.proto": ""})
    first, *_, last = orbuilder("generate", "--check", status=1).stdout.splitlines()
    assert (first, last) == ("would create base/common/tax_proto.py", "orders is up to date.")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--out ./orders/", ["orders"]),
        ("protos/common/money.proto", ["base"]),
        ("protos/shop --out elsewhere", ["elsewhere"]),
        ("protos --out all", ["all"]),
    ],
)
def test_the_output_or_the_sources_choose_a_table(orbuilder, words, expected):
    orbuilder("generate", *words.split())
    assert outputs() == expected
    assert Path(expected[0], "common").exists() == (expected[0] in ("base", "all"))


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        (TABLES, "generate --out other", "choose from: base, orders"),
        (TABLES, "generate protos", "no output folder"),
        (TABLES, "docs --out site", "Choose it by naming its sources"),
        (TABLES.replace('"orders"', '"./base"'), "generate", "needs an `out` of its own"),
        (TABLES.replace('out = "orders"', ""), "generate", "needs an `out` of its own"),
        (
            TABLES.replace("/common", "/shop"),
            "generate protos/shop -o x",
            "Choose one by its --out",
        ),
    ],
)
def test_a_choice_that_is_not_clear_is_refused(orbuilder, text, words, expected):
    write({"pyproject.toml": text})
    assert expected in orbuilder(*words.split(), status=2).stderr
    assert outputs() == []


def test_a_bad_schema_in_one_output_leaves_them_all_unwritten(orbuilder):
    write({"protos/shop/bad.proto": "nonsense"})
    orbuilder("generate", status=1)
    assert outputs() == []


def test_watching_runs_every_output():
    with watching(out=None) as wait_for:
        wait_for("into orders")
        write({"protos/common/money.proto": MONEY + "message Tax {}", "protos/shop/x.proto": ""})
        wait_for("Compiled 2 .proto files into orders")
        assert "class Tax(" in Path("base/common/money_proto.py").read_text("utf-8")


@pytest.mark.parametrize("mistake", ['exclude = ["money.proto"]', ""])
def test_a_file_that_its_extern_package_lacks_is_an_error(orbuilder, mistake):
    start, include, end = TABLES.rpartition('include = ["protos"]')
    write({"pyproject.toml": start + (mistake and include) + end + mistake})
    write({"protos/common/tax.proto": ""})
    text = 'orders imports "common/money.proto" from base, which has no common/money_proto.py'
    assert text in orbuilder("generate", status=1).stderr
    assert text in orbuilder("generate", "--check", status=1).stderr
    assert f"warning: {text}" in orbuilder("generate", "--out", "orders").stderr


def test_a_package_can_go_from_a_shared_runtime_to_its_own(orbuilder):
    write({"pyproject.toml": TABLES.replace("out =", "standalone = true\nout =")})
    orbuilder("generate")
    Path("pyproject.toml").unlink()
    orbuilder("generate", "protos/shop", "-I", "protos", "--out", "alone", "--standalone")
    orbuilder("generate", "protos/shop", "-I", "protos", "--out", "orders", "--standalone")
    assert contents("orders") == contents("alone")
