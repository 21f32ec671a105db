"""Least squares of Y on X with a weight for each point."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Value, plain
from bothways.fitting.exact_points import check_exact_points
from bothways.fitting.findings import Inputs, Statistic
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Direction, Invariance, Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.fitting.weighted import chi_square
from bothways.fitting.weighted.proportional import at_fitted_values, settle
from bothways.fitting.weighted.reweighted import Reweighted
from bothways.options import Settings
from bothways.points.declared_errors import X, Y
from bothways.points.measured import EXACT, Error
from bothways.points.moments import measure
from bothways.points.points import Points
from bothways.points.weights import FORMULAS, WEIGHTS, is_weighted, weight_formula, weights_by


def _with_error_in_y(points: Points) -> Points:
    """X is exact. A relative weight w stands for an SD of 1/√w."""
    y_error = points.y_error
    if points.weights is not None:
        shared = points.weights.ndim < points.x.ndim
        y_error = Error(1 / np.sqrt(points.weights[:, None] if shared else points.weights))
    return replace(points, x_error=EXACT, y_error=y_error, correlation=0.0).sharing_units(points)


def _adjust(points: Points, line: Line, unit: float) -> tuple[Value, Value]:
    return chi_square.adjust(at_fitted_values(_with_error_in_y(points), line), line, unit)


def _solve(points: Points) -> Line:
    """b = Sxy / Sxx, on sums weighted by 1/vy."""
    unit = points.units[1]
    variances = np.maximum((points.y_error.sd / unit) ** 2, chi_square.least_variance(points, unit))
    m = measure(points.x, points.y, points.through_origin, np.ones(points.x.shape) / variances)
    return Line(m.x, m.y, m.r * m.ratio)


def _fit(problem: Problem) -> Line:
    points = _with_error_in_y(problem.points)
    check_exact_points(points)
    line = _solve(points)
    if points.has_proportional_errors:
        line = settle(problem, line, lambda last: _solve(at_fitted_values(points, last)))
    return chi_square.assess(at_fitted_values(points, line), line)


ESTIMATOR = Reweighted(_fit, _adjust, at_once=("analytic", "jackknife", "none"))


def direction(problem: Problem, line: Line) -> Direction:
    return 0.0, chi_square.direction(problem, line)[1], 0.0


def _scale(problem: Problem, line: Line) -> Value:
    """s = √(Σw(y − a − bx)² / (n − 2)), the SD of a point of weight 1."""
    assert isinstance(line, chi_square.ChiSquareLine)
    return plain(np.sqrt(np.divide(line.chi_square, problem.points.df)))


def _analytic(problem: Problem, line: Line, level: float) -> Normal:
    assert isinstance(line, chi_square.ChiSquareLine)
    s = _scale(problem, line)
    return Normal(line, level, "analytic", s * line.slope_se, s * line.height_se, problem.points.df)


def _reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    """A column of weights says nothing of a new point. One of m replicates scatters √m times more."""
    formula = weight_formula(problem.settings)
    x, y = (10.0**value if problem.settings[v.log] else value for v, value in ((X, x), (Y, line.y_at(x))))
    weights = np.nan if formula is None else weights_by(formula, x, y)
    return 0.0, _scale(problem, line) * np.sqrt(problem.points.y_error.readings / weights)


def _statistics(problem: Problem, line: Line) -> list[Statistic]:
    """None for a line that the optimiser found."""
    is_fitted = isinstance(line, chi_square.ChiSquareLine)
    return [Statistic("weighted_residual_sd", _scale(problem, line))] if is_fitted else []


def _remarks(problem: Problem, line: Line) -> list[str]:
    if weight_formula(problem.settings) != "1/y2":
        return []
    return ["Weights of 1/y² favour low readings. Weighted Y on X with a CV for Y uses the fitted values."]


_WITH_RELATIVE_WEIGHTS = Method(
    id="",
    name="",
    definition="minimises the weighted squared vertical distances (weighted least squares)",
    assumes="X is exact, and the variance of Y is in inverse proportion to the weights.",
    use_when="You know how the scatter changes along the line, but not its size.",
    reference="Aitken AC (1936). On least squares and linear combination of observations. Proceedings of the "
    "Royal Society of Edinburgh 55, 42–48.",
    estimator=ESTIMATOR,
    direction=direction,
    analytic=_analytic,
    intervals=("analytic", "jackknife", *RESAMPLED),
    uses=Inputs(weights=True),
    invariance=Invariance.UNITS,
    one_sided=True,
    minimises_distances=True,
    weights=chi_square.weights,
    reading_sds=_reading_sds,
    statistics=_statistics,
    remarks=_remarks,
    qualifier=lambda settings: f"weights {FORMULAS.get(weight_formula(settings) or '', settings[WEIGHTS])}",
)


def with_relative_weights(settings: Settings) -> Method | None:
    return _WITH_RELATIVE_WEIGHTS if is_weighted(settings) else None
