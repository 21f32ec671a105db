"""Where an axis has its ticks, and what they say. Both renderers use these."""

import math
from itertools import pairwise

from bothways.output.numbers import rounded, to_place

_IN_A_DECADE = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3))


def ticks(low: float, high: float, log: bool, room: float, upright: bool = False) -> list[tuple[float, str]]:
    """`room` is the axis's length in widths of a digit.

    A log axis runs in log₁₀ units and is labelled in the original ones.
    """
    if not (math.isfinite(high - low) and high - low > 1e-14 * max(abs(low), abs(high), 1e-290)):
        return []
    found: list[tuple[float, str]] = []
    each = 0
    for most in range(9, 1, -1):
        fewer = _logarithmic(low, high, most) if log and max(-low, high) < 300 else _linear(low, high, most)
        if len(fewer) < 2 <= len(found):
            gap = room * min(b[0] - a[0] for a, b in pairwise(found)) / (high - low)
            return found[:: max(math.ceil((each - 2) / max(gap, 0.1)), 1)]
        found = fewer
        each = 3 if upright else max((len(label) for _, label in found), default=0) + 3
        if len(found) * each <= room:
            break
    return found


def _linear(low: float, high: float, most: int) -> list[tuple[float, str]]:
    place = math.floor(math.log10((high - low) / most))
    multiple = next(each for each in (1, 2, 5, 10) if (high - low) / (each * 10.0**place) <= most * 1.0001)
    step, place = multiple * 10.0**place, place + (multiple == 10)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, to_place(value, place)) for value in values]


def _logarithmic(low: float, high: float, most: int) -> list[tuple[float, str]]:
    if high - low < 0.5:
        return [(math.log10(value), label) for value, label in _linear(10**low, 10**high, most) if value > 0]
    multiples = next((each for each in _IN_A_DECADE if len(each) * (high - low) <= most), (1,))
    stride = math.ceil((high - low) / most)
    decades = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
    values = [multiple * 10.0**decade for decade in decades for multiple in multiples]
    return [(math.log10(value), rounded(value)) for value in values if low <= math.log10(value) <= high]
