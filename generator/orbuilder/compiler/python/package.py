"""Make a whole package of rendered modules: each `__init__.py`, `py.typed` and the indexes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...runtime.spelling import EXTENSIONS_MODULE, MESSAGES_MODULE
from ..model.exports import Exports, Steps, reexports
from ..model.module_names import codegen_import
from .templating import MARKER, natural_key, render, sorted_names

ANY_TYPES = f"{MESSAGES_MODULE}.py"
EXTENSIONS = f"{EXTENSIONS_MODULE}.py"
INIT = "__init__.py"
PY_TYPED = "py.typed"


@dataclass(frozen=True)
class _Source:
    """A module, and the names that its folder takes from it."""

    module: str
    names: list[str]

    @property
    def is_grpc(self) -> bool:
        """Its names stay out of `__all__`, so that `import *` works without grpc installed."""
        return self.module.endswith("_grpc")


def package_files(
    exports: Exports,
    message_modules: Mapping[str, Steps],
    extension_modules: Iterable[Steps],
    *,
    standalone: bool,
) -> dict[str, str]:
    """The files that surround some modules. `message_modules` is by a message's full name."""
    dotted = {name: ".".join(module) for name, module in message_modules.items()}
    files = {PY_TYPED: MARKER + "\n", ANY_TYPES: render("any_types", modules=dotted)}
    files[EXTENSIONS] = render("extensions", modules=sorted(map(".".join, extension_modules)))
    for folder, modules in reexports(exports).items():
        files["/".join((*folder, INIT))] = _render_init(folder, modules, standalone)
    return files


def _render_init(folder: Steps, modules: Mapping[str, list[str]], standalone: bool) -> str:
    sources = [
        _Source(module, sorted(modules[module], key=_member_order))
        for module in sorted(modules, key=_module_order)
    ]
    return render(
        "package",
        codegen_import=codegen_import(len(folder), standalone),
        holds_runtime=standalone and not folder,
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
