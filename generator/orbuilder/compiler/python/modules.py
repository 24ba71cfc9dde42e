"""From the model of one file to the text of its modules."""

import posixpath
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ..descriptors.well_known import WELL_KNOWN_FILES
from ..model.exports import service_classes
from ..model.module_names import PARTS_SUFFIX, grpc_module, module_path, runtime_package
from ..model.nodes import File, Ref
from ..options import Naming, Options
from . import literals
from .imports import Import, Imports, Scope
from .splitting import Part, name_parts, split
from .templating import render, sorted_names

RUNTIME_NEEDED = "0.2"
"""The oldest runtime whose door has all that the templates use. Raise it when they use more."""


class Module(NamedTuple):
    """A module that is planned. Any process can render it."""

    path: str
    """Relative to the output, with forward slashes."""
    render: Callable[[], str]


class _Bases(NamedTuple):
    base: str
    """The module that has the bases of the classes."""
    bases: Mapping[str, str]
    """By full name, the messages that have another base."""


def _names_in(file: File) -> set[str]:
    names = set(file.names)
    for message in file.all_messages():
        names.update(name for name in message.names if name[0] == "_")
    for enum in file.all_enums():
        names.update(name for name in enum.names if name[0] == "_")
    return names


class Renderer:
    """Plans and renders the modules of one file."""

    def __init__(self, file: File, options: Options) -> None:
        self.file = file
        self.options = options
        self._names = _names_in(file)

    # A well-known file's renderer overrides these three.

    def runtime(self, folder: tuple[str, ...]) -> str:
        """The runtime's package, as a module in `folder` imports it."""
        return runtime_package(len(folder), self.options.standalone)

    def source(self, imports: Imports) -> str:
        """The expression that gives the runtime the file's descriptor."""
        return literals.binary(self.file.embedded)

    def bases(self, imports: Imports) -> Mapping[str, str]:
        """By full name, the messages that have another base than the usual one."""
        return {}

    def _import_of(self, file_name: str, folder: tuple[str, ...]) -> Import:
        """A file's module, as a module in `folder` imports it."""
        *path, module = module_path(file_name)
        if file_name in WELL_KNOWN_FILES:
            inside = self.file.name in WELL_KNOWN_FILES
            return Import("." if inside else f"{self.runtime(folder)}.wkt", module)
        if package := self.options.extern_package(file_name):
            return Import(".".join((package, *path)), module)
        shared = len(posixpath.commonprefix([folder, tuple(path)]))
        return Import("." * (len(folder) - shared + 1) + ".".join(path[shared:]), module)

    def modules(self) -> list[Module]:
        """The module of the file's types, its parts if it is split, and its gRPC module."""
        *folder, name = self.file.module
        parts = split(self.file)
        planned = self._plan_split(parts) if parts[1:] else {name: partial(self._whole, parts[0])}
        if self.options.grpc and self.file.services:
            planned[grpc_module(name)] = partial(self._grpc, grpc_module(name))
        return [Module("/".join((*folder, f"{stem}.py")), make) for stem, make in planned.items()]

    def _plan_split(self, parts: list[Part]) -> dict[str, partial[str]]:
        name, named = self.file.module[-1], name_parts(parts)
        package = name + PARTS_SUFFIX
        folder = (*self.file.module[:-1], package)
        homes = {export: Import(".", key) for key, part in named.items() for export in part.exports}
        planned = {
            name: partial(self._facade, package, named),
            f"{package}/__init__": partial(self._descriptor, folder),
        }
        for key, part in named.items():
            planned[f"{package}/{key}"] = partial(self._part, folder, key, part, homes)
        return planned

    def _whole(self, part: Part) -> str:
        imports = self._imports(self.file.module[:-1], {})
        body = self._file_statement(imports, is_split=False) + self._declarations(part, imports)
        summary = f"The types of {self.file.name}."
        return self._module(self.file.module[-1], imports, summary, body, part.exports)

    def _descriptor(self, folder: tuple[str, ...]) -> str:
        imports = self._imports(folder, {})
        body = self._file_statement(imports, is_split=True)
        return self._module("__init__", imports, f"The descriptor of {self.file.name}.", body)

    def _part(
        self, folder: tuple[str, ...], name: str, part: Part, homes: Mapping[str, Import]
    ) -> str:
        """`homes` has the part that defines each of the file's top-level names."""
        imports = self._imports(folder, {**homes, **dict.fromkeys(part.exports)})
        imports.modules[Import(".", "_FILE")] = "_FILE"
        imports.lazy = frozenset(homes.values())
        body = self._declarations(part, imports)
        return self._module(name, imports, f"A part of {self.file.name}.", body)

    def _facade(self, package: str, parts: Mapping[str, Part]) -> str:
        imports = self._imports(self.file.module[:-1], {})
        imports.modules[Import(f".{package}", "_FILE")] = "_FILE"
        names = {f"{package}.{key}": sorted_names(part.exports) for key, part in parts.items()}
        body = self._body("facade", imports, parts=names)
        summary = f"The types of {self.file.name}. Each loads on first use."
        exports = [name for part in parts.values() for name in part.exports]
        return self._module(self.file.module[-1], imports, summary, body, exports)

    def _grpc(self, name: str) -> str:
        file, folder = self.file, self.file.module[:-1]
        exports = [cls for service in file.services for cls in service_classes(service)]
        methods = (rpc.method for service in file.services for rpc in service.rpcs)
        imports = Imports(
            folder, {*exports, *methods}, exports, lambda ref: self._import_of(ref.file, folder)
        )
        body = self._body("services", imports)
        summary = f"The gRPC clients and servicers of {file.name}."
        return self._module(name, imports, summary, body, exports)

    def _imports(self, folder: tuple[str, ...], elsewhere: Mapping[str, Import | None]) -> Imports:
        """`elsewhere` has the file's top-level names that another part defines."""

        def locate(ref: Ref) -> Import | None:
            if ref.file == self.file.name:
                return elsewhere.get(ref.path[0])
            return self._import_of(ref.file, folder)

        return Imports(folder, self._names, self.file.names, locate)

    def _body(self, template: str, imports: Imports, **values: object) -> str:
        return render(template, file=self.file, scope=Scope(imports), imports=imports, **values)

    def _declarations(self, part: Part, imports: Imports) -> str:
        base = "_rt"
        if self.file.naming is Naming.JAVA and (part.messages or part.enums):
            base = imports.modules[Import(self.runtime(imports.folder), "java")] = "_java"
        bases = _Bases(base, self.bases(imports))
        return self._body("declarations", imports, part=part, module=bases)

    def _file_statement(self, imports: Imports, is_split: bool) -> str:
        imported = [self._import_of(name, imports.folder) for name in self.file.imports]
        return self._body(
            "file",
            imports,
            modules=[imports.module(module) for module in imported],
            source=self.source(imports),
            is_split=is_split,
            is_isolated=self.options.isolated,
            parts_suffix=PARTS_SUFFIX,
        )

    def _module(
        self, name: str, imports: Imports, summary: str, body: str, exports: list[str] | None = None
    ) -> str:
        """Put the heading on a module. Only its rendered body tells which imports it needs."""
        contract = "codegen_grpc" if name.endswith("_grpc") else "codegen"
        imports.modules[Import(self.runtime(imports.folder), contract)] = "_rt"
        prelude = self._body("prelude", imports, name=name)
        postlude = self._body("postlude", imports)
        return render(
            "module",
            summary=literals.docstring(summary),
            import_groups=imports.groups(),
            needed=RUNTIME_NEEDED,
            exports=None if exports is None else sorted_names(sorted(exports)),
            body=prelude + body + postlude,
        )
