"""Turn protoc's errors into problems that name a cause and what to do about it."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import Problem
from ..disk.files import shown
from ..disk.roots import is_importable
from .hints import Hints

_FAILED_IMPORT = re.compile(r'Import "(.*)" was not found or had errors\.')
_UNDEFINED = re.compile(r'" is not defined\.|^Option ".*" unknown|" seems to be defined in "')
_DUPLICATE = re.compile(r'".*" is already defined in file "(.*)"\.')
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def diagnose(errors: Sequence[Problem], hints: Hints) -> list[Problem]:
    """Explain protoc's errors, and leave out those that only follow from another error."""
    problems = sorted(set(list(_explained(errors, hints)) or errors))
    duplicates = {each: match for each in problems if (match := _DUPLICATE.fullmatch(each.message))}
    if not duplicates:
        return problems
    advice = hints.on_duplicates(nothing_else_fails=len(duplicates) == len(problems))
    # All the names that two files both define are one cause.
    return [
        replace(each, advice=advice, cause=advice or f"{each.file} repeats {duplicates[each][1]}")
        if each in duplicates
        else each
        for each in problems
    ]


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


def _explained(errors: Sequence[Problem], hints: Hints) -> Iterator[Problem]:
    by_file: dict[str, list[Problem]] = defaultdict(list)
    for error in errors:
        by_file[error.file].append(error)
    # An import fails either for want of its file, or for errors in that file.
    failed = {match[1] for error in errors if (match := _FAILED_IMPORT.fullmatch(error.message))}
    unfound = {error.file for error in errors if error.message == "File not found."}
    absent = {name for name in failed if name in unfound or not is_importable(name)}
    for file, own in by_file.items():
        if (path := Path(file)).is_absolute() and path.is_file():
            yield from (replace(e, file=shown(path)) for e in _in_file(path, own, absent, hints))
        elif file not in absent:
            yield from own


def _in_file(file: Path, own: list[Problem], absent: set[str], hints: Hints) -> Iterator[Problem]:
    if problem := encoding_problem(file):
        yield problem
        return
    failed = {e: match[1] for e in own if (match := _FAILED_IMPORT.fullmatch(e.message))}
    for error, name in failed.items():
        if name in absent:
            message, cause = hints.on_import(name, file)
            yield replace(error, message=message, cause=cause)
    # Once a file's names are taken, protoc misreads each use of them.
    for error in [e for e in own if _DUPLICATE.fullmatch(e.message)] or own:
        is_undefined = _UNDEFINED.search(error.message)
        if error not in failed and not (is_undefined and failed):
            yield replace(error, cause=error.message) if is_undefined else error
