"""The conversions of the well-known types, checked against protobuf's own helpers."""

import math
import operator
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from google.protobuf import any_pb2, duration_pb2, json_format, struct_pb2, timestamp_pb2
from google.protobuf.message import DecodeError, EncodeError
from hypothesis import example, given, settings
from hypothesis import strategies as st

from generated.gallery import Leaf, Tree
from generated.shop import Order
from orbuilder.runtime import WrongTypeError
from orbuilder.runtime.wkt import Any, Duration, ListValue, Struct, Timestamp, Value
from tests.support.samples import full_tree

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
LONGEST = timedelta(seconds=315_576_000_000)


@seeded
@given(st.datetimes(timezones=st.just(UTC)))
@example(datetime(1969, 12, 31, 23, 59, 59, 999_999, UTC))
@example(datetime(1900, 1, 1, 0, 0, 0, 1, timezone(timedelta(hours=5, minutes=30))))
@example(datetime.min.replace(tzinfo=UTC))
@example(datetime.max.replace(tzinfo=UTC))
def test_datetimes(moment):
    theirs = timestamp_pb2.Timestamp()
    theirs.FromDatetime(moment)
    ours = Timestamp.from_datetime(moment)
    assert ours.to_pb2() == theirs
    assert (ours.to_datetime(), ours.to_datetime().tzinfo) == (moment, UTC)


@seeded
@given(st.timedeltas(-LONGEST, LONGEST))
@example(timedelta(microseconds=-1))
@example(timedelta(seconds=-1.5))
@example(-LONGEST)
def test_timedeltas(delta):
    theirs = duration_pb2.Duration()
    theirs.FromTimedelta(delta)
    ours = Duration.from_timedelta(delta)
    assert (ours.to_pb2(), ours.to_timedelta()) == (theirs, delta)


@pytest.mark.parametrize("total", [0, 1, -1, 999, -999, -1001, -(10**9), -(10**9) - 1, 10**18 + 1])
def test_nanoseconds(total):
    timestamp, duration = timestamp_pb2.Timestamp(), duration_pb2.Duration()
    for cls, theirs in ((Timestamp, timestamp), (Duration, duration)):
        theirs.FromNanoseconds(total)
        assert cls.from_nanoseconds(total).to_pb2() == theirs
        assert cls.from_pb2(theirs).to_nanoseconds() == total
    assert Timestamp.from_pb2(timestamp).to_datetime() == timestamp.ToDatetime(UTC)
    assert Duration.from_pb2(duration).to_timedelta() == duration.ToTimedelta()


def test_now():
    before, now, after = datetime.now(UTC), Timestamp.now(), datetime.now(UTC)
    margin = timedelta(minutes=1)
    assert before - margin <= now.to_datetime() <= after + margin


@pytest.mark.parametrize(
    ("convert", "error"),
    [
        (lambda: Timestamp.from_datetime(datetime(2020, 1, 1)), ValueError),
        (lambda: Timestamp.from_datetime(date(2020, 1, 1)), TypeError),
        (lambda: Timestamp.from_datetime(datetime.min.replace(tzinfo=timezone.max)), ValueError),
        (lambda: Timestamp.from_nanoseconds(1.0), TypeError),
        (lambda: Timestamp(seconds=253_402_300_800).to_datetime(), ValueError),
        (lambda: Timestamp(nanos=-1).to_datetime(), ValueError),
        (lambda: Timestamp(nanos=10**9).to_datetime(), ValueError),
        (lambda: Duration.from_timedelta(1), TypeError),
        (lambda: Duration.from_timedelta(timedelta.max), ValueError),
        (lambda: Duration(seconds=1, nanos=-1).to_timedelta(), ValueError),
        (lambda: Duration(seconds=2**62).to_timedelta(), ValueError),
    ],
)
def test_what_is_no_time(convert, error):
    with pytest.raises(error):
        convert()


@pytest.mark.parametrize("cls", [Timestamp, Duration])
@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge])
def test_ordering(cls, compare):
    totals = [-(10**9) - 1, -(10**9), -1, 0, 1, 10**9]
    for a in totals:
        for b in totals:
            assert compare(cls.from_nanoseconds(a), cls.from_nanoseconds(b)) is compare(a, b)
    for other in (0, None, cls.new_builder(), Duration() if cls is Timestamp else Timestamp()):
        with pytest.raises(TypeError):
            compare(cls(), other)


def test_fields_and_builders_give_the_conversions(view):
    assert view(full_tree()).get_lifetime().to_timedelta() == timedelta(seconds=5)
    assert view(Order()).get_created_at().to_datetime() == datetime(1970, 1, 1, tzinfo=UTC)
    assert Duration.new_builder().set_nanos(1).build().to_nanoseconds() == 1


def test_any():
    packed, theirs = Any.pack(Order.Item(sku="a")), any_pb2.Any()
    theirs.Pack(Order.Item(sku="a").to_pb2())
    assert packed.to_pb2() == theirs
    assert packed.is_(Order.Item) and not packed.is_(Order)
    assert packed.unpack(Order.Item) == Order.Item(sku="a")
    assert Order.from_json(Order(details=packed).to_json()).details == packed


@pytest.mark.parametrize("prefix", ["example.com/types", "example.com/types/"])
def test_any_with_a_prefix(prefix):
    packed = Any.pack(Leaf(), prefix)
    assert packed.type_url == "example.com/types/examples.gallery.Leaf"
    assert packed.unpack(Leaf) == Leaf()


def test_equal_messages_pack_alike():
    entries = [(str(number), number) for number in range(50)]
    assert Any.pack(Tree(counts=dict(entries))) == Any.pack(Tree(counts=dict(entries[::-1])))


@pytest.mark.parametrize(
    "packed", [Any(), Any.pack(Tree()), Any(type_url="a/my.examples.gallery.Leaf")]
)
def test_unpacking_another_type(packed):
    assert not packed.is_(Leaf)
    with pytest.raises(WrongTypeError, match="Leaf"):
        packed.unpack(Leaf)


def test_unpacking_malformed_bytes():
    with pytest.raises(DecodeError):
        Any.pack(Leaf()).to_builder().set_value(b"\x08").build().unpack(Leaf)


def test_any_takes_messages_and_their_classes():
    for other in (Leaf, Leaf().to_pb2(), None):
        with pytest.raises(TypeError):
            Any.pack(other)
    for other in (Leaf(), Leaf.Builder, type(Leaf().to_pb2()), None):
        with pytest.raises(TypeError):
            Any().is_(other)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e9, 1e9) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@seeded
@given(json_values)
@example({"": [], "empty": {}, "false": False, "nested": [[None], [{}]]})
def test_json_values(data):
    theirs = struct_pb2.Struct()
    theirs.update({"k": data})
    assert Struct.from_python({"k": data}).to_pb2() == theirs
    assert Struct.from_pb2(theirs).to_python() == json_format.MessageToDict(theirs) == {"k": data}
    assert Value.from_python(data).to_pb2() == theirs.fields["k"]
    assert Value.from_python(data).to_python() == data
    assert ListValue.from_python((data,)).to_python() == [data]


def test_the_types_of_json_values():
    values = ListValue.from_python([True, 1, math.inf, "1", None]).to_python()
    assert list(map(type, values)) == [bool, float, float, str, type(None)]
    assert Value().to_python() is None


@pytest.mark.parametrize(
    ("convert", "error"),
    [
        (lambda: Struct.from_python([]), TypeError),
        (lambda: Struct.from_python({1: 2}), TypeError),
        (lambda: Struct.from_python({"k": b"bytes"}), TypeError),
        (lambda: Struct.from_python({"k": [{1}]}), TypeError),
        (lambda: ListValue.from_python("abc"), TypeError),
        (lambda: ListValue.from_python({}), TypeError),
        (lambda: Value.from_python(2**53 + 1), ValueError),
        (lambda: Value.from_python(10**400), ValueError),
        (lambda: Value.from_python("\ud800"), ValueError),
    ],
)
def test_what_is_no_json_value(convert, error):
    with pytest.raises(error):
        convert()


@pytest.mark.parametrize("wrap", [lambda inner: [inner], lambda inner: {"k": inner}])
@pytest.mark.parametrize("data", [1.0, [], {}])
def test_a_value_is_refused_only_when_it_could_not_be_parsed_back(wrap, data):
    def grown(value):
        if isinstance(wrap(None), list):
            return Value(list_value=ListValue(values=[value]))
        return Value(struct_value=Struct(fields={"k": value}))

    value = Value.from_python(data)
    with pytest.raises(ValueError, match="nested"):
        for _ in range(100):
            assert Value.parse_from(bytes(value)).to_python() == data
            data = wrap(data)
            value = Value.from_python(data)
    with pytest.raises(EncodeError):
        grown(value)


def test_a_list_that_contains_itself():
    loop = []
    loop.append(loop)
    with pytest.raises(ValueError, match="nested"):
        ListValue.from_python(loop)
