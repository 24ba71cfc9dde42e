"""What earlier runs left in the output folder. No other module parses generated code."""

import ast
import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..errors import OrbuilderError
from ..model.exports import Steps
from ..model.module_names import PARTS_SUFFIX, STANDALONE_RUNTIME, grpc_module, holds_parts
from ..model.nodes import File, Model
from ..options import Naming, Options
from ..python.package import ANY_TYPES, INIT, PY_TYPED
from .writer import generated_files, is_generated, reporting

# Every release must be able to read these from the output of every earlier one.
_ALL = re.compile(rb"^__all__ = (\[.*?\]|\(\))", re.MULTILINE | re.DOTALL)
_DEFINITION = re.compile(rb'^ *@_FILE\.(message|enum)\(\s*["\']([\w.]+)', re.MULTILINE)
_JAVA = re.compile(rb"^from \S+ import java as _java", re.MULTILINE)
_STANDALONE = re.compile(rb"^from \.+%s import codegen" % STANDALONE_RUNTIME.encode(), re.MULTILINE)


@dataclass
class KeptModule:
    """A public module that stays from an earlier run, together with its parts."""

    exports: tuple[str, ...] = ()
    messages: list[str] = field(default_factory=list)
    enums: list[str] = field(default_factory=list)
    """Both by their full names."""
    is_java: bool = False
    is_standalone: bool = False


@dataclass(frozen=True)
class PreviousRun:
    """The generated files in the output folder that this run does not render again."""

    kept: tuple[str, ...] = ()
    obsolete: tuple[str, ...] = ()
    modules: dict[Steps, KeptModule] = field(default_factory=dict)
    """What the kept files define."""


def has_grpc_module(out: Path, file: File) -> bool:
    """Whether an earlier run generated clients and servicers for this file."""
    path = out.joinpath(*file.module[:-1], f"{grpc_module(file.module[-1])}.py")
    with reporting("read", path):
        return is_generated(path)


def read_previous_run(
    out: Path, rendered: Collection[str], superseded: Iterable[str], *, clean: bool
) -> PreviousRun:
    """Split the existing files into those to keep and those to delete, and read the former.

    `superseded` names files and folders that are deleted even without `clean`.
    """
    found = [PurePosixPath(path) for path in generated_files(out, (".py", PY_TYPED))]
    used = {PurePosixPath()} | {up for path in rendered for up in PurePosixPath(path).parents}
    # A folder with a generated `py.typed` of its own is the `--out` of some other command.
    other_outputs = {path.parent for path in found if path.name == PY_TYPED} - used
    gone = set(map(PurePosixPath, superseded))
    kept: list[str] = []
    obsolete: list[str] = []
    for path in found:
        if path.as_posix() not in rendered and other_outputs.isdisjoint(path.parents):
            goes = clean or path in gone or not gone.isdisjoint(path.parents)
            (obsolete if goes else kept).append(path.as_posix())
    return PreviousRun(tuple(kept), tuple(obsolete), _read_modules(out, kept))


def _read_modules(out: Path, paths: Iterable[str]) -> dict[Steps, KeptModule]:
    modules: dict[Steps, KeptModule] = {}
    for path in map(PurePosixPath, paths):
        steps = path.with_suffix("").parts
        is_module = path.suffix == ".py" and all(step.isidentifier() for step in steps)
        if not is_module or path.name == ANY_TYPES or steps[0] == STANDALONE_RUNTIME:
            continue
        with reporting("read", out / path):
            text = (out / path).read_bytes()
        if is_part := holds_parts(path.parent.name):
            steps = (*steps[:-2], path.parent.name.removesuffix(PARTS_SUFFIX))
        module = modules.setdefault(steps, KeptModule())
        if not is_part and path.name != INIT:  # whose names come from its folder's modules
            module.exports = _read_all(text, out / path)
        for kind, name in _DEFINITION.findall(text):
            (module.messages if kind == b"message" else module.enums).append(name.decode())
        module.is_java |= bool(_JAVA.search(text))
        module.is_standalone |= bool(_STANDALONE.search(text))
    return modules


def _read_all(text: bytes, path: Path) -> tuple[str, ...]:
    match = _ALL.search(text)
    try:
        return tuple(ast.literal_eval(match[1].decode() if match else ""))
    except (SyntaxError, ValueError):
        raise OrbuilderError(
            f"{path} is damaged: its __all__ cannot be read. "
            "Add its .proto file to this run, or delete it."
        ) from None


def stale_module_warnings(
    out: Path, previous: PreviousRun, model: Model, options: Options
) -> Iterator[str]:
    """Warn of kept modules that define this run's types again, or were made with other options."""
    refs = [enum.ref for file in model.files for enum in file.enums]
    refs += [message.ref for file in model.files for message in file.messages]
    declared = {ref.full_name: ref for ref in refs}
    other_options = []
    for steps, module in sorted(previous.modules.items()):
        path, names = out.joinpath(*steps).with_suffix(".py"), module.enums + module.messages
        if ref := next((declared[name] for name in names if name in declared), None):
            yield (
                f"warning: {path} is left from an earlier run, and defines {ref.full_name} as "
                f"{ref.file} does. They cannot load together. If the file has moved, pass --clean; "
                "if not, pass the -I that the earlier run had."
            )
        made_with = module.is_java, module.is_standalone
        if names and made_with != (options.naming is Naming.JAVA, options.standalone):
            other_options.append(path)
    if other_options:
        others = f" and {len(other_options) - 1} more" if len(other_options) > 1 else ""
        yield (
            f"warning: {other_options[0]}{others} came from a run with another --naming or "
            "--standalone. Generate the whole package with the same options."
        )


def refuse_shadowing(out: Path, paths: Iterable[str]) -> None:
    """Stop where a generated package would hide the user's module of the same name."""
    folders = (PurePosixPath(path).parent for path in paths if path.endswith(f"/{INIT}"))
    errors = [
        f"{out / folder}.py is in the way: Python would import the generated folder "
        f"{out / folder} instead. Move it, or choose another --out."
        for folder in sorted(folders)
        if os.path.isfile(f"{out / folder}.py")
    ]
    if errors:
        raise OrbuilderError("\n".join(errors))
