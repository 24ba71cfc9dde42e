"""Starting Python in other ways than the tests were started, wherever the checkout lies."""

import shlex
import sys

import pytest

from tests.support.shared import ROOT


def ascii_locale():
    """The variables under which Python takes paths and text for ASCII."""
    if not f"{ROOT}{sys.prefix}".isascii():
        pytest.skip("in an ASCII locale, Python cannot start from a path that is not ASCII")
    return {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def write_launcher(path, *arguments):
    """A program that runs this interpreter. A `#!` line could not hold a path with spaces."""
    command = shlex.join([sys.executable, *map(str, arguments)])
    path.write_text(f"#!/bin/sh\nexec {command}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def after_running(code, *command):
    """A command whose process first runs some code. `preexec_fn` would fork this process, and
    the child can abort if a test has started gRPC's threads."""
    start = f"import os, sys\n{code}\nos.execv(sys.argv[1], sys.argv[1:])"
    return [sys.executable, "-c", start, *command]
