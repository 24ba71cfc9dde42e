"""Split a comment into paragraphs, lists, tables and lines whose layout matters.

A Markdown parser cannot do this. It renumbers lists, drops `>` and `+`, and joins the lines of an
example, and most comments were not written for it. Here a list keeps its markers, and two lines
are joined only where prose was wrapped.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias


class Paragraph(NamedTuple):
    """Prose. A line break that is left in it is one that the author meant."""

    text: str


class Verbatim(NamedTuple):
    """Lines to show exactly as they are laid out."""

    text: str
    language: str = ""


class Item(NamedTuple):
    """An item of a list, with its bullet or number as written."""

    marker: str
    blocks: Sequence["Block"]


class Table(NamedTuple):
    """A Markdown table. The first row is its head."""

    rows: Sequence[Sequence[str]]


Block: TypeAlias = Paragraph | Verbatim | Item | Table
_Found: TypeAlias = tuple[Block, int]
"""A block, and the index of the line after it."""

_EXAMPLE_INDENT = 2
_DEEPEST_LIST = 8
# Authors wrap near column 80, less the indent and the `//`.
_WRAP_COLUMN = 70
_SHORTEST_WRAPPED_LINE = 40

_MARKER = re.compile(r" *([-*+•]|[0-9]{1,9}[.)]|[A-Za-z]\)) +(?=\S)")
_FENCE = re.compile(r" *```([\w+-]*)")
_TABLE_RULE = re.compile(r"[ :|-]+")
_COLUMN_GAP = re.compile(r"[^\s.] {3,}\S")
_CODE = re.compile(
    r"""
      [{\[]$ | \w\($ | [)\]}];$ | ::=               # opens a block, ends a statement, is a grammar
    | ^[ ]*(?: [}\]][\s,;)\]}]*$ | \$[ ] | >>>[ ] ) # closes a block, or follows a prompt
    | ^[ ]*(?: \|[ ] | [-=+|]{4} ) | [─-╿]          # is part of a drawing
    """,
    re.VERBOSE,
)
_LABEL = re.compile(r"""[`"']?[\w./*-]+[`"']?(?::| =| ->| =>| -) """)


def split_blocks(comment: str) -> list[Block]:
    """The blocks of a comment. Only fences and the rules of tables are not in them."""
    return list(_blocks(comment.split("\n"), 0))


def _blocks(lines: Sequence[str], depth: int) -> Iterator[Block]:
    at = 0
    while at < len(lines):
        if not lines[at].strip():
            at += 1
            continue
        block, at = (
            _fenced(lines, at)
            or _table(lines, at)
            or _item(lines, at, depth)
            or _verbatim(lines, at)
            or _paragraph(lines, at)
        )
        yield block


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_code(line: str) -> bool:
    return bool(_CODE.search(line) or _COLUMN_GAP.search(line))


def _starts_block(line: str) -> bool:
    return bool(_MARKER.match(line) or _FENCE.fullmatch(line)) or _is_code(line)


def _dedented(lines: Sequence[str]) -> str:
    return textwrap.dedent("\n".join(lines))


def _fenced(lines: Sequence[str], start: int) -> _Found | None:
    if opening := _FENCE.fullmatch(lines[start]):
        for end in range(start + 1, len(lines)):
            if closing := _FENCE.fullmatch(lines[end]):
                block = Verbatim(_dedented(lines[start + 1 : end]), opening[1])
                return None if closing[1] else (block, end + 1)
    return None


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def _table(lines: Sequence[str], start: int) -> _Found | None:
    rule = lines[start + 1] if start + 1 < len(lines) else ""
    if not ("|" in lines[start] and "|" in rule and "--" in rule and _TABLE_RULE.fullmatch(rule)):
        return None
    end = start + 2
    while end < len(lines) and "|" in lines[end]:
        end += 1
    rows = [_cells(line) for line in (lines[start], *lines[start + 2 : end])]
    if rows[1:] and all(len(row) == len(_cells(rule)) for row in rows):
        return Table(rows), end
    return Verbatim(_dedented(lines[start:end])), end


def _item(lines: Sequence[str], start: int, depth: int) -> _Found | None:
    marker = _MARKER.match(lines[start])
    if not marker or depth == _DEEPEST_LIST or _COLUMN_GAP.search(lines[start], marker.end()):
        return None
    margin, end = marker.start(1), start + 1
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if not line:
            continue
        may_continue = at == end and not _starts_block(line)
        is_under_marker = _indent(line) == margin >= _EXAMPLE_INDENT
        continues = may_continue and (is_under_marker or _is_wrapped(lines[at - 1], line))
        if _indent(line) <= margin and not continues:
            break
        end = at + 1
    rest = [line[min(_indent(line), marker.end()) :] for line in lines[start + 1 : end]]
    return Item(marker[1], list(_blocks([lines[start][marker.end() :], *rest], depth + 1))), end


def _verbatim(lines: Sequence[str], start: int) -> _Found | None:
    if _indent(lines[start]) < _EXAMPLE_INDENT and not _is_code(lines[start]):
        return None
    end, open_brackets = start, 0
    for at in range(start, len(lines)):
        line = lines[at]
        if not line:
            continue
        is_inside = open_brackets > 0 and at == end
        belongs = is_inside or _indent(line) >= _EXAMPLE_INDENT or _is_code(line)
        if at > start and (not belongs or _FENCE.fullmatch(line)):
            break
        open_brackets += sum(map(line.count, "{[")) - sum(map(line.count, "}]"))
        end = at + 1
    return Verbatim(_dedented(lines[start:end])), end


def _paragraph(lines: Sequence[str], start: int) -> _Found:
    pieces, end = [lines[start].strip()], start + 1
    while end < len(lines) and lines[end].strip() and not _starts_block(lines[end]):
        before, line = lines[end - 1], lines[end]
        is_wrapped = _is_wrapped(before, line)
        if _indent(line) >= _EXAMPLE_INDENT and not (is_wrapped and _is_mid_sentence(before, line)):
            break
        if _table(lines, end):
            break
        pieces += " " if is_wrapped else "\n", line.strip()
        end += 1
    return Paragraph("".join(pieces)), end


def _is_mid_sentence(before: str, line: str) -> bool:
    return before[-1] not in ".:;!?{}" and not _LABEL.match(line.lstrip())


def _is_wrapped(before: str, line: str) -> bool:
    """Whether `line` goes on with the prose of `before`, which ended for lack of room."""
    line = line.lstrip()
    if _LABEL.match(line) and (before[-1] in ".:" or _LABEL.match(before.lstrip())):
        return False
    word, words_before = line.partition(" ")[0], before.split()
    if word == words_before[0] and not word.islower():  # parallel lines
        return False
    if before[-1] == "}" or not words_before[1:]:  # an example
        return False
    if len(before) + len(word) >= _WRAP_COLUMN:
        return True
    ends_in_a_word = before.rstrip('"`),')[-1:].isalpha()
    starts_with_a_word = line.lstrip('"`(')[:1].islower()
    return len(before) >= _SHORTEST_WRAPPED_LINE and ends_in_a_word and starts_with_a_word
