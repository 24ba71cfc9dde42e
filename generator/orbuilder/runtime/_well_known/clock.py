"""`Timestamp` and `Duration`, with exact arithmetic and the types of the `datetime` module."""

from __future__ import annotations

import time
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from .. import java
from .._classes.pb2_habits import add_habits
from .._fields import checks, times
from . import json_strings

if TYPE_CHECKING:
    from ..wkt.duration_proto import Duration
    from ..wkt.timestamp_proto import Timestamp

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_BILLION = 10**9
_MINUTE = 60 * _BILLION
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR

T = TypeVar("T", bound="_Time")


def _span(value: Any) -> int | None:
    """The nanoseconds of a `Duration` or `timedelta`, or `None` for any other type."""
    if isinstance(value, timedelta):
        return times.nanoseconds_of_timedelta(value)
    is_duration = hasattr(type(value), "to_timedelta") and hasattr(
        type(value), "_orb_message_class"
    )
    return value.to_nanoseconds() if is_duration else None


class _Constant:
    """A constant of the generated class, which does not exist yet when its base is defined."""

    def __init__(self, nanoseconds: int) -> None:
        self._nanoseconds = nanoseconds

    def __get__(self, instance: object, owner: type[T]) -> T:
        return owner.from_nanoseconds(self._nanoseconds)


class _Time(java.Message):
    __slots__ = ()

    _seconds: ClassVar[range]

    @staticmethod
    def _divide(nanoseconds: int, unit: int) -> tuple[int, int]:
        return divmod(nanoseconds, unit)

    @classmethod
    def from_nanoseconds(cls, nanoseconds: int) -> Self:
        """From a whole number of nanoseconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls._from_units(nanoseconds, 1)

    @classmethod
    def from_micros(cls, micros: int) -> Self:
        """From a whole number of microseconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls._from_units(micros, 1000)

    @classmethod
    def from_millis(cls, millis: int) -> Self:
        """From a whole number of milliseconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls._from_units(millis, 1_000_000)

    @classmethod
    def from_seconds(cls, seconds: int) -> Self:
        """From a whole number of seconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls._from_units(seconds, _BILLION)

    @classmethod
    def parse(cls, text: str) -> Self:
        """From the form that JSON has: `2024-05-17T08:30:00+02:00`, or `1.5s` for a `Duration`.

        Raises an error that is both a `ValueError` and a `DecodeError`.
        """
        return json_strings.read(cls, text)

    def format(self) -> str:
        """The exact text that `parse` reads. Raises `ValueError` if the value is not valid."""
        return json_strings.write(self.check_valid())

    @classmethod
    def _from_units(cls, count: int, nanoseconds_each: int) -> Self:
        if not hasattr(count, "__index__"):
            raise checks.wrong_type(cls.__name__, "int", count)
        seconds, nanos = cls._divide(count.__index__() * nanoseconds_each, _BILLION)
        if seconds not in cls._seconds:
            raise ValueError(f"{seconds} seconds is out of range for a {cls.__name__}")
        raw = cls._orb_raw_class()
        raw.seconds, raw.nanos = seconds, nanos
        return cls._orb_wrap(raw)

    def _total(self) -> int:
        total: int = self._orb_raw.seconds * _BILLION + self._orb_raw.nanos
        return total

    def is_valid(self) -> bool:
        """Whether the seconds are in the type's range, and the nanos fit them."""
        parts = self._orb_raw.seconds, self._orb_raw.nanos
        return parts[0] in self._seconds and self._divide(self._total(), _BILLION) == parts

    def check_valid(self) -> Self:
        """The message itself. Raises `ValueError` if its fields break the type's rules."""
        if not self.is_valid():
            raise ValueError(f"{self!r} is not a valid {type(self).__name__}")
        return self

    def to_nanoseconds(self) -> int:
        """The exact value. Raises `ValueError` if the fields break the type's rules."""
        return self.check_valid()._total()

    def to_micros(self) -> int:
        """Whole microseconds: a `Timestamp` rounds down, and a `Duration` towards zero."""
        return self._divide(self.to_nanoseconds(), 1000)[0]

    def to_millis(self) -> int:
        """Whole milliseconds: a `Timestamp` rounds down, and a `Duration` towards zero."""
        return self._divide(self.to_nanoseconds(), 1_000_000)[0]

    def to_seconds(self) -> int:
        """Whole seconds: a `Timestamp` rounds down, and a `Duration` towards zero."""
        return self._divide(self.to_nanoseconds(), _BILLION)[0]

    def _moved(self, other: object, sign: int) -> Any:
        if (span := _span(other)) is None:
            return NotImplemented
        return self.from_nanoseconds(self.to_nanoseconds() + sign * span)

    def __add__(self, other: Duration | timedelta) -> Self:
        result: Self = self._moved(other, 1)
        return result

    def __radd__(self, other: Duration | timedelta) -> Self:
        result: Self = self._moved(other, 1)
        return result

    def _is_same_type(self, other: Any) -> bool:
        return (
            getattr(type(other), "_orb_raw_class", None) is self._orb_raw_class
            and other._orb_frozen
        )

    def _compare(self, other: Any) -> int | None:
        if not self._is_same_type(other):
            return None
        difference: int = self._total() - other._total()
        return difference

    def __lt__(self, other: Self) -> bool:
        difference = self._compare(other)
        return NotImplemented if difference is None else difference < 0

    def __le__(self, other: Self) -> bool:
        difference = self._compare(other)
        return NotImplemented if difference is None else difference <= 0

    def __gt__(self, other: Self) -> bool:
        difference = self._compare(other)
        return NotImplemented if difference is None else difference > 0

    def __ge__(self, other: Self) -> bool:
        difference = self._compare(other)
        return NotImplemented if difference is None else difference >= 0

    @classmethod
    def fromNanoseconds(cls, nanoseconds: int) -> Self:
        """From a whole number of nanoseconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls.from_nanoseconds(nanoseconds)

    @classmethod
    def fromMicros(cls, micros: int) -> Self:
        """From a whole number of microseconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls.from_micros(micros)

    @classmethod
    def fromMillis(cls, millis: int) -> Self:
        """From a whole number of milliseconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls.from_millis(millis)

    @classmethod
    def fromSeconds(cls, seconds: int) -> Self:
        """From a whole number of seconds; for a `Timestamp`, since 1970 began in UTC."""
        return cls.from_seconds(seconds)

    checkValid = check_valid
    isValid = is_valid
    toMicros = to_micros
    toMillis = to_millis
    toNanoseconds = to_nanoseconds
    toSeconds = to_seconds


class TimestampMethods(_Time):
    __slots__ = ()

    _seconds = range(-62_135_596_800, 253_402_300_800)  # the years 1 to 9999

    MIN_VALUE = _Constant(_seconds.start * _BILLION)
    MAX_VALUE = _Constant(_seconds.stop * _BILLION - 1)
    EPOCH = _Constant(0)

    @classmethod
    def now(cls) -> Self:
        """The current time, in whole microseconds as a `datetime` has it."""
        return cls.from_micros(time.time_ns() // 1000)

    @classmethod
    def from_datetime(cls, moment: datetime) -> Self:
        """From an aware `datetime`. A naive one is a `ValueError`, since it names no moment."""
        if not isinstance(moment, datetime):
            raise checks.wrong_type("Timestamp", "datetime", moment)
        return cls.from_nanoseconds(times.nanoseconds_of_datetime(moment))

    def to_datetime(self) -> datetime:
        """In UTC, rounded down to a microsecond."""
        return _EPOCH + self.to_micros() * _MICROSECOND

    @overload
    def __sub__(self, other: Timestamp) -> Duration: ...
    @overload
    def __sub__(self, other: Duration | timedelta) -> Self: ...
    def __sub__(self, other: Any) -> Any:
        from ..wkt.duration_proto import Duration

        if self._is_same_type(other):
            return Duration.from_nanoseconds(self.to_nanoseconds() - other.to_nanoseconds())
        return self._moved(other, -1)

    @classmethod
    def fromDatetime(cls, moment: datetime) -> Self:
        """From an aware `datetime`. A naive one is a `ValueError`, since it names no moment."""
        return cls.from_datetime(moment)

    toDatetime = to_datetime

    __native_type__ = datetime
    __from_native__ = from_datetime


class DurationMethods(_Time):
    __slots__ = ()

    _seconds = range(-315_576_000_000, 315_576_000_001)  # 10,000 years either way

    MIN_VALUE = _Constant(1 - _seconds.stop * _BILLION)
    MAX_VALUE = _Constant(_seconds.stop * _BILLION - 1)
    ZERO = _Constant(0)

    @staticmethod
    def _divide(nanoseconds: int, unit: int) -> tuple[int, int]:
        """Both parts of a negative duration are negative."""
        whole, rest = divmod(abs(nanoseconds), unit)
        return (whole, rest) if nanoseconds >= 0 else (-whole, -rest)

    @classmethod
    def from_timedelta(cls, delta: timedelta) -> Self:
        """From a `timedelta`."""
        if not isinstance(delta, timedelta):
            raise checks.wrong_type("Duration", "timedelta", delta)
        return cls.from_nanoseconds(times.nanoseconds_of_timedelta(delta))

    def to_timedelta(self) -> timedelta:
        """Rounded towards zero to a microsecond."""
        return self.to_micros() * _MICROSECOND

    @classmethod
    def from_minutes(cls, minutes: int) -> Self:
        """From a whole number of minutes."""
        return cls._from_units(minutes, _MINUTE)

    @classmethod
    def from_hours(cls, hours: int) -> Self:
        """From a whole number of hours."""
        return cls._from_units(hours, _HOUR)

    @classmethod
    def from_days(cls, days: int) -> Self:
        """From a whole number of days."""
        return cls._from_units(days, _DAY)

    def to_minutes(self) -> int:
        """Whole minutes, rounded towards zero."""
        return self._divide(self.to_nanoseconds(), _MINUTE)[0]

    def to_hours(self) -> int:
        """Whole hours, rounded towards zero."""
        return self._divide(self.to_nanoseconds(), _HOUR)[0]

    def to_days(self) -> int:
        """Whole days, rounded towards zero."""
        return self._divide(self.to_nanoseconds(), _DAY)[0]

    def total_seconds(self) -> float:
        """The seconds with their fraction, as `time.sleep` and timeouts take them."""
        return self.to_nanoseconds() / _BILLION

    def __sub__(self, other: Duration | timedelta) -> Self:
        result: Self = self._moved(other, -1)
        return result

    def __rsub__(self, other: timedelta) -> Self:
        result: Self = (-self)._moved(other, 1)
        return result

    def __neg__(self) -> Self:
        return self.from_nanoseconds(-self.to_nanoseconds())

    def __abs__(self) -> Self:
        return self.from_nanoseconds(abs(self.to_nanoseconds()))

    @classmethod
    def fromTimedelta(cls, delta: timedelta) -> Self:
        """From a `timedelta`."""
        return cls.from_timedelta(delta)

    @classmethod
    def fromMinutes(cls, minutes: int) -> Self:
        """From a whole number of minutes."""
        return cls.from_minutes(minutes)

    @classmethod
    def fromHours(cls, hours: int) -> Self:
        """From a whole number of hours."""
        return cls.from_hours(hours)

    @classmethod
    def fromDays(cls, days: int) -> Self:
        """From a whole number of days."""
        return cls.from_days(days)

    toDays = to_days
    toHours = to_hours
    toMinutes = to_minutes
    toTimedelta = to_timedelta
    totalSeconds = total_seconds

    __native_type__ = timedelta
    __from_native__ = from_timedelta


add_habits(
    _Time,
    FromJsonString="the class's parse(text)",
    ToJsonString="format()",
    FromSeconds="the class's from_seconds(n)",
    ToSeconds="to_seconds()",
    FromMilliseconds="the class's from_millis(n)",
    ToMilliseconds="to_millis()",
    FromMicroseconds="the class's from_micros(n)",
    ToMicroseconds="to_micros()",
    FromNanoseconds="the class's from_nanoseconds(n)",
    ToNanoseconds="to_nanoseconds()",
)
add_habits(
    TimestampMethods,
    GetCurrentTime="Timestamp.now()",
    FromDatetime="Timestamp.from_datetime(moment)",
    ToDatetime="to_datetime()",
)
add_habits(
    DurationMethods, FromTimedelta="Duration.from_timedelta(span)", ToTimedelta="to_timedelta()"
)
