"""Running the generators, and mypy on the largest output."""

import statistics
import tempfile
from collections.abc import Sequence

from . import corpus, report
from .corpus import Corpus
from .processes import python


def _compare(title: str, source: Corpus, libraries: Sequence[str]) -> None:
    cells = []
    for library in libraries:
        rounds = 5 if library in ("_pb2", "orbuilder") else 1
        seconds = statistics.median(source.generate(library).seconds for _ in range(rounds))
        cells.append(f"{seconds:.2f} s")
    report.row((title, *cells))


def measure(libraries: Sequence[str]) -> None:
    report.heading("Generating", *libraries)
    _compare("TensorFlow", corpus.tensorflow(), libraries)
    _compare("compute.proto", corpus.compute(), libraries)


def measure_checking(libraries: Sequence[str]) -> None:
    folder = corpus.compute().folder("orbuilder")
    own = folder / "google" / "cloud" / "compute"
    lines = sum(path.read_bytes().count(b"\n") for path in own.rglob("*.py"))
    with tempfile.TemporaryDirectory() as cache:
        cost = python(["-m", "mypy", "--config-file=", "--strict", f"--cache-dir={cache}", folder])
    report.heading("compute.proto's output", "orbuilder")
    report.row(("Lines", f"{lines:,}"))
    memory = "Peak memory of a cold `mypy --strict`, in MiB"
    report.row((memory, report.limited(memory, cost.mebibytes, 1024, 0)))
    report.row(("Its CPU time, in seconds", f"{cost.seconds:.0f}"))
