"""`Timestamp` and `Duration`, with exact arithmetic and the types of the `datetime` module."""

from __future__ import annotations

import time
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, Self, overload

from .. import java
from .._fields import checks, times

if TYPE_CHECKING:
    from ..wkt.duration_proto import Duration
    from ..wkt.timestamp_proto import Timestamp

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_BILLION = 10**9


def _span(value: Any) -> int | None:
    """The nanoseconds of a `Duration` or `timedelta`, or `None` for any other type."""
    if isinstance(value, timedelta):
        return times.nanoseconds_of_timedelta(value)
    is_duration = hasattr(type(value), "to_timedelta") and hasattr(
        type(value), "_orb_message_class"
    )
    return value.to_nanoseconds() if is_duration else None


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

    def to_nanoseconds(self) -> int:
        """The exact value. Raises `ValueError` if the fields break the type's rules."""
        if not self.is_valid():
            raise ValueError(f"{self!r} is not a valid {type(self).__name__}")
        return self._total()

    def to_micros(self) -> int:
        """Whole microseconds: a `Timestamp` rounds down, and a `Duration` towards zero."""
        return self._divide(self.to_nanoseconds(), 1000)[0]

    def to_millis(self) -> int:
        """Whole milliseconds: a `Timestamp` rounds down, and a `Duration` towards zero."""
        return self._divide(self.to_nanoseconds(), 1_000_000)[0]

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

    isValid = is_valid
    toMicros = to_micros
    toMillis = to_millis
    toNanoseconds = to_nanoseconds


class TimestampMethods(_Time):
    __slots__ = ()

    _seconds = range(-62_135_596_800, 253_402_300_800)  # the years 1 to 9999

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

    toTimedelta = to_timedelta

    __native_type__ = timedelta
    __from_native__ = from_timedelta
