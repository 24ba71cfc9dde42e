"""`orbuilder convert`: its arguments, and a run."""

import argparse
import dataclasses
import difflib
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Final

from ..compiler.errors import OrbuilderError, SchemaError, UsageError
from . import console
from .arguments import Commands, add_command
from .settings import Settings, declarations_for, read_settings

_FORMATS: Final = ("binary", "delimited", "json", "jsonl", "text")
_WIRE_FORMATS: Final = ("binary", "delimited")
_SUFFIXES: Final = {
    ".json": "json",
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".txtpb", ".textproto", ".textpb", ".pbtxt"), "text"),
}

_EPILOG = """\
formats:
  binary     one message in the wire format
  delimited  any number of those, each after its length
  json       one message in protobuf's JSON
  jsonl      any number of those, one on each line
  text       the text format, with a comment before each message of a stream

examples:
  orbuilder convert feed.binpb
  orbuilder convert feed.binpb protos --type transit.Feed --to json
  zcat orders.gz | orbuilder convert - protos --type Order --from delimited --to jsonl

The result goes to standard output. The settings of [tool.orbuilder] in pyproject.toml that find
schemas apply, and flags win over them.

exit status: 0 for success, 1 for a failure, 2 for a wrong call
"""


def register(commands: Commands) -> None:
    """Add the command `convert` to the command line."""
    own = argparse.ArgumentParser(add_help=False)
    own.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="the data, or - for standard input"
    )
    own.add_argument(
        "--type",
        metavar="NAME",
        help="the message's full name, or the end of it (default: print the raw fields)",
    )
    own.add_argument(
        "--from",
        dest="from_format",
        choices=_FORMATS,
        metavar="FORMAT",
        help="the format of FILE (default: what its suffix says, or else binary)",
    )
    own.add_argument(
        "--to",
        dest="to_format",
        choices=_FORMATS,
        default="text",
        metavar="FORMAT",
        help="the format to write (default: text)",
    )
    own.add_argument(
        "--ignore-unknown-fields",
        action="store_true",
        help="drop the fields that the schema lacks, which JSON cannot hold",
    )
    add_command(
        commands,
        "convert",
        _run,
        summary="show a file of messages, or write it in another format",
        epilog=_EPILOG,
        usage="%(prog)s FILE [SOURCE...] [--type NAME] [--from FORMAT] [--to FORMAT] [options]",
        parents=[own],
    )


def _run(arguments: argparse.Namespace) -> int:
    from ..runtime.wkt import Empty
    from .records import Conversion

    file, to_format = arguments.file, arguments.to_format
    stated = arguments.from_format or _SUFFIXES.get(Path(file).suffix.lower())
    from_format = stated or "binary"
    if arguments.type is None:
        _check_raw_call(arguments, from_format)
    if to_format in _WIRE_FORMATS and sys.stdout.isatty():
        raise UsageError(f"--to {to_format} is not for a terminal. Add `> FILE` to the command.")
    if file == "-" and sys.stdin.isatty() and from_format in _WIRE_FORMATS:
        raise UsageError("no data. Name a file, or pipe one in.")
    with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source:
        # To a type with no fields, every field is unknown, and so is kept and printed by number.
        cls = Empty if arguments.type is None else _find(arguments.type, _types(arguments))
        conversion = Conversion(
            cls, from_format, to_format, arguments.ignore_unknown_fields, stated is None
        )
        conversion.run(source, "standard input" if file == "-" else file)
    return 0


def _check_raw_call(arguments: argparse.Namespace, from_format: str) -> None:
    """Refuse what means nothing without a type."""
    given = [
        each.flags[-1] if each.flags else "a SOURCE"
        for key, each in declarations_for("convert").items()
        if getattr(arguments, key)
    ]
    if from_format not in _WIRE_FORMATS:
        given.append(f"reading {from_format}")
    if arguments.to_format not in (*_WIRE_FORMATS, "text"):
        given.append(f"--to {arguments.to_format}")
    if arguments.ignore_unknown_fields:
        given.append("--ignore-unknown-fields")
    if given:
        raise UsageError(f"{given[0]} needs the message's type. Pass --type NAME.")


def _settings(arguments: argparse.Namespace) -> Settings:
    """With no sources, the folders of `-I` are searched."""
    settings = read_settings(arguments)
    if settings.sources or settings.modules:
        return settings
    if not settings.include:
        raise UsageError(
            "no schemas. Name a .proto file, a folder or a descriptor set after the data, as in "
            "`orbuilder convert FILE protos --type NAME`, or set `sources` under "
            "[tool.orbuilder] in pyproject.toml."
        )
    folders = (each if isinstance(each, Path) else each.folder for each in settings.include)
    return dataclasses.replace(settings, sources=tuple(folders))


def _types(arguments: argparse.Namespace) -> Mapping[str, Any]:
    from google.protobuf.descriptor_pb2 import FileDescriptorSet

    from ..runtime import load_types

    try:
        loaded = _settings(arguments).load_sources()
    except SchemaError as error:  # its usual report would also write to standard output
        raise OrbuilderError(f"the schemas have errors:\n{error}") from None
    console.warn(loaded.notices)
    files = [file.proto for file in loaded.schema.files.values()]
    return load_types(FileDescriptorSet(file=files).SerializeToString())


def _find(name: str, types: Mapping[str, Any]) -> Any:
    name = name.removeprefix(".")
    found = [name] if name in types else [each for each in types if each.endswith(f".{name}")]
    if len(found) == 1:
        return types[found[0]]
    if found:
        raise UsageError(f"several messages are named {name}: {', '.join(sorted(found))}")
    by_last_part = {each.rpartition(".")[2]: each for each in types}
    close = difflib.get_close_matches(name.rpartition(".")[2], by_last_part, n=1)
    hint = f" Did you mean {by_last_part[close[0]]}?" if close else ""
    raise UsageError(f"the schemas have no message named {name}.{hint}")
