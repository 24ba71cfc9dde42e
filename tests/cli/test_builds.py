"""The wheel whose JSON converters are compiled, and the one that is pure Python."""

import os
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.cli.harness import SCRIPTS, contents, python, run
from tests.support.packages import generate
from tests.support.shared import ROOT, unavailable

pytestmark = pytest.mark.slow

WITH_COMPILER = {"ORBUILDER_PURE": ""}
NO_COMPILER = {"ORBUILDER_PURE": "", "CC": "no-such-compiler"}
USER_CACHE = os.environ.get("XDG_CACHE_HOME", "")
USE = "from orbuilder.runtime.wkt import Struct; print(Struct.from_json('{\"a\": 1}').to_dict())"


def git_url():
    if not (ROOT / ".git").exists():
        unavailable("this copy of the project is not a git repository")
    return f"git+{ROOT.as_uri()}"


def install(tool, source, env):
    """Install orbuilder alone into a new environment, which borrows this one's other packages."""
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    interpreter = Path("env", SCRIPTS.name, "python").absolute()
    pip = (sys.executable, "-m", "pip")
    if tool == "pip":
        run(*pip, "--python", interpreter, "install", "--no-deps", source, env=env)
    else:  # pip fetches what the build needs, since uv does not read pip's settings
        run(*pip, "download", "--dest=wheels", "hatchling", "mypy", "setuptools")
        offline = ("--no-index", "--find-links=wheels", "--no-cache", "--no-deps")
        run("uv", "pip", "install", "--python", interpreter, *offline, source, env=env)
    packages = python("import sysconfig; print(sysconfig.get_path('purelib'))", interpreter)
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return interpreter


@pytest.mark.parametrize(
    ("tool", "source", "env", "build"),
    [
        ("pip", git_url, WITH_COMPILER, "compiled"),
        ("pip", ROOT.as_posix, NO_COMPILER, "interpreted"),
        ("uv", git_url, NO_COMPILER, "interpreted"),
        ("uv", ROOT.as_posix, {"ORBUILDER_PURE": "1"}, "interpreted"),
    ],
)
def test_an_install_works_with_and_without_a_compiler(tool, source, env, build):
    interpreter = install(tool, source(), env)
    assert run(interpreter, "-m", "orbuilder", "--version").stdout.endswith(f" ({build})\n")
    assert python(USE, interpreter) == "{'a': 1.0}"


def test_the_compiled_build_passes_the_same_tests_and_gives_the_same_results(shop):
    compiled = install("uv", ROOT, WITH_COMPILER)
    where = "from orbuilder.runtime._formats import from_wire; print(from_wire.__file__)"
    assert python(where, compiled).endswith(sysconfig.get_config_var("EXT_SUFFIX"))

    tests = ["runtime/formats", "runtime/test_merge_json.py", "runtime/test_python_values.py"]
    tests += ["integrations/test_pydantic.py", "fuzzing", "conformance"]
    pytest_ = (compiled, "-m", "pytest", "-q", "-p", "no:cacheprovider")
    cache = {"XDG_CACHE_HOME": USER_CACHE}  # which may have the conformance suite already
    run(*pytest_, *(f"tests/{each}" for each in tests), cwd=ROOT, env=cache)

    generate(ROOT / "tests" / "fuzzing" / "schemas", Path("fuzzed"))
    properties = ("-m", "tests.fuzzing.properties", "400")
    env = {"PYTHONPATH": str(ROOT)}
    digests = [run(each, *properties, env=env).stdout for each in (compiled, sys.executable)]
    assert digests[0] == digests[1] != ""

    for interpreter, out in ((compiled, "first/sdk"), (sys.executable, "second/sdk")):
        run(interpreter, "-m", "orbuilder", "generate", "protos", "--out", out, "--standalone")
    assert contents("first") == contents("second")
