"""`Timestamp` and `Duration`, to and from the `datetime` module."""

import time
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, Self

from .. import _checks, java

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_BILLION = 10**9


class _Time(java.Message):
    __slots__ = ()

    _seconds: ClassVar[range]

    @staticmethod
    def _split(nanoseconds: int) -> tuple[int, int]:
        return divmod(nanoseconds, _BILLION)

    @classmethod
    def from_nanoseconds(cls, nanoseconds: int) -> Self:
        """From a whole number of nanoseconds; for a `Timestamp`, since 1970 began in UTC."""
        if not isinstance(nanoseconds, int):
            raise _checks.wrong_type(cls.__name__, "int", nanoseconds)
        seconds, nanos = cls._split(nanoseconds)
        if seconds not in cls._seconds:
            raise ValueError(f"{seconds} seconds is out of range for a {cls.__name__}")
        raw = cls._raw_class()
        raw.seconds, raw.nanos = seconds, nanos
        return cls._wrap(raw)

    def _total(self) -> int:
        total: int = self._m.seconds * _BILLION + self._m.nanos
        return total

    def to_nanoseconds(self) -> int:
        """The exact value. Raises `ValueError` if the fields break the type's rules."""
        total, seconds = self._total(), self._m.seconds
        if seconds not in self._seconds or self._split(total) != (seconds, self._m.nanos):
            raise ValueError(f"{self!r} is not a valid {type(self).__name__}")
        return total

    def _compare(self, other: Any) -> int | None:
        if type(getattr(other, "_m", None)) is not self._raw_class or not other._frozen:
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

    toNanoseconds = to_nanoseconds


class TimestampMethods(_Time):
    __slots__ = ()

    _seconds = range(-62_135_596_800, 253_402_300_800)  # the years 1 to 9999

    @classmethod
    def now(cls) -> Self:
        """The current time."""
        return cls.from_nanoseconds(time.time_ns())

    @classmethod
    def from_datetime(cls, moment: datetime) -> Self:
        """From an aware `datetime`. A naive one is a `ValueError`, since it names no moment."""
        if not isinstance(moment, datetime):
            raise _checks.wrong_type("Timestamp", "datetime", moment)
        if moment.utcoffset() is None:
            raise ValueError(f"Timestamp: {moment} is naive; give it a time zone, as in tzinfo=UTC")
        return cls.from_nanoseconds((moment - _EPOCH) // _MICROSECOND * 1000)

    def to_datetime(self) -> datetime:
        """In UTC, rounded down to a microsecond."""
        return _EPOCH + self.to_nanoseconds() // 1000 * _MICROSECOND

    @classmethod
    def fromDatetime(cls, moment: datetime) -> Self:
        """From an aware `datetime`. A naive one is a `ValueError`, since it names no moment."""
        return cls.from_datetime(moment)

    toDatetime = to_datetime


class DurationMethods(_Time):
    __slots__ = ()

    _seconds = range(-315_576_000_000, 315_576_000_001)  # 10,000 years either way

    @staticmethod
    def _split(nanoseconds: int) -> tuple[int, int]:
        """Both parts of a negative duration are negative."""
        seconds, nanos = divmod(abs(nanoseconds), _BILLION)
        return (seconds, nanos) if nanoseconds >= 0 else (-seconds, -nanos)

    @classmethod
    def from_timedelta(cls, delta: timedelta) -> Self:
        """From a `timedelta`."""
        if not isinstance(delta, timedelta):
            raise _checks.wrong_type("Duration", "timedelta", delta)
        return cls.from_nanoseconds(delta // _MICROSECOND * 1000)

    def to_timedelta(self) -> timedelta:
        """Rounded towards zero to a microsecond."""
        total = self.to_nanoseconds()
        size = abs(total) // 1000 * _MICROSECOND
        return size if total >= 0 else -size

    @classmethod
    def fromTimedelta(cls, delta: timedelta) -> Self:
        """From a `timedelta`."""
        return cls.from_timedelta(delta)

    toTimedelta = to_timedelta
