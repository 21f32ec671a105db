"""The points in the form that exact comparisons need."""

import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.fitting.ranks.decimals import as_whole_numbers
from bothways.fitting.ranks.pulse import Pulse
from bothways.fitting.ranks.runs import lengths_of, ranges, repeated, run_bounds

Pairs = tuple[Indices, Indices]
"""The rows at the two ends of each pair."""

_SUMS_MAY_OVERFLOW = 2.0**1020


class Cloud:
    """The points, sorted by x and then y, as floats that are taken to be exact.

    Short decimals become whole numbers. A row is a place in the sorted order; repeats of a point are
    adjacent rows.
    """

    def __init__(self, x: Floats, y: Floats, pulse: Pulse) -> None:
        self.pulse = pulse
        self.n = len(x)
        points = np.array([x, y])
        pulse()
        whole = as_whole_numbers(points)
        self.decimal = whole is not None
        if whole is not None:
            points = whole
        elif np.abs(points).max() > _SUMS_MAY_OVERFLOW:
            points /= 16
        self.spans = (int(points[0].max()), int(points[1].max())) if self.decimal else None
        # Two slopes of small whole numbers that differ at all differ by more than a rounding.
        self.floats_suffice = self.spans is not None and math.prod(self.spans) < 2**50

        pulse()
        self.source = points[0].argsort()
        self.x: Floats = points[0][self.source]
        new_x = self.x[1:] != self.x[:-1]
        self.x_bounds = run_bounds(new_x)
        if len(self.x_bounds) <= self.n:
            self._order_equal_x(points[1])
        self.y: Floats = points[1][self.source]
        self.point_bounds = run_bounds(new_x | (self.y[1:] != self.y[:-1]))
        self.repeats = lengths_of(self.point_bounds)
        self.rows = np.arange(self.n)
        pulse()

    def _order_equal_x(self, y: Floats) -> None:
        self.pulse()
        by_y = y[self.source].argsort()
        self.pulse()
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
        if self.decimal:
            return 0
        return max(0, 53 - int(min(np.frexp(self.x)[1].min(), np.frexp(self.y)[1].min())))
