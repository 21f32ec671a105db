"""York's interval from the score test.

At the true slope, a point's residual e is independent of its adjusted x̂. So ΣW·e·x̂ / √ΣW·x̂², with both
centred by the weights W, is exactly normal, however large the errors in X are beside its spread. The limits
are the nearest slopes at which it reaches ±z. York's standard error takes x̂ for the true x, and so is too
small when they are large.
"""

import math

import numpy as np

from bothways.fitting import chi_square
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.roots import root_between
from bothways.fitting.uncertainty import Normal, Skewed, ordered
from bothways.points.points import Points

MAX_POINTS = 20_000
"""With more, the score is straight in the slope, and its gradient is taken from this many."""


def _score(points: Points, line: Line, slope: float) -> float:
    ux, uy = points.units
    floor, trial = chi_square.least_variance(points, uy), Line(line.x, line.y, slope)
    weights, x = chi_square.adjust(points, trial, uy, floor)
    weights = np.broadcast_to(weights, x.shape)
    e = trial.residuals(points.x, points.y) / uy
    if not points.through_origin:
        offset = weights @ e / weights.sum()
        e, x = e - offset, chi_square.adjust(points, Line(line.x, line.y + offset * uy, slope), uy, floor)[1]
        x = x - line.x
        x -= weights @ x / weights.sum()
    x = x / ux
    return float(weights @ (e * x) / np.sqrt(weights @ (x * x)))


def score_interval(problem: Problem, line: Line, level: float) -> Normal:
    textbook = chi_square.analytic(problem, line, level)
    assert isinstance(line, chi_square.ChiSquareLine)
    points, half = line.points, textbook.critical * textbook.slope_se
    if not np.any(points.x_error.sd) or not half > 1e-9 * abs(line.slope):
        return textbook
    if len(points) > MAX_POINTS:
        some = points.take(slice(None, None, (len(points) // MAX_POINTS) | 1))
        step = line.slope_se * math.sqrt(len(points) / len(some))
        gradient = (_score(some, line, line.slope - step) - _score(some, line, line.slope + step)) / 2
        limits = [line.slope + side * half / gradient if gradient > 0 else math.inf for side in (-1, 1)]
    else:
        limits = [_limit(problem, line, side * half) for side in (-1, 1)]
    return Skewed(
        line,
        level,
        textbook.basis.replace("analytic", "score test"),
        textbook.slope_se,
        textbook.height_se,
        textbook.df,
        slope_limits=ordered(limits[0], limits[1], math.isfinite(sum(limits))),
    )


def _limit(problem: Problem, line: chi_square.ChiSquareLine, step: float) -> float:
    """On the side of `step`, which is the distance to the textbook's limit. Infinite if there is none."""

    def shortfall(steps: float) -> float:
        problem.progress(0.0)
        return 1 + _score(line.points, line, line.slope + steps * step) * line.slope_se / step

    near, far = 0.0, 1.2
    while shortfall(far) > 0:
        near, far = far, far * (1.3 if far < 20 else 4)
        if far > 1e6:
            return math.inf
    try:
        return float(line.slope + step * root_between(shortfall, near, far, 1e-11))
    except ValueError:
        return math.nan
