"""What follows from minimising χ² = Σ (y − a − bx)² / (vy − 2bc + b²vx) (York et al. 2004)."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Value, dot, plain
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import chi2_tail, f_tail
from bothways.fitting.findings import GoodnessOfFit
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.options import Kind, Option
from bothways.points.moments import blocks
from bothways.points.points import Points

SCALE_ERRORS = Option(
    "scale_errors",
    Kind.CHOICE,
    "auto",
    "Scale by √MSWD",
    "Whether to widen the standard errors when the points scatter more than their errors explain.",
    choices={"auto": "When p < 0.05", "never": "Never", "always": "Always"},
)

EXACT = 1e-7
"""An exact point is given this share of the typical error: it pins the line, and its weight stays finite."""


@dataclass(frozen=True)
class ChiSquareLine(Line):
    """Anchored at the weighted mean of the adjusted points, where height and slope are uncorrelated."""

    points: Points
    """With the errors that were used."""
    chi_square: Value
    slope_se: Value
    height_se: Value


def least_variance(points: Points, unit: float) -> Value:
    """The variance that stands for an exact point, where y is measured in `unit`."""
    ux, uy = points.units
    typical = np.hypot(points.x_error.rms / ux * uy, points.y_error.rms) / unit
    if not typical.any():
        raise NoAnswerError("Every error is zero, so the points cannot be weighted.")
    return (EXACT * typical) ** 2


def weights_and_pull(points: Points, slope: Value, unit: float, floor: float) -> tuple[Value, Value]:
    """W = 1/(vy − 2bc + b²vx), and b·vx − c."""
    sx, q, rho = points.x_error.sd / unit, points.y_error.sd / unit, points.correlation
    lean = slope * sx
    if np.count_nonzero(rho):
        lean, q = lean - rho * q, np.sqrt(1 - rho * rho) * q
    return 1 / np.maximum(lean * lean + q * q, floor), sx * lean


def adjust(points: Points, line: Line, unit: float, floor: float = 1e-30) -> tuple[Value, Value]:
    """W, and x̂ = x + Wr(b·vx − c)."""
    weights, pull = weights_and_pull(points, line.slope, unit, floor)
    return weights, points.x + weights * line.residuals(points.x, points.y) * pull


def assess(points: Points, line: Line) -> Line:
    """Add χ², var(b) = 1/ΣW(x̂ − x̄)² and var(height at x̄) = 1/ΣW to the best line."""
    if points.x.ndim == 1 and not math.isfinite(line.slope):
        return line
    ux, uy = points.units
    floor = least_variance(points, uy)
    sums = np.zeros((4, *np.shape(line.slope)))
    for rows in blocks(len(points)):
        some = points if len(points) == rows.stop - rows.start else points.take(rows)
        weights, x = adjust(some, line, uy, floor)
        x, r = (x - line.x) / ux, line.residuals(some.x, some.y) / uy
        weights = weights * np.ones(x.shape) if weights.shape != x.shape else weights
        sums += weights.sum(axis=0), dot(weights, x), dot(weights, x * x), dot(weights, r * r)
    total, first, second, chi_square = sums
    mean = 0.0 if points.through_origin else first / total
    centre = line.x + mean * ux
    if points.x.ndim == 1 and not math.isfinite(centre + chi_square):
        raise NoAnswerError("The errors are too small beside the spread of the points to weight them by.")
    slope_se = uy / ux / np.sqrt(second - mean * first)
    height_se = uy / np.sqrt(total) * (not points.through_origin)
    slope = line.slope + 0 * (centre + chi_square)  # NaN for those of many samples that failed
    return ChiSquareLine(centre, line.y_at(centre), slope, points, chi_square, slope_se, height_se)


def error_df(line: ChiSquareLine) -> Value:
    """Satterthwaite's degrees of freedom for the variance of a residual, where replicates gave the errors."""
    x_error, y_error = line.points.x_error, line.points.y_error
    if min(x_error.df, y_error.df) == math.inf:
        return math.inf
    in_x = (line.slope * x_error.rms / np.hypot(line.slope * x_error.rms, y_error.rms)) ** 2
    return np.divide(1, in_x**2 / x_error.df + (1 - in_x) ** 2 / y_error.df)


@np.errstate(all="ignore")
def goodness_of_fit(problem: Problem, line: Line) -> GoodnessOfFit | None:
    df = problem.points.df
    if not isinstance(line, ChiSquareLine) or df < 1:
        return None
    estimated, choice = error_df(line), problem.settings[SCALE_ERRORS]
    p_value = chi2_tail(line.chi_square, df)
    if np.any(estimated < 1e12):
        p_value = plain(np.where(estimated < 1e12, f_tail(line.chi_square / df, df, estimated), p_value))
    # Weights for Y alone are relative. Beside errors in X they are taken as 1/σ², unless the scatter objects.
    relative = line.points.y_error.relative and (p_value > 0.95) | (not np.any(line.points.x_error.sd))
    scaled = choice == "always" or (choice == "auto" and (p_value < 0.05) | relative)
    return GoodnessOfFit(line.chi_square, df, p_value, scaled, relative & scaled)


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """With z when the errors are taken as known, and t when replicates or the scatter give their size."""
    assert isinstance(line, ChiSquareLine)
    found = goodness_of_fit(problem, line)
    scaled = found is not None and found.scaled
    basis = "analytic, scaled by √MSWD" if np.all(scaled) else "analytic, from the declared errors"
    scale = np.where(scaled, np.sqrt(line.chi_square / max(problem.points.df, 1)), 1.0)[()]
    df = plain(np.where(scaled, problem.points.df, error_df(line)))
    return Normal(line, level, basis, scale * line.slope_se, scale * line.height_se, df)


def reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    """NaN if each point has errors of its own, which say nothing of a new one."""
    found = goodness_of_fit(problem, line)
    if not isinstance(line, ChiSquareLine) or found is None:
        return math.nan, math.nan
    scale, points = math.sqrt(found.mswd) if found.scaled else 1.0, line.points
    x_sd, y_sd = (
        scale * math.sqrt(error.readings) * error.sd_near(values)
        if error.proportional or np.ptp(error.sd) <= 1e-9 * error.rms
        else math.nan
        for error, values in ((points.x_error, x), (points.y_error, line.y_at(x)))
    )
    return x_sd, y_sd


def _as_weighted(problem: Problem, line: Line) -> Points:
    return line.points if isinstance(line, ChiSquareLine) else problem.points


def weights(problem: Problem, line: Line) -> Value:
    return adjust(_as_weighted(problem, line), line, problem.points.units[1])[0]


def direction(problem: Problem, line: Line) -> tuple[Value, Value, Value]:
    points = _as_weighted(problem, line)
    return points.x_error.sd, points.y_error.sd, points.correlation
