"""Find the files that buf would build, and their roots, from buf.yaml and buf.work.yaml."""

import difflib
import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import OrbuilderError
from ..disk.files import absolute, protos_in, resolved, shown
from ..disk.roots import Root
from ..disk.selection import Selection

MODULE_FILE, WORKSPACE_FILE = CONFIG_FILES = ("buf.yaml", "buf.work.yaml")
_LAYOUT_KEYS = ("build", "directories", "excludes", "includes", "modules", "path", "roots")


@dataclass(frozen=True)
class Module:
    """One root of a buf workspace."""

    folder: Path
    excludes: tuple[Path, ...] = ()
    includes: tuple[Path, ...] = ()

    def has(self, path: Path) -> bool:
        """Whether a file or folder is part of this module."""
        inside = any(map(path.is_relative_to, self.includes or (self.folder,)))
        return inside and not any(map(path.is_relative_to, self.excludes))

    def files(self) -> Iterator[Path]:
        """Its files. Unlike ours, buf's search takes hidden ones, and a linked file only once."""
        seen = set()
        for file in protos_in(self.folder, hidden=True):
            if file.suffix == ".proto" and self.has(file) and os.path.isfile(file):
                if (real := resolved(file)) not in seen:
                    yield file
                seen.add(real)


@dataclass(frozen=True, eq=False)
class Workspace:
    """What one buf.yaml or buf.work.yaml says."""

    file: Path
    modules: Sequence[Module]
    has_deps: bool
    overrules_inner: bool
    """Whether buf ignores a buf.yaml inside it, or reads that as one of its members."""

    @property
    def config_files(self) -> list[Path]:
        """The files that its settings came from."""
        members = self.modules if self.file.name == WORKSPACE_FILE else ()
        return [self.file, *filter(os.path.isfile, (m.folder / MODULE_FILE for m in members))]

    def covers(self, source: Path) -> bool:
        """Whether a source lies in one of the modules, or holds one."""
        return any(
            each.has(source) or any(p.is_relative_to(source) for p in (each.folder, *each.includes))
            for each in self.modules
        )

    @functools.cached_property
    def roots(self) -> dict[Root, list[Path]]:
        """The files of each root, with inner roots first."""
        files: dict[Path, list[Path]] = {}
        for module in sorted(self.modules, key=lambda each: -len(each.folder.parts)):
            files.setdefault(module.folder, []).extend(module.files())
        partial = {each.folder for each in self.modules if each.excludes or each.includes}
        return {
            Root(folder, only=frozenset(found) if folder in partial else None): found
            for folder, found in files.items()
        }


def config_files_above(source: Path) -> Iterator[Path]:
    """Where buf's settings for a source may be, from the nearest up to the repository's top."""
    source = absolute(source)
    for folder in (source, *source.parents):
        yield from (folder / name for name in (WORKSPACE_FILE, MODULE_FILE))
        if os.path.exists(folder / ".git"):
            break


def follow_buf(selection: Selection) -> tuple[Selection, dict[Path, tuple[Workspace, Root]]]:
    """The sources with the files that buf would add or leave out, and the root of each of buf's."""
    read, exists = functools.cache(_read_workspace), functools.cache(os.path.isfile)

    def deciding(source: Path) -> Workspace | None:
        nearest = None
        for each in map(read, filter(exists, config_files_above(source))):
            if each.covers(source):
                if each.overrules_inner:
                    return each
                nearest = nearest or each
        return nearest

    # A source that no settings cover may hold folders with settings of their own.
    sources = selection.listed.keys()
    folders = {up for file in selection.all_files for up in file.parents}
    below = (up for up in folders if not sources.isdisjoint(up.parents))
    tops: dict[Path, Workspace] = {}
    for top in sorted({*sources, *(f for f in below if any(exists(f / n) for n in CONFIG_FILES))}):
        if tops.keys().isdisjoint(top.parents) and (workspace := deciding(top)):
            tops[top] = workspace

    homes: dict[Path, tuple[Workspace, Root]] = {}
    listed = {source: set(files) for source, files in selection.listed.items()}
    for workspace in dict.fromkeys(tops.values()):
        for root, file in ((root, f) for root, files in workspace.roots.items() for f in files):
            if workspace in map(tops.get, paths := (file, *file.parents)):
                homes.setdefault(file, (workspace, root))
                for source in sources & paths:
                    listed[source].add(file)
    governed = [f for f in selection.all_files if not tops.keys().isdisjoint((f, *f.parents))]
    selection = replace(selection, listed={each: sorted(files) for each, files in listed.items()})
    return selection.without(file for file in governed if file not in homes), homes


def _read_workspace(file: Path) -> Workspace:
    config = _Config(file)
    top = config.top
    if file.name == WORKSPACE_FILE:
        config.mapping(top, "the file", "directories")
        members = [
            _read_workspace(folder / MODULE_FILE)
            if os.path.isfile(folder / MODULE_FILE)
            else Workspace(file, [Module(folder)], False, False)
            for folder in config.paths(top, "directories")
        ]
        modules = [module for member in members for module in member.modules]
        return Workspace(file, modules, any(each.has_deps for each in members), True)

    version = top.get("version") or "v1beta1"
    if version == "v2":
        config.mapping(top, "a v2 file", "modules")
        modules = [
            Module(
                config.path(entry.get("path") or ".", "path"),
                config.paths(entry, "excludes"),
                config.paths(entry, "includes"),
            )
            for item in config.items(top, "modules") or [{}]
            for entry in [config.mapping(item, "each of `modules`", "path", "excludes", "includes")]
        ]
    elif version in ("v1", "v1beta1"):
        config.mapping(top, f"a {version} file", "build")
        build = config.mapping(top.get("build"), "`build`", "roots", "excludes")
        folders = config.paths(build, "roots") or (file.parent,)
        modules = [Module(folder, config.paths(build, "excludes")) for folder in folders]
    else:
        raise config.error(f"`version` must be v1beta1, v1 or v2, not {version!r}")
    return Workspace(file, modules, bool(config.items(top, "deps")), version == "v2")


class _Config:
    """One YAML file, with readers that name it when a value has the wrong type."""

    def __init__(self, file: Path) -> None:
        import yaml  # Most runs have no such file.

        class Loader(yaml.SafeLoader):
            """Leaves numbers and booleans as text, so a folder may be called 2024 or `on`."""

        Loader.yaml_implicit_resolvers = {
            first: [each for each in resolvers if each[0].endswith((":merge", ":null"))]
            for first, resolvers in Loader.yaml_implicit_resolvers.items()
        }
        self._file = file
        try:
            document = yaml.load(file.read_bytes(), Loader)
        except yaml.MarkedYAMLError as error:
            line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise self.error(f"not valid YAML{line}: {error.problem}") from None
        except yaml.YAMLError:
            raise self.error("not UTF-8 text") from None
        except (RecursionError, ValueError) as error:
            raise self.error(f"cannot be read: {error}") from None
        self.top = self.mapping(document, "the file")

    def error(self, text: str) -> OrbuilderError:
        return OrbuilderError(
            f"{shown(self._file)}: {text}. Correct it, or name the roots with -I."
        )

    def mapping(self, value: object, what: str, *keys: str) -> Mapping[str, object]:
        """With `keys`, refuses any other that looks like one which chooses files, as buf does."""
        if not isinstance(value, dict | None):
            raise self.error(f"{what} must have keys and values")
        for key in map(str, value or ()) if keys else ():
            if key not in keys and difflib.get_close_matches(key.lower(), _LAYOUT_KEYS, cutoff=0.8):
                raise self.error(f"{what} cannot have `{key}`, but may have {', '.join(keys)}")
        return value or {}

    def items(self, table: Mapping[str, object], key: str) -> list[object]:
        if not isinstance(value := table.get(key), list | None):
            raise self.error(f"`{key}` must be a list")
        return value or []

    def path(self, value: object, key: str) -> Path:
        if not isinstance(value, str) or not value or "\0" in value:
            raise self.error(f"`{key}` has a value that is not a path")
        path = absolute(self._file.parent / os.fsdecode(value.encode(errors="replace")))
        if key not in ("excludes", "includes") and not os.path.isdir(path):
            raise self.error(f"`{key}` names {value}, which is not a folder")
        return path

    def paths(self, table: Mapping[str, object], key: str) -> tuple[Path, ...]:
        return tuple(self.path(item, key) for item in self.items(table, key))
