"""A schema's text as Python literals, so that it stays text."""

import re

# Linters and type checkers obey comments such as these even inside a string.
_DIRECTIVE = re.compile(r"#(?=\s*\w+\s*:|\s*noqa)|(?<=type:)\s(?=\s*ignore)", re.IGNORECASE)
_QUOTE = re.compile(r'"(?="|\Z)')  # one that could join others to close a docstring


def _hide_directives(source: str) -> str:
    if "#" not in source and "ignore" not in source:
        return source
    return _DIRECTIVE.sub(lambda match: _escape_directive(match[0]), source)


def _escape_directive(char: str) -> str:
    return char if char == "\n" else f"\\x{ord(char):02x}"


def _escape(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if not text.replace("\n", "").isprintable():
        text = "".join(c if c == "\n" or c.isprintable() else ascii(c)[1:-1] for c in text)
    return _hide_directives(_QUOTE.sub(r'\\"', text) if '"' in text else text)


def docstring(*paragraphs: str, indent: int = 0) -> str:
    """A docstring of the paragraphs that are not empty. Its first line is not indented."""
    text = _escape("\n\n".join(filter(None, paragraphs)).lstrip())
    if "\n" not in text:
        return f'"""{text}"""'
    margin = " " * indent
    first, *rest = text.split("\n")
    body = "\n".join([first, *[line and margin + line for line in rest]])
    return f'"""{body}\n{margin}"""'


def string(text: str) -> str:
    """A string literal in ASCII."""
    escaped = text.encode("unicode_escape").decode().replace('"', '\\"')
    return f'"{_hide_directives(escaped)}"'


def binary(data: bytes) -> str:
    """A bytes literal."""
    return _hide_directives(repr(data))
