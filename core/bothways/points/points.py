"""Points as an estimator sees them: with limits or outliers, their moments are themselves estimated."""

from dataclasses import dataclass, replace
from functools import cached_property

from bothways.errors import NoAnswerError
from bothways.points.estimated.estimate import Estimate
from bothways.points.estimated.filling import filled_in
from bothways.points.estimated.huber import Huber
from bothways.points.estimated.likelihood import most_likely
from bothways.points.measured import MeasuredPoints
from bothways.points.moments import Moments


@dataclass(frozen=True, eq=False)
class Points(MeasuredPoints):
    def as_plain(self) -> "Points":
        return self if self.is_plain else replace(self, x_limits=None, y_limits=None, robust=False)

    @cached_property
    def completed(self) -> "Points":
        """Plain points, with a likely value drawn for each limit: for checks, never for estimates."""
        if not self.limit_count or self.why_no_moments:
            return self.as_plain()
        x, y = filled_in(self, self.estimate)
        return replace(self.as_plain(), x=x, y=y, x_error=self.x_error.at(x), y_error=self.y_error.at(y))

    @cached_property
    def estimate(self) -> Estimate:
        """Of the moments of the measured values, errors and all. Raises `NoAnswerError` if there is none."""
        return Huber(self) if self.robust and not self.limit_count else most_likely(self, errors=False)

    @cached_property
    def why_no_moments(self) -> str:
        if self.is_plain or self.x.ndim > 1:
            return ""
        if len(self) < 5 and self.robust:
            return "A robust fit needs at least five points."
        try:
            self.estimate  # noqa: B018
        except NoAnswerError as why:
            return str(why)
        return ""

    @cached_property
    def moments(self) -> Moments:
        """The sample's; or with limits, the likelihood's; or for a robust fit, Huber's."""
        if self.is_plain or self.x.ndim > 1 or self.why_no_moments:
            return self.with_error_shares(self.sample_moments)
        return self.with_error_shares(self.estimate.moments())
