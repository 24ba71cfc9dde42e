"""What users generated, stored and wrote with release 0.1 works today."""

import shutil
from pathlib import Path

import pytest

from tests.support.descriptors import write_tree
from tests.support.packages import assert_type_checks, generate, run

HERE = Path(__file__).parent
RUN_PROGRAM = "import runpy; runpy.run_path('program_for_0_1.py', run_name='__main__')"


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(HERE / "release_0_1", tmp_path / "project")
    shutil.copy(HERE / "program_for_0_1.py", folder)
    return folder


def test_its_output_and_pickles_serve_a_program(project):
    assert run(project, RUN_PROGRAM) == "done"


@pytest.mark.parametrize("package", ["python_named", "java_named"])
def test_its_output_imports_and_type_checks(project, package):
    run(project, f"from tests.support.packages import import_all; import_all({package!r})")
    assert_type_checks(project / package)


def test_todays_generator_adds_to_its_folder(project):
    package = project / "python_named"
    kept = {path: path.read_bytes() for path in package.rglob("*.py") if path.stem != "__init__"}
    schemas = {
        "shop/gift.proto": 'syntax = "proto3"; package added; message Gift { string note = 1; }',
        "gallery/seed.proto": 'syntax = "proto3"; package added; message Seed { int32 n = 1; }',
    }
    generate(write_tree(project / "protos", schemas), package)

    assert {path: path.read_bytes() for path in kept} == kept
    assert run(project, RUN_PROGRAM) == "done"
    code = """
        from python_named.gallery import Seed, Tree
        from python_named.shop import Gift, Order, OrdersClient
        print(Gift(note="n").note, Seed(n=1).n)
        """
    assert run(project, code) == "n 1"
    assert_type_checks(package)
