"""`--mypy`: check the output with `mypy --strict`.

mypy is given a copy of the generated files, kept with its cache in the user's cache folder. There
the package has a name that mypy accepts, and none of the user's code or configuration is near it.
Copied integrations are left out, since their libraries need not be installed.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..compiler.errors import OrbuilderError
from ..compiler.output.shared_runtime import runtime_chain
from ..compiler.output.writer import apply_changes, generated_files, plan_changes, reporting
from ..compiler.python.standalone import is_integration
from . import console
from .settings import Settings

_PACKAGE = "orbuilder_output"
_OWNER = "output-path"


def type_check(
    out: Path, files: Mapping[str, str], on_disk: Iterable[str], settings: Settings
) -> bool:
    """Check the package made of `files` and of the files `on_disk` in `out`. Prints any errors."""
    package = _read(out, on_disk) | dict(files)
    copies = {f"{_PACKAGE}/{path}": t for path, t in package.items() if not is_integration(path)}
    for extern in settings.extern.values():
        for name, folder in runtime_chain(extern, out, settings.other_outputs).items():
            texts = _read(folder, generated_files(folder, (".py",))) if folder else {}
            copies |= {f"{name.replace('.', '/')}/{path}": text for path, text in texts.items()}

    try:
        workspace = _workspace(out)
        tree = workspace / "tree"
        apply_changes(plan_changes(tree, copies, remove=generated_files(tree)))
    except OrbuilderError as error:
        raise OrbuilderError(
            f"{error} (--mypy keeps its cache there; set XDG_CACHE_HOME to move it)"
        ) from None

    flags = ["--strict", "--config-file=", "--follow-imports=silent", "--no-error-summary"]
    result = subprocess.run(
        [sys.executable, "-P", "-m", "mypy", *flags, "--cache-dir=../cache", "-p", _PACKAGE],
        cwd=tree,
        env=_environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    console.warn(
        f"{out}{line.removeprefix(_PACKAGE)}" if line.startswith(_PACKAGE + os.sep) else line
        for line in result.stdout.splitlines()
    )
    return result.returncode == 0


def _read(folder: Path, paths: Iterable[str]) -> dict[str, str]:
    with reporting("read", folder):
        return {path: (folder / path).read_text("utf-8-sig", "replace") for path in paths}


def _workspace(out: Path) -> Path:
    """This output's folder in the cache. Those of outputs that no longer exist are removed."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    cache = Path(os.path.expanduser(home), "orbuilder", "mypy")
    owner = os.fsencode(out.resolve())
    workspace = cache / hashlib.sha256(owner).hexdigest()[:16]
    with reporting("write", workspace):
        for record in cache.glob(f"*/{_OWNER}"):
            if record.parent != workspace and _is_abandoned(record):
                shutil.rmtree(record.parent, ignore_errors=True)
        workspace.mkdir(parents=True, exist_ok=True)
        (workspace / _OWNER).write_bytes(owner)
    return workspace


def _is_abandoned(record: Path) -> bool:
    try:
        owner = record.read_bytes()
    except FileNotFoundError:  # Another run is removing it.
        return False
    return bool(owner) and not os.path.exists(owner)


def _environment() -> dict[str, str]:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("MYPY")}
    environment["PYTHONIOENCODING"] = "utf-8"
    if search := environment.get("PYTHONPATH"):
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, search.split(os.pathsep)))
    return environment
