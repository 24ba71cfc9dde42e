"""Take descriptors from installed `_pb2` and proto-plus modules."""

import base64
import json
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ...descriptors.load import GivenFile
from ...errors import OrbuilderError, UsageError
from ...libraries import distribution_of, how_to_install, pb2_module
from ..disk.files import resolved


@dataclass(frozen=True)
class Installed:
    """What some modules hold."""

    files: Mapping[str, GivenFile] = field(default_factory=dict)
    """Their files and all that those import, but for the well-known types."""
    held: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The names of each module's own files."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """The error from each module that failed to import, which is empty if it is not installed."""


def read_modules(modules: Collection[str], out: Path | None) -> Installed:
    """The files of the modules that `--module` names, which may import the package in `out`."""
    installed = _read(modules, str(resolved(out)) if out else None)
    mistakes = []
    for module in modules:
        if module not in installed.failures:
            if not installed.files.keys() & installed.held[module]:
                mistakes.append(
                    f"--module {module}: it has no messages other than the well-known types. Name "
                    "a _pb2 or proto-plus module, or a package that has some."
                )
        elif failure := installed.failures[module]:
            raise OrbuilderError(f"--module {module}: importing it failed with {failure}")
        else:
            mistakes.append(
                f"--module {module}: no such module. Give the name that Python imports, and "
                f"install its package for {sys.executable}."
            )
    if mistakes:
        raise UsageError("\n".join(mistakes))
    return installed


def read_library_files(names: Collection[str]) -> tuple[Mapping[str, GivenFile], dict[str, str]]:
    """Files from their `_pb2` modules, with their imports, and advice on each that is not there."""
    installed = _read({pb2_module(name) for name in names})
    absent = (name for name in names if name not in installed.files)
    return installed.files, {name: _advice(name, installed) for name in absent}


def _advice(name: str, installed: Installed) -> str:
    module, distribution = pb2_module(name), distribution_of(name)
    if failure := installed.failures.get(module):
        return f"Importing {module} failed with {failure}"
    if held := installed.held.get(module):
        return f'The installed {module} calls its file "{min(held)}". Import it by that name.'
    if distribution:
        return f"It comes with a package: {how_to_install(distribution)}"
    return f"It is under a --pb2 prefix, so install the package that has the module {module}."


def _read(modules: Collection[str], out: str | None = None) -> Installed:
    if not modules:
        return Installed()
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as temporary:
        request, answer = Path(temporary, "request"), Path(temporary, "answer")
        asked = {"modules": sorted(modules), "path": list(map(str, sys.path)), "out": out}
        request.write_text(json.dumps(asked), encoding="ascii")
        run = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.module_reader", request, answer],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if run.returncode or not answer.exists():
            last = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise OrbuilderError(
                f"Importing {', '.join(sorted(modules))} ended Python with status "
                f"{run.returncode}. {last}".strip()
            )
        found = json.loads(answer.read_bytes())
    protos = (FileDescriptorProto.FromString(base64.b64decode(f)) for f in found["files"].values())
    files = {proto.name: GivenFile(proto) for proto in protos}
    return Installed(files, found["held"], found["failures"])
