from importlib import import_module
from pathlib import Path

import pytest

from tests.rpc.peers import importable
from tests.support.packages import generate


@pytest.fixture(params=["message", "builder"])
def view(request):
    """Gives a message as it is or as a builder, so that a test of reading covers both."""
    return lambda message: message if request.param == "message" else message.to_builder()


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    """The package generated from bank.proto."""
    folder, here = tmp_path_factory.mktemp("bank"), Path(__file__).parent
    generate(here / "bank.proto", folder / "bank_package", "-I", here)
    with importable(folder):
        yield import_module("bank_package")
