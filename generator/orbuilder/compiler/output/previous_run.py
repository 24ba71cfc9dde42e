"""Decide which of the modules that earlier runs left in the output folder stay."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..descriptors.origins import PLUGIN, Origins
from ..errors import OrbuilderError
from ..model.module_names import STANDALONE_RUNTIME, grpc_module
from ..model.nodes import File
from ..python.package import ANY_TYPES, PY_TYPED
from ..sources.disk.files import resolved
from .record import RECORD, Entry, Record, path_of, read_record, spell
from .writer import generated_files, is_generated, reporting

Entries = Mapping[str, Entry]
"""By the schemas' names in protobuf."""


def has_grpc_module(out: Path, file: File) -> bool:
    """Whether an earlier run generated clients and servicers for this file."""
    path = out.joinpath(*file.module[:-1], f"{grpc_module(file.module[-1])}.py")
    with reporting("read", path):
        return is_generated(path)


class PreviousRun:
    """The output folder as this run finds it. With `clean`, nothing in it stays."""

    def __init__(self, out: Path, origins: Origins, current: Entries, *, clean: bool) -> None:
        """`current` has the entries of this run's schemas."""
        record = Record() if clean else read_record(out)
        self._out = out
        self._clean = clean
        self._current = current
        self._declared = {t: name for name, e in current.items() for t in (*e.enums, *e.messages)}
        self._entries = record.schemas
        self._found = set(generated_files(out, (".py", PY_TYPED, RECORD)))
        self._roots = {resolved(root) for root in origins.roots}
        named = {spell(source, out) for source in origins.sources}
        self._paths = {path for source in named if (path := path_of(source, out))}
        gave: dict[str, list[str]] = {}
        for name, entry in self._entries.items():
            for source in entry.sources:
                gave.setdefault(source, []).append(name)

        # This run answers for its sources however they were spelled, for the places that they have
        # moved from, and for those that its table no longer has.
        self._moved = self._former_places(gave)
        self._sources = named | self._moved | {s for s in gave if path_of(s, out) in self._paths}
        self.projects = {p: each for p, each in record.projects.items() if not self._is_gone(p)}
        if origins.project:
            project = spell(origins.project, out)
            self._sources.update(self.projects.get(project, ()))
            self.projects[project] = sorted(named)

    def _former_places(self, gave: Mapping[str, list[str]]) -> set[str]:
        """The recorded sources that are gone, and of whose schemas this run's have half or more."""
        imported = {name for entry in self._current.values() for name in entry.imports}
        folders = [path for path in self._paths if path.is_dir()]

        def is_here(name: str, source: str) -> bool:
            entry = self._entries[name]
            heir = self._current.get(self._declared.get(self._repeated(entry), name))
            file = entry.proto.removeprefix(f"{source}/")
            if file != entry.proto and any((folder / file).exists() for folder in folders):
                return True
            if heir and heir.proto.endswith(f"/{file}"):
                # A run on a part of the new place does not answer for the whole of it.
                return not any(s.startswith(heir.proto.removesuffix(file)) for s in heir.sources)
            return bool(heir and heir.sources)

        moved = set()
        for source in filter(self._is_gone, gave):
            # Unrelated downloads and descriptor sets hold the same imports.
            own = [name for name in gave[source] if name not in imported]
            if own and 2 * sum(is_here(name, source) for name in own) >= len(own):
                moved.add(source)
        return moved

    def _is_gone(self, spelled: str) -> bool:
        """A run of the plugin counts as gone, since no run of the command can name it."""
        path = path_of(spelled, self._out)
        return spelled == PLUGIN or (path is not None and not path.exists())

    def _repeated(self, entry: Entry) -> str:
        """A type of an earlier schema that this run declares too, or ""."""
        return next((t for t in (*entry.enums, *entry.messages) if t in self._declared), "")

    def merged(self) -> dict[str, Entry]:
        """This run's entries and the earlier ones that stay.

        A schema stays if another source gave it, or if a schema that stays imports it.
        """
        current = self._current
        protos = {entry.proto for entry in current.values()}
        merged = {name: self._with_other_sources(name, entry) for name, entry in current.items()}
        earlier = {
            name: self._as_found(name, is_renamed=entry.proto in protos)
            for name, entry in self._entries.items()
            if name not in current and _path(entry.module) in self._found
        }
        pending = [name for name, entry in earlier.items() if entry.sources]
        for name in pending:
            if name in earlier and name not in merged:
                merged[name] = earlier[name]
                pending += earlier[name].imports
        return merged

    def _with_other_sources(self, name: str, entry: Entry) -> Entry:
        """Add the sources outside this run that gave a schema too, and still exist."""
        if name not in self._entries:
            return entry
        before = self._entries[name]
        paths = {each: path_of(each, self._out) for each in {*entry.sources, *before.sources}}
        sources = {
            each: path
            for each, path in paths.items()
            if each in entry.sources or (each not in self._sources and not self._is_gone(each))
        }
        # A folder answers for the sources inside it.
        outer = [
            each
            for each, path in sources.items()
            if not path or set(sources.values()).isdisjoint(path.parents)
        ]
        proto = entry.proto or (before.proto if outer else "")
        return replace(entry, sources=sorted(outer), proto=proto)

    def _as_found(self, name: str, *, is_renamed: bool) -> Entry:
        """An earlier entry, without the sources that no longer give it or files deleted by hand."""
        entry = self._entries[name]
        return replace(
            entry,
            sources=[each for each in entry.sources if self._may_give(each, name, is_renamed)],
            files=[path for path in entry.files if path in self._found],
            exports={m: names for m, names in entry.exports.items() if _path(m) in self._found},
        )

    def _may_give(self, source: str, name: str, is_renamed: bool) -> bool:
        """Whether a source may still give a schema that this run does not have."""
        if source in self._sources:
            return False
        entry = self._entries[name]
        path, proto = path_of(source, self._out), path_of(entry.proto, self._out)
        if path is None or proto is None:
            return True
        if proto.exists():
            return not is_renamed or self._paths.isdisjoint(path.parents)
        if self._repeated(entry):  # The file has moved into this run.
            return False
        # A shell's `protos/*/` or `protos/*.proto` stops naming what is deleted.
        if not path.exists() and any(root / name == proto for root in self._roots):
            return False
        searched = self._paths | self._roots if path == proto else self._paths
        return searched.isdisjoint(proto.parents)

    def split_files(self, merged: Entries, written: Collection[str]) -> tuple[list[str], list[str]]:
        """Of the generated files that this run does not write: those that stay, and the others."""
        stay = {path for entry in merged.values() for path in entry.files}
        has_runtime = any(path.startswith(f"{STANDALONE_RUNTIME}/") for path in written)
        if not has_runtime and any(entry.standalone for entry in merged.values()):
            stay.update(path for path in self._found if path.startswith(f"{STANDALONE_RUNTIME}/"))
        others = self._other_outputs(written)
        own = sorted(
            path
            for path in self._found.difference(written)
            if others.isdisjoint(PurePosixPath(path).parents)
        )
        return [path for path in own if path in stay], [path for path in own if path not in stay]

    def _other_outputs(self, written: Iterable[str]) -> set[PurePosixPath]:
        """The folders inside that are the `--out` of some other command."""
        tops = {
            path.parent
            for path in map(PurePosixPath, self._found)
            if path.name in (ANY_TYPES, PY_TYPED, RECORD) and path.parts[0] != STANDALONE_RUNTIME
        } - {PurePosixPath()}
        used = {folder for path in written for folder in PurePosixPath(path).parents}
        if tops & used and not self._clean:
            raise OrbuilderError(
                f"{self._out / min(tops & used)} is the --out of another run, and this run has "
                "modules for that folder too. Choose another --out, or replace it with --clean."
            )
        return tops - used

    def notices(self, merged: Entries, obsolete: Iterable[str]) -> Iterator[str]:
        """Lines for the user, on modules that go unexpectedly and on kept ones that do not fit."""
        current = self._current
        names = {entry.proto: name for name, entry in current.items() if entry.proto}
        gone = {name: entry for name, entry in self._entries.items() if name not in merged}
        if renamed := sorted(name for name, entry in gone.items() if entry.proto in names):
            old, new = renamed[0], names[gone[renamed[0]].proto]
            yield (
                f'The names of schemas changed with their include roots: "{old}" is now "{new}"'
                f"{_and_more(renamed)}. The modules of the old names go, so import "
                f"{current[new].module} in place of {gone[old].module}, or set the roots with -I."
            )
        if left := sorted(name for name, e in gone.items() if self._moved.intersection(e.sources)):
            yield (
                f'These sources take the place of an earlier one, but lack its "{left[0]}"'
                f"{_and_more(left)}. The modules of such schemas go."
            )
        recorded = {path for entry in self._entries.values() for path in entry.files}
        unknown = [path for path in obsolete if path.endswith("_proto.py") and path not in recorded]
        unknown = [path for path in unknown if not path.startswith(f"{STANDALONE_RUNTIME}/")]
        if unknown and not self._clean:
            yield (
                f"No record in {self._out} lists {unknown[0]}{_and_more(unknown)}, as with the "
                "output of orbuilder 0.2. Such modules go: generate those that you need again."
            )
        yield from self._misfits(merged)

    def _misfits(self, merged: Entries) -> Iterator[str]:
        """Warn of kept modules that repeat this run's types, lack a source or had other options."""
        current, declared = self._current, self._declared
        options = {(entry.naming, entry.standalone) for entry in current.values()}
        other_options, orphans = [], []
        for name in sorted(merged.keys() - current.keys()):
            entry = merged[name]
            path = self._out / _path(entry.module)
            if twice := self._repeated(entry):
                yield (
                    f"warning: {path} is left from an earlier run, and defines {twice} as "
                    f"{declared[twice]} does. They cannot load together. If the file has moved, "
                    "pass --clean; if not, pass the -I that the earlier run had."
                )
            elif entry.proto and entry.sources and all(map(self._is_gone, entry.sources)):
                orphans.append(path)
            if options - {(entry.naming, entry.standalone)}:
                other_options.append(path)
        if orphans:
            yield (
                f"warning: {orphans[0]}{_and_more(orphans)} came from a source that is no longer "
                "there. Generate from its new place, or generate the whole package with --clean."
            )
        if other_options:
            yield (
                f"warning: {other_options[0]}{_and_more(other_options)} came from a run with "
                "another --naming or --standalone. Generate the whole package with the same "
                "options."
            )


def _path(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _and_more(items: Collection[object]) -> str:
    return f" (and {len(items) - 1:,} more)" if len(items) > 1 else ""
