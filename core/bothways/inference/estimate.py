"""A method's line on some points, or the reason why it has none."""

import math

import numpy as np

from bothways.errors import NoAnswerError
from bothways.fitting.line import Line
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.points.points import Points


@np.errstate(all="ignore")
def why_no_line(method: Method, points: Points) -> str:
    """What can be told before the fit is tried."""
    if obstacle := method.obstacle(points.known, points.through_origin):
        return obstacle
    if points.df < 0:
        return f"A line needs two points, and there {'is one' if len(points) else 'are none'}."
    m = points.sample_moments
    if m.sx == 0 and m.sy == 0:
        return "All the points coincide."
    if not m.sx + m.sy < math.inf or (m.sx > 0 and m.sy > 0 and not 1e-305 < m.ratio < 1e305):
        return "These values, or their slope, are too large or small to work with. Change the units."
    return points.why_no_moments


@np.errstate(all="ignore")
def estimate(method: Method, problem: Problem) -> Line:
    if obstacle := why_no_line(method, problem.points):
        raise NoAnswerError(obstacle)
    m = problem.points.moments
    line = method.estimator.line(problem)
    if math.isnan(line.slope):
        raise NoAnswerError(
            "X does not vary." if m.sx == 0 else "Y does not vary." if m.sy == 0 else method.no_line
        )
    return line
