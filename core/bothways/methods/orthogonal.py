"""The major axis."""

from bothways.arrays import Value
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import STANDARDISE, Axes, Invariance, Method, perpendicularly, units_qualifier
from bothways.fitting.principal_axis import principal_slope, principal_uncertainty
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.methods import geometric_mean
from bothways.points.moments import Moments


def slope(m: Moments, problem: Problem) -> Value:
    """b = (Syy − Sxx + √((Syy − Sxx)² + 4Sxy²)) / 2Sxy."""
    return principal_slope(m, 1.0, 1.0)


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    return principal_uncertainty(problem.points, line, level, 1.0, 1.0)


METHOD = Method(
    id="orthogonal",
    name="Orthogonal",
    definition="minimises the squared perpendicular distances (the major axis, or total least squares)",
    assumes="X and Y are in the same units, and have errors of the same size.",
    use_when="Both variables measure the same thing equally well, or both axes are logarithmic. "
    "Changing the units of one variable changes this line.",
    reference="Pearson K (1901). On lines and planes of closest fit to systems of points in space. "
    "Philosophical Magazine 2, 559–572.",
    estimator=FromMoments(slope),
    direction=perpendicularly,
    analytic=analytic,
    options=(STANDARDISE,),
    standardised=geometric_mean.METHOD,
    invariance=Invariance.SHIFT | Invariance.SWAP,
    minimises_distances=True,
    axes=Axes(lambda b: (1.0, b), lambda b, ratio: (ratio + 1 / ratio - 2) / (1 + b**2) ** 2, symmetric=True),
    qualifier=units_qualifier,
)
