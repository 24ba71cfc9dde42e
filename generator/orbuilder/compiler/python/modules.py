"""From the model of one file to the text of its modules."""

import functools
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import jinja2

from ..descriptors.well_known import WELL_KNOWN_FILES
from ..model import naming
from ..model.module_names import runtime_package
from ..model.nodes import File, Ref
from ..options import Naming, Options
from . import literals
from .imports import Import, Imports, Scope
from .splitting import Part, name_parts, split
from .stencils import members
from .templating import environment, render_python, sorted_names

RUNTIME_NEEDED = "0.2"
"""The oldest runtime whose door has all that the templates use. Raise it when they use more."""


@dataclass(frozen=True)
class Module:
    path: str
    """Relative to the output, with forward slashes."""
    text: str
    exports: tuple[str, ...]


class _Style(NamedTuple):
    base: str
    """The module that has the bases of the classes."""
    bases: Mapping[str, str]
    is_dense: bool
    """The parts of a split file leave out most blank lines."""


def render_file(file: File, options: Options) -> list[Module]:
    return Renderer(file, options).modules()


@functools.cache
def _environment() -> jinja2.Environment:
    env = environment()
    env.globals.update(members=members, docstring=literals.docstring, literals=literals)
    return env


def _names_in(file: File) -> set[str]:
    names = set(file.names)
    for message in file.all_messages():
        names.update(name for name in message.names if name[0] == "_")
    for enum in file.all_enums():
        names.update(name for name in enum.names if name[0] == "_")
    return names


class Renderer:
    def __init__(self, file: File, options: Options) -> None:
        self.file = file
        self.options = options
        self._names = _names_in(file)

    # A well-known file's renderer overrides these three.

    def runtime(self, folder: tuple[str, ...]) -> str:
        return runtime_package(len(folder), self.options.standalone)

    def source(self, imports: Imports) -> str:
        """The expression that gives the runtime the file's descriptor."""
        return literals.binary(self.file.embedded)

    def bases(self, imports: Imports) -> Mapping[str, str]:
        """By full name, the messages that have another base than the usual one."""
        return {}

    def _import_of(self, file_name: str, folder: tuple[str, ...]) -> Import:
        """A file's module, as a module in `folder` imports it."""
        *path, module = naming.module_path(file_name)
        if file_name in WELL_KNOWN_FILES:
            inside = self.file.name in WELL_KNOWN_FILES
            return Import("." if inside else f"{self.runtime(folder)}.wkt", module)
        if package := self.options.extern_package(file_name):
            return Import(".".join((package, *path)), module)
        shared = len(posixpath.commonprefix([folder, tuple(path)]))
        return Import("." * (len(folder) - shared + 1) + ".".join(path[shared:]), module)

    def modules(self) -> list[Module]:
        parts = split(self.file)
        modules = self._split_modules(parts) if parts[1:] else [self._whole_module(parts[0])]
        if self.options.grpc and self.file.services:
            modules.append(self._grpc_module())
        return modules

    def _whole_module(self, part: Part) -> Module:
        imports = self._imports(self.file.module[:-1], {})
        body = self._file_statement(imports, is_split=False) + self._declarations(
            part, imports, is_dense=False
        )
        summary = f"The types of {self.file.name}."
        return self._module(self.file.module[-1], imports, summary, body, part.exports)

    def _split_modules(self, parts: list[Part]) -> list[Module]:
        file, folder = self.file, self.file.module[:-1]
        package = file.module[-1] + naming.PARTS_SUFFIX
        named = name_parts(parts)

        imports = self._imports((*folder, package), {})
        body = self._file_statement(imports, is_split=True)
        modules = [self._module("__init__", imports, f"The descriptor of {file.name}.", body)]

        homes = {name: Import(".", key) for key, part in named.items() for name in part.exports}
        lazy = frozenset(homes.values())
        for key, part in named.items():
            imports = self._imports((*folder, package), homes | dict.fromkeys(part.exports))
            imports.modules[Import(".", "_FILE")] = "_FILE"
            imports.lazy = lazy
            body = self._declarations(part, imports, is_dense=True)
            modules.append(self._module(key, imports, f"A part of {file.name}.", body))

        imports = self._imports(folder, {})
        imports.modules[Import(f".{package}", "_FILE")] = "_FILE"
        body = self._body(
            "facade",
            imports,
            parts={f"{package}.{key}": sorted_names(part.exports) for key, part in named.items()},
        )
        summary = f"The types of {file.name}. Each loads on first use."
        return [self._module(file.module[-1], imports, summary, body, list(homes)), *modules]

    def _grpc_module(self) -> Module:
        file, folder = self.file, self.file.module[:-1]
        exports = [
            name
            for s in file.services
            for name in (s.client, s.async_client, s.servicer, s.async_servicer)
        ]
        methods = (rpc.method for service in file.services for rpc in service.rpcs)
        imports = Imports(
            folder, {*exports, *methods}, exports, lambda ref: self._import_of(ref.file, folder)
        )
        body = self._body("services", imports)
        summary = f"The gRPC clients and servicers of {file.name}."
        return self._module(naming.grpc_module(file.module[-1]), imports, summary, body, exports)

    def _imports(self, folder: tuple[str, ...], elsewhere: Mapping[str, Import | None]) -> Imports:
        """`elsewhere` has the file's top-level names that another part defines."""

        def locate(ref: Ref) -> Import | None:
            if ref.file == self.file.name:
                return elsewhere.get(ref.path[0])
            return self._import_of(ref.file, folder)

        return Imports(folder, self._names, self.file.names, locate)

    def _body(self, template: str, imports: Imports, **values: object) -> str:
        values.update(file=self.file, scope=Scope(imports), imports=imports)
        return _environment().get_template(f"python/{template}.py.j2").render(values)

    def _declarations(self, part: Part, imports: Imports, is_dense: bool) -> str:
        base = "_rt"
        if self.file.naming is Naming.JAVA and (part.messages or part.enums):
            base = imports.modules[Import(self.runtime(imports.folder), "java")] = "_java"
        style = _Style(base, self.bases(imports), is_dense)
        return self._body("declarations", imports, part=part, module=style)

    def _file_statement(self, imports: Imports, is_split: bool) -> str:
        imported = [self._import_of(name, imports.folder) for name in self.file.imports]
        return self._body(
            "file",
            imports,
            modules=[imports.module(module) for module in imported],
            source=self.source(imports),
            is_split=is_split,
            parts_suffix=naming.PARTS_SUFFIX,
        )

    def _module(
        self, name: str, imports: Imports, summary: str, body: str, exports: list[str] | None = None
    ) -> Module:
        """Put the heading on a module. Only its rendered body tells which imports it needs."""
        path = "/".join((*imports.folder, f"{name}.py"))
        imports.modules[Import(self.runtime(imports.folder), "door")] = "_rt"
        prelude, postlude = (self._body(name, imports) for name in ("prelude", "postlude"))
        text = render_python(
            "python/module.py.j2",
            path,
            summary=literals.docstring(summary),
            import_groups=imports.groups(),
            needed=RUNTIME_NEEDED,
            exports=None if exports is None else sorted_names(sorted(exports)),
            body=prelude + body + postlude,
        )
        return Module(path, text, tuple(exports or ()))
