"""The well-known types that JSON writes as strings: `Timestamp`, `Duration` and `FieldMask`."""

import re
from datetime import UTC, datetime, timedelta
from typing import Final

from .json_scalars import mismatch

BILLION: Final = 1_000_000_000

_EPOCH: Final = datetime(1970, 1, 1)
_EPOCH_IN_UTC: Final = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST_SECOND: Final = -62_135_596_800
_LAST_SECOND: Final = 253_402_300_799
_MOST_SECONDS: Final = 315_576_000_000

_TIMESTAMP: Final = re.compile(
    r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)", re.ASCII
)
_DURATION: Final = re.compile(r"(-?)0*(\d{1,30})(?:\.(\d{1,9}))?s", re.ASCII)


def _fraction(nanos: int) -> str:
    """No digits, or 3, 6 or 9."""
    if nanos == 0:
        return ""
    digits = 3 if nanos % 1_000_000 == 0 else 6 if nanos % 1000 == 0 else 9
    return "." + str(BILLION + nanos)[1 : 1 + digits]


def _nanos(fraction: str | None) -> int:
    return int(fraction.ljust(9, "0")) if fraction else 0


def check_timestamp(seconds: int, nanos: int) -> None:
    if not _FIRST_SECOND <= seconds <= _LAST_SECOND:
        raise ValueError(f"{seconds} seconds is out of range for a Timestamp (years 1 to 9999)")
    if not 0 <= nanos < BILLION:
        raise ValueError(f"{nanos} nanos is out of range for a Timestamp (0 to 999999999)")


def check_duration(seconds: int, nanos: int) -> None:
    if abs(seconds) > _MOST_SECONDS:
        raise ValueError(f"{seconds} seconds is out of range for a Duration (10,000 years)")
    if abs(nanos) >= BILLION or seconds * nanos < 0:
        raise ValueError(f"a Duration of {seconds} seconds cannot have {nanos} nanos")


def format_timestamp(seconds: int, nanos: int) -> str:
    check_timestamp(seconds, nanos)
    return f"{(_EPOCH + timedelta(0, seconds)).isoformat()}{_fraction(nanos)}Z"


def format_duration(seconds: int, nanos: int) -> str:
    check_duration(seconds, nanos)
    return f"{'-' if seconds < 0 or nanos < 0 else ''}{abs(seconds)}{_fraction(abs(nanos))}s"


def parse_timestamp(text: str) -> int:
    """The nanoseconds since 1970 began in UTC."""
    match = _TIMESTAMP.fullmatch(text)
    if match is None:
        raise mismatch('a Timestamp like "2024-05-17T08:30:00Z"', text)
    whole, fraction, zone = match.groups()
    elapsed = datetime.fromisoformat(whole + zone) - _EPOCH_IN_UTC
    return (elapsed.days * 86_400 + elapsed.seconds) * BILLION + _nanos(fraction)


def parse_duration(text: str) -> int:
    """The length in nanoseconds."""
    match = _DURATION.fullmatch(text)
    if match is None:
        raise mismatch('a Duration like "1.5s"', text)
    sign, whole, fraction = match.groups()
    length = int(whole) * BILLION + _nanos(fraction)
    return -length if sign else length


def _pieces(text: str) -> list[str]:
    """The text outside backticks and the text inside them, in turn."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        raise ValueError(f"a backtick is not closed in {text!r}")
    return pieces


def format_mask(paths: list[str]) -> str:
    """Names go into camel case. A map's key in backticks stays as it is."""
    written = []
    for path in paths:
        pieces = _pieces(path)
        for index in range(0, len(pieces), 2):
            if re.search(r"[A-Z,]|_(?![a-z])", pieces[index]):
                raise ValueError(
                    f"the path {path!r} would be read back as another: outside backticks it may "
                    "have no capital, no comma, and no underscore that no small letter follows"
                )
            pieces[index] = re.sub(r"_([a-z])", lambda match: match[1].upper(), pieces[index])
        written.append("`".join(pieces))
    return ",".join(written)


def parse_mask(text: str) -> list[str]:
    paths: list[list[str]] = [[]]
    for index, piece in enumerate(_pieces(text)):
        if index % 2:
            paths[-1].append(f"`{piece}`")
        elif "_" in piece:
            raise mismatch('a FieldMask like "user.displayName,labels.`my_key`"', text)
        else:
            first, *others = re.sub(r"[A-Z]", lambda m: "_" + m[0].lower(), piece).split(",")
            paths[-1].append(first)
            paths += [[other] for other in others]
    return ["".join(path) for path in paths] if text else []
