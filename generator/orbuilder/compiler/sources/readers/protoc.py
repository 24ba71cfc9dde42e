"""Run the protoc that comes with grpcio-tools."""

import functools
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from ...errors import OrbuilderError, Problem
from ..disk.outline import outline
from ..disk.roots import Root, SearchPath

# protoc stops at the first input that fails, but it tries every import of a file. So its only
# input is a file that imports all the sources, and one run reports the errors of them all.
_INDEX = "orbuilder-sources"
_ROOT = "orbuilder-root"
_PROGRAM = "import sys, grpc_tools.protoc as protoc; sys.exit(protoc.main(sys.argv))"
_LOG_LINE = re.compile(r"[IWE]\d{4} [\d:.]+ +\d+ |WARNING: All log messages before")
_POSITIONED = re.compile(r"(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): (?P<text>.*)")
_UNPOSITIONED = re.compile(r"(?P<file>.+?): (?P<text>.*)")


@dataclass(frozen=True)
class Compiled:
    """The result of one run of protoc."""

    files: Sequence[FileDescriptorProto]
    """The sources and all that they import, or nothing if there are errors."""
    errors: Sequence[Problem]
    """In protoc's words. Each gives its file's absolute path, or its name if it has no path."""


@functools.cache
def bundled_root() -> Root:
    """The include root of the google/protobuf files that come with protoc."""
    spec = importlib.util.find_spec("grpc_tools")
    if spec is None or spec.origin is None:
        raise OrbuilderError("Compiling .proto files needs protoc: pip install grpcio-tools")
    return Root(Path(spec.origin).with_name("_proto"))


def run_protoc(
    names: Sequence[str], search: SearchPath, compiled: Iterable[FileDescriptorProto] = ()
) -> Compiled:
    """Compile the named files in order. An import that no root holds may be one of `compiled`.

    protoc gets one root, with a copy of each file that it needs. So it sees no file that buf
    excludes, no path that it would misread, and not every root for every import.
    """
    known = FileDescriptorSet(file=compiled).SerializePartialToString()
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as temporary:
        work = Path(temporary)
        _write(work, "in", known)
        _write(work, f"{_ROOT}/{_INDEX}", _index(names).encode())
        paths: dict[str, Path] = {}
        pending = list(names)
        while pending:
            for name in pending:
                if name not in paths and (path := search.find(name)):
                    paths[name] = path
                    _write(work, f"{_ROOT}/{name}", path.read_bytes())
                    pending += outline(path).imports
            if not (errors := _run(work, paths)):
                files = FileDescriptorSet.FromString((work / "out").read_bytes()).file
                return Compiled([file for file in files if file.name != _INDEX], ())
            # The outline misses an import that is spelled with escapes, or in several strings.
            pending = [e.file for e in errors if e.file not in paths and search.find(e.file)]
    return Compiled((), errors)


def _write(work: Path, name: str, data: bytes) -> None:
    path = work / os.fsdecode(name.encode())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise OrbuilderError(f"protoc cannot write in {work.parent}: {error.strerror}") from None


def _run(work: Path, paths: Mapping[str, Path]) -> list[Problem]:
    flags = ["--include_imports", "--include_source_info", "--retain_options"]
    flags += ["--descriptor_set_in=in", "-oout"]
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", _PROGRAM, f"-I{_ROOT}", *flags, _INDEX],
        cwd=work,
        env=os.environ | {"GRPC_PYTHON_DISABLE_DYNAMIC_STUBS": "1"},  # halves its start
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if run.returncode == 0:
        return []
    output = run.stderr.decode(errors="replace")
    if failure := re.search(r"^out: (.+)", output, re.MULTILINE):
        raise OrbuilderError(f"protoc cannot write in {work.parent}: {failure[1].strip()}")
    errors = list(_errors(output, paths))
    if run.returncode != 1 or not errors or "Traceback (most recent call last)" in output:
        last = output.strip().rpartition("\n")[2]
        raise OrbuilderError(f"protoc failed with status {run.returncode}: {last}")
    return errors


def _index(names: Iterable[str]) -> str:
    # Only a lite file may import lite files.
    lines = ['syntax = "proto2";', "option optimize_for = LITE_RUNTIME;"]
    for name in dict.fromkeys(names):
        escaped = "".join(f"\\{byte:03o}" for byte in name.encode())
        lines.append(f'import "{escaped}";')
    return "\n".join(lines)


def _errors(output: str, paths: Mapping[str, Path]) -> Iterator[Problem]:
    """protoc's errors, without its warnings, its log, or what it says of the index."""
    for line in output.split("\n"):
        rest = line.removeprefix(f"{_ROOT}/").rstrip()
        match = _POSITIONED.fullmatch(rest) or _UNPOSITIONED.fullmatch(rest)
        if match and not _LOG_LINE.match(line) and match["file"] != _INDEX:
            found, name = match.groupdict(), match["file"]
            position = int(found.get("line", 1)), int(found.get("column", 1))
            if not found["text"].startswith("warning: "):
                yield Problem(str(paths.get(name, name)), *position, found["text"])
