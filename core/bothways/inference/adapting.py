"""How each method meets limits, outliers and unequal errors."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bothways.arrays import Indices, Mask, Value
from bothways.errors import NoAnswerError
from bothways.fitting.estimated import EstimatedLine, FromEstimate, delta_method
from bothways.fitting.estimators import FromMoments
from bothways.fitting.findings import ErrorForm
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Method
from bothways.fitting.problem import Problem
from bothways.inference.estimate import estimate, why_no_line
from bothways.points.estimated.estimate import Estimate
from bothways.points.estimated.likelihood import most_likely
from bothways.points.measured import EXACT, Error
from bothways.points.points import Points

MAX_ROUNDS = 6


def uses_limits(method: Method) -> bool:
    return isinstance(method.estimator, FromMoments | FromEstimate)


def adapted(method: Method, points: Points) -> Method:
    """The method as these points have it. Its textbook formulas hold only for plain ones."""
    if points.is_plain or not uses_limits(method):
        return method
    changed = replace(
        method,
        analytic=delta_method,
        formulas={},
        intervals=("analytic", "jackknife", *RESAMPLED),
        choose_interval=None,
        axes=None,
        resists_outliers=points.robust,
    )
    if not isinstance(method.estimator, FromMoments):
        return changed
    rule = method.estimator.slope
    reading_sds = (
        method.reading_sds if method.one_sided else method.reading_sds and partial(_among_plain, method)
    )
    estimator = FromEstimate(lambda problem: EstimatedLine.of(_estimate(problem.points), rule, problem))
    return replace(changed, estimator=estimator, reading_sds=reading_sds)


def _estimate(points: Points) -> Estimate:
    if points.why_no_moments:
        raise NoAnswerError(points.why_no_moments)
    return points.estimate


def _among_plain(method: Method, problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    assert method.reading_sds is not None
    points = problem.points.completed.take(~problem.points.estimate.outliers)
    return method.reading_sds(replace(problem, points=points), line, x)


@dataclass(frozen=True, eq=False)
class Omitted:
    """The points that a method could not take, by their places among the analysis's points."""

    limits: Indices = field(default_factory=lambda: np.empty(0, int))
    outliers: Indices = field(default_factory=lambda: np.empty(0, int))


def unusable_points(method: Method, points: Points) -> tuple[Mask, Mask] | None:
    """For a method that takes only plain points: the limits and the outliers that it must do without."""
    if points.is_plain or uses_limits(method):
        return None
    outliers = np.zeros(len(points), bool)
    if (
        points.robust
        and not method.resists_outliers
        and not method.obstacle(points.known, points.through_origin)
    ):
        outliers = _outliers(method, points)
    return ~points.measured, outliers & points.measured


def _outliers(method: Method, points: Points) -> Mask:
    """Judged by the errors, or the weights, that the method itself goes by."""
    if method.uses.weights and points.weights is not None and not points.why_no_moments:
        m, sds = points.moments, points.weights**-0.5
        size = 1.48 * np.median(abs(Line(m.x, m.y, m.r * m.ratio).residuals(points.x, points.y)) / sds)
        return most_likely(replace(points, x_error=EXACT, y_error=Error(size * sds)), errors=True).outliers
    if method.needs and not points.why_no_moments:
        return most_likely(points, errors=True).outliers
    return _estimate(points).outliers


def facing_the_line(method: Method, problem: Problem) -> Points:
    """Of two unequal errors, each point takes the one on the side where the line lies."""
    points = problem.points
    if (
        not (points.x_error.unequal or points.y_error.unequal)
        or method.uses.y_error is not ErrorForm.PER_POINT
        or why_no_line(method, points)
    ):
        return points
    before = np.zeros(0)
    for _ in range(MAX_ROUNDS):
        line = estimate(method, replace(problem, points=points))
        under = line.residuals(points.x, points.y) < 0
        if np.array_equal(under, before):
            break
        x_error, y_error = points.x_error.towards(under == (line.slope < 0)), points.y_error.towards(under)
        points, before = replace(points, x_error=x_error, y_error=y_error), under
    return points
