"""The `orbuilder` command."""

import argparse
import contextlib
import io
import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ..compiler.errors import OrbuilderError, UsageError
from . import console, convert, docs, generate
from .settings import suggestion

# Each adds one command, and leaves its heavy imports until that command runs.
_COMMANDS = (generate.register, docs.register, convert.register)

_EPILOG = """\
examples:
  orbuilder generate protos --out generated --mypy
  orbuilder docs protos --out site
  orbuilder convert feed.binpb protos --type Feed --to json
  orbuilder generate --help
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return 0 for success, 1 for a failure or 2 for a wrong call."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(argv)
    except console.OutputError as error:
        # Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), error.descriptor)
        if not isinstance(error.__cause__, BrokenPipeError):  # the reader has gone, as `head` does
            with contextlib.suppress(console.OutputError):
                console.warn([f"orbuilder: error: {error}"])
        return 1


def _run(argv: Sequence[str] | None) -> int:
    try:
        arguments = _parse(argv)
        _require_working_folder()
        status: int = arguments.run(arguments)
    except SystemExit as stop:
        console.flush()
        return int(stop.code or 0)
    except OrbuilderError as error:
        console.report(error)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        console.warn(["orbuilder: interrupted"])
        return 130
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        console.warn([f"orbuilder: error: {place}{error.strerror or error}"])
        return 1
    return status


def _require_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        raise OrbuilderError("the working folder has been deleted. Change to another.") from None


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        console.say(f"orbuilder {console.version()} ({_build()})")
        parser.exit()


def _build() -> str:
    """Whether the JSON converters are compiled. Importing one to find out would load protobuf."""
    folder = Path(__file__).parents[1] / "runtime" / "_formats"
    is_compiled = any((folder / f"from_wire{suffix}").exists() for suffix in EXTENSION_SUFFIXES)
    return "compiled" if is_compiled else "interpreted"


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="orbuilder",
        description="Typed, immutable, Java-style Python classes from .proto schemas.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for register in _COMMANDS:
        register(commands)

    arguments, extra = parser.parse_known_args(argv)
    if arguments.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    # argparse takes only the first run of sources, and leaves those that follow a flag.
    if unknown := [word for word in extra if word.startswith("-")]:
        if unknown[0] in ("--isolated", "--no-isolated"):
            arguments.parser.error(f"{unknown[0]} is not an option. {suggestion('isolated', ())}")
        arguments.parser.error(f"unknown option {unknown[0]}; --help lists the options")
    arguments.sources += extra
    return arguments
