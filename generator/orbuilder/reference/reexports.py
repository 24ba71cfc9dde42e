"""Which names the folders of the generated package re-export."""

import ast
import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

from ..compiler.model.naming import grpc_module
from ..compiler.model.nodes import File, Service
from ..compiler.output.writer import generated_files
from ..compiler.python.package import INIT, package_files
from ..compiler.python.splitting import Part

Reexports = Mapping[tuple[str, ...], Collection[str]]
"""The names, by the steps from the package down to the folder."""


def classes_of(service: Service) -> tuple[str, ...]:
    return service.client, service.async_client, service.servicer, service.async_servicer


def find_reexports(files: Collection[File], code: Path | None) -> Reexports:
    """Read from each `__init__.py` as it would be generated, so the rules have one home.

    `code` is the package's folder, if known. An `__init__.py` of the user's there is never
    replaced, so its folder re-exports nothing.
    """
    made = package_files(dict(_exports(files)), standalone=False)
    inits = {path for path in made if PurePosixPath(path).name == INIT}
    if code is not None:
        present = {path for path in inits if os.path.isfile(code / path)}
        inits -= present.difference(generated_files(code, (".py",)))
    return {PurePosixPath(path).parent.parts: _imported(made[path]) for path in inits}


def _exports(files: Collection[File]) -> Iterator[tuple[str, list[str]]]:
    """Services always count, so that an import works with `--grpc` and without."""
    for file in files:
        module = "/".join(file.module)
        whole = Part(list(file.enums), list(file.messages), list(file.extensions))
        yield f"{module}.py", whole.exports
        if file.services:
            yield f"{grpc_module(module)}.py", [n for s in file.services for n in classes_of(s)]


def _imported(init: str) -> frozenset[str]:
    return frozenset(
        alias.name
        for block in ast.parse(init).body
        if isinstance(block, ast.If)
        for statement in block.body
        if isinstance(statement, ast.ImportFrom)
        for alias in statement.names
    )
