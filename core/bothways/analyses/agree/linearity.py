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
from bothways.points.points import Points

ALPHA = 0.05
MIN_SAMPLES = 6


@dataclass(frozen=True)
class Linearity:
    statistic: float
    df: float
    p_value: float
    """If what is not known of the errors is shared equally by the two methods."""
    largest_p_value: float
    """However that is shared."""
    linear: bool
    """False only for a curve that no sharing of the errors explains."""

    @property
    def is_unclear(self) -> bool:
        return self.linear and self.p_value < ALPHA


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

    With subjects, each is left out in turn, which is the same as HC3 where each has one row. A time series
    widens the standard error as it does the line's.

    The place along the line depends on how the two methods share the error; it is x + y/b for equal shares.
    Errors that are skewed, or grow with the level, make a parabola of their own under the wrong share. So the
    test is repeated with the least and the greatest share that X can have.
    """
    if not slope or not math.isfinite(slope) or len(points) < MIN_SAMPLES:
        return None
    m = points.moments
    across = (points.y - m.y - slope * (points.x - m.x)) / m.sy
    least, greatest = _share_of_x(points, slope)
    tests = []
    for share in ((least + greatest) / 2, least, greatest):
        along = (points.x - m.x + share * across * m.sy / slope) / m.sx
        tests.append(_t_along(along, across, 1 / relative_sds, points, settings))
    test = tests[0]
    if test is None:
        return None
    largest = max(t_tail(*each) for each in tests if each)
    return Linearity(*test, t_tail(*test), largest, largest >= ALPHA)


def _share_of_x(points: Points, slope: float) -> tuple[float, float]:
    """The range of X's share in the variance about the line. Known errors account for part of that."""
    x_sd, y_sd = abs(slope) * points.x_error.rms, points.y_error.rms
    total = max(points.moments.residual_root(slope) / math.sqrt(len(points)), np.hypot(x_sd, y_sd))
    return ((x_sd / total) ** 2, 1 - (y_sd / total) ** 2) if total and points.known else (0.0, 1.0)


def _t_along(
    along: Floats, across: Floats, root: Floats, points: Points, settings: Settings
) -> tuple[float, float] | None:
    """t, and its degrees of freedom. `root` is the square root of each point's weight."""
    basis, triangle = np.linalg.qr(root[:, None] * np.vander(along, 3, increasing=True))
    if not abs(triangle[2, 2]) > 1e-9 * np.linalg.norm(triangle[:, 2]):
        return None
    effects = (root * across) @ basis
    residuals = root * across - basis @ effects
    if np.linalg.norm(root * across) < 1e-9 * root.max():
        return 0.0, len(points) - 3
    shifts = _shifts_when_left_out(basis, residuals, points)
    df: float = len(shifts) - (3 if points.clusters is None else 1)
    t = float(effects[2] * np.sign(triangle[2, 2]) / np.linalg.norm(shifts))
    if in_time_order(residuals, points, settings) is not None and np.isfinite(shifts).all():
        inflation, df = inflation_in_time(shifts[points.time_order])
        t /= math.sqrt(inflation)
    return None if math.isnan(t) or len(shifts) < MIN_SAMPLES else (t, df)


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
