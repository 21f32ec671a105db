"""Bivariate correlated errors and intrinsic scatter: least squares on moments less the errors."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Value
from bothways.fitting.delta_method import delta_uncertainty
from bothways.fitting.estimators import FromMoments
from bothways.fitting.findings import POINT_ERRORS
from bothways.fitting.line import Line
from bothways.fitting.method import JACKKNIFE_FIRST, Direction, Invariance, Method
from bothways.fitting.principal_axis import principal_slope
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.methods import bisector
from bothways.options import Kind, Option
from bothways.points.measured import Known
from bothways.points.moments import Moments

VARIANT = Option(
    "variant",
    Kind.CHOICE,
    "y-on-x",
    "BCES variant",
    "Where BCES takes the real scatter to lie.",
    choices={"y-on-x": "Y on X", "x-on-y": "X on Y", "bisector": "Bisector", "orthogonal": "Orthogonal"},
)


def _corrected(m: Moments) -> tuple[Value, Value, Value]:
    """Sxx − Σvx, Syy − Σvy and Sxy − Σc, as shares. NaN where the errors leave no spread."""
    xx, yy = (np.where(error < 1, 1 - error, np.nan) for error in (m.error_xx, m.error_yy))
    return xx, yy, m.r - np.where(m.sx * m.sy > 0, m.error_xy, 0.0)


def _slopes(m: Moments) -> tuple[Value, Value]:
    """b₁ = (Sxy − Σc) / (Sxx − Σvx), and b₂ = (Syy − Σvy) / (Sxy − Σc)."""
    xx, yy, xy = _corrected(m)
    return m.ratio * xy / xx, m.ratio * yy / xy


def slope(m: Moments, problem: Problem) -> Value:
    variant = problem.settings[VARIANT]
    if variant == "orthogonal":
        xx, yy, xy = _corrected(m)
        return principal_slope(
            replace(m, sx=m.sx * xx**0.5, sy=m.sy * yy**0.5, r=xy / (xx * yy) ** 0.5), 1.0, 1.0
        )
    b1, b2 = _slopes(m)
    return bisector.bisect(b1, b2) if variant == "bisector" else b1 if variant == "y-on-x" else b2


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    b, (b1, b2) = line.slope, _slopes(problem.points.moments)
    by_slopes = {
        "y-on-x": (1.0, 0.0),
        "x-on-y": (0.0, 1.0),
        "bisector": bisector.gradient(b1, b2, b),
        "orthogonal": ((b / b1) ** 2 / (1 + b * b), b * b / (1 + b * b)),  # from b − 1/b = b₂ − 1/b₁
    }[problem.settings[VARIANT]]
    return delta_uncertainty(problem.points, line, level, *by_slopes, corrected=True)


def direction(problem: Problem, line: Line) -> Direction:
    variant = problem.settings[VARIANT]
    return float(variant != "y-on-x"), float(variant != "x-on-y"), 0.0


METHOD = Method(
    id="bces",
    name="BCES",
    definition="is least squares on moments corrected for each point's errors, allowing real scatter",
    assumes="Every point's errors are known, and are small beside the spread of the points.",
    use_when="The points have error bars and also scatter in earnest. It weights all points equally, "
    "so with very uneven errors the intrinsic-scatter line is more precise.",
    reference="Akritas MG, Bershady MA (1996). Linear regression for astronomical data with measurement "
    "errors and intrinsic scatter. Astrophysical Journal 470, 706–714.",
    estimator=FromMoments(slope),
    direction=direction,
    analytic=analytic,
    intervals=JACKKNIFE_FIRST,
    options=(VARIANT,),
    needs=Known.BOTH,
    uses=POINT_ERRORS,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    one_sided=True,
    qualifier=lambda settings: VARIANT.choices[settings[VARIANT]],
    no_line="The declared errors are as large as the whole spread of the points.",
)
