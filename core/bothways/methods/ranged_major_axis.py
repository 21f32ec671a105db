"""The major axis of variables scaled by their ranges."""

import numpy as np

from bothways.errors import NoAnswerError
from bothways.fitting.estimators import FromPoints
from bothways.fitting.line import Line
from bothways.fitting.method import Direction, Method
from bothways.fitting.principal_axis import principal_slope, principal_uncertainty
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal


def ranges(problem: Problem, line: Line | None = None) -> Direction:
    return np.ptp(problem.points.x, axis=0), np.ptp(problem.points.y, axis=0), 0.0


def fit(problem: Problem) -> Line:
    m, (x_range, y_range, _) = problem.points.moments, ranges(problem)
    if np.ndim(x_range) == 0 and min(x_range, y_range) == 0:
        raise NoAnswerError(f"{'Y' if x_range else 'X'} does not vary, so it has no range to scale by.")
    return Line(m.x, m.y, principal_slope(m, x_range, y_range))


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    return principal_uncertainty(problem.points, line, level, *ranges(problem)[:2])


METHOD = Method(
    id="ranged-major-axis",
    name="Ranged major axis",
    definition="is the major axis after scaling each variable by its range",
    assumes="The errors in X and Y are in proportion to their ranges, and there are no outliers.",
    use_when="The variables have different units and your field asks for it. One outlier changes a range.",
    reference="Legendre P, Legendre L (2012). Numerical Ecology, 3rd edition. Elsevier.",
    estimator=FromPoints(fit, at_once=("analytic", "sandwich", "none")),
    direction=ranges,
    analytic=analytic,
    through_origin=False,
    minimises_distances=True,
)
