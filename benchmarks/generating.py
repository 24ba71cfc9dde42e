"""Running the generators, and mypy on the largest output."""

import statistics
import tempfile
from collections.abc import Sequence

from . import corpus, report
from .corpus import Corpus
from .processes import python
from .workloads import LIBRARIES


def _compare(
    title: str, source: Corpus, libraries: Sequence[str], base: str, target: float, rounds: int
) -> None:
    times: dict[str, list[float]] = {library: [] for library in (*libraries, base)}
    for number in range(rounds):
        for library in times:
            if number == 0 or library in ("orbuilder", base):
                times[library].append(source.generate(library).seconds)
    medians = {library: statistics.median(seconds) for library, seconds in times.items()}
    pairs = zip(times["orbuilder"], times[base], strict=True)
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    cells = (f"{medians[name]:.2f} s" if name in medians else "" for name in LIBRARIES)
    report.row((title, *cells, *report.against(title, ratio, target)))


def measure(libraries: Sequence[str]) -> None:
    report.heading("Generating", *LIBRARIES, "Ratio", "Target")
    tensorflow, compute = corpus.tensorflow(), corpus.compute()
    _compare("TensorFlow, against protobuf-py", tensorflow, libraries, "protobuf-py", 0.8, 9)
    _compare("compute.proto, against `_pb2` with stubs", compute, libraries, "_pb2", 2.5, 7)


def measure_checking(libraries: Sequence[str]) -> None:
    folder = corpus.compute().folder("orbuilder")
    own = folder / "google" / "cloud" / "compute"
    lines = sum(path.read_bytes().count(b"\n") for path in own.rglob("*.py"))
    with tempfile.TemporaryDirectory() as cache:
        cost = python(["-m", "mypy", "--config-file=", "--strict", f"--cache-dir={cache}", folder])
    report.heading("compute.proto's output", "orbuilder", "Target")
    report.row(("Lines", *report.against("Lines", lines, 500_000, 0)))
    memory = "Peak memory of a cold `mypy --strict`, in MiB"
    report.row((memory, *report.against(memory, cost.mebibytes, 1024, 0)))
    report.row(("Its CPU time, in seconds", f"{cost.seconds:.0f}", ""))
