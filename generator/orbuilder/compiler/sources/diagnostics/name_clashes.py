"""Refuse two different files of one name, of which protoc would silently hide one."""

from collections.abc import Collection

from ...descriptors.well_known import WELL_KNOWN_FILES
from ...errors import Problem, SchemaError
from ..disk.files import differ, shown
from ..disk.roots import Layout


def refuse_name_clashes(names: Collection[str], layout: Layout, *, sources_only: bool) -> None:
    """Stop if a later root has another file of one of these names, or a source of that name."""
    problems = []
    for name in sorted(set(names) - WELL_KNOWN_FILES):
        found = layout.search.find_all(name)
        for root, other in found[1:]:
            first_root, first = found[0]
            if (other in layout.root_of or not sources_only) and differ((first, other)):
                message = (
                    f'Two different files are named "{name}": this one and {shown(first)}. Leave '
                    "one out, rename it, or use -I to name a root above both."
                )
                problems.append(Problem(shown(other), 1, 1, message, cause=f"{first_root} {root}"))
    if problems:
        raise SchemaError(problems)
