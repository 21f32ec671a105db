"""Recover the grid that values were rounded to, since 0.3 − 0.2 is not 0.2 − 0.1 in binary.

Ties between slopes are decided on that grid. So they survive storage as float32, and a change of units.
"""

import math
from fractions import Fraction

import numpy as np

from bothways.arrays import Floats

_DOUBLE, _SINGLE = 2.0**-50, 2.0**-22
"""The relative error of a few roundings in float64, and in float32."""
_LARGEST_EXACT_POWER = 22
_PROBE = 8
_MAX_CHANCE = 1e-4
"""Of values that were never rounded lying on a grid by accident."""


@np.errstate(all="ignore")
def as_whole_numbers(columns: Floats) -> Floats | None:
    """Each row of `columns` from 0, in steps of one size that all share; None if they lie on no grid."""
    typed = _decimal_steps(columns, 15, np.float64)
    if typed is not None and (np.gcd.reduce(typed, axis=None) % 10**8 == 0 or not (columns % 1).any()):
        return _reduced(typed)
    single = all((part.astype(np.float32) == part).all() for part in (columns[:, :_PROBE], columns))
    found = _decimal_steps(columns, 6, np.float32) if single else None
    # Values that were once float32 are told from precise ones by repeating exactly.
    if found is None and (single or all(map(_has_repeats, columns))):
        found = _common_steps(columns, _SINGLE, may_merge=single)
    if found is None:
        found = _common_steps(columns, _DOUBLE, may_merge=True)
    found = typed if found is None else found
    return None if found is None else _reduced(found)


def rounding_step(values: Floats) -> float:
    """The step of the coarsest grid that holds these values, or 0."""
    whole = as_whole_numbers(values[None])
    return float(np.ptp(values) / whole.max()) if whole is not None and whole.any() else 0.0


def _reduced(steps: np.ndarray) -> Floats:
    steps = steps - steps.min(axis=1, keepdims=True)
    whole: Floats = steps / max(np.gcd.reduce(steps, axis=None), 1)
    return whole


def _has_repeats(values: Floats) -> bool:
    rising = np.sort(values)
    return bool((rising[1:] == rising[:-1]).any())


def _decimal_steps(columns: Floats, digits: int, stored_as: type) -> np.ndarray | None:
    """The values in units of the last of the largest's `digits`, if that reproduces them all."""
    places = digits - 1 - int(f"{max(columns.max(), -columns.min()):.16e}".partition("e")[2])
    if abs(places) > _LARGEST_EXACT_POWER:
        return None
    up, down = float(10 ** max(places, 0)), float(10 ** max(-places, 0))
    for part in (columns[:, :_PROBE], columns):
        steps = np.rint(part * up / down)
        if not ((steps * down / up).astype(stored_as, copy=False) == part).all():
            return None
    return steps.astype(np.int64)


def _common_steps(columns: Floats, precision: float, may_merge: bool) -> np.ndarray | None:
    """Each column on a grid of its own, such as 8.84 or ⅓, with y then in the ratio of the two steps."""
    found, sizes, doubt = [], [], 0.0
    for values in columns:
        low, high = float(values.min()), float(values.max())
        if not 0 < high - low < math.inf:
            return None
        error = 2 * precision * (max(high, -low) / (high - low))
        steps = _even_steps((values - low) / (high - low), error)
        if steps is None or _merges(values, steps, 4 * precision if may_merge else 0):
            return None
        found.append(steps)
        sizes.append(Fraction(high - low) / int(steps.max()))
        doubt += error
    if max(steps.max() for steps in found) == 1:
        return None
    if len(found) == 2:
        ratio = sizes[1] / sizes[0]
        fine, coarse = (1, 0) if ratio < 1 else (0, 1)
        ratio = min(ratio, 1 / ratio)
        simple = ratio.limit_denominator(int(doubt**-0.5 / 30) + 1)
        if abs(simple / ratio - 1) > doubt:
            simple = ratio.limit_denominator(2**52 // int(max(each.max() for each in found)))
        if abs(simple / ratio - 1) > doubt:
            return None
        found[fine] *= simple.numerator
        found[coarse] *= simple.denominator
    return np.array(found)


def _merges(values: Floats, steps: np.ndarray, precision: float) -> bool:
    """Whether one step would hold values that really differ, as it would beside a huge outlier."""
    rising, same = np.sort(values), np.diff(np.sort(steps)) == 0
    sizes = np.maximum(np.abs(rising[1:]), np.median(np.abs(values)))
    return bool((same & (np.diff(rising) > precision * sizes)).any())


def _even_steps(shares: Floats, error: float) -> np.ndarray | None:
    """Shares of a range, each known to ± `error`, as whole numbers of the fewest equal steps."""
    most, count = int(error**-0.5 / 2), 1
    for part in (shares[:_PROBE], shares):
        while (off := np.abs(part * count - (steps := np.rint(part * count))) > count * error).any():
            denominator = Fraction(part[off.argmax()]).limit_denominator(max(most, 1)).denominator
            if count % denominator == 0 or (count := math.lcm(count, denominator)) > most:
                return None
    between_ends = min(len(np.unique(steps)) - 2, 100)
    by_chance = count * (2 * count * error) ** between_ends if between_ends else error
    return steps.astype(np.int64) if by_chance < _MAX_CHANCE else None
