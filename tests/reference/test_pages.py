"""What the pages say, and that their links lead somewhere."""

import pytest

from tests.reference.harness import Site, site_of
from tests.support.descriptors import write_tree
from tests.support.shared import shared_path


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("tensorflow", marks=pytest.mark.slow),
        "examples",
        "java_examples",
        "escapes",
        "kilns",
    ],
)
def test_no_link_or_anchor_is_dead(name, request):
    site = request.getfixturevalue(name)
    assert len(site.pages) > 10
    assert site.faults() == []


@pytest.mark.parametrize(
    "case",
    [
        "accessor-clashes",
        "custom-options",
        "empty-and-deprecated",
        "enum-member-names",
        "extensions-and-groups",
        "generated-type-clashes",
        "google-namespace",
        "keyword-types",
        "odd-paths",
        "runtime-member-clashes",
        "services",
        "source-encoding",
        "underscore-names",
    ],
)
def test_awkward_names_give_a_sound_site(case, tmp_path):
    assert Site(tmp_path, shared_path("cases", "valid", case)).faults() == []


def test_the_front_page_lists_packages(examples):
    rows = {
        row.all("th")[0].text: row.all("td")[0].text
        for row in examples.pages["index.html"].all("tr")
    }
    assert rows["examples.shop"] == "1 service, 7 messages, 2 enums"
    assert list(rows)[-2:] == ["google.protobuf", "orbuilder.runtime"]


def test_a_message_page(examples):
    page = examples.pages["examples.shop/Order.html"]
    assert page.texts("pre", "import") == ["from generated.shop import Order, OrderOrBuilder"]
    assert page.texts("div", "comment")[0] == "What a customer bought, and how it was paid for."
    assert page.by_id("class-view").texts("dd") == ["MessageOrBuilder", "Order, Order.Builder"]
    assert page.by_id("class-builder").texts("dd") == ["OrderOrBuilder, MessageBuilder"]
    assert "One product on an order." in page.texts("td")

    field = page.by_id("discount_percent")
    assert field.all("p", "declaration")[0].texts("code") == [
        "optional int32 discount_percent = 7;",
        "DISCOUNT_PERCENT_FIELD_NUMBER",
    ]
    assert field.texts("div", "comment")[0].startswith("Unset when no offer applied")
    assert field.texts("dt") == [
        "discount_percent: int | None property",
        "has_discount_percent() -> bool",
        "get_discount_percent() -> int",
        "set_discount_percent(value: int) -> Self",
        "clear_discount_percent() -> Self",
    ]
    assert field.texts("dd")[1] == "Returns whether the field is set."
    assert page.by_id("PaymentCase").texts("dt")[-2:] == ["POINTS = 13", "PAYMENT_NOT_SET = 0"]


def test_a_nested_message_names_its_enclosing_class(examples):
    page = examples.pages["examples.shop/Order.Item.html"]
    assert page.texts("pre", "import") == ["from generated.shop import Order"]
    assert page.texts("p", "source") == ["Declared in shop/order.proto. Enclosing class: Order"]


def test_an_enum_page(examples):
    page = examples.pages["examples.shop/Status.html"]
    assert page.by_id("SHIPPED").texts("td") == ["2", "SHIPPED_VALUE", "Handed to the carrier."]
    assert page.by_id("UNRECOGNIZED").texts("a") == ["UNRECOGNIZED"]
    assert page.by_id("for_number").text == "for_number(number: int) -> Status | None classmethod"


def test_what_is_deprecated_is_marked(tmp_path):
    old = "option deprecated = true;"
    site = site_of(
        tmp_path,
        {
            "a.proto": f"""package a;
            message Old {{ {old} }}
            message New {{
              Old gone = 1 [deprecated = true];
              Old here = 2;  // See [kinds][a.Kind].
            }}
            enum Kind {{ {old} KEPT = 0; DROPPED = 1 [deprecated = true]; }}
            service Api {{ {old} rpc Go(Old) returns (New) {{ {old} }} }}"""
        },
    )

    def marked(path):
        return [e.parent.text.split()[0] for e in site.pages[path].all("span", "deprecated")]

    assert marked("a/index.html") == marked("a/file-a_proto.html") == ["Api", "Old", "Kind"]
    assert marked("a/Old.html") == ["Old"]
    new = site.pages["a/New.html"]
    assert new.by_id("gone").all("h3")[0].text == "gone deprecated"
    assert all(term.endswith(" deprecated") for term in new.by_id("gone").texts("dt"))
    assert "deprecated" not in new.by_id("here").text
    assert "set_gone" in new.all("table", "summary")[0].texts("a", "old")
    assert new.texts("a").count("Old") == new.texts("a", "old").count("Old") > 0
    assert new.by_id("here").all("div", "comment")[0].texts("a", "old") == ["kinds"]
    assert marked("a/Kind.html") == ["Kind", "DROPPED"]
    assert [name[:2] for name in marked("a/Api.html")] == ["Ap", *["go"] * 7]
    struck = set(site.pages["a/Old-uses.html"].texts("a", "old"))
    assert {"gone", "get_gone", "set_gone", "go"} <= struck
    assert "get_here" not in struck


def test_an_enums_member_shows_its_short_name(kilns):
    page = kilns.pages["k/Fuel.html"]
    assert page.by_id("FUEL_GAS").by_id("GAS").text == "Also GAS."
    assert "Also" not in page.by_id("WOOD").text


def test_a_deprecated_keyword_is_struck_through(kilns):
    page = kilns.pages["k/Kiln.html"]
    assert [
        [*each.parent.parent.parent.texts("b"), each.text] for each in page.all("s", "old")
    ] == [
        ["Kiln", "cones"],
        ["replace", "cones"],
    ]


def test_types_in_a_deprecated_file_or_message_are_marked(kilns):
    for name in ("Clamp", "Pit", "Pit.Lining"):
        assert kilns.pages[f"k/{name}.html"].texts("h1") == [f"{name} deprecated"]
    assert kilns.pages["k/Kiln.html"].texts("h1") == ["Kiln"]
    struck = kilns.pages["k/index.html"].texts("a", "old")
    assert struck == ["Clamp", "Pit", "Pit.Lining", "retired.proto"]


def _rows(table):
    return [[cell.text for cell in row.children if cell != "\n"] for row in table.all("tr")]


def test_one_page_lists_what_is_deprecated(tmp_path):
    old = "option deprecated = true;"
    body = f"""package a; {old}
    import "google/protobuf/descriptor.proto";
    // Has <b>had</b> its day. More.
    message Old {{ {old} }}
    message New {{
      // A count.
      //
      // Deprecated. Use `here`.
      int32 gone = 1 [deprecated = true];
      int32 here = 2;
    }}
    enum Kind {{ {old} KEPT = 0; DROPPED = 1 [deprecated = true]; }}
    service Api {{ {old} rpc Go(Old) returns (New) {{ {old} }} rpc Stay(Old) returns (New); }}
    extend google.protobuf.FileOptions {{ int32 tag = 50000 [deprecated = true]; }}"""
    site = site_of(tmp_path, {"a.proto": body, "b.proto": "package b; message Fine {}"})
    page = site.pages["all-packages/deprecated.html"]
    assert page.texts("h2") == ["In a", "In google.protobuf"]
    assert "lists only what has the option deprecated = true" in page.texts("p")[0]
    assert _rows(page.all("table")[0]) == [
        ["a.proto file", ""],
        ["Api service", ""],
        ["Api.go rpc", ""],
        ["Kind enum", ""],
        ["Kind.DROPPED value", ""],
        ["New.gone field", "Deprecated. Use here."],
        ["Old message", "Has <b>had</b> its day."],
        ["tag extension", ""],
    ]
    assert site.faults() == []


def test_the_list_of_what_is_deprecated_may_be_empty(tmp_path):
    site = site_of(tmp_path, {"a.proto": "message Fine {}"})
    assert "Nothing has that option." in site.pages["all-packages/deprecated.html"].texts("p")


def test_the_summary_of_fields_comes_first_with_types_and_first_sentences(examples):
    page = examples.pages["examples.shop/Order.html"]
    assert page.texts("h2")[0] == "Summary of fields"
    (table,) = page.all("table", "overview")
    rows = _rows(table)
    assert ["id", "str", "Unique within the shop."] in rows
    assert ["items", "Sequence[Order.Item]", ""] in rows
    assert [
        "payment",
        "oneof card, voucher, points",
        "An order is paid in exactly one way.",
    ] in rows
    targets = {a.text: a.attributes["href"] for a in table.all("a")}
    assert targets["Order.Item"] == "../examples.shop/Order.Item.html"


def test_the_summary_of_rpcs_has_requests_and_responses(examples):
    (table,) = examples.pages["examples.shop/Orders.html"].all("table", "rpcs")
    rows = {name: (request, response) for name, request, response, _ in _rows(table)}
    assert rows["get_order"] == ("OrderQuery", "Order")
    assert rows["lookup"] == ("stream OrderQuery", "stream Order")
    assert {"OrderQuery", "Order", "Summary"} <= set(table.texts("a"))


def test_a_package_shows_the_comments_on_its_package_statements(tmp_path):
    same = "// Sells **things** <i>now</i>.\npackage a;"
    other = "// A licence.\n\n// Bills.\npackage a;"
    schemas = {
        "a.proto": same,
        "b.proto": same,
        "c.proto": other,
        "d.proto": "package a; message M {}",
    }
    page = site_of(tmp_path, schemas).pages["a/index.html"]
    assert [section.texts("p") for section in page.all("section", "about")] == [
        ["Sells **things** <i>now</i>.", "From a.proto, b.proto"],
        ["Bills.", "From c.proto"],
    ]


def test_a_file_with_services_has_a_grpc_module(examples):
    page = examples.pages["examples.shop/index.html"]
    modules = {row.texts("th")[0]: row.texts("div") for row in page.all("tr")}
    assert modules["shop/order.proto"] == ["generated.shop.order_proto"]
    assert modules["shop/order_service.proto"] == [
        "generated.shop.order_service_proto",
        "generated.shop.order_service_grpc",
    ]


def test_each_class_of_a_service_shows_its_constants(examples):
    terms = examples.pages["examples.shop/Orders.html"].texts("dt")
    assert terms.count("SERVICE_NAME: str constant") == 4
    assert terms.count("METHODS: Mapping[str, RpcMethod] constant") == 4


def test_declared_in_leads_to_what_the_file_declares(tmp_path):
    write_tree(
        tmp_path / "protos",
        {
            "my files/a.proto": """// Copyright 2020 Someone.

            // About notes.
            syntax = "proto3";
            package a;
            import "google/protobuf/descriptor.proto";
            // A note.
            message Note { enum Kind { ZERO = 0; } }
            service Desk {}
            extend google.protobuf.FileOptions { int32 tag = 50000; }""",
            "b.proto": 'syntax = "proto3"; package a; message Elsewhere {}',
        },
    )
    site = Site(tmp_path, "protos")
    (link,) = site.pages["a/Note.html"].all("p", "source")[0].all("a")
    page = site.pages[site.follow("a/Note.html", link.attributes["href"])[0]]
    assert page.texts("h1") == ["my files/a.proto"]
    assert page.texts("div", "comment") == ["About notes."]
    assert page.texts("h2") == ["Python modules", "Services", "Messages", "Enums", "Extensions"]
    assert _rows(page) == [["Desk", ""], ["Note", "A note."], ["Note.Kind", ""], ["tag", ""]]
    assert site.faults() == []


def test_empty_packages_are_left_out(tmp_path):
    schemas = {
        "a.proto": "package a; message M {}",
        "b.proto": 'package b; import public "a.proto";',
    }
    site = site_of(tmp_path, schemas)
    assert site.pages["index.html"].texts("th") == ["a", "orbuilder.runtime"]
    assert not [path for path in site.files if path.startswith("b/")]
    nothing = site_of(tmp_path / "nothing", {"b.proto": "package b;"})
    assert "The schemas declare nothing." in nothing.pages["index.html"].texts("p")


def test_a_uses_page_has_summaries_and_declarations(tmp_path):
    body = """package a;
    // A note. It is short.
    message Note {}
    // A book. It is long.
    message Book {
      // The notes. In order.
      repeated Note notes = 1;
    }"""
    page = site_of(tmp_path, {"a.proto": body}).pages["a/Note-uses.html"]
    assert page.texts("div", "comment") == ["A note."]
    assert page.all("tr")[0].texts("p") == ["A book.", "The notes."]
    lines = [line for line in page.all("div", "use") if "notes" in line.texts("a")[0]]
    assert len(lines) > 10
    assert {line.texts("code")[1] for line in lines} == {"repeated Note notes = 1;"}


def test_imports_name_the_module_where_the_folder_lacks_the_name(tmp_path):
    schemas = {
        "x/a.proto": """package a; message Twin {} message Only {} enum sub { ZERO = 0; }
        service Api {} service Desk {}""",
        "x/b.proto": "package b; message Twin {} message ApiClient {}",
        "x/sub/c.proto": "package c;",
        "top.proto": "package top; enum Top { NONE = 0; }",
    }
    site = site_of(tmp_path, schemas)
    for path, module in {
        "a/Only": "generated.x",
        "a/Desk": "generated.x",
        "top/Top": "generated",
        "a/Twin": "generated.x.a_proto",
        "b/Twin": "generated.x.b_proto",
        "a/sub": "generated.x.a_proto",
        "a/Api": "generated.x.a_grpc",
        "b/ApiClient": "generated.x.b_proto",
    }.items():
        assert site.pages[f"{path}.html"].texts("pre", "import")[0].split()[1] == module, path


def _uses(page):
    """By package and heading, each class with the name of each of its members."""
    found = {}
    for section in page.all("section", "uses"):
        for heading, table in zip(section.texts("h3"), section.all("table"), strict=True):
            found[section.all("h2")[0].all("a")[0].text, heading] = {
                (owner, line.all("a")[0].text)
                for row in table.all("tr")
                for owner in row.texts("div")[0].split(", ")
                for line in row.all("div", "use")
            }
    return found


@pytest.mark.slow
def test_uses_of_an_enum(tensorflow):
    own = ("for_number", "value_of", "values", "internal_get_value_map")
    classes = ("DistributeOptionsOrBuilder", "DistributeOptions", "DistributeOptions.Builder")
    assert _uses(tensorflow.pages["tensorflow.data/AutoShardPolicy-uses.html"]) == {
        ("tensorflow.data", "Fields that hold it"): {("DistributeOptions", "auto_shard_policy")},
        ("tensorflow.data", "Methods that return it"): {
            *(("AutoShardPolicy", name) for name in own),
            *((owner, "get_auto_shard_policy") for owner in classes),
        },
        ("tensorflow.data", "Methods that take it"): {
            ("DistributeOptions", "DistributeOptions"),
            ("DistributeOptions", "replace"),
            ("DistributeOptions.Builder", "set_auto_shard_policy"),
        },
    }


def test_uses_of_a_message_are_grouped_by_package(tmp_path):
    site = site_of(
        tmp_path,
        {
            "a.proto": "package a; message Note {}",
            "b.proto": """package b;
            import "a.proto";
            import "google/protobuf/descriptor.proto";
            message Book { map<string, a.Note> notes = 1; }
            service Desk { rpc Read(Book) returns (stream a.Note); rpc No(Book) returns (Book); }
            extend google.protobuf.FileOptions { a.Note note = 50000; }""",
        },
    )
    page = site.pages["a/Note-uses.html"]
    uses = _uses(page)
    assert uses["b", "RPCs that use it"] == {("Desk", "read")}
    assert uses["b", "Extensions that hold it"] == {("b.proto", "note")}
    takers = {"Book", "replace", "edit_notes", "put_notes", "put_all_notes"}
    assert {name for _, name in uses["b", "Methods that take it"]} == takers
    assert "replace(*, notes: Mapping[str, Note]) -> Self" in page.texts("code")
    assert ("Book.Builder", "put_notes_builder_if_absent") in uses["b", "Methods that return it"]
    returning, building, taking, merging = page.by_id("in-a").texts("code")
    assert {"parse_from", "new_builder"} <= set(returning.split(", "))
    assert {"build", "build_partial"} <= set(building.split(", "))
    assert (taking, merging) == ("new_builder", "merge_from")
    extended = _uses(site.pages["google.protobuf/FileOptions-uses.html"])
    assert extended["b", "Extensions of it"] == {("b.proto", "note")}


def test_well_known_types_have_pages_only_where_they_are_reached(tmp_path):
    body = """import "google/protobuf/wrappers.proto"; import "google/protobuf/struct.proto";
    message M { google.protobuf.BoolValue on = 1; google.protobuf.Struct data = 2; }"""
    site = site_of(tmp_path, {"m.proto": body})
    pages = {p for p in site.pages if p.startswith("google.protobuf/") and "-" not in p}
    names = ("index", "BoolValue", "Struct", "Value", "ListValue", "NullValue")
    assert pages == {f"google.protobuf/{name}.html" for name in names}
    assert site.faults() == []


def test_conversions_of_a_well_known_type(examples, java_examples):
    page = examples.pages["google.protobuf/Timestamp.html"]
    assert page.texts("pre", "import")[0].startswith("from orbuilder.runtime.wkt import Timestamp")
    assert page.by_id("from_datetime").text.startswith(
        "from_datetime(moment: datetime) -> Timestamp"
    )
    assert page.by_id("EPOCH").text == "EPOCH: Timestamp constant"
    assert "fromDatetime" not in page.text
    java = java_examples.pages["google.protobuf/Timestamp.html"]
    assert {"fromDatetime", "toDatetime", "now", "getSeconds"} <= set(java.texts("b"))
    assert "from_datetime" not in java.text


def test_the_ways_to_edit(edits):
    site, _, spell = edits
    pages, job = site.pages, site.pages["a/Job.html"]
    assert job.by_id("replace").text.startswith("replace(\n    *,\n    size: int | None = ...,\n")
    for name, parameters in {
        "edit_parent": "function: Callable[[Job.Builder], object]",
        "edit_steps": "index: int, function: Callable[[Job.Builder], object]",
        "set_all_steps": "values: Iterable[JobOrBuilder]",
        "set_start": "value: TimestampOrBuilder | datetime",
        "put_limits": "key: str, value: DurationOrBuilder | timedelta",
        "set_data": "value: StructOrBuilder | Mapping[str, object]",
    }.items():
        assert job.by_id(spell(name)).text == f"{spell(name)}({parameters}) -> Self"

    timestamp = pages["google.protobuf/Timestamp.html"]
    assert {"__add__", *map(spell, ("from_millis", "is_valid"))} <= set(timestamp.texts("b"))
    assert timestamp.by_id("__sub__").text == "__sub__(other: Timestamp) -> Duration"
    assert timestamp.by_id("__sub__").texts("a") == ["Timestamp", "Duration"]
    assert {"__neg__", "__abs__"} <= set(pages["google.protobuf/Duration.html"].texts("b"))
    operations = ("union", "intersection", "subtract", "normalize", spell("is_valid_for"))
    assert set(operations) <= set(pages["google.protobuf/FieldMask.html"].texts("b"))


def test_java_naming_shows_java_names_alone_with_their_twins_words(java_examples):
    for name in ("MessageOrBuilder", "Message", "MessageBuilder", "Enum", "Extension"):
        page = java_examples.pages[f"orbuilder-runtime/{name}.html"]
        assert [name for name in page.texts("b") if "_" in name.strip("_")] == []
        assert all(page.texts("dd"))
    page = java_examples.pages["orbuilder-runtime/Message.html"]
    assert page.texts("pre", "import") == ["from orbuilder.runtime.java import Message"]
    assert {"toByteArray", "parseFrom", "hashCode"} <= set(page.texts("b"))
    assert any(text.startswith("Parse protobuf's text format") for text in page.texts("dd"))


def test_names_that_a_disk_would_confuse_get_pages_of_their_own(tmp_path):
    names = ["Url", "URL", "url", "Index", "index", "Con", "nul", "L" * 300, "L" * 301]
    body = " ".join(f"message {name} {{}}" for name in names)
    packages = ["shop", "Shop", "aux.v1", "index.html"]
    site = site_of(tmp_path, {f"{i}.proto": f"package {p}; {body}" for i, p in enumerate(packages)})

    assert site.faults() == []
    assert len({path.lower() for path in site.files}) == len(site.files)
    folders = {path.rpartition("/")[0] for path in site.files}
    assert len({folder.lower() for folder in folders}) == len(folders)
    steps = {step.lower() for path in site.files for step in path.split("/")}
    assert not {step.partition(".")[0] for step in steps} & {"con", "nul", "aux"}
    titles = {title for page in site.pages.values() for title in page.texts("title")}
    assert titles >= {f"{name} · {package}" for name in names for package in packages}


def test_a_type_keeps_its_address_whatever_the_order_of_declarations(tmp_path):
    def address(folder, body):
        site = site_of(tmp_path / folder, {"a.proto": body})
        return [path for path, page in site.pages.items() if page.texts("h1") == ["Url"]]

    first = address("one", "message Url {} message URL {}")
    assert first == address("two", "message URL {} message Url {}")
    assert len(first) == 1
