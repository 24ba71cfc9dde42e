"""Generate packages from whole folders of schemas, and check them in other processes."""

import ast
import importlib
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

from orbuilder.cli.main import main
from tests.support.mypy_cache import warm_mypy
from tests.support.shared import ROOT

_SUPPRESSION = re.compile(r"type:\s*ignore|#\s*mypy:|#\s*noqa|no_type_check")


def generate(source, out, *flags):
    words = ["generate", source, "--out", out, *flags]
    assert main([str(word) for word in words]) == 0
    assert_parses(out)
    return out


def assert_parses(package):
    """The generator does not parse what it writes, so the tests do."""
    for path in Path(package).rglob("*.py"):
        ast.parse(path.read_bytes(), path)


def run(folder, code, **env):
    """Run code that can import from the folder. Each test so has a descriptor pool of its own."""
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", textwrap.dedent(code)],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(ROOT), **env},
        capture_output=True,
        text=True,
        check=False,
        timeout=1200,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def module_names(package):
    paths = sorted(Path(package).rglob("*.py"))
    parts = (path.relative_to(Path(package).parent).with_suffix("").parts for path in paths)
    return [".".join(path).removesuffix(".__init__") for path in parts]


def import_all(package):
    """Import every module, and every name that each exports."""
    for name in module_names(package):
        module = importlib.import_module(name)
        for exported in getattr(module, "__all__", ()):
            getattr(module, exported)


def assert_type_checks(package):
    for path in package.rglob("*.py"):
        assert not _SUPPRESSION.search(path.read_text(encoding="utf-8")), path
    done = subprocess.run(
        [*warm_mypy(package.parent), package.name],
        cwd=package.parent,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[:5000] + done.stderr
