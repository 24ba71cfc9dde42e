"""Read the roots, excludes and dependencies in buf.yaml and buf.work.yaml."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...errors import OrbuilderError
from ..disk.files import absolute, shown
from ..disk.roots import Root
from ..disk.selection import Selection

MODULE_FILE, WORKSPACE_FILE = CONFIG_FILES = ("buf.yaml", "buf.work.yaml")


@dataclass(frozen=True)
class Module:
    """One root of a buf workspace."""

    root: Root
    excludes: tuple[Path, ...] = ()
    includes: tuple[Path, ...] = ()

    def has(self, file: Path) -> bool:
        """Whether buf would build a file as part of this module."""
        inside = any(map(file.is_relative_to, self.includes or (self.root.folder,)))
        return inside and not any(map(file.is_relative_to, self.excludes))


@dataclass(frozen=True)
class Workspace:
    """What one buf.yaml or buf.work.yaml says."""

    file: Path
    modules: tuple[Module, ...]
    deps: tuple[str, ...]

    def root_of(self, file: Path) -> Root | None:
        """The root under which buf builds a file, if it does."""
        return next((module.root for module in self.modules if module.has(file)), None)


def config_files_above(source: Path) -> Iterator[Path]:
    """Where buf's settings for a source may be, from the nearest up to the repository's top."""
    source = absolute(source)
    for folder in (source, *source.parents):
        yield from (folder / name for name in (WORKSPACE_FILE, MODULE_FILE))
        if os.path.exists(folder / ".git"):
            break


def workspaces_of(selection: Selection) -> dict[Path, Workspace]:
    """The workspace that decides about each source file, for the files that have one."""
    read = functools.cache(_read_workspace)

    @functools.cache
    def nearest(folder: Path) -> Workspace | None:
        files = list(filter(os.path.isfile, config_files_above(folder)))
        if not files:
            return None
        # A buf.work.yaml above may list this module beside others.
        own = read(files[0])
        outer = (read(file) for file in files[1:] if file.name == WORKSPACE_FILE)
        return next((each for each in outer if set(own.modules) <= set(each.modules)), own)

    found: dict[Path, Workspace] = {}
    for source, files in sorted(selection.listed.items()):
        # A source of which buf builds nothing, such as a folder of examples, is not buf's.
        whole = nearest(source)
        if whole and any(map(whole.root_of, files)):
            found |= dict.fromkeys(files, whole)
            continue
        for file in files:
            if (below := nearest(file.parent)) and below != whole:
                found[file] = below
    return {file: found[file] for file in sorted(selection.files) if file in found}


def _read_workspace(file: Path) -> Workspace:
    config = _Config(file)
    top = config.top
    if file.name == WORKSPACE_FILE:
        members = [
            _read_workspace(folder / MODULE_FILE)
            if os.path.isfile(folder / MODULE_FILE)
            else Workspace(file, (Module(Root(folder)),), ())
            for folder in config.folders(top, "directories")
        ]
        modules = [module for member in members for module in member.modules]
        return Workspace(file, tuple(modules), tuple(d for each in members for d in each.deps))

    version = top.get("version") or "v1beta1"
    if version == "v2":
        modules = [
            Module(
                Root(config.folder(entry.get("path") or ".", "path")),
                config.paths(entry, "excludes"),
                config.paths(entry, "includes"),
            )
            for item in config.items(top, "modules") or [{}]
            for entry in [config.mapping(item, "each of `modules`")]
        ]
    elif version in ("v1", "v1beta1"):
        build = config.mapping(top.get("build"), "`build`")
        folders = config.folders(build, "roots") or (file.parent,)
        modules = [Module(Root(folder), config.paths(build, "excludes")) for folder in folders]
    else:
        raise config.error(f"`version` must be v1beta1, v1 or v2, not {version!r}")
    return Workspace(file, tuple(modules), tuple(map(str, config.items(top, "deps"))))


class _Config:
    """One YAML file, with readers that name it when a value has the wrong type."""

    def __init__(self, file: Path) -> None:
        import yaml  # Most runs have no such file.

        self._file = file
        try:
            # This loader leaves every scalar as text, so a folder may be called 2024 or `on`.
            document = yaml.load(file.read_bytes(), yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise self.error(f"not valid YAML{line}: {error.problem}") from None
        except yaml.YAMLError:
            raise self.error("not UTF-8 text") from None
        except RecursionError:
            raise self.error("nested too deeply") from None
        self.top = self.mapping(document, "the file")

    def error(self, text: str) -> OrbuilderError:
        return OrbuilderError(
            f"{shown(self._file)}: {text}. Correct it, or name the roots with -I."
        )

    def mapping(self, value: object, what: str) -> Mapping[str, object]:
        if _is_null(value):
            return {}
        if not isinstance(value, dict):
            raise self.error(f"{what} must have keys and values")
        return value

    def items(self, table: Mapping[str, object], key: str) -> list[object]:
        value = table.get(key)
        if _is_null(value):
            return []
        if not isinstance(value, list):
            raise self.error(f"`{key}` must be a list")
        return value

    def path(self, value: object, key: str) -> Path:
        if not isinstance(value, str) or not value or "\0" in value:
            raise self.error(f"`{key}` has a value that is not a path")
        return absolute(self._file.parent / os.fsdecode(value.encode(errors="replace")))

    def folder(self, value: object, key: str) -> Path:
        if not os.path.isdir(path := self.path(value, key)):
            raise self.error(f"`{key}` names {value}, which is not a folder")
        return path

    def paths(self, table: Mapping[str, object], key: str) -> tuple[Path, ...]:
        return tuple(self.path(item, key) for item in self.items(table, key))

    def folders(self, table: Mapping[str, object], key: str) -> tuple[Path, ...]:
        return tuple(self.folder(item, key) for item in self.items(table, key))


def _is_null(value: object) -> bool:
    return value in (None, "", "~", "null")


def roots_of(workspaces: Iterable[Workspace]) -> list[Root]:
    """The roots of some workspaces, each once, with inner folders first."""
    roots = dict.fromkeys(module.root for each in workspaces for module in each.modules)
    return sorted(roots, key=lambda root: -len(root.folder.parts))
