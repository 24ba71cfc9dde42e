"""Messages to Arrow tables, and back by way of Parquet, Polars, pandas and DuckDB."""

import math
import random
from datetime import UTC, datetime
from importlib import import_module

import duckdb
import pandas
import pyarrow as pa
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from generated import gallery
from generated.gallery import Grade, Leaf, Parcel, Season, Stamp, Tree
from generated.shop import Card, Customer, Order, Status
from orbuilder.arrow import _mirror, _writing, from_table, to_table
from orbuilder.runtime import UninitializedMessageError, load_types
from orbuilder.runtime.wkt import DoubleValue, Duration, Empty, Struct, Timestamp, Value
from tests.integrations.roads import ROADS, through_parquet
from tests.rpc.peers import importable
from tests.support.descriptors import write_tree
from tests.support.packages import generate
from tests.support.random_messages import fill

NEWER = b"\xf8\x07\x01"  # field 127, which no schema here has


def random_raws(cls, count, is_coarse=False):
    """With `is_coarse`, they have no `Duration`, whose nanoseconds DuckDB would cut."""
    fields = cls.get_descriptor().fields
    cut = [f for f in fields if is_coarse and f.message_type and f.message_type.name == "Duration"]
    rng, names = random.Random(3), [field.name for field in fields if field not in cut]
    raw_class = cls._orb_raw_class
    return [fill(raw_class(), rng, only=rng.sample(names, len(names) // 2)) for _ in range(count)]


def random_messages(cls, count, is_coarse=False):
    return [cls.from_pb2(raw) for raw in random_raws(cls, count, is_coarse)]


def add_unknown_fields(raw, rng):
    """At any depth, but not in the types that Arrow has its own form for."""
    if raw.DESCRIPTOR.file.package == "google.protobuf":
        return raw
    for field, value in raw.ListFields():
        items = value.values() if hasattr(value, "values") else value
        for item in items if field.is_repeated else [value]:
            if hasattr(item, "ListFields"):
                add_unknown_fields(item, rng)
    if rng.random() < 0.4:
        # A varint, a group, the mirror's own number for unknown fields, and a wrong wire type.
        records = [b"\xf8\xff\x07\x01", b"\xfb\xff\x07\x08\x01\xfc\xff\x07"]
        records += [b"\xfa\xff\xff\xff\x0f\x01x", b"\x0b\x0c"]
        raw.MergeFromString(b"".join(rng.sample(records, rng.randint(1, 2))))
    return raw


@pytest.mark.parametrize("road", ROADS)
def test_every_kind_of_field(all_kinds, road):
    messages = random_messages(all_kinds, 30, is_coarse=road == "duckdb")
    assert from_table(ROADS[road](to_table(messages, all_kinds)), all_kinds) == messages


@pytest.mark.parametrize("road", ["parquet", "polars"])
def test_every_kind_of_field_with_every_option(all_kinds, road):
    rng = random.Random(5)
    raws = random_raws(all_kinds, 12)
    messages = [all_kinds.from_pb2(add_unknown_fields(raw, rng)) for raw in raws]
    table = to_table(messages, all_kinds, enums="name", depth=1)
    assert from_table(ROADS[road](table), all_kinds) == messages


@pytest.mark.parametrize("road", ROADS)
def test_well_known_types(extras, road):
    messages = random_messages(extras.Known, 30, is_coarse=road == "duckdb")
    assert from_table(ROADS[road](to_table(messages, extras.Known)), extras.Known) == messages


@pytest.mark.slow
def test_200_000_messages_through_parquet():
    some = random_messages(Order, 50)
    orders = [some[i % 50].replace(total_cents=2**62 + i) for i in range(200_000)]
    assert from_table(through_parquet(to_table(iter(orders), Order)), Order) == orders


def test_columns_have_the_types_of_their_fields():
    order = Order(total_cents=2**63 - 1, status=Status.OPEN, created_at=Timestamp(seconds=60))
    table = through_parquet(to_table([order.to_builder()], Order))
    assert table.column_names == [field.name for field in Order.get_descriptor().fields]
    assert table.schema.field("total_cents").type == pa.int64()
    [row] = table.to_pylist()
    assert (row["total_cents"], row["status"], row["id"], row["tags"]) == (2**63 - 1, 1, "", [])
    assert row["discount_percent"] is None and row["customer"] is None
    assert row["created_at"] == datetime(1970, 1, 1, 0, 1, tzinfo=UTC)
    assert to_table([], Order).schema == to_table([order], Order).schema
    assert from_table(to_table([], Order), Order) == []


def test_equal_messages_give_equal_rows():
    keys = [f"key {number}" for number in range(30)]
    for tail in (b"", NEWER):
        orders = [Order(labels=dict.fromkeys(each, "")) for each in (keys, keys[::-1])]
        orders = [Order.parse_from(order.to_bytes() + tail) for order in orders]
        first, second = to_table(orders, Order).to_pylist()
        assert first == second


def test_extensions_and_groups_are_columns():
    parcel = (
        Parcel(id="p", route=Parcel.Route(stops=2))
        .to_builder()
        .set_extension(gallery.insured_cents, 7)
        .set_extension(gallery.transit, [Stamp(office="Oslo")])
        .set_extension(gallery.wrapping, Grade.POOR)
        .build()
    )
    table = through_parquet(to_table([parcel], Parcel, enums="name"))
    [row] = table.to_pylist()
    assert row["route"] == {"stops": 2}
    assert row["[examples.gallery.insured_cents]"] == 7
    assert row["[examples.gallery.transit]"] == [{"office": "Oslo"}]
    assert row["[examples.gallery.wrapping]"] == "POOR"
    assert row["[examples.gallery.customs]"] is None
    assert "<unknown>" not in row
    assert from_table(table, Parcel) == [parcel]


def test_extension_in_any_kind_of_package(extras):
    crew = extras.Crew.from_text('[integrations.captain] { full_name: "a" }')
    table = to_table([crew], extras.Crew)
    assert table["[integrations.captain]"].to_pylist() == [{"full_name": "a"}]
    assert from_table(table, extras.Crew) == [crew]


NEWER_ORDER = Order(
    customer=Customer.parse_from(NEWER),
    items=[Order.Item(sku="a"), Order.Item.parse_from(NEWER)],
    returns={1: Order.Item.parse_from(NEWER)},
)


def test_unknown_fields_stay_with_their_message():
    table = to_table([Order(), NEWER_ORDER], Order)
    row = table.to_pylist()[1]
    assert row["<unknown>"] is None and row["customer"]["<unknown>"] == NEWER
    assert [item["<unknown>"] for item in row["items"]] == [None, NEWER]
    assert from_table(table, Order) == [Order(), NEWER_ORDER]
    items = table["items"].combine_chunks().flatten()
    assert from_table(pa.Table.from_struct_array(items), Order.Item) == list(NEWER_ORDER.items)


def test_unknown_fields_in_a_later_batch(monkeypatch):
    monkeypatch.setattr(_writing, "BATCH_ROWS", 2)
    orders = [*random_messages(Order, 3), NEWER_ORDER, Order()]
    table = to_table(iter(orders), Order)
    assert table.schema == to_table([], Order, unknown="keep").schema
    assert from_table(through_parquet(table), Order) == orders


def test_keep_and_drop_give_fixed_schemas():
    kept = to_table([Order()], Order, unknown="keep")
    assert kept["<unknown>"].to_pylist() == [None]
    assert kept.schema == to_table([NEWER_ORDER], Order, unknown="keep").schema
    dropped = to_table([NEWER_ORDER], Order, unknown="drop")
    assert dropped.schema == to_table([], Order).schema
    items = [Order.Item(sku="a"), Order.Item()]
    expected = Order(customer=Customer(), items=items, returns={1: Order.Item()})
    assert from_table(dropped, Order) == [expected]


def test_drop_reaches_into_columns_of_bytes():
    newer, older = Tree.parse_from(NEWER), Tree()
    for _ in range(90):
        newer, older = Tree(graft=newer), Tree(graft=older)
    assert from_table(to_table([newer], Tree, unknown="drop"), Tree) == [older]
    assert from_table(to_table([newer], Tree), Tree) == [newer]


def test_number_that_a_closed_enum_lacks_is_an_unknown_field():
    parcel = Parcel.parse_from(b"\x0a\x01p\x20\x63\x48\x02\x48\x63")
    table = to_table([parcel], Parcel)
    [row] = table.to_pylist()
    assert (row["grade"], row["checks"], row["<unknown>"]) == (None, [2], b"\x20\x63\x48\x63")
    assert from_table(table, Parcel) == [parcel]


def test_map_entry_from_a_newer_schema_is_an_unknown_field():
    order = Order.parse_from(b"\x52\x02\x18\x01")  # an entry of `returns`, with only a field 3
    assert from_table(to_table([order], Order), Order) == [order]


def test_newer_schema_reads_the_unknown_fields_and_columns_win():
    stored = Customer(name="old", fax="1").to_bytes()
    table = pa.table({"name": ["new"], "<unknown>": [stored]})
    assert from_table(table, Customer) == [Customer(name="new", fax="1")]


def test_enums_by_name():
    tree = Tree(season=Season.FALL, seasons=[Season.MONSOON], harvests={1: Season.SPRING})
    trees = [tree, Tree.new_builder().set_season_value(77).build()]
    table = to_table(trees, Tree, enums="name")
    assert table["season"].to_pylist() == ["AUTUMN", "77"]
    assert table["bloom"].to_pylist() == [None, None]
    assert table["seasons"].to_pylist() == [["MONSOON"], []]
    assert table["harvests"].to_pylist() == [[(1, "SPRING")], []]
    assert from_table(table, Tree) == trees


def test_recursive_field_is_a_column_of_bytes(extras):
    inner = extras.Login(user="b", others=[extras.Login(user="c")])
    table = to_table([extras.Login(others=[inner])], extras.Login)
    assert table["others"].to_pylist() == [[bytes(inner)]]


def test_depth_spells_recursion_out():
    last = Tree(name="d")
    tree = Tree(graft=Tree(name="b", named={"k": Tree(name="c", top=last)}))
    table = through_parquet(to_table([tree], Tree, depth=2))
    [(_, second)] = table.to_pylist()[0]["graft"]["named"]
    assert (second["name"], second["top"]) == ("c", last.to_bytes())
    assert from_table(table, Tree) == [tree]


def test_each_recursive_type_has_its_own_depth():
    tree = Tree(graft=Tree(notes=Struct.from_python({"k": "v"})))
    [row] = to_table([tree], Tree, depth=1).to_pylist()
    [(key, value)] = row["graft"]["notes"]["fields"]
    assert (key, value["string_value"]) == ("k", "v")


def test_too_many_columns_are_refused():
    with pytest.raises(ValueError, match=r"more than 100,000 columns\. Pass a lower depth"):
        to_table([], Tree, depth=12)


def test_too_deep_a_layout_is_refused(extras):
    with pytest.raises(ValueError, match="more than 60 deep"):
        to_table([], extras.Endless, depth=10**6)
    assert through_parquet(to_table([], extras.Endless, depth=59)).num_rows == 0


def test_negative_zero_keeps_its_sign():
    messages = [DoubleValue(value=-0.0), DoubleValue()]
    assert from_table(to_table(messages, DoubleValue), DoubleValue) == messages


def test_far_times_need_a_coarser_unit():
    orders = [Order(), Order(created_at=Timestamp(seconds=253_402_300_799))]
    with pytest.raises(ValueError, match=r"message 1, .*created_at\.seconds: 253402300799 !="):
        to_table(orders, Order)
    table = through_parquet(to_table(orders, Order, time_unit="us"))
    assert from_table(table, Order, time_unit="us") == from_table(table, Order) == orders
    with pytest.raises(ValueError, match=r"created_at\.nanos: 1 != 0"):
        to_table([Order(created_at=Timestamp(nanos=1))], Order, time_unit="us")
    with pytest.raises(ValueError, match=r"message 2: .*created_at has a time that is out of"):
        to_table([*orders, Order(created_at=Timestamp(seconds=2**40))], Order, time_unit="us")


def test_what_a_table_cannot_hold_is_refused(extras):
    for message, complaint in (
        (Order(created_at=Timestamp.parse_from(NEWER)), "message 1, .*created_at"),
        (extras.Login.parse_from(b"\x0a\x01\xff"), "message 1: .*invalid UTF-8"),
        (Empty(), "has no field that can be a column"),
    ):
        with pytest.raises(ValueError, match=complaint):
            to_table([type(message)(), message, type(message)()], type(message))
    with pytest.raises(TypeError, match="expected Order, got Card"):
        to_table([Card()], Order)


@pytest.mark.parametrize(
    "option", [{"enums": "names"}, {"unknown": True}, {"time_unit": "m"}, {"depth": -1}]
)
def test_wrong_option(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))}: expected"):
        to_table([], Order, **option)


def test_missing_required_field():
    with pytest.raises(ValueError, match=r"row 1: .*required fields: id") as caught:
        from_table(pa.table({"id": ["a", None]}), Parcel)
    assert isinstance(caught.value, UninitializedMessageError)


def test_both_ways_batch_by_bytes(monkeypatch):
    sizes, reader_of = [], _mirror._reader_of

    class Measuring:
        def __init__(self, handler):
            self.handler = handler

        def record_batch_to_array(self, batch):
            sizes.append(batch.nbytes)
            return self.handler.record_batch_to_array(batch)

    for module in (_mirror, _writing):
        monkeypatch.setattr(module, "BATCH_BYTES", 10_000)
    orders = [order.replace(id="x" * 3000) for order in random_messages(Order, 40)]
    table = to_table(orders, Order)
    assert max(map(len, table.to_batches())) == 4
    monkeypatch.setattr(
        _mirror, "_reader_of", lambda row: (Measuring(reader_of(row)[0]), reader_of(row)[1])
    )
    assert from_table(table.combine_chunks(), Order) == orders
    assert len(sizes) >= 12 and max(sizes) <= 10_000


def test_pandas_frame_of_python_objects():
    """Plain `to_pandas()` gives dicts, NumPy arrays, lists of pairs, and floats for integers."""
    trees = [
        Tree(
            large_count=2**64 - 1,
            exact=math.nan,
            age=3,
            leaf=Leaf(size=1),
            graft=Tree(large_count=2**64 - 1, lifetime=Duration(seconds=-1, nanos=-5000)),
            heights=[math.nan, 0.1],
            counts={"a": 1},
            named={"b": Tree(words=["c"])},
            lifetime=Duration(seconds=1),
        ),
        Tree(graft=Tree(), last_leaf=Leaf()),
        Tree(graft=Tree.parse_from(NEWER)),
    ]
    frame = to_table(trees, Tree, time_unit="us", depth=1).to_pandas()
    assert from_table(frame, Tree) == trees
    assert from_table(frame.iloc[[2, 0, 1]].set_index("name"), Tree) == [trees[2], *trees[:2]]
    filtered = pa.Table.from_pandas(frame[["age"]].iloc[[2, 0, 1]])
    assert from_table(filtered, Tree) == [Tree(), Tree(age=3), Tree()]


def test_pandas_tells_nan_from_null_below_a_column(extras):
    values = [Value(number_value=math.nan), Value(bool_value=True), Value(number_value=1)]
    answers = [extras.Answer(anything=value) for value in values] + [extras.Answer()]
    assert from_table(to_table(answers, extras.Answer).to_pandas(), extras.Answer) == answers
    for kind in (object, float):
        frame = pandas.DataFrame({"real": [math.nan, 0.5]}, dtype=kind)
        expected = [extras.Known(), extras.Known(real=DoubleValue(value=0.5))]
        assert from_table(frame, extras.Known) == expected


def test_pandas_keeps_nan_in_a_list_of_wrappers():
    files = FileDescriptorSet()
    DoubleValue.get_descriptor().file.CopyToProto(files.file.add())
    file = files.file.add(name="series.proto", dependency=[files.file[0].name])
    file.message_type.add(name="Series").field.add(
        name="points", number=1, label="LABEL_REPEATED", type_name=".google.protobuf.DoubleValue"
    )
    cls = load_types(files.SerializeToString())["Series"]
    series = [cls.from_text("points { value: nan } points {}"), cls()]
    assert from_table(to_table(series, cls).to_pandas(), cls) == series


def test_infinite_time_from_duckdb_is_refused():
    with duckdb.connect() as connection, pytest.raises(ValueError, match="out of range"):
        from_table(connection.sql("select 'infinity'::timestamptz as created_at"), Order)


def test_integers_that_pandas_rounded_are_refused():
    frame = to_table([Order(), Order(points=2**60 + 1)], Order).to_pandas()
    with pytest.raises(ValueError, match=r"row 1: the column Order\.points .*ArrowDtype"):
        from_table(frame, Order)


def test_what_duckdb_gives_back():
    query = """
        select 1.5 as exact, sum(7) as large, map {'a': 1} as counts, null as leaf, [] as words,
            'SPRING'::enum('SPRING', 'FALL') as season, interval '1 day -0.5 seconds' as lifetime
    """
    expected = Tree(
        exact=1.5,
        large=7,
        counts={"a": 1},
        season=Season.SPRING,
        lifetime=Duration(seconds=86_399, nanos=500_000_000),
    )
    with duckdb.connect() as connection:
        assert from_table(connection.sql(query), Tree) == [expected]
        assert from_table(connection.sql(query).df(), Tree) == [expected]


def test_extension_from_another_package(tmp_path):
    schemas = {
        "base/base.proto": 'syntax = "proto2"; message Box { optional int32 a = 1; extensions 9; }',
        "more/more.proto": 'syntax = "proto2"; import "base/base.proto"; '
        "extend Box { optional string label = 9; }",
    }
    write_tree(tmp_path / "protos", schemas)
    root = f"-I{tmp_path / 'protos'}"
    generate(tmp_path / "protos" / "base", tmp_path / "table_base", root)
    generate(
        tmp_path / "protos" / "more", tmp_path / "table_more", root, "--extern=base=table_base"
    )
    with importable(tmp_path):
        cls = import_module("table_base.base").Box
        box = cls.parse_from(b"\x4a\x01x")
        assert to_table([box], cls)["<unknown>"].to_pylist() == [b"\x4a\x01x"]
        assert box.get_extension(import_module("table_more.more").label) == "x"
    for unknown in ("auto", "drop"):
        table = to_table([box], cls, unknown=unknown)
        assert table.to_pylist() == [{"a": None, "[label]": "x"}]
        assert from_table(table, cls) == [box]


def test_classes_from_load_types():
    files = FileDescriptorSet()
    message = files.file.add(name="tag.proto").message_type.add(name="Tag")
    message.field.add(name="id", number=1, type="TYPE_STRING")
    cls = load_types(files.SerializeToString())["Tag"]
    assert from_table(to_table([cls(id="a")], cls), cls) == [cls(id="a")]
