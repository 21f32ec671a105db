"""Intervals for points that are not independent: repeated measures, and series in time.

Both rest on how the line moves when a set of points is left out: a subject, or a stretch of time.
"""

import math

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import t_tail
from bothways.fitting.line import Line
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal
from bothways.points.moments import measure
from bothways.points.points import Points

MAX_REFITTED_SETS = 30
"""A method that must fit afresh for each set that is left out gets this many sets at most."""
MAX_STRETCHES = 2000
MIN_SERIES = 8
MAX_CHECKED = 20_000


def by_subject(method: Method, problem: Problem, line: Line, level: float) -> Normal:
    """The jackknife over k subjects, with t on k − 1."""
    subjects = problem.points.clusters
    assert subjects is not None
    count = int(subjects.max()) + 1
    if count < 2:
        raise NoAnswerError("All the rows come from one subject.")
    basis = "jackknife by subject"
    if count > MAX_REFITTED_SETS and not method.estimator.broadcasts:
        count, basis = MAX_REFITTED_SETS, f"jackknife over {MAX_REFITTED_SETS} sets of whole subjects"
    centre, moves = _moves(method, problem, line, subjects % count)
    return _normal(problem.points, centre, level, basis, moves * math.sqrt((count - 1) / count), count - 1)


def time_series(method: Method, problem: Problem, line: Line, level: float) -> Normal:
    """The equal-weighted cosine variance, with t on ν (Lazarus, Lewis, Stock and Watson 2018).

    The moves are projected on the ν slowest cosines. ν is 0.4·n^⅔, or fewer if the series has a long
    memory: only as many as keep the spectrum of an AR(1) series near its value at 0. Each projection is
    scaled up by what that spectrum does lose.
    """
    points = problem.points
    n = len(points)
    if n < MIN_SERIES:
        raise NoAnswerError(f"A time series needs at least {MIN_SERIES} points.")
    count = min(n, MAX_STRETCHES if method.estimator.broadcasts else MAX_REFITTED_SETS)
    stretches = np.empty(n, int)
    stretches[points.time_order] = np.arange(n) * count // n
    centre, moves = _moves(method, problem, line, stretches)
    cosines, scales = _slow_cosines(_residuals_in_time(points), n, count)
    kept = _share_kept(points, stretches, cosines)
    projections = moves @ cosines * scales / np.sqrt(kept)[:, None]
    basis = "for a time series (equal-weighted cosines)"
    return _normal(points, centre, level, basis, projections, max(round(len(scales) * kept[0]), 3))


def _persistence(series: Floats) -> float:
    """The factor by which a series' correlation falls from one lag to the next.

    Independent noise on top of a slow drift lowers all the correlations alike, so where the first is clear
    this is (r₂ + … + r₆)/(r₁ + … + r₅), if that is more than r₁.
    """
    r = [serial_correlation(series, lag) for lag in range(1, 7)]
    is_clear = r[0] > max(0.2, 3 / math.sqrt(len(series))) and sum(r[:-1]) > 0
    return max(r[0], sum(r[1:]) / sum(r[:-1]) if is_clear else 0.0)


def _slow_cosines(series: Floats, n: int, count: int) -> tuple[Floats, Floats]:
    """At `count` stretches of n points that start as `series`; and what each projection is scaled up by."""
    rho = _persistence(series)
    rho = min(rho + (2 + 4 * rho) / n, 1 - 4 / n)  # Fitting a line takes that much from it.
    memory = math.sqrt(rho) / (1 - rho) * math.pi / n
    df = int(max(min(0.4 * n ** (2 / 3), 1 / memory, count / 2, 200), 4))
    orders = np.arange(1, df + 1)
    cosines = np.cos(np.outer((np.arange(count) + 0.5) * np.pi / count, orders)) * math.sqrt(2 / df)
    return cosines, np.hypot(1, memory * orders)


def inflation_in_time(values: Floats) -> tuple[float, int]:
    """How many times dependence multiplies the variance of a series' sum, and on what degrees of freedom."""
    n, centred = len(values), values - values.mean()
    if not (size := np.abs(centred).max()) > 0:
        return 1.0, n - 1
    count, centred = min(n, MAX_STRETCHES), centred / size
    cosines, scales = _slow_cosines(centred[:MAX_CHECKED], n, count)
    projections = np.bincount(np.arange(n) * count // n, centred) @ cosines * scales
    return max(1.0, float(projections @ projections / (centred @ centred))), len(scales)


def _share_kept(points: Points, stretches: Indices, cosines: Floats) -> Floats:
    """For the slope and the height, how much of the slow noise is left in the residuals.

    Where X itself changes slowly, as when it is the time, the line takes up some.
    """
    along = np.bincount(stretches, (points.x - points.moments.x) / points.units[0])
    terms = np.array([along, np.full(len(along), float(not points.through_origin))])
    terms /= np.maximum(np.linalg.norm(terms, axis=1, keepdims=True), 1e-300)
    lost = np.square((terms[:, None] * terms) @ cosines).sum(axis=(1, 2))
    return np.asarray(np.maximum(1 - lost, 0.25))


def _moves(method: Method, problem: Problem, line: Line, sets: Indices) -> tuple[Line, Floats]:
    """The line at the mean of x; and how its slope and height move without each set, in `units`."""
    points = problem.points
    (ux, uy), x = points.units, points.moments.x
    without = method.estimator.leave_sets_out(problem, sets)
    moves = np.array([(without.slope - line.slope) * (ux / uy), without.residuals(x, line.y_at(x)) / -uy])
    return Line(x, line.y_at(x), line.slope), moves - moves.mean(axis=1, keepdims=True)


def _normal(points: Points, centre: Line, level: float, basis: str, parts: Floats, df: int) -> Normal:
    """The squares of `parts` add up to the variances of the slope and the height."""
    (ux, uy), (slope_se, height_se) = points.units, np.linalg.norm(parts, axis=1)
    correlation = np.nan_to_num(parts[0] @ parts[1] / (slope_se * height_se))
    height_se *= not points.through_origin
    return Normal(centre, level, basis, slope_se * (uy / ux), height_se * uy, df, correlation)


def residual_correlation(points: Points) -> float:
    """Of each least-squares residual with the next in time, or in the rows if there are no times."""
    return serial_correlation(_residuals_in_time(points))


def _residuals_in_time(points: Points) -> Floats:
    points = points.completed
    order = points.time_order
    rows = slice(MAX_CHECKED) if isinstance(order, slice) else order[:MAX_CHECKED]
    x, y = points.x[rows], points.y[rows]
    m = measure(x, y)
    return (y - m.y) / m.sy - m.r * (x - m.x) / m.sx if m.unexplained > 1e-13 else np.zeros(len(x))


def clear_dependence_in_time(points: Points) -> float | None:
    """`residual_correlation`, if the points have times and it matters."""
    if points.times is None or len(points) < MIN_SERIES:
        return None
    rho = residual_correlation(points)
    return rho if matters(rho, len(points)) else None


def matters(rho: float, n: int) -> bool:
    """Whether a serial correlation is both clear and large enough to allow for."""
    n = min(n, MAX_CHECKED)
    return rho > 0.1 and t_tail((rho + 1 / n) * math.sqrt(n)) < 0.05


def serial_correlation(values: Floats, lag: int = 1) -> float:
    centred = values - values.mean()
    total = centred @ centred
    return float(centred[lag:] @ centred[:-lag] / total) if total > 0 else 0.0
