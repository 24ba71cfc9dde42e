"""The search index. It is a script, since a page that is opened from a file cannot fetch data.

It is a list of `PageEntry`, with every tuple written as an array.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from ..compiler.descriptors.well_known import WELL_KNOWN_FILES
from ..compiler.model.nodes import Enum, Extension, Field, Message, Oneof, Service
from ..compiler.options import Naming
from .addresses import Addresses, runtime_page
from .contents import Package
from .files import SourceFile
from .introspection import RuntimeClass, RuntimeExports, conversions_of
from .links import BUILDER_ANCHOR, VIEW_ANCHOR, extension_anchor
from .members import makers_of
from .reexports import classes_of

# The classes that have a member, as positions in its page's `classes`. A result is labelled with
# the one that the query names, or else with the first.
_ITSELF = (0,)
_BUILDER = (1,)
_MESSAGE_CLASSES = (0, 1, 2)
_SERVICE_AND_CLASSES = (0, 1, 2, 3, 4)
_BLOCKING_CLIENT = (1,)
_SERVICERS = (3, 4)


class Origin(IntEnum):
    """Whose names a page has, in the order that equally good matches are shown."""

    OWN = 0
    RUNTIME = 1
    WELL_KNOWN = 2


class MemberEntry(NamedTuple):
    """Something on a page that search finds."""

    kind: str
    name: str
    """For the kind `method`, any number of names separated by spaces."""
    owners: tuple[int, ...] = _ITSELF
    anchor: str = ""
    """Empty if it is the name."""
    deprecated: bool = False


class PageEntry(NamedTuple):
    """A page that search finds, with what is on it."""

    kind: str
    name: str
    package: str
    module: str
    """The Python module that has its classes."""
    path: str
    deprecated: bool
    """If so, all its members count as deprecated too."""
    origin: Origin
    classes: Sequence[tuple[str, ...]]
    """Each one's name, followed by the runtime's classes that it inherits from."""
    members: list[MemberEntry]


def as_json(entries: Iterable[PageEntry]) -> str:
    """The index. To keep it small, a member's `deprecated` is left out where it is false."""
    pages = [(*e[:-1], [m if m.deprecated else m[:-1] for m in e.members]) for e in entries]
    return json.dumps(pages, separators=(",", ":"))


def runtime_entries(
    classes: Mapping[str, RuntimeClass], exports: RuntimeExports, runtime: str
) -> Iterator[PageEntry]:
    """The entries of the runtime, which programs import as `runtime`."""
    members = [MemberEntry("function", function.name) for function in exports.functions]
    members += (MemberEntry("error", error.name) for error in exports.errors)
    members += (MemberEntry("name", name) for name in exports.others if name[0] != "_")
    marks = False, Origin.RUNTIME
    yield PageEntry("package", runtime, "", "", runtime_page(), *marks, [(runtime,)], members)
    for name, cls in classes.items():
        own = [(name, cls.base) if cls.base else (name,)]
        members = list(_methods(method.name for method in cls.methods))
        module = runtime + cls.module
        yield PageEntry("class", name, runtime, module, runtime_page(name), *marks, own, members)


def package_entries(
    package: Package, files: Sequence[SourceFile], addresses: Addresses
) -> Iterator[PageEntry]:
    """The entries of a package, its files and its types."""
    members = [
        member._replace(deprecated=x.deprecated)
        for x in package.extensions
        if x.parent is None
        for member in _extensions([x.item])
    ]
    path = addresses.package(package.name)
    origin = min((_origin(file.name) for file in files), default=Origin.WELL_KNOWN)
    title = package.title
    yield PageEntry("package", title, "", "", path, False, origin, [(title,)], members)
    for file in files:
        members = [MemberEntry("module", m, anchor="section-modules") for m in file.modules]
        marks = file.deprecated, _origin(file.name)
        yield PageEntry(
            "file", file.name, package.name, "", file.path, *marks, [(file.name,)], members
        )

    modules = {file.name: file.modules for file in files}
    for topic in package.pages:
        name, item, module = topic.name, topic.item, modules[topic.file.name][0]
        classes: list[tuple[str, ...]]
        if isinstance(item, Message):
            kind, members = "message", list(_of_message(item, topic.file.naming))
            classes = [
                (name, "Message", "MessageOrBuilder"),
                (".".join(item.builder.path), "MessageBuilder", "MessageOrBuilder"),
                (".".join(item.view.path), "MessageOrBuilder"),
                *((".".join(oneof.case.path), "OneofCase") for oneof in item.oneofs),
            ]
        elif isinstance(item, Enum):
            kind, members, classes = "enum", list(_of_enum(item)), [(name, "Enum")]
        else:
            kind, members, module = "service", list(_of_service(item)), modules[topic.file.name][1]
            classes = [(each,) for each in (name, *classes_of(item))]
        path = addresses.page(topic.full_name)
        marks = topic.deprecated, _origin(topic.file.name)
        yield PageEntry(kind, name, package.name, module, path, *marks, classes, members)


def _origin(file_name: str) -> Origin:
    return Origin.WELL_KNOWN if file_name in WELL_KNOWN_FILES else Origin.OWN


def _of_message(message: Message, naming: Naming) -> Iterator[MemberEntry]:
    yield MemberEntry("class", message.view.path[-1], _ITSELF, VIEW_ANCHOR)
    yield MemberEntry("class", "Builder", _ITSELF, BUILDER_ANCHOR)
    for field in message.fields:
        yield MemberEntry("field", field.attribute, _MESSAGE_CLASSES, "", field.deprecated)
        yield MemberEntry("constant", field.constant, _ITSELF, field.attribute, field.deprecated)
    for position, oneof in enumerate(message.oneofs, len(_MESSAGE_CLASSES)):
        enum = oneof.case.path[-1]
        yield MemberEntry("oneof", oneof.attribute, _MESSAGE_CLASSES)
        yield MemberEntry("class", enum)
        for name, field in oneof.members:
            yield MemberEntry("case", name, (position,), enum, field.deprecated)
        yield MemberEntry("case", oneof.not_set, (position,), enum)
    yield from _accessors([*(f for f in message.fields if not f.deprecated), *message.oneofs])
    yield from _accessors([f for f in message.fields if f.deprecated], deprecated=True)
    yield from _methods(method.name for method in makers_of(message))
    yield from _methods(method.name for method in conversions_of(message.ref, naming))
    yield from _extensions(message.extensions)


def _accessors(fields: Sequence[Field | Oneof], deprecated: bool = False) -> Iterator[MemberEntry]:
    yield from _methods((m.name for f in fields for m in f.readers), _MESSAGE_CLASSES, deprecated)
    yield from _methods((m.name for f in fields for m in f.mutators), _BUILDER, deprecated)


def _of_enum(enum: Enum) -> Iterator[MemberEntry]:
    for value in enum.values:
        yield MemberEntry("value", value.member, deprecated=value.deprecated)
        yield MemberEntry("constant", value.constant, _ITSELF, value.member, value.deprecated)
        if value.short_name:
            yield MemberEntry("value", value.short_name, deprecated=value.deprecated)
    if enum.is_open:
        yield MemberEntry("value", "UNRECOGNIZED")


def _of_service(service: Service) -> Iterator[MemberEntry]:
    for name in classes_of(service):
        yield MemberEntry("class", name, _ITSELF, "section-classes")
    for rpc in service.rpcs:
        yield MemberEntry("rpc", rpc.method, _SERVICE_AND_CLASSES, "", rpc.deprecated)
        if rpc.future_method:
            yield MemberEntry("method", rpc.future_method, _BLOCKING_CLIENT, "", rpc.deprecated)
    yield MemberEntry("method", service.add_to_server, _SERVICERS, "section-classes")
    for name in (service.name_constant, service.methods_constant):
        yield MemberEntry("constant", name, _SERVICE_AND_CLASSES, "section-classes")


def _methods(
    names: Iterable[str], owners: tuple[int, ...] = _ITSELF, deprecated: bool = False
) -> Iterator[MemberEntry]:
    if joined := " ".join(names):
        yield MemberEntry("method", joined, owners, "", deprecated)


def _extensions(extensions: Iterable[Extension]) -> Iterator[MemberEntry]:
    for x in extensions:
        anchor = extension_anchor(x.full_name)
        yield MemberEntry("extension", x.attribute, _ITSELF, anchor, x.deprecated)
        yield MemberEntry("constant", x.constant, _ITSELF, anchor, x.deprecated)
