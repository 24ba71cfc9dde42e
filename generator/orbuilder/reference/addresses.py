"""The path of each page. Paths are valid on every file system, and differ by more than case.

Every page but the front one is exactly one folder deep, so a link reads the same on all of them.
Names that the site itself adds have a `-`, which no name in a schema has.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable

from ..compiler.model.nodes import File
from .contents import Package

INDEX = "index.html"
DEPRECATED = "all-packages/deprecated.html"
ASSETS = "site-assets"
RUNTIME = "orbuilder-runtime"

_NO_PACKAGE = "no-package"
_LONGEST = 100
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)


class Addresses:
    """The paths of the pages about a schema, from the top of the site."""

    def __init__(self, packages: Collection[Package]) -> None:
        self._folders = _file_names([package.name for package in packages], INDEX)
        self._stems: dict[str, str] = {}
        self._files: dict[str, str] = {}
        for package in packages:
            folder = self._folders[package.name]
            names = {t.full_name.removeprefix(f"{package.name}."): t for t in package.pages}
            for name, stem in _file_names(names, "index").items():
                self._stems[names[name].full_name] = f"{folder}/{stem}"
            files = {f"file-{'.'.join(file.module)}": file for file in package.files}
            for name, stem in _file_names(files, "index").items():
                self._files[files[name].name] = f"{folder}/{stem}.html"

    def package(self, name: str) -> str:
        """The page of a protobuf package."""
        return f"{self._folders[name]}/{INDEX}"

    def file(self, file: File) -> str:
        """The page of a `.proto` file."""
        return self._files[file.name]

    def page(self, full_name: str) -> str:
        """The page of a message, an enum or a service."""
        return f"{self._stems[full_name]}.html"

    def uses(self, full_name: str) -> str:
        """The page that lists the uses of a message or an enum."""
        return f"{self._stems[full_name]}-uses.html"


def runtime_page(name: str = "index") -> str:
    """The page of one of the runtime's classes, or else the runtime's overview."""
    return f"{RUNTIME}/{name}.html"


def _file_names(names: Iterable[str], taken: str) -> dict[str, str]:
    """A file name for each name. One that clashes, is too long or is reserved gains a digest."""
    names = list(names)
    spellings = Counter(name.lower() for name in (*names, taken))

    def file_name(name: str) -> str:
        if (
            spellings[name.lower()] == 1
            and len(name) <= _LONGEST
            and not _WINDOWS_DEVICE.match(name)
        ):
            return name or _NO_PACKAGE
        digest = hashlib.sha256(name.encode()).hexdigest()[:10]
        return f"{name[:_LONGEST].replace('.', '-')}-{digest}"

    return {name: file_name(name) for name in names}
