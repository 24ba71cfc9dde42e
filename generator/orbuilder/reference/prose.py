"""A schema's comments as HTML, which can neither run nor load anything.

Every character shows as written, except for Markdown that can mean nothing else: a code span, a
link, stars around whole words, a fence and a table.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from markupsafe import Markup, escape

from .comment_blocks import Block, Item, Paragraph, Table, Verbatim, split_blocks

_ADDRESS = r"https?://(?:[^\s<>\"`()\[\]{}|\\]|\([^\s<>\"`()]{0,200}\))+(?<![.,;:!?'*])"
_BARE_ADDRESS = re.compile(rf"\b{_ADDRESS}")
# The limits on length keep the time linear in a comment that is full of unpaired marks.
_INLINE = re.compile(
    rf"""
      (?<![`\\]) (?P<ticks>``?) (?P<code>[^`]{{1,1000}}) (?P=ticks) (?!`)
        (?!(?<=[\s(]`)\w)                           # in `this' or `that', both marks open
    | \[ (?P<label>[^\[\]]{{1,500}}) \]
        (?: \( (?P<target>(?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\)){{1,2000}}) \)
          | \[ (?P<name>[\w.]*) \] )
    | \b(?P<address>{_ADDRESS})
    | (?<![^\s(]) (?P<stars>\*\*?)
        (?P<stressed>[^\W_] (?:[\w\s,.:;!?'%-]{{0,200}}[\w.:!?%])? ) (?P=stars)
        (?=[.,;:!?)]*(?:\s|$))
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[\w)\]`]{2}[.!?])\s+(?=[A-Z])")
# Google's APIs start a field's comment with these, which alone would make a poor summary.
_BEHAVIOURS = re.compile(
    r"(?:(?:Required|Optional|Output only|Input only|Immutable|Identifier)\.\s+)*"
)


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
            self._blocks[comment] = Markup(self._render(split_blocks(comment)))
        if directives := self._directives.get(full_name):
            return self._blocks[comment] + Markup('<p class="directives">{}</p>').format(directives)
        return self._blocks[comment]

    def line(self, text: str) -> Markup:
        """Text as one run of prose."""
        return Markup(self._inline(text, "\n"))

    def first_sentence(self, comment: str) -> Markup:
        """A comment's summary."""
        if comment not in self._summaries:
            text = _first_text(split_blocks(comment.partition("\n\n")[0]))
            behaviours = _BEHAVIOURS.match(text)
            end = _SENTENCE_END.search(text, behaviours.end() if behaviours else 0)
            self._summaries[comment] = Markup(self._inline(text[: end.start()] if end else text))
        return self._summaries[comment]

    def deprecation(self, comment: str) -> Markup:
        """The paragraph that speaks of deprecation, as it may name a successor; else a summary."""
        notes = (text for text in comment.split("\n\n") if "deprecat" in text.lower())
        note = next(notes, None)
        return self.first_sentence(comment) if note is None else self.block(note)

    def _render(self, blocks: Iterable[Block]) -> str:
        parts = []
        for is_list, run in itertools.groupby(blocks, lambda block: isinstance(block, Item)):
            html = "\n".join(map(self._block, run))
            parts.append(f"<ul>{html}</ul>" if is_list else html)
        return "\n".join(parts)

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph(text):
                return f"<p>{self._inline(text)}</p>"
            case Verbatim(text, language):
                label = f' data-language="{escape(language)}"' if language else ""
                html = "".join(_with_addresses_linked(text))
                return f'<pre tabindex="0"{label}>{html}</pre>'  # so that the keys can scroll it
            case Item(marker, blocks):
                return f"<li><span>{escape(marker)}</span> <div>{self._render(blocks)}</div></li>"
            case Table(rows):
                head, *body = rows
                html = self._row("th", head) + "".join(self._row("td", row) for row in body)
                return f'<table tabindex="0">{html}</table>'

    def _row(self, tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{' '.join(f'<{tag}>{self._inline(c)}</{tag}>' for c in cells)}</tr>\n"

    def _inline(self, text: str, line_break: str = "<br>\n") -> str:
        def plain(piece: str) -> str:
            return str(escape(piece)).replace("\n", line_break)

        parts: list[str] = []
        at = 0
        for match in _INLINE.finditer(text):
            parts += plain(text[at : match.start()]), self._span(match) or plain(match[0])
            at = match.end()
        return "".join((*parts, plain(text[at:])))

    def _span(self, match: re.Match[str]) -> str | None:
        if match["code"]:
            return f"<code>{escape(match['code'])}</code>" if match["code"].strip() else None
        if match["stressed"]:
            tag = "em" if match["stars"] == "*" else "strong"
            return f"<{tag}>{escape(match['stressed'])}</{tag}>"
        if match["address"]:
            return _outside_link(match["address"], match["address"])
        label = match["label"]
        name = label.strip("`")
        if label == f"`{name}`" and "`" not in name:
            label = Markup("<code>{}</code>").format(name)
        if match["target"]:
            return _outside_link(match["target"], label)
        # `[text][full.name]` or `[full.name][]`, as Google's APIs write them.
        return self._link_to(match["name"] or name, label)


def _outside_link(address: str, label: str) -> str:
    return f'<a href="{escape(address)}">{escape(label)}</a>'


def _with_addresses_linked(text: str) -> Iterator[str]:
    at = 0
    for match in _BARE_ADDRESS.finditer(text):
        yield str(escape(text[at : match.start()]))
        yield _outside_link(match[0], match[0])
        at = match.end()
    yield str(escape(text[at:]))


def _first_text(blocks: Iterable[Block]) -> str:
    match next(iter(blocks), None):
        case Paragraph(text):
            return text
        case Verbatim(text):
            return text.partition("\n")[0].strip()
        case Item(marker, inner):
            return f"{marker} {_first_text(inner)}"
    return ""
