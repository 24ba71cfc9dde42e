"""The generated code in the repository is what the generator writes today."""

import ast

import update_wkt
from orbuilder.cli.main import main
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
                assert "Any" not in words.replace("_any_proto.Any", ""), node.name
                assert "_rt.Raw" not in words, node.name
                signatures += 1
    assert signatures > 1000
