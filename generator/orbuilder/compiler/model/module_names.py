"""Where generated modules live, and how they reach each other and the runtime."""

import functools
import re
import unicodedata
from itertools import groupby

from ...runtime import namespaces
from ...runtime.spelling import DESCRIPTOR_SUFFIX

PARTS_SUFFIX = "_parts"
STANDALONE_RUNTIME = "orbuilder_runtime"

_SEPARATOR_NAMES = {".": "dot", " ": "space", "-": "dash", "+": "plus"}
_FOLDER_RESERVED = namespaces.KEYWORDS | {STANDALONE_RUNTIME, "_rt", "_typing"}
_MODULE_ENDING = re.compile(f"_(proto|grpc|proto{PARTS_SUFFIX}|proto{DESCRIPTOR_SUFFIX})$")


def _identifier(segment: str) -> str:
    """Spell a file's or folder's name as an identifier, so that no other name gives the same.

    Between letters and digits, `_` stays, `-` becomes `__`, and any other run of characters
    becomes `___`, its name or its bytes in hex, and `_`.
    """
    # Python normalises identifiers in source, but not the names of files.
    stable = unicodedata.is_normalized("NFKC", segment)

    def is_letter(char: str) -> bool:
        return char != "_" and (stable or char.isascii()) and f"a{char}".isidentifier()

    runs = [(letters, "".join(run)) for letters, run in groupby(segment, is_letter)]
    # A name that cannot start as it is gains `_`, so a real `_` there has to be spelled out.
    pieces = ["_"] if runs and runs[0][0] and not runs[0][1].isidentifier() else []
    for i, (letters, run) in enumerate(runs):
        if letters or (run == "_" and (i > 0 or (runs[1:] and runs[1][1].isidentifier()))):
            pieces.append(run)
        elif run == "-" and 0 < i < len(runs) - 1:
            pieces.append("__")
        else:
            pieces.append(f"___{_SEPARATOR_NAMES.get(run) or run.encode().hex()}_")
    return "".join(pieces) or "____"


def _folder_name(segment: str) -> str:
    name = _identifier(segment)
    bare = name.rstrip("_")
    return name + "_" if bare in _FOLDER_RESERVED or _MODULE_ENDING.search(bare) else name


@functools.lru_cache(maxsize=4096)
def module_path(file_name: str) -> tuple[str, ...]:
    """A file's module inside the output. It depends on that file's name alone."""
    *folders, name = file_name.split("/")
    stem = name.removesuffix(".proto") if name.endswith(".proto") else name + "/"
    return (*map(_folder_name, folders), f"{_identifier(stem)}_proto")


def grpc_module(proto_module: str) -> str:
    """The module of a file's clients and servicers, given the module of its types."""
    return proto_module.removesuffix("_proto") + "_grpc"


def holds_parts(folder_name: str) -> bool:
    """Whether a generated folder has the parts of a split file."""
    return folder_name.endswith("_proto" + PARTS_SUFFIX)


def runtime_package(depth: int, standalone: bool) -> str:
    """The runtime, as a module `depth` folders below the output's top names it in an import."""
    return "." * (depth + 1) + STANDALONE_RUNTIME if standalone else "orbuilder.runtime"


def codegen_import(depth: int, standalone: bool) -> str:
    """The line that binds `_rt`, generated code's only way into the runtime."""
    return f"from {runtime_package(depth, standalone)} import codegen as _rt"
