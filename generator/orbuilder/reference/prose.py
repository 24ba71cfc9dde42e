"""A schema's comments as HTML. They are Markdown, and can neither run nor load anything."""

import re
import textwrap
from collections.abc import Mapping

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

# Besides images, the rules that would eat characters which comments mostly mean as they are:
# the `\` of a path or a pattern, the `#` of a line of code, and `&amp;`.
_DISABLED = ["image", "escape", "entity", "heading", "lheading"]

_EXAMPLE_INDENT = 2
_ABSOLUTE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_CROSS_REFERENCE = re.compile(r"\[([^\[\]]+)\]\[([\w.]*)\]")
_MARKS = re.compile(r"\*+|_+")
_EMPHASIS = re.compile(
    r"""
      (?<![^\s(\[]) \*                      # before a word
    | (?<![/.]) \*+ (?![^\s.,;:!?)\]])      # after one
    | (?<=\.) \*+ (?!\S)                    # after a sentence
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[\w)\]`]{2}[.!?])\s+(?=[A-Z])|\n\n|\n(?=\s*(?:[-*] |```))")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link is a script, or leads into a site that this is not. It stays text."""
        return bool(_ABSOLUTE_LINK.match(url))


class Prose:
    def __init__(self, declarations: Mapping[str, str]) -> None:
        """`declarations` has the link to each full name that a comment may refer to."""
        self._declarations = declarations
        self._markdown = _Markdown("js-default", {"html": False}).disable(_DISABLED)
        self._markdown.inline.ruler.before("link", "cross_reference", self._cross_reference)
        self._markdown.inline.ruler.before("emphasis", "literal_marks", _literal_marks)
        self._markdown.block.ruler.before("paragraph", "example", _example)
        self._blocks: dict[str, Markup] = {}
        self._lines: dict[str, Markup] = {}

    def block(self, comment: str) -> Markup:
        if comment not in self._blocks:
            self._blocks[comment] = Markup(self._markdown.render(comment).rstrip())
        return self._blocks[comment]

    def line(self, text: str) -> Markup:
        if text not in self._lines:
            self._lines[text] = Markup(self._markdown.renderInline(text))
        return self._lines[text]

    def first_sentence(self, comment: str) -> Markup:
        return self.line(_SENTENCE_END.split(comment, maxsplit=1)[0])

    def deprecation(self, comment: str) -> Markup:
        """The paragraph that speaks of deprecation, as it may name a successor; else a summary."""
        notes = (text for text in comment.split("\n\n") if "deprecat" in text.lower())
        note = next(notes, None)
        return self.first_sentence(comment) if note is None else self.line(note)

    def _cross_reference(self, state: StateInline, silent: bool) -> bool:
        """`[text][full.name]` and `[full.name][]`, as Google's APIs write them."""
        match = _CROSS_REFERENCE.match(state.src, state.pos, state.posMax)
        target = match and self._declarations.get(match[2] or match[1].strip("`"))
        if not match or not target or state.linkLevel:
            return False
        if not silent:
            is_code = match[1][0] == match[1][-1] == "`"
            state.push("link_open", "a", 1).attrSet("href", target)
            token = state.push("code_inline", "code", 0) if is_code else state.push("text", "", 0)
            token.content = match[1].strip("`") if is_code else match[1]
            state.push("link_close", "a", -1)
        state.pos = match.end()
        return True


def _example(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Comments often indent an example by two spaces, where Markdown wants four."""
    if state.level or state.sCount[start] < _EXAMPLE_INDENT:
        return False
    last = start
    for line in range(start + 1, end):
        if not state.isEmpty(line):
            if state.sCount[line] < _EXAMPLE_INDENT:
                break
            last = line
    state.line = last + 1
    state.push("code_block", "code", 0).content = textwrap.dedent(
        state.getLines(start, state.line, 0, True)
    )
    return True


def _literal_marks(state: StateInline, silent: bool) -> bool:
    """Neither underscores (`__name__`) nor stars inside a word (`shelves/*/books`) are emphasis."""
    marks = _MARKS.match(state.src, state.pos, state.posMax)
    if marks is None or _EMPHASIS.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += marks[0]
    state.pos = marks.end()
    return True
