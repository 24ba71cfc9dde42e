"""Refuse two different files of one name, of which protoc would silently hide one."""

from collections.abc import Collection, Iterator
from pathlib import Path

from ...descriptors.well_known import WELL_KNOWN_FILES
from ...errors import Problem, SchemaError
from ..disk.files import shown
from ..layout.candidates import differ
from ..layout.planning import Plan


def refuse_name_clashes(names: Collection[str], plan: Plan, *, sources_only: bool) -> None:
    """Stop if a later root has another file of one of these names, or a source of that name."""
    if problems := list(_name_clashes(names, plan, sources_only)):
        raise SchemaError(problems)


def _name_clashes(names: Collection[str], plan: Plan, sources_only: bool) -> Iterator[Problem]:
    layout = plan.layout
    for name in sorted(set(names) - WELL_KNOWN_FILES):
        found = [(root, path) for root in layout.roots if (path := root.find(name))]
        for root, other in found[1:]:
            first_root, first = found[0]
            if (other in layout.root_of or not sources_only) and differ((first, other)):
                yield _problem(name, first, other, f"{first_root} hides {root}")


def _problem(name: str, first: Path, other: Path, cause: str) -> Problem:
    message = (
        f'Two different files are named "{name}": this one and {shown(first)}. A process can load '
        "only one file of a name: leave one out, rename it, or use -I to name a root above both."
    )
    return Problem(shown(other), 1, 1, message, cause=cause)
