"""The slopes of many resamples at once.

A resample has no new slopes: it holds the pair (i, j) ci·cj times, if it draws row i ci times. So the slopes
near the median are sorted once, and each resample adds up its own weights along them.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.fitting.ranks.cloud import Cloud
from bothways.fitting.ranks.crossings import Crossings
from bothways.fitting.ranks.decimals import decimal_subsets
from bothways.fitting.ranks.fences import Fence
from bothways.fitting.ranks.inversions import column_dots
from bothways.fitting.ranks.ladder import Ladder
from bothways.fitting.ranks.precision import to_float
from bothways.fitting.ranks.pulse import Pulse
from bothways.fitting.ranks.ranking import Ranking
from bothways.fitting.ranks.slopes import SampleSlopes, Slopes

MAX_POINTS = 10_000
"""The slopes near the median number about n^1.5. Beyond this, a fit of each resample is quicker."""

ALL_SORTED = 30_000
"""So few slopes are all sorted, since the median of a small resample can be anywhere."""

REACH = 1.5
"""The share of the slopes sorted on each side of the median, times √n: about four bootstrap SDs."""


class _Boundary:
    """A fence that resamples are weighed against."""

    def __init__(self, cloud: Cloud, fence: Fence) -> None:
        self.slope = to_float(fence.slope)
        self._under = Crossings(cloud, *fence.under)
        self._through = Crossings(cloud, *fence.through) if fence.equal else None

    def tally(self, weights: Floats) -> tuple[Indices, Indices]:
        below = self._under.weigh(weights).astype(np.int64)
        through = self._through.weigh(weights).astype(np.int64) if self._through else below
        return below, through - below


class Resamples:
    """All that the resamples of one set of points have in common."""

    def __init__(
        self, x: Floats, y: Floats, absolute: bool, rank: Callable[[Slopes], Ranking], pulse: Pulse
    ) -> None:
        self.cloud = cloud = Cloud(x, y, pulse)
        self._points = np.array([x, y])[:, cloud.source]
        self._rank = rank
        slopes = SampleSlopes(cloud, absolute)
        scale = slopes.scale
        low, high = scale.bottom(), scale.top()
        if slopes.finite > ALL_SORTED:
            reach = int(REACH * math.sqrt(cloud.n) * (cloud.n - 1) / 2)
            ends = (rank(slopes).places + np.array([-reach, reach])).clip(0, slopes.finite - 1)
            low, high = map(scale.fence, slopes.exact.at(ends.tolist()))
        self.low = _Boundary(cloud, low)
        self.high = _Boundary(cloud, high) if low.slope < high.slope < math.inf else None
        self.ladder = Ladder(scale, low, high)
        self.boundary = cache(lambda slope: _Boundary(cloud, scale.signed_fence(Fraction(slope))))

    def medians(self, counts: Indices) -> tuple[Floats, Mask]:
        """The slope for each row of counts, and whether it is settled. The rest need their own fit."""
        drawn = counts.T[self.cloud.source]
        slopes = _ResampleSlopes(self, np.ascontiguousarray(drawn, float))
        medians = self._rank(slopes).median()
        # Leaving out the one long value turns binary values into decimals, with other ties.
        same_ties = decimal_subsets(self._points, slopes.weights > 0) == self.cloud.decimal
        return medians, same_ties & ~slopes.out_of_reach


class _ResampleSlopes:
    """The slopes of one resample for each column of weights."""

    def __init__(self, shared: Resamples, weights: Floats) -> None:
        self._shared, self.weights = shared, weights
        same_x = _squared_totals(weights, shared.cloud.x_bounds)
        self.finite = (weights.sum(axis=0).astype(np.int64) ** 2 - same_x) // 2
        self.vertical = (same_x - _squared_totals(weights, shared.cloud.point_bounds)) // 2
        self.out_of_reach = np.zeros(weights.shape[1], bool)

    def tally(self, slope: int) -> tuple[Indices, Indices]:
        return self._shared.boundary(slope).tally(self.weights)

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        low, high = self._shared.low, self._shared.high
        below, equal = low.tally(self.weights)
        found, total = self._shared.ladder.at(ranks - below - equal, self.weights)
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
