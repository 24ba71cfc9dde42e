"""Messages, builders, enums, extensions and loaded classes travel between an engine's workers."""

import os
import sys
from pathlib import Path

import pytest

from tests.cli.harness import run, virtual_environment
from tests.support.shared import ROOT


def run_job(python, name, folder):
    """As a script, so that its functions are in `__main__`."""
    env = {
        "PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "generator"))),
        "PYTHONHASHSEED": "random",
        "TMPDIR": str(folder),
    }
    script = Path(__file__).with_name(f"{name}_job.py")
    assert run(python, script, env=env, cwd=folder, timeout=300).stdout == "done\n"


def test_multiprocessing(tmp_path):
    run_job(sys.executable, "multiprocessing", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "requirement"), [("dask", "dask[distributed]"), ("beam", "apache-beam")]
)
def test_group_by(name, requirement, tmp_path):
    scripts = virtual_environment(tmp_path / "environment", requirement, "protobuf>=6.33")
    run_job(scripts / "python", name, tmp_path)
