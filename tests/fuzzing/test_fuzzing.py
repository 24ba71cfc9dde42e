"""Short seeded runs, each in a process of its own, so that a crash is a failure."""

from pathlib import Path

import pytest

from tests.support.packages import generate, run
from tests.support.shared import extract_release_0_1


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzing")
    generate(Path(__file__).with_name("schemas"), folder / "fuzzed")
    return folder


def accepted(folder, module, *arguments):
    code = f"""
        import runpy, sys
        sys.argv[1:] = {list(arguments)!r}
        runpy.run_module("tests.fuzzing.{module}", run_name="__main__")
    """
    return int(run(folder, code))


def test_only_documented_errors_come_out(folder):
    assert 200 < accepted(folder, "target", "seeded", "1200") < 1000


def test_json_and_text_are_those_of_release_0_1(folder):
    extract_release_0_1(folder / "released", "generator/orbuilder/runtime")
    assert 200 < accepted(folder, "against_0_1", "1", "1200") < 1000
