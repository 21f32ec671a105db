"""Arithmetic for the few comparisons that floats cannot settle."""

import math
from fractions import Fraction

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.ranks.cloud import Cloud, Pairs
from bothways.fitting.ranks.pulse import Pulse, chunks

ROUNDINGS = 2.0**-49
"""A relative error safely above that of a few operations on floats."""

FINE_ROUNDINGS = 2.0**-94
"""The same for numbers held as the sum of two floats."""

UNDERFLOW = 2.0**-1070
"""The same as an absolute error, for results too small for full precision."""

_LIMB = 62
_SORTED_AT_ONCE = 1 << 14
_SAFE_SIZE = 2.0**900


def to_float(slope: Fraction | float) -> float:
    try:
        return float(slope)
    except OverflowError:
        return math.inf if slope > 0 else -math.inf


def order_integers(keys: list[int], pulse: Pulse) -> Indices:
    """The indices that sort integers of any size."""
    if len(keys) <= _SORTED_AT_ONCE:
        return np.array(sorted(range(len(keys)), key=keys.__getitem__))
    # Python's own sort would hold up every other thread, so sort by digits.
    least = min(min(keys[part]) for part in chunks(len(keys), pulse))
    most = max(max(keys[part]) for part in chunks(len(keys), pulse))
    order, limbs = np.arange(len(keys)), np.empty(len(keys), np.int64)
    for shift in range(0, (most - least).bit_length(), _LIMB):
        for part in chunks(len(keys), pulse):
            limbs[part] = [(key - least >> shift) & (1 << _LIMB) - 1 for key in keys[part]]
        order = order[limbs[order].argsort(kind="stable")]
    return order


def order_slopes(cloud: Cloud, pairs: Pairs, absolute: bool) -> Indices:
    """The indices that sort the pairs by exact slope, or by its absolute value."""
    if len(pairs[0]) == 1:
        return np.zeros(1, np.intp)
    # Two fractions with denominators up to d differ by 1/d² or not at all.
    left, right = cloud.integers(cloud.x[[0, -1]])
    bits = 2 * (right - left).bit_length()
    keys: list[int] = []
    for part in chunks(len(pairs[0]), cloud.pulse, 4096):
        ends = (cloud.integers(column[rows[part]]) for column in (cloud.x, cloud.y) for rows in pairs)
        steps = ((x1 - x0, y1 - y0) for x0, x1, y0, y1 in zip(*ends, strict=True))
        keys += [(abs(dy) << bits) // abs(dx) if absolute else (dy << bits) // dx for dx, dy in steps]
    return order_integers(keys, cloud.pulse)


def fine_slopes(cloud: Cloud, pairs: Pairs) -> tuple[Floats, Floats]:
    """Each slope as the nearest float, and roughly what is left over (Dekker 1971)."""
    nearest, rest = np.empty((2, len(pairs[0])))
    for part in chunks(len(nearest), cloud.pulse, 4096):
        i, j = pairs[0][part], pairs[1][part]
        with np.errstate(all="ignore"):
            dx, dx_rest = _exact_sum(cloud.x[j], -cloud.x[i])
            dy, dy_rest = _exact_sum(cloud.y[j], -cloud.y[i])
            rough = dy / dx
            product, product_rest = _exact_product(rough, dx)
            correction = ((dy - product) - product_rest + dy_rest - rough * dx_rest) / dx
            nearest[part], rest[part] = _exact_sum(rough, correction)
            doubt = np.abs(rough) * FINE_ROUNDINGS
            sure = rough + (correction - doubt) == rough + (correction + doubt)
        sizes = np.abs([dx, dy, rough])
        sure &= (dy == 0) | ((sizes > 1 / _SAFE_SIZE) & (sizes < _SAFE_SIZE)).all(axis=0)
        for k in (~sure).nonzero()[0]:
            nearest[part.start + k], rest[part.start + k] = _two_floats(cloud.slope(i[k], j[k]))
    return nearest, rest


def fine_heights(cloud: Cloud, slope: Fraction) -> tuple[Floats, Floats]:
    """y − slope·x for each distinct point, less a typical value, and its greatest error.

    The errors are not finite if anything overflowed.
    """
    nearest, rest = _two_floats(slope)
    heights, rests, errors = np.empty((3, len(cloud.repeats)))
    with np.errstate(all="ignore"):
        for part in chunks(len(heights), cloud.pulse):
            x, y = (column[part] for column in cloud.distinct)
            product, product_rest = _exact_product(x, np.full(1, nearest))
            heights[part], sum_rest = _exact_sum(y, -product)
            rests[part] = sum_rest - product_rest - rest * x
            errors[part] = FINE_ROUNDINGS * (np.abs(y) + np.abs(product)) + UNDERFLOW * (1 + np.abs(x))
        heights = heights - np.median(heights) + rests
        return heights, errors + ROUNDINGS * np.abs(heights)


def _two_floats(value: Fraction) -> tuple[float, float]:
    nearest = to_float(value)
    return nearest, float(value - Fraction(nearest)) if math.isfinite(nearest) else 0.0


def _exact_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _exact_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def _halves(a: Floats) -> tuple[Floats, Floats]:
    spread = a * (2**27 + 1)
    high = spread - (spread - a)
    return high, a - high
