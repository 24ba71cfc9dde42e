"""Where generated modules live, and how they reach each other and the runtime."""

from .naming import PARTS_SUFFIX, STANDALONE_RUNTIME, module_path

__all__ = [
    "PARTS_SUFFIX",
    "STANDALONE_RUNTIME",
    "door_import",
    "holds_parts",
    "module_path",
    "runtime_package",
]


def holds_parts(folder_name: str) -> bool:
    return folder_name.endswith("_proto" + PARTS_SUFFIX)


def runtime_package(depth: int, standalone: bool) -> str:
    """The runtime, as a module `depth` folders below the output's top names it in an import."""
    return "." * (depth + 1) + STANDALONE_RUNTIME if standalone else "orbuilder.runtime"


def door_import(depth: int, standalone: bool) -> str:
    """The line that binds `_rt`, generated code's only way into the runtime."""
    return f"from {runtime_package(depth, standalone)} import door as _rt"
