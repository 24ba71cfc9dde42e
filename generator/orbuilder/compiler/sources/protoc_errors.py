"""Turn protoc's errors into problems that name a cause and what to do about it."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import Problem
from .files import is_importable, locate, root_nearby, shown
from .include_roots import include_flags

_FAILED_IMPORT = re.compile(r'Import "(.*)" was not found or had errors\.')
_UNDEFINED = re.compile(r'" is not defined\.|^Option ".*" unknown|" seems to be defined in "')
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def diagnose(errors: Sequence[Problem], roots: Sequence[Path], *, explicit: bool) -> list[Problem]:
    """Keep the causes and drop their echoes. `explicit` says that the roots came from -I."""
    doctor = _Diagnosis(errors, roots, explicit)
    return sorted(set(doctor.problems() or errors))


def saved_wrongly(path: Path) -> Problem | None:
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
    def __init__(self, errors: Sequence[Problem], roots: Sequence[Path], explicit: bool) -> None:
        self._roots = roots
        self._explicit = explicit
        self._nearby: dict[str, Path | None] = {}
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
                problems += [replace(each, file=shown(path)) for each in self._in(path, errors)]
            elif file not in imported or not self._is_missing(file):
                problems += errors
        return problems

    def _is_missing(self, name: str) -> bool:
        """Whether an import failed for want of its file, and not for errors in that file."""
        errors = self._errors.get(name, [])
        return locate(name, self._roots) is None and any(
            error.message == "File not found." or not is_importable(name) for error in errors
        )

    def _in(self, path: Path, errors: Sequence[Problem]) -> Iterator[Problem]:
        if problem := saved_wrongly(path):
            yield problem
            return
        failed = {error: _FAILED_IMPORT.fullmatch(error.message) for error in errors}
        lacks_imports = any(failed.values())
        for error, match in failed.items():
            if match is not None:
                if self._is_missing(match[1]):
                    yield replace(error, message=self._missing_import(match[1], path))
            elif not (lacks_imports and _UNDEFINED.search(error.message)):
                yield error

    def _missing_import(self, name: str, importer: Path) -> str:
        if not is_importable(name):
            return (
                f'Import "{name}" must be a path down from an include root, with single forward '
                'slashes and no "." or "..".'
            )
        if name not in self._nearby:
            self._nearby[name] = root_nearby(name, importer, self._roots)
        root = self._nearby[name]
        if root is None:
            searched = ", ".join(map(shown, self._roots[:3])) + (", ..." if self._roots[3:] else "")
            return (
                f'Import "{name}" was not found under {searched}. Check its spelling, or name the '
                "folder that it starts from with -I"
                + ("." if self._explicit else ", as well as the sources' own root.")
            )
        if self._explicit:
            return f'Import "{name}" was not found. Add {include_flags([root])}'
        # One -I turns inference off, so the roots that it does not replace must be given too.
        kept = [each for each in self._roots if not each.is_relative_to(root)]
        return f'Import "{name}" was not found. Pass {include_flags([*kept, root])}'
