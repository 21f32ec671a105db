"""Where an axis has its ticks, and what they say. Both renderers use these."""

import math
from datetime import datetime
from decimal import Decimal
from itertools import pairwise

from bothways.data.times import DAY, EPOCH, TimeScale, as_datetime
from bothways.output.figures import maths
from bothways.output.figures.figure import Axis
from bothways.output.numbers import MINUS, rounded, to_place

_IN_A_DECADE = {(1, 1.5, 2, 3, 5, 7): 1.0, (1, 2, 5): 2.5, (1, 3): 2.5}
"""The multiples to label, on an axis of at most so many decades."""
_MONTH = 365.25 * DAY / 12
_TIME_STEPS = (
    *(count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(count * 3600 for count in (1, 2, 3, 6, 12, 24, 48, 96, 168, 336)),
    *(count * _MONTH for count in (1, 2, 3, 6)),
    *(count * 12 * _MONTH * 10**power for power in range(4) for count in (1, 2, 5)),
)
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_FIRST_TIME, _LAST_TIME = ((datetime(*day) - EPOCH).total_seconds() for day in ((1, 2, 1), (9999, 12, 1)))


def axis_ticks(axis: Axis, low: float, high: float, room: float, upright: bool) -> list[tuple[float, str]]:
    if axis.time is not None:
        return _dates(axis.time, low, high, int(min(room / (6 if upright else 9), 9)))
    if axis.step and high - low <= axis.step * room / 3 and not (axis.log and max(-low, high) > 300):
        values = [n * axis.step for n in range(math.ceil(low / axis.step), math.floor(high / axis.step) + 1)]
        place = int(Decimal(f"{axis.step:.12g}").normalize().as_tuple().exponent)
        labels = [rounded(10**at) for at in values] if axis.log else _labels(values, place)
        found = list(zip(values, labels, strict=True))
    else:
        found = ticks(low, high, axis.log, room, upright)
    return [(at, maths.number(label)) for at, label in found]


def minor_ticks(axis: Axis, low: float, high: float, room: float) -> list[float]:
    """On a log axis: each multiple in a decade, or each decade where those would run together."""
    if not axis.log or not 0.5 <= high - low <= room:
        return []
    multiples = range(1, 10) if room / (high - low) > 4 else (1,)
    places = (
        decade + math.log10(each) for decade in range(math.floor(low), math.ceil(high)) for each in multiples
    )
    return [at for at in places if low <= at <= high]


def _power(value: float) -> str:
    mantissa, exponent = f"{value:.3e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}".replace("-", MINUS)


def ticks(low: float, high: float, log: bool, room: float, upright: bool = False) -> list[tuple[float, str]]:
    """`room` is the axis's length in widths of a digit.

    A log axis runs in log₁₀ units and is labelled in the original ones.
    """
    if not (math.isfinite(high - low) and high - low > 1e-14 * max(abs(low), abs(high), 1e-290)):
        return []
    found: list[tuple[float, str]] = []
    label_room = 0
    for most in range(9, 1, -1):
        fewer = _logarithmic(low, high, most) if log and max(-low, high) < 300 else _linear(low, high, most)
        if len(fewer) < 2 <= len(found):
            gap = room * min(b[0] - a[0] for a, b in pairwise(found)) / (high - low)
            return found[:: max(math.ceil((label_room - 2) / max(gap, 0.1)), 1)]
        found = fewer
        # A power of ten is typeset two digits wider than it is written.
        widest = max((len(label) + 2 if "e" in label[2:] else len(label) for _, label in found), default=0)
        label_room = 3 if upright else widest + 3
        if len(found) * label_room <= room:
            break
    return found


def _linear(low: float, high: float, most: int) -> list[tuple[float, str]]:
    place = math.floor(math.log10((high - low) / most))
    multiple = next(each for each in (1, 2, 5, 10) if (high - low) / (each * 10.0**place) <= most * 1.0001)
    step, place = multiple * 10.0**place, place + (multiple == 10)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return list(zip(values, _labels(values, place), strict=True))


def _labels(values: list[float], place: int) -> list[str]:
    """Where some need powers of ten, their neighbours take them too."""
    labels = [to_place(value, place) for value in values]
    if any("e" in label for label in labels):
        return [to_place(value, place, compact=True) for value in values]
    return labels


def _logarithmic(low: float, high: float, most: int) -> list[tuple[float, str]]:
    if high - low < 0.5:
        return [(math.log10(value), label) for value, label in _linear(10**low, 10**high, most) if value > 0]
    multiples = next(
        (each for each, widest in _IN_A_DECADE.items() if high - low <= min(widest, most / len(each))), (1,)
    )
    stride = math.ceil((high - low) / most)
    decades = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
    values = [multiple * 10.0**decade for decade in decades for multiple in multiples]
    values = [value for value in values if low <= math.log10(value) <= high]
    as_powers = any(not 1e-3 <= value < 1e5 for value in values)
    return [(math.log10(value), _power(value) if as_powers else rounded(value)) for value in values]


def _dates(scale: TimeScale, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """On round times. A second line gives the day or the year, wherever that changes."""
    start, end = max(scale.seconds(low), _FIRST_TIME), min(scale.seconds(high), _LAST_TIME)
    if not end - start > 1e-4:
        return []
    most = max(most, 3)
    step = next((each for each in _TIME_STEPS if (end - start) / each <= most), _TIME_STEPS[-1])
    if end - start < 2:
        whole = math.floor(start)
        moments = [as_datetime(whole + at) for at, _ in _linear(start - whole, end - whole, most)]
    elif step < _MONTH:
        moments = [as_datetime(step * n) for n in range(math.ceil(start / step), math.floor(end / step) + 1)]
    else:
        first, last = (12 * as_datetime(each).year + as_datetime(each).month - 1 for each in (start, end))
        months = round(step / _MONTH)
        counts = range((first // months + 1) * months, last + 1, months)
        moments = [datetime(count // 12, count % 12 + 1, 1) for count in counts]
    found, last_context = [], ""
    for moment in moments:
        text, context = _date_label(moment, step)
        at = scale.elapsed((moment - EPOCH).total_seconds())
        found.append((at, text if context == last_context else f"{text}\n{context}"))
        last_context = context
    return found


def _date_label(moment: datetime, step: float) -> tuple[str, str]:
    month, year = _MONTH_NAMES[moment.month - 1], str(moment.year)
    if step >= 12 * _MONTH:
        return year, ""
    if step >= DAY:
        return month if step >= _MONTH else f"{moment.day} {month}", year
    clock = f"{moment:%H:%M:%S.%f}".rstrip("0").rstrip(".") if step < 60 else f"{moment:%H:%M}"
    return clock, f"{moment.day} {month} {year}"
