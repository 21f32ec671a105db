"""Passing and Bablok (1983)."""

import numpy as np

from bothways.methods.pairwise.kendall import ranks_spanned
from bothways.methods.pairwise.ranking import Ranking
from bothways.methods.pairwise.rule import RankFit, SlopeRule
from bothways.methods.pairwise.slopes import SampleSlopes, Slopes, kendall_sign


class PassingBablok(SlopeRule):
    """The median of the N slopes other than −1, shifted up by the number K of slopes below −1.

    Pairs with equal x count as infinite. If Kendall's τ is negative, y is mirrored first. The limits have
    ranks M + K and N − M + 1 + K, where M = round((N − C)/2); with M < 1 they are unbounded.
    """

    why_no_line = "The points neither rise nor fall, so the shifted median lies beyond the steepest slope."

    def ranking(self, slopes: Slopes) -> Ranking:
        mirrored = kendall_sign(slopes) < 0
        K = dropped = 0
        if not mirrored.all():
            K, dropped = slopes.tally(-1)
        if mirrored.any():
            below_one, ones = slopes.tally(1)
            K = np.where(mirrored, slopes.finite - below_one - ones, K)[()]
            dropped = np.where(mirrored, ones, dropped)[()]
        N = slopes.finite + slopes.vertical - dropped
        return Ranking(slopes, N, skipped=K + dropped, mirrored=mirrored)

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        N = int(ranking.count)
        M = round((N - ranks_spanned(slopes.cloud.n, level)) / 2)
        return self._fit_between(ranking, M, N - M + 1)


PASSING_BABLOK: SlopeRule = PassingBablok()
