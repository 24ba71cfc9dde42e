"""The site in each browser, opened from files."""

import pytest
from playwright.sync_api import expect

from tests.reference.harness import PHONE, site_of

pytestmark = pytest.mark.slow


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
        "order.proto": (f"{shop}file-shop.order_proto.html", ""),
        "shop/order.proto": (f"{shop}file-shop.order_proto.html", ""),
    }.items():
        page.get_by_role("combobox").fill(query)
        first = page.get_by_role("option").first
        expect(first, query).to_have_attribute("href", f"{examples.url('')}/{target}")
        expect(first.locator("small"), query).to_have_text(f"examples.shop{place}")


def test_cases_modules_imports_and_the_runtime(page, examples):
    page.goto(examples.url("index.html"))
    order, runtime = "examples.shop/Order.html", "orbuilder-runtime/index.html"
    file = "examples.shop/file-shop.order_proto.html"
    services = "examples.shop/file-shop.order_service_proto.html"
    for query, target in {
        "VOUCHER": f"{order}#PaymentCase",
        "PAYMENT_NOT_SET": f"{order}#PaymentCase",
        "Order.PaymentCase.CARD": f"{order}#PaymentCase",
        "order_proto": f"{file}#section-modules",
        "generated.shop.order_proto": f"{file}#section-modules",
        "import generated.shop.order_service_grpc": f"{services}#section-modules",
        'import "shop/order.proto";': file,
        "generated.shop.Order": order,
        "generated.shop.order_proto.Order": order,
        "from generated.shop import Order, OrderOrBuilder": order,
        "from generated.shop import OrdersClient": "examples.shop/Orders.html#section-classes",
        "orbuilder.runtime.wkt.Timestamp": "google.protobuf/Timestamp.html",
        "orbuilder.runtime": runtime,
        "Uninitialized": f"{runtime}#UninitializedMessageError",
        "from orbuilder.runtime import WrongTypeError": f"{runtime}#WrongTypeError",
        "changed_fields": f"{runtime}#changed_fields",
    }.items():
        page.get_by_role("combobox").fill(query)
        first = page.get_by_role("option").first
        expect(first, query).to_have_attribute("href", f"{examples.url('')}/{target}")


def test_search_finds_the_ways_to_edit(page, edits):
    site, _, spell = edits
    page.goto(site.url("index.html"))
    functions = ("to_python", "from_python", "redacted", "changed_fields")
    for query, target in {
        "replace": "a/Job.html#replace",
        "Job.edit_parent": f"a/Job.html#{spell('edit_parent')}",
        "setAllSteps": f"a/Job.html#{spell('set_all_steps')}",
        "Duration.to_millis": f"google.protobuf/Duration.html#{spell('to_millis')}",
        "Timestamp.__add__": "google.protobuf/Timestamp.html#__add__",
        "is_valid_for": f"google.protobuf/FieldMask.html#{spell('is_valid_for')}",
        **{name: f"orbuilder-runtime/index.html#{name}" for name in functions},
    }.items():
        page.get_by_role("combobox").fill(query)
        first = page.get_by_role("option").first
        expect(first, query).to_have_attribute("href", f"{site.url('')}/{target}")


def test_a_word_inside_a_methods_name_finds_it(page, examples):
    page.goto(examples.url("index.html"))
    for query, name in {
        "json": "to_json",
        "datetime": "from_datetime",
        "percent": "set_discount_percent",
    }.items():
        page.get_by_role("combobox").fill(query)
        expect(page.get_by_role("option").get_by_text(name, exact=True)).to_have_count(1)


def test_search_says_when_it_shows_only_some_results(page, tmp_path):
    names = [f"zebra{i}" for i in range(50)]
    values = " ".join(f"{name} = {number};" for number, name in enumerate(names))
    site = site_of(tmp_path, {"a.proto": f"enum E {{ {values} }}"})
    page.goto(site.url("index.html"))
    # Each value has a constant too, so `zebra` has 100 results.
    results = _search(page, "zebra")
    expect(results).to_have_count(50)
    expect(page.get_by_role("status")).to_contain_text("More than 50 results")
    page.keyboard.type("1")
    expect(results).to_have_count(22)
    expect(page.get_by_role("status")).to_be_empty()


@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_search_tries_again_after_its_index_fails_to_load(browser, tmp_path, damage):
    site = site_of(tmp_path, {"a.proto": "message Zebra {}"})
    index = site.folder / "site-assets/index.js"
    whole = index.read_bytes()
    index.unlink()
    if damage == "cut short":
        index.write_bytes(whole[:200])
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(site.url("index.html"))
        results = _search(page, "zeb")
        expect(page.get_by_role("status")).to_contain_text("did not load")
        index.write_bytes(whole)
        page.keyboard.type("r")
        expect(results.first).to_contain_text("Zebra")


def test_search_marks_what_is_deprecated(page, examples):
    page.goto(examples.url("index.html"))
    for query, marks in {"fax": 1, "set_fax": 1, "FAX_FIELD_NUMBER": 1, "set_city": 0}.items():
        page.get_by_role("combobox").fill(query)
        first = page.get_by_role("option").first
        expect(first.locator("b")).to_have_text(query)
        expect(first.get_by_text("deprecated"), query).to_have_count(marks)


def _first(page, query):
    page.get_by_role("combobox").fill(query)
    return page.get_by_role("option").first


def test_search_marks_the_members_of_a_deprecated_type_or_file(page, kilns):
    page.goto(kilns.url("index.html"))
    marked = ("depth", "set_depth", "CLAY", "Clamp", "ClampOrBuilder", "bricks")
    for query in (*marked, "burners"):
        first = _first(page, query)
        expect(first.locator("b")).to_have_text(query)
        expect(first.get_by_text("deprecated"), query).to_have_count(int(query in marked))


def test_search_finds_futures_errors_and_the_users_own_names_first(page, kilns):
    page.goto(kilns.url("index.html"))
    for query, target in {
        "get_kiln_future": "k/Kilns.html#get_kiln_future",
        "KilnsClient.get_kiln_future": "k/Kilns.html#get_kiln_future",
        "METHODS": "k/Kilns.html#section-classes",
        "KilnsServicer.SERVICE_NAME": "k/Kilns.html#section-classes",
        "mess": "k/Kiln.html#message_of_the_day",
        "UNRECOGNIZED": "k/Fuel.html#UNRECOGNIZED",
        "Fuel.GAS": "k/Fuel.html#GAS",
        "DecodeError": "orbuilder-runtime/index.html#DecodeError",
        "EncodeError": "orbuilder-runtime/index.html#EncodeError",
        "paths": "k/Kiln.html#all_paths",
        "fieldmask": "k/Kiln.html#field_mask_name",
        "FieldMask": "google.protobuf/FieldMask.html",
        "FieldMask.paths": "google.protobuf/FieldMask.html#paths",
    }.items():
        expect(_first(page, query), query).to_have_attribute("href", f"{kilns.url('')}/{target}")


def test_escape_returns_the_focus_to_where_it_was(page, kilns):
    page.goto(kilns.url("k/Kiln.html"))
    link = page.locator("#usage h3 a")
    link.focus()
    expect(_search(page, "fuel").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(link).to_be_focused()

    link.blur()
    _search(page, "fuel")
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement === document.body")


def test_a_method_is_found_once_and_only_on_a_class_that_has_it(page, examples):
    page.goto(examples.url("index.html"))
    results = _search(page, "shop.Card.new_builder")
    expect(results.get_by_text("new_builder", exact=True)).to_have_count(1)
    page.get_by_role("combobox").fill("OrderOrBuilder.set_id")
    expect(results).to_have_count(0)


def test_a_phone_labels_the_columns_that_it_stacks(page, examples):
    # Firefox leaves `attr()` in the computed style, where Chromium puts its value.
    script = """cells => cells.map(cell => getComputedStyle(cell, "::before").content
        .replace("attr(data-label)", JSON.stringify(cell.dataset.label)))"""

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
    index = examples.search_index()
    assert len(index) > 50
    for _kind, _name, _package, _module, path, *_, members in index:
        wanted = {each for _, names, _, anchor, *_ in members for each in (anchor or names).split()}
        assert wanted <= {element.attributes.get("id") for element in examples.pages[path].walk()}


def test_a_comment_runs_no_script(page, escapes):
    page.goto(escapes.url("cases.comment_escapes/Quotes.html"))
    expect(page.locator("#html .comment")).to_contain_text('<script>document.title = "changed"')
    assert page.title() == "Quotes · cases.comment_escapes"


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Firefox cannot emulate it
def test_dark_mode_follows_the_system(page, examples):
    page.goto(examples.url("index.html"))

    def brightness(style):
        color = page.evaluate(f"getComputedStyle(document.body).{style}")
        return sum(map(int, color.removeprefix("rgb(").removesuffix(")").split(","))) / 3

    assert brightness("backgroundColor") > 200 > 60 > brightness("color")
    page.emulate_media(color_scheme="dark")
    assert brightness("color") > 200 > 60 > brightness("backgroundColor")
