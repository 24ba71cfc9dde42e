"""Make a whole package of rendered modules: each `__init__.py`, `py.typed` and the runtime."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..model.module_names import PARTS_SUFFIX, STANDALONE_RUNTIME, door_import, holds_parts
from .templating import MARKER, natural_key, render_python, sorted_names

INIT = "__init__.py"
PY_TYPED = "py.typed"

_RUNTIME = Path(__file__).parents[2] / "runtime"


@dataclass(frozen=True)
class _Source:
    """A module, and the names that its folder takes from it."""

    module: str
    names: list[str]

    @property
    def is_grpc(self) -> bool:
        """Its names stay out of `__all__`, so that `import *` works without grpc installed."""
        return self.module.endswith("_grpc")


def package_files(exports: Mapping[str, Iterable[str]], *, standalone: bool) -> dict[str, str]:
    """The files that surround some modules, given each module's path and its `__all__`."""
    members: dict[PurePosixPath, dict[str, Iterable[str]]] = {PurePosixPath(): {}}
    for path in map(PurePosixPath, filter(is_public, exports)):
        module = members.setdefault(path.parent, {})
        if path.name != INIT:
            module[path.stem] = exports[path.as_posix()]
        for folder in path.parents[:-1]:
            members.setdefault(folder.parent, {}).setdefault(folder.name, ())

    files = {PY_TYPED: MARKER + "\n"}
    for folder, modules in members.items():
        init = (folder / INIT).as_posix()
        files[init] = _render_init(folder, modules, standalone)
    if standalone:
        files.update(_runtime_copy())
    return files


def is_public(path: str) -> bool:
    """Whether users import this module: it is neither a part of another nor the runtime."""
    *folders, name = path.split("/")
    return (
        name.endswith(".py")
        and all(step.isidentifier() for step in (*folders, name.removesuffix(".py")))
        and folders[:1] != [STANDALONE_RUNTIME]
        and not any(map(holds_parts, folders))
    )


def _render_init(
    folder: PurePosixPath, modules: Mapping[str, Iterable[str]], standalone: bool
) -> str:
    owners = Counter(name for names in modules.values() for name in names)
    exported = {
        name
        for name, count in owners.items()
        if count == 1
        and name not in modules
        and not (name == STANDALONE_RUNTIME and not folder.parts)
        and not (holds_parts(name) and name.removesuffix(PARTS_SUFFIX) in modules)
    }
    sources = [
        _Source(module, sorted(names, key=_member_order))
        for module in sorted(modules, key=_module_order)
        if (names := exported.intersection(modules[module]))
    ]
    return render_python(
        "python/package.py.j2",
        (folder / INIT).as_posix(),
        door_import=door_import(len(folder.parts), standalone),
        holds_runtime=standalone and not folder.parts,
        sources=sources,
        exported=sorted_names(
            sorted(name for source in sources if not source.is_grpc for name in source.names)
        ),
    )


def _module_order(name: str) -> tuple[list[str | int], list[str | int], str]:
    """Import sorters, unlike those of `__all__`, look at case only to break a tie."""
    return natural_key(name.lower()), natural_key(name), name


def _member_order(name: str) -> tuple[bool, bool, object]:
    constant = len(name) > 1 and name.isupper()
    return not constant, not (constant or name[0].isupper()), _module_order(name)


def _runtime_copy() -> dict[str, str]:
    copy = {}
    for source in sorted(_RUNTIME.rglob("*.py")):
        text = source.read_text(encoding="utf-8")
        path = f"{STANDALONE_RUNTIME}/{source.relative_to(_RUNTIME).as_posix()}"
        copy[path] = text if text.startswith(MARKER) else f"{MARKER}\n{text}"
    return copy
