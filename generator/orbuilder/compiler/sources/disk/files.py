"""Find .proto files on disk, and spell their paths."""

import os
import stat
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ...errors import OrbuilderError

_NEARBY_FOLDERS = 3000


def absolute(path: Path) -> Path:
    """The absolute path. Links are not followed, as a file's name comes from where it was found."""
    normal = Path(os.path.abspath(path))
    # Dropping a `..` with the folder before it leads elsewhere if that folder is a link.
    return resolved(path) if ".." in path.parts and resolved(normal) != resolved(path) else normal


def resolved(path: Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, this bears a loop of links."""
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """A path as messages give it: from the working folder, if it lies there."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def is_source(file_name: str) -> bool:
    """Whether a file's name marks it as a schema's text."""
    return file_name.lower().endswith(".proto")


def protos_in(folder: Path, *, hidden: bool = False) -> Iterator[Path]:
    """The .proto files below a folder, but none in a virtual environment, nor unasked hidden ones.

    A link to a folder is followed, unless it leads into, or above, one that is searched already.
    """
    searched = [resolved(folder)]

    def enters(child: Path) -> bool:
        if not is_searched(child, hidden=hidden):
            return False
        if os.path.islink(child):
            target = resolved(child)
            if any(target.is_relative_to(each) or each.is_relative_to(target) for each in searched):
                return False
            searched.append(target)
        return True

    for parent, folders, files in os.walk(folder, onerror=_raise_unless_gone, followlinks=True):
        folders[:] = [name for name in sorted(folders) if enters(Path(parent, name))]
        for name in sorted(files):
            if is_source(name) and (hidden or not name.startswith(".")):
                yield Path(parent, name)


def require_regular_file(path: Path) -> None:
    """Refuse a broken link, and a pipe or device, which protoc would wait on for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OrbuilderError(f"{shown(path)}: not a regular file. Move it, or rename it.")


def differ(files: Iterable[Path]) -> bool:
    """Whether the files differ in more than their line endings."""
    return len({tuple(file.read_bytes().splitlines()) for file in files}) > 1


def folders_near(starts: Iterable[Path]) -> Iterator[Path]:
    """Some thousands of folders at most, from these downwards."""
    queue = list(dict.fromkeys(starts))
    for folder in islice(queue, _NEARBY_FOLDERS):
        yield folder
        children = (folder / name for name in sorted(next(os.walk(folder), ("", [], []))[1]))
        queue += (each for each in children if is_searched(each) and not each.is_symlink())


def is_searched(folder: Path, *, hidden: bool = False) -> bool:
    """Whether a folder is neither a virtual environment nor, unless `hidden`, a hidden one."""
    return not (
        (folder.name.startswith(".") and not hidden)
        or any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    )


def _raise_unless_gone(error: OSError) -> None:
    """A folder may be removed while it is being searched."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error
