"""JSON, dicts and text, from bytes or to bytes, in the compiled and the interpreted build.

Each build is measured in a process of its own, which prints its ratios as JSON.
"""

import gc
import json
import random
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

from google.protobuf import json_format, text_format

from . import corpus, importing, report, running
from .processes import python

ROUNDS = {"orbuilder": 9, "protobuf-py": 9, "betterproto2": 1}

JOBS = {
    "to_dict": "Bytes to a dict",
    "to_json": "Bytes to one line of JSON",
    "indented": "Bytes to indented JSON",
    "from_dict": "A dict to bytes",
    "from_json": "JSON to bytes",
    "to_text": "Bytes to text",
    "from_text": "Text to bytes",
}
TEXT_JOBS = ("to_text", "from_text")  # which are the same code in both builds

# Compiled, a limit is a multiple of protobuf-py's time. Interpreted, it is a ratio to `_pb2`.
COMPILED_LIMITS = {
    "The graph": {"to_dict": 1.0, "to_json": 1.0, "from_dict": 1.0, "from_json": 1.3},
    "The events": dict.fromkeys(("to_dict", "to_json", "from_dict", "from_json"), 1.5),
}
INTERPRETED_LIMITS = {
    "The graph": {
        "to_dict": 0.6,
        "to_json": 0.5,
        "indented": 0.3,
        "from_json": 0.4,
        "to_text": 0.55,
        "from_text": 0.8,
    }
}

Jobs = Mapping[str, Callable[[], object]]


def _jobs(library: str, cls: Any, plain: Any) -> Jobs:
    """Each job in a library's own idiom. `plain` is the data, as a `_pb2` message."""
    wire, data = plain.SerializeToString(), json_format.MessageToDict(plain)
    line, text = json_format.MessageToJson(plain, indent=None), text_format.MessageToString(plain)
    if library == "_pb2":
        return {
            "to_dict": lambda: json_format.MessageToDict(cls.FromString(wire)),
            "to_json": lambda: json_format.MessageToJson(cls.FromString(wire), indent=None),
            "indented": lambda: json_format.MessageToJson(cls.FromString(wire)),
            "from_dict": lambda: json_format.ParseDict(data, cls()).SerializeToString(),
            "from_json": lambda: json_format.Parse(line, cls()).SerializeToString(),
            "to_text": lambda: text_format.MessageToString(cls.FromString(wire)),
            "from_text": lambda: text_format.Parse(text, cls()).SerializeToString(),
        }
    if library == "protobuf-py":  # which cannot indent
        peer, txtpb = import_module("protobuf"), import_module("protobuf.txtpb")
        return {
            "to_dict": lambda: peer.message_to_json_value(cls.from_binary(wire)),
            "to_json": lambda: cls.from_binary(wire).to_json(),
            "from_dict": lambda: peer.message_from_json_value(cls, data).to_binary(),
            "from_json": lambda: cls.from_json(line).to_binary(),
            "to_text": lambda: txtpb.message_to_text(cls.from_binary(wire)),
            "from_text": lambda: txtpb.message_from_text(cls, text).to_binary(),
        }
    parse = cls.parse if library == "betterproto2" else cls.parse_from
    jobs = {
        "to_dict": lambda: parse(wire).to_dict(),
        "to_json": lambda: parse(wire).to_json(indent=None),
        "indented": lambda: parse(wire).to_json(indent=2),
        "from_dict": lambda: bytes(cls.from_dict(data)),
        "from_json": lambda: bytes(cls.from_json(line)),
    }
    if library == "betterproto2":  # which has no text format
        if cls.__name__ == "Log":  # and cannot serialize an Int64Value that it has read from JSON
            del jobs["from_dict"], jobs["from_json"]
        return jobs
    message = parse(wire)
    if (message.to_dict(), message.to_text(), cls.from_json(line)) != (data, text, message):
        raise AssertionError("orbuilder and json_format or text_format disagree")
    return jobs | {
        "to_text": lambda: parse(wire).to_text(),
        "from_text": lambda: bytes(cls.from_text(text)),
    }


def _seconds(job: Callable[[], object], repeats: int) -> float:
    gc.collect()
    start = time.process_time()
    for _ in range(repeats):
        job()
    return (time.process_time() - start) / repeats


def _ratios(
    classes: Mapping[str, Any], plain: Any, names: Sequence[str], repeats: int = 1
) -> dict[str, dict[str, float]]:
    """For each job, each library's ratio to `_pb2`, and under `_pb2` its own seconds."""
    jobs = {library: _jobs(library, cls, plain) for library, cls in classes.items()}
    table = {}
    for name in names:
        base = jobs["_pb2"][name]
        rounds = {
            library: [
                (_seconds(jobs[library][name], repeats), _seconds(base, repeats))
                for _ in range(count)
            ]
            for library, count in ROUNDS.items()
            if name in jobs.get(library, ())
        }
        ratios = {key: statistics.median(a / b for a, b in pairs) for key, pairs in rounds.items()}
        table[name] = ratios | {"_pb2": statistics.median(b for _, b in rounds["orbuilder"])}
    return table


def _log_classes(libraries: Sequence[str]) -> dict[str, Any]:
    source, classes = corpus.events(), {}
    for library in libraries:
        sys.path.append(str(source.import_path(library)))
        classes[library] = import_module(importing.module_of(source, library, source.files[0])).Log
    return classes


def _fresh_log(cls: Any, rng: random.Random) -> Any:
    log = cls()
    for number in range(1000):
        samples = [rng.random() for _ in range(8)]
        event = log.events.add(samples=samples, mean=sum(samples) / 8, digest=rng.randbytes(32))
        event.time.FromMilliseconds(rng.randrange(10**12))
        event.source.value, event.count.value = f"sensor-{number}", rng.randrange(2**40)
        event.tags.update({"room": "hall", "floor": 2.5, "checks": [True, None]})
    return log


def _print_ratios(names: Sequence[str], libraries: Sequence[str]) -> None:
    rng, modules, logs = random.Random(0), running.load(libraries), _log_classes(libraries)
    gc.freeze()
    graph = modules["_pb2"].parse(modules["_pb2"].construct(running.fresh_nodes(rng, 1000)))
    graphs = {name: module.GraphDef for name, module in modules.items()}
    nodes = {name: module.NodeDef for name, module in modules.items()}
    tables = {
        "The graph": _ratios(graphs, graph, names),
        "The events": _ratios(logs, _fresh_log(logs["_pb2"], rng), names),
        "One node": _ratios(nodes, graph.node[0], names, repeats=300),
    }
    print(json.dumps(tables))


def _in_build(build: str, names: Sequence[str], libraries: Sequence[str]) -> Any:
    folder = corpus.WORK / build
    shutil.rmtree(folder, ignore_errors=True)
    env = {"ORBUILDER_PURE": "" if build == "compiled" else "1"}
    python(["-m", "pip", "install", "--no-deps", f"--target={folder}", corpus.ROOT], env)
    env = {"PYTHONPATH": str(folder)}
    if build not in python(["-m", "orbuilder", "--version"], env).output:
        raise RuntimeError(f"the build in {folder} is not {build}; is there a C compiler?")
    return json.loads(python(["-m", __name__, ",".join(names), *libraries], env).output)


def measure(libraries: Sequence[str]) -> None:
    for library in libraries:
        corpus.events().generate(library)
    compiled = _in_build("compiled", list(JOBS), libraries)
    interpreted = _in_build("interpreted", [j for j in JOBS if j not in TEXT_JOBS], libraries[:2])
    for title, table in compiled.items():
        report.heading(title, "`_pb2`", "orbuilder", "Interpreted", *libraries[2:])
        for name, ratios in table.items():
            work, seconds = f"{title}: {JOBS[name]}", ratios["_pb2"]
            factor, peer = COMPILED_LIMITS.get(title, {}).get(name), ratios.get("protobuf-py")
            slower = interpreted[title].get(name, ratios)["orbuilder"]
            report.row(
                (
                    JOBS[name],
                    f"{seconds * 1e3:.0f} ms" if seconds > 1e-3 else f"{seconds * 1e6:.0f} µs",
                    report.limited(work, ratios["orbuilder"], factor and peer and factor * peer),
                    report.limited(work, slower, INTERPRETED_LIMITS.get(title, {}).get(name)),
                    *(f"{ratios[each]:.2f}" if each in ratios else "" for each in libraries[2:]),
                )
            )


if __name__ == "__main__":
    _print_ratios(sys.argv[1].split(","), sys.argv[2:])
