"""What the reference says of each `.proto` file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..compiler.descriptors.comments import read_comments, read_directives, read_file_comment
from ..compiler.descriptors.load import Schema
from ..compiler.descriptors.walk import declarations
from ..compiler.model.module_names import grpc_module
from .addresses import Addresses
from .contents import Package, Topic
from .import_lines import ImportLines


class SourceFile(NamedTuple):
    """A `.proto` file, with what it declares."""

    name: str
    path: str
    """Of its page."""
    comment: str
    """The one at the top of the file."""
    package_comment: str
    """The one on its `package` statement."""
    deprecated: bool
    modules: tuple[str, ...]
    """The Python modules that it becomes."""
    sections: Sequence[tuple[str, Sequence[Topic[Any]]]]
    """Each heading, such as `Messages`, with the declarations under it."""


def source_files(
    package: Package, schema: Schema, imports: ImportLines, addresses: Addresses
) -> list[SourceFile]:
    """The files of a package."""
    sections: defaultdict[str, dict[str, list[Topic[Any]]]] = defaultdict(dict)
    for heading, topics in (
        ("Services", package.services),
        ("Messages", package.messages),
        ("Enums", package.enums),
        ("Extensions", package.extensions),
    ):
        for topic in topics:
            sections[topic.file.name].setdefault(heading, []).append(topic)
    found = []
    for file in package.files:
        proto, module = schema.files[file.name].proto, imports.module(file)
        has_services = "Services" in sections[file.name]
        found.append(
            SourceFile(
                name=file.name,
                path=addresses.file(file),
                comment=read_file_comment(proto),
                package_comment=read_comments(proto).get((proto.PACKAGE_FIELD_NUMBER,), ""),
                deprecated=proto.options.deprecated,
                modules=(module, grpc_module(module)) if has_services else (module,),
                sections=list(sections[file.name].items()),
            )
        )
    return found


def package_comments(files: Iterable[SourceFile]) -> dict[str, list[SourceFile]]:
    """Each distinct comment on a `package` statement, with the files that have it."""
    comments: dict[str, list[SourceFile]] = {}
    for file in files:
        if file.package_comment:
            comments.setdefault(file.package_comment, []).append(file)
    return comments


def directives(schema: Schema) -> Iterator[tuple[str, str]]:
    """The full name of each declaration whose comment has directives, and those directives."""
    for file in schema.files.values():
        if found := read_directives(file.proto):
            yield from (
                (d.full_name, found[d.path]) for d in declarations(file.proto) if d.path in found
            )
