"""Comments stay the text that they are, apart from Markdown that can mean nothing else."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orbuilder.reference.links import link
from orbuilder.reference.prose import Prose
from tests.reference.harness import parse

TARGETS = {"shop.Order": "../shop/Order.html", "shop.Order.id": "../shop/Order.html#id"}
PROSE = Prose(lambda name, label: link(label, TARGETS[name]) if name in TARGETS else None, {})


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
    assert [element.tag for element in comment.walk() if element.tag != "br"] == ["p"]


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
        ("*a*, **b** and (`c`)", "<em>a</em>, <strong>b</strong> and (<code>c</code>)"),
        ("**Required.** Set it", "<strong>Required.</strong> Set it"),
        ("[a](https://example.com/?b&c)", '<a href="https://example.com/?b&amp;c">a</a>'),
        ("[the id][shop.Order.id]", '<a href="../shop/Order.html#id">the id</a>'),
        ("[`shop.Order`][]", '<a href="../shop/Order.html"><code>shop.Order</code></a>'),
        ("[<b>][shop.Order]", '<a href="../shop/Order.html">&lt;b&gt;</a>'),
        ("`[a][shop.Order]`", "<code>[a][shop.Order]</code>"),
    ],
)
def test_markdown(comment, html):
    assert PROSE.block(comment) == f"<p>{html}</p>"


def test_lists_and_code_blocks():
    shown = parse(PROSE.block("Either:\n\n* one\n* two\n\nAs in\n\n    a < b"))
    assert shown.texts("li") == ["* one", "* two"]
    assert shown.texts("pre") == ["a < b"]


@pytest.mark.parametrize(
    "items", [["0. off", "2. slow", "4. fast"], ["+ forward", "- backward"], ["1) a", "1) b"]]
)
def test_a_list_keeps_its_markers(items):
    assert parse(PROSE.block("\n".join(["One of:", *items]))).texts("li") == items


@pytest.mark.parametrize(
    ("before", "example"),
    [
        ("For example:\n", "  device 0 -> 1 GB\n  device 1 -> 2 GB"),
        ("For example\n", 'node {\nname: "a"\n}'),
        ("", "A ::= B\n    | C"),
        ("", "name     size\nlong     *1*"),
        ("", "a | b\n--|--\n1 | 2 | 3"),
    ],
)
def test_lines_that_are_laid_out_keep_their_layout(before, example):
    assert parse(PROSE.block(before + example)).texts("pre") == [textwrap.dedent(example)]


def test_only_wrapped_prose_is_joined():
    wrapped = "This line is long, so that its author had to go on with the sentence on the"
    html = PROSE.block(f"{wrapped}\nnext one.\n> 0 means bytes\nA: one\nB: two")
    assert html == f"<p>{wrapped} next one.<br>\n&gt; 0 means bytes<br>\nA: one<br>\nB: two</p>"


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
@given(st.text("ab1 \n.-+>#_<&[]{}()\\:", max_size=60))
def test_text_without_stars_backticks_or_bars_shows_whole(text):
    comment = "\n".join(line.rstrip() for line in text.split("\n"))
    assert "".join(parse(PROSE.block(comment)).text.split()) == "".join(comment.split())
    assert set(parse(PROSE.first_sentence(comment)).text) <= {*comment, " "}


def test_an_example_that_is_indented_by_two_keeps_its_lines():
    shown = parse(PROSE.block("As in:\n\n  a {\n    *b*\n\n  }\n\nOr:\n\n  * one\n\n    more"))
    assert shown.texts("pre") == ["a {\n  *b*\n\n}"]
    assert [text.split() for text in shown.texts("li")] == [["*", "one", "more"]]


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
        ("", ""),
    ],
)
def test_first_sentence(comment, sentence):
    assert PROSE.first_sentence(comment) == sentence
