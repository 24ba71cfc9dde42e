"""A run's settings: `[tool.orbuilder]` in pyproject.toml, overridden by flags."""

import argparse
import dataclasses
import difflib
import keyword
import os
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..compiler.errors import UsageError
from ..compiler.options import Naming, Options


@dataclass(frozen=True)
class Settings:
    """Each field is a key of `[tool.orbuilder]` and the `dest` of a flag."""

    sources: tuple[Path, ...] = ()
    include: tuple[Path, ...] = ()
    out: Path | None = None
    naming: Naming = Naming.PYTHON
    grpc: bool = False
    standalone: bool = False
    extern: Mapping[str, str] = field(default_factory=dict)
    mypy: bool = False
    clean: bool = False
    check: bool = False
    watch: bool = False

    @property
    def options(self) -> Options:
        return Options(self.naming, self.grpc, self.standalone, self.extern)


def load_settings(arguments: argparse.Namespace) -> Settings:
    """The settings for a command that reads schemas. A flag that was not given is None."""
    flags = {
        key: _READERS[key](value, Path(), "SOURCE" if key == "sources" else f"--{key}")
        for key, value in vars(arguments).items()
        if key in _READERS and value not in (None, [])
    }
    project = _project_settings()
    settings = dataclasses.replace(project, **flags)
    if "sources" in flags and not settings.include:
        settings = dataclasses.replace(settings, include=_roots_of(settings.sources, project))
    if not settings.sources:
        raise UsageError(
            "no sources. Name a .proto file, a folder or a descriptor set, as in "
            f"`orbuilder {arguments.command} protos --out DIR`, or set `sources` under "
            "[tool.orbuilder] in pyproject.toml."
        )
    return settings


def _roots_of(sources: Collection[Path], project: Settings) -> tuple[Path, ...]:
    """The project's source folders, if they hold all these: a file keeps its name in any run."""
    roots = tuple(folder for folder in project.sources if folder.is_dir())
    above = [root.resolve() for root in roots]
    inside = all(any(map(source.resolve().is_relative_to, above)) for source in sources)
    return roots if inside else ()


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence for someone who wrote `word` and meant one of `known`."""
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(sorted(known))}."


def read_naming(value: object, name: str) -> Naming:
    try:
        return Naming(value)
    except ValueError:
        raise _wrong(name, '"python" or "java"', value) from None


def read_extern(value: object, name: str) -> dict[str, str]:
    """From a table, or from a list of `PREFIX=PACKAGE`."""
    if isinstance(value, dict):
        pairs = list(value.items())
    elif isinstance(value, list):
        pairs = [str(item).rpartition("=")[::2] for item in value]
        for item, (prefix, _) in zip(value, pairs, strict=True):
            if not prefix:
                raise _wrong(name, "PREFIX=PACKAGE, such as google/api/=common.protos", item)
    else:
        raise _wrong(name, 'a table, such as { "google/api/" = "common.protos" }', value)

    extern: dict[str, str] = {}
    for prefix, package in pairs:
        if "\\" in prefix or not {"", ".", ".."}.isdisjoint(prefix.removesuffix("/").split("/")):
            raise _wrong(name, "given a prefix as imports spell it, such as google/api/", prefix)
        if not isinstance(package, str) or not _is_dotted_name(package):
            raise _wrong(name, "given a package as Python imports it, such as a.b", package)
        known = extern.setdefault(prefix.removesuffix("/"), package)
        if known != package:
            raise UsageError(f"{name} sends {prefix} to both {known} and {package}. Keep one.")
    return extern


def _is_dotted_name(text: str) -> bool:
    return all(name.isidentifier() and not keyword.iskeyword(name) for name in text.split("."))


def _read_path(value: object, base: Path, name: str) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise _wrong(name, "a path", value)
    try:
        os.fsencode(value)
    except UnicodeEncodeError:
        raise UsageError(
            f"{name} has characters that this locale cannot put in a path. Set PYTHONUTF8=1."
        ) from None
    return base / value


def _read_paths(value: object, base: Path, name: str) -> tuple[Path, ...]:
    if not isinstance(value, list):
        raise _wrong(name, 'a list of paths, such as ["protos"]', value)
    return tuple(_read_path(item, base, f"{name} entry") for item in value)


def _read_switch(value: object, _base: Path, name: str) -> bool:
    if not isinstance(value, bool):
        raise _wrong(name, "true or false, without quotes", value)
    return value


def _wrong(name: str, expected: str, value: object) -> UsageError:
    return UsageError(f"{name} must be {expected}, not {value!r}.")


# From a raw value, the folder that paths start from, and what an error should call the setting.
_READERS: Mapping[str, Callable[[object, Path, str], Any]] = {
    "sources": _read_paths,
    "include": _read_paths,
    "out": _read_path,
    "naming": lambda value, _base, name: read_naming(value, name),
    "grpc": _read_switch,
    "standalone": _read_switch,
    "extern": lambda value, _base, name: read_extern(value, name),
    "mypy": _read_switch,
    "clean": _read_switch,
    "check": _read_switch,
    "watch": _read_switch,
}


def _project_settings() -> Settings:
    """From the nearest pyproject.toml that has the table, looking upwards from here."""
    for steps in range(len(Path.cwd().parts)):
        file = Path(*[".."] * steps, "pyproject.toml")
        table = _read_table(file) if file.is_file() else None
        if table is not None:
            return _from_table(table, file)
    return Settings()


def _read_table(file: Path) -> object:
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8, which TOML requires. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file} is not valid TOML: {error}") from None
    return tools.get("orbuilder") if isinstance(tools, dict) else None


def _from_table(table: object, file: Path) -> Settings:
    if not isinstance(table, dict):
        raise _wrong(f"{file}: tool.orbuilder", "a table", table)
    values = {}
    errors = []
    for key, value in table.items():
        name = f"{file}: `{key}` in [tool.orbuilder]"
        if key not in _READERS:
            errors.append(f"{name} is not a setting. {suggestion(key, _READERS)}")
            continue
        try:
            values[key] = _READERS[key](value, file.parent, name)
        except UsageError as error:
            errors.append(str(error))
    if errors:
        raise UsageError("\n".join(errors))
    return Settings(**values)
