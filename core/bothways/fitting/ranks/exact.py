"""Exact orders of slopes and of heights y − tx: in floats where they suffice, else two floats or integers."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.fitting.ranks.sorted_points import (
    CheckCancelled,
    Pairs,
    SortedPoints,
    chunks,
    either_side,
    lengths_of,
    ranges,
    repeated,
    run_bounds,
)

ROUNDINGS = 2.0**-49
"""A relative error safely above that of a few operations on floats."""

FINE_ROUNDINGS = 2.0**-94
"""The same for numbers held as the sum of two floats."""

UNDERFLOW = 2.0**-1070
"""The same as an absolute error, for results too small for full precision."""

_LIMB = 62
_SORTED_AT_ONCE = 1 << 14
_SAFE_SIZE = 2.0**900

_SMALLEST_NORMAL = 2.0**-1022


def to_float(slope: Fraction | float) -> float:
    try:
        return float(slope)
    except OverflowError:
        return math.inf if slope > 0 else -math.inf


def order_integers(keys: list[int], check_cancelled: CheckCancelled) -> Indices:
    """The indices that sort integers of any size."""
    if len(keys) <= _SORTED_AT_ONCE:
        return np.array(sorted(range(len(keys)), key=keys.__getitem__))
    # Python's own sort would hold up every other thread, so sort by digits.
    least = min(min(keys[part]) for part in chunks(len(keys), check_cancelled))
    most = max(max(keys[part]) for part in chunks(len(keys), check_cancelled))
    order, limbs = np.arange(len(keys)), np.empty(len(keys), np.int64)
    for shift in range(0, (most - least).bit_length(), _LIMB):
        for part in chunks(len(keys), check_cancelled):
            limbs[part] = [(key - least >> shift) & (1 << _LIMB) - 1 for key in keys[part]]
        order = order[limbs[order].argsort(kind="stable")]
    return order


def order_slopes(points: SortedPoints, pairs: Pairs, absolute: bool) -> Indices:
    """The indices that sort the pairs by exact slope, or by its absolute value."""
    if len(pairs[0]) == 1:
        return np.zeros(1, np.intp)
    # Two fractions with denominators up to d differ by 1/d² or not at all.
    left, right = points.integers(points.x[[0, -1]])
    bits = 2 * (right - left).bit_length()
    keys: list[int] = []
    for part in chunks(len(pairs[0]), points.check_cancelled, 4096):
        ends = (points.integers(column[rows[part]]) for column in (points.x, points.y) for rows in pairs)
        steps = ((x1 - x0, y1 - y0) for x0, x1, y0, y1 in zip(*ends, strict=True))
        keys += [(abs(dy) << bits) // abs(dx) if absolute else (dy << bits) // dx for dx, dy in steps]
    return order_integers(keys, points.check_cancelled)


def fine_slopes(points: SortedPoints, pairs: Pairs) -> tuple[Floats, Floats]:
    """Each slope as the nearest float, and roughly what is left over (Dekker 1971)."""
    nearest, rest = np.empty((2, len(pairs[0])))
    for part in chunks(len(nearest), points.check_cancelled, 4096):
        i, j = pairs[0][part], pairs[1][part]
        with np.errstate(all="ignore"):
            dx, dx_rest = _exact_sum(points.x[j], -points.x[i])
            dy, dy_rest = _exact_sum(points.y[j], -points.y[i])
            rough = dy / dx
            product, product_rest = _exact_product(rough, dx)
            correction = ((dy - product) - product_rest + dy_rest - rough * dx_rest) / dx
            nearest[part], rest[part] = _exact_sum(rough, correction)
            doubt = np.abs(rough) * FINE_ROUNDINGS
            sure = rough + (correction - doubt) == rough + (correction + doubt)
        sizes = np.abs([dx, dy, rough])
        sure &= (dy == 0) | ((sizes > 1 / _SAFE_SIZE) & (sizes < _SAFE_SIZE)).all(axis=0)
        for k in (~sure).nonzero()[0]:
            nearest[part.start + k], rest[part.start + k] = _two_floats(points.slope(i[k], j[k]))
    return nearest, rest


def fine_heights(points: SortedPoints, slope: Fraction) -> tuple[Floats, Floats]:
    """y − slope·x for each distinct point, less a typical value, and its greatest error.

    The errors are not finite if anything overflowed.
    """
    nearest, rest = _two_floats(slope)
    heights, rests, errors = np.empty((3, len(points.repeats)))
    with np.errstate(all="ignore"):
        for part in chunks(len(heights), points.check_cancelled):
            x, y = (column[part] for column in points.distinct)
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


class OrdersAtSlope(NamedTuple):
    """The orders of the rows just before and just after a slope, and how many pairs have that slope.

    Rows with equal x keep their order at every slope.
    """

    before: Indices
    after: Indices
    equal: int


def orders_at(points: SortedPoints, slope: Fraction) -> OrdersAtSlope:
    points.check_cancelled()
    order, tied = _sort_points(points, slope)
    points.check_cancelled()
    if not tied.any():
        rows = points.rows_of(order)
        return OrdersAtSlope(rows, rows, 0)

    # Points on one line of this slope go from rising x to falling x.
    places = either_side(tied)
    bounds = run_bounds(~tied[places[:-1]])
    lengths = lengths_of(bounds)
    keys = repeated(np.arange(len(lengths)), lengths) << 32 | order[places]
    keys.sort()
    tied_points = keys & 0xFFFFFFFF
    after = order.copy()
    order[places] = tied_points
    after[places] = tied_points[repeated(bounds[:-1] + bounds[1:] - 1, lengths) - np.arange(len(keys))]

    points.check_cancelled()
    repeats = points.repeats[tied_points]
    on_line = np.add.reduceat(repeats, bounds[:-1])
    equal = int(on_line @ on_line - repeats @ repeats) // 2
    return OrdersAtSlope(points.rows_of(order), points.rows_of(after), equal)


def order_past_every_slope(points: SortedPoints) -> Indices:
    if len(points.x_bounds) > points.n:
        return points.rows[::-1]
    return ranges(points.x_bounds[-2::-1], lengths_of(points.x_bounds)[::-1])


def _sort_points(points: SortedPoints, slope: Fraction) -> tuple[Indices, Mask]:
    """An order of the distinct points, and which of them tie with the next."""
    x, y = points.distinct
    rise, run = slope.as_integer_ratio()
    if rise == 0:
        return _sort_exact_keys(y)
    if points.spans and run * (points.spans[1] + 1) + abs(rise) * (points.spans[0] + 1) < 2**53:
        return _sort_exact_keys(run * y - rise * x)

    order, close = _sort_roughly(points, rise, run)
    if np.count_nonzero(close) > len(order) / 8:
        # Most points lie on one line to within a rounding. Integers would be slow for so many.
        heights, errors = fine_heights(points, slope)
        if np.isfinite(errors).all():
            points.check_cancelled()
            order = heights.argsort()
            close = _in_doubt(heights[order], errors[order])
    if not close.any():
        return order, close
    places = either_side(close)
    doubtful = order[places]
    keys: list[int] = []
    for part in chunks(len(doubtful), points.check_cancelled):
        coordinates = zip(points.integers(x[doubtful[part]]), points.integers(y[doubtful[part]]), strict=True)
        keys += [run * v - rise * u for u, v in coordinates]
    exact = order_integers(keys, points.check_cancelled)
    order[places] = doubtful[exact]
    for part in chunks(len(doubtful) - 1, points.check_cancelled):
        neighbours = zip(exact[part].tolist(), exact[1:][part].tolist(), strict=True)
        close[places[part]] = [keys[one] == keys[other] for one, other in neighbours]
    return order, close


def _sort_exact_keys(keys: Floats) -> tuple[Indices, Mask]:
    order = keys.argsort()
    keys = keys[order]
    return order, keys[1:] == keys[:-1]


def _sort_roughly(points: SortedPoints, rise: int, run: int) -> tuple[Indices, Mask]:
    """An order by rounded keys, and the gaps in it across which points may really tie or change places."""
    x, y = points.centred
    longer = max(abs(rise), run)
    a, b = run / longer, rise / longer
    keys = a * y - b * x
    order = keys.argsort()
    points.check_cancelled()
    keys = keys[order]

    def error(x_size: Value, y_size: Value) -> Value:
        size = max(a, _SMALLEST_NORMAL) * y_size + max(abs(b), _SMALLEST_NORMAL) * x_size
        return size * ROUNDINGS + UNDERFLOW

    close = keys[1:] - keys[:-1] <= 2 * error(*points.extents)
    if not close.any():
        return order, close
    # One far outlier would put every point in doubt, so give each its own error.
    return order, _in_doubt(keys, error(np.abs(x), np.abs(y))[order])


def _in_doubt(keys: Floats, errors: Floats) -> Mask:
    """The gaps between sorted keys that their errors reach across."""
    highest_so_far = np.maximum.accumulate(keys + errors)
    lowest_to_come = np.minimum.accumulate((keys - errors)[::-1])[::-1]
    return highest_so_far[:-1] >= lowest_to_come[1:]
