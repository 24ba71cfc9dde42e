"""Run every code block of docs/cli.md and docs/recipes.md.

A `sh` block must succeed. In a `console` block, each command must also print the lines below it.
Any other block is a file, named in its first line. Each section starts afresh from its page's
opening.
"""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from orbuilder.cli.settings import DECLARATIONS
from tests.cli.harness import contents, python, run, virtual_environment, write
from tests.support.shared import ROOT, unavailable

PRE_COMMIT = "Generate before each commit"
WHEEL = "Ship an SDK that needs only protobuf"
MONOREPO = "Build a monorepo"
CONSUMERS_MYPY = (sys.executable, "-m", "mypy", "--strict", "--config-file=")
CONSUMERS_MYPY += ("--python-executable=consumer/bin/python",)


def sections(page):
    """Each heading's blocks as (language, text), after those of the opening."""
    opening = blocks = []
    found = {}
    tokens = MarkdownIt().parse((ROOT / "docs" / page).read_text("utf-8"))
    for i, token in enumerate(tokens):
        if token.type == "heading_open" and token.tag == "h2":
            blocks = found[tokens[i + 1].content] = []
        elif token.type in ("fence", "code_block"):
            blocks.append((token.info, token.content))
    return {title: opening + blocks for title, blocks in found.items() if blocks}


SECTIONS = sections("cli.md") | sections("recipes.md")


def follow(blocks, env=None):
    for language, written in blocks:
        text = written.replace("file:///path/to/orbuilder", ROOT.as_uri())
        text = text.replace("/path/to/orbuilder", str(ROOT))
        if language == "sh":
            run("bash", "-ec", text, env=env)
        elif language == "console":
            before, *steps = re.split(r"^\$ ((?:.*\\\n)*.*)\n", text, flags=re.MULTILINE)
            assert not before
            for command, output in zip(steps[::2], steps[1::2], strict=True):
                assert run("bash", "-ec", command, env=env).stdout == output
        else:
            write({re.match(r"(?:#|//) (\S+)\n", text)[1]: text})


@pytest.mark.parametrize(
    "title", [each for each in SECTIONS if each not in (PRE_COMMIT, WHEEL, MONOREPO)]
)
def test_section(title):
    assert SECTIONS[title][-1][0] == "console"
    follow(SECTIONS[title])


def test_the_reference_has_every_flag_and_setting(orbuilder):
    page = (ROOT / "docs" / "cli.md").read_text("utf-8")
    flags = set(re.findall(r"^  (?:-\w.*)?--(\w+)", orbuilder("generate", "-h").stdout, re.M))
    documented = set(re.findall(r"^\| `.*?` \| `(\w+)` \|", page, re.MULTILINE))
    assert (
        documented
        == set(DECLARATIONS)
        == flags - {"help", "module", "integration"} | {"sources", "modules", "integrations"}
    )


def consumers_packages():
    packages = json.loads(run("consumer/bin/pip", "list", "--format=json").stdout)
    return {package["name"].replace("_", "-") for package in packages} - {"pip", "setuptools"}


@pytest.mark.slow
def test_the_monorepo_runs_and_type_checks_without_orbuilder():
    # Three isolated builds would each install orbuilder. The test of one wheel covers that.
    follow(SECTIONS[MONOREPO], {"PIP_NO_BUILD_ISOLATION": "0"})
    ours = {"acme-base", "acme-billing", "acme-orders"}
    assert consumers_packages() - {"typing-extensions"} == {*ours, "grpcio", "protobuf"}

    run("consumer/bin/pip", "install", "types-protobuf", "types-grpcio")
    run(*CONSUMERS_MYPY, "check.py", "base/src/acme_base", "orders/src/acme_orders")
    wrong = Path("check.py").read_text().replace("receipt.get_placed()", "receipt.get_total()")
    write({"wrong.py": wrong})
    assert 'Argument "due"' in run(*CONSUMERS_MYPY, "wrong.py", status=1).stdout


@pytest.mark.slow
def test_the_wheel_runs_with_protobuf_alone():
    follow(SECTIONS[WHEEL])
    assert consumers_packages() == {"protobuf", "shop-sdk"}

    [installed] = Path("consumer").glob("lib/*/site-packages/shop_sdk")
    assert contents(installed) == contents("src/shop_sdk")
    code = """
import importlib, pkgutil, shop_sdk
for module in pkgutil.walk_packages(shop_sdk.__path__, "shop_sdk."):
    if "_grpc" not in module.name and "pydantic" not in module.name:
        importlib.import_module(module.name)
order = shop_sdk.shop.Order.from_json('{"total": {"cents": 7}}')
print(shop_sdk.shop.Order.parse_from(order.to_bytes()).get_total().get_cents())
"""
    assert python(code, "consumer/bin/python") == "7"
    run("consumer/bin/pip", "install", "types-protobuf")
    run(*CONSUMERS_MYPY, "src/shop_sdk")


@pytest.mark.slow
def test_the_hooks_run_under_pre_commit(tmp_path):
    if not (ROOT / ".git").exists():
        unavailable("this copy of the project is not a git repository")
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").stdout.strip()
    scripts = virtual_environment(tmp_path / "env", "pip")
    env = {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}", "PRE_COMMIT_HOME": f"{tmp_path}/h"}
    run("git", "init")
    write({"protos/shop/note.proto": 'import "google/api/field_behavior.proto";'})
    blocks = [(language, text.replace("COMMIT", commit)) for language, text in SECTIONS[PRE_COMMIT]]
    follow(blocks, env)
    assert "generated/shop/order_proto.py" in run("git", "ls-files").stdout
    assert Path("generated/google/api/field_behavior_proto.py").exists()

    config = Path(".pre-commit-config.yaml")
    config.write_text(config.read_text().replace("id: orbuilder", "id: orbuilder-check"))
    run("git", "add", config)
    run(scripts / "pre-commit", "run", env=env)
    run("git", "rm", "--force", "protos/shop/order.proto")
    result = run(scripts / "pre-commit", "run", env=env, status=1)
    assert "would remove generated/shop/order_proto.py" in result.stdout
