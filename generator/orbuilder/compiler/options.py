"""The choices that shape generated code."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field


class Naming(enum.Enum):
    """How methods are spelled."""

    PYTHON = "python"
    JAVA = "java"


@dataclass(frozen=True)
class Options:
    naming: Naming = Naming.PYTHON
    grpc: bool = False
    standalone: bool = False
    extern: Mapping[str, str] = field(default_factory=dict)
    """From a prefix of file names to the package that already holds those files."""

    def extern_package(self, file_name: str) -> str | None:
        """The package that the longest matching prefix names, if there is one.

        A prefix is a whole file name or whole folders: `google/api` leaves `google/apis/` alone.
        """
        matches = [
            prefix
            for prefix in self.extern
            if file_name == prefix or file_name.startswith(prefix.rstrip("/") + "/")
        ]
        return self.extern[max(matches, key=len)] if matches else None
