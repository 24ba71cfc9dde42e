"""Run code in a new interpreter, where a crash, a hang or a leak harms no other test."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import orbuilder

SEARCH_PATH = [Path(__file__).resolve().parents[2], Path(orbuilder.__file__).parents[1]]


def run_python(code, *, timeout=120):
    """What the code prints. It must end normally."""
    result = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", textwrap.dedent(code)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, SEARCH_PATH))},
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
    )
    assert result.returncode == 0, f"exit status {result.returncode}\n{result.stderr}"
    return result.stdout.strip()


def resident_mib():
    """The memory that this process holds now. Linux only."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20
