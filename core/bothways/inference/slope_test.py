"""Testing a slope against a value."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Value
from bothways.fitting.distributions import correlation_tail, critical_value, t_tail
from bothways.fitting.method import Axes
from bothways.fitting.uncertainty import Normal, Uncertainty
from bothways.inference.intervals.bootstrap import Resampled
from bothways.options import Kind, Option
from bothways.points.moments import Moments
from bothways.points.points import Points

TEST_SLOPE: Option[float | None] = Option(
    "test_slope",
    Kind.NUMBER,
    None,
    "Test slope against",
    "Test whether the slope differs from this value.",
    unset="no test",
)


@dataclass(frozen=True)
class SlopeTest:
    test_slope: float
    p_value: float
    statistic: float | None = None
    """F on 1 and `df` degrees of freedom."""
    df: float | None = None
    r: float | None = None
    """The correlation of the residuals with the fitted axis, where the test rests on it."""


@np.errstate(all="ignore")
def axis_moments(axes: Axes, m: Moments, b: Value) -> tuple[Value, Value, Value]:
    """The roots of the sums of squares of the fitted axis and of y − bx, and their correlation."""
    cx, cy = axes.fitted(b)
    # Each is a part along x plus a part along the least-squares residual, and those two are uncorrelated.
    rest = m.sy * np.sqrt(m.unexplained)
    fitted, residual = (cx * m.sx + cy * m.r * m.sy, cy * rest), (m.r * m.sy - b * m.sx, rest)
    sf, sr = np.hypot(*fitted), np.hypot(*residual)
    return sf, sr, np.nan_to_num(fitted[0] / sf * (residual[0] / sr) + fitted[1] / sf * (residual[1] / sr))


@np.errstate(all="ignore")
def beyond_the_turn(sf: Value, sr: Value, r: Value) -> Value:
    """The strongest correlation that rotating the axes can give.

    Where the residual spreads more than the fitted axis, the slope has turned towards the minor axis and the
    correlation has fallen again. The evidence against that slope is at least this strongest one.
    """
    return np.where(sr > sf, np.sqrt(1 - (1 - r * r) * (2 / (sf / sr + sr / sf)) ** 2), r)


def slope_test(axes: Axes | None, points: Points, uncertainty: Uncertainty, value: float) -> SlopeTest:
    """Exact where the method has axes: F = (n − 2) r² / (1 − r²). Otherwise it agrees with the interval."""
    if axes is not None:
        sf, sr, r = axis_moments(axes, points.moments, value)
        r = float(beyond_the_turn(sf, sr, r) if axes.symmetric else r)
        statistic = points.df * r * r / (1 - r * r) if abs(r) < 1 else math.inf
        return SlopeTest(value, correlation_tail(r, points.df), statistic, points.df, r)
    if isinstance(uncertainty, Resampled):
        return SlopeTest(value, uncertainty.slope_p_value(value))
    assert isinstance(uncertainty, Normal)
    b, (low, high) = uncertainty.line.slope, uncertainty.slope_ci
    with np.errstate(all="ignore"):
        share = 0.0 if value == b else float(np.divide(value - b, (high if value > b else low) - b))
    t = share * critical_value(uncertainty.level, float(uncertainty.df))
    return SlopeTest(value, t_tail(t, uncertainty.df), t * t, uncertainty.df)
