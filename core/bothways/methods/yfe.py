"""The family of lines from X on Y to Y on X, on one dial: the Y fractional error."""

import math

import numpy as np

from bothways.arrays import Value
from bothways.fitting.delta_method import delta_uncertainty
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import JACKKNIFE_FIRST, Direction, Invariance, Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.methods import geometric_mean, x_on_y, y_on_x
from bothways.options import Kind, Option
from bothways.points.measured import Known
from bothways.points.moments import Moments
from bothways.points.points import Points

YFE = Option(
    "yfe",
    Kind.NUMBER,
    0.5,
    "Y fractional error",
    "The share of the error that lies in Y, each error measured against its variable's spread. "
    "1 gives Y on X, 0.5 the geometric mean, and 0 X on Y.",
    0,
    1,
)


def exponent(yfe: Value) -> Value:
    """p = (YFE − ½) / (YFE² − YFE + ½), from −1 to 1."""
    return (yfe - 0.5) / (yfe * yfe - yfe + 0.5)


def slope_at(m: Moments, yfe: Value) -> Value:
    """b = sign(r) |r|ᵖ σy / σx."""
    return np.copysign(abs(m.r) ** exponent(yfe), m.r) * m.ratio


def slope(m: Moments, problem: Problem) -> Value:
    yfe = problem.settings[YFE]
    return geometric_mean.slope(m, problem) if yfe == 0.5 else slope_at(m, yfe)


def equivalent_yfe(m: Moments, slope: float) -> float | None:
    """Where on the dial this slope lies: ½ + p / 2(1 + √(1 − p²)), with p = ln|R| / ln|r|."""
    if (
        abs(m.r) in (0, 1)
        or m.unexplained < 1e-14
        or not 0 < (standardised := slope / m.ratio) * m.r < math.inf
    ):
        return None
    # The square root magnifies rounding error at the ends of the dial, so they are recognised first.
    for end, r in ((1.0, m.r), (0.0, 1 / m.r)):
        if math.isclose(standardised, r, rel_tol=2e-15):
            return end
    p = math.log(abs(standardised)) / math.log(abs(m.r))
    return 0.5 + p / (2 * (1 + math.sqrt(1 - p * p))) if abs(p) <= 1 else None


def declared_yfe(points: Points) -> float | None:
    """(ey/σy) / (ey/σy + ex/σx), from the declared errors."""
    if Known.BOTH not in points.known or len(points) < 2:
        return None
    ex, ey = points.x_error.rms / points.units[0], points.y_error.rms / points.units[1]
    return float(ey / (ex + ey)) if ex + ey > 0 else None


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """b = b₁ʷ b₂¹⁻ʷ with w = (1 + p)/2, where b₁ is Y on X and b₂ is X on Y."""
    m, w = problem.points.moments, (1 + exponent(problem.settings[YFE])) / 2
    by_b1 = 1.0 if w == 1 else w * line.slope / y_on_x.slope(m, problem)
    by_b2 = 0.0 if w == 1 else (1 - w) * line.slope / x_on_y.slope(m, problem)
    return delta_uncertainty(problem.points, line, level, by_b1, by_b2)


def direction(problem: Problem, line: Line) -> Direction:
    yfe, (sx, sy) = problem.settings[YFE], problem.points.units
    return (1 - yfe) * sx, yfe * sy, 0.0


METHOD = Method(
    id="yfe",
    name="YFE dial",
    definition="has the standardised slope sign(r)·|r|^p, with p = (YFE − ½)/(YFE² − YFE + ½), where YFE is "
    "the share of the error that lies in Y",
    assumes="You can say roughly how the error is shared between X and Y.",
    use_when="You want to see how much the line depends on that share. With known error SDs, "
    "Deming is the maximum-likelihood line; the two are close when r is high.",
    reference="",
    estimator=FromMoments(slope),
    direction=direction,
    analytic=analytic,
    intervals=JACKKNIFE_FIRST,
    # So the kind of interval stays the same while the dial turns.
    scatter_about=geometric_mean.METHOD,
    options=(YFE,),
    invariance=Invariance.SHIFT | Invariance.UNITS,
    qualifier=lambda settings: f"{settings[YFE]:.4g}",
)
