"""Single calls, mostly on one small message, where the wrapper's cost shows most."""

import random
import statistics
import time
import timeit
from collections.abc import Callable, Sequence

from google.protobuf import descriptor_pb2, text_format

from orbuilder.runtime.wkt import UninterpretedOption

from . import report, running

ROUNDS = 21
ROUND_SECONDS = 0.01

# Each has the statement for `_pb2`, then orbuilder's. `node` is one node of the graph.
OPERATIONS = {
    "Read a string field": ("node.name", "node.name"),
    "Take a repeated field's length": ("len(node.input)", "len(node.input)"),
    "Look up a message in a map": ("node.attr['T']", "node.attr['T']"),
    "Make a message of two strings": ("NodeDef(name='a', op='b')", "NodeDef(name='a', op='b')"),
    "Set a string field": ("draft.name = 'a'", "draft.set_name('a')"),
    "Parse": ("NodeDef.FromString(data)", "NodeDef.parse_from(data)"),
    "Parse 1,000 small messages with required fields": (
        "Option.FromString(required)",
        "Option.parse_from(required)",
    ),
    "Serialize": ("node.SerializeToString()", "node.to_bytes()"),
    "Change one field of a message": ("draft.name = 'a'", "node.replace(name='a')"),
    "List the fields that are set": ("node.ListFields()", "node.get_all_fields()"),
    "Write text": ("text_format.MessageToString(node)", "node.to_text()"),
    "`str()`": ("str(node)", "str(node)"),
}


def _namespaces() -> list[dict[str, object]]:
    """What the statements see: `_pb2`'s names, then orbuilder's."""
    pb2, own = running.load(["_pb2", "orbuilder"]).values()
    graph = pb2.construct(running.fresh_nodes(random.Random(0), 2))
    data = pb2.parse(graph).node[0].SerializeToString()
    raw, node = pb2.NodeDef.FromString(data), own.NodeDef.parse_from(data)
    parts = [UninterpretedOption.NamePart(name_part="a", is_extension=False)] * 1000
    common = {
        "data": data,
        "required": UninterpretedOption(name=parts).to_bytes(),
    }
    theirs = {
        "NodeDef": pb2.NodeDef,
        "Option": descriptor_pb2.UninterpretedOption,
        "node": raw,
        "draft": pb2.NodeDef(),
        "text_format": text_format,
    }
    ours = {
        "NodeDef": own.NodeDef,
        "Option": UninterpretedOption,
        "node": node,
        "draft": own.NodeDef.new_builder(),
    }
    return [common | theirs, common | ours]


def measure(libraries: Sequence[str]) -> None:
    report.heading("One call", "`_pb2`", "orbuilder", "Ratio")
    namespaces = _namespaces()
    for title, statements in OPERATIONS.items():
        timers = [
            timeit.Timer(statement, timer=time.process_time, globals=names)
            for statement, names in zip(statements, namespaces, strict=True)
        ]
        calls = [max(100, int(ROUND_SECONDS * 100 / timer.timeit(100))) for timer in timers]
        rounds = [
            [timer.timeit(count) / count for timer, count in zip(timers, calls, strict=True)]
            for _ in range(ROUNDS)
        ]
        times = (f"{statistics.median(own) * 1e6:.2f} µs" for own in zip(*rounds, strict=True))
        ratio = statistics.median(ours / theirs for theirs, ours in rounds)
        report.row((title, *times, f"{ratio:.1f}"))
    _replacing()


def _replacing() -> None:
    own = running.load(["_pb2", "orbuilder"])["orbuilder"]
    graph = own.parse(own.construct(running.fresh_nodes(random.Random(0), 1000)))
    versions = type(graph.get_versions())(producer=1)

    node, tensor = graph.node[0], own.TensorProto
    floats = [random.random() for _ in range(10_000)]

    def row(
        title: str, base: Callable[[], object], other: Callable[[], object], limit: float
    ) -> None:
        timers = [timeit.Timer(each, timer=time.process_time) for each in (base, other)]
        calls = max(1, int(ROUND_SECONDS * 10 / timers[0].timeit(10)))
        ratio = statistics.median(
            timers[1].timeit(calls) / timers[0].timeit(calls) for _ in range(ROUNDS)
        )
        report.row((title, report.limited(title, ratio, limit)))

    report.heading("Two ways to one result", "Ratio")
    row(
        "`replace` of one field of a node, to a builder",
        lambda: node.to_builder().set_name("a").build(),
        lambda: node.replace(name="a"),
        1.2,
    )
    row(
        "The same for one field of the graph",
        lambda: graph.to_builder().set_versions(versions).build(),
        lambda: graph.replace(versions=versions),
        0.6,
    )
    row(
        "`set_all_x` of 10,000 floats, to `add_all_x`",
        lambda: tensor.new_builder().add_all_float_val(floats),
        lambda: tensor.new_builder().set_all_float_val(floats),
        1.3,
    )
