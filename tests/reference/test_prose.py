"""Comments are Markdown, and otherwise stay the text that they are."""

import pytest

from orbuilder.reference.prose import Prose
from tests.reference.harness import parse

PROSE = Prose({"shop.Order": "../shop/Order.html", "shop.Order.id": "../shop/Order.html#id"})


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
    assert shown.texts("li") == ["one", "two"]
    assert shown.texts("pre") == ["a < b\n"]


def test_an_example_that_is_indented_by_two_keeps_its_lines():
    shown = parse(PROSE.block("As in:\n\n  a {\n    *b*\n\n  }\n\nOr:\n\n  * one\n\n    more"))
    assert shown.texts("pre") == ["a {\n  *b*\n\n}\n"]
    assert [text.split() for text in shown.texts("li")] == [["one", "more"]]


@pytest.mark.parametrize(
    ("comment", "sentence"),
    [
        ("An order. It has items.", "An order."),
        ("A unit, e.g. Metres. More.", "A unit, e.g. Metres."),
        ("A heading\n\nIts text", "A heading"),
        ("One of:\n* a\n* b", "One of:"),
        ("", ""),
    ],
)
def test_first_sentence(comment, sentence):
    assert PROSE.first_sentence(comment) == sentence
