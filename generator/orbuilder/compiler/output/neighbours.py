"""Find the generated packages that `--extern` names. Nothing of them is imported."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ..sources.disk.files import resolved


def is_package(folder: Path, name: str) -> bool:
    """Whether a folder's path ends as a package's dotted name does."""
    steps = tuple(name.split("."))
    return folder.parts[-len(steps) :] == steps


def find_package(name: str, out: Path | None, other_outputs: Iterable[Path]) -> Path | None:
    """A package's folder: another output of the project, near `out` or here, or installed."""
    tops = [*(resolved(out).parents if out else ()), Path.cwd(), *map(Path, sys.path)]
    folders = [each for each in other_outputs if is_package(each, name)]
    folders += (top.joinpath(*name.split(".")) for top in tops)
    # A project's own folder often has its package's name, but it has no `__init__.py`.
    return next((resolved(each) for each in folders if os.path.isfile(each / "__init__.py")), None)
