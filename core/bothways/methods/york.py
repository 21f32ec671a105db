"""York regression, at the global minimum of χ²."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Value
from bothways.fitting.exact_points import check_exact_points
from bothways.fitting.findings import POINT_ERRORS, IntervalChoice
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Method
from bothways.fitting.problem import Problem
from bothways.fitting.weighted import chi_square
from bothways.fitting.weighted.proportional import at_fitted_values, settle, york_step
from bothways.fitting.weighted.reweighted import Reweighted
from bothways.fitting.weighted.score_interval import score_interval
from bothways.fitting.weighted.york_search import best_line
from bothways.points.measured import Known
from bothways.points.points import Points

MANY = 20_000
"""With more points and a CV, a sample finds the right minimum, and York's own steps finish it."""


def fit(problem: Problem) -> Line:
    """The least χ² = Σ (y − a − bx)² / (vy − 2bc + b²vx)."""
    points, step = problem.points, problem.as_step()
    check_exact_points(points)
    if not points.has_proportional_errors:
        line = best_line(problem)
    elif len(points) > MANY:
        start = fit(problem.among(np.arange(0, len(points), (len(points) // 2000) | 1)))
        line = settle(problem, start, lambda last: york_step(points, last, adjust))
    else:
        line = settle(
            problem,
            best_line(step),
            lambda last: best_line(replace(step, points=at_fitted_values(points, last))),
        )
    # Places found with the measured values' SDs lie a little low, which would inflate χ². So find them again.
    return chi_square.assess(at_fitted_values(at_fitted_values(points, line), line), line)


def adjust(points: Points, line: Line, unit: float) -> tuple[Value, Value]:
    return chi_square.adjust(at_fitted_values(points, line), line, unit)


def choose_interval(problem: Problem) -> IntervalChoice:
    """To forbid scaling is to ask for York's standard errors as they are published."""
    return IntervalChoice("analytic" if problem.settings[chi_square.SCALE_ERRORS] == "never" else "score")


METHOD = Method(
    id="york",
    name="York",
    definition="has the least χ², given each point's errors in X and Y and their correlation",
    assumes="Every point's errors are known, and they are the only cause of scatter.",
    use_when="Each point has its own error bars, as on an isochron. An MSWD well above 1 means that "
    "the points scatter more than their errors explain.",
    reference="York D, Evensen NM, López Martínez M, De Basabe Delgado J (2004). Unified equations for the "
    "slope, intercept, and standard errors of the best straight line. American Journal of Physics 72, "
    "367–375.",
    estimator=Reweighted(fit, adjust, at_once=("score", "analytic", "jackknife", "none")),
    direction=chi_square.direction,
    analytic=chi_square.analytic,
    formulas={"score": score_interval},
    intervals=("score", "analytic", "jackknife", *RESAMPLED),
    choose_interval=choose_interval,
    options=(chi_square.SCALE_ERRORS,),
    needs=Known.BOTH,
    minimises_distances=True,
    uses=replace(POINT_ERRORS, cv_of_fitted=True),
    weights=chi_square.weights,
    reading_sds=chi_square.reading_sds,
    goodness_of_fit=chi_square.goodness_of_fit,
)
