"""`from_table` gives a cell's value, or refuses it and names the column."""

import math
import random
import struct
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pandas
import polars
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from generated.gallery import Parcel, Tree
from generated.shop import Customer, Order
from orbuilder.arrow import from_table
from orbuilder.runtime import load_types
from orbuilder.runtime.wkt import Duration, Timestamp

PAIRS = pa.list_(pa.struct({"key": pa.utf8(), "value": pa.utf8()}))
MAP = pa.map_(pa.utf8(), pa.utf8())


def test_table_from_elsewhere():
    columns = {"id": ["a", None], "items": [[{"quantity": 2}], None], "voucher": [None, "v"]}
    expected = [Order(id="a", items=[Order.Item(quantity=2)]), Order(voucher="v")]
    for make in (pa.table, pa.record_batch, polars.DataFrame, pandas.DataFrame):
        assert from_table(make(columns), Order) == expected


def test_other_columns_are_skipped_if_asked():
    columns = {"colour": [1, 2], "customer": [{"age": 3}, None], "items": [[{"hue": 1}], []]}
    expected = [Order(customer=Customer(), items=[Order.Item()]), Order()]
    for make in (pa.table, pandas.DataFrame):
        assert from_table(make(columns), Order, ignore_unknown_fields=True) == expected
        assert from_table(make({"a": [1, 2]}), Order, ignore_unknown_fields=True) == [Order()] * 2


OBJECTS = polars.Series([b"text"], dtype=polars.Object)


@pytest.mark.parametrize("name", ["id", "<unknown>"])
@pytest.mark.parametrize(
    ("column", "kind"),
    [
        (OBJECTS, "Object"),
        (OBJECTS.reshape((-1, 1)), "Object"),
        (OBJECTS.ext.to(polars.Extension("x.y", polars.Object)), "Object"),
        (polars.Series([5], dtype=polars.UInt128), "UInt128"),
        (
            polars.Series([[{"n": 5}]], dtype=polars.List(polars.Struct({"n": polars.Int128}))),
            "Int128",
        ),
        (polars.Series([{"n": 5}], dtype=polars.Map(polars.String, polars.Int128)), "Int128"),
    ],
)
def test_what_polars_cannot_hand_to_arrow_is_refused(name, column, kind):
    with pytest.raises(ValueError, match=f"the column Order.{name} holds Polars' type {kind},"):
        from_table(polars.DataFrame({name: column}), Order)
    other = polars.DataFrame({"id": ["a"], "colour": column})
    with pytest.raises(ValueError, match=r"Order\.colour is no field"):
        from_table(other, Order)
    assert from_table(other, Order, ignore_unknown_fields=True) == [Order(id="a")]
    assert other.schema["colour"] == column.dtype


def test_time_unit_says_what_integers_count():
    table = pa.table({"created_at": [1_700_000_000, -1]})
    times = [order.created_at for order in from_table(table, Order, time_unit="ms")]
    assert times == [Timestamp(seconds=1_700_000), Timestamp(seconds=-1, nanos=999_000_000)]
    [tree] = from_table(pa.table({"lifetime": [-1500]}), Tree, time_unit="ms")
    assert tree.lifetime == Duration(seconds=-1, nanos=-500_000_000)


@pytest.mark.parametrize(
    ("cls", "name", "kind"), [(Order, "created_at", Timestamp), (Tree, "lifetime", Duration)]
)
def test_time_out_of_range(cls, name, kind):
    ends = [kind.MIN_VALUE.seconds, kind.MAX_VALUE.seconds]
    messages = from_table(pa.table({name: ends}), cls, time_unit="s")
    assert [getattr(message, name).seconds for message in messages] == ends
    for seconds in (ends[0] - 1, ends[1] + 1):
        with pytest.raises(ValueError, match=f"row 1: .*{name} has a time that is out of range"):
            from_table(pa.table({name: [None, seconds]}), cls, time_unit="s")


def test_what_lies_under_a_null_does_not_count():
    nulls = pa.array([True, False])
    customers = pa.StructArray.from_arrays([pa.array([b"\xff", b"a"])], ["name"], mask=nulls)
    tags = pa.ListArray.from_arrays([0, 1, 2], [None, "t"], mask=nulls)
    table = pa.table({"customer": customers, "tags": tags})
    assert from_table(table, Order) == [Order(), Order(customer=Customer(name="a"), tags=["t"])]


def test_list_view_whose_rows_overlap():
    rings = pa.ListViewArray.from_arrays([2, 0, 1], [1, 3, 2], [1, 2, 3])
    trees = from_table(pa.table({"rings": rings}), Tree)
    assert [list(tree.rings) for tree in trees] == [[3], [1, 2, 3], [2, 3]]


@pytest.mark.parametrize(
    ("cls", "name", "cells", "complaint"),
    [
        (Order, "colour", [1], "colour is no field"),
        (Order, "items", [[{"colour": 1}]], "items.colour is no field"),
        (Order, "tags", [["a", None]], "tags has a null"),
        (Order, "tags", ["a"], "tags is of type"),
        (Order, "labels", pa.array([[("a", None)]], MAP), "labels has a null"),
        (Order, "labels", pa.array([[(None, "a")]], PAIRS), "labels has a null"),
        (Order, "labels", pa.array([[("a", "1"), ("a", "2")]], PAIRS), "labels .* key twice"),
        (Order, "labels", [[b""]], "labels is of type"),
        (Order, "discount_percent", [2**31], "discount_percent has a number that is no int32"),
        (Order, "total_cents", [0.5], "total_cents has a number that is no int64"),
        (Order, "total_cents", [True], "total_cents is of type bool"),
        (Order, "id", [7], "id is of type int64"),
        (Order, "customer", [1], "customer is of type int64"),
        (Order, "customer", [b"\x0a\x05a"], "customer has bytes that are no"),
        (Order, "<unknown>", [b"\xfa\x07\x05a"], "<unknown> has bytes that are no"),
        (Order, "created_at", [1_700_000_000], "created_at has integers for times"),
        (Order, "created_at", [datetime(2020, 1, 1)], "created_at has times with no time zone"),
        (Order, "created_at", ["2020-01-01T00:00:00"], "created_at has text that is no time"),
        (Order, "status", ["0xFFFFFFFF"], "status has a value that examples.shop.Status lacks"),
        (Order, "status", ["LOST"], "status has a value that examples.shop.Status lacks"),
        (Tree, "alive", [0.5], "alive has a number that is neither 0 nor 1"),
        (Tree, "rough", [1e300], "rough has a number that a float cannot hold"),
        (Tree, "heights", [[1e-300]], "heights has a number that a float cannot hold"),
        (Tree, "exact", [2**53 + 1], "exact has a number that a double cannot hold"),
        (Tree, "lifetime", [pa.MonthDayNano([1, 0, 0])], "lifetime has an interval with months"),
        (Parcel, "grade", [99], "grade has a value that examples.gallery.Grade lacks"),
        (Parcel, "checks", [["99"]], "checks has a value that"),
        (Parcel, "[examples.gallery.wrapping]", [0], r"\[examples.gallery.wrapping\] has a value"),
    ],
)
def test_cell_that_does_not_fit(cls, name, cells, complaint):
    with pytest.raises(ValueError, match=f"row 0: the column {cls.__name__}.{complaint}"):
        from_table(pa.table({name: cells}), cls)


def test_columns_that_clash():
    with pytest.raises(ValueError, match=r"two fields of the oneof Order\.payment"):
        from_table(pa.table({"voucher": ["v"], "points": [1]}), Order)
    with pytest.raises(ValueError, match=r"Order\.id is there twice"):
        from_table(pa.table([["a"], ["b"]], ["id", "id"]), Order)


@pytest.mark.parametrize(
    "columns",
    [
        {"created_at": [datetime(2020, 1, 1, tzinfo=UTC), datetime(2020, 1, 1)]},
        {"signature": [b"a", "b"]},
        {"tags": [["a"], "bc"]},
        {"customer": [Customer()]},
        {"total_cents": [2**70]},
    ],
)
def test_python_objects_that_do_not_fit(columns):
    with pytest.raises(ValueError, match=f"the column Order.{next(iter(columns))} "):
        from_table(pandas.DataFrame(columns, dtype=object), Order)


def test_error_gives_the_first_bad_row_and_quotes_no_cell(extras):
    pins = [[1]] * 9000 + [[77_777_777_777], [1]]
    with pytest.raises(ValueError, match=r"row 9000: the column Login\.pins") as caught:
        from_table(pa.table({"pins": pins}), extras.Login)
    assert "777" not in str(caught.value)
    assert caught.value.__cause__ is None and caught.value.__suppress_context__


EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
INTEGERS = [0, 1, 2, 3, -1, 99, 2**24 + 1, 2**31, -(2**31), 2**53 + 1, 2**63 - 1, 2**64 - 1]
FLOATS = [0.0, 1.0, -3.0, 0.5, 0.1, 2.0**31, 2.0**63, 1e300, 1e-300, math.inf, math.nan]
TEXTS = ["", "é", "1", "true", "SPRING", "2020-01-01", "2020-01-01T00:00:00+01:00"]
TIMES = [EPOCH, EPOCH - timedelta(microseconds=1), datetime(2200, 1, 1, 1, tzinfo=UTC)]
SPANS = [timedelta(0), timedelta(microseconds=-1), timedelta(days=9999, seconds=1)]
SOURCES = [
    *((kind, INTEGERS) for kind in (pa.int8(), pa.int32(), pa.int64(), pa.uint32(), pa.uint64())),
    *((kind, FLOATS) for kind in (pa.float16(), pa.float32(), pa.float64())),
    (pa.decimal128(38, 2), [Decimal("0.1"), *map(Decimal, INTEGERS)]),
    (pa.bool_(), [False, True]),
    *((kind, TEXTS) for kind in (pa.utf8(), pa.large_utf8(), pa.string_view())),
    *((kind, [b"", b"a", b"\xff"]) for kind in (pa.binary(), pa.binary_view(), pa.binary(1))),
    *((pa.timestamp(*x), TIMES) for x in (("s", "UTC"), ("us", "+02:00"), ("ns", "UTC"), ("us",))),
    *((pa.duration(unit), SPANS) for unit in ("ms", "us", "ns")),
    (pa.month_day_nano_interval(), [(0, 1, -1000), (0, 0, -1000), (1, 0, 0)]),
    (pa.date32(), [date(2020, 1, 1)]),
]
SINGULAR = ["small", "large", "small_count", "large_count", "rough", "exact", "alive", "name"]
TARGETS = [
    *((Tree, name) for name in (*SINGULAR, "seed", "season", "lifetime")),
    *((Tree, name) for name in ("rings", "heights", "flags", "words", "seasons")),
    (Order, "created_at"),
]


def random_column(rng, kind, values, is_list):
    """Three cells in a random encoding, as a slice of a longer array, and their Python values."""
    value = rng.choice(values)
    try:
        array = pa.array([value if rng.random() < 0.7 else values[0] for _ in range(8)], kind)
        cells = array.to_pylist()
        array = rng.choice([pa.array, pc.dictionary_encode, pc.run_end_encode])(array)
    except (pa.ArrowException, OverflowError):  # Arrow has no such array
        return random_column(rng, kind, values, is_list)
    if is_list:
        starts, ends, sizes = [0, 2, 4, 6], [0, 2, 4, 6, 8], [2] * 4
        cells, array = (
            [cells[start : start + 2] for start in starts],
            rng.choice(
                [
                    pa.ListArray.from_arrays(ends, array),
                    pa.LargeListArray.from_arrays(ends, array),
                    pa.ListViewArray.from_arrays(starts, sizes, array),
                    pa.LargeListViewArray.from_arrays(starts, sizes, array),
                    pa.FixedSizeListArray.from_arrays(array, 2),
                ]
            ),
        )
    return array[1:4], cells[1:4]


def is_same(field, found, cell):
    """Whether a value of a `_pb2` message is what the cell held."""
    if field.message_type and field.message_type.name == "Timestamp":
        return found.ToDatetime(UTC) == (
            datetime.fromisoformat(cell) if isinstance(cell, str) else cell
        )
    if field.message_type:
        if isinstance(cell, pa.MonthDayNano) and not cell.months:
            cell = timedelta(days=cell.days, microseconds=cell.nanoseconds / 1000)
        return found.ToTimedelta() == cell
    if field.enum_type and isinstance(cell, str):
        return found == (
            int(cell) if cell.isdigit() else field.enum_type.values_by_name[cell].number
        )
    if isinstance(found, str) and isinstance(cell, bytes):
        return found.encode() == cell
    if isinstance(found, float) and isinstance(cell, float | Decimal):
        code = "f" if field.type == field.TYPE_FLOAT else "d"
        return struct.pack(code, found) == struct.pack(code, cell) and bool(found) == bool(cell)
    return found == cell and (isinstance(found, bool) or not isinstance(cell, bool))


@pytest.mark.parametrize(("cls", "name"), TARGETS, ids=[name for _, name in TARGETS])
def test_any_column_gives_its_values_or_is_refused(cls, name):
    rng, field = random.Random(name), cls.get_descriptor().fields_by_name[name]
    taken = refused = 0
    for kind, values in SOURCES * 6:
        array, cells = random_column(rng, kind, values, field.is_repeated)
        try:
            messages = from_table(pa.table({name: array}), cls)
        except ValueError as error:
            assert f"the column {cls.__name__}.{name} " in str(error), (array.type, cells)
            refused += 1
            continue
        taken += 1
        for message, cell in zip(messages, cells, strict=True):
            found = getattr(message.to_pb2(), name)
            pairs = zip(found, cell, strict=True) if field.is_repeated else [(found, cell)]
            assert all(is_same(field, *pair) for pair in pairs), (array.type, cell, found)
    assert taken > 10 and refused > 10


CLOSED = """
file { name: "closed.proto"
  enum_type { name: "E" value { name: "A" number: 0 } value { name: "B" number: 1 } }
  message_type { name: "M" oneof_decl { name: "choice" }
    field { name: "e" number: 1 type: TYPE_ENUM type_name: ".E" oneof_index: 0 }
    field { name: "s" number: 2 type: TYPE_STRING oneof_index: 0 }
    field { name: "m" number: 3 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".M.MEntry" }
    field { name: "inner" number: 4 type: TYPE_MESSAGE type_name: ".M" }
    nested_type { name: "MEntry" options { map_entry: true }
      field { name: "key" number: 1 type: TYPE_STRING }
      field { name: "value" number: 2 type: TYPE_ENUM type_name: ".E" } } } }
"""


@pytest.mark.parametrize(
    ("row", "data"),
    [
        ({"e": 7, "s": "a"}, "0807 120161"),
        ({"inner": {"e": "7"}}, "2202 0807"),
        ({"m": [{"key": "k", "value": n} for n in (1, 7)]}, "1a050a016b1001 1a050a016b1007"),
    ],
)
def test_number_that_a_closed_enum_lacks_is_kept_on_request(row, data):
    """It sets nothing, so it clashes with no other field of a oneof or entry of a map."""
    cls = load_types(text_format.Parse(CLOSED, FileDescriptorSet()).SerializeToString())["M"]
    table = pa.Table.from_pylist([row])
    with pytest.raises(ValueError, match="has a value that E lacks"):
        from_table(table, cls)
    expected = cls.parse_from(bytes.fromhex(data))
    assert from_table(table, cls, ignore_unknown_fields=True) == [expected]


def test_name_that_an_enum_lacks_is_never_dropped():
    with pytest.raises(ValueError, match=r"Parcel\.grade has a value that"):
        from_table(pa.table({"id": ["p"], "grade": ["FAIR"]}), Parcel, ignore_unknown_fields=True)
