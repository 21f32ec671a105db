"""Passing and Bablok (1983)."""

import numpy as np

from bothways.fitting.ranks.kendall import ranks_spanned
from bothways.fitting.ranks.ranking import Ranking
from bothways.fitting.ranks.rule import RankFit, SlopeRule
from bothways.fitting.ranks.slopes import SampleSlopes, Slopes, kendall_sign


class PassingBablok(SlopeRule):
    """The median of the N slopes other than −1, shifted up by the number K of slopes below −1.

    Pairs with equal x count as infinite. If Kendall's τ is negative, y is mirrored first. The limits have
    ranks M + K and N − M + 1 + K, where M = round((N − C)/2); with M < 1 they are unbounded.
    """

    why_no_line = "The points neither rise nor fall, so the shifted median lies beyond the steepest slope."

    def ranking(self, slopes: Slopes) -> Ranking:
        mirrored = kendall_sign(slopes) < 0
        # Mirroring turns the slopes of 1 and above into those of −1 and below.
        below, minus_ones = (0, 0) if mirrored.all() else slopes.tally(-1)
        under_one, ones = slopes.tally(1) if mirrored.any() else (0, 0)
        K = np.where(mirrored, slopes.finite - under_one - ones, below)
        dropped = np.where(mirrored, ones, minus_ones)
        N = slopes.finite + slopes.vertical - dropped
        return Ranking(slopes, N, skipped=K + dropped, mirrored=mirrored)

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        N = int(ranking.count)
        M = round((N - ranks_spanned(slopes.cloud.n, level)) / 2)
        return self._fit_between(ranking, M, N - M + 1)


PASSING_BABLOK: SlopeRule = PassingBablok()
