"""What a run reports to its user in place of a traceback."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, order=True)
class Problem:
    """An error or a warning at a place in a schema. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    message: str
    advice: str = field(default="", compare=False)
    """What to do, where that is the same for many problems."""
    cause: str = field(default="", compare=False)
    """Problems with the same cause are reported once. By default, it is the file and message."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message} {self.advice}".rstrip()


class OrbuilderError(Exception):
    """A failure whose text says what is wrong and what to do. The command exits with 1."""


class UsageError(OrbuilderError):
    """A wrong call. The command exits with 2."""


class SchemaError(OrbuilderError):
    """Everything that is wrong with the schemas. Its text has each cause once, with a count."""

    def __init__(self, problems: Iterable[Problem], *, most_causes: int | None = None) -> None:
        self.problems = tuple(problems)
        causes: dict[object, list[Problem]] = {}
        for problem in self.problems:
            causes.setdefault(problem.cause or (problem.file, problem.message), []).append(problem)
        lines = [_with_count(group) for group in list(causes.values())[:most_causes]]
        if hidden := len(causes) - len(lines):
            lines.append(f"... and {hidden:,} more. Pass --verbose to see every cause.")
        super().__init__("\n".join(lines))


def _with_count(group: Sequence[Problem]) -> str:
    """The first problem of a cause. The count goes first, so that a hint still ends its line."""
    first = group[0]
    if len(group) == 1:
        return str(first)
    files = len({problem.file for problem in group})
    count = f"{len(group):,} places" + (f" in {files:,} files" if files > 1 else "")
    return str(replace(first, message=f"({count}) {first.message}"))
