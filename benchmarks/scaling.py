"""How orbuilder's time and memory grow at ten times the size."""

import gc
import random
import statistics
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from time import process_time
from typing import Any, TypeVar

from . import corpus, importing, report, running
from .corpus import Corpus
from .processes import Cost, python

T = TypeVar("T")

ROUNDS = 5
LINEAR = 13
"""The most that ten times the size may cost, with room for caches that no longer fit."""

_STREAM = """
from tf_orbuilder.tensorflow.core.framework import NodeDef
with open({path!r}, "wb") as stream:
    for number in range({count}):
        NodeDef(name=str(number), op="Add").write_delimited_to(stream)
with open({path!r}, "rb") as stream:
    assert sum(1 for node in NodeDef.iter_delimited(stream) if node.name) == {count}
"""

_GRAPH = """
import random, resource
from benchmarks import running
module = running.load(["orbuilder"])["orbuilder"]
nodes = running.fresh_nodes(random.Random(0), {count})
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
module.read(module.edit_one(module.construct(nodes)))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""


def _row(title: str, time: float, memory: float | None, memory_limit: float = LINEAR) -> None:
    memories = report.limited(title, memory, memory_limit, 1) if memory else ""
    report.row((title, report.limited(title, time, LINEAR, 1), memories))


def _costs_row(
    title: str, run: Callable[[T], Cost], sizes: tuple[T, T], memory_limit: float = LINEAR
) -> None:
    rounds = [(run(sizes[0]), run(sizes[1])) for _ in range(ROUNDS)]
    time = statistics.median(large.seconds / small.seconds for small, large in rounds)
    memory = statistics.median(large.mebibytes / small.mebibytes for small, large in rounds)
    _row(title, time, memory, memory_limit)


def _graphs() -> None:
    modules, rng = running.load(["_pb2", "orbuilder"]), random.Random(0)

    def seconds(size: int) -> float:
        own, total = modules["orbuilder"], 0.0
        for work in running.WORK[:-1]:
            given = running.fresh_input(work.function, rng, modules["_pb2"], size)
            total += running.timed(own, work.function, [given])
        return total

    time = statistics.median(seconds(10_000) / seconds(1000) for _ in range(7))
    env = {"PYTHONPATH": str(corpus.ROOT)}
    small, large = (int(python(["-c", _GRAPH.format(count=n)], env).output) for n in (1000, 10_000))
    _row("All graph work, 1,000 to 10,000 nodes", time, large / max(small, 1), LINEAR)


def _conversions() -> None:
    modules, rng = running.load(["_pb2", "orbuilder"]), random.Random(0)
    own = modules["orbuilder"]
    small, large = (own.parse(own.construct(running.fresh_nodes(rng, n))) for n in (1000, 10_000))

    def seconds(graph: Any) -> float:
        gc.collect()
        start = process_time()
        graph.from_json(graph.to_json()), graph.from_text(graph.to_text())
        return process_time() - start

    time = statistics.median(seconds(large) / seconds(small) for _ in range(ROUNDS))
    _row("Writing and reading JSON and text, 1,000 to 10,000 nodes", time, None)


def _stream(count: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        program = _STREAM.format(path=str(Path(folder, "stream")), count=count)
        return python(["-c", program], {"PYTHONPATH": str(corpus.WORK)})


def measure(libraries: Sequence[str]) -> None:
    report.heading("Ten times the size", "Time", "Memory")
    _graphs()
    _conversions()

    sources = corpus.copies_of_tensorflow(1), corpus.copies_of_tensorflow(10)
    _costs_row("Generating, 83 to 830 files", lambda source: source.generate("orbuilder"), sources)

    def import_all(source: Corpus) -> Cost:
        return importing.run(source, "orbuilder", importing.import_all(source, "orbuilder"))

    for source in sources:
        import_all(source)  # writes the bytecode
    _costs_row("Importing them", import_all, sources)
    title = "A delimited stream, 100,000 to a million messages"
    _costs_row(title, _stream, (100_000, 1_000_000), 1.1)
