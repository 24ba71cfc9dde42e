"""`to_python` and `from_python`."""

import random
from datetime import UTC, datetime, timedelta

import numpy
import pytest

from generated.gallery import Grade, Leaf, Parcel, Season, Tree
from generated.shop import Order
from orbuilder.runtime import UninitializedMessageError, from_python, to_python
from orbuilder.runtime.wkt import Duration, Struct, Timestamp, Value
from tests.support.random_messages import fill
from tests.support.samples import full_parcel, full_tree, record


def test_values_are_native(view):
    data = to_python(view(full_tree()))
    assert list(data) == [field.name for field in Tree.get_descriptor().fields]
    assert (data["large_count"], data["seed"], data["age"]) == (2**63, b"\x00\xff", 0)
    assert data["season"] is Season.MONSOON and data["harvests"] == {1999: Season.AUTUMN}
    assert data["leaf"] == {"size": 1, "note": "green"}
    assert (data["lifetime"], data["notes"]) == (timedelta(seconds=5), {"k": [1.0]})


def test_unset_fields():
    first, second = to_python(Tree()), to_python(Tree())
    assert [
        first[key] for key in ("small", "season", "age", "leaf", "width", "rings", "counts")
    ] == [*(0, Season.WINTER, None, None, None, [], {})]
    assert first["rings"] is not second["rings"]


def test_an_unknown_enum_number_is_an_int():
    tree = Tree.parse_from(record(Tree.SEASON_FIELD_NUMBER, 77))
    assert to_python(tree)["season"] == 77
    assert from_python(Tree, to_python(tree)) == tree


def test_times_are_aware():
    moment = datetime(2024, 5, 17, 8, 30, tzinfo=UTC)
    order = from_python(Order, {"created_at": moment})
    assert order.created_at == Timestamp.from_datetime(moment)
    assert to_python(order)["created_at"] == moment


def test_extensions_survive():
    data = to_python(full_parcel())
    assert data["[examples.gallery.wrapping]"] is Grade.POOR
    assert from_python(Parcel, data) == full_parcel()


@pytest.mark.parametrize("seed", range(30))
def test_round_trip(seed):
    raw = fill(Tree().to_pb2(), random.Random(seed), depth=1)
    data = to_python(Tree.from_pb2(raw))
    assert to_python(from_python(Tree, data)) == data


def test_messages_names_and_numpy_are_taken():
    data = {
        "leaf": Leaf(size=1),
        "branches": (Tree.new_builder().set_small(2), {"season": "FALL"}),
        "small": numpy.int16(3),
        "alive": numpy.True_,
        "heights": numpy.array([0.5]),
    }
    branches = [Tree(small=2), Tree(season=Season.FALL)]
    expected = Tree(leaf=Leaf(size=1), branches=branches, small=3, alive=True, heights=[0.5])
    assert from_python(Tree, data) == expected


@pytest.mark.parametrize(
    ("data", "error", "text"),
    [
        ({"leaf": {"size": "1"}}, TypeError, "leaf.size: expected int, got str"),
        ({"branches": [{}, {"small": 2**31}]}, ValueError, "branches[1].small: 2147483648 is out"),
        ({"counts": {"a": None}}, TypeError, 'counts["a"]: expected int, got None'),
        ({"words": "abc"}, TypeError, "words: expected a collection"),
        ({"season": "NEVER"}, ValueError, "season: the enum"),
        ({"season": Grade.GOOD}, TypeError, "season: expected Season, got Grade"),
        ({"leaf": Tree()}, TypeError, "leaf: expected Leaf, got Tree"),
        ({"lifetime": 5}, TypeError, "lifetime: expected timedelta, got int"),
        ({"nope": 1}, ValueError, 'no field named "nope"'),
        ({"width": 1, "shape": "s"}, ValueError, "oneof crown"),
        ({"season": "\ud800"}, ValueError, "Season has no value"),
        ([], TypeError, "expected a mapping"),
    ],
)
def test_an_error_names_the_path(data, error, text):
    with pytest.raises(error) as caught:
        from_python(Tree, data)
    assert text in str(caught.value)


def test_a_missing_required_field_is_both_kinds_of_error():
    with pytest.raises(ValueError, match=r"stamp\.office") as caught:
        from_python(Parcel, {"id": "p", "stamp": {}})
    assert isinstance(caught.value, UninitializedMessageError)


def test_nanoseconds_are_kept_and_other_times_are_plain():
    order = Order(created_at=Timestamp(seconds=-1, nanos=123_456_789))
    tree = Tree(lifetime=Duration(seconds=-1, nanos=-5))
    assert from_python(Order, to_python(order)) == order
    assert from_python(Tree, to_python(tree)) == tree
    whole = Order(created_at=Timestamp(nanos=1000))
    assert type(to_python(whole)["created_at"]) is datetime


def test_a_value_of_no_kind_is_not_null():
    tree = Tree(notes=Struct(fields={"none": Value(), "null": Value.from_python(None)}))
    assert to_python(tree)["notes"] == {"none": Value(), "null": None}
    assert from_python(Tree, to_python(tree)) == tree


@pytest.mark.parametrize("count", [1, 40])
def test_a_string_that_is_not_utf8_is_bytes(count):
    keys = [b"\xff%d" % index for index in range(count)]
    entries = b"".join(record(8, record(1, key) + record(2, b"\xfe")) for key in keys)
    parcel = Parcel.parse_from(record(1, b"\xff") + record(7, b"\xfd") * count + entries)
    data = to_python(parcel)
    assert (data["id"], data["remarks"]) == (b"\xff", [b"\xfd"] * count)
    assert data["forms"] == dict.fromkeys(keys, b"\xfe")
    assert to_python(from_python(Parcel, data)) == data
    for cls, given in ((Parcel, {"id": b"valid"}), (Tree, {"name": b"\xff"})):
        with pytest.raises(TypeError, match="expected str, got bytes"):
            from_python(cls, given)


def test_a_struct_takes_numpy_and_no_integer_that_it_would_round():
    given = {"n": numpy.int64(1), "x": numpy.float32(0.5), "b": numpy.True_, "a": numpy.arange(2)}
    tree = from_python(Tree, {"notes": given})
    assert tree == Tree(notes={"n": 1, "x": 0.5, "b": True, "a": [0, 1]})
    for number in (2**53 + 1, numpy.int64(2**53 + 1)):
        with pytest.raises(ValueError, match=r'notes\["id"\]: a double cannot hold'):
            from_python(Tree, {"notes": {"id": number}})
