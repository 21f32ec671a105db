"""Least squares with the variables' roles exchanged. The slope is still reported as dy/dx."""

import numpy as np

from bothways.arrays import Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import Axes, Invariance, Method, horizontally
from bothways.fitting.principal_axis import about_centroid, principal_slope_se
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal, ordered
from bothways.points.moments import Moments


def slope(m: Moments, problem: Problem) -> Value:
    """b = Syy / Sxy."""
    return np.divide(m.ratio, m.r)


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """The slope's limits are the reciprocals of those for the regression coefficient of x on y."""
    points = problem.points
    se = principal_slope_se(points, line.slope)
    relative = critical_value(level, points.df) * se / abs(line.slope)
    limits = ordered(line.slope / (1 + relative), line.slope / (1 - relative), bounded=relative < 1)
    return about_centroid(points, line, level, se, limits)


METHOD = Method(
    id="x-on-y",
    name="X on Y",
    definition="minimises the squared horizontal distances (inverse least squares)",
    assumes="Y is exact, and X scatters by the same amount all along the line.",
    use_when="Y was set rather than measured. Error in Y makes this line too steep.",
    reference="Isobe T, Feigelson ED, Akritas MG, Babu GJ (1990). Linear regression in astronomy I. "
    "Astrophysical Journal 364, 104–113.",
    estimator=FromMoments(slope),
    direction=horizontally,
    analytic=analytic,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    one_sided=True,
    minimises_distances=True,
    axes=Axes(fitted=lambda b: (0.0, 1.0), information=lambda b, ratio: ratio / b**2),
)
