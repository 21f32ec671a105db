"""The exact order of the points by y − tx."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.fitting.ranks.cloud import Cloud
from bothways.fitting.ranks.precision import ROUNDINGS, UNDERFLOW, fine_heights, order_integers
from bothways.fitting.ranks.pulse import chunks
from bothways.fitting.ranks.runs import either_side, lengths_of, ranges, repeated, run_bounds

_SMALLEST_NORMAL = 2.0**-1022


class Sweep(NamedTuple):
    """The orders of the rows just before and just after a slope, and how many pairs have that slope.

    Rows with equal x keep their order at every slope.
    """

    before: Indices
    after: Indices
    equal: int


def sweep(cloud: Cloud, slope: Fraction) -> Sweep:
    cloud.pulse()
    order, tied = _sort_points(cloud, slope)
    cloud.pulse()
    if not tied.any():
        rows = cloud.rows_of(order)
        return Sweep(rows, rows, 0)

    # Points on one line of this slope go from rising x to falling x.
    places = either_side(tied)
    bounds = run_bounds(~tied[places[:-1]])
    lengths = lengths_of(bounds)
    keys = repeated(np.arange(len(lengths)), lengths) << 32 | order[places]
    keys.sort()
    points = keys & 0xFFFFFFFF
    after = order.copy()
    order[places] = points
    after[places] = points[repeated(bounds[:-1] + bounds[1:] - 1, lengths) - np.arange(len(points))]

    cloud.pulse()
    repeats = cloud.repeats[points]
    on_line = np.add.reduceat(repeats, bounds[:-1])
    equal = int(on_line @ on_line - repeats @ repeats) // 2
    return Sweep(cloud.rows_of(order), cloud.rows_of(after), equal)


def order_past_every_slope(cloud: Cloud) -> Indices:
    if len(cloud.x_bounds) > cloud.n:
        return cloud.rows[::-1]
    return ranges(cloud.x_bounds[-2::-1], lengths_of(cloud.x_bounds)[::-1])


def _sort_points(cloud: Cloud, slope: Fraction) -> tuple[Indices, Mask]:
    """An order of the distinct points, and which of them tie with the next."""
    x, y = cloud.distinct
    rise, run = slope.as_integer_ratio()
    if rise == 0:
        return _sort_exact_keys(y)
    if cloud.spans and run * (cloud.spans[1] + 1) + abs(rise) * (cloud.spans[0] + 1) < 2**53:
        return _sort_exact_keys(run * y - rise * x)

    order, close = _sort_roughly(cloud, rise, run)
    if np.count_nonzero(close) > len(order) / 8:
        # Most points lie on one line to within a rounding. Integers would be slow for so many.
        heights, errors = fine_heights(cloud, slope)
        if np.isfinite(errors).all():
            cloud.pulse()
            order = heights.argsort()
            close = _in_doubt(heights[order], errors[order])
    if not close.any():
        return order, close
    places = either_side(close)
    points = order[places]
    keys: list[int] = []
    for part in chunks(len(points), cloud.pulse):
        coordinates = zip(cloud.integers(x[points[part]]), cloud.integers(y[points[part]]), strict=True)
        keys += [run * v - rise * u for u, v in coordinates]
    exact = order_integers(keys, cloud.pulse)
    order[places] = points[exact]
    for part in chunks(len(points) - 1, cloud.pulse):
        neighbours = zip(exact[part].tolist(), exact[1:][part].tolist(), strict=True)
        close[places[part]] = [keys[one] == keys[other] for one, other in neighbours]
    return order, close


def _sort_exact_keys(keys: Floats) -> tuple[Indices, Mask]:
    order = keys.argsort()
    keys = keys[order]
    return order, keys[1:] == keys[:-1]


def _sort_roughly(cloud: Cloud, rise: int, run: int) -> tuple[Indices, Mask]:
    """An order by rounded keys, and the gaps in it across which points may really tie or change places."""
    x, y = cloud.centred
    longer = max(abs(rise), run)
    a, b = run / longer, rise / longer
    keys = a * y - b * x
    order = keys.argsort()
    cloud.pulse()
    keys = keys[order]

    def error(x_size: Value, y_size: Value) -> Value:
        size = max(a, _SMALLEST_NORMAL) * y_size + max(abs(b), _SMALLEST_NORMAL) * x_size
        return size * ROUNDINGS + UNDERFLOW

    close = keys[1:] - keys[:-1] <= 2 * error(*cloud.extents)
    if not close.any():
        return order, close
    # One far outlier would put every point in doubt, so give each its own error.
    return order, _in_doubt(keys, error(np.abs(x), np.abs(y))[order])


def _in_doubt(keys: Floats, errors: Floats) -> Mask:
    """The gaps between sorted keys that their errors reach across."""
    highest_so_far = np.maximum.accumulate(keys + errors)
    lowest_to_come = np.minimum.accumulate((keys - errors)[::-1])[::-1]
    return highest_so_far[:-1] >= lowest_to_come[1:]
