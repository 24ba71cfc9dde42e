from typing import NamedTuple

import pytest

from orbuilder.cli.main import main
from tests.cli.harness import SHOP, write


class Output(NamedTuple):
    stdout: str
    stderr: str


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Each test starts in an empty folder, with caches of its own."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def shop(project):
    """Two schemas in `protos/`, of which one imports the other."""
    write(SHOP)


@pytest.fixture
def orbuilder(capsys):
    """Run the command in this process, and check its exit status."""

    def call(*words, status=0):
        actual = main([str(word) for word in words])
        output = Output(*capsys.readouterr())
        assert actual == status, output
        return output

    return call


@pytest.fixture
def generate(orbuilder):
    """`orbuilder generate protos --out gen`, with more flags."""

    def call(*flags, status=0):
        return orbuilder("generate", "protos", "--out", "gen", *flags, status=status)

    return call
