"""What the output package already holds, and how much of it a new run keeps."""

import ast
import itertools
import os
import tokenize
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..errors import OrbuilderError
from ..python.package import INIT, PY_TYPED, is_public
from .writer import generated_files, reporting


@dataclass(frozen=True)
class Earlier:
    """The generated files that a run does not render again."""

    kept: tuple[str, ...]
    obsolete: tuple[str, ...]


def find_earlier(
    out: Path, rendered: Collection[str], superseded: Iterable[str], *, clean: bool
) -> Earlier:
    """Sort them. `superseded` names files and folders that go even without `clean`."""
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
    return Earlier(tuple(kept), tuple(obsolete))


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


def read_exports(out: Path, paths: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The `__all__` of each public module among `paths`, found without importing it."""
    return {
        path: () if PurePosixPath(path).name == INIT else _read_all(out / path)
        for path in filter(is_public, paths)
    }


def _read_all(module: Path) -> tuple[str, ...]:
    # Tokens come lazily, so only the head of a large module is read.
    with reporting("read", module), module.open("rb") as stream:
        tokens = tokenize.tokenize(stream.readline)
        try:
            for token in tokens:
                if token.string == "__all__" and token.start[1] == 0:
                    rest = itertools.takewhile(lambda t: t.type != tokenize.NEWLINE, tokens)
                    statement = "".join(t.string for t in rest)
                    return tuple(ast.literal_eval(statement.partition("=")[2]))
        except (SyntaxError, TypeError, ValueError, tokenize.TokenError):
            pass
    raise OrbuilderError(
        f"{module} is damaged: its __all__ cannot be read. "
        "Add its .proto file to this run, or delete it."
    )
