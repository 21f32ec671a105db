"""Deming regression: one error SD for each variable."""

import numpy as np

from bothways.arrays import Value
from bothways.errors import NoAnswerError
from bothways.fitting.estimators import FromMoments
from bothways.fitting.findings import ErrorForm, Inputs
from bothways.fitting.line import Line
from bothways.fitting.method import JACKKNIFE_FIRST, Direction, Method
from bothways.fitting.principal_axis import principal_slope, principal_slope_se
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.points.declared_errors import X, Y
from bothways.points.measured import Known
from bothways.points.moments import Moments
from bothways.points.points import Points

NO_ERRORS = "The errors in X and Y are both zero, so there is nothing to weigh one against the other."


def direction(problem: Problem, line: Line | None = None) -> Direction:
    return problem.points.x_error.typical, problem.points.y_error.typical, 0.0


def slope(m: Moments, problem: Problem) -> Value:
    """b = (Syy − δSxx + √((Syy − δSxx)² + 4δSxy²)) / 2Sxy, with δ = (y_sd / x_sd)²."""
    x_sd, y_sd, _ = direction(problem)
    if not np.any(x_sd + y_sd):
        raise NoAnswerError(NO_ERRORS)
    return principal_slope(m, x_sd, y_sd)


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """se(b) = |b| √((1 − r²) / (r²(n − 2))), and se(a) = se(b) √(Σx²/n) (Strike 1991)."""
    points = problem.points
    se = principal_slope_se(points, line.slope)
    height_se = se * points.moments.sx / np.sqrt(len(points)) * (not points.through_origin)
    return Normal(line, level, "analytic", se, height_se, points.df)


def single_readings(points: Points, line: Line, x_sd: Value, y_sd: Value) -> tuple[float, float]:
    """What turns the errors that were declared for X and for Y into those of single readings.

    The line uses only the ratio of the errors, so their size is taken from the residuals, as √(χ²/df).
    """
    in_sds = line.residuals(points.x, points.y) / np.hypot(y_sd, line.slope * x_sd)
    mswd = np.sum(in_sds**2) / points.df
    return np.sqrt(points.x_error.readings * mswd), np.sqrt(points.y_error.readings * mswd)


def reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    x_sd, y_sd, _ = direction(problem)
    x_factor, y_factor = single_readings(problem.points, line, x_sd, y_sd)
    return x_factor * x_sd, y_factor * y_sd


def remarks(problem: Problem, line: Line) -> list[str]:
    said = []
    for variable, error in ((X, problem.points.x_error), (Y, problem.points.y_error)):
        name = variable.letter.upper()
        if error.constant is not None and problem.settings[variable.log]:
            said.append(f"It takes the SD of {name} to be in log₁₀ units. For the original units, give a CV.")
        elif error.constant is None and np.ptp(error.sd) > 1e-9 * error.rms:
            said.append(
                f"It uses one SD for {name}: {error.rms:.3g}, the root mean square of the points' errors."
            )
    if np.any(problem.points.correlation):
        said.append("It does not use the correlation between the errors; York does.")
    return said


METHOD = Method(
    id="deming",
    name="Deming",
    definition="minimises the squared distances measured in each variable's error SD",
    assumes="Each variable has one error SD all along the line, and error is the only cause of scatter.",
    use_when="You compare two methods over a narrow range, and know how precise each is.",
    reference="Linnet K (1993). Evaluation of regression procedures for methods comparison studies. "
    "Clinical Chemistry 39, 424–432.",
    estimator=FromMoments(slope),
    direction=direction,
    analytic=analytic,
    intervals=JACKKNIFE_FIRST,
    needs=Known.BOTH,
    uses=Inputs(ErrorForm.ONE_SD, ErrorForm.ONE_SD),
    minimises_distances=True,
    reading_sds=reading_sds,
    remarks=remarks,
)
