"""The words, strings and marks of protobuf's text format. No error here quotes the input."""

import re
from typing import Final

# Only some parsers end a comment at a bare CR, so a comment with text after one does not match.
_SPACE: Final = r"(?:[ \t\n\v\f\r]++|\#[^\r\n]*+(?!\r[ \t\v\f\r]*+[^\n\#]))*+"
_TOKEN: Final = re.compile(
    _SPACE
    + r"""
    (?: (?P<name>   [A-Za-z_]\w*+ )
      | (?P<number> [0-9.](?:[eE][+-]|[\w.])*+ )  # with any letters that touch it
      | (?P<string> "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' )
      | (?P<mark>   . )
      | (?P<end>    \Z ) )""",
    re.VERBOSE | re.ASCII,
)
_URL_PART: Final = re.compile(_SPACE + r"([\w.~!$&()*+,;=/%-]*+)", re.ASCII)
_ESCAPE: Final = re.compile(
    rb"\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))"
)
_LETTERS: Final = dict(zip(b"abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?", strict=True))
_BROKEN_TOKENS: Final = {
    '"': "The string has no closing quote.",
    "'": "The string has no closing quote.",
    "#": "The comment has a bare CR (carriage return), after which other parsers see no fields."
    " End its line with a line feed.",
}
"""A string or a comment that does not match leaves its first character as a mark."""


class BadEscapeError(ValueError):
    def __init__(self, escape: bytes) -> None:
        self.escape = escape.decode(errors="replace")


def _unescape(match: re.Match[bytes]) -> bytes:
    octal, hexadecimal, short, long, letter = match.groups()
    try:
        if octal or hexadecimal:
            return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])
        if short or long:
            return chr(int(short or long, 16)).encode()
        return bytes([_LETTERS[letter[0]]])
    except (ValueError, OverflowError, KeyError):
        raise BadEscapeError(match[0]) from None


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
            raise self.expected(f'"{text}"')

    def expected(self, what: str) -> ValueError:
        return ValueError(_BROKEN_TOKENS.get(self.text, f"Expected {what}."))

    def bracketed_name(self) -> str:
        """From `[` to `]`, without the spaces and comments, which may stand anywhere in it."""
        parts = []
        while (match := _URL_PART.match(self._source, self._end)) and match[1]:
            parts.append(match[1])
            self._end = match.end()
        self.advance()
        self.expect("]")
        return f"[{''.join(parts)}]"

    def strings(self) -> bytes:
        """One value, which may be several literals side by side."""
        parts = []
        while self.kind == "string":
            if "\0" in self.text:
                raise ValueError(r"The string has a NUL character; write it as \000.")
            try:
                literal = self.text[1:-1].encode()
            except UnicodeEncodeError:
                raise ValueError("The string has an unpaired surrogate.") from None
            parts.append(_ESCAPE.sub(_unescape, literal))
            self.advance()
        return b"".join(parts)

    def offset(self) -> int:
        return self._end - len(self.text)

    def line_and_column(self, offset: int) -> str:
        lines = re.split(r"\r\n?|\n", self._source[:offset])
        return f"{len(lines)}:{len(lines[-1]) + 1}"
