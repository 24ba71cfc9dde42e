"""A run's settings: `[tool.orbuilder]` in pyproject.toml, overridden by flags.

Each field of `Settings` is the one declaration of a setting. Its key in the table, its flag, its
help and its option in the plugin all come from there.
"""

import argparse
import copy
import dataclasses
import difflib
import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..compiler.errors import SchemaError, UsageError
from ..compiler.options import Naming, Options
from ..compiler.sources.disk.files import resolved
from ..compiler.sources.disk.roots import Root
from ..compiler.sources.layout.buf import config_files_above
from . import values

if TYPE_CHECKING:
    from ..compiler.sources.load import Loaded

_T = TypeVar("_T")

_MOST_CAUSES = 20

_NAMES_CODE = ("generate", "docs")
_READS_SCHEMAS = ("generate", "docs", "convert")


@dataclass(frozen=True)
class Declaration:
    """All that the commands and the plugin know about one setting."""

    kind: values.Kind[Any]
    flags: tuple[str, ...]
    """Its spellings on the command line, the long one last. The positional setting has none."""
    metavar: str | None
    help: str
    commands: tuple[str, ...]
    """The commands that have its flag."""


def _setting(
    kind: values.Kind[_T],
    *flags: str,
    metavar: str | None = None,
    help: str,
    commands: tuple[str, ...] = ("generate",),
) -> _T:
    """Declare a field of `Settings`, and the commands that have its flag."""
    return dataclasses.field(
        default_factory=lambda: copy.copy(kind.default),
        metadata={"declaration": Declaration(kind, flags, metavar, help, commands)},
    )


@dataclass(frozen=True)
class Settings:
    """The settings by their keys. Those that `Options` has too are also the plugin's options."""

    sources: tuple[Path, ...] = _setting(
        values.PATHS,
        metavar="SOURCE",
        help="a .proto file, a folder of them, or a binary FileDescriptorSet",
        commands=_READS_SCHEMAS,
    )
    out: Path | None = _setting(
        values.PATH, "-o", "--out", metavar="DIR", help="the package to write"
    )
    include: tuple[Path | Root, ...] = _setting(
        values.INCLUDES,
        "-I",
        "--include",
        metavar="[PREFIX=]DIR",
        help="a folder that imports start from, whose files are named PREFIX/... "
        "(default: inferred from SOURCE)",
        commands=_READS_SCHEMAS,
    )
    exclude: tuple[str, ...] = _setting(
        values.PATTERNS,
        "--exclude",
        metavar="GLOB",
        help="leave out the files and folders that match, from SOURCE down",
        commands=_READS_SCHEMAS,
    )
    modules: tuple[str, ...] = _setting(
        values.DOTTED_NAMES,
        "--module",
        metavar="NAME",
        help="take schemas from an installed _pb2 or proto-plus module, or a package of them",
        commands=_READS_SCHEMAS,
    )
    naming: Naming = _setting(
        values.NAMING,
        "--naming",
        help="the spelling of methods: get_user_id or getUserId (default: python)",
        commands=_NAMES_CODE,
    )
    grpc: bool = _setting(values.SWITCH, "--grpc", help="also generate gRPC clients and servicers")
    standalone: bool = _setting(
        values.SWITCH,
        "--standalone",
        help="copy the runtime in, so that the output needs only protobuf",
    )
    extern: Mapping[str, str] = _setting(
        values.EXTERN,
        "--extern",
        metavar="PREFIX=PACKAGE",
        help="the files under PREFIX are imported from PACKAGE, which has them already",
        commands=_NAMES_CODE,
    )
    pb2: tuple[str, ...] = _setting(
        values.PREFIXES,
        "--pb2",
        metavar="PREFIX",
        help="the files under PREFIX belong to installed _pb2 modules",
        commands=_READS_SCHEMAS,
    )
    isolated: bool = _setting(
        values.SWITCH,
        "--isolated",
        help="keep the descriptors in a pool of their own, so that they clash with nothing",
    )
    mypy: bool = _setting(values.SWITCH, "--mypy", help="then check the output with mypy --strict")
    clean: bool = _setting(
        values.SWITCH, "--clean", help="also remove the generated files that this run did not make"
    )
    check: bool = _setting(
        values.SWITCH,
        "--check",
        help="write nothing; list what would change, and exit 1 if anything",
    )
    watch: bool = _setting(
        values.SWITCH, "--watch", help="generate again whenever a source changes"
    )
    verbose: bool = _setting(
        values.SWITCH,
        "--verbose",
        help=f"report every cause of errors in the schemas, not only the first {_MOST_CAUSES}",
        commands=_READS_SCHEMAS,
    )
    project_folders: tuple[Path, ...] = dataclasses.field(default=(), compare=False)
    """Not a setting: the project's source folders, when the command names sources inside them."""

    @property
    def options(self) -> Options:
        """The settings that shape generated code."""
        return Options(**{key: getattr(self, key) for key in OPTION_KEYS})

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the user named, and buf's settings for them."""
        folders = [each.folder if isinstance(each, Root) else each for each in self.include]
        buf_files = (file for source in self.sources for file in config_files_above(source))
        return [*self.sources, *folders, *self.project_folders, *filter(os.path.isfile, buf_files)]

    def load_sources(self) -> "Loaded":
        """Read the schemas. This imports protobuf, which `--help` must not wait for."""
        from ..compiler.sources.load import load_sources

        try:
            return load_sources(
                self.sources,
                self.include,
                exclude=self.exclude,
                modules=self.modules,
                pb2=self.pb2,
                project_folders=self.project_folders,
            )
        except SchemaError as error:
            most = None if self.verbose else _MOST_CAUSES
            raise SchemaError(error.problems, most_causes=most) from None


DECLARATIONS: Mapping[str, Declaration] = {
    field.name: field.metadata["declaration"]
    for field in dataclasses.fields(Settings)
    if field.metadata
}
OPTION_KEYS = tuple(
    field.name for field in dataclasses.fields(Options) if field.name in DECLARATIONS
)


def declarations_for(command: str) -> dict[str, Declaration]:
    """The settings for which a command has flags."""
    return {key: each for key, each in DECLARATIONS.items() if command in each.commands}


def read_settings(arguments: argparse.Namespace) -> Settings:
    """The project's settings, with those replaced that the command line gives."""
    flags = {
        key: each.kind.read(value, Path(), each.flags[-1] if each.flags else "SOURCE")
        for key, each in declarations_for(arguments.command).items()
        if (value := getattr(arguments, key)) not in (None, [])
    }
    project = _project_settings()
    settings = dataclasses.replace(project, **flags)
    if "sources" in flags and not settings.include:
        folders = _folders_holding(settings.sources, project)
        settings = dataclasses.replace(settings, project_folders=folders)
    return settings


def load_settings(arguments: argparse.Namespace) -> Settings:
    """`read_settings`, but raises `UsageError` if they name no schemas."""
    settings = read_settings(arguments)
    if not settings.sources and not settings.modules:
        raise UsageError(
            "no sources. Name a .proto file, a folder or a descriptor set, as in "
            f"`orbuilder {arguments.command} protos --out DIR`, or set `sources` under "
            "[tool.orbuilder] in pyproject.toml."
        )
    return settings


def _folders_holding(sources: Collection[Path], project: Settings) -> tuple[Path, ...]:
    """The project's source folders, if they hold all these: a file keeps its name in any run."""
    roots = tuple(folder for folder in project.sources if folder.is_dir())
    above = [resolved(root) for root in roots]
    inside = all(any(map(resolved(source).is_relative_to, above)) for source in sources)
    return roots if inside else ()


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence for someone who wrote `word` and meant one of `known`."""
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(sorted(known))}."


def _project_settings() -> Settings:
    """From the nearest pyproject.toml that has the table, looking upwards from here."""
    for steps in range(len(Path.cwd().parts)):
        file = Path(*[".."] * steps, "pyproject.toml")
        if file.is_file() and (settings := settings_in(file)) is not None:
            return settings
    return Settings()


def settings_in(file: Path) -> Settings | None:
    """The settings of a pyproject.toml, or `None` if it has no `[tool.orbuilder]`."""
    table = _read_table(file)
    return None if table is None else _from_table(table, file)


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
        raise values.wrong_value(f"{file}: tool.orbuilder", "a table", table)
    found = {}
    errors = []
    for key, value in table.items():
        name = f"{file}: `{key}` in [tool.orbuilder]"
        if key not in DECLARATIONS:
            errors.append(f"{name} is not a setting. {suggestion(key, DECLARATIONS)}")
            continue
        try:
            found[key] = DECLARATIONS[key].kind.read(value, file.parent, name)
        except UsageError as error:
            errors.append(str(error))
    if errors:
        raise UsageError("\n".join(errors))
    return Settings(**found)
