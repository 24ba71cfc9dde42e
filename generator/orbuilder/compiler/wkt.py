"""Generates `orbuilder.runtime.wkt`. Run `python -m orbuilder.compiler.wkt` to update it."""

import dataclasses
import importlib
from collections.abc import Mapping
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .descriptors.load import load_schema
from .descriptors.well_known import WELL_KNOWN_FILES
from .model.build import build_files
from .model.module_names import door_import
from .options import Naming, Options
from .python.imports import Import, Imports
from .python.modules import Renderer
from .python.package import INIT, package_files

FOLDER = Path(__file__).parents[1] / "runtime" / "wkt"

_CONVERSIONS = {
    "google/protobuf/any.proto": ("packing", ["Any"]),
    "google/protobuf/duration.proto": ("clock", ["Duration"]),
    "google/protobuf/struct.proto": ("values", ["ListValue", "Struct", "Value"]),
    "google/protobuf/timestamp.proto": ("clock", ["Timestamp"]),
}


def _pb2_module(file_name: str) -> str:
    return file_name.removesuffix(".proto").replace("/", ".") + "_pb2"


class _WellKnownRenderer(Renderer):
    def runtime(self, folder: tuple[str, ...]) -> str:
        return ".."

    def source(self, imports: Imports) -> str:
        # protobuf has loaded its own version of the file, and a pool takes no second one.
        package, _, module = _pb2_module(self.file.name).rpartition(".")
        return f"{imports.module(Import(package, module))}.DESCRIPTOR"

    def bases(self, imports: Imports) -> Mapping[str, str]:
        if self.file.name not in _CONVERSIONS:
            return {}
        module, names = _CONVERSIONS[self.file.name]
        alias = imports.module(Import("..conversions", module))
        return {f"google.protobuf.{name}": f"{alias}.{name}Methods" for name in names}


def render_well_known() -> dict[str, str]:
    """The package's files. Each method is there in both namings, so one class serves all."""
    names = sorted(WELL_KNOWN_FILES)
    descriptors = (importlib.import_module(_pb2_module(name)).DESCRIPTOR for name in names)
    schema = load_schema(FileDescriptorProto.FromString(d.serialized_pb) for d in descriptors)
    modules = [
        module
        for file in build_files(schema, names, (Naming.PYTHON, Naming.JAVA)).files
        for module in _WellKnownRenderer(
            dataclasses.replace(file, module=file.module[-1:]), Options()
        ).modules()
    ]
    package = package_files({module.path: module.exports for module in modules}, standalone=False)
    init = package[INIT].replace(door_import(0, False), "from .. import door as _rt")
    return {INIT: init} | {module.path: module.text for module in modules}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in render_well_known().items():
        (FOLDER / path).write_bytes(text.encode())
