"""`rewrite` on a real feed against editing it in place, and on a large model with `repr`."""

import statistics
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from orbuilder.runtime import rewrite

from . import corpus, report

ROUNDS = 25
FEED_LIMIT = 12
"""The function's own calls of `replace` take about four times the baseline."""


def _row(title: str, base: Callable[[], Any], ours: Callable[[], Any], limit: float) -> None:
    def seconds(work: Callable[[], Any]) -> float:
        return timeit.Timer(work, timer=time.process_time).timeit(1)

    rounds = [(seconds(base), seconds(ours)) for _ in range(ROUNDS)]
    milliseconds = statistics.median(theirs for theirs, _ in rounds) * 1000
    ratio = statistics.median(own / theirs for theirs, own in rounds)
    report.row((title, f"{milliseconds:.2f} ms", report.limited(title, ratio, limit)))


def _feed() -> None:
    schemas = corpus.subway()
    for library in ("_pb2", "orbuilder"):
        schemas.generate(library)
        sys.path.append(str(schemas.import_path(library)))
    import_module("nyct_subway_pb2")
    pb2, own = import_module("gtfs_realtime_pb2"), import_module(schemas.package("orbuilder"))
    data, stop = corpus.FEED.read_bytes(), own.TripUpdate.StopTimeUpdate

    def in_place() -> Any:
        feed = pb2.FeedMessage.FromString(data)
        for entity in feed.entity:
            for update in entity.trip_update.stop_time_update:
                update.stop_id = update.stop_id.lower()
        return feed.SerializeToString()

    def rewritten() -> Any:
        feed = own.FeedMessage.parse_from(data)
        return bytes(rewrite(feed, stop, lambda m: m.replace(stop_id=m.get_stop_id().lower())))

    if pb2.FeedMessage.FromString(in_place()) != pb2.FeedMessage.FromString(rewritten()):
        raise AssertionError("rewrite and _pb2 disagree")
    _row(
        "Parse a feed, `rewrite` each stop, serialize; `_pb2` in place",
        in_place,
        rewritten,
        FEED_LIMIT,
    )


def _model() -> None:
    sys.path.append(str(corpus.WORK))
    tf = import_module(f"{corpus.tensorflow().package('orbuilder')}.tensorflow.core.framework")
    weights = {"value": tf.AttrValue(tensor=tf.TensorProto(tensor_content=bytes(10**6)))}
    graph = tf.GraphDef(node=[tf.NodeDef(name=str(n), attr=weights) for n in range(100)])

    def renamed() -> Any:
        return rewrite(graph, tf.NodeDef, lambda m: m.replace(name="x") if m.name == "7" else m)

    _row("Rename one node of a 100 MB model; one copy of it", graph.to_builder, renamed, 1.5)
    _row("`repr` of that model; one copy of it", graph.to_builder, graph.__repr__, 0.25)


def measure(libraries: Sequence[str]) -> None:
    report.heading("Work; its baseline", "Baseline", "orbuilder")
    _feed()
    _model()
