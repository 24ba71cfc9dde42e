"""The CPU time and peak memory of whole processes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts at its parent's, so a small launcher stands between the two.
_LAUNCHER = """
import os, sys
pid = os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ)
_, status, usage = os.wait4(pid, 0)
with open(sys.argv[1], "w") as report:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_MIB = 1024**2 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    """User and system time, with that of the processes that it started."""
    mebibytes: float
    output: str


def python(arguments: Sequence[str | Path], env: Mapping[str, str] | None = None) -> Cost:
    """Run this interpreter, with its environment's programs first on the path."""
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _LAUNCHER, report.name, sys.executable, *arguments],
            env={**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": "", **(env or {})},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"python {arguments[:4]} failed:\n{done.stdout}{done.stderr}")
        seconds, peak = map(float, report.read().split())
    return Cost(seconds, peak / _MIB, done.stdout)
