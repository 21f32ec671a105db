"""The line of least squared distance when the errors in x and y have SDs in the ratio ex : ey."""

import numpy as np

from bothways.arrays import Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.line import Line
from bothways.fitting.uncertainty import Limits, Normal, ordered
from bothways.points.moments import ROUNDING, Moments
from bothways.points.points import Points


def _shape(m: Moments, ex: Value, ey: Value) -> tuple[Value, Value, Value, Value]:
    """The spreads p and q of x/ex and y/ey, scaled to at most 1; q² − p²; and the eigenvalues' difference."""
    largest = np.maximum(ex, ey)
    p, q = m.sx * (ey / largest), m.sy * (ex / largest)
    largest = np.maximum(p, q)
    p, q = p / largest, q / largest
    excess = (q - p) * (q + p)
    excess = excess * (abs(excess) > ROUNDING)
    return p, q, excess, np.sqrt(excess**2 + (2 * m.r * p * q) ** 2)


def principal_slope(m: Moments, ex: Value, ey: Value) -> Value:
    """b = (Syy − δSxx + √((Syy − δSxx)² + 4δSxy²)) / 2Sxy with δ = (ey/ex)², without cancellation."""
    p, q, excess, gap = _shape(m, ex, ey)
    return m.ratio * np.where(
        excess < 0, 2 * m.r * p * p / (gap - excess), (excess + gap) / (2 * m.r * q * q)
    )


def principal_slope_se(points: Points, slope: Value) -> Value:
    """se(b) = |b| √((1 − r²) / (r²(n − 2)))."""
    m = points.moments
    return np.where(m.unexplained == 0, 0.0, abs(slope / m.r) * np.sqrt(m.unexplained / points.df))[()]


def principal_uncertainty(points: Points, line: Line, level: float, ex: Value, ey: Value) -> Normal:
    """The slope's limits are its angle ± d, where sin 2d = 2t √(λ₁λ₂/(n − 2)) / (λ₁ − λ₂)."""
    m = points.moments
    p, q, _, gap = _shape(m, ex, ey)
    sine = 2 * critical_value(level, points.df) * p * q * np.sqrt(m.unexplained / points.df) / gap
    turn, b = sine / (1 + np.sqrt(1 - sine**2)), line.slope * (ex / ey)
    ends = [(ey / ex) * (b + side) / (1 - b * side) for side in (-turn, turn)]
    limits = ordered(ends[0], ends[1], bounded=(sine < 1) & (abs(b * turn) < 1))
    return about_centroid(points, line, level, principal_slope_se(points, line.slope), limits)


def about_centroid(
    points: Points, line: Line, level: float, slope_se: Value, limits: Limits | None = None
) -> Normal:
    """var(height at x̄) = s²/n, with s² = Σ(y − a − bx)²/(n − 2) (Warton et al. 2006)."""
    height_se = points.moments.residual_root(line.slope) / np.sqrt(points.df * len(points))
    return Normal(
        line, level, "analytic", slope_se, height_se * (not points.through_origin), points.df, 0.0, limits
    )
