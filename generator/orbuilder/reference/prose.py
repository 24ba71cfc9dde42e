"""A schema's comments as HTML, which can neither run nor load anything.

A comment keeps its own lines and indentation. Most were not written for Markdown, so only what can
mean nothing else becomes markup: a code span, a link, a fence and a table.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping

from markupsafe import Markup, escape

_ADDRESS = (
    r"\b(?P<address>https?://(?:[^\s<>\"`()\[\]{}|\\]|\([^\s<>\"`()]{0,200}\))+(?<![.,;:!?'*]))"
)
# The limits on length keep the time linear in a comment that is full of unpaired marks.
_INLINE = re.compile(
    rf"""
      (?<![`\\]) (?P<ticks>``?) (?P<code>[^`]{{1,1000}}) (?P=ticks) (?!`)
        (?!(?<=[\s(]`)\w)                           # in `this' or `that', both marks open
    | \[ (?P<label>[^\[\]]{{1,500}}) \]
        (?: \( (?P<target>(?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\)){{1,2000}}) \)
          | \[ (?P<name>[\w.]*) \] )
    | {_ADDRESS}
    """,
    re.VERBOSE,
)
_FENCE = re.compile(
    r"^[ ]*```(?P<language>[\w+-]*)\n(?P<body>(?:(?![ ]*```).*\n)*+)[ ]*```$", re.MULTILINE
)
_TABLE = re.compile(
    r"^(?P<head>(?=.*\|).*)\n(?P<rule>(?=.*\|)(?=.*--)[ :|-]+)(?P<rows>(?:\n(?=.*\|).*)+)",
    re.MULTILINE,
)
# Columns and drawings line up only in a font of fixed width.
_ALIGNED = re.compile(r"\S {3,}\S|[-=+|]{4}|[─-╿]")
_SENTENCE_END = re.compile(
    r"(?<=[\w)\]`]{2}[.!?])\s+(?=[A-Z]) | (?<=:)\n | \n(?=[ ]*[-*+][ ]) | (?<=[.!?])\Z", re.VERBOSE
)
# Google's APIs start a field's comment with these, which alone would make a poor summary.
_BEHAVIOURS = re.compile(
    r"(?:(?:Required|Optional|Output only|Input only|Immutable|Identifier)\.\s+)*"
)
_MOST_LINES_IN_A_SUMMARY = 3


class Prose:
    """Renders comments, and remembers the results, as large schemas repeat themselves."""

    def __init__(
        self, link_to: Callable[[str, str], Markup | None], directives: Mapping[str, str]
    ) -> None:
        """`link_to(full_name, label)` links to a declaration, if the site has it.

        `directives` has each declaration's lines for tools, by its full name.
        """
        self._link_to = link_to
        self._directives = directives
        self._blocks: dict[str, Markup] = {}
        self._summaries: dict[str, Markup] = {}

    def block(self, comment: str, full_name: str = "") -> Markup:
        """A whole comment, followed by the directives of the declaration `full_name`."""
        if comment not in self._blocks:
            html = _replaced(_FENCE, comment, _fence, self._tables_and_paragraphs)
            self._blocks[comment] = Markup(html.rstrip("\n"))
        if directives := self._directives.get(full_name):
            lines = Markup('\n<p class="directives">{}</p>').format(directives)
            return self._blocks[comment] + lines
        return self._blocks[comment]

    def first_sentence(self, comment: str) -> Markup:
        """A comment's first sentence on one line, or its first lines if it has no sentence."""
        if comment not in self._summaries:
            text = comment.partition("\n\n")[0].partition("```")[0].strip()
            behaviours = _BEHAVIOURS.match(text)
            if end := _SENTENCE_END.search(text, behaviours.end() if behaviours else 0):
                html = self._inline(" ".join(text[: end.start()].split()))
            else:
                lines = self._inline(text).split("\n")
                html = "<br>\n".join(lines[:_MOST_LINES_IN_A_SUMMARY])
                html += " …" if lines[_MOST_LINES_IN_A_SUMMARY:] else ""
            self._summaries[comment] = Markup(html)
        return self._summaries[comment]

    def deprecation(self, comment: str) -> Markup:
        """The paragraph that speaks of deprecation, as it may name a successor; else a summary."""
        notes = (text for text in comment.split("\n\n") if "deprecat" in text.lower())
        note = next(notes, None)
        return self.first_sentence(comment) if note is None else self.block(note)

    def _tables_and_paragraphs(self, text: str) -> str:
        return _replaced(_TABLE, text, self._table, self._paragraphs)

    def _table(self, match: re.Match[str]) -> str | None:
        def row(tag: str, cells: Iterable[str]) -> str:
            return f"<tr>{' '.join(f'<{tag}>{self._inline(c)}</{tag}>' for c in cells)}</tr>\n"

        head, rule, *body = map(_cells, match[0].split("\n"))
        if any(len(cells) != len(rule) for cells in (head, *body)):
            return None
        html = row("th", head) + "".join(row("td", cells) for cells in body)
        return f'<table tabindex="0">{html}</table>\n'  # so that the keys can scroll it

    def _paragraphs(self, text: str) -> str:
        style, html = ' class="aligned"' if _ALIGNED.search(text) else "", []
        for paragraph in filter(None, re.split(r"\n{2,}", text.strip("\n"))):
            lines = re.split(r"(?<=\n)", self._inline(paragraph))
            html.append(f"<p{style}>{''.join(map(indented, lines))}</p>\n")
        return "".join(html)

    def _inline(self, text: str) -> str:
        """No element in the result reaches over a line break."""
        return _replaced(_INLINE, text, self._span, escape)

    def _span(self, match: re.Match[str]) -> str | None:
        if match["address"]:
            return _outside_link(match["address"], match["address"])
        if match["code"]:
            return _by_line(match["code"], _code) if match["code"].strip() else None
        label = match["label"]
        name = label.strip("`")
        text, style = (name, _code) if label == f"`{name}`" and "`" not in name else (label, escape)
        if match["target"]:
            return _by_line(text, lambda line: _outside_link(match["target"], style(line)))
        # `[text][full.name]` or `[full.name][]`, as Google's APIs write them.
        full_name = match["name"] or name
        if self._link_to(full_name, text) is None:
            return None
        return _by_line(text, lambda line: self._link_to(full_name, style(line)) or "")


def indented(line: str) -> str:
    """A line of HTML, made to keep its indentation where it wraps."""
    text = line.lstrip(" ")
    width = len(line) - len(text)
    if not width:
        return line
    parts = f"<span>{line[:width]}</span><span>{text}</span>"
    return f'<span class="line" style="--indent:{width}">{parts}</span>'


def _replaced(
    pattern: re.Pattern[str],
    text: str,
    markup: Callable[[re.Match[str]], str | None],
    other: Callable[[str], str],
) -> str:
    """Each match as `markup` renders it. `other` renders the rest, and what `markup` declines."""

    def pieces() -> Iterator[str]:
        at = 0
        for match in pattern.finditer(text):
            if (html := markup(match)) is not None:
                yield other(text[at : match.start()])
                yield html
                at = match.end()
        yield other(text[at:])

    return "".join(pieces())


def _by_line(text: str, markup: Callable[[str], str]) -> str:
    """The text with `markup` around each of its lines, after the line's indentation."""
    return re.sub(r"(?m)(?:\A[ ]*)?\S.*", lambda line: markup(line[0]), text)


def _fence(match: re.Match[str]) -> str:
    html = _replaced(
        re.compile(_ADDRESS),
        textwrap.dedent(match["body"]).removesuffix("\n"),
        lambda address: _outside_link(address[0], address[0]),
        escape,
    )
    label = f' data-language="{escape(match["language"])}"' if match["language"] else ""
    return f'<pre tabindex="0"{label}>{html}</pre>\n'


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def _code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(text)


def _outside_link(address: str, label: str) -> str:
    return f'<a href="{escape(address)}">{escape(label)}</a>'
