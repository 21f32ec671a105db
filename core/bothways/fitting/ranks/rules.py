"""Theil-Sen and the two forms of Passing-Bablok: which slopes each ranks, and its textbook limits."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.ranks.slopes import (
    MAX_POINTS,
    Ranking,
    Resamples,
    RowSlopes,
    SampleSlopes,
    Slopes,
    kendall_sign,
)
from bothways.fitting.ranks.sorted_points import SortedPoints, cancellation_check, lengths_of, run_bounds
from bothways.progress import Progress, unwatched


@dataclass(frozen=True)
class RankFit:
    """A slope, infinite for a vertical line. A limit that the data do not bound is infinite."""

    slope: float
    slope_ci: tuple[float, float] | None = None
    slope_se: float | None = None


class SlopeRule(ABC):
    """A way to take a median of the pairwise slopes. x and y are finite, with at least two rows."""

    absolute: ClassVar[bool] = False
    exact_x: ClassVar[bool] = False
    why_no_line: ClassVar[str]

    @abstractmethod
    def ranking(self, slopes: Slopes) -> Ranking:
        """The slopes to take the median of."""

    @abstractmethod
    def scores(self, slopes: RowSlopes, ranking: Ranking, slope: Value) -> Value:
        """For each row, how many of its pairs call for a higher slope, less how many for a lower."""

    @abstractmethod
    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit: ...

    def fit(
        self, x: Floats, y: Floats, level: float | None = None, progress: Progress = unwatched
    ) -> RankFit:
        """The slope, with its confidence limits if a level such as 0.95 is given."""
        slopes = SampleSlopes(SortedPoints.of(x, y, cancellation_check(progress)), self.absolute)
        if slopes.finite + slopes.vertical == 0:
            raise NoAnswerError("All the points coincide, so they define no line.")
        ranking = self.ranking(slopes)
        if level is None:
            return RankFit(self._slope(ranking))
        return self._fit_with_limits(slopes, ranking, level)

    def resampler(self, x: Floats, y: Floats, progress: Progress = unwatched) -> Callable[[Indices], Floats]:
        """A function from (B, n) counts of how often each row is drawn to the B slopes, NaN where none.

        Each is that of `fit` on the repeated rows, on the grid of all the rows.
        """
        points = SortedPoints.of(x, y, cancellation_check(progress))
        shared = Resamples(points, self.absolute, self.ranking) if len(x) <= MAX_POINTS else None

        def slopes_of(counts: Indices) -> Floats:
            found, settled = shared.medians(counts) if shared else (np.empty(len(counts)), np.False_)
            for k in np.broadcast_to(~settled, found.shape).nonzero()[0]:
                found[k] = math.nan
                if counts[k].sum() > 1:
                    found[k] = self.ranking(SampleSlopes(points.resampled(counts[k]), self.absolute)).median()
            return found

        return slopes_of

    def _slope(self, ranking: Ranking) -> float:
        slope = float(ranking.median())
        if math.isnan(slope):
            raise NoAnswerError(self.why_no_line)
        return slope

    def _fit_between(self, ranking: Ranking, low_rank: int, high_rank: int) -> RankFit:
        # Asking for the middle along with the limits lets one selection serve all.
        low, high = sorted(ranking.at(np.array([low_rank, high_rank, *ranking.middle]))[:2].tolist())
        return RankFit(self._slope(ranking), (low, high))


def ranks_spanned(n: int, level: float, *ties: Indices) -> float:
    """C = z·√((n(n − 1)(2n + 5) − Σ u(u − 1)(2u + 5)) / 18), over the sizes u of any groups of ties."""
    variance = score_variance(n) - sum(score_variance(sizes.astype(float)).sum() for sizes in ties)
    return critical_value(level) * math.sqrt(max(variance, 0))


def score_variance(n: Value) -> Value:
    """Of Kendall's score, for n independent points with errors of one distribution."""
    return n * (n - 1) * (2 * n + 5) / 18


class TheilSen(SlopeRule):
    """The median of the N slopes (yj − yi)/(xj − xi) between points with different x.

    The limits have ranks round((N − C)/2) and round((N + C)/2) + 1, with C reduced for ties in x and in y.
    """

    exact_x = True
    why_no_line = "x does not vary, so no pair of points has a slope."

    def ranking(self, slopes: Slopes) -> Ranking:
        return Ranking(slopes, slopes.finite)

    def scores(self, slopes: RowSlopes, ranking: Ranking, slope: Value) -> Value:
        return slopes.balance_by_row(slope) - slopes.vertical_by_row()

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        points = slopes.points
        y = np.sort(points.y)
        N = ranking.count
        C = ranks_spanned(
            points.n, level, lengths_of(points.x_bounds), lengths_of(run_bounds(y[1:] != y[:-1]))
        )
        return self._fit_between(ranking, round((N - C) / 2), round((N + C) / 2) + 1)


THEIL_SEN: SlopeRule = TheilSen()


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

    def scores(self, slopes: RowSlopes, ranking: Ranking, slope: Value) -> Value:
        # Slopes beyond −1, or 1 if mirrored, are ranked as if they had turned through the vertical.
        side = 1 - 2 * ranking.mirrored
        return slopes.balance_by_row(slope) - slopes.balance_by_row(-side) + side * slopes.partners_by_row()

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        N = int(ranking.count)
        M = round((N - ranks_spanned(slopes.points.n, level)) / 2)
        return self._fit_between(ranking, M, N - M + 1)


PASSING_BABLOK: SlopeRule = PassingBablok()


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

    def scores(self, slopes: RowSlopes, ranking: Ranking, slope: Value) -> Value:
        return ranking.sign * slopes.balance_by_row(slope)

    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit:
        b, n = self._slope(ranking), slopes.points.n
        if n < 4 or math.isinf(b):
            return RankFit(b, (-math.inf, math.inf), math.inf)
        t = critical_value(level, n - 2)
        tau = slopes.balance_by_row(slopes.midway(ranking.places)).astype(float)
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
