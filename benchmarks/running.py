"""Parsing, reading and building a TensorFlow graph, with every library in one process."""

import gc
import importlib
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from . import corpus, report
from .workloads import LIBRARIES, Node

ROUNDS = {"orbuilder": 75, "protobuf-py": 15, "betterproto2": 3}
"""Each library has rounds of its own beside `_pb2`, as a third one's use of memory adds noise."""


class Work(NamedTuple):
    title: str
    function: str
    limit: float
    batch: int = 5


WORK = (
    Work("Parse", "parse", 1.1),
    Work("Serialize", "serialize", 1.2),
    Work("Parse and read every field", "read", 1.95),
    Work("Build with keywords and serialize", "construct", 2.25),
    Work("Build with sub-builders, or in place, and serialize", "edit_in_place", 3.0),
    Work("Parse, edit one node, serialize", "edit_one", 2.4),
    Work("A million floats from a list, and into NumPy", "floats", 1.2, batch=1),
)


def load(libraries: Iterable[str]) -> dict[str, Any]:
    tensorflow, modules = corpus.tensorflow(), {}
    for library in libraries:
        sys.path.append(str(tensorflow.import_path(library)))
        modules[library] = importlib.import_module(f".workloads.{LIBRARIES[library]}", __package__)
    return modules


def fresh_nodes(rng: random.Random, count: int) -> list[Node]:
    names = [f"layer_{rng.randrange(10**6)}/node_{number}" for number in range(count)]
    ops = ("Add", "MatMul", "Relu", "Conv2D")
    return [(name, rng.choice(ops), rng.sample(names, 2), rng.randrange(4096)) for name in names]


def fresh_input(
    function: str, rng: random.Random, pb2: Any, size: int = 1000
) -> Callable[[Any], Any]:
    """New random data, and a function that gives it to a library in the form that it takes."""
    if function == "floats":
        values = [rng.random() for _ in range(1000)] * size
        return lambda module: values
    nodes = fresh_nodes(rng, size)
    if function in ("construct", "edit_in_place"):
        return lambda module: nodes
    data = pb2.construct(nodes)
    return (lambda module: module.parse(data)) if function == "serialize" else lambda module: data


def timed(module: Any, name: str, batch: Sequence[Callable[[Any], Any]]) -> float:
    """The CPU time of one call, averaged over a batch of inputs."""
    function, arguments = getattr(module, name), [given(module) for given in batch]
    gc.collect()
    start = time.process_time()
    for argument in arguments:
        function(argument)
    return (time.process_time() - start) / len(batch)


def _meaning(result: Any, module: Any, pb2: Any) -> Any:
    """A result in a form that can be compared across libraries."""
    if isinstance(result, int):
        return result
    if hasattr(result, "tobytes"):
        return result.astype("float32").tobytes()
    return pb2.parse(result if isinstance(result, bytes) else module.serialize(result))


def _measure(work: Work, modules: dict[str, Any]) -> None:
    rng, pb2 = random.Random(work.function), modules["_pb2"]
    given = fresh_input(work.function, rng, pb2)
    results = [
        _meaning(getattr(module, work.function)(given(module)), module, pb2)
        for module in modules.values()
    ]
    if any(result != results[0] for result in results):
        raise AssertionError(f"the libraries disagree on: {work.title}")

    def one_round(library: str) -> dict[str, float]:
        batch = [fresh_input(work.function, rng, pb2) for _ in range(work.batch)]
        order = rng.sample(("_pb2", library), 2)
        return {name: timed(modules[name], work.function, batch) for name in order}

    rounds = {
        name: [one_round(name) for _ in range(ROUNDS[name])] for name in ROUNDS if name in modules
    }
    ratios = {
        name: statistics.median(times[name] / times["_pb2"] for times in own)
        for name, own in rounds.items()
    }
    base = statistics.median(times["_pb2"] for times in rounds["orbuilder"])
    report.ratio_row(work.title, f"{base * 1000:.2f} ms", ratios, work.limit)


def measure(libraries: Iterable[str]) -> None:
    modules = load(libraries)
    gc.freeze()  # so that no library's classes slow the collections of another's work
    report.ratio_heading("Work")
    for work in WORK:
        _measure(work, modules)
