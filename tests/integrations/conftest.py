from importlib import import_module
from pathlib import Path

import pytest

from tests.rpc.peers import importable
from tests.support.packages import generate
from tests.support.shared import shared_path


def _loaded(tmp_path_factory, name, source, *flags):
    folder = tmp_path_factory.mktemp(name)
    generate(source, folder / name, *flags)
    with importable(folder):
        yield import_module(name)


FLAGS = {
    "plain": (),
    "standalone": ("--standalone", "--naming=java"),
}


@pytest.fixture(scope="session", params=FLAGS)
def extras(request, tmp_path_factory):
    """extras.proto, on the installed runtime and on a copy of its own."""
    name = f"extras_{request.param}"
    yield from _loaded(tmp_path_factory, name, Path(__file__).parent, *FLAGS[request.param])


@pytest.fixture(scope="session")
def kinds(tmp_path_factory):
    yield from _loaded(tmp_path_factory, "integrated_kinds", shared_path("protos", "kinds"))


@pytest.fixture(params=["proto2", "proto3", "editions"])
def all_kinds(request, kinds):
    """A message class with every kind of field."""
    return import_module(f"{kinds.__name__}.kinds.{request.param}_proto").AllKinds
