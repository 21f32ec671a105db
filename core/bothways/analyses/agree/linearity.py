"""Whether the two methods are related by a straight line."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree.differences import in_time_order
from bothways.arrays import Floats
from bothways.fitting.distributions import t_tail
from bothways.inference.fit import Fit
from bothways.inference.intervals.dependence import inflation_in_time
from bothways.options import Settings
from bothways.points.points import Known, Points

ALPHA = 0.05
MIN_SAMPLES = 6


@dataclass(frozen=True)
class Linearity:
    statistic: float
    df: float
    p_value: float
    linear: bool


@dataclass(frozen=True)
class Cusum:
    n: int
    n_positive: int
    n_negative: int
    max_cusum: float
    critical_value: float
    linear: bool


@np.errstate(all="ignore")
def quadratic_test(
    points: Points, slope: float, relative_sds: Floats, settings: Settings
) -> Linearity | None:
    """The t of a quadratic term, in y − bx against the place along the line, with HC3's standard error.

    That place is x + y/b for equal errors, and leans to the more precise method where errors are known.
    With subjects, each is left out in turn, which is the same as HC3 where each has one row. A time series
    widens the standard error as it does the line's.

    Errors that are skewed, or grow with the level, make a parabola of their own along an axis that holds
    the wrong share of them. So the test is also run against x and against y, and the weakest result counts.
    """
    if not slope or not math.isfinite(slope) or len(points) < MIN_SAMPLES:
        return None
    m = points.moments
    across = (points.y - m.y - slope * (points.x - m.x)) / m.sy
    share = 0.5
    if Known.BOTH in points.known and (x_sd := abs(slope) * points.x_error.rms) + points.y_error.rms > 0:
        share = (x_sd / np.hypot(x_sd, points.y_error.rms)) ** 2
    root = 1 / relative_sds
    axes = ((points.x - m.x + each * across * m.sy / slope) / m.sx for each in {share, 0.0, 1.0})
    tests = filter(None, (_test_along(along, across, root, points, settings) for along in axes))
    return max(tests, key=lambda test: test.p_value, default=None)


def _test_along(
    along: Floats, across: Floats, root: Floats, points: Points, settings: Settings
) -> Linearity | None:
    """`root` is the square root of each point's weight."""
    basis, triangle = np.linalg.qr(root[:, None] * np.vander(along, 3, increasing=True))
    if not abs(triangle[2, 2]) > 1e-9 * np.linalg.norm(triangle[:, 2]):
        return None
    effects = (root * across) @ basis
    residuals = root * across - basis @ effects
    if np.linalg.norm(root * across) < 1e-9 * root.max():
        return Linearity(0.0, len(points) - 3, 1.0, True)
    shifts = _shifts_when_left_out(basis, residuals, points)
    df = len(shifts) - (3 if points.clusters is None else 1)
    t = float(effects[2] * np.sign(triangle[2, 2]) / np.linalg.norm(shifts))
    if in_time_order(residuals, points, settings) is not None and np.isfinite(shifts).all():
        inflation, df = inflation_in_time(shifts[points.time_order])
        t /= math.sqrt(inflation)
    if math.isnan(t) or len(shifts) < MIN_SAMPLES:
        return None
    p_value = t_tail(t, df)
    return Linearity(t, df, p_value, p_value >= ALPHA)


def _shifts_when_left_out(basis: Floats, residuals: Floats, points: Points) -> Floats:
    """How far the coefficient of the basis's last column moves without each row, or each subject."""
    if (subject := points.clusters) is None:
        return np.asarray(basis[:, 2] * residuals / (1 - np.vecdot(basis, basis)))
    scores = np.array([np.bincount(subject, column * residuals) for column in basis.T]).T
    leverage = np.array([[np.bincount(subject, a * b) for a in basis.T] for b in basis.T]).T
    return np.asarray(np.linalg.solve((1 + 1e-12) * np.eye(3) - leverage, scores[..., None])[:, 2, 0])


@np.errstate(all="ignore")
def running_sum(fit: Fit) -> tuple[Floats, int, int]:
    """Points above the line score +√(n₋/n₊), and those below −√(n₊/n₋), in order along the line."""
    x, y, b = fit.points.x, fit.points.y, fit.line.slope
    residuals = fit.line.residuals(x, y)
    rounding = 32 * np.finfo(float).eps * (np.abs(y).max() + abs(b) * np.abs(x).max())
    signs = np.sign(residuals) * (np.abs(residuals) > rounding)
    above, below = int(np.count_nonzero(signs > 0)), int(np.count_nonzero(signs < 0))
    ratio = math.sqrt(below / above) if above and below else 1.0
    scores = np.where(signs > 0, ratio, signs / ratio)
    return np.cumsum(scores[np.argsort(x + b * y, kind="stable")]), above, below


def cusum(fit: Fit) -> Cusum | None:
    """Linearity is rejected at about 5% when the running sum passes 1.36 √(n₋ + 1)."""
    if fit.intercept is None:
        return None
    sums, above, below = running_sum(fit)
    largest, critical = float(np.abs(sums).max()), 1.36 * math.sqrt(below + 1)
    return Cusum(fit.n, above, below, largest, critical, largest <= critical)
