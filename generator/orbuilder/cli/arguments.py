"""Turn the declared settings into the flags of a command."""

import argparse
from collections.abc import Callable, Sequence
from typing import TypeAlias

from .settings import Declaration, declarations_for
from .values import Form

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int],
    *,
    summary: str,
    epilog: str,
    usage: str = "%(prog)s SOURCE... --out DIR [-I DIR]... [options]",
    parents: Sequence[argparse.ArgumentParser] = (),
) -> argparse.ArgumentParser:
    """Add a command, with the arguments of `parents` and then a flag for each of its settings."""
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        usage=usage,
        parents=parents,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run, parser=parser)
    for key, declaration in declarations_for(name).items():
        _add_flag(parser, key, declaration)
    return parser


def _add_flag(parser: argparse.ArgumentParser, key: str, setting: Declaration) -> None:
    """A flag that is not given stays None, so that pyproject.toml decides."""
    flags, metavar, text = setting.flags, setting.metavar, setting.help
    if not flags:
        parser.add_argument(key, nargs="*", metavar=metavar, help=text)
    elif setting.kind.form is Form.SWITCH:
        parser.add_argument(*flags, dest=key, action=argparse.BooleanOptionalAction, help=text)
    elif setting.kind.form is Form.REPEATED:
        text += "; may be repeated"
        parser.add_argument(*flags, dest=key, action="append", metavar=metavar, help=text)
    else:
        choices = setting.kind.choices
        parser.add_argument(*flags, dest=key, choices=choices, metavar=metavar, help=text)
