"""The generated code in the repository is what the generator writes today."""

import ast
import re
from pathlib import Path

import update_wkt
from orbuilder import compiler
from orbuilder.cli.main import main
from orbuilder.runtime import java
from tests.support.shared import ROOT

COMMAND = ["generate", "protos", "--out", "generated", "--grpc", "--clean"]


def test_the_examples_are_not_stale(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert main([*COMMAND, "--check"]) == 0, "run `make generate`"


def test_the_well_known_types_are_not_stale():
    committed = {
        path.name: path.read_text(encoding="utf-8") for path in update_wkt.FOLDER.glob("*.py")
    }
    assert committed == update_wkt.render_well_known(), "run `make generate`"


def test_no_signature_has_any():
    signatures = 0
    for path in (ROOT / "generated").rglob("*_proto.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef):
                words = ast.unparse(node.args) + ast.unparse(node.returns)
                assert not re.search(r"(?<!any_proto\.)\bAny\b", words), node.name
                assert "_rt." not in words, node.name
                signatures += 1
    assert signatures > 1000


def test_every_method_says_what_it_does():
    paths = [*(ROOT / "generated").rglob("*_proto.py"), Path(java.__file__)]
    methods = [
        node
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
        if not any(ast.unparse(d).endswith(("overload", "property")) for d in node.decorator_list)
    ]
    assert len(methods) > 1000
    assert [m.name for m in methods if (ast.get_docstring(m) or "`").startswith("`")] == []


def test_every_public_name_of_the_compiler_has_a_docstring():
    missing = []
    for path in Path(compiler.__file__).parent.rglob("*.py"):
        nodes = ast.parse(path.read_bytes()).body
        for node in nodes:
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.name.startswith("_"):
                nodes += node.body if isinstance(node, ast.ClassDef) else ()
                missing += () if ast.get_docstring(node) else [f"{path.stem}.{node.name}"]
    assert missing == []
