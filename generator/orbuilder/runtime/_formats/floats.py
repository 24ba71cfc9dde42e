"""32-bit floats, which Python holds as doubles."""

import math
import struct
from typing import Final

_FLOAT32: Final = struct.Struct("<f")


def is_finite(number: float) -> bool:
    return -math.inf < number < math.inf


def as_float32(number: float) -> float:
    """Raises OverflowError for a finite number that is too large."""
    rounded: float = _FLOAT32.unpack(_FLOAT32.pack(number))[0]
    return rounded


def shortest_float32(number: float) -> float:
    """The double with the fewest digits, from six on, that rounds to this float."""
    size = abs(number)
    if 1e-3 <= size < 1e6:
        # Here a float times each power of ten is exact, so arithmetic can stand in for printing.
        scale = 1.0
        while size * scale < 1e5:
            scale *= 10.0
        fraction, exponent = math.frexp(size)
        half_step = math.ldexp(1.0, exponent - 25)
        while fraction != 0.5:  # below a power of two, the step between floats is smaller
            short = _nearest_whole(size * scale) / scale
            if abs(short - size) < half_step:
                return math.copysign(short, number)
            scale *= 10.0
    if is_finite(number):
        for form in ("%.6g", "%.7g", "%.8g", "%.9g"):
            if as_float32(short := float(form % number)) == number:
                return short
    return number


def _nearest_whole(size: float) -> float:
    """As `round`, but with no `int` between. A double this large has no bits for a fraction."""
    return size + 4503599627370496.0 - 4503599627370496.0
