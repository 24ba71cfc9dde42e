"""The search index. It is a script, since a page that is opened from a file cannot fetch data.

It is a list of pages, each `[kind, name, package, path, members]`. A member is
`[kind, name, anchor, methods]`, where `methods` has its accessors' names, separated by spaces.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..compiler.model import Extension, Field, Message, Oneof
from .addresses import Addresses, runtime_page
from .contents import Package
from .introspection import RuntimeClass, conversions_of
from .links import BUILDER_ANCHOR, VIEW_ANCHOR, extension_anchor


class _Member(NamedTuple):
    kind: str
    name: str
    anchor: str
    methods: str = ""


class _Page(NamedTuple):
    kind: str
    name: str
    package: str
    path: str
    members: list[_Member]


def search_index(
    packages: Iterable[Package], addresses: Addresses, runtime: Mapping[str, RuntimeClass]
) -> str:
    pages = [page for package in packages for page in _pages(package, addresses)]
    for cls in runtime.values():
        members = [_Member("method", method.name, method.name) for method in cls.methods]
        pages.append(_Page("class", cls.name, "orbuilder.runtime", runtime_page(cls.name), members))
    return json.dumps(pages, separators=(",", ":"))


def _pages(package: Package, addresses: Addresses) -> Iterator[_Page]:
    def page(kind: str, name: str, full_name: str, members: Iterable[_Member]) -> _Page:
        return _Page(kind, name, package.name, addresses.page(full_name), list(members))

    extensions = [_extension(x.item) for x in package.extensions if x.parent is None]
    yield _Page("package", package.title, "", addresses.package(package.name), extensions)
    for m in package.messages:
        members = list(_members(m.item))
        methods = conversions_of(m.item.ref, m.file.naming)
        members += [_Member("method", method.name, method.name) for method in methods]
        yield page("message", m.name, m.full_name, members)
    for e in package.enums:
        values = (_Member("value", value.member, value.member) for value in e.item.values)
        yield page("enum", e.name, e.full_name, values)
    for s in package.services:
        service = s.item
        classes = service.client, service.async_client, service.servicer, service.async_servicer
        members = [_Member("class", name, "section-classes") for name in classes]
        members += [_Member("rpc", rpc.method, rpc.method) for rpc in service.rpcs]
        yield page("service", s.name, s.full_name, members)


def _members(message: Message) -> Iterator[_Member]:
    yield _Member("class", message.view.path[-1], VIEW_ANCHOR)
    yield _Member("class", "Builder", BUILDER_ANCHOR)
    yield from (_field("field", field) for field in message.fields)
    for oneof in message.oneofs:
        yield _field("oneof", oneof)
        yield _Member("class", oneof.case.path[-1], oneof.case.path[-1])
    yield from map(_extension, message.extensions)


def _field(kind: str, field: Field | Oneof) -> _Member:
    methods = " ".join(method.name for method in (*field.readers, *field.mutators))
    return _Member(kind, field.attribute, field.attribute, methods)


def _extension(extension: Extension) -> _Member:
    return _Member("extension", extension.attribute, extension_anchor(extension.full_name))
