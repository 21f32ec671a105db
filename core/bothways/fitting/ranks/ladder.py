"""Weighted order statistics of a fixed list of pairs."""

import math

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.ranks.fences import Fence, Gap, Scale
from bothways.fitting.ranks.pulse import chunks

_CACHED_WEIGHTS = 1 << 18


class Ladder:
    """The pairs between two fences, sorted by slope, in rungs of equally many."""

    def __init__(self, scale: Scale, low: Fence, high: Fence) -> None:
        cloud = scale.cloud
        self._pulse = cloud.pulse
        pairs = Gap(cloud, low, high).pairs if low.slope < high.slope else (cloud.rows[:0], cloud.rows[:0])
        # Rounding to nearest keeps order, so the rounded slopes have the rounded order statistics.
        slopes = scale.rough_slopes(pairs) if cloud.decimal else scale.fine_slopes(pairs)[0]
        cloud.pulse()
        order = slopes.argsort()
        cloud.pulse()
        self._width = min(math.isqrt(len(order)) // 3 + 1, 256)
        # The last rung is filled up with an extra row n, which has no weight.
        filler = np.full(self._width - len(order) % self._width, cloud.n)
        self._i, self._j = (np.concatenate((rows[order], filler)).reshape(-1, self._width) for rows in pairs)
        self._slopes = np.concatenate((slopes[order], filler))

    def at(self, ranks: Indices, weights: Floats) -> tuple[Floats, Indices]:
        """For each column of weights, the slopes at its column of ranks, and the weight of the whole ladder.

        A rank that is off the ladder gets an arbitrary slope.
        """
        n, samples = weights.shape
        # Moving the weights about is most of the work, so they are kept as narrow as a rung's total allows.
        counts = np.zeros(
            (n + 1, samples), np.min_scalar_type(int(weights.max(initial=0)) ** 2 * self._width)
        )
        counts[:n] = weights
        climbed = np.zeros((len(self._i) + 1, samples), np.int64)
        for part in chunks(len(self._i), self._pulse, _CACHED_WEIGHTS // (self._width * samples + 1) + 1):
            products = counts.take(self._i[part].T, axis=0)
            products *= counts.take(self._j[part].T, axis=0)
            climbed[1:][part] = products.sum(axis=0, dtype=counts.dtype)
        climbed.cumsum(axis=0, out=climbed)

        columns = np.arange(samples)
        rungs = (climbed[1:-1, None] <= ranks).sum(axis=0)
        products = counts.take(self._i[rungs] * samples + columns[:, None])
        products *= counts.take(self._j[rungs] * samples + columns[:, None])
        remaining = ranks - climbed[rungs, columns]
        steps = (products.cumsum(axis=-1, dtype=np.int64) > remaining[..., None]).argmax(axis=-1)
        return self._slopes[rungs * self._width + steps], climbed[-1]
