"""The hatchling hook. test_recipes.py also follows its recipe, in fresh environments."""

import contextlib
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from tests.cli.harness import contents, write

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


@pytest.fixture
def build(capsys):
    """Build in this process, as hatchling's backend does. Gives what was printed."""

    def call(builder=WheelBuilder, *, fails=False, root=".", **options):
        options.setdefault("versions", ["standard"])
        with pytest.raises(SystemExit) if fails else contextlib.nullcontext():
            list(builder(str(Path(root).absolute())).build(directory="dist", **options))
        assert not (fails and os.listdir("dist"))
        return "".join(capsys.readouterr())

    return call


def build_through_an_sdist(build):
    build(SdistBuilder)
    with tarfile.open("dist/sdk-1.tar.gz") as sdist:
        sdist.extractall("../unpacked", filter="data")
    with contextlib.chdir("../unpacked/sdk-1"):
        build()
    shutil.copytree("../unpacked/sdk-1/dist", "dist", dirs_exist_ok=True)


def in_wheel():
    [path] = Path("dist").glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if name.startswith("sdk/")]
        return {name.removeprefix("sdk/"): wheel.read(name) for name in names}


@pytest.mark.parametrize("folder", ["src", "my [код]"])
def test_a_wheel_has_the_output_that_git_ignores_and_no_other_ignored_file(build, generate, folder):
    project(folder=folder)
    write({f"{folder}/sdk/notes.txt": "private"})
    build()
    generate()
    assert in_wheel() == contents("gen")


def test_an_sdist_has_the_schemas_and_its_wheel_has_the_output(build):
    project()
    build_through_an_sdist(build)
    with tarfile.open("dist/sdk-1.tar.gz") as sdist:
        names = sdist.getnames()
    assert "sdk-1/protos/shop/order.proto" in names
    assert not any(name.endswith(".py") for name in names)
    assert "shop/order_proto.py" in in_wheel()
    assert not Path("src").exists()


def test_an_editable_install_generates_in_place_whatever_check_and_watch_say(build):
    project(SETTINGS + "check = true\nwatch = true\n")
    build(versions=["editable"])
    assert "shop/order_proto.py" in contents("src/sdk")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", "needs `out`, and `sources` or `modules`"),
        ('out = "src/sdk"', "`out` belongs under [tool.orbuilder]"),
        (SETTINGS.replace("{folder}", ".."), "`out` must be a folder inside the project"),
        (SETTINGS.replace("/sdk", "/skd"), "`out` is src/skd, which is in none of the wheel's"),
        (SETTINGS + "grcp = true", "Did you mean `grpc`?"),
        (SETTINGS.replace("protos", "broken"), "bad.proto:1:1"),
    ],
)
def test_a_mistake_stops_the_build_and_is_named(build, settings, expected):
    project(settings)
    write({"broken/bad.proto": "nonsense"})
    output = build(fails=True)
    assert expected in output


def test_an_sdist_is_refused_if_it_could_not_hold_the_schemas(build):
    project(SETTINGS.replace("protos", "../protos"))
    assert "an sdist cannot hold ../protos" in build(SdistBuilder, fails=True)


def test_hand_written_code_beside_the_output_survives_the_sdist(build):
    project(SETTINGS.replace("/sdk", "/sdk/protos_py"))
    write({".gitignore": "protos_py/\n", "src/sdk/__init__.py": "OWN = 1\n"})
    build_through_an_sdist(build)
    assert in_wheel()["__init__.py"] == b"OWN = 1\n"
    assert "protos_py/shop/order_proto.py" in in_wheel()


@pytest.mark.parametrize("own", [{"src/sdk/__init__.py": ""}, {}])
def test_output_beside_the_package_that_hatchling_detects_is_refused(build, own):
    text = PROJECT.replace('packages = ["{folder}/sdk"]', "")
    write({"pyproject.toml": text + SETTINGS.replace("{folder}/sdk", "src/gen"), **own})
    assert "`out` is src/gen, which is in none of the wheel's packages" in build(fails=True)
    write({"pyproject.toml": text + SETTINGS.replace("{folder}", "src")})
    build()
    assert "shop/order_proto.py" in in_wheel()


@pytest.mark.parametrize("change", ['"protos"]\nexclude = ["shop"]', '"protos/common"]'])
def test_a_wheel_has_nothing_of_an_earlier_build(build, change):
    project()
    build()
    project(SETTINGS.replace('"protos"]', change))
    build()
    assert [name.rpartition("/")[2] for name in in_wheel() if name.endswith("_proto.py")] == [
        "money_proto.py"
    ]


@pytest.mark.parametrize(
    ("more", "omitted"),
    [
        ("", "protos"),
        ("", "protos/common/money.proto"),
        ("", "buf.yaml"),
        ('include = ["protos", "vendor"]', "vendor"),
    ],
)
def test_an_sdist_that_lacks_an_input_is_refused(build, more, omitted):
    write({"vendor/unused.proto": "", "buf.yaml": "version: v2\nmodules: [{path: protos}]"})
    project(f'{SETTINGS}{more}\n[tool.hatch.build.targets.sdist]\nexclude = ["/{omitted}"]')
    assert f"the sdist lacks {omitted}," in build(SdistBuilder, fails=True)


def test_cleaning_removes_the_output_and_leaves_the_users_files(build):
    project()
    write({"src/sdk/mine.py": ""})
    build()
    build(clean_only=True)
    assert os.listdir("src/sdk") == ["mine.py"]


TABLES = """
[[tool.orbuilder]]
sources = ["protos/shop"]
include = ["protos"]
extern = { common = "sdk.base" }
out = "{folder}/sdk/orders"
[[tool.orbuilder]]
sources = ["protos/common"]
include = ["protos"]
out = "{folder}/sdk/base"
"""


def test_a_wheel_has_every_output(build):
    project(TABLES)
    build()
    assert {"orders/shop/order_proto.py", "base/common/money_proto.py"} < set(in_wheel())


def test_a_member_of_a_monorepo_takes_its_outputs_from_the_settings_above(build):
    tables = TABLES.replace("{folder}", "member/src", 1).replace("{folder}", "elsewhere")
    write({"pyproject.toml": tables, "member/pyproject.toml": PROJECT.replace("{folder}", "src")})
    assert "an sdist cannot hold the settings" in build(SdistBuilder, root="member", fails=True)
    build(root="member")
    assert "orders/shop/order_proto.py" in in_wheel()
    assert not Path("elsewhere").exists()
