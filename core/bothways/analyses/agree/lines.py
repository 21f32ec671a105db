"""Which line a method comparison fits, and why."""

import math
from dataclasses import replace

import numpy as np

from bothways.analyses.agree.scatter import Scatter
from bothways.analyses.choice import method_for_errors
from bothways.arrays import Floats
from bothways.fitting.method import Method
from bothways.methods.registry import FOR_AGREEMENT, FOR_ONE_CV, FOR_ONE_SD, FOR_POINT_ERRORS
from bothways.points.measured import Error, Known
from bothways.points.points import Points

WITH_EQUAL_ERRORS = {
    FOR_ONE_SD: replace(FOR_ONE_SD, qualifier=lambda settings: "equal errors"),
    FOR_ONE_CV: replace(FOR_ONE_CV, qualifier=lambda settings: "equal CVs"),
}
"""What these methods become when no errors are declared."""

HALF_RANK_INTERVAL = 0.6
"""Over √n, about the share of all pairs that lie between the median slope and either of its 95% limits."""


def choose_line(points: Points, scatter: Scatter, has_outliers: bool) -> tuple[Method, str]:
    """The method, and a clause that says why."""
    above_zero = len(points) > 0 and min(points.x.min(), points.y.min()) > 0
    if len(points) and Known.BOTH in points.known and points.x_error.rms + points.y_error.rms > 0:
        method = method_for_errors(points)
        if method is FOR_POINT_ERRORS and Known.CVS in points.known and not above_zero:
            return FOR_ONE_SD, "the errors are known, and a result of 0 or less cannot be weighted by a CV"
        what = {FOR_ONE_SD: "each method's SD is", FOR_ONE_CV: "each method's CV is"}
        return method, f"{what.get(method, 'the errors of each point are')} known"
    if points.through_origin:
        return FOR_ONE_SD, "the errors are not known, and Passing-Bablok cannot go through the origin"
    if _ties_defeat_ranks(points, scatter, has_outliers):
        method = FOR_ONE_CV if scatter.is_proportional and above_zero else FOR_ONE_SD
        return method, "the results are rounded so coarsely that ties would defeat Passing-Bablok"
    return FOR_AGREEMENT, "the errors of the two methods are not known"


def _ties_defeat_ranks(points: Points, scatter: Scatter, has_outliers: bool) -> bool:
    """Whether the pairs that share one slope fill half of its interval, so that the median sticks there.

    That slope is the median itself, or 1. Outliers pull Deming's line, so with them the ties must fill the
    whole interval.
    """
    if scatter.median_line.intercept is None or len(points) < 3 or points.moments.unexplained < 1e-20:
        return False
    shares = [_tied_share(values, scatter.tolerance) for values in (scatter.residuals, points.y - points.x)]
    reach = 4 * math.sqrt(points.moments.unexplained / len(points))
    share = max(shares) if abs(scatter.median_line.line.slope - 1) <= reach else shares[0]
    return share > (2 if has_outliers else 1) * HALF_RANK_INTERVAL / math.sqrt(len(points))


def _tied_share(values: Floats, tolerance: float) -> float:
    """The share of all pairs of points that have equal values."""
    starts = np.flatnonzero(np.diff(np.sort(values), prepend=-np.inf, append=np.inf) > tolerance)
    sizes = np.diff(starts).astype(float)
    return float(sizes @ (sizes - 1)) / (len(values) * (len(values) - 1))


@np.errstate(all="ignore")
def with_equal_errors(method: Method, points: Points) -> tuple[Method, Points]:
    """Deming's lines take the two methods as equally precise, unless errors are declared.

    They use only the ratio of the errors. The size given here is that of the differences.
    """
    if method not in WITH_EQUAL_ERRORS or points.known is not Known.NOTHING or len(points) == 0:
        return method, points
    d = points.y - points.x
    if method is FOR_ONE_SD:
        sd = float(np.std(d)) / math.sqrt(2) or 1.0
        errors, known = [Error(sd, sd)] * 2, Known.BOTH
    else:
        cv = float(np.std(d / (points.x + points.y))) * math.sqrt(2) or 1.0
        errors = [Error(cv * np.abs(values), cv=cv, proportional=True) for values in (points.x, points.y)]
        known = Known.BOTH | Known.CVS
    return WITH_EQUAL_ERRORS[method], replace(points, x_error=errors[0], y_error=errors[1], known=known)
