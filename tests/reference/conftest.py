import pytest

from tests.reference.harness import Site
from tests.support.shared import ROOT, shared_path


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("examples"), ROOT / "protos")


@pytest.fixture(scope="session")
def java_examples(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("java"), ROOT / "protos", "--naming", "java")


@pytest.fixture(scope="session")
def tensorflow(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("tensorflow"), shared_path("protos", "tensorflow"))


@pytest.fixture(scope="session")
def escapes(tmp_path_factory):
    source = shared_path("cases", "valid", "comment-escapes")
    return Site(tmp_path_factory.mktemp("escapes"), source)
