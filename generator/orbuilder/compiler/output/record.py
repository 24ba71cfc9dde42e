"""The record: a file in the output folder that says which schema gave which module.

It is the usual notice on one line, and then JSON. Nothing reads it at run time.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import OrbuilderError
from ..python.templating import MARKER
from ..sources.disk.files import absolute, resolved
from .writer import is_generated, reporting

RECORD = ".orbuilder-record"


@dataclass(frozen=True)
class Entry:
    """What the output folder holds for one schema."""

    sources: list[str]
    """Those that gave it, which are none if it is only imported. Paths start with a dot."""
    proto: str
    """The path of its .proto file, if a source gave that."""
    imports: list[str]
    module: str
    """The module of its types. Modules are named from the top of the package, with dots."""
    files: list[str]
    exports: dict[str, list[str]]
    """The `__all__` of each of its public modules."""
    messages: list[str]
    enums: list[str]
    """Both by their full names."""
    declares_extensions: bool
    naming: str
    standalone: bool
    integrations: list[str] = field(default_factory=list)
    """Those that its run asked for."""

    @property
    def steps(self) -> tuple[str, ...]:
        """The module of its types, as the steps down from the top of the package."""
        return tuple(self.module.split("."))


@dataclass(frozen=True)
class Record:
    """All that a package holds."""

    schemas: Mapping[str, Entry] = field(default_factory=dict)
    """By their names in protobuf."""
    runtime_from: str = ""
    """The standalone package whose runtime this one uses."""
    projects: Mapping[str, list[str]] = field(default_factory=dict)
    """By the path of a pyproject.toml, the sources that its table had at its last run."""

    def text(self) -> str:
        """The file's content. It has one item on a line, so that git can merge it."""
        return f"{MARKER}\n{json.dumps(self, default=vars, indent=1, sort_keys=True)}\n"


def read_record(out: Path) -> Record:
    """A folder's record, which is empty if it has none. Raises `OrbuilderError` if damaged."""
    path = out / RECORD
    with reporting("read", path):
        if not is_generated(path):
            return Record()
        body = path.read_bytes().partition(b"\n")[2]
    try:
        found = json.loads(body)
        schemas = {name: Entry(**entry) for name, entry in found["schemas"].items()}
        return Record(schemas, found["runtime_from"], dict(found.get("projects", {})))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise OrbuilderError(
            f"{path} is damaged, so it is not known which modules are stale. Generate all the "
            "package's schemas with --clean."
        ) from None


def spell(source: Path | str, out: Path) -> str:
    """A source as the record has it. A path starts from `out`, so it suits every checkout.

    A link stays the same source when it is pointed elsewhere, so it is followed only if that leads
    nearer to `out`.
    """
    if isinstance(source, str):
        return source
    start = resolved(out)
    paths = [path for path in (absolute(source), resolved(source)) if path.drive == start.drive]
    if not paths:
        return resolved(source).as_posix()
    relatives = (Path(os.path.relpath(path, start)) for path in paths)
    relative = min(relatives, key=lambda each: each.parts.count(".."))
    return relative.as_posix() if relative.parts[:1] == ("..",) else f"./{relative.as_posix()}"


def path_of(spelled: str, out: Path) -> Path | None:
    """The path that `spell` gave this text for, or `None` if the text is a label."""
    return resolved(out / spelled) if spelled.startswith(".") else None
