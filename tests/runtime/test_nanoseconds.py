"""Times keep all nine digits on their way in from, and out to, the `datetime` module's types."""

import copy
import pickle
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
from proto.datetime_helpers import DatetimeWithNanoseconds

from orbuilder.runtime._fields import times
from orbuilder.runtime.wkt import Duration, Timestamp

NINE_DIGITS = 1_577_836_800_123_456_789
AMOUNTS = [NINE_DIGITS, 1, -1, -1001, 999, -NINE_DIGITS]


@pytest.mark.parametrize(
    "moment",
    [
        pd.Timestamp("2020-01-01T00:00:00.123456789Z"),
        pd.Timestamp("2020-01-01T05:30:00.123456789+05:30"),
        DatetimeWithNanoseconds(2020, 1, 1, nanosecond=123456789, tzinfo=UTC),
        times.exact_datetime(NINE_DIGITS),
    ],
)
def test_a_subclass_of_datetime_gives_all_its_digits(moment):
    assert Timestamp.from_datetime(moment).to_nanoseconds() == NINE_DIGITS


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("count", [7, -7, 86_401, -1001])
def test_pandas_values_are_exact_in_every_unit(unit, count):
    expected = count * {"s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}[unit]
    delta = pd.Timedelta(count, unit).as_unit(unit)
    moment = pd.Timestamp(count, unit=unit, tz="Asia/Tokyo").as_unit(unit)
    assert Duration.from_timedelta(delta).to_nanoseconds() == expected
    assert Timestamp.from_datetime(moment).to_nanoseconds() == expected
    assert (Timestamp() + delta).to_nanoseconds() == expected
    assert (Duration() - delta).to_nanoseconds() == -expected


def test_the_second_pass_of_a_repeated_hour_is_an_hour_later():
    first = pd.Timestamp("2021-11-07T05:30:00.000000001Z").tz_convert(ZoneInfo("America/New_York"))
    for moment in (first, first + pd.Timedelta(hours=1)):
        assert times.nanoseconds_of_datetime(moment) == moment.value


def test_nat_is_refused():
    with pytest.raises(ValueError, match="NaT is not a time"):
        Timestamp.from_datetime(pd.NaT)
    with pytest.raises(TypeError, match="expected timedelta, got NaTType"):
        Duration.from_timedelta(pd.NaT)


def test_values_are_plain_unless_they_need_more():
    assert type(times.exact_datetime(5000)) is datetime
    assert type(times.exact_timedelta(-5000)) is timedelta
    assert all(Timestamp.now().nanos % 1000 == 0 for _ in range(20))


@pytest.mark.parametrize("amount", AMOUNTS)
def test_exact_values_survive_copies_and_agree_with_pandas(amount):
    for exact, theirs in [
        (times.exact_datetime(amount), pd.Timestamp(amount, tz="UTC")),
        (times.exact_timedelta(amount), pd.Timedelta(amount)),
    ]:
        for same in (pickle.loads(pickle.dumps(exact)), copy.deepcopy(exact), theirs):
            assert exact == same
            assert hash(exact) == hash(same)
    assert times.exact_datetime(amount).isoformat() == pd.Timestamp(amount, tz="UTC").isoformat()


@pytest.mark.parametrize("a", AMOUNTS)
@pytest.mark.parametrize("b", [*AMOUNTS, 0, 2000])
def test_exact_values_compare_and_add_by_all_their_digits(a, b):
    moment, delta = times.exact_datetime, times.exact_timedelta
    for make in (moment, delta):
        assert (make(a) == make(b), make(a) < make(b), make(b) <= make(a)) == (
            a == b,
            a < b,
            b <= a,
        )
        assert times.nanoseconds_of_timedelta(make(a) - make(b)) == a - b
        assert times.nanoseconds_of_timedelta(make(b) - make(a)) == b - a
        assert (make(a) + delta(b), make(a) - delta(b)) == (make(a + b), make(a - b))
    assert (abs(delta(a)), 3 * delta(a), bool(delta(a))) == (delta(abs(a)), delta(3 * a), True)


def test_an_exact_datetime_keeps_its_digits_in_another_zone():
    moment = times.exact_datetime(NINE_DIGITS).astimezone(timezone(timedelta(hours=2)))
    assert str(moment.replace(day=2)) == "2020-01-02 02:00:00.123456789+02:00"
    assert str(moment.replace(microsecond=0)) == "2020-01-01 02:00:00+02:00"
