"""Where a run's schemas came from, so that a later run can tell which of them are gone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

PLUGIN = "protoc-gen-orbuilder"
"""The label of all that protoc or buf gives."""


@dataclass(frozen=True)
class Origins:
    """The sources of a run. Files that are only imported belong to none of them."""

    sources: Mapping[Path | str, Collection[str]] = field(default_factory=dict)
    """The names of the schemas that each source gave. A source that is no path is a label."""
    files: Mapping[str, Path] = field(default_factory=dict)
    """The .proto file of each of those schemas that has one."""
    roots: Collection[Path] = ()
    """The folders of the include roots."""
    project: Path | None = None
    """The pyproject.toml whose table names exactly these sources."""
