"""Google's conformance suite, recommended tests included, passes with no expected failure."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import write_launcher
from tests.support.shared import shared_path, unavailable

TESTEE = Path(__file__).with_name("testee.py")
SUMMARY = re.compile(
    r"CONFORMANCE SUITE (\w+): (\d+) successes, (\d+) skipped, "
    r"(\d+) expected failures, (\d+) unexpected failures"
)
# The sizes of the two suites in version 36.2.
BINARY_AND_JSON_TESTS = 5649
TEXT_TESTS = 909
TOOL_UNAVAILABLE = 2


def run(*command, **options):
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=False, **options
    )


def run_tool(*arguments, **options):
    result = run(shared_path("tools", "conformance"), *arguments, **options)
    if result.returncode == TOOL_UNAVAILABLE:
        unavailable(f"the conformance runner cannot start: {result.stderr.strip()}")
    return result


@pytest.mark.slow
def test_both_suites_pass_in_full(tmp_path):
    protos = run_tool("protos").stdout.strip()
    command = (sys.executable, "-m", "orbuilder", "generate", protos, "--out", "suite")
    generated = run(*command, cwd=tmp_path)
    assert generated.returncode == 0, generated.stderr

    launcher = write_launcher(tmp_path / "testee", TESTEE)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    result = run_tool(
        "run", launcher, "--output_dir", tmp_path, env={**os.environ, "PYTHONPATH": path}
    )

    output = result.stdout + result.stderr
    assert SUMMARY.findall(output) == [
        ("PASSED", str(BINARY_AND_JSON_TESTS), "0", "0", "0"),
        ("PASSED", str(TEXT_TESTS), "0", "0", "0"),
    ], output[-10_000:]
    assert result.returncode == 0
