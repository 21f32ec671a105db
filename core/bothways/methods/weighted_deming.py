"""Deming regression for errors in proportion to the value."""

import numpy as np

from bothways.arrays import Value
from bothways.errors import NoAnswerError
from bothways.fitting.findings import ErrorForm, Inputs
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Invariance, Method
from bothways.fitting.principal_axis import principal_slope
from bothways.fitting.problem import Problem
from bothways.fitting.reweighted import Reweighted
from bothways.methods.deming import NO_ERRORS, one_reading
from bothways.points.moments import measure
from bothways.points.points import Known, Points

MAX_STEPS = 500


def _cvs(points: Points) -> tuple[float, float]:
    return points.x_error.cv or 0.0, points.y_error.cv or 0.0


def adjust(points: Points, line: Line, unit: float) -> tuple[Value, Value]:
    """w = 1/(x̂ + λŷ)², with λ = (x_cv/y_cv)² and (x̂, ŷ) the point adjusted onto the line."""
    vx, vy = ((cv / max(_cvs(points))) ** 2 for cv in _cvs(points))
    x = points.x + line.residuals(points.x, points.y) * (line.slope * vx / (vy + line.slope**2 * vx))
    return (unit * (vx + vy) / (vy * x + vx * line.y_at(x))) ** 2, x


def fit(problem: Problem) -> Line:
    """Deming's line on weighted sums, with the weights renewed until the line is still."""
    points = problem.points
    if not any(_cvs(points)):
        raise NoAnswerError(NO_ERRORS)
    if min(points.x.min(), points.y.min()) <= 0:
        raise NoAnswerError("Errors in proportion to the value need every X and Y to be above zero.")
    m = points.moments
    line = Line(m.x, m.y, principal_slope(m, *_cvs(points)))
    ux, uy = points.units
    for step in range(MAX_STEPS):
        problem.progress(step / (step + 5))
        m = measure(points.x, points.y, points.through_origin, adjust(points, line, uy)[0])
        slope = principal_slope(m, *_cvs(points))
        moved = abs(slope - line.slope) * ux + abs(line.residuals(m.x, m.y))
        moving = moved >= 1e-12 * uy + 1e-15 * (abs(m.y) + abs(slope * m.x))
        # A vertical line gives no weights, and stands as it is.
        line = Line(*np.where(np.isinf(line.slope), (line.x, line.y, line.slope), (m.x, m.y, slope)))
        if not moving.any():
            return line
    if points.x.ndim == 1:
        raise NoAnswerError(f"The weights did not settle in {MAX_STEPS} steps.")
    return Line(line.x, line.y, np.where(moving, np.nan, line.slope))


def reading_sd(problem: Problem, line: Line, y: Value) -> Value:
    points = problem.points
    (x_cv, y_cv), x = _cvs(points), adjust(points, line, 1.0)[1]
    return one_reading(points, line, x_cv * x, y_cv * line.y_at(x)) * y_cv * np.abs(y)


ESTIMATOR = Reweighted(fit, adjust, takes_many=True)
METHOD = Method(
    id="weighted-deming",
    name="Weighted Deming",
    definition="is Deming's line with each point weighted by the inverse square of its level",
    assumes="X and Y measure the same thing, each with one coefficient of variation.",
    use_when="You compare two methods over a wide range, and the scatter grows with the value.",
    reference="Linnet K (1990). Estimation of the linear relationship between the measurements of two "
    "methods with proportional errors. Statistics in Medicine 9, 1463–1473.",
    estimator=ESTIMATOR,
    direction=lambda problem, line: (*_cvs(problem.points), 0.0),
    intervals=("jackknife", *RESAMPLED),
    needs=Known.CVS,
    uses=Inputs(ErrorForm.ONE_CV, ErrorForm.ONE_CV, cv_of_fitted=True),
    weights=ESTIMATOR.weights,
    invariance=Invariance(0),
    reading_sd=reading_sd,
)
