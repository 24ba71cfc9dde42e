"""One run of `orbuilder generate`, from the sources to the line that sums it up."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..compiler.descriptors.load import SchemaFile
from ..compiler.model.build import build_model
from ..compiler.model.module_names import PARTS_SUFFIX, STANDALONE_RUNTIME, module_path
from ..compiler.model.naming import grpc_module
from ..compiler.model.nodes import File
from ..compiler.options import Options
from ..compiler.output.leftovers import misfits
from ..compiler.output.previous_run import find_earlier, read_exports, refuse_shadowing
from ..compiler.output.writer import Changes, apply_changes, is_generated, plan_changes, reporting
from ..compiler.python.modules import render_file
from ..compiler.python.package import INIT, PY_TYPED, package_files
from ..compiler.sources.load import Loaded
from . import console
from .settings import Settings


@dataclass(frozen=True)
class Job:
    settings: Settings
    out: Path
    check: bool

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the user named."""
        return self.settings.inputs

    def load(self) -> Loaded:
        return self.settings.load_sources()

    def _options_for(self, file: File) -> Options:
        """A gRPC module that the run would keep must not fall behind its schema."""
        options = self.settings.options
        if options.grpc or self.settings.clean or not file.services:
            return options
        earlier = self.out.joinpath(*file.module[:-1], f"{grpc_module(file.module[-1])}.py")
        with reporting("read", earlier):
            return replace(options, grpc=is_generated(earlier))

    def _doubts(self, loaded: Loaded) -> Iterator[str]:
        """Settings that work, but are likely to be mistakes."""
        for prefix, package in self.settings.options.extern.items():
            alone = Options(extern={prefix: package})
            if not any(map(alone.extern_package, loaded.schema.files)):
                yield f"warning: no file's name starts with the extern prefix {prefix}"
        name = self.out.name
        is_taken = name in sys.stdlib_module_names or name in ("google", "grpc", "orbuilder")
        if is_taken and not (self.out.parent / INIT).exists():
            yield (
                f"warning: as a top-level package, {self.out} clashes with the installed module "
                f"{name}. Rename it, or put it inside a package of your own."
            )

    def run(self, loaded: Loaded) -> int:
        """Bring the output up to date, or only compare it. Returns the exit status."""
        console.warn(loaded.notices)
        options = self.settings.options
        model = build_model(loaded.schema, options)
        console.warn(model.warnings)
        console.warn(self._doubts(loaded))
        modules = [
            module
            for file in console.progress(model.files, "Generating")
            for module in render_file(file, self._options_for(file))
        ]

        files = {module.path: module.text for module in modules}
        superseded = [STANDALONE_RUNTIME] if options.standalone else []
        for file in model.files:
            superseded += _companions(loaded.schema.files[file.name])
        earlier = find_earlier(self.out, files, superseded, clean=self.settings.clean)
        console.warn(misfits(self.out, earlier.kept, model, options))
        exports = {module.path: module.exports for module in modules}
        exports |= read_exports(self.out, earlier.kept)
        files |= package_files(exports, standalone=options.standalone)

        refuse_shadowing(self.out, files)
        changes = plan_changes(
            self.out, files, remove=earlier.obsolete, defer_to_user=(INIT, PY_TYPED)
        )
        console.warn(
            f"Kept your own {self.out / path}, so that folder does not re-export generated names."
            for path in changes.kept
            if path != PY_TYPED
        )
        if self.check:
            summary = list_changes(changes)
        else:
            apply_changes(changes)
            summary = _sum_up(changes, len(model.files))

        failed = self.check and bool(changes)
        if self.settings.mypy:
            from .typecheck import type_check

            passed = type_check(self.out, files, earlier.kept, options.extern.values())
            summary += f" mypy --strict {'passed' if passed else 'failed'}."
            failed = failed or not passed
        console.say(summary)
        return int(failed)


def _companions(file: SchemaFile) -> Iterator[str]:
    """What an earlier version of `file` may have had beside its module, and must not keep."""
    module = "/".join(module_path(file.name))
    yield module + PARTS_SUFFIX
    if not file.proto.service:
        yield f"{grpc_module(module)}.py"


def list_changes(changes: Changes) -> str:
    actions = {"create": changes.create, "update": changes.update, "remove": changes.remove}
    for action, paths in actions.items():
        for path in paths:
            console.say(f"would {action} {changes.out / path}")
    if not changes:
        return f"{changes.out} is up to date."
    return (
        f"{changes.out} is out of date: {console.count(len(changes), 'file')} would change "
        "without --check."
    )


def _sum_up(changes: Changes, schemas: int) -> str:
    counts = {
        "written": len(changes.create) + len(changes.update),
        "unchanged": len(changes.unchanged),
        "removed": len(changes.remove),
    }
    outcome = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
    return (
        f"Compiled {console.count(schemas, '.proto file')} into {changes.out}: "
        f"{outcome or 'nothing to write'}."
    )
