"""The bisector of the two least-squares lines."""

import numpy as np

from bothways.arrays import Value
from bothways.fitting.delta_method import delta_uncertainty
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import (
    JACKKNIFE_FIRST,
    STANDARDISE,
    Invariance,
    Method,
    perpendicularly,
    units_qualifier,
)
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.methods import geometric_mean, x_on_y, y_on_x
from bothways.points.moments import Moments


def bisect(b1: Value, b2: Value) -> Value:
    """The slope of the sum of the two lines' unit vectors."""
    h1, h2 = np.hypot(1, b1), np.hypot(1, b2)
    return (b1 / h1 + b2 / h2) / (1 / h1 + 1 / h2)


def gradient(b1: Value, b2: Value, b: Value) -> tuple[Value, Value]:
    """∂b/∂bₖ = (1 + b²) / 2(1 + bₖ²)."""
    return (np.hypot(1, b) / np.hypot(1, b1)) ** 2 / 2, (np.hypot(1, b) / np.hypot(1, b2)) ** 2 / 2


def slope(m: Moments, problem: Problem) -> Value:
    return bisect(y_on_x.slope(m, problem), x_on_y.slope(m, problem))


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    m = problem.points.moments
    by_slopes = gradient(y_on_x.slope(m, problem), x_on_y.slope(m, problem), line.slope)
    return delta_uncertainty(problem.points, line, level, *by_slopes)


METHOD = Method(
    id="bisector",
    name="Bisector",
    definition="halves the angle between the Y-on-X and X-on-Y lines",
    assumes="An angle between X and Y has a meaning, so they are in the same units.",
    use_when="You want a symmetric summary and know nothing of the errors, as is usual in astronomy. "
    "Changing the units of one variable changes this line.",
    reference=x_on_y.METHOD.reference,
    estimator=FromMoments(slope),
    direction=perpendicularly,
    analytic=analytic,
    intervals=JACKKNIFE_FIRST,
    options=(STANDARDISE,),
    standardised=geometric_mean.METHOD,
    invariance=Invariance.SHIFT | Invariance.SWAP,
    qualifier=units_qualifier,
)
