"""The site in headless Chromium, opened from files."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.shared import unavailable

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        unavailable("there is no chromium on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, and nothing may be loaded but files that exist."""
    context = browser.new_context(offline=True)
    tab, faults = context.new_page(), []
    tab.on("pageerror", faults.append)
    tab.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
    tab.on("console", lambda message: message.type != "error" or faults.append(message.text))
    yield tab
    context.close()
    assert faults == []


def _search(page, query):
    page.keyboard.press("/")
    page.keyboard.type(query)
    return page.get_by_role("option")


def test_search_for_a_type_open_it_and_follow_a_use(page, tensorflow):
    page.goto(tensorflow.url("index.html"))
    _search(page, "autoshardp")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("AutoShardPolicy")
    page.get_by_role("link", name="Uses", exact=True).click()
    expect(page.locator("h1")).to_have_text("Uses of AutoShardPolicy")
    page.get_by_role("link", name="set_auto_shard_policy").click()
    expect(page.locator("h1")).to_have_text("DistributeOptions")
    method = page.locator(":target")
    expect(method).to_have_text("set_auto_shard_policy(value: AutoShardPolicy) -> Self")
    expect(method).to_be_in_viewport()


def test_the_keys(page, examples):
    page.goto(examples.url("examples.shop/Card.html"))
    results = _search(page, "Order")
    selected = page.locator("[aria-selected] b")
    expect(selected).to_have_text("Order")
    page.keyboard.press("ArrowDown")
    expect(selected).to_have_text("Orders")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    expect(results.last).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Escape")
    expect(results).to_have_count(0)
    expect(page.get_by_role("combobox")).not_to_be_focused()

    _search(page, "<b>nothing")
    expect(page.get_by_role("status")).to_have_text("Nothing matches “<b>nothing”.")
    page.keyboard.press("Escape")
    _search(page, "last_four")
    page.keyboard.press("Enter")
    expect(page).to_have_url(examples.url("examples.shop/Card.html") + "#last_four")
    expect(results).to_have_count(0)


def test_what_comes_first(page, examples):
    page.goto(examples.url("index.html"))
    for query, target in {
        "Order.Item": "Order.Item.html",
        "order.id": "Order.html#id",
        "OrderQuery id": "OrderQuery.html#id",
        "discount percent": "Order.html#discount_percent",
        "addAllTags": "Order.html#add_all_tags",
        "put_labels()": "Order.html#put_labels",
        "SHIPPED": "Status.html#SHIPPED",
        "WatchOrder": "Orders.html#watch_order",
        "CardOrBuilder": "Card.html#class-view",
        "examples.shop": "index.html",
    }.items():
        address = f"{examples.url('examples.shop')}/{target}"
        expect(_search(page, query).first, query).to_have_attribute("href", address)
        page.keyboard.press("Escape")


def test_qualified_names_constants_and_files(page, examples):
    page.goto(examples.url("index.html"))
    shop, runtime = "examples.shop/", "orbuilder-runtime/"
    order, orders = f"{shop}Order.html#", f"{shop}Orders.html#"
    for query, (target, place) in {
        "Order.Builder.set_id": (f"{order}set_id", ".Order.Builder"),
        "Order.set_id": (f"{order}set_id", ".Order.Builder"),
        "set_total_cents": (f"{order}set_total_cents", ".Order.Builder"),
        "OrderQuery.Builder#setId(str)": (f"{shop}OrderQuery.html#set_id", ".OrderQuery.Builder"),
        "Order.Builder": (f"{order}class-builder", ".Order"),
        "Order.Builder.get_id": (f"{order}get_id", ".Order.Builder"),
        "OrderOrBuilder.get_id": (f"{order}get_id", ".OrderOrBuilder"),
        "Order#id": (f"{order}id", ".Order"),
        "Order.new_builder": (f"{order}new_builder", ".Order"),
        "Order.toBuilder": (f"{order}to_builder", ".Order"),
        "Order.parse_from": (f"{runtime}Message.html#parse_from", ".Order, inherited from Message"),
        "Order.Builder.build": (
            f"{runtime}MessageBuilder.html#build",
            ".Order.Builder, inherited from MessageBuilder",
        ),
        "Status.for_number": (f"{runtime}Enum.html#for_number", ".Status, inherited from Enum"),
        "OrdersClient.get_order": (f"{orders}get_order", ".OrdersClient"),
        "TOTAL_CENTS_FIELD_NUMBER": (f"{order}total_cents", ".Order"),
        "SHIPPED_VALUE": (f"{shop}Status.html#SHIPPED", ".Status"),
        "order.proto": (f"{shop}index.html#file-shop.order_proto", ""),
        "shop/order.proto": (f"{shop}index.html#file-shop.order_proto", ""),
    }.items():
        page.get_by_role("combobox").fill(query)
        first = page.get_by_role("option").first
        expect(first, query).to_have_attribute("href", f"{examples.url('')}/{target}")
        expect(first.locator("small"), query).to_have_text(f"examples.shop{place}")


def test_a_method_is_found_once_and_only_on_a_class_that_has_it(page, examples):
    page.goto(examples.url("index.html"))
    results = _search(page, "shop.Card.new_builder")
    expect(results.get_by_text("new_builder", exact=True)).to_have_count(1)
    page.get_by_role("combobox").fill("OrderOrBuilder.set_id")
    expect(results).to_have_count(0)


def test_a_phone_labels_the_columns_that_it_stacks(page, examples):
    script = "cells => cells.map(cell => getComputedStyle(cell, '::before').content)"

    def labels(path, table):
        page.goto(examples.url(f"examples.shop/{path}"))
        return page.locator(f".{table} tbody tr").first.locator(".names").evaluate_all(script)

    assert labels("Order.html", "summary") == ["none", "none"]
    page.set_viewport_size(PHONE)
    assert labels("Order.html", "summary") == ['"Readers"', '"Builder"']
    assert labels("Orders.html", "rpcs") == ['"Request"', '"Response"']


def test_search_follows_java_naming_and_takes_a_click(page, java_examples):
    page.goto(java_examples.url("index.html"))
    _search(page, "has_discount").first.click()
    expect(page.locator(":target")).to_have_text("hasDiscountPercent() -> bool")


def test_every_search_result_leads_somewhere(examples):
    script = (examples.folder / "site-assets/index.js").read_text(encoding="utf-8")
    index = json.loads(script.partition(" = ")[2].rstrip(";\n"))
    assert len(index) > 50
    for _kind, _name, _package, path, _classes, members in index:
        wanted = {each for _, names, _, anchor in members for each in (anchor or names).split()}
        assert wanted <= {element.attributes.get("id") for element in examples.pages[path].walk()}


def test_a_comment_runs_no_script(page, escapes):
    page.goto(escapes.url("cases.comment_escapes/Quotes.html"))
    expect(page.locator("#html .comment")).to_contain_text('<script>document.title = "changed"')
    assert page.title() == "Quotes · cases.comment_escapes"


def test_a_phone_never_scrolls_sideways(page, tensorflow):
    page.set_viewport_size(PHONE)
    for path in (
        "index.html",
        "all-packages/deprecated.html",
        "tensorflow/index.html",
        "tensorflow/ConfigProto.Experimental.html",
        "tensorflow/DataType.html",
        "tensorflow/TensorProto-uses.html",
        "orbuilder-runtime/Message.html",
    ):
        page.goto(tensorflow.url(path))
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path


def test_dark_mode_follows_the_system(page, examples):
    page.goto(examples.url("index.html"))

    def brightness(style):
        color = page.evaluate(f"getComputedStyle(document.body).{style}")
        return sum(map(int, color.removeprefix("rgb(").removesuffix(")").split(","))) / 3

    assert brightness("backgroundColor") > 200 > 60 > brightness("color")
    page.emulate_media(color_scheme="dark")
    assert brightness("color") > 200 > 60 > brightness("backgroundColor")
