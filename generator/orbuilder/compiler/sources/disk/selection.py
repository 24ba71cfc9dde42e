"""Sort out the sources that a user names, and leave out those that `--exclude` matches."""

import difflib
import fnmatch
import functools
import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import UsageError
from .files import absolute, is_source, protos_in, require_regular_file, shown
from .roots import Root, flag


@dataclass(frozen=True)
class Selection:
    """The files that a run starts from."""

    listed: Mapping[Path, Sequence[Path]]
    """Each folder or .proto file that was named, with all its files, excluded or not."""
    left_out: frozenset[Path] = frozenset()
    """Files that are left out for another reason than `--exclude`."""
    sets: tuple[Path, ...] = ()
    patterns: tuple[str, ...] = ()
    """The values of `--exclude`."""

    @functools.cached_property
    def folders(self) -> list[Path]:
        """The folders that were named."""
        return sorted(source for source, files in self.listed.items() if source not in files[:1])

    @functools.cached_property
    def all_files(self) -> frozenset[Path]:
        """The .proto files, with those that are left out."""
        return frozenset().union(*self.listed.values())

    @functools.cached_property
    def files(self) -> frozenset[Path]:
        """The .proto files that are not left out."""
        return self.all_files.difference(self.left_out, *map(self.matching, self.patterns))

    @functools.cached_property
    def alone(self) -> frozenset[Path]:
        """Those of `files` that were named, and lie in none of the folders."""
        return self.files.difference(*(self.listed[folder] for folder in self.folders))

    def without(self, files: Iterable[Path]) -> "Selection":
        """The same sources, with more files left out."""
        return replace(self, left_out=self.left_out.union(files))

    def checked(self) -> "Selection":
        """This selection. Raises `OrbuilderError` for an empty folder or a file that is none."""
        if empty := [source for source, files in self.listed.items() if not files]:
            raise UsageError(
                f"{shown(empty[0])}: no .proto files in this folder or below it. Hidden folders "
                "and virtual environments are searched only if they are named."
            )
        for path in sorted(self.files):
            require_regular_file(path)
        return self

    def matching(self, pattern: str) -> set[Path]:
        """The files that a pattern matches from their source, or else from the working folder."""
        return {
            file
            for source, files in self.listed.items()
            for file in files
            if matches(pattern, _from_source(file, source))
        } or {file for file in self.all_files if _matches_as_shown(pattern, file)}

    def exclude_flags(self) -> list[str]:
        """The flags that leave out all that is left out here, by whole folders where they can."""
        patterns = list(self.patterns)
        pending = set(self.all_files - self.files).difference(*map(self.matching, patterns))
        needed = {folder for file in self.files for folder in file.parents}
        done: set[Path] = set()
        for source, files in self.listed.items():
            for file in files:
                if file in pending and done.isdisjoint(file.parents):
                    inside = (each for each in reversed(file.parents) if source in each.parents)
                    top = next((each for each in inside if each not in needed), file)
                    pattern = glob.escape(_from_source(top, source))
                    if len(self.listed) > 1 and self.matching(pattern) & self.files:
                        pattern = glob.escape(Path(shown(top)).as_posix())
                    patterns.append(pattern)
                    done.add(top)
        return [flag("--exclude", pattern) for pattern in dict.fromkeys(patterns)]


def matches(pattern: str, path: str) -> bool:
    """Whether a pattern matches a path or a folder above it. Here `*` matches slashes too."""
    return _compiled(pattern).match(path) is not None


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # `**/` may also stand for no folder at all.
    forms = {pattern, pattern.removeprefix("**/")}
    forms |= {form.replace("/**/", "/") for form in forms}
    return re.compile("|".join(fnmatch.translate(f + end) for f in forms for end in ("", "/*")))


def _matches_as_shown(pattern: str, file: Path) -> bool:
    return "/" in pattern and matches(pattern, Path(shown(file)).as_posix())


def _from_source(path: Path, source: Path) -> str:
    return path.name if path == source else path.relative_to(source).as_posix()


def select(sources: Sequence[Path], includes: Sequence[Root], exclude: Sequence[str]) -> Selection:
    """Find the files of each source, and refuse paths that are wrong."""
    listed: dict[Path, list[Path]] = {}
    sets = []
    mistakes = []
    for path in dict.fromkeys(map(absolute, sources)):
        if path.is_dir():
            listed[path] = list(protos_in(path))
        elif not os.path.lexists(path):
            mistakes.append(_no_such_path(path, includes))
        elif is_source(path.name):
            listed[path] = [path]
        else:
            sets.append(path)
    mistakes += _wrong_includes(includes)
    if mistakes:
        raise UsageError("\n".join(mistakes))
    return Selection(listed, sets=tuple(sorted(sets)), patterns=tuple(exclude))


def _wrong_includes(includes: Iterable[Root]) -> Iterator[str]:
    for root in includes:
        if not root.folder.exists():
            yield f"-I {_no_such_path(root.folder, ())}"
        elif not root.folder.is_dir():
            yield f"-I {root}: not a folder. Name the folder where imports start."


def _no_such_path(path: Path, includes: Collection[Root]) -> str:
    below = (root.folder / shown(path) for root in includes)
    guesses = [each for each in below if each.exists()]
    if path.parent.is_dir():
        close = difflib.get_close_matches(path.name, sorted(os.listdir(path.parent)), n=1)
        guesses += [path.parent / name for name in close]
    advice = f"Did you mean {shown(guesses[0])}?" if guesses else "Check the path."
    return f"{shown(path)}: no such file or folder. {advice}"
