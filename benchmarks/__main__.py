"""Print the tables of docs/performance.md."""

import argparse
import importlib.metadata
import platform
import sys

from . import (
    converting,
    corpus,
    generating,
    importing,
    operations,
    report,
    rewriting,
    running,
    scaling,
    serving,
    tables,
)
from .workloads import LIBRARIES

SECTIONS = {
    "generating": generating.measure,
    "running": running.measure,
    "converting": converting.measure,
    "operations": operations.measure,
    "rewriting": rewriting.measure,
    "tables": tables.measure,
    "serving": serving.measure,
    "importing": importing.measure,
    "checking": generating.measure_checking,
    "scaling": scaling.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="one section; repeatable")
    parser.add_argument("--no-peers", action="store_true", help="compare with _pb2 alone")
    parser.add_argument("--check", action="store_true", help="fail if a row is over its limit")
    arguments = parser.parse_args()
    if not corpus.PROTOS.is_dir():
        parser.error("the benchmarks need the schemas in ../shared/protos")
    libraries = list(LIBRARIES)[: 2 if arguments.no_peers else None]
    sections = [name for name in SECTIONS if name in (arguments.only or SECTIONS)]

    packages = ("protobuf", "grpcio-tools", "mypy", *libraries[2:])
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages)
    print(f"Python {platform.python_version()} on {platform.machine()}, {versions}")
    if "generating" not in sections:  # which leaves its output for the others
        needs_compute = {"importing", "checking"}.intersection(sections)
        for source in (corpus.tensorflow(), corpus.compute())[: 2 if needs_compute else 1]:
            for library in libraries:
                source.generate(library)
    for name in sections:
        SECTIONS[name](libraries)
    if arguments.check:
        print("", *report.exceeded or ["Every row is within its limit."], sep="\n")
    return 1 if arguments.check and report.exceeded else 0


if __name__ == "__main__":
    sys.exit(main())
