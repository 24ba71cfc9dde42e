"""32-bit floats, which Python holds as doubles."""

import math
import struct
from typing import Final

_FLOAT32: Final = struct.Struct("<f")
_NO_FRACTION: Final = 4503599627370496.0
"""2**52. A sum this large has no bits for a fraction, so adding it rounds to a whole number."""
_SPLITTER: Final = 536870913.0
"""2**29 + 1, with which Veltkamp's splitting rounds a double to a float's 24 bits."""


def shortest_float32(number: float) -> float:
    """The double with the fewest digits, from six on, that rounds to this float."""
    digits, scale = _as_fraction(number)
    if scale:
        return digits / scale
    if math.isfinite(number):
        for form in ("%.6g", "%.7g", "%.8g", "%.9g"):
            if _FLOAT32.unpack(_FLOAT32.pack(short := float(form % number)))[0] == number:
                return short
    return number


def float32_text(number: float) -> str:
    """`repr` of `shortest_float32`, without the cost of finding its digits again."""
    digits, scale = _as_fraction(number)
    if not scale:
        return repr(shortest_float32(number))
    size, unit = abs(int(digits)), int(scale)
    decimals = str(unit + size % unit)[1:].rstrip("0") or "0"
    return f"{'-' if digits < 0 else ''}{size // unit}.{decimals}"


def _as_fraction(number: float) -> tuple[float, float]:
    """The shortest digits and the power of ten that divides them. Zeros for an unusual size."""
    size = abs(number)
    if not 1e-3 <= size < 1e6:  # in this range, the products below are exact
        return 0.0, 0.0
    scale = 1e5 if size < 10.0 else 1.0
    while size * scale < 1e5:
        scale *= 10.0
    while True:
        digits = size * scale + _NO_FRACTION - _NO_FRACTION
        short = digits / scale
        if short * _SPLITTER - (short * _SPLITTER - short) == size:
            return digits if number > 0 else -digits, scale
        scale *= 10.0
