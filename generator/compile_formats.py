"""The hook of hatchling that compiles the JSON converters with mypyc when a wheel is built.

The sources stay in the wheel, and Python prefers a compiled module beside one. So a wheel for
which compiling fails, or is turned off with `ORBUILDER_PURE=1`, works just as well, only slower.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "orbuilder/runtime/_formats"
MODULES = (
    "floats",
    "from_wire",
    "json_parser",
    "json_reader",
    "json_scalars",
    "json_strings",
    "json_writer",
    "output",
    "python_codec",
    "records",
    "to_wire",
)

# mypyc sees these modules alone, and calls all others as Python does.
_SETUP = """
import sys
from mypyc.build import mypycify
from setuptools import setup

flags = "--follow-imports=skip --ignore-missing-imports --no-site-packages --config-file=".split()
group = "orbuilder.runtime._formats.converters"
extensions = mypycify([*flags, *sys.argv[1:]], opt_level="3", debug_level="0", group_name=group)
setup(name="formats", packages=[], ext_modules=extensions, script_args=["build_ext", "--inplace"])
"""


def _is_wanted() -> bool:
    return os.environ.get("ORBUILDER_PURE", "") in ("", "0")


class CompileFormats(BuildHookInterface[Any]):
    _work: Path | None = None

    def dependencies(self) -> list[str]:
        return ["mypy>=1.20", "setuptools"] if _is_wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or not _is_wanted():
            return
        self._work = work = Path(tempfile.mkdtemp())
        shutil.copytree(Path(self.root, "generator", PACKAGE), work / PACKAGE)
        for parent in Path(PACKAGE).parents[:-1]:
            (work / parent / "__init__.py").touch()
        sources = [f"{PACKAGE}/{module}.py" for module in MODULES]
        done = subprocess.run(
            [sys.executable, "-c", _SETUP, *sources],
            cwd=work,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            self.app.display_warning(
                f"{done.stdout[-3000:]}\norbuilder could not compile its JSON converters, "
                "so this wheel is pure Python."
            )
            return
        for path in (work / PACKAGE).iterdir():
            if path.name.endswith(tuple(EXTENSION_SUFFIXES)):
                build_data["force_include"][str(path)] = f"{PACKAGE}/{path.name}"
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._work is not None:
            shutil.rmtree(self._work)
