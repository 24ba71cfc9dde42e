"""Arithmetic on `Timestamp` and `Duration`, against integer nanoseconds."""

import operator
from datetime import timedelta

import pytest
from google.protobuf import duration_pb2, timestamp_pb2
from hypothesis import given, settings
from hypothesis import strategies as st

from orbuilder.runtime.wkt import Duration, Timestamp

BILLION = 10**9
RANGES = {
    Timestamp: range(-62_135_596_800 * BILLION, 253_402_300_800 * BILLION),
    Duration: range(1 - 315_576_000_001 * BILLION, 315_576_000_001 * BILLION),
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def totals(cls):
    first, last = RANGES[cls][0], RANGES[cls][-1]
    near = st.integers(-2 * BILLION, 2 * BILLION)
    return st.sampled_from([first, last, 0, 1, -1]) | near | st.integers(first, last)


def check(compute, cls, total):
    if total in RANGES[cls]:
        result = compute()
        assert (type(result), result.to_nanoseconds()) == (cls, total)
    else:
        with pytest.raises(ValueError, match="out of range"):
            compute()


@pytest.mark.parametrize(
    ("left", "apply", "right", "result"),
    [
        (Timestamp, operator.add, Duration, Timestamp),
        (Duration, operator.add, Timestamp, Timestamp),
        (Timestamp, operator.sub, Duration, Timestamp),
        (Timestamp, operator.sub, Timestamp, Duration),
        (Duration, operator.add, Duration, Duration),
        (Duration, operator.sub, Duration, Duration),
    ],
)
@seeded
@given(data=st.data())
def test_sums_and_differences(left, apply, right, result, data):
    a, b = data.draw(totals(left)), data.draw(totals(right))
    check(lambda: apply(left.from_nanoseconds(a), right.from_nanoseconds(b)), result, apply(a, b))


@pytest.mark.parametrize("cls", RANGES)
@seeded
@given(data=st.data(), micros=totals(Duration).map(lambda total: total // 1000))
def test_with_a_timedelta(cls, data, micros):
    total, delta = data.draw(totals(cls)), timedelta(microseconds=micros)
    value = cls.from_nanoseconds(total)
    check(lambda: value + delta, cls, total + micros * 1000)
    check(lambda: delta + value, cls, total + micros * 1000)
    check(lambda: value - delta, cls, total - micros * 1000)
    if cls is Duration:
        check(lambda: delta - value, cls, micros * 1000 - total)


@seeded
@given(totals(Duration))
def test_signs(total):
    check(lambda: -Duration.from_nanoseconds(total), Duration, -total)
    check(lambda: abs(Duration.from_nanoseconds(total)), Duration, abs(total))


@pytest.mark.parametrize(
    ("cls", "plain"), [(Timestamp, timestamp_pb2.Timestamp), (Duration, duration_pb2.Duration)]
)
@seeded
@given(data=st.data())
def test_units_agree_with_protobuf(cls, plain, data):
    value = cls.from_nanoseconds(data.draw(totals(cls)))
    theirs = value.to_pb2(plain)
    assert value.is_valid()
    assert value.to_nanoseconds() == theirs.ToNanoseconds()
    assert value.to_micros() == theirs.ToMicroseconds()
    assert value.to_millis() == theirs.ToMilliseconds()
    check(lambda: cls.from_micros(value.to_micros()), cls, value.to_micros() * 1000)
    check(lambda: cls.from_millis(value.to_millis()), cls, value.to_millis() * 10**6)


@pytest.mark.parametrize(
    "value",
    [
        Timestamp(nanos=-1),
        Timestamp(nanos=BILLION),
        Timestamp(seconds=253_402_300_800),
        Timestamp(seconds=-62_135_596_801),
        Duration(seconds=1, nanos=-1),
        Duration(nanos=-BILLION),
        Duration(seconds=315_576_000_001),
    ],
    ids=repr,
)
def test_an_invalid_value_takes_no_part(value):
    assert not value.is_valid()
    with pytest.raises(ValueError, match="not a valid"):
        value + Duration()


@pytest.mark.parametrize(
    "compute",
    [
        lambda: Timestamp() + Timestamp(),
        lambda: Duration() - Timestamp(),
        lambda: timedelta() - Timestamp(),
        lambda: Duration() + 1,
        lambda: Duration.from_millis(1.5),
    ],
)
def test_what_has_no_meaning_is_a_type_error(compute):
    with pytest.raises(TypeError):
        compute()
