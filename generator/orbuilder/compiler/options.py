"""The choices that shape generated code."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field

from .libraries import is_google_file


class Naming(enum.Enum):
    """How methods are spelled."""

    PYTHON = "python"
    JAVA = "java"


@dataclass(frozen=True)
class Options:
    """The settings that change what is generated from a schema."""

    naming: Naming = Naming.PYTHON
    grpc: bool = False
    standalone: bool = False
    integrations: tuple[str, ...] = ()
    """The modules, such as `arrow`, that a standalone package's runtime also has."""
    extern: Mapping[str, str] = field(default_factory=dict)
    """From a prefix of file names to the package that already holds those files."""
    pb2: tuple[str, ...] = ()
    """Prefixes of the file names that belong to installed `_pb2` modules."""

    def is_library_file(self, file_name: str) -> bool:
        """Whether a file is under a `pb2` prefix, or is one of Google's common files."""
        return is_google_file(file_name) or any(is_under(file_name, each) for each in self.pb2)

    def extern_package(self, file_name: str) -> str | None:
        """The package that the longest matching prefix names, if there is one."""
        matches = [prefix for prefix in self.extern if is_under(file_name, prefix)]
        return self.extern[max(matches, key=len)] if matches else None


def is_under(file_name: str, prefix: str) -> bool:
    """A prefix is a whole file name or whole folders: `google/api` leaves `google/apis/` alone."""
    return file_name == prefix or file_name.startswith(prefix.rstrip("/") + "/")
