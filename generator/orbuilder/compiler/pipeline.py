"""The way from a loaded schema to a package, for the command, the plugin and the build hook."""

import dataclasses
import gc
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Protocol, TypeVar

from .descriptors.load import Schema
from .model.build import build_model
from .model.exports import Steps, exports_of
from .model.module_names import PARTS_SUFFIX, STANDALONE_RUNTIME, grpc_module
from .model.nodes import File, Model
from .options import Options
from .output.previous_run import (
    PreviousRun,
    has_grpc_module,
    read_previous_run,
    refuse_shadowing,
    stale_module_warnings,
)
from .output.spool import Spool
from .output.writer import Changes, plan_changes
from .python.modules import Module, Renderer
from .python.package import INIT, PY_TYPED, package_files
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
    previous: PreviousRun


def model_of(schema: Schema, options: Options, reporter: Reporter) -> Model:
    """The first half of the pipeline, which the HTML reference shares."""
    gc.disable()  # a model is millions of objects and no garbage: searching it doubles the time
    try:
        model = build_model(schema, options)
    finally:
        gc.enable()
    reporter.warn(model.warnings)
    return model


def generate(
    schema: Schema,
    options: Options,
    reporter: Reporter,
    out: Path | None = None,
    *,
    clean: bool = False,
) -> Package:
    """Render the package. With `out`, it takes in what earlier runs left there, unless `clean`."""
    model = model_of(schema, options, reporter)
    reporter.warn(_setting_warnings(schema, options, out))

    modules: list[Module] = []
    exports: dict[Steps, Iterable[str]] = {}
    for file in model.files:
        # A gRPC module that the run would keep must not fall behind its schema.
        grpc = options.grpc or bool(
            file.services and out and not clean and has_grpc_module(out, file)
        )
        modules += Renderer(file, dataclasses.replace(options, grpc=grpc)).modules()
        exports |= exports_of(file, grpc=grpc)

    previous = PreviousRun()
    if out is not None:
        superseded = [path for file in model.files for path in _companions(file)]
        superseded += [STANDALONE_RUNTIME] if options.standalone else []
        previous = read_previous_run(out, {each.path for each in modules}, superseded, clean=clean)
        reporter.warn(stale_module_warnings(out, previous, model, options))

    exports = {steps: kept.exports for steps, kept in previous.modules.items()} | exports
    homes = {name: steps for steps, kept in previous.modules.items() for name in kept.messages}
    homes |= {m.ref.full_name: file.module for file in model.files for m in file.all_messages()}
    around = package_files(exports, homes, standalone=options.standalone)
    files = Spool(chain(_render(model, modules, reporter), around.items()))
    return Package(len(model.files), files, previous)


def changes_to(out: Path, package: Package, reporter: Reporter) -> Changes:
    """What it takes to bring the folder up to date. This only reads it."""
    refuse_shadowing(out, package.files)
    changes = plan_changes(
        out, package.files, remove=package.previous.obsolete, defer_to_user=(INIT, PY_TYPED)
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


def _companions(file: File) -> Iterator[str]:
    """What an earlier version of `file` may have had beside its module, and must not keep."""
    module = "/".join(file.module)
    yield module + PARTS_SUFFIX
    if not file.services:
        yield f"{grpc_module(module)}.py"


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
