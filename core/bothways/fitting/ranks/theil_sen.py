"""Theil (1950) and Sen (1968)."""

import numpy as np

from bothways.fitting.ranks.kendall import ranks_spanned
from bothways.fitting.ranks.ranking import Ranking
from bothways.fitting.ranks.rule import RankFit, SlopeRule
from bothways.fitting.ranks.runs import lengths_of, run_bounds
from bothways.fitting.ranks.slopes import SampleSlopes, Slopes


class TheilSen(SlopeRule):
    """The median of the N slopes (yj − yi)/(xj − xi) between points with different x.

    The limits have ranks round((N − C)/2) and round((N + C)/2) + 1, with C reduced for ties in x and in y.
    """

    why_no_line = "x does not vary, so no pair of points has a slope."

    def ranking(self, slopes: Slopes) -> Ranking:
        return Ranking(slopes, slopes.finite)

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        cloud = slopes.cloud
        y = np.sort(cloud.y)
        N = ranking.count
        C = ranks_spanned(cloud.n, level, lengths_of(cloud.x_bounds), lengths_of(run_bounds(y[1:] != y[:-1])))
        return self._fit_between(ranking, round((N - C) / 2), round((N + C) / 2) + 1)


THEIL_SEN: SlopeRule = TheilSen()
