"""Follow the README of examples/order_desk, whose servers listen on loopback."""

import shutil

from tests.docs.test_manual import blocks, run
from tests.support.shared import ROOT


def test_the_order_desk_generates_type_checks_and_passes_its_tests(tmp_path):
    example = tmp_path / "examples" / "order_desk"
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    shutil.copytree(ROOT / "examples" / "order_desk", example)
    (script,) = blocks(example / "README.md", "sh")
    output = run("bash", "-ec", script, cwd=example)
    assert "Success: no issues found" in output
    assert " passed" in output
