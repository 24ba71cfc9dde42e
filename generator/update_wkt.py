"""A maintainer's script, which generates `orbuilder.runtime.wkt`. `make generate` runs it."""

import dataclasses
import importlib
from collections.abc import Mapping
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from orbuilder.compiler.descriptors.load import load_schema
from orbuilder.compiler.descriptors.well_known import WELL_KNOWN_FILES
from orbuilder.compiler.model.build import build_files
from orbuilder.compiler.model.exports import exports_of
from orbuilder.compiler.model.module_names import codegen_import
from orbuilder.compiler.options import Naming, Options
from orbuilder.compiler.python.imports import Import, Imports
from orbuilder.compiler.python.modules import Renderer
from orbuilder.compiler.python.package import ANY_TYPES, INIT, package_files

FOLDER = Path(__file__).parent / "orbuilder" / "runtime" / "wkt"

_CONVERSIONS = {
    "google/protobuf/any.proto": ("packing", ["Any"]),
    "google/protobuf/duration.proto": ("clock", ["Duration"]),
    "google/protobuf/field_mask.proto": ("masks", ["FieldMask"]),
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
        alias = imports.module(Import(".._well_known", module))
        return {f"google.protobuf.{name}": f"{alias}.{name}Methods" for name in names}


def render_well_known() -> dict[str, str]:
    """The package's files. Each method is there in both namings, so one class serves all."""
    names = sorted(WELL_KNOWN_FILES)
    descriptors = (importlib.import_module(_pb2_module(name)).DESCRIPTOR for name in names)
    schema = load_schema(FileDescriptorProto.FromString(d.serialized_pb) for d in descriptors)
    model = build_files(schema, names, (Naming.PYTHON, Naming.JAVA))
    files = [dataclasses.replace(file, module=file.module[-1:]) for file in model.files]
    modules = [module for file in files for module in _WellKnownRenderer(file, Options()).modules()]
    exports = {m: names for file in files for m, names in exports_of(file, grpc=False).items()}
    homes = {m.ref.full_name: file.module for file in files for m in file.all_messages()}
    package = package_files(exports, homes, (), standalone=False)
    init = package[INIT].replace(codegen_import(0, False), "from .. import codegen as _rt")
    return {INIT: init, ANY_TYPES: package[ANY_TYPES]} | {m.path: m.render() for m in modules}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in render_well_known().items():
        (FOLDER / path).write_bytes(text.encode())
