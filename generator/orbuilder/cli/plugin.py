"""`protoc-gen-orbuilder`, the plugin for protoc and buf."""

import sys
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.message import DecodeError

from ..compiler import pipeline
from ..compiler.descriptors.load import load_schema
from ..compiler.descriptors.origins import PLUGIN, Origins
from ..compiler.errors import OrbuilderError, UsageError
from ..compiler.model.build import files_to_generate
from ..compiler.options import Options
from ..compiler.python.package import ANY_TYPES, EXTENSIONS
from . import console
from .settings import DECLARATIONS, OPTION_KEYS, suggestion
from .values import Form

_USAGE = """\
protoc-gen-orbuilder is a plugin, which protoc or buf runs for you:
  protoc -I protos --orbuilder_out=generated --orbuilder_opt=grpc,naming=java FILE...
To generate without either, use `orbuilder generate`."""


def main(argv: Sequence[str] | None = None) -> int:
    """Answer the request on standard input. Failures travel in the response."""
    words = list(sys.argv[1:] if argv is None else argv)
    if words == ["--version"]:
        console.say(f"protoc-gen-orbuilder {console.version()}")
        return 0
    if words in (["-h"], ["--help"]):
        console.say(_USAGE)
        return 0
    if words or sys.stdin.isatty():
        console.warn([_USAGE])
        return 2
    try:
        request = CodeGeneratorRequest.FromString(sys.stdin.buffer.read())
    except DecodeError:
        console.warn(["Standard input is not a CodeGeneratorRequest.", _USAGE])
        return 2
    sys.stdout.buffer.write(respond(request).SerializePartialToString())
    return 0


def respond(request: CodeGeneratorRequest) -> CodeGeneratorResponse:
    """The generated files, or the error that stopped them."""
    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
        | CodeGeneratorResponse.FEATURE_SUPPORTS_EDITIONS,
        minimum_edition=descriptor_pb2.EDITION_PROTO2,
        maximum_edition=_newest_edition(),
    )
    try:
        files = _generate(request)
    except OrbuilderError as error:
        response.error = str(error)
    else:
        for path in sorted(files):
            if path in (ANY_TYPES, EXTENSIONS):
                _add_index(response, path, files[path], not request.HasField("compiler_version"))
            else:
                response.file.add(name=path, content=files[path])
    return response


def _add_index(response: CodeGeneratorResponse, path: str, text: str, is_buf: bool) -> None:
    """Send an index empty, and its items as an insertion.

    By default buf runs a plugin once for each folder. It keeps one run's copy of a file, but makes
    the insertions of all, so no folder's extensions or messages go missing.
    """
    lines = text.splitlines(keepends=True)
    items = [line for line in lines if line.startswith('    "')]
    empty = "".join(line for line in lines if not line.startswith('    "'))
    # buf drops the last line end of a file that it inserts into.
    response.file.add(name=path, content=f"{empty}\n" if is_buf and items else empty)
    if items:
        inserted = textwrap.dedent("".join(items))
        response.file.add(name=path, insertion_point="modules", content=inserted)


def _newest_edition() -> int:
    """2026 if the installed protobuf loads it. Some versions know its number and still refuse."""
    try:
        edition = descriptor_pb2.Edition.Value("EDITION_2026")
        probe = descriptor_pb2.FileDescriptorProto(name="a", syntax="editions", edition=edition)
        descriptor_pool.DescriptorPool().AddSerializedFile(probe.SerializeToString())
    except (TypeError, ValueError):
        return descriptor_pb2.EDITION_2024
    return probe.edition


def _generate(request: CodeGeneratorRequest) -> Mapping[str, str]:
    # Only the second list has source-retention options, which can mark a field as secret.
    files = {file.name: file for file in (*request.proto_file, *request.source_file_descriptors)}
    options, schema = _read_options(request.parameter), load_schema(files.values())
    asked = list(request.file_to_generate)
    # Files that are imported only for options are generated unasked, as the command does.
    imported = set(asked)
    for name in reversed(list(schema.files)):  # each comes before the files that it imports
        if name in imported:
            imported.update(schema.files[name].proto.dependency)
    unasked = imported.intersection(files_to_generate(schema, options)).difference(asked)
    # buf's `include_imports` skips protobuf's own files, such as go_features.proto.
    if left_out := sorted(name for name in unasked if not name.startswith("google/protobuf/")):
        raise OrbuilderError(_explain_left_out(left_out))
    origins = Origins({PLUGIN: asked})
    return pipeline.generate(schema, origins, options, console).files


def _explain_left_out(names: Sequence[str]) -> str:
    folder, slash, _ = names[0].rpartition("/")
    return "\n".join(
        [
            "these imported files are not being generated, so the output would not import:",
            *(f"  {name}" for name in names),
            "With protoc, add them to the command line. With buf, set `strategy: all` and "
            "`include_imports: true` for this plugin. If another package has them already, pass "
            f"the option extern={folder + slash or names[0]}=PACKAGE.",
        ]
    )


def _read_options(parameter: str) -> Options:
    """Read text such as `grpc,naming=java,extern=google/api/=common`."""
    given: dict[str, Any] = {}
    for item in filter(None, map(str.strip, parameter.split(","))):
        key, equals, value = item.partition("=")
        if key not in DECLARATIONS:
            raise UsageError(f"`{key}` is not an option. {suggestion(key, OPTION_KEYS)}")
        declaration = DECLARATIONS[key]
        if key not in OPTION_KEYS:
            flag = declaration.flags[-1] if declaration.flags else declaration.metavar
            raise UsageError(
                f"`{key}` needs the output folder or the sources, which a plugin cannot see. "
                f"Use `orbuilder generate {flag}`."
            )
        if declaration.kind.form is Form.SWITCH:
            if equals and value not in ("true", "false"):
                raise UsageError(f"option `{key}` must be true or false, not {value!r}.")
            given[key] = value != "false"
        elif declaration.kind.form is Form.REPEATED:
            given.setdefault(key, []).append(value)
        else:
            given[key] = value
    return Options(
        **{
            key: DECLARATIONS[key].kind.read(value, Path(), f"option `{key}`")
            for key, value in given.items()
        }
    )
