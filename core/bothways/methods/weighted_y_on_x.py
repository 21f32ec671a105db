"""Weighted least squares."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Value
from bothways.fitting import chi_square
from bothways.fitting.findings import ErrorForm, Inputs
from bothways.fitting.line import Line
from bothways.fitting.method import Invariance, Method
from bothways.fitting.problem import Problem
from bothways.fitting.reweighted import Reweighted
from bothways.methods import y_on_x
from bothways.points.moments import measure
from bothways.points.points import EXACT, Known, Points


def _x_exact(points: Points) -> Points:
    return replace(points, x_error=EXACT, correlation=0.0) if points.known & Known.X else points


def adjust(points: Points, line: Line, unit: float) -> tuple[Value, Value]:
    return chi_square.adjust(_x_exact(points), line, unit)


def fit(problem: Problem) -> Line:
    """b = Sxy / Sxx, on sums weighted by 1/vy."""
    points = _x_exact(problem.points)
    unit = points.units[1]
    variances = np.maximum((points.y_error.sd / unit) ** 2, chi_square.least_variance(points, unit))
    m = measure(points.x, points.y, points.through_origin, np.ones(len(points)) / variances)
    return chi_square.assess(points, Line(m.x, m.y, y_on_x.slope(m, problem)))


ESTIMATOR = Reweighted(fit, adjust)
METHOD = Method(
    id="weighted-y-on-x",
    name="Weighted Y on X",
    definition="minimises the squared vertical distances, each over its point's error SD",
    assumes="X is exact, and each point's error in Y is known.",
    use_when="You calibrate against exact standards, and some readings are more precise than others.",
    reference="ISO/TS 28037:2010. Determination and use of straight-line calibration functions.",
    estimator=ESTIMATOR,
    direction=lambda problem, line: (0.0, problem.points.y_error.sd, 0.0),
    analytic=chi_square.analytic,
    options=(chi_square.SCALE_ERRORS,),
    needs=Known.Y,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    one_sided=True,
    minimises_distances=True,
    uses=Inputs(y_error=ErrorForm.PER_POINT),
    weights=ESTIMATOR.weights,
    goodness_of_fit=chi_square.goodness_of_fit,
)
