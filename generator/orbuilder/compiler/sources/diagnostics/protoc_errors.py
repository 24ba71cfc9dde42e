"""Turn protoc's errors into problems that name a cause and what to do about it."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import Problem
from ..disk.files import shown
from ..disk.roots import is_importable, locate
from ..layout.planning import Plan
from .duplicates import advice_on_duplicates
from .hints import ImportHints

_FAILED_IMPORT = re.compile(r'Import "(.*)" was not found or had errors\.')
_UNDEFINED = re.compile(r'" is not defined\.|^Option ".*" unknown|" seems to be defined in "')
_DUPLICATE = re.compile(r'".*" is already defined in file "(.*)"\.')
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def diagnose(errors: Sequence[Problem], plan: Plan, hints: ImportHints) -> list[Problem]:
    """Explain protoc's errors, and leave out those that only follow from another error."""
    problems = sorted(set(_Diagnosis(errors, plan, hints).problems() or errors))
    if not any(_DUPLICATE.fullmatch(each.message) for each in problems):
        return problems
    advice = advice_on_duplicates(plan.selection, plan.layout)
    return [_with_advice(each, advice) for each in problems]


def _with_advice(problem: Problem, advice: str) -> Problem:
    """Make one cause of all the names that two files both define."""
    match = _DUPLICATE.fullmatch(problem.message)
    if match is None:
        return problem
    cause = advice or f"{problem.file} repeats {match[1]}"
    return replace(problem, advice=advice, cause=cause)


def encoding_problem(path: Path) -> Problem | None:
    """The problem with a file in a form that protoc cannot read, or silently misreads."""
    with path.open("rb") as stream:
        line = stream.readline()
    if line.startswith(_WIDE_MARKS) or b"\0" in line:
        return Problem(
            shown(path), 1, 1, "This file is UTF-16, UTF-32 or binary. Save it as UTF-8."
        )
    if not line.endswith(b"\n") and b"\r" in line.partition(b"//")[2].rstrip():
        message = (
            "This file's lines end in CR alone, so protoc takes all that follows its first // for "
            "a comment. Save it with LF or CR LF line endings."
        )
        return Problem(shown(path), 1, 1, message)
    return None


class _Diagnosis:
    def __init__(self, errors: Sequence[Problem], plan: Plan, hints: ImportHints) -> None:
        self._roots = plan.layout.roots
        self._hints = hints
        self._errors: dict[str, list[Problem]] = defaultdict(list)
        for error in errors:
            self._errors[error.file].append(error)

    def problems(self) -> list[Problem]:
        imported = {
            match[1]
            for errors in self._errors.values()
            for error in errors
            if (match := _FAILED_IMPORT.fullmatch(error.message))
        }
        problems = []
        for file, errors in self._errors.items():
            path = Path(file)
            if path.is_absolute() and path.is_file():
                explained = self._problems_in(path, errors)
                problems += [replace(each, file=shown(path)) for each in explained]
            elif file not in imported or not self._is_missing(file):
                problems += errors
        return problems

    def _is_missing(self, name: str) -> bool:
        """Whether an import failed for want of its file, and not for errors in that file."""
        errors = self._errors.get(name, [])
        return locate(name, self._roots) is None and any(
            error.message == "File not found." or not is_importable(name) for error in errors
        )

    def _problems_in(self, path: Path, errors: Sequence[Problem]) -> Iterator[Problem]:
        if problem := encoding_problem(path):
            yield problem
            return
        # Once a file's names are taken, protoc misreads each use of them.
        if duplicates := [error for error in errors if _DUPLICATE.fullmatch(error.message)]:
            errors = [*duplicates, *(e for e in errors if _FAILED_IMPORT.fullmatch(e.message))]
        failed = {error: _FAILED_IMPORT.fullmatch(error.message) for error in errors}
        lacks_imports = any(failed.values())
        for error, match in failed.items():
            if match is not None:
                if self._is_missing(match[1]):
                    message, cause = self._hints.explain(match[1], path)
                    yield replace(error, message=message, cause=cause)
            elif not _UNDEFINED.search(error.message):
                yield error
            elif not lacks_imports:
                yield replace(error, cause=error.message)
