"""A quick reading of a .proto file's text, before protoc can be run on it.

It only guides the choice of roots. What is generated comes from protoc.
"""

import functools
import re
from pathlib import Path

# Comments and strings are matched so that the words inside them are passed over.
_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_GAP = rb"(?:\s|%s)*+" % _COMMENT
_IMPORT = re.compile(
    rb"%s|%s|\bimport\b%s(?:(?:public|weak|option)\b%s)?(%s)"
    % (_COMMENT, _STRING, _GAP, _GAP, _STRING),
    re.DOTALL,
)
_NOT_CODE = re.compile(rb"%s|%s" % (_COMMENT, _STRING), re.DOTALL)
_PACKAGE = re.compile(r"\bpackage\s++([\w.]++)\s*+;")
_DOTTED_NAME = re.compile(r"\b[A-Za-z_][\w.]*+")
_TYPE = re.compile(r"\b(?:message|enum)\s++(\w++)")


class Outline:
    """What one file imports, defines and mentions. Each is worked out when first asked for."""

    def __init__(self, text: bytes) -> None:
        self._text = text

    @functools.cached_property
    def imports(self) -> dict[str, int]:
        """Each imported name, with the offset of its statement."""
        found = (match for match in _IMPORT.finditer(self._text) if match[1])
        return {match[1][1:-1].decode(errors="replace"): match.start() for match in found}

    def position_of(self, imported: str) -> tuple[int, int]:
        """The line and column of an import."""
        offset = self.imports[imported]
        return self._text.count(b"\n", 0, offset) + 1, offset - self._text.rfind(b"\n", 0, offset)

    @functools.cached_property
    def _code(self) -> str:
        return _NOT_CODE.sub(b" ", self._text).decode(errors="replace")

    @functools.cached_property
    def package(self) -> tuple[str, ...]:
        """The parts of the file's package."""
        match = _PACKAGE.search(self._code)
        return tuple(match[1].split(".")) if match else ()

    @functools.cached_property
    def _types(self) -> frozenset[str]:
        """The names of its messages and enums, as if none were nested."""
        return frozenset(".".join((*self.package, name)) for name in _TYPE.findall(self._code))

    @functools.cached_property
    def _mentioned(self) -> frozenset[str]:
        """Every full name that a word in the file could stand for."""
        scopes = [self.package[:size] for size in range(len(self.package) + 1)]
        words = (word.split(".") for word in set(_DOTTED_NAME.findall(self._code)))
        starts = {tuple(word[: size + 1]) for word in words for size in range(len(word))}
        return frozenset(".".join(scope + start) for scope in scopes for start in starts)

    def uses(self, other: "Outline") -> bool:
        """Whether this file mentions a type that only the other defines."""
        return not self._mentioned.isdisjoint(other._types - self._types)


def outline(file: Path) -> Outline:
    """A file's outline, which is read again only if the file has changed."""
    found = file.stat()
    return _read(file, (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))


@functools.lru_cache(maxsize=20_000)
def _read(file: Path, _version: tuple[int, ...]) -> Outline:
    return Outline(file.read_bytes())
