"""The arguments that every command shares."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

from ..compiler.options import Naming

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int],
    *,
    summary: str,
    out: str,
    epilog: str,
) -> argparse.ArgumentParser:
    """Add a command that takes SOURCE, `--out`, `-I` and `--naming`. `out` describes `--out`."""
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        usage="%(prog)s SOURCE... --out DIR [-I DIR]... [options]",
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run, parser=parser)
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="a .proto file, a folder of them, or a binary FileDescriptorSet",
    )
    parser.add_argument("-o", "--out", metavar="DIR", help=out)
    parser.add_argument(
        "-I",
        "--include",
        action="append",
        metavar="DIR",
        help="a folder that imports start from; may be repeated (default: inferred from SOURCE)",
    )
    parser.add_argument(
        "--naming",
        choices=[naming.value for naming in Naming],
        help="the spelling of methods: get_user_id or getUserId (default: python)",
    )
    return parser


def add_switch(parser: argparse.ArgumentParser, name: str, text: str) -> None:
    """Add `--NAME` and `--no-NAME`. With neither, pyproject.toml decides."""
    parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=text)
