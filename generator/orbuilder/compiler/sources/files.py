"""Find .proto files on disk, and convert between their paths and their names in protobuf."""

import itertools
import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import OrbuilderError

_NEARBY_FOLDERS = 3000


def absolute(path: Path) -> Path:
    """Links are not followed, as a file's name comes from where it was found."""
    return resolved(path) if ".." in path.parts and not _is_lexical(path) else _normal(path)


def _normal(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _is_lexical(path: Path) -> bool:
    """Whether dropping each `..` with the folder before it leads to the same place."""
    return resolved(_normal(path)) == resolved(path)


def resolved(path: Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, this bears a loop of links."""
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """A path as messages give it: from the working folder, if it lies there."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def name_under(root: Path, file: Path) -> str:
    """A file's name in protobuf, which is UTF-8 whatever the locale."""
    try:
        return os.fsencode(file.relative_to(root).as_posix()).decode()
    except UnicodeDecodeError:
        raise OrbuilderError(
            f"{shown(file)!a}: protobuf needs a file's name to be UTF-8. Rename it."
        ) from None


def path_under(root: Path, name: str) -> Path:
    return root / os.fsdecode(name.encode())


def holds(root: Path, name: str) -> bool:
    return is_importable(name) and os.path.isfile(path_under(root, name))


def is_importable(name: str) -> bool:
    """Whether protoc allows the name in an import."""
    return "\\" not in name and not {"", ".", ".."}.intersection(name.split("/"))


def locate(name: str, roots: Iterable[Path]) -> Path | None:
    """The file that protoc reads for a name."""
    return next((path_under(root, name) for root in roots if holds(root, name)), None)


def is_source(file_name: str) -> bool:
    return file_name.lower().endswith(".proto")


def protos_in(folder: Path) -> Iterator[Path]:
    """The .proto files below a folder, but not hidden ones or those of a virtual environment.

    A link to a folder is followed, unless it leads into, or above, one that is searched already.
    """
    searched = [resolved(folder)]

    def enters(child: Path) -> bool:
        if not _is_searched(child):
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
            if is_source(name) and not name.startswith("."):
                yield Path(parent, name)


def require_regular_file(path: Path) -> None:
    """Refuse a broken link, and a pipe or device, which protoc would wait on for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OrbuilderError(f"{shown(path)}: not a regular file. Move it, or rename it.")


def root_nearby(name: str, importer: Path, roots: Sequence[Path]) -> Path | None:
    """A folder from which an import would resolve: above its importer, or around the roots."""
    here = Path.cwd()
    starts = [*roots, *(root.parent for root in roots)]
    if importer.is_relative_to(here):
        starts.append(here)
    around = itertools.islice(_breadth_first(starts), _NEARBY_FOLDERS)
    candidates = itertools.chain(importer.parents, around)
    return next((folder for folder in candidates if holds(folder, name)), None)


def _breadth_first(starts: Iterable[Path]) -> Iterator[Path]:
    queue, seen = deque(starts), set()
    while queue:
        folder = queue.popleft()
        if folder not in seen:
            seen.add(folder)
            yield folder
            _, names, _ = next(os.walk(folder), ("", [], []))
            children = (folder / name for name in sorted(names))
            queue.extend(each for each in children if _is_searched(each) and not each.is_symlink())


def _is_searched(folder: Path) -> bool:
    return not (
        folder.name.startswith(".")
        or any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    )


def _raise_unless_gone(error: OSError) -> None:
    """A folder may be removed while it is being searched."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error
