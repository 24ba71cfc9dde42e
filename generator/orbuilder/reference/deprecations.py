"""Everything that a package marks as deprecated."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .addresses import Addresses
from .contents import Package
from .files import SourceFile
from .links import Linker, href


class Deprecation(NamedTuple):
    name: str
    kind: str
    target: str
    comment: str


def deprecations(
    package: Package, files: Iterable[SourceFile], addresses: Addresses, linker: Linker
) -> list[Deprecation]:
    page = addresses.package(package.name)
    found = [Deprecation(f.name, "file", href(page, f.anchor), "") for f in files if f.deprecated]
    found += (
        Deprecation(name, kind, linker.declarations[full_name], comment)
        for name, kind, full_name, comment in _declarations(package)
    )
    return sorted(found, key=lambda each: (each.name.lower(), each.name))


def _declarations(package: Package) -> Iterator[tuple[str, str, str, str]]:
    """The Python name, the kind, the full name and the comment of each."""
    for kind, topics in (
        ("service", package.services),
        ("message", package.messages),
        ("enum", package.enums),
        ("extension", package.extensions),
    ):
        yield from (
            (t.name, kind, t.full_name, t.item.comment) for t in topics if t.item.deprecated
        )
    for s in package.services:
        for rpc in (rpc for rpc in s.item.rpcs if rpc.deprecated):
            yield f"{s.name}.{rpc.method}", "rpc", f"{s.full_name}.{rpc.name}", rpc.comment
    for m in package.messages:
        for f in (field for field in m.item.fields if field.deprecated):
            yield f"{m.name}.{f.attribute}", "field", f"{m.full_name}.{f.name}", f.comment
    for e in package.enums:
        for v in (value for value in e.item.values if value.deprecated):
            yield f"{e.name}.{v.member}", "value", f"{e.full_name}.{v.name}", v.comment
