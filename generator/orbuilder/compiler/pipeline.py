"""The way from a loaded schema to a package, for the command, the plugin and the build hook."""

import contextlib
import dataclasses
import gc
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Protocol, TypeVar

from .descriptors.load import Schema
from .descriptors.origins import Origins
from .descriptors.walk import imports
from .errors import UsageError
from .model.build import build_model
from .model.exports import exports_of
from .model.nodes import Model
from .options import Options
from .output.clashes import refuse_case_clashes, refuse_shadowing
from .output.previous_run import PreviousRun, has_grpc_module
from .output.record import RECORD, Entry, Record, spell
from .output.shared_runtime import runtime_owner
from .output.spool import Spool
from .output.writer import Changes, plan_changes
from .python.modules import Module, Renderer
from .python.package import INIT, PY_TYPED, package_files
from .python.standalone import runtime_copy, runtime_of
from .workers import in_parallel

_T = TypeVar("_T")

PARALLEL_ABOVE = 3000
"""In fields. Fewer are rendered in about the time that it takes to start workers."""


class Reporter(Protocol):
    """Where a run's warnings and progress go."""

    def warn(self, lines: Iterable[object]) -> None:
        """Show each line to the user."""

    def progress(self, items: Sequence[_T], label: str) -> Iterable[_T]:
        """Give back the items, and show how many have been taken."""


@dataclasses.dataclass(frozen=True)
class Package:
    """A rendered package. Nothing of it has been written yet."""

    schema_count: int
    files: Mapping[str, str]
    kept: Sequence[str] = ()
    obsolete: Sequence[str] = ()
    """The generated files of earlier runs that stay beside `files`, and those that go."""


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector: scanning the model doubles the run time and frees nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def model_of(schema: Schema, options: Options, reporter: Reporter) -> Model:
    """The first half of the pipeline, which the HTML reference shares."""
    model = build_model(schema, options)
    reporter.warn(model.warnings)
    return model


@_collector_paused()
def generate(
    schema: Schema,
    origins: Origins,
    options: Options,
    reporter: Reporter,
    out: Path | None = None,
    *,
    clean: bool = False,
    other_outputs: Collection[Path] = (),
) -> Package:
    """Render the package. With `out`, it takes in what earlier runs left there, unless `clean`.

    `other_outputs` are the project's other packages, among which `extern` ones are looked for.
    """
    owner = runtime_owner(options, out, other_outputs)
    _refuse_misplaced_integrations(options, owner)
    options = dataclasses.replace(options, standalone=options.standalone or bool(owner))
    model = model_of(schema, options, reporter)
    reporter.warn(_setting_warnings(schema, options, out))

    sources: dict[str, list[str]] = {}
    for source, names in origins.sources.items():
        spelled = spell(source, out or Path())
        for name in names:
            sources.setdefault(name, []).append(spelled)

    modules: list[Module] = []
    current: dict[str, Entry] = {}
    for file in model.files:
        # A gRPC module that the run would keep must not fall behind its schema.
        grpc = options.grpc or bool(
            file.services and out and not clean and has_grpc_module(out, file)
        )
        planned = Renderer(file, dataclasses.replace(options, grpc=grpc)).modules()
        modules += planned
        current[file.name] = Entry(
            sources=sorted(sources.get(file.name, ())),
            proto=spell(origins.files.get(file.name, ""), out or Path()),
            imports=[name for _, name in imports(schema.files[file.name].proto)],
            module=".".join(file.module),
            files=sorted(module.path for module in planned),
            exports={".".join(m): names for m, names in exports_of(file, grpc=grpc).items()},
            messages=[message.ref.full_name for message in file.all_messages()],
            enums=[enum.ref.full_name for enum in file.enums],
            declares_extensions=any(file.all_extensions()),
            naming=options.naming.value,
            standalone=options.standalone,
            integrations=sorted(set(options.integrations)),
        )

    previous = PreviousRun(out, origins, current, clean=clean) if out else None
    entries = previous.merged() if previous else current
    refuse_case_clashes((name, entry.steps) for name, entry in entries.items())
    around = _files_around(entries.values(), options)
    around |= _runtime_files(entries.values(), options, owner)
    around[RECORD] = Record(entries, owner, previous.projects if previous else {}).text()
    files = Spool(chain(_render(model, modules, reporter), around.items()))
    if previous is None:
        return Package(len(model.files), files)
    kept, obsolete = previous.split_files(entries, files)
    reporter.warn(previous.notices(entries, obsolete))
    return Package(len(model.files), files, kept, obsolete)


def _files_around(entries: Collection[Entry], options: Options) -> dict[str, str]:
    """The files that make a package of the modules, those kept from earlier runs included."""
    exports = {tuple(m.split(".")): names for e in entries for m, names in e.exports.items()}
    # In a fixed order, since two schemas of different runs may define the same message.
    homes = dict(sorted((name, entry.steps) for entry in entries for name in entry.messages))
    extending = [entry.steps for entry in entries if entry.declares_extensions]
    return package_files(exports, homes, extending, standalone=options.standalone)


def _refuse_misplaced_integrations(options: Options, owner: str) -> None:
    if options.integrations and (owner or not options.standalone):
        raise UsageError(
            f"this package uses the runtime of {owner}, so give --integration to that package."
            if owner
            else "--integration needs --standalone. Other packages import them from orbuilder."
        )


def _runtime_files(entries: Collection[Entry], options: Options, owner: str) -> dict[str, str]:
    """The package's `orbuilder_runtime`, if it has one. `owner` is the package that it is from."""
    if owner:
        return runtime_of(owner)
    integrations = set(options.integrations).union(*(entry.integrations for entry in entries))
    return runtime_copy(integrations) if options.standalone else {}


def changes_to(out: Path, package: Package, reporter: Reporter) -> Changes:
    """What it takes to bring the folder up to date. This only reads it."""
    refuse_shadowing(out, package.files, package.obsolete)
    changes = plan_changes(
        out, package.files, remove=package.obsolete, defer_to_user=(INIT, PY_TYPED)
    )
    reporter.warn(
        f"Kept your own {out / path}, so that folder does not re-export generated names."
        for path in changes.kept
        if path != PY_TYPED
    )
    return changes


def _render(model: Model, modules: list[Module], reporter: Reporter) -> Iterator[tuple[str, str]]:
    jobs = [module.render for module in modules]
    size = sum(len(message.fields) for file in model.files for message in file.all_messages())
    texts = in_parallel(jobs) if size > PARALLEL_ABOVE else (job() for job in jobs)
    for text, module in zip(texts, reporter.progress(modules, "Generating"), strict=True):
        yield module.path, text


def _setting_warnings(schema: Schema, options: Options, out: Path | None) -> Iterator[str]:
    """Warn of settings that work, but are likely to be mistakes."""
    for prefix, package in options.extern.items():
        if not any(map(Options(extern={prefix: package}).extern_package, schema.files)):
            yield f"warning: no file's name starts with the extern prefix {prefix}"
    installed = {*sys.stdlib_module_names, "google", "grpc", "orbuilder"}
    if out is not None and out.name in installed and not (out.parent / INIT).exists():
        yield (
            f"warning: as a top-level package, {out} clashes with the installed module "
            f"{out.name}. Rename it, or put it inside a package of your own."
        )
