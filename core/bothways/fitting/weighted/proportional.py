"""Errors in proportion to the value.

The SD is the CV times the true value, for which the point's place on the line stands in. The measured value
would give a reading more weight for being low, and bias the line.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bothways.arrays import Value
from bothways.errors import NoAnswerError
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.points.moments import BLOCK, blocks
from bothways.points.points import Points

MAX_STEPS = 500
STEPS_BEFORE_DAMPING = 20


def at_fitted_values(points: Points, line: Line, scatter: Value = 0.0) -> Points:
    """The points, with each CV applied to the point's place on the line. `scatter` is real scatter in Y."""
    x_error, y_error = points.x_error, points.y_error
    if not points.has_proportional_errors or not np.isfinite(line.slope).any():
        return points
    x = points.x
    if np.any(x_error.sd):
        unit = points.units[1]
        p, q = x_error.sd * (line.slope / unit), y_error.sd / unit
        lean = p - points.correlation * q
        variance = lean * lean + (1 - points.correlation**2) * (q * q) + (scatter / unit) ** 2
        x = x + line.residuals(x, points.y) / unit * x_error.sd * lean / np.maximum(variance, 1e-300)
    return replace(points, x_error=x_error.at(x), y_error=y_error.at(line.y_at(x))).sharing_units(points)


def york_step(
    points: Points, line: Line, adjust: Callable[[Points, Line, float], tuple[Value, Value]]
) -> Line:
    """b = Σw·x̂·y / Σw·x̂·x on centred values, with the w and x̂ that `adjust` gives on the last line."""
    ux, uy = points.units
    sums = np.zeros((2, 3, *np.shape(line.slope)))
    for rows in blocks(len(points)):
        some = points if len(points) <= BLOCK else points.take(rows).sharing_units(points)
        w, true_x = adjust(some, line, uy)
        terms = np.array([np.ones_like(w), (some.x - line.x) / ux, line.residuals(some.x, some.y) / uy])
        sums += np.einsum("in...,jn...->ij...", np.array([w, w * (true_x - line.x) / ux]), terms)
    _, dx, de = sums[0] / sums[0, 0] * (not points.through_origin)
    turn = (sums[1, 2] - sums[1, 0] * de) / (sums[1, 1] - sums[1, 0] * dx)
    return Line(line.x + dx * ux, line.y_at(line.x + dx * ux) + de * uy, line.slope + turn * (uy / ux))


def settle(problem: Problem, line: Line, refit: Callable[[Line], Line]) -> Line:
    """Refit with the weights that the last line gives, until the line is still.

    Among many samples, those that are slow to settle get a NaN slope.
    """
    ux, uy = problem.points.units
    moved: Value = 0.0
    for step in range(MAX_STEPS if problem.points.x.ndim == 1 else STEPS_BEFORE_DAMPING):
        problem.progress(step / (step + 5))
        if np.ndim(line.slope) == 0 and not np.isfinite(line.slope):
            return line
        new = refit(line)
        lag = line.residuals(new.x, new.y)
        moved, before = abs(new.slope - line.slope) * ux + abs(lag), moved
        # Each move is about the same share of the one before, which tells how far there is still to go.
        moving = moved * np.minimum(10 * moved / before, 1) >= 1e-12 * uy + 1e-15 * (
            abs(new.y) + abs(new.slope * new.x)
        )
        if step >= STEPS_BEFORE_DAMPING and moving.any():
            new = Line(new.x, new.y - 0.7 * lag, 0.3 * new.slope + 0.7 * line.slope)
        line = new
        if not moving.any():
            return line
    if problem.points.x.ndim == 1:
        raise NoAnswerError(
            "The weights did not settle. An error in proportion to the value does not suit values near zero."
        )
    return Line(line.x, line.y, np.where(moving, np.nan, line.slope))
