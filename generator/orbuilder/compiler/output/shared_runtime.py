"""Choose the standalone package whose runtime a package uses."""

from collections.abc import Collection
from pathlib import Path

from ..model.module_names import STANDALONE_RUNTIME
from ..options import Options
from ..sources.disk.files import resolved
from .neighbours import find_package, is_package
from .record import read_record


def runtime_owner(options: Options, out: Path | None, other_outputs: Collection[Path]) -> str:
    """The first `extern` package that is standalone, or "".

    One that cannot be found, as in an isolated build, is taken to be standalone if this one is.
    """
    own = resolved(out) if out else None
    for name in sorted(set(options.extern.values())):
        chain = runtime_chain(name, out, other_outputs)
        # Two packages that name each other cannot both leave the runtime to the other.
        if own and any(f == own if f else is_package(own, each) for each, f in chain.items()):
            continue
        folder = chain[name]
        if (folder / STANDALONE_RUNTIME).is_dir() if folder else options.standalone:
            return name
    return ""


def runtime_chain(
    name: str, out: Path | None, other_outputs: Collection[Path]
) -> dict[str, Path | None]:
    """A package and those that it takes its runtime through, with the folders that are found."""
    chain: dict[str, Path | None] = {}
    while name and name not in chain:
        folder = chain[name] = find_package(name, out, other_outputs)
        name = read_record(folder).runtime_from if folder else ""
    return chain
