"""Find the modules that a package imports from its `extern` packages, and that those lack."""

import os
from collections.abc import Collection
from pathlib import Path

from ..descriptors.load import Schema
from ..descriptors.well_known import WELL_KNOWN_FILES
from ..model.build import files_to_generate
from ..model.module_names import module_path
from ..options import Options
from ..python.package import ANY_TYPES
from .neighbours import find_package


def absent_externs(
    schema: Schema, options: Options, out: Path, other_outputs: Collection[Path]
) -> dict[Path, str]:
    """By its folder, a sentence on each generated package that is found and lacks a module."""
    own = files_to_generate(schema, options)
    imported = {name for each in own for name in schema.files[each].proto.dependency}
    folders = {name: find_package(name, out, other_outputs) for name in options.extern.values()}
    absent: dict[Path, str] = {}
    for name in sorted(imported - WELL_KNOWN_FILES):
        package = options.extern_package(name)
        if package and (folder := folders[package]) and os.path.isfile(folder / ANY_TYPES):
            module = "/".join(module_path(name)) + ".py"
            if not os.path.isfile(folder / module):
                absent.setdefault(
                    folder,
                    f'{out} imports "{name}" from {package}, which has no {module}. Generate '
                    "that file there, with the same include roots, or narrow the extern prefix.",
                )
    return absent
