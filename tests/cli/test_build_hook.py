"""The hatchling hook. test_recipes.py also follows its recipe, in fresh environments."""

import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.cli.harness import contents, run, write

pytestmark = pytest.mark.usefixtures("shop")

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "sdk"
version = "1"
[tool.hatch.build.targets.wheel]
packages = ["{folder}/sdk"]
[tool.hatch.build.hooks.orbuilder]
"""
SETTINGS = '[tool.orbuilder]\nsources = ["protos"]\nout = "{folder}/sdk"\n'


def project(settings=SETTINGS, folder="src"):
    text = (PROJECT + settings).replace("{folder}", folder)
    write({"pyproject.toml": text, ".gitignore": "sdk/\n"})


def build(*flags, status=0):
    result = run(sys.executable, "-m", "build", "--no-isolation", *flags, status=status)
    return result.stdout + result.stderr


def in_wheel():
    [path] = Path("dist").glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if name.startswith("sdk/")]
        return {name.removeprefix("sdk/"): wheel.read(name) for name in names}


@pytest.mark.parametrize("folder", ["src", "my [код]"])
def test_a_wheel_has_the_output_that_git_ignores_and_no_other_ignored_file(generate, folder):
    project(folder=folder)
    write({f"{folder}/sdk/notes.txt": "private"})
    build("--wheel")
    generate()
    assert in_wheel() == contents("gen")


def test_an_sdist_has_the_schemas_and_its_wheel_has_the_output():
    project()
    build()
    with tarfile.open("dist/sdk-1.tar.gz") as sdist:
        names = sdist.getnames()
    assert "sdk-1/protos/shop/order.proto" in names
    assert not any(name.endswith(".py") for name in names)
    assert "shop/order_proto.py" in in_wheel()
    assert not Path("src").exists()


def test_an_editable_install_generates_in_place_whatever_check_and_watch_say():
    project(SETTINGS + "check = true\nwatch = true\n")
    Path("dist").mkdir()
    run(sys.executable, "-c", "import hatchling.build as b; b.build_editable('dist')")
    assert "shop/order_proto.py" in contents("src/sdk")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", "needs `out`, and `sources` or `modules`"),
        ('out = "src/sdk"', "`out` belongs under [tool.orbuilder]"),
        (SETTINGS.replace("{folder}", ".."), "`out` must be a folder inside the project"),
        (SETTINGS.replace("/sdk", "/skd"), "`out` is src/skd, but the wheel takes only src/sdk"),
        (SETTINGS + "grcp = true", "Did you mean `grpc`?"),
        (SETTINGS.replace("protos", "broken"), "bad.proto:1:1"),
    ],
)
def test_a_mistake_stops_the_build_and_is_named(settings, expected):
    project(settings)
    write({"broken/bad.proto": "nonsense"})
    output = build("--wheel", status=1)
    assert expected in output
    assert "Traceback" not in output


def test_an_sdist_is_refused_if_it_could_not_hold_the_schemas():
    project(SETTINGS.replace("protos", "../protos"))
    assert "an sdist cannot hold ../protos" in build("--sdist", status=1)


def test_hand_written_code_beside_the_output_survives_the_sdist():
    project(SETTINGS.replace("/sdk", "/sdk/protos_py"))
    write({".gitignore": "protos_py/\n", "src/sdk/__init__.py": "OWN = 1\n"})
    build()
    assert in_wheel()["__init__.py"] == b"OWN = 1\n"
    assert "protos_py/shop/order_proto.py" in in_wheel()
