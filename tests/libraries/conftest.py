import pytest

from tests.support.descriptors import PROTO3, protoc, write_tree
from tests.support.packages import generate, run


class Project:
    """A folder of packages, generated or made by protoc, that new processes import from."""

    def __init__(self, folder):
        self.folder = folder

    def sources(self, name, files):
        """A file that names no syntax is proto3."""
        texts = {
            path: text if text.lstrip().startswith(("syntax", "edition")) else PROTO3 + text
            for path, text in files.items()
        }
        return write_tree(self.folder / f"{name}-sources", texts)

    def generate(self, package, files, *flags):
        return generate(self.sources(package, files), self.folder / package, *flags)

    def install(self, files):
        """As a library of `_pb2` modules."""
        protoc(self.sources("installed", files), f"--python_out={self.folder}")

    def run(self, code, **env):
        return run(self.folder, code, **env)

    def import_error(self, code):
        return self.run(f"try:\n    {code}\nexcept ImportError as error:\n    print(error)")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
