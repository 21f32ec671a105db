"""Ordinary least squares."""

import numpy as np

from bothways.arrays import Value
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import Axes, Invariance, Method, vertically
from bothways.fitting.principal_axis import about_centroid
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.fitting.weighted.least_squares import with_relative_weights
from bothways.points.moments import Moments


def slope(m: Moments, problem: Problem) -> Value:
    """b = Sxy / Sxx."""
    return m.r * m.ratio


def scatter(problem: Problem, line: Line) -> Value:
    """s = √(Σ(y − a − bx)² / (n − 2))."""
    m = problem.points.moments
    return m.sy * np.sqrt(m.unexplained / problem.points.df)


def reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    """s belongs to means of m replicates. One reading has m − 1 times a mean's error variance more."""
    errors = problem.points.x_error, problem.points.y_error
    x_sd, y_sd = (error.rms * np.sqrt(error.readings - 1) for error in errors)
    return x_sd, np.hypot(scatter(problem, line), y_sd)


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """se(b) = s / √Sxx."""
    return about_centroid(problem.points, line, level, scatter(problem, line) / problem.points.moments.sx)


METHOD = Method(
    id="y-on-x",
    name="Y on X",
    definition="minimises the squared vertical distances (ordinary least squares)",
    assumes="X is exact, and Y scatters by the same amount all along the line.",
    use_when="X was set rather than measured, or you want to predict Y from a newly measured X. "
    "Error in X makes this line too shallow as an estimate of the underlying relation.",
    reference="Legendre AM (1805). Nouvelles méthodes pour la détermination des orbites des comètes. Paris.",
    estimator=FromMoments(slope),
    direction=vertically,
    analytic=analytic,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    one_sided=True,
    minimises_distances=True,
    axes=Axes(fitted=lambda b: (1.0, 0.0), information=lambda b, ratio: ratio),
    reading_sds=reading_sds,
    variant=with_relative_weights,
)
