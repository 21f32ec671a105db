"""Least squares in whichever form has the better conditioned normal equations."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Value
from bothways.fitting.estimators import FromMoments
from bothways.fitting.findings import Statistic
from bothways.fitting.line import Line
from bothways.fitting.method import Direction, Invariance, Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.methods import x_on_y, y_on_x
from bothways.points.moments import Moments


def _x_spreads_more(m: Moments) -> Value:
    """nΣx² − (Σx)² ≥ nΣy² − (Σy)², with a tie not left to rounding."""
    return m.sx >= m.sy * (1 - 1e-14)


def slope(m: Moments, problem: Problem) -> Value:
    return np.where(_x_spreads_more(m), y_on_x.slope(m, problem), x_on_y.slope(m, problem))


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    first, second = y_on_x.analytic(problem, line, level), x_on_y.analytic(problem, line, level)
    chosen = _x_spreads_more(problem.points.moments)
    se, low, high = np.where(chosen, (first.slope_se, *first.slope_ci), (second.slope_se, *second.slope_ci))
    return replace(first, slope_se=se, slope_limits=(low, high))


def direction(problem: Problem, line: Line) -> Direction:
    return (0.0, 1.0, 0.0) if _x_spreads_more(problem.points.moments) else (1.0, 0.0, 0.0)


def form(problem: Problem) -> str:
    return "y = kx + c" if _x_spreads_more(problem.points.moments) else "x = k̄y + c̄"


METHOD = Method(
    id="auto-axis",
    name="Auto axis",
    definition="is Y on X if X spreads at least as widely as Y, and otherwise X on Y",
    assumes="X and Y are in the same units, and the points lie close to a line.",
    use_when="The line may point in any direction, vertical included, as when finding an edge in an image.",
    reference="",
    estimator=FromMoments(slope),
    direction=direction,
    analytic=analytic,
    invariance=Invariance.SHIFT | Invariance.SWAP,
    one_sided=True,
    minimises_distances=True,
    statistics=lambda problem, line: [Statistic("form", form(problem))],
    remarks=lambda problem, line: [f"It chose the form {form(problem)}."],
)
