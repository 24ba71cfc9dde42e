"""What Java's `Timestamps`, `Durations` and `Any` offer, beside protobuf's Python methods."""

import random

import pytest
from google.protobuf import duration_pb2, timestamp_pb2
from google.protobuf.message import DecodeError

from generated.gallery import Leaf
from orbuilder.runtime import WrongTypeError
from orbuilder.runtime.wkt import Any, Duration, Timestamp


@pytest.mark.parametrize(
    ("cls", "theirs"), [(Timestamp, timestamp_pb2.Timestamp), (Duration, duration_pb2.Duration)]
)
def test_text_and_seconds_agree_with_protobuf(cls, theirs):
    rng = random.Random(0)
    for _ in range(200):
        nanoseconds = rng.randint(-(10**10), 10**10) * rng.choice([1, 1000, 10**6, 10**9])
        ours, plain = cls.from_nanoseconds(nanoseconds), theirs()
        plain.FromNanoseconds(nanoseconds)
        assert (ours.format(), ours.to_seconds()) == (plain.ToJsonString(), plain.ToSeconds())
        assert cls.parse(plain.ToJsonString()) == ours
    assert cls.from_seconds(-5) == cls.fromSeconds(-5) == cls(seconds=-5)


def test_the_ends_of_the_ranges():
    assert Timestamp.MIN_VALUE.format() == "0001-01-01T00:00:00Z"
    assert Timestamp.MAX_VALUE.format() == "9999-12-31T23:59:59.999999999Z"
    assert Duration.MIN_VALUE.format() == "-315576000000.999999999s"
    assert Duration.MAX_VALUE == -Duration.MIN_VALUE
    assert (Timestamp(), Duration()) == (Timestamp.EPOCH, Duration.ZERO)
    assert Timestamp.parse("1970-01-01T02:00:00+02:00") == Timestamp.EPOCH


@pytest.mark.parametrize(
    ("cls", "text"),
    [
        (Timestamp, "2020-01-01"),
        (Timestamp, "2020-01-01T00:00:00"),
        (Timestamp, "2020-02-30T00:00:00Z"),
        (Timestamp, "2020-01-01T00:00:00.1234567891Z"),
        (Duration, "1"),
        (Duration, "1m"),
        (Duration, "315576000001s"),
    ],
)
def test_bad_text_is_refused(cls, text):
    with pytest.raises(ValueError, match=f"Cannot parse a {cls.__name__}") as caught:
        cls.parse(text)
    assert isinstance(caught.value, DecodeError)


def test_wrong_arguments_and_invalid_values():
    with pytest.raises(TypeError, match="expected str"):
        Timestamp.parse(None)
    with pytest.raises(TypeError, match="expected int"):
        Duration.from_seconds(1.5)
    for invalid in (Timestamp(nanos=-1), Duration(seconds=1, nanos=-1)):
        for method in (invalid.format, invalid.checkValid, invalid.toSeconds):
            with pytest.raises(ValueError, match="not a valid"):
                method()


def test_larger_units_round_towards_zero():
    assert Duration.fromDays(1) == Duration.fromHours(24) == Duration.fromMinutes(1440)
    span = Duration.parse("-172799.5s")
    assert (span.to_days(), span.to_hours(), span.to_minutes()) == (-1, -47, -2879)
    assert span.total_seconds() == -172799.5


def test_an_any_finds_the_class_of_what_it_holds(bank):
    for message in (Leaf(size=1), bank.Card(label="x"), Duration(seconds=1), Any.pack(Leaf())):
        parsed = Any.parse_from(bytes(Any.pack(message)))
        for packed in (Any.pack(message), parsed, bank.Login(extra=parsed).extra):
            assert (type(packed.unpack()), packed.unpack()) == (type(message), message)
    with pytest.raises(WrongTypeError, match=r"x/no\.Such, which is not loaded"):
        Any(type_url="x/no.Such").unpack()
    with pytest.raises(WrongTypeError, match="holds nothing"):
        Any().unpack()
    with pytest.raises(DecodeError):
        Any.pack(Leaf()).replace(value=b"\xff").unpack()
