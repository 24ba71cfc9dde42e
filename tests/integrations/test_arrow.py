"""Messages through Arrow, Parquet and Polars."""

import io
import random
from datetime import UTC, datetime

import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from generated.shop import Card, Customer, Order, Status
from orbuilder.arrow import from_table, to_table
from orbuilder.runtime.wkt import DoubleValue, Empty, Timestamp
from tests.support.random_messages import fill


def through_parquet(table):
    pq.write_table(table, file := io.BytesIO())
    return pq.read_table(file)


ROADS = {
    "arrow": lambda table: table,
    "parquet": through_parquet,
    "polars": polars.from_arrow,
    "slices": lambda table: pa.concat_tables([table.slice(0, 3), table.slice(3)]),
}


def random_messages(cls, count):
    """With no groups, at the top: further down they are in a column of bytes."""
    fields = cls.get_descriptor().fields
    names, rng = [f.name for f in fields if f.type != f.TYPE_GROUP], random.Random(3)
    raws = (
        fill(cls._orb_raw_class(), rng, only=rng.sample(names, len(names) // 2))
        for _ in range(count)
    )
    return [cls.from_pb2(raw) for raw in raws]


@pytest.mark.parametrize("road", ROADS)
def test_every_kind_of_field(all_kinds, road):
    messages = random_messages(all_kinds, 30)
    assert from_table(ROADS[road](to_table(messages, all_kinds)), all_kinds) == messages


@pytest.mark.parametrize("road", ROADS)
def test_well_known_types(extras, road):
    messages = random_messages(extras.Known, 30)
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


def test_recursive_field_is_a_column_of_bytes(extras):
    inner = extras.Login(user="b", others=[extras.Login(user="c")])
    table = to_table([extras.Login(others=[inner])], extras.Login)
    assert table["others"].to_pylist() == [[bytes(inner)]]


def test_negative_zero_keeps_its_sign():
    messages = [DoubleValue(value=-0.0), DoubleValue()]
    assert from_table(to_table(messages, DoubleValue), DoubleValue) == messages


def test_far_times_need_a_coarser_unit():
    orders = [Order(), Order(created_at=Timestamp(seconds=253_402_300_799))]
    with pytest.raises(ValueError, match=r"message 1, .*created_at\.seconds: 253402300799 !="):
        to_table(orders, Order)
    table = through_parquet(to_table(orders, Order, time_unit="us"))
    assert from_table(table, Order, time_unit="us") == orders
    with pytest.raises(ValueError, match="does not fit Order"):
        from_table(table, Order)
    with pytest.raises(ValueError, match=r"created_at\.nanos: 1 != 0"):
        to_table([Order(created_at=Timestamp(nanos=1))], Order, time_unit="us")


def test_what_a_table_cannot_hold_is_refused(extras):
    for message, complaint in (
        (Order(customer=Customer.parse_from(b"\xf8\x07\x01")), r"customer\.<unknown fields>"),
        (extras.Crew.from_text('[integrations.captain] { full_name: "a" }'), "captain"),
        (extras.Readings.from_text("Unit {}"), r"unit: \{\} != \(absent\)"),
        (extras.Login.parse_from(b"\x0a\x01\xff"), "invalid UTF-8"),
        (Empty(), "has no field that can be a column"),
    ):
        with pytest.raises(ValueError, match=complaint):
            to_table([message], type(message))
    with pytest.raises(TypeError, match="expected Order, got Card"):
        to_table([Card()], Order)


def test_table_from_elsewhere():
    columns = {"id": ["a", None], "items": [[{"quantity": 2}], None], "voucher": [None, "v"]}
    expected = [Order(id="a", items=[Order.Item(quantity=2)]), Order(voucher="v")]
    for make in (pa.table, pa.record_batch, polars.DataFrame):
        assert from_table(make(columns), Order) == expected


@pytest.mark.parametrize(
    ("columns", "complaint"),
    [
        ({"colour": [1]}, "Order.colour is no field"),
        ({"items": [[{"colour": 1}]]}, "Order.items.colour is no field"),
        ({"tags": [["a", None]]}, "Order.tags has a null"),
        ({"labels": pa.array([[("a", None)]], pa.map_(pa.utf8(), pa.utf8()))}, "has a null"),
        ({"voucher": ["v"], "points": [1]}, "two fields of the oneof Order.payment"),
        ({"discount_percent": [2**31]}, "does not fit Order"),
        ({"total_cents": [0.5]}, "does not fit Order"),
        ({"customer": [1]}, "does not fit Order"),
    ],
)
def test_table_that_does_not_fit(columns, complaint):
    with pytest.raises(ValueError, match=complaint):
        from_table(pa.table(columns), Order)
