"""York's interval from the score test.

At the true slope, a point's residual e is independent of its adjusted x̂. So ΣW·e·x̂ / √ΣW·x̂², with both
centred by the weights W, is exactly normal, however large the errors in X are beside its spread. The limits
are the nearest slopes at which it reaches ±z. York's standard error takes x̂ for the true x, and so is too
small when they are large.
"""

import math

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.roots import roots_between
from bothways.fitting.uncertainty import Normal, Skewed, ordered
from bothways.fitting.weighted import chi_square
from bothways.points.points import Points

MAX_POINTS = 20_000
"""With more, the score is straight in the slope, and its gradient is taken from this many."""


def _scores(points: Points, line: Line, slopes: Floats) -> Floats:
    """At two slopes for each sample. The arrays' axes are the slope, the point, and any sample."""

    def total(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.einsum("kn...,kn...->k...", a, b))

    ux, uy = points.units
    floor, slopes = chi_square.least_variance(points, uy), slopes[:, None]
    weights, pull = chi_square.weights_and_pull(points, slopes, uy, floor)
    e, x = Line(line.x, line.y, slopes).residuals(points.x, points.y), points.x
    if not points.through_origin:
        shares = weights / weights.mean(axis=1, keepdims=True) / len(points)
        e, x = e - total(shares, e)[:, None], x - line.x
    x = x + weights * e * pull
    if not points.through_origin:
        x -= total(shares, x)[:, None]
    x /= ux
    weighted = weights * x
    return np.asarray(total(weighted, e / uy) / np.sqrt(total(weighted, x)))


def score_interval(problem: Problem, line: Line, level: float) -> Normal:
    textbook = chi_square.analytic(problem, line, level)
    assert isinstance(line, chi_square.ChiSquareLine)
    points, half = line.points, textbook.critical * textbook.slope_se
    is_wide = half > 1e-9 * abs(line.slope)
    if not np.any(points.x_error.sd) or not is_wide.any():
        return textbook
    reach = np.array([-half, half])
    if len(points) > MAX_POINTS:
        some = points.take(slice(None, None, (len(points) // MAX_POINTS) | 1))
        step = line.slope_se * math.sqrt(len(points) / len(some))
        below, above = _scores(some, line, line.slope + np.array([-step, step]))
        steps = np.where(below > above, 2 / (below - above), np.inf)
    else:
        steps = _steps_to_limits(problem, line, reach)
    low, high = line.slope + reach * np.where(is_wide, steps, 1)
    return Skewed(
        line,
        level,
        textbook.basis.replace("analytic", "score test"),
        textbook.slope_se,
        textbook.height_se,
        textbook.df,
        slope_limits=ordered(low, high, np.isfinite(low + high)),
    )


def _steps_to_limits(problem: Problem, line: chi_square.ChiSquareLine, step: Value) -> Value:
    """`step` is the signed distance to each of the textbook's limits. NaN on a side that has no limit."""

    def shortfall(steps: Value) -> Value:
        problem.progress(0.0)
        return 1 + _scores(line.points, line, line.slope + steps * step) * line.slope_se / step

    # The score is 0 at the fitted slope.
    near, near_value, far = 0 * step, 1 + 0 * step, 1.2 + 0 * step
    while (short := (value := shortfall(far)) > 0).any():
        near, near_value = np.where(short, (far, value), (near, near_value))
        far = np.where(short, near * np.where(near < 20, 1.3, 4), far)
        far = np.where(far > 1e6, np.nan, far)
    return roots_between(shortfall, (near, far), (near_value, value), 1e-11)
