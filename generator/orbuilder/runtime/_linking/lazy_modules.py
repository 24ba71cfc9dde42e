"""Loading modules on first use, so that folders may import each other and start-up stays short."""

import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from typing import Any


def _has_submodule(package: str, name: str) -> bool:
    if not name.isidentifier() or name.startswith("__"):
        return False
    return find_spec(f"{package}.{name}") is not None


def lazy_exports(
    module_name: str, exports: Mapping[str, Iterable[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a module that re-exports names from its package's."""
    module = sys.modules[module_name]
    namespace, package = vars(module), module.__package__
    sources = {name: source for source, names in exports.items() for name in names}

    def get(name: str) -> Any:
        if name in sources:
            value = getattr(importlib.import_module(f".{sources[name]}", package), name)
        elif package == module_name and _has_submodule(package, name):
            # `__import__` takes fewer stack frames, and a chain of imports passes here each time.
            __import__(f"{package}.{name}")
            value = sys.modules[f"{package}.{name}"]
        else:
            raise AttributeError(
                f"module {module_name!r} has no attribute {name!r}", name=name, obj=module
            )
        namespace[name] = value
        return value

    return get, lambda: sorted({*namespace, *sources})


class LazyModule:
    """Stands in for a module under one global name, and puts the module there on first use."""

    __slots__ = ("__alias", "__name", "__namespace")

    def __init__(self, namespace: dict[str, Any], alias: str, name: str) -> None:
        self.__namespace = namespace
        self.__alias = alias
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        module = importlib.import_module(self.__name, self.__namespace["__package__"])
        self.__namespace[self.__alias] = module
        return getattr(module, attribute)
