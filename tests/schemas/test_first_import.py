"""A standalone package holds its runtime, which must not make its first import a hazard."""

import pytest

from tests.support.descriptors import write_tree
from tests.support.packages import assert_type_checks, generate, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    files = {
        "top.proto": 'syntax = "proto3"; message Top {}',
        "sub/low.proto": 'syntax = "proto3"; message Low {}',
    }
    generate(write_tree(folder / "protos", files), folder / "sdk", "--standalone")
    return folder


def test_the_package_imports_none_of_its_own_modules(folder):
    """A thread inside the runtime waits for the package, so the package must not wait for it."""
    code = "import sys, sdk; print([name for name in sys.modules if name.startswith('sdk.')])"
    assert run(folder, code) == "[]"


@pytest.mark.parametrize(
    "check", ["sdk.Top().to_bytes() == b''", "'Top' in dir(sdk)", "not hasattr(sdk, 'Low')"]
)
def test_any_use_may_be_the_first(folder, check):
    assert run(folder, f"import sdk; print({check})") == "True"


def test_it_passes_mypy(folder):
    assert_type_checks(folder / "sdk")
