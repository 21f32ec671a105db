"""The shifted median of the pairwise slopes."""

import math
from dataclasses import replace

from bothways.fitting.line import Line
from bothways.fitting.method import Invariance, Method
from bothways.fitting.problem import Problem
from bothways.fitting.ranks import PASSING_BABLOK
from bothways.fitting.ranks import estimator as ranks
from bothways.fitting.uncertainty import Normal


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """The intercept's limits are the medians of y − bx at the slope's limits, if no x is negative."""
    limits = ranks.analytic(problem, line, level)
    low, high = limits.slope_ci
    if problem.points.x.min() < 0 or not math.isfinite(high):
        return limits
    return replace(
        limits, intercept_limits=(ranks.intercept_at(problem, high), ranks.intercept_at(problem, low))
    )


ESTIMATOR = ranks.FromRanks.by(PASSING_BABLOK)

METHOD = Method(
    id="passing-bablok",
    name="Passing-Bablok",
    definition="has the median of the pairwise slopes, shifted by the number below −1",
    assumes="X and Y measure the same thing about equally well, with errors of the same shape.",
    use_when="You compare two methods and want no assumption about the errors' shape, or have outliers.",
    reference="Passing H, Bablok W (1983). A new biometrical procedure for testing the equality of "
    "measurements from two different analytical methods. Journal of Clinical Chemistry and Clinical "
    "Biochemistry 21, 709–720.",
    estimator=ESTIMATOR,
    direction=ranks.along_reflection,
    analytic=analytic,
    formulas={"sandwich": ESTIMATOR.sandwich},
    intervals=ranks.INTERVALS,
    invariance=Invariance.SHIFT,
    through_origin=False,
    resists_outliers=True,
    remarks=ranks.remarks,
)
