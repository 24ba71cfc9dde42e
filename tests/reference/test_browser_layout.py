"""Layout, the keyboard and accessibility, in each browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.reference.harness import DESKTOP, PHONE, TABLET, site_of

pytestmark = pytest.mark.slow


def _is_below_the_header(page, selector):
    top = "document.querySelector({!r}).getBoundingClientRect().{}"
    return page.evaluate(f"{top.format(selector, 'top')} >= {top.format('header', 'bottom')}")


@pytest.mark.parametrize("size", [PHONE, TABLET], ids=["phone", "tablet"])
def test_a_narrow_screen_jumps_to_a_section_from_anywhere(page, examples, size):
    page.set_viewport_size(size)
    page.goto(examples.url("examples.shop/Order.html") + "#section-inherited")
    contents = page.get_by_role("navigation", name="On this page")
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    contents.get_by_role("link", name="total_cents").click()
    expect(contents).to_be_hidden()
    expect(page.locator("#total_cents h3")).to_be_in_viewport()
    assert _is_below_the_header(page, "#total_cents")


def test_a_wide_screen_has_the_contents_beside_the_page(page, examples):
    page.goto(examples.url("examples.shop/Order.html") + "#section-inherited")
    expect(page.get_by_role("button", name="Contents")).to_be_hidden()
    contents = page.get_by_role("navigation", name="On this page")
    contents.get_by_role("link", name="Classes").click()
    expect(contents).to_be_in_viewport()
    expect(page.locator("#section-classes")).to_be_in_viewport()


def test_the_first_tab_stop_skips_to_the_content(page, examples):
    page.goto(examples.url("examples.shop/Order.html"))
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to the content")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("main :focus")).to_have_text("examples.shop")


def test_the_header_never_hides_the_focused_link(page, examples):
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto(examples.url("examples.shop/Order.html"))
    page.locator("main a").nth(60).focus()
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        assert _is_below_the_header(page, ":focus")


def test_typing_a_search_does_not_scroll_the_page(page, examples):
    page.goto(examples.url("examples.shop/Order.html") + "#tags")
    expect(page.locator("#tags")).to_be_in_viewport()
    before = page.evaluate("scrollY")
    page.keyboard.type("/order")
    expect(page.get_by_role("option").first).to_be_visible()
    assert page.evaluate("scrollY") == before > 0


def test_a_long_name_stays_whole_where_the_row_has_room(page, tmp_path):
    name = "ListRegionalNetworkEndpointGroupsInEveryZoneAndProjectRequest"
    field = "maximum_number_of_concurrent_requests_per_instance"
    body = f"""package a;
    message {name} {{ {name} {field} = 1; }}
    // Has a description, which is long enough to want all the room in its row for itself.
    message Other{name} {{}}
    enum Kind {{ {field.upper()} = 0; }}
    service Desk {{ rpc {name}s({name}) returns ({name}); }}"""
    site = site_of(tmp_path, {"a.proto": body})
    # The text of each link that takes more than one line.
    broken = """[...document.querySelectorAll(".rows a")].filter((link) => {
        const range = document.createRange();
        range.selectNodeContents(link);
        return range.getClientRects().length > 1;
    }).map((link) => link.textContent)"""
    for size in (TABLET, DESKTOP):
        page.set_viewport_size(size)
        for path in ("index", name, f"{name}-uses", "Kind", "Desk", "file-a_proto"):
            page.goto(site.url(f"a/{path}.html"))
            assert page.evaluate(broken) == [], path
            assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth"), path


# What reaches past the edge of the page, or past the card that would hide it.
_OVERFLOWS = """[document.documentElement, ...document.querySelectorAll(".card")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.id || box.tagName)"""
# The left edge of each line that an element's text takes, from its first character that shows.
_LINE_STARTS = """(element) => {
    const starts = new Map(), range = document.createRange();
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        for (const { index } of texts.currentNode.data.matchAll(/\\S/g)) {
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + 1);
            const { top, left } = [...range.getClientRects()].at(-1);
            if (!starts.has(top)) starts.set(top, Math.round(left));
        }
    }
    return [...starts.values()];
}"""


@pytest.mark.parametrize("name", ["kilns", "tensorflow"])
def test_no_page_scrolls_sideways_on_a_phone(page, name, request):
    site = request.getfixturevalue(name)
    page.set_viewport_size(PHONE)
    page.goto(site.url("orbuilder-runtime/index.html"))
    # Pages share their header and stylesheet, and loading one costs far more than its layout.
    script = f"""(pages) => Object.entries(pages).flatMap(([path, html]) => {{
        const parsed = new DOMParser().parseFromString(html, "text/html");
        document.querySelector(".page").replaceWith(parsed.querySelector(".page"));
        return {_OVERFLOWS}.map((box) => `${{path}}: ${{box}}`);
    }})"""
    assert len(site.pages) > 30
    assert page.evaluate(script, {path: site.read(path) for path in site.pages}) == []
    too_wide = '<div class="page"><p style="width: 321px">a</p></div>'
    assert page.evaluate(script, {"wide.html": too_wide}) == ["wide.html: HTML"]


def test_wrapped_lines_and_parameters_stay_indented_on_a_phone(page, kilns):
    page.set_viewport_size(PHONE)
    page.goto(kilns.url("k/Kiln.html"))
    margin = page.locator("#burners .comment p").bounding_box()["x"]
    starts = page.locator("#burners .line").first.evaluate(_LINE_STARTS)
    assert len(starts) > 1
    assert len(set(starts)) == 1
    assert starts[0] > margin

    first, *rest = page.locator("#replace .line", has_text="masks_by").evaluate(_LINE_STARTS)
    assert margin < first < min(rest)
    first, *rest = page.locator("#put_masks_by_the_name_of_the_shelf").evaluate(_LINE_STARTS)
    assert first < min(rest)


def test_copying_a_comment_gives_its_lines_and_indentation(page, kilns):
    page.goto(kilns.url("k/Kiln.html"))
    comment = page.locator("#burners .comment p")
    copy = "(p) => { getSelection().selectAllChildren(p); return getSelection().toString(); }"
    assert comment.evaluate(copy).rstrip("\n") == comment.text_content()


def test_an_enums_descriptions_get_the_width_of_the_page(page, kilns):
    page.goto(kilns.url("k/Fuel.html"))
    width = page.locator("main").bounding_box()["width"]
    assert page.locator("#WOOD .comment").bounding_box()["width"] == pytest.approx(width, abs=1)


# Each word of a name is a text node of its own.
_LINES_OF_WORDS = """(names) => names.map((name) => [...name.childNodes]
    .filter((node) => node.nodeType === Node.TEXT_NODE).map((word) => {
        const range = document.createRange();
        range.selectNodeContents(word);
        return [...range.getClientRects()].filter((box) => box.width).map((box) => box.top);
    }))"""


@pytest.mark.parametrize("size", [DESKTOP, TABLET, PHONE], ids=["wide", "tablet", "phone"])
def test_names_on_class_cards_break_only_between_words_and_only_if_they_must(page, kilns, size):
    page.set_viewport_size(size)
    page.goto(kilns.url("k/TemperatureCurveOfTheSecondFiringRequest.html"))
    names = page.locator(".classes :is(h3, a)").evaluate_all(_LINES_OF_WORDS)
    assert {len(lines) for words in names for lines in words} == {1}
    assert max(len({lines[0] for lines in words}) for words in names) == (2 if size is PHONE else 1)


def test_a_phone_breaks_a_fields_name_and_a_path_between_their_parts(page, tmp_path):
    body = "package a; message M { int32 the_number_of_threads_for_one_operation = 1; }"
    site = site_of(tmp_path, {"ceramics/workshop/kilns/electric/thermostat.proto": body})
    page.set_viewport_size(PHONE)
    page.goto(site.url("a/M.html"))
    names = page.locator(".import, .source a, .card :is(h3 a, .constant)").evaluate_all(
        _LINES_OF_WORDS
    )
    assert len(names) == 4 and all(len(words) > 4 for words in names)
    # The import's first and last parts have spaces to break at.
    assert {len(lines) for words in (names[0][1:-1], *names[1:]) for lines in words} == {1}


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    """Every kind of page and of comment, and little enough for axe-core to be quick."""
    body = """package a;

    // Stands alone.

    // A [note][a.Kind] with `code`, and https://example.com/more.
    //
    // 0. off
    // 2. slow
    //
    // ```
    // an example that is far too long for a phone, and so has to be scrolled sideways
    // ```
    //
    // | a | b |
    // |---|---|
    // | 1 | 2 |
    // next: 3
    message Note {
      // Deprecated. Use [kind][a.Note.kind].
      Old old = 1 [deprecated = true];
      oneof what { Kind kind = 2; }
    }
    message Old { option deprecated = true; }
    enum Kind { ZERO = 0; ONE = 1 [deprecated = true]; }
    service Desk { rpc Read(Note) returns (Note); }"""
    return site_of(tmp_path_factory.mktemp("small"), {"a.proto": body})


@pytest.mark.parametrize(
    ("size", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["wide", "narrow"]
)
def test_axe_finds_nothing_on_any_kind_of_page(page, small_site, size, scheme):
    def violations():
        options = {"preload": False}  # a page that is a file may not fetch its own stylesheet
        found = Axe().run(page, options=options).response["violations"]
        return [(each["id"], [node["html"] for node in each["nodes"]][:3]) for each in found]

    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)  # Firefox stays light
    found = {}
    for path in (
        "index.html",
        "all-packages/deprecated.html",
        "orbuilder-runtime/index.html",
        "orbuilder-runtime/Message.html",
        "a/index.html",
        "a/file-a_proto.html",
        "a/Kind.html",
        "a/Desk.html",
        "a/Old-uses.html",
        "a/Note.html",
    ):
        page.goto(small_site.url(path))
        found[path] = violations()
    page.get_by_role("combobox").fill("old")
    expect(page.get_by_role("option").first).to_be_visible()
    found["search results"] = violations()
    assert not any(found.values()), str(found)
