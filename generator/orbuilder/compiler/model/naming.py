"""The rules that turn a name in a schema into a Python name. docs/names.md is their manual.

`runtime.namespaces` then settles clashes, in the same way for classes that are made at run time.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...runtime.spelling import camel, snake
from ..options import Naming
from .nodes import Accessor

ADD_TO_SERVER = {Naming.PYTHON: "add_to_server", Naming.JAVA: "addToServer"}


def view_name(message: str) -> str:
    """The name of a message's read-only view."""
    return f"{message}OrBuilder"


def case_enum_name(oneof: str) -> str:
    """The name of the enum that says which field of a oneof is set."""
    return f"{camel(oneof)}Case"


def not_set_name(oneof: str, naming: Naming) -> str:
    """The member of a case enum for a oneof in which no field is set."""
    stem = oneof.replace("_", "") if naming is Naming.JAVA else oneof
    return f"{stem.upper()}_NOT_SET"


def builtin_method(name: str, naming: Naming) -> str:
    """Spell a method that every message has, given its name in the Python naming."""
    if naming is Naming.PYTHON:
        return name
    first, _, rest = name.partition("_")
    return first + camel(rest)


def rpc_name(name: str, naming: Naming) -> str:
    """The method of a client or servicer for an RPC."""
    if naming is Naming.PYTHON:
        return snake(name)
    first, *rest = name.split("_")
    return first[:1].lower() + first[1:] + "".join(w[:1].upper() + w[1:] for w in rest)


def number_constants(numbers: Mapping[str, int]) -> dict[str, str]:
    """The `X_FIELD_NUMBER` that each field wants. Names that differ only by case get numbers."""
    by_upper: defaultdict[str, list[str]] = defaultdict(list)
    for name in numbers:
        by_upper[name.upper()].append(name)
    return {
        name: f"{upper}_{numbers[name]}_FIELD_NUMBER" if names[1:] else f"{upper}_FIELD_NUMBER"
        for upper, names in by_upper.items()
        for name in names
    }


class FieldOrOneof(NamedTuple):
    """A field, or a oneof (which has no number), and the methods that it needs."""

    name: str
    stem: str
    """What its methods are named after: its name, or a group's."""
    number: int | None
    accessors: Sequence[Accessor]


class Clash(NamedTuple):
    """Why a field's methods gained its number."""

    field: str
    other: str
    role: str
    method: str


def spell_methods(
    owner: FieldOrOneof, numbered: bool, naming: Naming
) -> dict[tuple[str, str], str]:
    """The name that each of a field's methods wants, by (field, role)."""
    name = owner.name
    if naming is Naming.PYTHON:
        stem = snake(owner.stem) + (f"_{owner.number}" if numbered else "")
        return {(name, a.role): f"{a.prefix}_{stem}{a.suffix}" for a in owner.accessors}
    stem = camel(owner.stem) + (str(owner.number) if numbered else "")
    return {
        (name, a.role): builtin_method(a.prefix, naming) + stem + camel(a.suffix)
        for a in owner.accessors
    }


def method_names(
    owners: Sequence[FieldOrOneof], naming: Naming
) -> tuple[dict[tuple[str, str], str], list[Clash]]:
    """The name that each (owner, role) wants, once fields that clash have gained their numbers."""
    clashes: dict[str, Clash] = {}
    while True:
        wanted: dict[tuple[str, str], str] = {}
        for owner in owners:
            wanted |= spell_methods(owner, owner.name in clashes, naming)
        if len(set(wanted.values())) == len(wanted):
            return wanted, list(clashes.values())
        rivals: defaultdict[str, list[FieldOrOneof]] = defaultdict(list)
        for owner in owners:
            for accessor in owner.accessors:
                rivals[wanted[owner.name, accessor.role]].append(owner)
        known = len(clashes)
        for method in sorted(method for method, wanting in rivals.items() if wanting[1:]):
            for owner in rivals[method]:
                others = [rival.name for rival in rivals[method] if rival is not owner]
                if others and owner.number is not None:
                    role = next(
                        a.role for a in owner.accessors if wanted[owner.name, a.role] == method
                    )
                    clashes.setdefault(owner.name, Clash(owner.name, min(others), role, method))
        if len(clashes) == known:
            return wanted, list(clashes.values())
