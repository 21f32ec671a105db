"""How well a line is known."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bothways.arrays import Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.line import Line

Limits = tuple[Value, Value]
"""Low and high. An interval that takes in the vertical runs from −∞ to ∞."""


class Uncertainty(ABC):
    """The band and the intercept's interval are one thing: `limits_at`."""

    line: Line
    level: float
    description: str
    slope_se: Value
    has_standard_errors: ClassVar[bool] = True
    """If not, `se_at` and `slope_se` only reproduce the widths of the limits, and are not results."""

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
    description: str
    slope_se: Value
    height_se: Value
    df: float
    """For t; infinite for z."""
    correlation: Value = 0.0
    slope_limits: Limits | None = None
    """Where the method has better limits than estimate ± t·SE."""

    @property
    def critical(self) -> float:
        return critical_value(self.level, self.df)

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
        half = self.critical * np.hypot(self.se_at(x), scatter)
        # Lines as steep as you like reach any height.
        half = np.where(np.isinf(self.slope_ci[1]), np.inf, half)[()]
        return self.line.y_at(x) - half, self.line.y_at(x) + half

    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        """Fieller's theorem: the roots of (y − ŷ(x))² = t²·var(x), with x measured from the estimate."""
        x = self.line.x_at(y)
        t_over_b = np.divide(self.critical, self.line.slope)
        g = (t_over_b * self.slope_se) ** 2
        if not g < 1:
            return np.full_like(x, -math.inf), np.full_like(x, math.inf)
        lean = (
            t_over_b
            * self.slope_se
            * t_over_b
            * (self.correlation * self.height_se + self.slope_se * (x - self.line.x))
        )
        half = np.hypot(lean, np.sqrt(1 - g) * t_over_b * np.hypot(self.se_at(x), scatter))
        return x + (lean - half) / (1 - g), x + (lean + half) / (1 - g)


def ordered(a: Value, b: Value, bounded: Value = True) -> Limits:
    return np.where(bounded, np.minimum(a, b), -np.inf)[()], np.where(bounded, np.maximum(a, b), np.inf)[()]
