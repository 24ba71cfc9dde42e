"""What a package's page says of its `.proto` files."""

from collections.abc import Iterable
from typing import NamedTuple

from ..compiler.descriptors.comments import read_comments
from ..compiler.descriptors.load import Schema
from ..compiler.model.module_names import grpc_module
from .contents import Package
from .import_lines import ImportLines


class SourceFile(NamedTuple):
    name: str
    anchor: str
    comment: str
    """The one on its `package` statement."""
    deprecated: bool
    modules: tuple[str, ...]


def source_files(package: Package, schema: Schema, imports: ImportLines) -> list[SourceFile]:
    serving = {topic.file.name for topic in package.services}
    found = []
    for file in package.files:
        proto, module = schema.files[file.name].proto, imports.module(file)
        found.append(
            SourceFile(
                name=file.name,
                anchor=f"file-{'.'.join(file.module)}",
                comment=read_comments(proto).get((proto.PACKAGE_FIELD_NUMBER,), ""),
                deprecated=proto.options.deprecated,
                modules=(module, grpc_module(module)) if file.name in serving else (module,),
            )
        )
    return found


def package_comments(files: Iterable[SourceFile]) -> dict[str, list[SourceFile]]:
    """Each distinct comment, with the files that have it."""
    comments: dict[str, list[SourceFile]] = {}
    for file in files:
        if file.comment:
            comments.setdefault(file.comment, []).append(file)
    return comments
