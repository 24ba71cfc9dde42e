"""Run the command as its users do, and look at what it leaves behind."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from orbuilder.compiler.output.record import RECORD
from tests.support.descriptors import write_tree

SCRIPTS = Path(sysconfig.get_path("scripts"))
ORBUILDER = (sys.executable, "-m", "orbuilder")
PROTOC = (sys.executable, "-m", "grpc_tools.protoc")

MONEY = """\
syntax = "proto3";
package common;

// An amount, such as 3 €.
message Money {
  int64 cents = 1;
  optional string currency = 2;
}
"""

ORDER = """\
syntax = "proto3";
package shop;

import "common/money.proto";
import "google/protobuf/timestamp.proto";

// What a customer bought.
// It has one total.
message Order {
  string order_id = 1;
  common.Money total = 2;
  google.protobuf.Timestamp placed = 3;
}
"""

SHOP = {"protos/common/money.proto": MONEY, "protos/shop/order.proto": ORDER}


def schema(package, body):
    return f'syntax = "proto3";\npackage {package};\n{body}\n'


def write(files, root="."):
    write_tree(Path(root), files)


def contents(root):
    """Every file below `root`, but for bytecode and the record, which depends on the route."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(Path(root).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts and path.name != RECORD
    }


def stamps(root):
    """Changes if anything below `root` is written, replaced, added or removed."""
    paths = (Path(root), *Path(root).rglob("*"))
    return {path: (path.lstat().st_ino, path.lstat().st_mtime_ns) for path in paths}


def run(*command, status=0, env=None, **options):
    """Run a program with this environment's scripts on PATH, and check how it exits."""
    path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, "PATH": path, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
        **options,
    )
    assert status in (None, result.returncode), result.stdout + result.stderr
    return result


def python(code, interpreter=sys.executable):
    """What `code` prints in a new process, which can import from the current folder."""
    return run(interpreter, "-c", code).stdout.strip()


def virtual_environment(folder, *requirements):
    """A new environment that has only `requirements`. Returns its folder of scripts."""
    run(sys.executable, "-m", "venv", folder)
    scripts = Path(folder).absolute() / SCRIPTS.name
    run(scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile", *requirements)
    return scripts
