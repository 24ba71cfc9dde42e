"""Importing generated code in a new process."""

import operator
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path

from . import corpus, report
from .corpus import Corpus
from .processes import Cost, python

_SUFFIXES = {"_pb2": "_pb2", "orbuilder": "_proto", "protobuf-py": "_pb"}

# The clock starts inside the process: the interpreter's own start would flatter every ratio.
PROGRAM = "import time\nstart = time.process_time()\n{}\nprint(time.process_time() - start)"


def module_of(source: Corpus, library: str, file: str) -> str:
    """betterproto2 has a module for each proto package, which here is also the file's folder."""
    path = Path(file).parent if library == "betterproto2" else Path(file).with_suffix("")
    prefix = "" if library == "_pb2" else f"{source.package(library)}."
    return prefix + ".".join(path.parts) + _SUFFIXES.get(library, "")


def import_all(source: Corpus, library: str) -> str:
    if library == "betterproto2":
        folders = (init.parent for init in source.folder(library).rglob("__init__.py"))
        modules = [".".join(folder.relative_to(corpus.WORK).parts) for folder in folders]
    else:
        modules = [module_of(source, library, file) for file in source.files]
    return "\n".join(f"import {module}" for module in sorted(modules))


def _make_instance(source: Corpus, library: str) -> str:
    module = module_of(source, library, source.files[-1])
    return f"from {module} import Instance\nInstance(name='one')"


def run(source: Corpus, library: str, code: str, *, cached: bool = True) -> Cost:
    env = {"PYTHONPATH": str(source.import_path(library))}
    env["PYTHONDONTWRITEBYTECODE"] = "" if cached else "1"
    if not cached:
        for cache in list(source.folder(library).rglob("__pycache__")):
            shutil.rmtree(cache)
    cost = python(["-c", PROGRAM.format(code)], env)
    return cost._replace(seconds=float(cost.output))


def _compare(
    title: str, source: Corpus, code: dict[str, str], limit: float, *, cached: bool = True
) -> dict[str, float]:
    """Print a row of times, and return each library's peak memory."""
    costs: dict[str, list[Cost]] = {library: [] for library in code}
    for number in range(22):
        for library in code:
            if number < 4 or library in ("_pb2", "orbuilder"):
                costs[library].append(run(source, library, code[library], cached=cached))
    # The first round only writes the bytecode.
    times = {library: [cost.seconds for cost in own[1:]] for library, own in costs.items()}
    ratios = {
        library: statistics.median(map(operator.truediv, own, times["_pb2"]))
        for library, own in times.items()
    }
    report.ratio_row(title, f"{statistics.median(times['_pb2']) * 1000:.0f} ms", ratios, limit)
    return {library: own[-1].mebibytes for library, own in costs.items()}


def measure(libraries: Sequence[str]) -> None:
    tensorflow, compute = corpus.tensorflow(), corpus.compute()
    report.ratio_heading("Importing")
    everything = {library: import_all(tensorflow, library) for library in libraries}
    _compare("All 83 TensorFlow modules", tensorflow, everything, 3.1)
    instance = {library: _make_instance(compute, library) for library in libraries}
    peaks = _compare("compute.proto, and one `Instance`", compute, instance, 2.0)
    _compare("The same without cached bytecode", compute, instance, 3.0, cached=False)
    ratios = {library: peak / peaks["_pb2"] for library, peak in peaks.items()}
    report.ratio_row("Peak memory, with bytecode", f"{peaks['_pb2']:.0f} MiB", ratios, 2.0)
    small, pair = corpus.options_only(), libraries[:2]
    for library in pair:
        small.generate(library)
    instance = {library: _make_instance(small, library) for library in pair}
    _compare("One message that imports 500 fields for an option", small, instance, 1.5)
    _compare("That without cached bytecode", small, instance, 1.5, cached=False)
    _loading_a_set(tensorflow)


def _loading_a_set(source: Corpus) -> None:
    """Both sides have imported their library before the clock starts."""
    path = corpus.WORK / "tensorflow.binpb"
    flags = [f"-I{source.root}", "--include_imports", f"--descriptor_set_out={path}"]
    python(["-m", "grpc_tools.protoc", *flags, *source.files])
    start = f"data = open({str(path)!r}, 'rb').read()\nstart = time.process_time()\n"
    code = {
        "_pb2": "from google.protobuf import descriptor_pb2, descriptor_pool, message_factory\n"
        f"{start}files = descriptor_pb2.FileDescriptorSet.FromString(data).file\n"
        "types = message_factory.GetMessages(files, descriptor_pool.DescriptorPool())\n"
        "types['tensorflow.NodeDef'].FromString(b'\\n\\1a').name",
        "orbuilder": "from orbuilder.runtime import load_types\n"
        f"{start}load_types(data)['tensorflow.NodeDef'].parse_from(b'\\n\\1a').name",
    }
    _compare("`load_types` of TensorFlow and one message; `message_factory`", source, code, 3.0)
