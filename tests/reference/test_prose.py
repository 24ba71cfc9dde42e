"""Comments stay the text that they are, apart from Markdown that can mean nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orbuilder.reference.links import link
from orbuilder.reference.prose import Prose
from tests.reference.harness import parse

TARGETS = {"shop.Order": "../shop/Order.html", "shop.Order.id": "../shop/Order.html#id"}
PROSE = Prose(lambda name, label: link(label, TARGETS[name]) if name in TARGETS else None, {})


def _lines(text):
    return list(filter(None, text.split("\n")))


@pytest.mark.parametrize(
    ("anchor", "text"),
    [
        ("trailing_quote", 'Ends with a "quote"'),
        ("trailing_backslash", "Ends with a backslash \\"),
        ("escapes", r"C:\Users\new\x1 and \N{NO SUCH NAME} and \u12 and \d+\_"),
        ("braces", "{{ 7 * 7 }} {% endfor %} {# open {0} %s"),
        ("html", '<script>document.title = "changed"</script> <b>bold &amp; </pre> -->'),
        ("ignore", "# type: ignore"),
        ("type_comment", "type: List[what"),
        ("directives", "# mypy: disallow-any-expr\n# -*- coding: utf-16 -*-\n# fmt: off"),
        ("after", '""""'),
    ],
)
def test_hostile_comments_show_as_text(escapes, anchor, text):
    (comment,) = (
        escapes.pages["cases.comment_escapes/Quotes.html"].by_id(anchor).all("div", "comment")
    )
    assert comment.text == text
    assert [element.tag for element in comment.walk()] == ["p"]


def test_hostile_defaults_show_as_text(escapes):
    field = escapes.pages["cases.comment_escapes.defaults/Defaults.html"].by_id("html")
    assert field.texts("code")[0].endswith('[default = "<script>1</script>&amp;"];')
    assert {len(page.all("script")) for page in escapes.pages.values()} == {1}


@pytest.mark.parametrize(
    "comment",
    [
        "[a](javascript:alert(1))",
        "[a](JaVaScRiPt:alert(1))",
        "[a](&#106;avascript:alert(1))",
        "<javascript:alert(1)>",
        "[a](data:image/png;base64,AAAA)",
        "[a](vbscript:x)",
        "[a](file:///notes.txt)",
        "[a](//example.com/a)",
        "[a](/docs/elsewhere)",
        "[a]\n\n[a]: javascript:alert(1)",
        '<img src="x" onerror="alert(1)">',
        "[a-z]([-a-z0-9]+)?",
        "projects/*/locations/*",
        "shelves/*/books/** or shelves/*.",
        "projects/_/buckets/a or projects/_/buckets/b",
        "Order by __name__ or _id_",
        "a*b*c and 2 * 3 * 4",
        "[name][shop.Missing]",
        "Must match ^[a-z]*, or [1-9][0-9]*.",
        "*.txt or *.md*",
        "Takes *args, **kwargs and x* or *y",
        "Either `this' or `that'",
        "> 0 means that many",
        "~~a~~ and 1 ~ 2",
        "```",
    ],
)
def test_what_is_no_safe_markdown_stays_text(comment):
    shown = parse(PROSE.block(comment))
    assert {element.tag for element in shown.walk()} == {"p"}
    assert shown.text.split() == comment.split()


def test_an_image_is_only_linked_to():
    html = PROSE.block("![chart](https://example.com/a.png)")
    assert html == '<p>!<a href="https://example.com/a.png">chart</a></p>'


@pytest.mark.parametrize(
    ("comment", "html"),
    [
        ("*a*, **b** and (`c`)", "*a*, **b** and (<code>c</code>)"),
        ("`a\nb`", "<code>a</code>\n<code>b</code>"),
        ("[a](https://example.com/?b&c)", '<a href="https://example.com/?b&amp;c">a</a>'),
        ("[the id][shop.Order.id]", '<a href="../shop/Order.html#id">the id</a>'),
        ("[`shop.Order`][]", '<a href="../shop/Order.html"><code>shop.Order</code></a>'),
        ("[<b>][shop.Order]", '<a href="../shop/Order.html">&lt;b&gt;</a>'),
        ("`[a][shop.Order]`", "<code>[a][shop.Order]</code>"),
    ],
)
def test_markdown(comment, html):
    assert PROSE.block(comment) == f"<p>{html}</p>"


@pytest.mark.parametrize(
    "comment",
    [
        "Either:\n\n* one\n* two\n\nAs in\n\n    a < b",
        "One of:\n0. off\n2. slow\n4. fast\n+ forward\n- backward\n1) a\n1) b",
        "For example:\n  device 0 -> 1 GB\n  device 1 -> 2 GB",
        'For example\nnode {\nname: "a"\n}',
        "A ::= B\n    | C",
        "name     size\nlong     *1*",
        "a | b\n--|--\n1 | 2 | 3",
        "As in:\n\n  a {\n    *b*\n\n  }\n\nOr:\n\n  * one\n\n    more",
        "This line is long, so that its author had to go on with the sentence on the\nnext one.",
        "```python\nnever closed\n```json",
        "A form\ffeed, and a line\u2028  separator",
    ],
)
def test_a_comment_keeps_its_lines_and_indentation(comment):
    shown = parse(PROSE.block(comment))
    assert "\n\n".join(shown.texts("p")) == comment
    assert {element.tag for element in shown.walk()} <= {"p", "span"}


def test_a_link_may_be_wrapped_onto_an_indented_line():
    shown = parse(PROSE.block("- See [the\n  order][shop.Order]."))
    assert (shown.text, shown.texts("a")) == ("- See the\n  order.", ["the", "order"])


def test_columns_get_a_font_in_which_they_line_up():
    shown = parse(PROSE.block("name     size\nlong     1"))
    assert shown.texts("p", "aligned") == ["name     size\nlong     1"]
    assert parse(PROSE.block("A sentence.  Another.\n    Indented.")).all("p", "aligned") == []


def test_fences_and_tables():
    shown = parse(PROSE.block("```json\n[1, *2*]\n```\n| a | `b` |\n|---|:--|\n| 1 | 2 |"))
    (block,) = shown.all("pre")
    assert (block.text, block.attributes["data-language"]) == ("[1, *2*]", "json")
    assert (shown.texts("th"), shown.texts("td")) == (["a", "b"], ["1", "2"])


@pytest.mark.parametrize(
    "comment",
    ["See {}.", "({})", "<{}>", "[Required]: {}", "As in:\n  {}", '[a]({} "A title")', "'{}', or"],
)
def test_a_bare_address_is_a_link(comment):
    address = "https://example.com/a_(b)?c=1&d#e"
    shown = parse(PROSE.block(comment.format(address)))
    assert [(a.text, a.attributes["href"]) for a in shown.all("a")] == [(address, address)]
    assert shown.text.split() == comment.format(address).split()


def test_a_list_may_be_nested_deeper_than_python_can_recurse():
    comment = "- " * 3000 + "end"
    assert parse(PROSE.block(comment)).text.split() == comment.split()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab1 \n.*-+>#_<&[]{}()\\:", max_size=60))
def test_text_without_backticks_or_bars_shows_whole(text):
    comment = "\n".join(line.rstrip() for line in text.split("\n"))
    assert _lines(parse(PROSE.block(comment)).text) == _lines(comment)
    assert set(parse(PROSE.first_sentence(comment)).text) <= {*comment, " ", "…"}


@pytest.mark.parametrize(
    ("comment", "sentence"),
    [
        ("An order. It has items.", "An order."),
        ("A unit, e.g. Metres. More.", "A unit, e.g. Metres."),
        ("A heading\n\nIts text", "A heading"),
        ("One of:\n* a\n* b", "One of:"),
        ("Output only. The name. More.", "Output only. The name."),
        ("Required.", "Required."),
        ("For example:\n  a -> b", "For example:"),
        ("A sentence that\nwas wrapped.", "A sentence that was wrapped."),
        ("a = 1\nprint(a)", "a = 1<br>\nprint(a)"),
        ("a\nb\nc\nd", "a<br>\nb<br>\nc …"),
        ("+ forward\n- backward", "+ forward"),
        ("", ""),
    ],
)
def test_first_sentence(comment, sentence):
    assert PROSE.first_sentence(comment) == sentence
