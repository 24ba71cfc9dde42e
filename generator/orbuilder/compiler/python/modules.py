"""From the model of one file to the text of its modules."""

import posixpath
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ...runtime.spelling import CODEGEN_VERSION, DESCRIPTOR_SUFFIX, WELL_KNOWN_FILES
from ..model.exports import service_classes
from ..model.module_names import PARTS_SUFFIX, grpc_module, module_path, runtime_package
from ..model.nodes import File, Ref
from ..options import Naming, Options
from . import literals
from .imports import Import, Imports, Scope, may_meet_import
from .splitting import Part, name_parts, split
from .templating import render, sorted_names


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
        names.update(filter(may_meet_import, message.names))
    for enum in file.all_enums():
        names.update(filter(may_meet_import, enum.names))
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

    def _import_of(self, file_name: str, folder: tuple[str, ...], suffix: str = "") -> Import:
        """A file's module, as a module in `folder` imports it."""
        *path, module = module_path(file_name)
        module += suffix
        if file_name in WELL_KNOWN_FILES:
            inside = self.file.name in WELL_KNOWN_FILES
            return Import("." if inside else f"{self.runtime(folder)}.wkt", module)
        if package := self.options.extern_package(file_name):
            return Import(".".join((package, *path)), module)
        shared = len(posixpath.commonprefix([folder, tuple(path)]))
        return Import("." * (len(folder) - shared + 1) + ".".join(path[shared:]), module)

    def modules(self) -> list[Module]:
        """The modules of the file's types, their parts, its descriptor and its services."""
        *folder, name = self.file.module
        parts = split(self.file)
        planned = self._plan_split(parts) if parts[1:] else {name: partial(self._whole, parts[0])}
        planned[name + DESCRIPTOR_SUFFIX] = partial(self._descriptor, name + DESCRIPTOR_SUFFIX)
        if self.options.grpc and self.file.services:
            planned[grpc_module(name)] = partial(self._grpc, grpc_module(name))
        return [Module("/".join((*folder, f"{stem}.py")), make) for stem, make in planned.items()]

    def _plan_split(self, parts: list[Part]) -> dict[str, partial[str]]:
        name, named = self.file.module[-1], name_parts(parts)
        package = name + PARTS_SUFFIX
        folder = (*self.file.module[:-1], package)
        homes = {export: Import(".", key) for key, part in named.items() for export in part.exports}
        summary = f"The parts of {self.file.name}, which is too large for one module."
        planned = {
            name: partial(self._facade, package, named),
            f"{package}/__init__": partial(render, "parts", summary=literals.docstring(summary)),
        }
        for key, part in named.items():
            planned[f"{package}/{key}"] = partial(self._part, folder, key, part, homes)
        return planned

    def _whole(self, part: Part) -> str:
        imports = self._imports(self.file.module[:-1], {})
        body = self._declarations(part, imports, is_whole=True)
        summary = f"The types of {self.file.name}."
        return self._module(self.file.module[-1], imports, summary, body, part.exports)

    def _descriptor(self, name: str) -> str:
        folder = self.file.module[:-1]
        imports = Imports(folder, self._contract(folder), (), (), lambda _: None)
        imported = (self._import_of(each, folder, DESCRIPTOR_SUFFIX) for each in self.file.imports)
        body = self._body(
            "descriptor",
            imports,
            files=list(map(imports.file_of, imported)),
            source=self.source(imports),
            extended=sorted({each.extended.full_name for each in self.file.all_extensions()}),
        )
        return self._module(name, imports, f"The descriptor of {self.file.name}.", body)

    def _part(
        self, folder: tuple[str, ...], name: str, part: Part, homes: Mapping[str, Import]
    ) -> str:
        """`homes` has the part that defines each of the file's top-level names."""
        imports = self._imports(folder, {**homes, **dict.fromkeys(part.exports)})
        imports.lazy = frozenset(homes.values())
        body = self._declarations(part, imports, is_whole=False)
        return self._module(name, imports, f"A part of {self.file.name}.", body)

    def _facade(self, package: str, parts: Mapping[str, Part]) -> str:
        imports = self._imports(self.file.module[:-1], {})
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
            folder,
            self._contract(folder, "codegen_grpc"),
            {*exports, *methods},
            exports,
            lambda ref: self._import_of(ref.file, folder),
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

        imports = Imports(folder, self._contract(folder), self._names, self.file.names, locate)
        descriptor = self._import_of(self.file.name, folder, DESCRIPTOR_SUFFIX)
        imports.modules[descriptor.member("_FILE")] = "_FILE"
        return imports

    def _contract(self, folder: tuple[str, ...], module: str = "codegen") -> Import:
        return Import(self.runtime(folder), module)

    def _body(self, template: str, imports: Imports, **values: object) -> str:
        return render(template, file=self.file, scope=Scope(imports), imports=imports, **values)

    def _declarations(self, part: Part, imports: Imports, is_whole: bool) -> str:
        base = "_rt"
        if self.file.naming is Naming.JAVA and (part.messages or part.enums):
            base = imports.modules[Import(self.runtime(imports.folder), "java")] = "_java"
        bases = _Bases(base, self.bases(imports))
        return self._body("declarations", imports, part=part, module=bases, is_whole=is_whole)

    def _module(
        self, name: str, imports: Imports, summary: str, body: str, exports: list[str] | None = None
    ) -> str:
        """Put the heading on a module. Only its rendered body tells which imports it needs."""
        prelude = self._body("prelude", imports, name=name)
        postlude = self._body("postlude", imports)
        return render(
            "module",
            summary=literals.docstring(summary),
            import_groups=imports.groups(),
            version=CODEGEN_VERSION,
            exports=None if exports is None else sorted_names(sorted(exports)),
            body=prelude + body + postlude,
        )
