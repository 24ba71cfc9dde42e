"""Follow the order desk's README, whose servers listen on loopback, and run the recipes."""

import os
import shutil

import pytest

from tests.cli.harness import virtual_environment
from tests.docs.test_manual import blocks, run
from tests.support.shared import ROOT

pytestmark = pytest.mark.slow


def test_the_order_desk_generates_type_checks_and_passes_its_tests(tmp_path):
    example = tmp_path / "examples" / "order_desk"
    shutil.copytree(ROOT / "examples" / "order_desk", example)
    (script,) = blocks(example / "README.md", "sh")
    output = run("bash", "-ec", script, cwd=example)
    assert "Success: no issues found" in output
    assert " passed" in output


def test_the_recipes(tmp_path):
    recipes = shutil.copytree(ROOT / "examples" / "recipes", tmp_path / "recipes")
    scripts = virtual_environment(tmp_path / "venv", "-r", recipes / "requirements.txt")
    search_path = os.pathsep.join(map(str, (ROOT, ROOT / "generator")))
    assert " passed" in run(scripts / "pytest", "-q", cwd=recipes, PYTHONPATH=search_path)
