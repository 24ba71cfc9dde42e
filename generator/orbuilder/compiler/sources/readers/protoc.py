"""Run the protoc that comes with grpcio-tools."""

import functools
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from ...errors import OrbuilderError, Problem
from ..disk.roots import Root

# protoc stops at the first input that fails, but it tries every import of a file. So its only
# input is a file that imports all the sources, and one run reports the errors of them all.
_INDEX = "orbuilder-sources"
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
    names: Iterable[str], roots: Sequence[Root], compiled: Iterable[FileDescriptorProto] = ()
) -> Compiled:
    """Compile the named files in order. An import that no root holds may be one of `compiled`."""
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as temporary:
        work = Path(temporary)
        (work / "index").mkdir()
        (work / "index" / _INDEX).write_text(_index(names), encoding="ascii")
        spelled = {root: _spell(root, work / f"root-{n}") for n, root in enumerate(roots)}
        folders = {spelling: root.folder for root, spelling in spelled.items()}
        # The second `=` ends the prefix, even an empty one, so that a path may hold more of them.
        arguments = ["--proto_path==index"]
        for root, spelling in spelled.items():
            arguments.append(f"--proto_path={os.fsdecode(root.prefix.encode())}={spelling}")
        arguments += ["--include_imports", "--include_source_info", "--descriptor_set_out=out"]
        if known := FileDescriptorSet(file=compiled).SerializePartialToString():
            (work / "in").write_bytes(known)
            arguments.append("--descriptor_set_in=in")
        (work / "arguments").write_bytes(os.fsencode("\n".join([*arguments, _INDEX])))

        run = subprocess.run(
            [sys.executable, "-X", "utf8", "-c", _PROGRAM, "@arguments"],
            cwd=work,
            env=os.environ | {"GRPC_PYTHON_DISABLE_DYNAMIC_STUBS": "1"},  # halves its start
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if run.returncode == 0:
            files = FileDescriptorSet.FromString((work / "out").read_bytes()).file
            return Compiled([file for file in files if file.name != _INDEX], ())

    output = os.fsdecode(run.stderr)
    if failure := re.search(r"^out: (.+)", output, re.MULTILINE):
        raise OrbuilderError(f"protoc cannot write in {work.parent}: {failure[1].strip()}")
    errors = list(_errors(output, folders))
    if run.returncode != 1 or not errors or "Traceback (most recent call last)" in output:
        last = output.strip().rpartition("\n")[2]
        raise OrbuilderError(f"protoc failed with status {run.returncode}: {last}")
    return Compiled((), errors)


def _index(names: Iterable[str]) -> str:
    # Only a lite file may import lite files.
    lines = ['syntax = "proto2";', "option optimize_for = LITE_RUNTIME;"]
    for name in dict.fromkeys(names):
        escaped = "".join(f"\\{byte:03o}" for byte in name.encode())
        lines.append(f'import "{escaped}";')
    return "\n".join(lines)


def _spell(root: Root, stand_in: Path) -> str:
    """A root as protoc can take it.

    That is a copy, if protoc must see only some of its files, or a link, if its path has one of
    protoc's separators.
    """
    if root.only is not None:
        stand_in.mkdir()
        for file in root.only:
            copy = stand_in / file.relative_to(root.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    elif {os.pathsep, "\n", "\r"}.intersection(str(root.folder)):
        stand_in.symlink_to(root.folder, target_is_directory=True)
    else:
        return root.folder.as_posix()
    return stand_in.name


def _errors(output: str, folders: Mapping[str, Path]) -> Iterator[Problem]:
    """protoc's errors, without its warnings, its log, or what it says of the index."""
    prefixes = {spelling.rstrip("/") + "/": root for spelling, root in folders.items()}
    for line in output.split("\n"):
        if _LOG_LINE.match(line):
            continue
        # The root is set aside first, as its path may hold anything.
        prefix = max((each for each in prefixes if line.startswith(each)), key=len, default="")
        rest = line.removeprefix(prefix).rstrip()
        match = _POSITIONED.fullmatch(rest) or _UNPOSITIONED.fullmatch(rest)
        if not match or match["file"].endswith(_INDEX) or match["text"].startswith("warning: "):
            continue
        found = match.groupdict()
        yield Problem(
            str(prefixes[prefix] / found["file"]) if prefix else found["file"],
            int(found.get("line", 1)),
            int(found.get("column", 1)),
            os.fsencode(found["text"]).decode(errors="replace"),
        )
