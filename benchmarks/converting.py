"""JSON, dicts and text, on the graph and on events that are made of well-known types."""

import gc
import random
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

from google.protobuf import json_format, text_format

from . import corpus, importing, report, running

ROUNDS = {"orbuilder": 15, "protobuf-py": 5, "betterproto2": 1}

# For each row: the limit on the graph. On the events it is 0.8 for all.
LIMITS = {
    "to_dict": 0.55,
    "to_json": 0.65,
    "from_dict": 0.3,
    "from_json": 0.35,
    "to_text": 0.5,
    "str": 0.5,
    "from_text": 0.8,
}

Calls = Mapping[str, Callable[[], object]]


def _calls(library: str, cls: Any, plain: Any) -> Calls:
    """Each conversion in a library's own idiom. `plain` is the data, as a `_pb2` message."""
    wire, data = plain.SerializeToString(), json_format.MessageToDict(plain)
    json, text = json_format.MessageToJson(plain, indent=None), text_format.MessageToString(plain)
    if library == "_pb2":
        return {
            "to_dict": lambda: json_format.MessageToDict(plain),
            "to_json": lambda: json_format.MessageToJson(plain, indent=None),
            "from_dict": lambda: json_format.ParseDict(data, cls()),
            "from_json": lambda: json_format.Parse(json, cls()),
            "to_text": lambda: text_format.MessageToString(plain),
            "str": lambda: text_format.MessageToString(plain),
            "from_text": lambda: text_format.Parse(text, cls()),
        }
    if library == "protobuf-py":
        message, peer = cls.from_binary(wire), import_module("protobuf")
        txtpb = import_module("protobuf.txtpb")
        return {
            "to_dict": lambda: peer.message_to_json_value(message),
            "to_json": message.to_json,
            "from_dict": lambda: peer.message_from_json_value(cls, data),
            "from_json": lambda: cls.from_json(json),
            "to_text": lambda: txtpb.message_to_text(message),
            "from_text": lambda: txtpb.message_from_text(cls, text),
        }
    message = cls.parse(wire) if library == "betterproto2" else cls.parse_from(wire)
    calls = {
        "to_dict": message.to_dict,
        "to_json": lambda: message.to_json(indent=None),
        "from_dict": lambda: cls.from_dict(data),
        "from_json": lambda: cls.from_json(json),
    }
    if library == "betterproto2":  # which has no text format
        return calls
    if (message.to_dict(), message.to_text(), cls.from_json(json)) != (data, text, message):
        raise AssertionError("orbuilder and json_format or text_format disagree")
    return calls | {
        "to_text": message.to_text,
        "str": lambda: str(message),
        "from_text": lambda: cls.from_text(text),
    }


def _seconds(call: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    call()
    return time.process_time() - start


def _table(title: str, classes: Mapping[str, Any], plain: Any, limit: float | None) -> None:
    calls = {library: _calls(library, cls, plain) for library, cls in classes.items()}
    report.ratio_heading(title)
    for name, base in calls["_pb2"].items():
        rounds = {
            library: [(_seconds(calls[library][name]), _seconds(base)) for _ in range(count)]
            for library, count in ROUNDS.items()
            if name in calls.get(library, ())
        }
        ratios = {key: statistics.median(a / b for a, b in pairs) for key, pairs in rounds.items()}
        seconds = statistics.median(theirs for _, theirs in rounds["orbuilder"])
        report.ratio_row(f"`{name}`", f"{seconds * 1000:.0f} ms", ratios, limit or LIMITS[name])


def _log_classes(libraries: Sequence[str]) -> dict[str, Any]:
    source, classes = corpus.events(), {}
    for library in libraries:
        source.generate(library)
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


def measure(libraries: Sequence[str]) -> None:
    rng, modules, logs = random.Random(0), running.load(libraries), _log_classes(libraries)
    gc.freeze()
    graph = modules["_pb2"].parse(modules["_pb2"].construct(running.fresh_nodes(rng, 1000)))
    _table("The graph", {name: module.GraphDef for name, module in modules.items()}, graph, None)
    _table("The events", logs, _fresh_log(logs["_pb2"], rng), 0.8)
