"""Every pairwise slope of many small simulated samples, sorted in floating point.

That is as good as exact arithmetic only where no two slopes tie, so it is for values that were never rounded.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.fitting.ranks.grid import rounding_step
from bothways.points.points import Points

MAX_POINTS = 300
"""With more, a selection in each sample by itself is as quick."""


def suits(points: Points) -> bool:
    """Samples from one population are alike, so the first tells whether they were rounded."""
    return (
        len(points) <= MAX_POINTS
        and bool(np.all(points.moments.unexplained > 1e-12))
        and bool(np.diff(np.sort(points.y, axis=0), axis=0).all())
        and not rounding_step(points.y[:, 0])
    )


def _ahead(values: Floats) -> Floats:
    """[sample, k, i] is how far the value k + 1 rows after row i exceeds its own, wrapping round."""
    rows, n = np.ascontiguousarray(values.T), len(values)
    later = sliding_window_view(np.hstack([rows, rows]), n, axis=1)[:, 1 : n // 2 + 1]
    return later - rows[:, None]


class AllPairs:
    """Points run along axis 0 and samples along axis 1, in what it takes and in what it gives."""

    @np.errstate(divide="ignore")
    def __init__(self, x: Floats, y: Floats, absolute: bool) -> None:
        self._n, count = x.shape
        self._absolute = absolute
        self._slopes, run = _ahead(y), _ahead(x)
        self._slopes /= run
        self._shares_x = not np.diff(np.sort(x, axis=0), axis=0).all()
        if self._shares_x:
            self._slopes[run == 0] = np.inf
        if self._n % 2 == 0:
            # Rows half way round from each other would be paired twice.
            self._slopes[:, -1, self._n // 2 :] = np.nan
        pairs = self._n * (self._n - 1) // 2
        self.vertical = _count(self._slopes == np.inf) if self._shares_x else np.zeros(count, int)
        self.finite = pairs - self.vertical
        ranked = np.abs(self._slopes, out=run) if absolute else np.positive(self._slopes, out=run)
        self._sorted = ranked.reshape(count, -1)[:, :pairs]
        self._sorted.sort()

    def tally(self, slope: int) -> tuple[Indices, Indices]:
        return _count(self._slopes < slope), _count(self._slopes == slope)

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        return self._sorted[np.arange(len(self._sorted)), np.where(wanted, ranks, 0)]

    def midway(self, ranks: Indices) -> Value:
        return self.at(ranks, (ranks >= 0) & (ranks < self.finite)).mean(axis=0)

    def balance_by_row(self, slope: Value) -> Indices:
        slopes, bound = np.abs(self._slopes) if self._absolute else self._slopes, slope[:, None, None]
        return self._by_row((slopes > bound).view(np.int8) - (slopes < bound).view(np.int8))

    def partners_by_row(self) -> Value:
        return self._n - 1

    def vertical_by_row(self) -> Value:
        return self._by_row((self._slopes == np.inf).view(np.int8)) if self._shares_x else 0

    def in_given_order(self, by_row: Indices) -> Indices:
        return by_row

    def _by_row(self, terms: Indices) -> Indices:
        """Each pair's term counts for its first row, and for the one k + 1 later."""
        n, twice = self._n, np.concatenate([terms, terms], axis=2).reshape(len(terms), -1)
        as_later = sliding_window_view(twice, n, axis=1)[:, n - 1 :: 2 * n - 1][:, : n // 2]
        return np.asarray((terms + as_later).sum(axis=1, dtype=np.int16).T, np.int64)


def _count(marked: Mask) -> Indices:
    return np.array([np.count_nonzero(sample) for sample in marked])
