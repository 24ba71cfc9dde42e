"""The declarations of a package that have the option `deprecated`."""

from collections.abc import Iterator
from typing import NamedTuple

from .contents import Package


class Deprecation(NamedTuple):
    """A deprecated declaration."""

    name: str
    """In Python, from its module down."""
    kind: str
    full_name: str
    comment: str


def deprecated_declarations(package: Package) -> list[Deprecation]:
    """The deprecated types, fields, enum members, extensions and RPCs, sorted by name."""
    found = map(Deprecation._make, _deprecated(package))
    return sorted(found, key=lambda each: (each.name.lower(), each.name))


def _deprecated(package: Package) -> Iterator[tuple[str, str, str, str]]:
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
