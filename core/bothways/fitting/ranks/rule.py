"""What the three rank methods have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.errors import NoAnswerError
from bothways.fitting.ranks.cloud import Cloud
from bothways.fitting.ranks.pulse import Pulse, pulse_for
from bothways.fitting.ranks.ranking import Ranking
from bothways.fitting.ranks.resampling import MAX_POINTS, Resamples
from bothways.fitting.ranks.slopes import SampleSlopes, Slopes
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
    why_no_line: ClassVar[str]

    @abstractmethod
    def ranking(self, slopes: Slopes) -> Ranking:
        """The slopes to take the median of."""

    @abstractmethod
    def _fit_with_limits(self, slopes: SampleSlopes, ranking: Ranking, level: float) -> RankFit: ...

    def fit(
        self, x: Floats, y: Floats, level: float | None = None, progress: Progress = unwatched
    ) -> RankFit:
        """The slope, with its confidence limits if a level such as 0.95 is given."""
        slopes = SampleSlopes(Cloud(x, y, pulse_for(progress)), self.absolute)
        if slopes.finite + slopes.vertical == 0:
            raise NoAnswerError("All the points coincide, so they define no line.")
        ranking = self.ranking(slopes)
        if level is None:
            return RankFit(self._slope(ranking))
        return self._fit_with_limits(slopes, ranking, level)

    def resampler(self, x: Floats, y: Floats, progress: Progress = unwatched) -> Callable[[Indices], Floats]:
        """A function from (B, n) counts of how often each row is drawn to the B slopes, NaN where none.

        Each is exactly that of `fit` on the repeated rows. The function calls `progress` too.
        """
        pulse = pulse_for(progress)
        shared = Resamples(x, y, self.absolute, self.ranking, pulse) if len(x) <= MAX_POINTS else None

        def slopes_of(counts: Indices) -> Floats:
            found, settled = shared.medians(counts) if shared else (np.empty(len(counts)), np.False_)
            for k in np.broadcast_to(~settled, found.shape).nonzero()[0]:
                found[k] = self._median(x.repeat(counts[k]), y.repeat(counts[k]), pulse)
            return found

        return slopes_of

    def _median(self, x: Floats, y: Floats, pulse: Pulse) -> float:
        if len(x) < 2:
            return math.nan
        return float(self.ranking(SampleSlopes(Cloud(x, y, pulse), self.absolute)).median())

    def _slope(self, ranking: Ranking) -> float:
        slope = float(ranking.median())
        if math.isnan(slope):
            raise NoAnswerError(self.why_no_line)
        return slope

    def _fit_between(self, ranking: Ranking, low_rank: int, high_rank: int) -> RankFit:
        # Asking for the middle along with the limits lets one selection serve all.
        low, high = sorted(ranking.at(np.array([low_rank, high_rank, *ranking.middle]))[:2].tolist())
        return RankFit(self._slope(ranking), (low, high))
