"""The points in sorted order, as exact comparisons need them, and helpers for runs of equal values."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.fitting.ranks.grid import as_whole_numbers
from bothways.points.moments import blocks
from bothways.progress import Progress

CheckCancelled = Callable[[], None]
"""Called between short steps. It raises `Cancelled` to stop the work."""

_STEPS_TO_HALFWAY = 50
_CHUNK = 1 << 14

_REPEATED_AT_ONCE = 1 << 18

Pairs = tuple[Indices, Indices]
"""The rows at the two ends of each pair."""

_SUMS_MAY_OVERFLOW = 2.0**1020


def cancellation_check(progress: Progress) -> CheckCancelled:
    """Report a share that creeps towards 1."""
    steps = count()
    return lambda: progress(1 - _STEPS_TO_HALFWAY / (_STEPS_TO_HALFWAY + next(steps)))


def chunks(total: int, check_cancelled: CheckCancelled, size: int = _CHUNK) -> Iterator[slice]:
    """Cover range(total) in pieces that fit the cache and soon let other threads run."""
    for start in range(0, total, size):
        check_cancelled()
        yield slice(start, min(start + size, total))


def run_bounds(differs: Mask) -> Indices:
    """Where each run starts, and where the last ends, given which values differ from the next."""
    return np.concatenate(([True], differs, [True])).nonzero()[0]


def lengths_of(bounds: Indices) -> Indices:
    return bounds[1:] - bounds[:-1]


def repeated(values: Indices, counts: Indices) -> Indices:
    """`np.repeat`, in pieces, because it holds up every other thread while it works."""
    if len(values) <= _REPEATED_AT_ONCE:
        return values.repeat(counts)
    parts = blocks(len(values), _REPEATED_AT_ONCE)
    return np.concatenate([values[part].repeat(counts[part]) for part in parts])


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """Join range(start, start + length) for each start and length."""
    joined: Indices = repeated(starts - lengths.cumsum() + lengths, lengths)
    joined += np.arange(len(joined))
    return joined


def either_side(links: Mask) -> Indices:
    """The places that are linked to a neighbour, given which are linked to the next."""
    linked = np.zeros(len(links) + 1, bool)
    linked[1:] = links
    linked[:-1] |= links
    return linked.nonzero()[0]


class SortedPoints:
    """The points, sorted by x and then y, as floats that are taken to be exact.

    Rounded values become whole numbers. A row is a place in the sorted order; repeats of a point are
    adjacent rows.
    """

    @classmethod
    def of(cls, x: Floats, y: Floats, check_cancelled: CheckCancelled) -> "SortedPoints":
        xy = np.array([x, y])
        check_cancelled()
        whole = as_whole_numbers(xy)
        return cls(xy if whole is None else whole, whole is not None, check_cancelled)

    def resampled(self, counts: Indices) -> "SortedPoints":
        """With each of the given points repeated so often. They keep their ties."""
        xy = np.array([self.x, self.y]).repeat(counts[self.source], axis=1)
        return SortedPoints(xy, self.whole, self.check_cancelled)

    def __init__(self, xy: Floats, whole: bool, check_cancelled: CheckCancelled) -> None:
        self.check_cancelled = check_cancelled
        self.n, self.whole = xy.shape[1], whole
        if not whole and np.abs(xy).max() > _SUMS_MAY_OVERFLOW:
            xy = xy / 16
        self.spans = (int(xy[0].max()), int(xy[1].max())) if self.whole else None
        # Two slopes of small whole numbers that differ at all differ by more than a rounding.
        self.floats_suffice = self.spans is not None and math.prod(self.spans) < 2**50

        check_cancelled()
        self.source = xy[0].argsort()
        self.x: Floats = xy[0][self.source]
        new_x = self.x[1:] != self.x[:-1]
        self.x_bounds = run_bounds(new_x)
        if len(self.x_bounds) <= self.n:
            self._order_equal_x(xy[1])
        self.y: Floats = xy[1][self.source]
        self.point_bounds = run_bounds(new_x | (self.y[1:] != self.y[:-1]))
        self.repeats = lengths_of(self.point_bounds)
        self.rows = np.arange(self.n)
        check_cancelled()

    def _order_equal_x(self, y: Floats) -> None:
        self.check_cancelled()
        by_y = y[self.source].argsort()
        self.check_cancelled()
        lengths = lengths_of(self.x_bounds)
        keys = repeated(np.arange(len(lengths)), lengths)[by_y] << 32 | np.arange(self.n)
        keys.sort()
        self.source = self.source[by_y[keys & 0xFFFFFFFF]]

    @cached_property
    def distinct(self) -> tuple[Floats, Floats]:
        """x and y with each point once."""
        firsts = self.point_bounds[:-1]
        return (self.x, self.y) if len(firsts) == self.n else (self.x[firsts], self.y[firsts])

    @cached_property
    def centred(self) -> tuple[Floats, Floats]:
        """`distinct` without any offset from the origin, to within a rounding."""
        x, y = self.distinct
        return x - min(max(0, x[0]), x[-1]), y - min(max(0, y.min()), y.max())

    @cached_property
    def extents(self) -> tuple[float, float]:
        """The largest sizes in `centred`."""
        x, y = self.centred
        return float(max(-x[0], x[-1])), float(np.abs(y).max())

    def rows_of(self, points: Indices) -> Indices:
        """Turn an order of all the distinct points into an order of the rows."""
        if len(points) == self.n:
            return points
        return ranges(self.point_bounds[points], self.repeats[points])

    def slope(self, i: Value, j: Value) -> Fraction:
        """The exact slope between two rows."""
        x0, x1, y0, y1 = self.integers(np.array([self.x[i], self.x[j], self.y[i], self.y[j]]))
        return Fraction(y1 - y0, x1 - x0)

    def integers(self, coordinates: Floats) -> list[int]:
        """Coordinates of these points, all multiplied by the same power of two."""
        bits = self._binary_places + 1
        return [
            top << bits - low.bit_length() for top, low in map(float.as_integer_ratio, coordinates.tolist())
        ]

    @cached_property
    def _binary_places(self) -> int:
        if self.whole:
            return 0
        return max(0, 53 - int(min(np.frexp(self.x)[1].min(), np.frexp(self.y)[1].min())))
