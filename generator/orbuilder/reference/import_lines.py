"""The line with which a program imports a generated name."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ..compiler.descriptors.well_known import WELL_KNOWN_FILES
from ..compiler.model.annotations import RUNTIME
from ..compiler.model.module_names import STANDALONE_RUNTIME, grpc_module
from ..compiler.model.nodes import File
from ..compiler.options import Options
from .reexports import Reexports

_LINE_LENGTH = 88


@dataclass(frozen=True)
class ImportLines:
    """Writes the import lines of one generated package."""

    package: str
    """The generated package, as Python imports it."""
    options: Options
    reexports: Reexports

    @property
    def runtime(self) -> str:
        """The runtime's package, as Python imports it."""
        return f"{self.package}.{STANDALONE_RUNTIME}" if self.options.standalone else RUNTIME

    def module(self, file: File) -> str:
        """The module that a file becomes, as Python imports it."""
        if file.name in WELL_KNOWN_FILES:
            return f"{self.runtime}.wkt"
        return ".".join((self.options.extern_package(file.name) or self.package, *file.module))

    def of_types(self, file: File, *names: str) -> str:
        """The line that imports messages or enums of a file."""
        return self._of(file, self.module(file), names)

    def of_services(self, file: File, *names: str) -> str:
        """The line that imports clients or servicers of a file."""
        return self._of(file, grpc_module(self.module(file)), names)

    def of_runtime(self, submodule: str, name: str) -> str:
        """The line that imports a name from the runtime. `submodule` is empty, or `.java`."""
        return _line(self.runtime + submodule, [name])

    def _of(self, file: File, module: str, names: Collection[str]) -> str:
        """Import from the folder if it is known to re-export every name, else from the module."""
        is_generated = not (file.name in WELL_KNOWN_FILES or self.options.extern_package(file.name))
        in_folder = self.reexports.get(file.module[:-1], ()) if is_generated else ()
        is_reexported = all(name in in_folder for name in names)
        return _line(module.rpartition(".")[0] if is_reexported else module, names)


def _line(module: str, names: Iterable[str]) -> str:
    names = sorted(set(names))
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= _LINE_LENGTH or not names[1:]:
        return line
    return "\n".join((f"from {module} import (", *(f"    {name}," for name in names), ")"))
