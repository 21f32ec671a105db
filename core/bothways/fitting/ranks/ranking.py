"""The slopes that a rule takes the median of."""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.fitting.ranks.slopes import Slopes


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
