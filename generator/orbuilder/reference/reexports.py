"""Which names the folders of the generated package re-export."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from ..compiler.model.exports import Steps, exports_of, reexports, service_classes
from ..compiler.model.nodes import File
from ..compiler.output.writer import is_generated
from ..compiler.python.package import INIT

Reexports = Mapping[Steps, Collection[str]]
"""The names, by the steps from the package down to the folder."""

classes_of = service_classes


def find_reexports(files: Collection[File], code: Path | None) -> Reexports:
    """The names of each folder. Services always count, so an import works with `--grpc` or not.

    `code` is the package's folder, if known. An `__init__.py` of the user's there is never
    replaced, so its folder re-exports nothing.
    """
    exports = {m: names for file in files for m, names in exports_of(file, grpc=True).items()}
    return {
        folder: {name for names in modules.values() for name in names}
        for folder, modules in reexports(exports).items()
        if code is None or not _is_users(code.joinpath(*folder, INIT))
    }


def _is_users(init: Path) -> bool:
    return os.path.isfile(init) and not is_generated(init)
