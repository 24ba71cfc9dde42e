"""Layout, the keyboard and accessibility, in each browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.reference.harness import PHONE, site_of

TABLET = {"width": 800, "height": 900}
DESKTOP = {"width": 1280, "height": 720}


def _is_below_the_header(page, selector):
    top = "document.querySelector({!r}).getBoundingClientRect().{}"
    return page.evaluate(f"{top.format(selector, 'top')} >= {top.format('header', 'bottom')}")


@pytest.mark.parametrize("size", [PHONE, TABLET], ids=["phone", "tablet"])
def test_a_narrow_screen_jumps_to_a_section_from_anywhere(page, tensorflow, size):
    page.set_viewport_size(size)
    page.goto(tensorflow.url("tensorflow/ConfigProto.html") + "#section-inherited")
    contents = page.get_by_role("navigation", name="On this page")
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    contents.get_by_role("link", name="gpu_options").click()
    expect(contents).to_be_hidden()
    expect(page.locator("#gpu_options h3")).to_be_in_viewport()
    assert _is_below_the_header(page, "#gpu_options")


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


def test_the_header_never_hides_the_focused_link(page, tensorflow):
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto(tensorflow.url("tensorflow/index.html"))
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


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    """Every kind of page and of comment, and little enough for axe-core to be quick."""
    body = """package a;
    // A [note][a.Kind] with `code`, and https://example.com/more.
    //
    // 0. off
    // 2. slow
    //
    //     an example that is far too long for a phone, and so has to be scrolled sideways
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


@pytest.mark.slow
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
