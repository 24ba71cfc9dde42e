"""`datetime` and `timedelta` to and from nanoseconds, with no digit lost.

Stored pickles name `exact_timedelta` and `with_nanosecond` in this module, so neither may move.
"""

import operator
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING, Any

from .._typing import pickled_by_public_name

if not TYPE_CHECKING:
    # Temporal's workflow sandbox imports a proxy of the class, which cannot have subclasses.
    datetime = type(datetime.min)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_DAY = 86_400


def nanoseconds_of_datetime(moment: datetime) -> int:
    """The nanoseconds since 1970 began in UTC. Raises `ValueError` if it is naive or NaT."""
    if moment != moment:
        raise ValueError("NaT is not a time")
    if moment.utcoffset() is None:
        raise ValueError(f"{moment} is naive; give it a time zone, as in tzinfo=UTC")
    return (_plain(moment) - _EPOCH) // _MICROSECOND * 1000 + _nanosecond(moment)


def nanoseconds_of_timedelta(delta: timedelta) -> int:
    """The length in nanoseconds."""
    rest: int | None = getattr(delta, "nanoseconds", None)
    if rest is None:
        return timedelta.__floordiv__(delta, _MICROSECOND) * 1000
    # Only the attributes are right in pandas, which leaves the base object at zero for some units.
    return ((delta.days * _DAY + delta.seconds) * 10**6 + delta.microseconds) * 1000 + rest


def exact_datetime(nanoseconds: int) -> datetime:
    """That time since 1970 began, in UTC: a plain `datetime` if microseconds are enough."""
    micros, rest = divmod(nanoseconds, 1000)
    return with_nanosecond(_EPOCH + micros * _MICROSECOND, rest)


def exact_timedelta(nanoseconds: int) -> timedelta:
    """That length: a plain `timedelta` if microseconds are enough."""
    micros, rest = divmod(nanoseconds, 1000)
    if not rest:
        return timedelta(microseconds=micros)
    delta = NanoTimedelta(microseconds=micros)
    delta.nanoseconds = rest
    return delta


def with_nanosecond(moment: datetime, nanosecond: int) -> datetime:
    """A plain `datetime` with 0 to 999 nanoseconds more."""
    if not nanosecond:
        return moment
    exact = NanoDatetime.combine(moment.date(), moment.timetz())
    exact.nanosecond = nanosecond
    return exact


def _nanosecond(moment: datetime) -> int:
    """pandas counts them from the last microsecond, and Google's clients from the last second."""
    return int(getattr(moment, "nanosecond", 0)) % 1000


def _plain(moment: datetime) -> datetime:
    if type(moment) is datetime:
        return moment
    # Not `combine`, which refuses the proxies that Temporal's workflow sandbox makes of dates.
    day, time = (moment.year, moment.month, moment.day), (moment.hour, moment.minute, moment.second)
    return datetime(*day, *time, moment.microsecond, moment.tzinfo, fold=moment.fold)


def _comparison(
    compare: Callable[[Any, Any], bool], kind: type, key: Callable[[Any], object]
) -> Callable[[object, object], bool]:
    def compared(self: object, other: object) -> bool:
        return compare(key(self), key(other)) if isinstance(other, kind) else NotImplemented

    return compared


def _parts(moment: datetime) -> tuple[datetime, int]:
    return _plain(moment), _nanosecond(moment)


@pickled_by_public_name
class NanoDatetime(datetime):
    """A `datetime` with 0 to 999 nanoseconds more, which comparisons and sums keep."""

    nanosecond = 0

    __eq__ = _comparison(operator.eq, datetime, _parts)
    __ne__ = _comparison(operator.ne, datetime, _parts)
    __lt__ = _comparison(operator.lt, datetime, _parts)
    __le__ = _comparison(operator.le, datetime, _parts)
    __gt__ = _comparison(operator.gt, datetime, _parts)
    __ge__ = _comparison(operator.ge, datetime, _parts)

    def __hash__(self) -> int:
        if self.nanosecond and self.utcoffset() is not None:
            return hash(nanoseconds_of_datetime(self))  # as pandas' equal value has
        return hash(_plain(self))

    def __add__(self, other: timedelta) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        micros, rest = divmod(self.nanosecond + nanoseconds_of_timedelta(other), 1000)
        return with_nanosecond(_plain(self) + micros * _MICROSECOND, rest)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, datetime):
            whole = nanoseconds_of_timedelta(_plain(self) - _plain(other))
            return exact_timedelta(whole + self.nanosecond - _nanosecond(other))
        return self + -other if isinstance(other, timedelta) else NotImplemented

    def __rsub__(self, other: datetime) -> Any:
        return -(self - other) if isinstance(other, datetime) else NotImplemented

    def astimezone(self, tz: tzinfo | None = None) -> Any:
        """The same moment in another zone, with its nanoseconds."""
        return with_nanosecond(_plain(self).astimezone(tz), self.nanosecond)

    def replace(self, *args: Any, **changes: Any) -> Any:
        """A new `microsecond` replaces the whole fraction of the second."""
        rest = 0 if "microsecond" in changes or len(args) > 6 else self.nanosecond
        return with_nanosecond(_plain(self).replace(*args, **changes), rest)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        """The ISO 8601 text, with nine digits of fraction unless `timespec` asks for fewer."""
        if timespec != "auto" or not self.nanosecond:
            return super().isoformat(sep, timespec)
        text, end = super().isoformat(sep, "microseconds"), len("1970-01-01T00:00:00.000000")
        return f"{text[:end]}{self.nanosecond:03}{text[end:]}"

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, nanosecond={self.nanosecond})"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return NanoDatetime.combine, (self.date(), self.timetz()), {"nanosecond": self.nanosecond}


@pickled_by_public_name
class NanoTimedelta(timedelta):
    """A `timedelta` with 0 to 999 nanoseconds more, which comparisons and sums keep."""

    nanoseconds = 0

    __eq__ = _comparison(operator.eq, timedelta, nanoseconds_of_timedelta)
    __ne__ = _comparison(operator.ne, timedelta, nanoseconds_of_timedelta)
    __lt__ = _comparison(operator.lt, timedelta, nanoseconds_of_timedelta)
    __le__ = _comparison(operator.le, timedelta, nanoseconds_of_timedelta)
    __gt__ = _comparison(operator.gt, timedelta, nanoseconds_of_timedelta)
    __ge__ = _comparison(operator.ge, timedelta, nanoseconds_of_timedelta)

    def __hash__(self) -> int:
        return hash(nanoseconds_of_timedelta(self)) if self.nanoseconds else super().__hash__()

    def __bool__(self) -> bool:
        return nanoseconds_of_timedelta(self) != 0

    def __neg__(self) -> timedelta:
        return exact_timedelta(-nanoseconds_of_timedelta(self))

    def __pos__(self) -> timedelta:
        return self

    def __abs__(self) -> timedelta:
        return exact_timedelta(abs(nanoseconds_of_timedelta(self)))

    def __add__(self, other: timedelta) -> timedelta:
        if not isinstance(other, timedelta):
            return NotImplemented
        return exact_timedelta(nanoseconds_of_timedelta(self) + nanoseconds_of_timedelta(other))

    __radd__ = __add__

    def __sub__(self, other: timedelta) -> timedelta:
        return self + -other if isinstance(other, timedelta) else NotImplemented

    def __rsub__(self, other: timedelta) -> timedelta:
        return (-self).__add__(other)

    def __mul__(self, factor: float) -> timedelta:
        if not isinstance(factor, int | float):
            return NotImplemented
        return exact_timedelta(round(nanoseconds_of_timedelta(self) * factor))

    __rmul__ = __mul__

    def total_seconds(self) -> float:
        """The length in seconds, nanoseconds included, as nearly as a float can hold it."""
        return nanoseconds_of_timedelta(self) / 10**9

    def __str__(self) -> str:
        return f"{super().__str__()}{'' if self.microseconds else '.000000'}{self.nanoseconds:03}"

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, nanoseconds={self.nanoseconds})"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        whole = self.days, self.seconds, self.microseconds
        return NanoTimedelta, whole, {"nanoseconds": self.nanoseconds}
