"""The slope that several groups share, its limits, and the test of whether they do."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.method import Axes
from bothways.fitting.roots import root_between
from bothways.inference.slope_test import axis_moments, beyond_the_turn
from bothways.points.moments import Moments


@dataclass(frozen=True, eq=False)
class SlopeEvidence(ABC):
    """How strongly each group speaks against any slope. The search is in the angle arctan(b / unit)."""

    unit: float
    own_slopes: Floats

    @abstractmethod
    def chi_square(self, slopes: Value) -> Value:
        """The sum of one χ² on one degree of freedom for each group."""

    @abstractmethod
    def variance(self) -> float:
        """Of the common slope."""

    def _misfit(self, slopes: Value) -> Value:
        """What the common slope minimises."""
        return self.chi_square(slopes)

    def _allowed(self, slopes: Floats) -> Value:
        return np.True_

    @cached_property
    def slope(self) -> float:
        own = np.sort(np.arctan(self.own_slopes / self.unit))
        own = np.interp(np.linspace(0, len(own) - 1, 41), np.arange(len(own)), own)
        grid = np.unique(np.round(np.concatenate([np.linspace(-1.57, 1.57, 158), own]), 12))
        slopes = self.unit * np.tan(grid)
        scores, allowed = self._misfit(slopes), self._allowed(slopes)
        best = int((np.where(allowed, scores, np.inf) if allowed.any() else scores).argmin())
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        steps = np.array([-1e-5, 1e-5]) * min(1.0, self._finest_angle())

        def gradient(angle: float) -> float:
            before, after = self._misfit(self.unit * np.tan(angle + steps))
            return float(after - before)

        inside = gradient(low) < 0 < gradient(high)
        return self.unit * math.tan(root_between(gradient, low, high, 1e-14) if inside else grid[best])

    @abstractmethod
    def _finest_angle(self) -> float:
        """The scale on which the misfit bends."""

    @cached_property
    def statistic(self) -> float:
        """χ² on one less than the number of groups, if they share a slope."""
        return max(float(self.chi_square(self.slope)), 0.0)

    def limits(self, level: float) -> tuple[float, float]:
        """The slopes at which χ² has risen by z²."""
        angle, limit = math.atan(self.slope / self.unit), self.statistic + critical_value(level) ** 2

        def excess(angle: float) -> float:
            return float(self.chi_square(self.unit * math.tan(angle))) - limit

        se = math.sqrt(self.variance()) / self.unit * math.cos(angle) ** 2
        ends = []
        for side in (-1, 1):
            reach = min(se, 0.1) or 1e-15
            while abs(far := angle + side * reach) < math.pi / 2 and excess(far) < 0:
                reach *= 1.3
            if not abs(far) < math.pi / 2:
                return -math.inf, math.inf
            ends.append(self.unit * math.tan(root_between(excess, angle, far, 1e-14)))
        return ends[0], ends[1]


@dataclass(frozen=True, eq=False)
class LikelihoodRatio(SlopeEvidence):
    """−Σ(n − 2.5)·ln(1 − r²), where r correlates y − bx with the fitted axis (Warton et al. 2006)."""

    axes: Axes
    moments: Moments
    df: Floats
    has_sign: Value

    def _log_ratios(self, slopes: Value) -> Floats:
        sf, sr, r = axis_moments(self.axes, self.moments, np.asarray(slopes)[..., None])
        if self.axes.symmetric:
            r = np.where(self.has_sign, beyond_the_turn(sf, sr, r), r)
        return np.asarray(-np.log1p(-np.minimum(r * r, 1 - 1e-16)))

    def chi_square(self, slopes: Value) -> Value:
        return self._log_ratios(slopes) @ (self.df - 0.5)

    def _misfit(self, slopes: Value) -> Value:
        return self._log_ratios(slopes) @ self.moments.n

    def _allowed(self, slopes: Floats) -> Value:
        """The major axis, not the minor one."""
        if not self.axes.symmetric:
            return np.True_
        sf, sr, _ = axis_moments(self.axes, self.moments, slopes[:, None])
        return np.log(sf / sr) @ self.moments.n > 0

    def _finest_angle(self) -> float:
        return float(np.sqrt(self.moments.unexplained.min()))

    def variance(self) -> float:
        sf, sr, _ = axis_moments(self.axes, self.moments, self.slope)
        return float(1 / np.sum(self.df * self.axes.information(self.slope, (sf / sr) ** 2)))


@dataclass(frozen=True, eq=False)
class OwnIntervals(SlopeEvidence):
    """Σ(ν − ½)·ln(1 + t²/ν), where t is how far b lies from a group's slope, by that slope's own interval.

    Each term turns t on ν degrees of freedom into χ², as in Alexander and Govern (1994).
    """

    se_below: Floats
    se_above: Floats
    """The distance to each limit, over its critical t."""
    df: Floats

    def chi_square(self, slopes: Value) -> Value:
        distance = np.asarray(slopes)[..., None] - self.own_slopes
        t = distance / np.where(distance > 0, self.se_above, self.se_below)
        df = np.minimum(self.df, 1e12)
        return np.log1p(t * t / df) @ (df - 0.5)

    def _finest_angle(self) -> float:
        return float(min(self.se_below.min(), self.se_above.min()) / self.unit)

    def variance(self) -> float:
        """From the curvature of χ², so that a standard error that is small by chance does not rule."""
        distance = self.slope - self.own_slopes
        se = np.where(distance > 0, self.se_above, self.se_below) / self.unit
        df = np.minimum(self.df, 1e12)
        return float(self.unit**2 / np.sum((df - 0.5) / (df * se**2 + (distance / self.unit) ** 2)))
