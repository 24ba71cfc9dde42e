"""The words, strings and marks of protobuf's text format."""

import re
from typing import Final

_TOKEN: Final = re.compile(
    r"""(?:\s++|\#[^\r\n]*+)*+
    (?: (?P<word>   [0-9A-Za-z_.+-]++ )
      | (?P<string> "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' )
      | (?P<mark>   . )
      | (?P<end>    \Z ) )""",
    re.VERBOSE,
)
_ESCAPE: Final = re.compile(
    rb"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))"
)
_LETTERS: Final = dict(zip(b"abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?", strict=True))


def _unescape(match: re.Match[bytes]) -> bytes:
    octal, hexadecimal, short, long, letter = match.groups()
    if octal or hexadecimal:
        return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])
    if short or long:
        return chr(int(short or long, 16)).encode()
    if letter[0] not in _LETTERS:
        raise ValueError(f"The string has the unknown escape {match[0].decode(errors='replace')}.")
    return bytes([_LETTERS[letter[0]]])


class Tokens:
    """A place in the text: `text` is the token there, and `kind` its group in `_TOKEN`."""

    def __init__(self, source: str) -> None:
        self._source, self._end = source, 0
        self.kind = self.text = ""
        self.advance()

    def advance(self) -> str:
        """Move on, and give the token that was passed."""
        match, passed = _TOKEN.match(self._source, self._end), self.text
        assert match is not None and match.lastgroup is not None
        self.kind, self._end = match.lastgroup, match.end()
        self.text = match[self.kind]
        return passed

    def take(self, text: str) -> bool:
        if found := self.text == text:
            self.advance()
        return found

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise ValueError(f'Expected "{text}".')

    def strings(self) -> bytes:
        """One value, which may be several literals side by side."""
        parts = []
        while self.kind == "string":
            parts.append(_ESCAPE.sub(_unescape, self.text[1:-1].encode()))
            self.advance()
        return b"".join(parts)

    def offset(self) -> int:
        return self._end - len(self.text)

    def line_and_column(self, offset: int) -> str:
        lines = re.split(r"\r\n?|\n", self._source[:offset])
        return f"{len(lines)}:{len(lines[-1]) + 1}"
