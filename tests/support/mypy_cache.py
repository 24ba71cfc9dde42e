"""A mypy cache that already has what all generated code imports, so that no test starts cold."""

import functools
import shutil
import subprocess
import sys
import tempfile

FLAGS = ("--config-file=", "--strict", "--enable-error-code=deprecated")
_IMPORTS = (
    "import grpc.aio, orbuilder.runtime.codegen, orbuilder.runtime.java, orbuilder.runtime.wkt"
)


@functools.cache
def _shared():
    folder = tempfile.TemporaryDirectory()
    command = [sys.executable, "-m", "mypy", *FLAGS, "-c", _IMPORTS]
    subprocess.run(command, cwd=folder.name, capture_output=True, check=True)
    return folder


def warm_mypy(folder):
    """The command that runs mypy in `folder`, which gets a copy: tests reuse packages' names."""
    if not (folder / ".mypy_cache").exists():
        shutil.copytree(f"{_shared().name}/.mypy_cache", folder / ".mypy_cache")
    return [sys.executable, "-m", "mypy", *FLAGS]
