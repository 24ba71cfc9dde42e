"""The search index. It is a script, since a page that is opened from a file cannot fetch data.

It is a list of `_Page`, with every tuple written as an array.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..compiler.model.nodes import Enum, Extension, Message, Method, Service
from ..compiler.options import Naming
from .addresses import Addresses, runtime_page
from .contents import Package
from .files import SourceFile
from .introspection import RuntimeClass, conversions_of
from .links import BUILDER_ANCHOR, VIEW_ANCHOR, extension_anchor
from .reexports import classes_of

# Which of its page's classes have a member: their positions, a digit each. A result is labelled
# with the one that the query names, or else with the first.
_ITSELF = "0"
_BUILDER = "1"
_ALL_THREE = "012"
_SERVICE_AND_CLASSES = "01234"
_SERVICERS = "34"


class _Member(NamedTuple):
    kind: str
    name: str
    """For the kind `method`, any number of names separated by spaces."""
    owners: str = _ITSELF
    anchor: str = ""
    """Empty if it is the name."""


class _Page(NamedTuple):
    kind: str
    name: str
    package: str
    path: str
    classes: Sequence[tuple[str, ...]]
    """Each one's name, followed by the runtime's classes that it inherits from."""
    members: list[_Member]


def search_index(
    packages: Iterable[Package],
    files: Mapping[str, Sequence[SourceFile]],
    addresses: Addresses,
    runtime: Mapping[str, RuntimeClass],
) -> str:
    """`files` has each package's, by its name."""
    pages = list(map(_runtime_class, runtime.values()))
    for package in packages:
        pages += _pages(package, files[package.name], addresses)
    return json.dumps(pages, separators=(",", ":"))


def _runtime_class(cls: RuntimeClass) -> _Page:
    classes = [(cls.name, cls.base) if cls.base else (cls.name,)]
    members = list(_methods(method.name for method in cls.methods))
    return _Page("class", cls.name, "orbuilder.runtime", runtime_page(cls.name), classes, members)


def _pages(package: Package, files: Iterable[SourceFile], addresses: Addresses) -> Iterator[_Page]:
    members = [_Member("file", file.name, anchor=file.anchor) for file in files]
    members += _extensions(x.item for x in package.extensions if x.parent is None)
    path = addresses.package(package.name)
    yield _Page("package", package.title, "", path, [(package.title,)], members)

    classes: list[tuple[str, ...]]
    for m in package.messages:
        classes = [
            (m.name, "Message", "MessageOrBuilder"),
            (".".join(m.item.builder.path), "MessageBuilder", "MessageOrBuilder"),
            (".".join(m.item.view.path), "MessageOrBuilder"),
        ]
        members = list(_of_message(m.item, m.file.naming))
        yield _Page("message", m.name, package.name, addresses.page(m.full_name), classes, members)
    for e in package.enums:
        classes, members = [(e.name, "Enum")], list(_of_enum(e.item))
        yield _Page("enum", e.name, package.name, addresses.page(e.full_name), classes, members)
    for s in package.services:
        classes = [(name,) for name in (s.name, *classes_of(s.item))]
        members = list(_of_service(s.item))
        yield _Page("service", s.name, package.name, addresses.page(s.full_name), classes, members)


def _of_message(message: Message, naming: Naming) -> Iterator[_Member]:
    yield _Member("class", message.view.path[-1], anchor=VIEW_ANCHOR)
    yield _Member("class", "Builder", anchor=BUILDER_ANCHOR)
    readers: list[Method] = []
    mutators: list[Method] = []
    for field in message.fields:
        yield _Member("field", field.attribute, _ALL_THREE)
        yield _Member("constant", field.constant, anchor=field.attribute)
        readers += field.readers
        mutators += field.mutators
    for oneof in message.oneofs:
        yield _Member("oneof", oneof.attribute, _ALL_THREE)
        yield _Member("class", oneof.case.path[-1])
        readers += oneof.readers
        mutators += oneof.mutators
    yield from _methods((method.name for method in readers), _ALL_THREE)
    yield from _methods((method.name for method in mutators), _BUILDER)
    yield from _methods(method.name for method in message.factories)
    yield from _methods(method.name for method in conversions_of(message.ref, naming))
    yield from _extensions(message.extensions)


def _of_enum(enum: Enum) -> Iterator[_Member]:
    for value in enum.values:
        yield _Member("value", value.member)
        yield _Member("constant", value.constant, anchor=value.member)


def _of_service(service: Service) -> Iterator[_Member]:
    yield from (_Member("class", name, anchor="section-classes") for name in classes_of(service))
    yield from (_Member("rpc", rpc.method, _SERVICE_AND_CLASSES) for rpc in service.rpcs)
    yield _Member("method", service.add_to_server, _SERVICERS, "section-classes")


def _methods(names: Iterable[str], owners: str = _ITSELF) -> Iterator[_Member]:
    if joined := " ".join(names):
        yield _Member("method", joined, owners)


def _extensions(extensions: Iterable[Extension]) -> Iterator[_Member]:
    for extension in extensions:
        anchor = extension_anchor(extension.full_name)
        yield _Member("extension", extension.attribute, anchor=anchor)
        yield _Member("constant", extension.constant, anchor=anchor)
