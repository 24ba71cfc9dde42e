"""What the reference says of each `.proto` file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..compiler.descriptors.load import Schema
from ..compiler.model.module_names import grpc_module
from .addresses import Addresses
from .contents import Package, Topic
from .import_lines import ImportLines
from .notes import Note, Notes


class SourceFile(NamedTuple):
    """A `.proto` file, with what it declares."""

    name: str
    path: str
    """Of its page."""
    notes: Sequence[Note]
    """The comments outside its types."""
    deprecated: bool
    modules: tuple[str, ...]
    """The Python modules that it becomes."""
    sections: Sequence[tuple[str, Sequence[Topic[Any]]]]
    """Each heading, such as `Messages`, with the declarations under it."""


def source_files(
    package: Package, schema: Schema, notes: Notes, imports: ImportLines, addresses: Addresses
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
                notes=notes.in_file[file.name],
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
        for note in file.notes:
            if note.statement == "package":
                comments.setdefault(note.text, []).append(file)
    return comments
