"""The standardised major axis."""

import numpy as np

from bothways.arrays import Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import Axes, Method, by_spreads
from bothways.fitting.principal_axis import about_centroid
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal, ordered
from bothways.points.moments import Moments


def slope(m: Moments, problem: Problem) -> Value:
    """b = sign(r) σy / σx."""
    return m.r / abs(m.r) * m.ratio


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """The slope's limits are b(√(B + 1) ± √B), with B = t²(1 − r²)/(n − 2)."""
    points, b = problem.points, line.slope
    relative_se = np.sqrt(points.moments.unexplained / points.df)
    root_b = critical_value(level, points.df) * relative_se
    factor = np.hypot(root_b, 1) + root_b
    return about_centroid(points, line, level, abs(b) * relative_se, ordered(b / factor, b * factor))


METHOD = Method(
    id="geometric-mean",
    name="Geometric mean",
    definition="is the orthogonal line of the standardised data (the standardised, or reduced, major axis)",
    assumes="X and Y stray from the line by the same share of their own spreads.",
    use_when="You want a symmetric summary that does not depend on units, as in allometry. "
    "It needs a clear correlation, since its slope takes only its sign from r.",
    reference="Warton DI, Wright IJ, Falster DS, Westoby M (2006). Bivariate line-fitting methods for "
    "allometry. Biological Reviews 81, 259–291.",
    estimator=FromMoments(slope),
    direction=by_spreads,
    analytic=analytic,
    minimises_distances=True,
    axes=Axes(lambda b: (b, 1.0), lambda b, ratio: (ratio + 1 / ratio + 2) / (4 * b**2), symmetric=True),
)
