"""The jackknife."""

import numpy as np

from bothways.arrays import Floats, dot
from bothways.fitting.line import Line
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal


def jackknife(method: Method, problem: Problem, line: Line, level: float) -> Normal:
    """var(θ) = (n − 1)/n · Σ(θᵢ − mean θᵢ)², with t about the estimate from all the points."""
    points = problem.points
    n, (ux, uy) = len(points), points.units
    centre = Line(points.moments.x, line.y_at(points.moments.x), line.slope)
    sums = np.zeros((5, *np.shape(line.slope)))
    for without in method.estimator.leave_one_out(problem, line):
        b = (without.slope - line.slope) * (ux / uy)
        h = without.residuals(centre.x, centre.y) / -uy
        sums += b.sum(axis=0), h.sum(axis=0), dot(b, b), dot(h, h), dot(b, h)
    b, h, bb, hh, bh = sums
    sb, sh = np.sqrt(np.maximum(bb - b * b / n, 0)), np.sqrt(np.maximum(hh - h * h / n, 0))
    correlation = np.where(sb * sh > 0, (bh - b * h / n) / (sb * sh), 0.0)[()]
    factor = np.sqrt((n - 1) / n)
    height_se = factor * sh * uy * (not points.through_origin)
    return Normal(centre, level, "jackknife", factor * sb * (uy / ux), height_se, points.df, correlation)


@np.errstate(all="ignore")
def influence(method: Method, problem: Problem, line: Line) -> Floats:
    """How much steeper the line is with each point than without it."""
    line = line.as_estimated()
    return np.hstack(
        [line.slope - without.slope for without in method.estimator.leave_one_out(problem, line)]
    )
