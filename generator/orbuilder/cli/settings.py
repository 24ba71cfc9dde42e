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
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..compiler.errors import SchemaError, UsageError
from ..compiler.options import Naming, Options
from ..compiler.output.neighbours import is_package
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
    integrations: tuple[str, ...] = _setting(
        values.DOTTED_NAMES,
        "--integration",
        metavar="NAME",
        help="with --standalone, also copy in orbuilder.NAME, such as arrow or testing",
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
        help="read the imports under PREFIX from installed _pb2 modules",
        commands=_READS_SCHEMAS,
    )
    mypy: bool = _setting(values.SWITCH, "--mypy", help="then check the output with mypy --strict")
    clean: bool = _setting(
        values.SWITCH, "--clean", help="also remove the modules that came from other sources"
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
    other_outputs: tuple[Path, ...] = dataclasses.field(default=(), compare=False)
    """Not a setting: the `out` of each of the project's tables, which `extern` may name."""
    project: Path | None = dataclasses.field(default=None, compare=False)
    """Not a setting: the pyproject.toml that names the sources, unless the command line does."""

    @property
    def options(self) -> Options:
        """The settings that shape generated code."""
        return Options(**{key: getattr(self, key) for key in OPTION_KEYS})

    @property
    def named_paths(self) -> list[Path]:
        """The sources and the folders of -I."""
        folders = [each.folder if isinstance(each, Root) else each for each in self.include]
        return [*self.sources, *folders]

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the user named, and buf's settings for them."""
        buf_files = (file for source in self.sources for file in config_files_above(source))
        return [*self.named_paths, *self.project_folders, *filter(os.path.isfile, buf_files)]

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
                out=self.out,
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
    """The project's settings, with those replaced that the command line gives.

    Raises `UsageError` if the project has several outputs, and the command line chooses none.
    """
    settings, *others = read_all_settings(arguments)
    if others:
        raise UsageError(
            f"pyproject.toml has {len(others) + 1} tables [[tool.orbuilder]], and this command "
            "takes one. Choose it by naming its sources."
        )
    return settings


def load_settings(arguments: argparse.Namespace) -> Settings:
    """`read_settings`, but raises `UsageError` if they name no schemas."""
    return with_sources(read_settings(arguments), arguments.command)


def with_sources(settings: Settings, command: str) -> Settings:
    """The same settings. Raises `UsageError` if they name no schemas."""
    if not settings.sources and not settings.modules:
        raise UsageError(
            "no sources. Name a .proto file, a folder or a descriptor set, as in "
            f"`orbuilder {command} protos --out DIR`, or set `sources` under "
            "[tool.orbuilder] in pyproject.toml."
        )
    return settings


def read_all_settings(arguments: argparse.Namespace) -> list[Settings]:
    """The settings of each output that the command line means, with its flags laid over them."""
    flags = {
        key: each.kind.read(value, Path(), each.flags[-1] if each.flags else "SOURCE")
        for key, each in declarations_for(arguments.command).items()
        if (value := getattr(arguments, key)) not in (None, [])
    }
    found = []
    for project in _chosen(project_settings(Path()) or [Settings()], flags):
        settings = dataclasses.replace(project, **flags)
        if "sources" in flags or "modules" in flags:
            settings = dataclasses.replace(settings, project=None)
        if "sources" in flags and not settings.include:
            folders = _folders_holding(settings.sources, project)
            settings = dataclasses.replace(settings, project_folders=folders)
        found.append(settings)
    return found


def _chosen(tables: Sequence[Settings], flags: Mapping[str, Any]) -> Sequence[Settings]:
    """Of several tables: the one with the given `out`, or else those with the given sources."""
    if len(tables) == 1 or flags.keys().isdisjoint(("out", "sources", "modules")):
        return tables
    outs = {resolved(table.out): table for table in tables if table.out}
    if "out" in flags and resolved(flags["out"]) in outs:
        return [outs[resolved(flags["out"])]]
    if flags.keys().isdisjoint(("sources", "modules")):
        raise UsageError(
            f"no [[tool.orbuilder]] has `out` {flags['out']}. Name the sources too, or choose "
            f"from: {', '.join(str(table.out) for table in tables)}."
        )
    holding = [
        table
        for table in tables
        if _lie_in(flags.get("sources", ()), table.sources)
        and set(flags.get("modules", ())) <= set(table.modules)
    ]
    if holding[1:] and "out" in flags:
        raise UsageError(
            "several [[tool.orbuilder]] have these sources. Choose one by its --out: "
            f"{', '.join(str(table.out) for table in holding)}."
        )
    return holding or [Settings()]


def _lie_in(paths: Collection[Path], tops: Collection[Path]) -> bool:
    above = [resolved(top) for top in tops]
    return all(any(map(resolved(path).is_relative_to, above)) for path in paths)


def _folders_holding(sources: Collection[Path], project: Settings) -> tuple[Path, ...]:
    """The project's source folders, if they hold all these: a file keeps its name in any run."""
    roots = tuple(folder for folder in project.sources if folder.is_dir())
    return roots if _lie_in(sources, roots) else ()


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence for someone who wrote `word` and meant one of `known`."""
    if word == "isolated":
        return "Drop it: every package now has a descriptor pool of its own."
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(sorted(known))}."


def project_settings(start: Path, **defaults: object) -> list[Settings]:
    """The tables of the nearest pyproject.toml that has any, from a folder upwards.

    A table comes after those whose `out` it names in `extern`. Raises `UsageError` for a wrong one.
    """
    for steps in range(len(resolved(start).parts)):
        file = start.joinpath(*[".."] * steps, "pyproject.toml")
        found = _read_table(file) if file.is_file() else None
        if isinstance(found, list) and found:
            return _in_order([_from_table(table, file, defaults) for table in found], file)
        if found is not None:
            return [_from_table(found, file, defaults)]
    return []


def _in_order(tables: Sequence[Settings], file: Path) -> list[Settings]:
    outs = [resolved(table.out) for table in tables if table.out]
    if tables[1:] and len(set(outs)) < len(tables):
        raise UsageError(f"{file}: each [[tool.orbuilder]] needs an `out` of its own.")
    ordered: dict[int, None] = {}

    def place(index: int, waiting: set[int]) -> None:
        for package in tables[index].extern.values():
            for other, out in enumerate(outs):
                if other not in waiting and other not in ordered and is_package(out, package):
                    place(other, waiting | {other})
        ordered[index] = None

    for index in range(len(tables)):
        place(index, {index})
    return [dataclasses.replace(tables[index], other_outputs=tuple(outs)) for index in ordered]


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


def _from_table(table: object, file: Path, defaults: Mapping[str, object]) -> Settings:
    if not isinstance(table, dict):
        raise values.wrong_value(f"{file}: tool.orbuilder", "a table", table)
    found: dict[str, Any] = dict(defaults)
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
    return Settings(**found, project=file)
