"""Deming regression for errors in proportion to the value."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Value
from bothways.errors import NoAnswerError
from bothways.fitting.findings import ErrorForm, Inputs
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Direction, Invariance, Method
from bothways.fitting.principal_axis import principal_slope
from bothways.fitting.problem import Problem
from bothways.fitting.weighted.proportional import settle, york_step
from bothways.fitting.weighted.reweighted import Reweighted
from bothways.methods.deming import NO_ERRORS, single_readings
from bothways.options import Kind, Option
from bothways.points.measured import Known
from bothways.points.moments import measure
from bothways.points.points import Points

LINNET = Option(
    "linnet",
    Kind.SWITCH,
    False,
    "Linnet's form",
    "Fit weighted Deming as CLSI EP09 prints it. That form assumes a slope near 1.",
)


def _cvs(points: Points) -> tuple[float, float]:
    return points.x_error.cv or 0.0, points.y_error.cv or 0.0


def _variances(points: Points) -> tuple[float, float]:
    """The squared CVs, over the larger."""
    x_cv, y_cv = _cvs(points)
    return (x_cv / max(x_cv, y_cv)) ** 2, (y_cv / max(x_cv, y_cv)) ** 2


def _first_line(points: Points, x_sd: Value, y_sd: Value) -> Line:
    if not any(_cvs(points)):
        raise NoAnswerError(NO_ERRORS)
    if min(points.x.min(), points.y.min()) <= 0:
        raise NoAnswerError("Errors in proportion to the value need every X and Y to be above zero.")
    m = points.moments
    return Line(m.x, m.y, principal_slope(m, x_sd, y_sd))


def adjust(points: Points, line: Line, unit: float) -> tuple[Value, Value]:
    """w = 1/(b²(x_cv·x̂)² + (y_cv·ŷ)²), with (x̂, ŷ) the point adjusted onto the line.

    The adjustment is made first with the CVs of the measured values, and then with those of its own result.
    """
    x, y, (vx, vy), b = points.x, points.y, _variances(points), line.slope / unit
    e = line.residuals(x, y) / unit
    pull, true_x, true_y = e * (vx * b), x, y / unit
    for _ in range(2):
        bx = b * true_x
        weights = 1 / (vx * (bx * bx) + vy * (true_y * true_y))
        true_x = x + (pull * true_x) * (weights * true_x)
        true_y = line.y / unit + b * (true_x - line.x)
    return weights, true_x


def fit(problem: Problem) -> Line:
    """York's line for these errors. It starts among the low points, which have most weight."""
    points = problem.points
    (x_cv, y_cv), (ux, uy) = _cvs(points), points.units
    start = _first_line(points, x_cv * points.x.mean(axis=0), y_cv * points.y.mean(axis=0))
    if np.isfinite(start.slope).any():
        vx, vy = _variances(points)
        weights = 1 / (vx * (points.x / ux) ** 2 + vy * (points.y / uy) ** 2)
        low = measure(points.x, points.y, points.through_origin, weights)
        start = Line(low.x, low.y, start.slope)
    return settle(problem, start, lambda line: york_step(points, line, adjust))


def adjust_linnet(points: Points, line: Line, unit: float) -> tuple[Value, Value]:
    """w = 1/(x̂ + λŷ)², with λ = (x_cv/y_cv)² and (x̂, ŷ) the point adjusted onto the line."""
    vx, vy = _variances(points)
    x = points.x + line.residuals(points.x, points.y) * (line.slope * vx / (vy + line.slope**2 * vx))
    return (unit * (vx + vy) / (vy * x + vx * line.y_at(x))) ** 2, x


def fit_linnet(problem: Problem) -> Line:
    """Deming's line on weighted sums, with the weights renewed until the line is still."""
    points = problem.points

    def refit(line: Line) -> Line:
        m = measure(
            points.x, points.y, points.through_origin, adjust_linnet(points, line, points.units[1])[0]
        )
        return Line(m.x, m.y, principal_slope(m, *_cvs(points)))

    return settle(problem, _first_line(points, *_cvs(points)), refit)


def direction(problem: Problem, line: Line) -> Direction:
    points = problem.points
    x_cv, y_cv = _cvs(points)
    if not np.isfinite(line.slope):
        return x_cv, y_cv, 0.0
    x = adjust(points, line, points.units[1])[1]
    return x_cv * np.abs(x), y_cv * np.abs(line.y_at(x)), 0.0


def reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    x_cv, y_cv = _cvs(problem.points)
    x_factor, y_factor = single_readings(problem.points, line, *direction(problem, line)[:2])
    return x_factor * x_cv * np.abs(x), y_factor * y_cv * np.abs(line.y_at(x))


ESTIMATOR = Reweighted(fit, adjust, at_once=("jackknife", "none"))
LINNET_ESTIMATOR = Reweighted(fit_linnet, adjust_linnet, at_once=("jackknife", "none"))
METHOD = Method(
    id="weighted-deming",
    name="Weighted Deming",
    definition="is Deming's line with each error SD in proportion to the point's fitted value",
    assumes="X and Y each have one coefficient of variation, and error is the only cause of scatter.",
    use_when="You compare two methods over a wide range, and the scatter grows with the value.",
    reference="Linnet K (1990). Estimation of the linear relationship between the measurements of two "
    "methods with proportional errors. Statistics in Medicine 9, 1463–1473.",
    estimator=ESTIMATOR,
    direction=direction,
    intervals=("jackknife", *RESAMPLED),
    needs=Known.CVS,
    uses=Inputs(ErrorForm.ONE_CV, ErrorForm.ONE_CV, cv_of_fitted=True),
    weights=ESTIMATOR.weights,
    invariance=Invariance(0),
    reading_sds=reading_sds,
    options=(LINNET,),
    variant=lambda settings: LINNET_FORM if settings[LINNET] else None,
)
LINNET_FORM: Method = replace(
    METHOD,
    definition="is Deming's line with each point weighted by the inverse square of its level",
    estimator=LINNET_ESTIMATOR,
    weights=LINNET_ESTIMATOR.weights,
    direction=lambda problem, line: (*_cvs(problem.points), 0.0),
    qualifier=lambda settings: "Linnet's form",
)
