"""The equivariant Passing-Bablok slope (Bablok, Passing, Bender and Schneider 1988)."""

import math

import numpy as np

from bothways.fitting.distributions import critical_value
from bothways.fitting.ranks.ranking import Ranking
from bothways.fitting.ranks.rule import RankFit, SlopeRule
from bothways.fitting.ranks.slopes import SampleSlopes, Slopes, kendall_sign


class Equivariant(SlopeRule):
    """The median b of the absolute slopes, with the sign of Kendall's τ. Equal x counts as infinite.

    The limits are b ± t·se, on n − 2 degrees of freedom, as in the R package mcr:

        τi = Σj sign(|slope ij| − |b|)
        v  = (4 Σ τi² − 2n(n − 1)) / (n(n − 1)(n − 2)(n − 3))
        se = (Q(½ + t√v/2) − Q(½ − t√v/2)) / 2t

    Q interpolates linearly between the sorted absolute slopes.
    """

    absolute = True
    why_no_line = "The points neither rise nor fall (Kendall's tau is 0), so the slope has no sign."

    def ranking(self, slopes: Slopes) -> Ranking:
        return Ranking(slopes, slopes.finite + slopes.vertical, sign=kendall_sign(slopes))

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        b, n = self._slope(ranking), slopes.cloud.n
        if n < 4 or math.isinf(b):
            return RankFit(b, (-math.inf, math.inf), math.inf)
        t = critical_value(level, n - 2)
        low, high = slopes.exact.at(ranking.places.tolist())
        tau = slopes.balance_by_row((low + high) / 2).astype(float)
        v = (4 * float(np.square(tau).sum()) - 2 * n * (n - 1)) / (n * (n - 1) * (n - 2) * (n - 3))
        # mcr's floor is 1e-5 at any n, which would overtake v itself, about 0.4/n, on large samples.
        reach = min(t * math.sqrt(max(v, min(1e-5, 0.1 / n))), 1) / 2
        se = _spread(ranking, 0.5 - reach, 0.5 + reach) / (2 * t)
        return RankFit(b, (b - t * se, b + t * se), se)


def _spread(ranking: Ranking, low: float, high: float) -> float:
    """Q(high) − Q(low)."""
    ranks = 1 + (ranking.count - 1) * np.array([low, high])
    floors = np.floor(ranks)
    under, over = ranking.at(np.array([floors, np.ceil(ranks)], np.int64))
    if np.isinf(over[1]):
        return math.inf
    quantiles = under + (ranks - floors) * (over - under)
    return float(quantiles[1] - quantiles[0])


EQUIVARIANT: SlopeRule = Equivariant()
