"""How well a line is known."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.line import Line

Limits = tuple[Value, Value]
"""Low and high. An interval that takes in the vertical runs from −∞ to ∞."""


class Uncertainty(ABC):
    """The band and the intercept's interval are one thing: `limits_at`."""

    line: Line
    level: float
    basis: str
    """How the limits were made, in a few words."""
    slope_se: Value
    has_standard_errors: ClassVar[bool] = True
    """If not, `se_at` and `slope_se` only reproduce the widths of the limits, and are not results."""

    @property
    def description(self) -> str:
        return self.basis

    def line_for(self, fitted: Line) -> Line:
        """The line to report: the fitted one, unless these limits rule it out."""
        return fitted

    def relative_scatter(self, x: Value) -> Value:
        """The SD of points about the line at x, over that of them all, where the limits allow it to vary."""
        return 1.0

    @property
    def reported_slope_se(self) -> Value:
        return self.slope_se

    @property
    def caution(self) -> str:
        """Why these limits cannot be trusted, if they cannot."""
        return ""

    @property
    @abstractmethod
    def slope_ci(self) -> Limits: ...

    @abstractmethod
    def se_at(self, x: Value) -> Value:
        """The standard error of the line's height."""

    @abstractmethod
    def covariance_at(self, x: float) -> Value:
        """Of the line's height and its slope."""

    @abstractmethod
    def limits_at(self, x: Value, scatter: Value = 0.0) -> Limits:
        """For the line's height; or, given the SD of points about it, for a new point."""

    @abstractmethod
    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        """The x values whose `limits_at` take in y."""

    @property
    def intercept_ci(self) -> Limits:
        return self.limits_at(0.0)


@dataclass(frozen=True)
class Normal(Uncertainty):
    """Standard errors of the slope, and of the line's height at its own point."""

    line: Line
    level: float
    basis: str
    slope_se: Value
    height_se: Value
    df: Value
    """For t; infinite for z."""
    correlation: Value = 0.0
    slope_limits: Limits | None = None
    """Where the method has better limits than estimate ± t·SE."""

    @property
    def description(self) -> str:
        if not self.has_standard_errors:
            return self.basis
        if self.df == math.inf:
            return f"{self.basis}, z"
        return f"{self.basis}, t on {f'{self.df:,.1f}'.removesuffix('.0')} degrees of freedom"

    @property
    def critical(self) -> Value:
        return critical_values(self.level, self.df)

    def critical_at(self, x: Value) -> Value:
        """For the line's height."""
        return self.critical

    @property
    def critical_for_points(self) -> Value:
        return self.critical

    @property
    def slope_ci(self) -> Limits:
        half = self.critical * self.slope_se
        return self.slope_limits or (self.line.slope - half, self.line.slope + half)

    def se_at(self, x: Value) -> Value:
        swing = self.slope_se * (x - self.line.x)
        independent = self.height_se * np.sqrt(np.maximum(1 - self.correlation**2, 0))
        return np.hypot(swing + self.correlation * self.height_se, independent)

    def covariance_at(self, x: float) -> Value:
        return self.slope_se * (self.correlation * self.height_se + self.slope_se * (x - self.line.x))

    def limits_at(self, x: Value, scatter: Value = 0.0) -> Limits:
        half = np.hypot(self.critical_at(x) * self.se_at(x), self.critical_for_points * scatter)
        # Lines as steep as you like reach any height.
        half, height = np.where(np.isinf(self.slope_ci[1]), np.inf, half)[()], self.line.y_at(x)
        return height - half, height + half

    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        return self.fieller_limits(y, scatter, self.critical)

    @np.errstate(all="ignore")
    def fieller_limits(self, y: Value, scatter: Value, t: Value) -> Limits:
        """The roots of (y − ŷ(x))² = t²·var(x), with x measured from the estimate."""
        x = self.line.x_at(y)
        t_over_b, scatter = np.divide(t, self.line.slope), scatter * (self.critical_for_points / t)
        g = (t_over_b * self.slope_se) ** 2
        lean = (
            t_over_b
            * self.slope_se
            * t_over_b
            * (self.correlation * self.height_se + self.slope_se * (x - self.line.x))
        )
        half = np.hypot(lean, np.sqrt(1 - g) * t_over_b * np.hypot(self.se_at(x), scatter))
        return ordered(x + (lean - half) / (1 - g), x + (lean + half) / (1 - g), g < 1)

    def edge(self, angles: Floats) -> Line:
        """The lines round the ellipse whose extremes are the limits of the slope and of every height."""
        line, rho, cos = self.line, self.correlation, np.cos(angles)
        sideways = rho * cos + np.sqrt(max(1 - rho**2, 0)) * np.sin(angles)
        heights = line.y + self.critical * self.height_se * sideways
        return Line(line.x, heights, line.slope + self._turn(cos))

    def _turn(self, share: Floats) -> Value:
        return share * self.critical * self.slope_se


@dataclass(frozen=True)
class Skewed(Normal):
    """The band follows `slope_limits`: each of its edges swings as far as the limit that makes it."""

    def _turn(self, share: Floats) -> Value:
        low, high = self.slope_ci
        return share * np.where(share > 0, high - self.line.slope, self.line.slope - low)

    def _sides(self) -> list[Normal]:
        """Symmetric intervals that reach the lower, and the upper, limit of the slope."""
        t = self.critical_for_points
        plain = Normal(
            self.line,
            self.level,
            self.basis,
            0.0,
            self.height_se * (self.critical / t),
            self.df,
            self.correlation,
        )
        return [replace(plain, slope_se=abs(end - self.line.slope) / t) for end in self.slope_ci]

    @np.errstate(invalid="ignore")
    def limits_at(self, x: Value, scatter: Value = 0.0) -> Limits:
        down, up = (side.limits_at(x, scatter) for side in self._sides())
        right = x > self.line.x
        low, high = np.where(right, (down[0], up[1]), (up[0], down[1]))
        return low, high

    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        shallow, steep = (
            side.x_limits_at(y, scatter) for side in self._sides()[:: 1 if self.line.slope > 0 else -1]
        )
        # The steeper lines bring x towards the centre. If their side gives no limits, the other's are wider.
        steep = steep if np.isfinite(steep).all() and np.isfinite(shallow).all() else shallow
        low, high = np.where((shallow[0] < self.line.x, shallow[1] > self.line.x), shallow, steep)
        return low, high


def critical_values(level: float, df: Value) -> Value:
    """`critical_value` for one number of degrees of freedom, or for each of many."""
    if not getattr(df, "ndim", 0):
        return critical_value(level, float(df))
    from scipy.special import stdtrit

    distinct, places = np.unique(df, return_inverse=True)
    return -stdtrit(distinct, (1 - level) / 2)[places]


def ordered(a: Value, b: Value, bounded: Value = True) -> Limits:
    return np.where(bounded, np.minimum(a, b), -np.inf)[()], np.where(bounded, np.maximum(a, b), np.inf)[()]
