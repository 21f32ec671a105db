"""Maximum likelihood with known errors and real scatter about the line.

The true points are bivariate normal, and each measured point adds its known errors. Y on X from the true
covariance puts the scatter in Y; X on Y puts it in X; and the major axis makes it perpendicular.
"""

import math
from dataclasses import replace

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimated import EstimatedLine, FromEstimate, linearised
from bothways.fitting.findings import POINT_ERRORS, Statistic
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Direction, Invariance, Method, RealScatter
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.fitting.weighted.proportional import at_fitted_values
from bothways.methods import geometric_mean, orthogonal, x_on_y, y_on_x
from bothways.options import Kind, Option, Settings
from bothways.points.estimated.estimate import SIGMA, Estimate
from bothways.points.estimated.likelihood import MostLikely, most_likely
from bothways.points.estimated.many import most_likely_of_many
from bothways.points.estimated.profile import Shape, scatter_limits, scatter_size
from bothways.points.measured import Known
from bothways.points.points import Points

SCATTER_IN = Option(
    "scatter_in",
    Kind.CHOICE,
    "unknown",
    "Real scatter lies",
    "Where the scatter lies that the declared errors do not explain. The data cannot tell. If you do not "
    "know, a fit puts it in Y, and a simulation looks for a line that suits scatter in Y, in X and in both.",
    choices={
        "unknown": "I do not know",
        "y": "In Y",
        "x": "In X",
        "perpendicular": "Perpendicular",
        "shared": "In both",
    },
)
PLACES = {"y": "in Y", "x": "in X", "perpendicular": "perpendicular", "shared": "shared"}
_SLOPES = {
    "y": y_on_x.slope,
    "x": x_on_y.slope,
    "perpendicular": orthogonal.slope,
    "shared": geometric_mean.slope,
}


def place(settings: Settings) -> str:
    return settings[SCATTER_IN] if settings[SCATTER_IN] in PLACES else "y"


def fit(problem: Problem) -> Line:
    """A CV is applied to the values on a first line. Further rounds would change nothing that matters."""

    def estimate(points: Points) -> Estimate:
        if points.x.ndim > 1:
            return most_likely_of_many(points, problem.progress)
        return most_likely(points, True, problem.progress)

    points, found = problem.points, estimate(problem.points)
    if points.has_proportional_errors:
        first = EstimatedLine.of(found, y_on_x.slope, problem)
        found = estimate(at_fitted_values(points, first, found.theta[SIGMA] * found.frame.uy))
    return EstimatedLine.of(found, _SLOPES[place(problem.settings)], problem)


def _estimate(line: Line) -> MostLikely:
    assert isinstance(line, EstimatedLine) and isinstance(line.estimate, MostLikely)
    return line.estimate


def _shape(problem: Problem, line: Line) -> tuple[Shape, float]:
    """That of the scatter, and what turns its size into the scatter that is reported."""
    frame, m = _estimate(line).frame, _estimate(line).moments()
    if place(problem.settings) == "perpendicular":
        least = min(frame.ux, frame.uy)
        return ((least / frame.ux) ** 2, (least / frame.uy) ** 2), least
    if place(problem.settings) == "shared":
        return (float(frame.uy / frame.ux / m.ratio) ** 2, 1.0), frame.uy * math.sqrt(2)
    return ((1.0, 0.0), frame.ux) if place(problem.settings) == "x" else ((0.0, 1.0), frame.uy)


def scatter_at(problem: Problem, line: Line, theta: Floats) -> Value:
    """In the direction that was chosen. Scatter that is shared is given as a vertical distance."""
    shape, unit = _shape(problem, line)
    return np.nan_to_num(scatter_size(theta, shape)) * unit


def scatter_sds(problem: Problem, line: Line) -> tuple[float, float]:
    """The real scatter, as independent parts in X and in Y."""
    found, (shape, _) = _estimate(line), _shape(problem, line)
    size = float(np.nan_to_num(scatter_size(found.theta, shape)))
    return size * math.sqrt(shape[0]) * found.frame.ux, size * math.sqrt(shape[1]) * found.frame.uy


def vertical_scatter(problem: Problem, line: Line) -> float:
    x_sd, y_sd = scatter_sds(problem, line)
    return math.hypot(y_sd, line.slope * x_sd)


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """Variances are multiplied by n/(n − 2), which gives those of Y on X when the errors vanish."""
    assert isinstance(line, EstimatedLine)
    points, (slope_se, height_se, correlation, _) = problem.points, linearised(problem, line)
    factor = math.sqrt(len(points) / points.df)
    return Normal(
        line, level, line.estimate.basis, factor * slope_se, factor * height_se, points.df, correlation
    )


def statistics(problem: Problem, line: Line) -> list[Statistic]:
    found, limits, where = _estimate(line), None, place(problem.settings)
    if problem.level is not None and problem.points.df > 0:
        if found.draws is not None:
            tail = (1 - problem.level) / 2
            low, high = np.quantile(scatter_at(problem, line, found.draws.theta), [tail, 1 - tail]).tolist()
            limits = low, high
        else:
            shape, unit = _shape(problem, line)
            sizes = scatter_limits(found, shape, critical_value(problem.level), problem.progress)
            limits = sizes and (float(sizes[0] * unit), float(sizes[1] * unit))
    label = {"x": "Scatter in X", "perpendicular": "Perpendicular scatter"}.get(where, "Scatter")
    value = float(scatter_at(problem, line, found.theta))
    return [Statistic("scatter", value, label, limits, in_legend=True), Statistic("scatter_in", where)]


def reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    """A new Y has its error as well as the real scatter. The likelihood's variances lack n/(n − 2)."""
    points = problem.points
    unbiased = len(points) / points.df
    x_sd, y_sd = (
        error.sd_near(values) * math.sqrt(unbiased + error.readings - 1)
        for error, values in ((points.x_error, x), (points.y_error, line.y_at(x)))
    )
    return x_sd, np.hypot(vertical_scatter(problem, line) * math.sqrt(unbiased), y_sd)


def direction(problem: Problem, line: Line) -> Direction:
    points, (x_sd, y_sd) = _estimate(line).points, scatter_sds(problem, line)
    sx, sy = np.hypot(points.x_error.sd, x_sd), np.hypot(points.y_error.sd, y_sd)
    return sx, sy, np.nan_to_num(points.correlation * (points.x_error.sd / sx) * (points.y_error.sd / sy))


METHOD = Method(
    id="intrinsic-scatter",
    name="Intrinsic scatter",
    definition="is the most likely one given each point's errors and a real, normal scatter about the line",
    assumes=(
        "Every point's errors are known, the true X values are roughly normal, and you can say where the "
        "real scatter lies: by default, in Y."
    ),
    use_when="The points scatter more than their error bars explain, and you want the size of that scatter.",
    reference="Kelly BC (2007). Some aspects of measurement error in linear regression of astronomical "
    "data. Astrophysical Journal 665, 1489–1506.",
    estimator=FromEstimate(fit, at_once=("analytic", "none")),
    direction=direction,
    analytic=analytic,
    intervals=("analytic", "jackknife", *RESAMPLED),
    needs=Known.BOTH,
    uses=replace(POINT_ERRORS, cv_of_fitted=True),
    invariance=Invariance.SHIFT | Invariance.UNITS,
    through_origin=False,
    one_sided=True,
    reading_sds=reading_sds,
    statistics=statistics,
    options=(SCATTER_IN,),
    real_scatter=RealScatter(vertical_scatter, scatter_at),
    qualifier=lambda settings: "" if place(settings) == "y" else PLACES[place(settings)],
)
