"""Refuse paths under which Python would not find the generated modules."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from ..errors import OrbuilderError
from ..python.package import INIT


def refuse_shadowing(out: Path, paths: Iterable[str], obsolete: Collection[str]) -> None:
    """Stop where a generated package would hide a module of the same name that stays."""
    folders = (PurePosixPath(path).parent for path in paths if path.endswith(f"/{INIT}"))
    errors = [
        f"{out / folder}.py is in the way: Python would import the generated folder "
        f"{out / folder} instead. Move it, or choose another --out."
        for folder in sorted(folders)
        if os.path.isfile(f"{out / folder}.py") and f"{folder}.py" not in obsolete
    ]
    if errors:
        raise OrbuilderError("\n".join(errors))


def refuse_case_clashes(modules: Iterable[tuple[str, tuple[str, ...]]]) -> None:
    """Stop if the modules of two schemas, or their folders, differ only in case.

    This holds on every system, as output is committed or shipped to others.
    """
    seen: dict[str, tuple[str, str]] = {}
    for schema, steps in sorted(modules):
        for size in range(1, len(steps) + 1):
            path = "/".join(steps[:size])
            other_schema, other = seen.setdefault(path.lower(), (schema, path))
            if other != path:
                raise OrbuilderError(
                    f"{other_schema} and {schema} need {other} and {path}, which macOS and Windows "
                    "take for one name. Rename one, leave it out with --exclude, or generate it "
                    "into another package."
                )
