"""The kinds of value that a setting can have, and how each is read and checked.

A reader takes the value as TOML, argparse or a plugin's parameter gave it, the folder that paths
start from, and the name by which an error should call the setting.
"""

import enum
import keyword
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from ..compiler.errors import UsageError
from ..compiler.options import Naming
from ..compiler.sources.disk.roots import Root, is_importable, is_prefix

_T = TypeVar("_T")


class Form(enum.Enum):
    """How a flag or a plugin's option is given."""

    SWITCH = enum.auto()
    SINGLE = enum.auto()
    REPEATED = enum.auto()


@dataclass(frozen=True)
class Kind(Generic[_T]):
    """A type of setting: its form on a command line, its reader, and its value when not given."""

    form: Form
    read: Callable[[object, Path, str], _T]
    default: _T
    choices: tuple[str, ...] | None = None


def wrong_value(name: str, expected: str, value: object) -> UsageError:
    """The error for a setting whose value is not what was expected."""
    return UsageError(f"{name} must be {expected}, not {value!r}.")


def list_of(read_item: Callable[[object, Path, str], _T], description: str) -> Kind[tuple[_T, ...]]:
    """The kind of a repeated flag. `description` completes the words "must be a list of"."""

    def read(value: object, base: Path, name: str) -> tuple[_T, ...]:
        if not isinstance(value, list):
            raise wrong_value(name, f"a list of {description}", value)
        return tuple(read_item(item, base, f"{name} entry") for item in value)

    return Kind(Form.REPEATED, read, ())


def _read_switch(value: object, _base: Path, name: str) -> bool:
    if not isinstance(value, bool):
        raise wrong_value(name, "true or false, without quotes", value)
    return value


def _read_naming(value: object, _base: Path, name: str) -> Naming:
    try:
        return Naming(value)
    except ValueError:
        raise wrong_value(name, '"python" or "java"', value) from None


def _read_path(value: object, base: Path, name: str) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise wrong_value(name, "a path", value)
    try:
        os.fsencode(value)
    except UnicodeEncodeError:
        raise UsageError(
            f"{name} has characters that this locale cannot put in a path. Set PYTHONUTF8=1."
        ) from None
    return base / value


def _read_include(value: object, base: Path, name: str) -> Path | Root:
    """Read `DIR` or `PREFIX=DIR`. A folder that exists may have `=` in its name."""
    whole = _read_path(value, base, name)
    prefix, equals, folder = str(value).partition("=")
    if not equals or os.path.isdir(whole):
        return whole
    prefix = os.fsencode(prefix.removesuffix("/")).decode(errors="replace")
    if not folder or (prefix and not is_prefix(prefix)):
        raise wrong_value(name, "a folder or PREFIX=DIR, such as example.com/api=protos", value)
    return Root(base / folder, prefix)


def _read_pattern(value: object, _base: Path, name: str) -> str:
    """A glob, without the `./` before it or the slash after it."""
    pattern = value.replace(os.sep, "/") if isinstance(value, str) else ""
    pattern = pattern.removeprefix("./").rstrip("/")
    if not pattern:
        raise wrong_value(name, "a pattern, such as drafts or *_test.proto", value)
    return pattern


def _read_prefix(value: object, _base: Path, name: str) -> str:
    """The start of some files' names in protobuf, without its last slash."""
    prefix = value.removesuffix("/") if isinstance(value, str) else ""
    if not is_importable(prefix):
        raise wrong_value(name, "given a prefix as imports spell it, such as google/api/", value)
    return prefix


def _read_dotted_name(value: object, _base: Path, name: str) -> str:
    if isinstance(value, str) and all(
        part.isidentifier() and not keyword.iskeyword(part) for part in value.split(".")
    ):
        return value
    raise wrong_value(name, "given a name as Python imports it, such as a.b", value)


def _read_extern(value: object, base: Path, name: str) -> dict[str, str]:
    """Read a table from prefix to package, or a list of `PREFIX=PACKAGE`."""
    if isinstance(value, dict):
        pairs = list(value.items())
    elif isinstance(value, list):
        pairs = [str(item).rpartition("=")[::2] for item in value]
        for item, (prefix, _) in zip(value, pairs, strict=True):
            if not prefix:
                raise wrong_value(name, "PREFIX=PACKAGE, such as google/api/=common.protos", item)
    else:
        raise wrong_value(name, 'a table, such as { "google/api/" = "common.protos" }', value)

    extern: dict[str, str] = {}
    for prefix, package in pairs:
        key = _read_prefix(prefix, base, name)
        known = extern.setdefault(key, _read_dotted_name(package, base, name))
        if known != package:
            raise UsageError(f"{name} sends {prefix} to both {known} and {package}. Keep one.")
    return extern


SWITCH = Kind(Form.SWITCH, _read_switch, False)
NAMING = Kind(Form.SINGLE, _read_naming, Naming.PYTHON, tuple(each.value for each in Naming))
PATH = Kind[Path | None](Form.SINGLE, _read_path, None)
PATHS = list_of(_read_path, 'paths, such as ["protos"]')
INCLUDES = list_of(_read_include, 'paths, such as ["protos"]')
PATTERNS = list_of(_read_pattern, 'patterns, such as ["drafts"]')
PREFIXES = list_of(_read_prefix, 'prefixes, such as ["google/api/"]')
DOTTED_NAMES = list_of(_read_dotted_name, 'modules, such as ["acme.order_pb2"]')
EXTERN = Kind[dict[str, str]](Form.REPEATED, _read_extern, {})
