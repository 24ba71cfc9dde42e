"""What a run reports to its user in place of a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Problem:
    """An error or a warning at a place in a schema. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class OrbuilderError(Exception):
    """A failure whose text says what is wrong and what to do. The command exits with 1."""


class UsageError(OrbuilderError):
    """A wrong call. The command exits with 2."""


class SchemaError(OrbuilderError):
    """Everything that is wrong with the schemas, one problem a line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))
