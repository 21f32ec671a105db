"""The ranked pairwise slopes of one sample, or of many resamples at once.

A resample has no new slopes: it holds the pair (i, j) ci·cj times, if it draws row i ci times. So the slopes
near the median are sorted once, and each resample adds up its own weights along them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Protocol

import numpy as np

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.fitting.ranks.crossings import Crossings, SlopeBound, SlopeMeasure, SlopeRange, column_dots
from bothways.fitting.ranks.exact import to_float
from bothways.fitting.ranks.selection import Selection
from bothways.fitting.ranks.sorted_points import SortedPoints, chunks, lengths_of, repeated

_CACHED_WEIGHTS = 1 << 18

MAX_POINTS = 10_000
"""The slopes near the median number about n^1.5. Beyond this, a fit of each resample is quicker."""

MAX_ALL_SORTED = 30_000
"""So few slopes are all sorted, since the median of a small resample can be anywhere."""

REACH = 1.5
"""The share of the slopes sorted on each side of the median, times √n: about four bootstrap SDs."""


class Slopes(Protocol):
    """The slopes of one sample, or of many at once. A repeated point has no slope with itself."""

    finite: Value
    vertical: Value

    def tally(self, slope: int) -> tuple[Value, Value]:
        """How many finite slopes lie below this one, and how many equal it."""

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        """The finite slopes, or absolute slopes, at those ranks from 0 that are `wanted`."""


class RowSlopes(Slopes, Protocol):
    """Slopes that can also be counted for each row, as the default interval needs."""

    def midway(self, ranks: Indices) -> Value:
        """Between the finite slopes at two ranks from 0."""

    def balance_by_row(self, slope: Value) -> Indices:
        """For each row, how many of its pairs lie above this slope, vertical or not, less how many below."""

    def partners_by_row(self) -> Value:
        """How many rows differ from each."""

    def vertical_by_row(self) -> Value: ...

    def in_given_order(self, by_row: Indices) -> Indices: ...


def kendall_sign(slopes: Slopes) -> Value:
    """The sign of Kendall's τ: of the number of rising pairs less the number of falling pairs."""
    falling, level = slopes.tally(0)
    return np.sign(slopes.finite - level - 2 * falling)


class SampleSlopes:
    """The slopes of one set of points."""

    def __init__(self, points: SortedPoints, absolute: bool) -> None:
        self.points = points
        self.measure = SlopeMeasure(points, absolute)
        sharing_x = lengths_of(points.x_bounds)
        same_x = int(sharing_x @ sharing_x)
        self.finite = (points.n**2 - same_x) // 2
        self.vertical = (same_x - int(points.repeats @ points.repeats)) // 2
        self.exact = Selection(self.measure, self.finite)

    def tally(self, slope: int) -> tuple[int, int]:
        bound = self.measure.signed_bound(Fraction(slope))
        return Crossings(self.points, *bound.under).count(), bound.equal

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        found = np.zeros(ranks.shape)
        found[wanted] = [to_float(slope) for slope in self.exact.at(ranks[wanted].tolist())]
        return found

    def midway(self, ranks: Indices) -> Fraction:
        low, high = self.exact.at(ranks.tolist())
        return (low + high) / 2

    def in_given_order(self, by_row: Indices) -> Indices:
        found = np.empty_like(by_row)
        found[self.points.source] = by_row
        return found

    def balance_by_row(self, slope: Fraction | np.integer) -> Indices:
        bound = self.measure.bound(slope if isinstance(slope, Fraction) else Fraction(int(slope)))
        under = Crossings(self.points, *bound.under).count_by_row()
        through = Crossings(self.points, *bound.through).count_by_row() if bound.equal else under
        return self.partners_by_row() - through - under

    def partners_by_row(self) -> Indices:
        partners: Indices = self.points.n - repeated(self.points.repeats, self.points.repeats)
        return partners

    def vertical_by_row(self) -> Indices:
        sharing_x = lengths_of(self.points.x_bounds)
        vertical: Indices = repeated(sharing_x, sharing_x) - (self.points.n - self.partners_by_row())
        return vertical


@dataclass(frozen=True)
class Ranking:
    """`count` slopes, ranked from 1, that start after the lowest `skipped`. Vertical pairs come last.

    If `mirrored`, they are ranked as those of (x, −y), and reported as those of (x, y). The median is
    multiplied by `sign`.
    """

    slopes: Slopes
    count: Value
    skipped: Value = 0
    mirrored: Value = False
    sign: Value = 1

    @property
    def middle(self) -> Indices:
        """The two ranks that the median lies between; the same one twice for an odd count."""
        return np.array([(self.count + 1) // 2, self.count // 2 + 1])

    @property
    def places(self) -> Indices:
        """Where `middle` lies among all the finite slopes, from 0."""
        return self._places(self.middle)

    def at(self, ranks: Indices) -> Floats:
        """The slopes at these ranks, infinite where vertical or off either end."""
        finite = (ranks >= 1) & (ranks + self.skipped <= self.slopes.finite)
        found = self.slopes.at(self._places(ranks), finite)
        return np.where(finite, found, np.where((ranks < 1) != self.mirrored, -np.inf, np.inf))

    def median(self) -> Floats:
        """Infinite for a vertical line, and NaN where there is no median or it lacks a sign."""
        middle = self.middle
        low, high = self.at(middle)
        with np.errstate(invalid="ignore"):
            median = np.where(low == high, low, low / 2 + high / 2)
            signed = np.where(np.isinf(median), np.inf, self.sign * median + 0.0)
        exists = (self.count > 0) & (middle[1] + self.skipped <= self.slopes.finite + self.slopes.vertical)
        has_sign = (self.sign != 0) | (median == 0) | np.isinf(median)
        return np.where(exists & has_sign, signed, np.nan)

    def _places(self, ranks: Indices) -> Indices:
        places: Indices = ranks + self.skipped - 1
        return np.where(self.mirrored, self.slopes.finite - 1 - places, places)


class WeightedSlopes:
    """Sorted pairwise slopes in equal blocks, for weighted quantiles under bootstrap counts."""

    def __init__(self, measure: SlopeMeasure, low: SlopeBound, high: SlopeBound) -> None:
        points = measure.points
        self._check_cancelled = points.check_cancelled
        pairs = (
            SlopeRange(points, low, high).pairs
            if low.slope < high.slope
            else (points.rows[:0], points.rows[:0])
        )
        # Rounding to nearest keeps order, so the rounded slopes have the rounded order statistics.
        slopes = measure.rough_slopes(pairs) if points.whole else measure.fine_slopes(pairs)[0]
        points.check_cancelled()
        order = slopes.argsort()
        points.check_cancelled()
        self._width = min(math.isqrt(len(order)) // 3 + 1, 256)
        # The last block is filled up with an extra row n, which has no weight.
        filler = np.full(self._width - len(order) % self._width, points.n)
        self._i, self._j = (np.concatenate((rows[order], filler)).reshape(-1, self._width) for rows in pairs)
        self._slopes = np.concatenate((slopes[order], filler))

    def at(self, ranks: Indices, weights: Floats) -> tuple[Floats, Indices]:
        """For each column of weights, the slopes at its column of ranks, and the total weight.

        A rank that is out of range gets an arbitrary slope.
        """
        n, samples = weights.shape
        # Moving the weights about is most of the work, so they are kept as narrow as a block's total allows.
        counts = np.zeros(
            (n + 1, samples), np.min_scalar_type(int(weights.max(initial=0)) ** 2 * self._width)
        )
        counts[:n] = weights
        totals = np.zeros((len(self._i) + 1, samples), np.int64)
        for part in chunks(
            len(self._i), self._check_cancelled, _CACHED_WEIGHTS // (self._width * samples + 1) + 1
        ):
            products = counts.take(self._i[part].T, axis=0)
            products *= counts.take(self._j[part].T, axis=0)
            totals[1:][part] = products.sum(axis=0, dtype=counts.dtype)
        totals.cumsum(axis=0, out=totals)

        columns = np.arange(samples)
        blocks = (totals[1:-1, None] <= ranks).sum(axis=0)
        products = counts.take(self._i[blocks] * samples + columns[:, None])
        products *= counts.take(self._j[blocks] * samples + columns[:, None])
        remaining = ranks - totals[blocks, columns]
        steps = (products.cumsum(axis=-1, dtype=np.int64) > remaining[..., None]).argmax(axis=-1)
        return self._slopes[blocks * self._width + steps], totals[-1]


class _WeightedBound:
    """Counts the slopes below and at a bound, under each resample's weights."""

    def __init__(self, points: SortedPoints, bound: SlopeBound) -> None:
        self.slope = to_float(bound.slope)
        self._under = Crossings(points, *bound.under)
        self._through = Crossings(points, *bound.through) if bound.equal else None

    def tally(self, weights: Floats) -> tuple[Indices, Indices]:
        below = self._under.weigh(weights).astype(np.int64)
        through = self._through.weigh(weights).astype(np.int64) if self._through else below
        return below, through - below


class Resamples:
    """The sorted slopes and bounds that all resamples of one set of points share."""

    def __init__(self, points: SortedPoints, absolute: bool, rank: Callable[[Slopes], Ranking]) -> None:
        self.points = points
        self._rank = rank
        slopes = SampleSlopes(points, absolute)
        measure = slopes.measure
        low, high = measure.bottom(), measure.top()
        if slopes.finite > MAX_ALL_SORTED:
            reach = int(REACH * math.sqrt(points.n) * (points.n - 1) / 2)
            ends = (rank(slopes).places + np.array([-reach, reach])).clip(0, slopes.finite - 1)
            low, high = map(measure.bound, slopes.exact.at(ends.tolist()))
        self.low = _WeightedBound(points, low)
        self.high = _WeightedBound(points, high) if low.slope < high.slope < math.inf else None
        self.between = WeightedSlopes(measure, low, high)
        self.bound = cache(lambda slope: _WeightedBound(points, measure.signed_bound(Fraction(slope))))

    def medians(self, counts: Indices) -> tuple[Floats, Mask]:
        """The slope for each row of counts, and whether it is settled. The rest need their own fit."""
        drawn = counts.T[self.points.source]
        slopes = _ResampleSlopes(self, np.ascontiguousarray(drawn, float))
        medians = self._rank(slopes).median()
        return medians, ~slopes.out_of_reach


class _ResampleSlopes:
    """The slopes of one resample for each column of weights."""

    def __init__(self, shared: Resamples, weights: Floats) -> None:
        self._shared, self.weights = shared, weights
        same_x = _squared_totals(weights, shared.points.x_bounds)
        self.finite = (weights.sum(axis=0).astype(np.int64) ** 2 - same_x) // 2
        self.vertical = (same_x - _squared_totals(weights, shared.points.point_bounds)) // 2
        self.out_of_reach = np.zeros(weights.shape[1], bool)

    def tally(self, slope: int) -> tuple[Indices, Indices]:
        return self._shared.bound(slope).tally(self.weights)

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        low, high = self._shared.low, self._shared.high
        below, equal = low.tally(self.weights)
        found, total = self._shared.between.at(ranks - below - equal, self.weights)
        found[ranks < below + equal] = low.slope
        reached = below + equal + total
        if high and (beyond := ranks >= reached).any():
            found[beyond] = high.slope
            reached = reached + high.tally(self.weights)[1]
        self.out_of_reach |= (wanted & ((ranks < below) | (ranks >= reached))).any(axis=0)
        return found


def _squared_totals(weights: Floats, bounds: Indices) -> Indices:
    """The sum over runs of rows of (the run's weight)²."""
    if len(bounds) <= len(weights):
        weights = np.add.reduceat(weights, bounds[:-1])
    return column_dots(weights, weights).astype(np.int64)
