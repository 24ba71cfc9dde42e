"""The folder `orbuilder_runtime` of a standalone package.

It is a copy of the runtime with the integrations that were asked for, or else modules that stand
for those of another package's copy.
"""

import functools
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ..errors import UsageError
from ..model.module_names import STANDALONE_RUNTIME
from .templating import MARKER, render

_ORBUILDER = Path(__file__).parents[2]
_RUNTIME = _ORBUILDER / "runtime"
_NOT_INTEGRATIONS = {"cli", "compiler", "reference", "runtime", "templates"}
_RELATIVE_IMPORT = re.compile(r"^( *from )(\.+)(\w+)\b\.?", re.MULTILINE)


@functools.cache
def integration_names() -> list[str]:
    """The modules of orbuilder that build on the runtime, such as `arrow`."""
    names = {path.stem for path in _ORBUILDER.iterdir() if any(_sources(path.stem))}
    return sorted(name for name in names - _NOT_INTEGRATIONS if not name.startswith("_"))


def is_integration(path: str) -> bool:
    """Whether a path in a package is that of a copied integration."""
    top, _, rest = path.partition("/")
    return top == STANDALONE_RUNTIME and re.split(r"[./]", rest)[0] in integration_names()


def runtime_copy(integrations: Collection[str]) -> dict[str, str]:
    """The runtime, and inside it these integrations with the modules of orbuilder that they use.

    In place of each other integration stands a module whose use says how to get it.
    Raises `UsageError` for a name that is no integration.
    """
    if unknown := set(integrations).difference(integration_names()):
        raise UsageError(
            f"{min(unknown)} is not an integration. Choose from: {', '.join(integration_names())}."
        )
    copy = {path.relative_to(_RUNTIME): path.read_text("utf-8") for path in _runtime_sources()}
    pending = sorted(set(integrations))
    for name in pending:
        for source in _sources(name):
            path = source.relative_to(_ORBUILDER)
            copy[path], imported = _inside_runtime(source.read_text("utf-8"), len(path.parts))
            pending += sorted(imported.difference(pending))
    for name in sorted(set(integration_names()).difference(pending)):
        path = Path(name, "__init__.py") if (_ORBUILDER / name).is_dir() else Path(f"{name}.py")
        copy[path] = render("absent_integration", name=name)
    return {
        f"{STANDALONE_RUNTIME}/{path.as_posix()}": t if t.startswith(MARKER) else f"{MARKER}\n{t}"
        for path, t in copy.items()
    }


def runtime_of(package: str) -> dict[str, str]:
    """A stand-in for each module that generated code, users or pickles name in a runtime."""
    files = {}
    paths = [source.relative_to(_RUNTIME) for source in _runtime_sources()]
    for path in (*paths, *(Path(f"{name}.py") for name in integration_names())):
        if path.parent in (Path(), Path("wkt")):
            module = ".".join((package, STANDALONE_RUNTIME, *path.with_suffix("").parts))
            files[f"{STANDALONE_RUNTIME}/{path.as_posix()}"] = render(
                "shared_runtime",
                module=module.removesuffix(".__init__"),
                is_package=path.stem == "__init__",
                has_file=path.stem.endswith("_proto_descriptor"),
            )
    return files


def _runtime_sources() -> list[Path]:
    # Only the output of earlier releases imports `door`.
    return [path for path in _sources("runtime") if path != _RUNTIME / "door.py"]


def _sources(name: str) -> Iterator[Path]:
    """The files of one of orbuilder's top-level modules or packages."""
    yield from _ORBUILDER.glob(f"{name}.py")
    yield from sorted((_ORBUILDER / name).rglob("*.py"))


def _inside_runtime(text: str, depth: int) -> tuple[str, set[str]]:
    """A module's text with `from ..runtime.x` as `from ..x`, and its other imports from the top."""
    imported = set()

    def rewrite(match: re.Match[str]) -> str:
        start, dots, name = match.groups()
        if len(dots) == depth and name == "runtime":
            return start + dots
        if len(dots) == depth:
            imported.add(name)
        return match[0]

    return _RELATIVE_IMPORT.sub(rewrite, text), imported
