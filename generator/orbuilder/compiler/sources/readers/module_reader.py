"""A program that imports installed modules and writes out the descriptors that they hold.

It runs in a process of its own, so that nothing it imports can enter the generator's default pool,
print to its output or end it. Its arguments are the JSON files of a request and of the answer.
"""

import base64
import importlib.util
import json
import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool

from ...descriptors import proto_plus
from ...descriptors.well_known import WELL_KNOWN_FILES

_PROTO_PLUS_SOURCE = re.compile(rb"^class \w+\(\s*proto\.(?:Message|Enum)\b", re.MULTILINE)


def read(names: Iterable[str], out: str | None) -> dict[str, Any]:
    """The files that each module holds or why it failed, and those files with their imports."""
    held: dict[str, list[FileDescriptor]] = {}
    failures = {}
    for name in names:
        try:
            held[name] = _files_of(_import(name, out), out)
        except (Exception, SystemExit) as error:
            absent = error.name if isinstance(error, ModuleNotFoundError) else None
            is_absent = f"{name}.".startswith(f"{absent}.")
            failures[name] = "" if is_absent else f"{type(error).__name__}: {error}"

    files = {}
    from_protoc = set(map(_pb2_file, list(sys.modules.values())))
    pending = [file for found in held.values() for file in found]
    for file in pending:
        if file.name not in files and file.name not in WELL_KNOWN_FILES:
            proto = FileDescriptorProto.FromString(file.serialized_pb)
            pending += file.dependencies if file in from_protoc else proto_plus.repair(proto, file)
            files[file.name] = base64.b64encode(proto.SerializePartialToString()).decode()
    names_held = {name: sorted({file.name for file in found}) for name, found in held.items()}
    return {"held": names_held, "failures": failures, "files": files}


def _import(name: str, out: str | None) -> ModuleType:
    """Import a module. A package that fails for want of the output is left empty, and searched."""
    if parent := name.rpartition(".")[0]:
        _import(parent, out)
    try:
        return importlib.import_module(name)
    except ImportError as error:
        spec = importlib.util.find_spec(name)
        paths = (Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__))
        is_named = out and Path(out).name in re.split(r"[^\w/]", str(error))
        is_cycle = is_named or (out and any(path.resolve().is_relative_to(out) for path in paths))
        if not (is_cycle and spec and spec.submodule_search_locations):
            raise
        return sys.modules.setdefault(name, importlib.util.module_from_spec(spec))


def _files_of(module: ModuleType, out: str | None) -> list[FileDescriptor]:
    """A module's own file, or those of the classes that it exports and of its submodules."""
    if file := _pb2_file(module):
        return [file]
    if module.__name__ == "protovalidate":
        return [_rules_file(module)]
    files = _exported_files(module)
    for name in _schema_modules(module):
        files += _files_of(_import(name, out), out)
    # google.cloud.pubsub_v1 has only clients, and exports the messages from its `types`.
    if not files and isinstance(types := vars(module).get("types"), ModuleType):
        files = _exported_files(types)
    return files


def _rules_file(protovalidate: ModuleType) -> FileDescriptor:
    """buf/validate/validate.proto, which protovalidate 2 has as a descriptor of protobuf-py."""
    pool, file = DescriptorPool(), protovalidate.ViolationPb.desc().file
    for imported in file.dependencies:  # well-known files, which import nothing
        pool.AddSerializedFile(imported.proto.to_binary())
    rules: FileDescriptor = pool.AddSerializedFile(file.proto.to_binary())
    return rules


def _schema_modules(package: ModuleType) -> Iterator[str]:
    """The `_pb2` and proto-plus modules below a package. No other is imported to find out."""
    for top in vars(package).get("__path__", ()):
        for path in sorted(Path(top).rglob("*.py")):
            parts = path.relative_to(top).with_suffix("").parts
            if not all(map(str.isidentifier, parts)) or path.stem.startswith("__"):
                continue
            text = path.read_bytes()
            is_pb2 = path.stem.endswith("_pb2") and b"DESCRIPTOR" in text
            if is_pb2 or _PROTO_PLUS_SOURCE.search(text):
                yield ".".join((package.__name__, *parts))


def _pb2_file(module: object) -> FileDescriptor | None:
    found = getattr(module, "__dict__", {}).get("DESCRIPTOR")
    return found if isinstance(found, FileDescriptor) else None


def _exported_files(module: ModuleType) -> list[FileDescriptor]:
    values = [*vars(module).values()]
    values += (getattr(module, name, None) for name in vars(module).get("__all__", ()))
    return [file for value in values if isinstance(value, type) and (file := _file_of(value))]


def _file_of(cls: type) -> FileDescriptor | None:
    """The file of a `_pb2` message class, or of a proto-plus message or enum."""
    inner = getattr(vars(cls).get("_meta"), "pb", cls)
    file = getattr(getattr(inner, "DESCRIPTOR", inner), "file", None)
    return file if isinstance(file, FileDescriptor) else None


def main(request: str, answer: str) -> None:
    """Read the modules that one file names, from the search path that it gives."""
    asked = json.loads(Path(request).read_bytes())
    sys.path[:] = asked["path"]
    Path(answer).write_text(json.dumps(read(asked["modules"], asked["out"])), encoding="ascii")
    os._exit(0)  # A library may have started threads that never end.


if __name__ == "__main__":
    main(*sys.argv[1:])
