"""This checkout beside release 0.1, which is taken from git. It guards against slowing down."""

import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from . import corpus, importing, report, running
from .processes import Cost, python

COMMIT = "e08928a"
WORK = corpus.WORK / "releases"

# Prints the quickest of many rounds of each row, since the two cannot share a process.
_RUNNING = """
import random
from benchmarks import running
from benchmarks.workloads import with_orbuilder as own
for work in running.WORK:
    given = running.fresh_input(work.function, random.Random(0), own)
    print(min(running.timed(own, work.function, [given] * work.batch) for _ in range(15)))
"""


class Release:
    """One version of orbuilder, and a folder for its output."""

    def __init__(self, name: str, checkout: Path) -> None:
        self.folder = WORK / name
        self._path = ":".join(map(str, (checkout / "generator", self.folder, corpus.ROOT)))

    def python(self, *arguments: str | Path) -> Cost:
        return python(arguments, {"PYTHONPATH": self._path})

    def generate(self, source: Path, package: str) -> Cost:
        shutil.rmtree(self.folder / package, ignore_errors=True)
        return self.python("-m", "orbuilder", "generate", source, "--out", self.folder / package)


def _googleapis_wall_time(release: Release) -> float:
    start = time.perf_counter()
    release.generate(corpus.PROTOS / "googleapis", "googleapis")
    return time.perf_counter() - start


def _tensorflow_time(release: Release) -> float:
    return release.generate(corpus.tensorflow().root, "tf_orbuilder").seconds


def _import_time(release: Release) -> float:
    code = importing.PROGRAM.format(importing.import_all(corpus.tensorflow(), "orbuilder"))
    return float(release.python("-c", code).output)


def _mypy_time(release: Release) -> float:
    with tempfile.TemporaryDirectory() as cache:
        flags = ("--config-file=", "--strict", f"--cache-dir={cache}")
        return release.python("-m", "mypy", *flags, release.folder / "tf_orbuilder").seconds


def measure(libraries: Sequence[str]) -> None:
    checkout = WORK / "checkout"
    checkout.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=corpus.ROOT)
    subprocess.run(["tar", "-x", "-C", checkout], input=archive, check=True)
    now, then = Release("now", corpus.ROOT), Release("then", checkout)

    def row(title: str, seconds: Callable[[Release], float], rounds: int, limit: float) -> None:
        ratio = statistics.median(seconds(now) / seconds(then) for _ in range(rounds))
        report.row((title, report.limited(title, ratio, limit)))

    report.heading("Beside release 0.1", "Ratio")
    row("Generating googleapis, in wall time", _googleapis_wall_time, 3, 1.1)
    row("Generating TensorFlow", _tensorflow_time, 9, 1.4)
    row("Importing TensorFlow", _import_time, 21, 1.2)
    row("A cold mypy run on TensorFlow", _mypy_time, 3, 1.35)
    rounds = [[r.python("-c", _RUNNING).output.split() for r in (now, then)] for _ in range(9)]
    for index, work in enumerate(running.WORK):
        # A whole process can fall in a slow spell of the machine, so each side's best counts.
        ratio = min(float(a[index]) for a, _ in rounds) / min(float(b[index]) for _, b in rounds)
        report.row((work.title, report.limited(work.title, ratio, 1.1)))
