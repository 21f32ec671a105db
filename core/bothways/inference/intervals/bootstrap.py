"""The bootstrap: percentile, BCa, and in blocks for rows in time order."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimators import FromPoints, by_size
from bothways.fitting.line import Line
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Limits, Uncertainty, ordered
from bothways.inference.intervals.dependence import serial_correlation
from bothways.options import SEED, Kind, Option
from bothways.points.moments import blocks

RESAMPLES = Option(
    "resamples", Kind.INTEGER, 999, "Resamples", "How many resamples the bootstrap draws.", 99, 1_000_000
)
BLOCK_LENGTH: Option[int | None] = Option(
    "block_length",
    Kind.INTEGER,
    None,
    "Block length",
    "How many neighbouring rows the block bootstrap keeps together. By default it follows from how alike "
    "they are.",
    low=1,
)

DRAWS_AT_ONCE = 100_000
MAX_DELETIONS, DELETED_GROUPS = 1000, 200
"""BCa's acceleration comes from leaving out each point; or, beyond this many, each of some groups."""
MAX_REFITTED = 100_000_000
"""Points times resamples, for a method that has to fit each resample afresh."""
MAX_PLACES = 400
"""Limits at more places than this are interpolated."""


@dataclass(frozen=True, eq=False)
class Resampled(Uncertainty):
    line: Line
    level: float
    basis: str
    lines: Line
    failed: int
    """Resamples that defined no line, and are not among `lines`."""
    deleted: Line | None
    """Jackknife lines, for BCa."""
    slope_se: float
    units: tuple[float, float]

    @np.errstate(all="ignore")
    def limits_of(self, statistic: Callable[[Line], Value]) -> Limits:
        """For any function of a line."""
        values = np.sort(statistic(self.lines))
        values = values[~np.isnan(values)]
        if len(values) == 0:
            return -math.inf, math.inf
        z = critical_value(self.level) * np.array([-1.0, 1.0])
        if self.deleted is not None:
            bias, a = _bias_and_acceleration(statistic(self.line), values, statistic(self.deleted))
            z = bias + (bias + z) / np.maximum(1 - a * (bias + z), 1e-9)
        places = np.array([NormalDist().cdf(each) for each in z]) * (len(values) - 1)
        below, above = values[np.floor(places).astype(int)], values[np.ceil(places).astype(int)]
        low, high = below + (places % 1) * (above - below)
        return ordered(low, high, np.isfinite(low) and np.isfinite(high))

    def unwrapped_slopes(self, lines: Line) -> Value:
        """A line turned past the vertical counts as steeper than any other, not as of opposite sign."""
        scale = self.units[0] / self.units[1]
        with np.errstate(invalid="ignore"):
            past = np.isinf(lines.slope) | ((lines.slope * scale) * (self.line.slope * scale) < -2)
        return np.where(past, math.copysign(math.inf, self.line.slope), lines.slope)

    @cached_property
    def slope_ci(self) -> Limits:
        return self.limits_of(self.unwrapped_slopes)

    @np.errstate(all="ignore")
    def slope_p_value(self, value: float) -> float:
        """1 − the level at which the interval just reaches this slope."""
        slopes = self.unwrapped_slopes(self.lines)
        if not slopes.min() <= value <= slopes.max():
            # So few resamples can show no smaller p than this.
            return 2 / (len(slopes) + 1)
        counts = np.count_nonzero(slopes <= value), np.count_nonzero(slopes >= value)
        tails = [int(count) / len(slopes) for count in counts]
        if self.deleted is not None:
            bias, a = _bias_and_acceleration(self.line.slope, slopes, self.unwrapped_slopes(self.deleted))
            for end, side in enumerate((1, -1)):
                w = side * NormalDist().inv_cdf(min(tails[end], 1 - 1e-12)) - bias
                tails[end] = NormalDist().cdf(side * (w / max(1 + a * w, 1e-9) - bias))
        return min(1.0, 2 * max(min(tails), 1 / (len(slopes) + 1)))

    def se_at(self, x: Value) -> Value:
        return _spread(self.lines.y_at(x))

    def covariance_at(self, x: float) -> Value:
        kept = np.isfinite(self.lines.slope)
        with np.errstate(over="ignore"):
            return np.cov(self.lines.y_at(x)[kept], self.lines.slope[kept])[0, 1]

    def limits_at(self, x: Value, scatter: Value = 0.0) -> Limits:
        if np.isinf(self.slope_ci[0]):
            return np.full_like(x, -math.inf), np.full_like(x, math.inf)
        return self._widened(self._at_each(x, Line.y_at), self.line.y_at(x), scatter)

    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        if not self.slope_ci[0] * self.slope_ci[1] > 0:
            return np.full_like(y, -math.inf), np.full_like(y, math.inf)
        return self._widened(self._at_each(y, Line.x_at), self.line.x_at(y), scatter / self.line.slope)

    def _at_each(self, places: Value, statistic: Callable[[Line, float], Value]) -> Limits:
        grid = np.unique(places)
        if len(grid) > MAX_PLACES:
            grid = np.unique(np.quantile(grid, np.linspace(0, 1, MAX_PLACES)))
        limits = np.array([self.limits_of(lambda lines, at=at: statistic(lines, at)) for at in grid])  # type: ignore[misc]
        return np.interp(places, grid, limits[:, 0]), np.interp(places, grid, limits[:, 1])

    def _widened(self, limits: Limits, centre: Value, scatter: Value) -> Limits:
        if not np.any(scatter):
            return limits
        extra = critical_value(self.level) * scatter
        return centre - np.hypot(centre - limits[0], extra), centre + np.hypot(limits[1] - centre, extra)


def _spread(values: Floats) -> float:
    finite = values[np.isfinite(values)]
    size = np.abs(finite).max(initial=1e-300)
    return float(size * np.std(finite / size, ddof=1)) if len(finite) > 1 else math.nan


def _bias_and_acceleration(estimate: float, values: Floats, deleted: Floats) -> tuple[float, float]:
    """z₀ and a, with which BCa moves each z to z₀ + (z₀ + z)/(1 − a(z₀ + z)) (Efron 1987)."""
    share = (np.count_nonzero(values < estimate) + np.count_nonzero(values == estimate) / 2) / len(values)
    bias = NormalDist().inv_cdf(min(max(share, 0.5 / len(values)), 1 - 0.5 / len(values)))
    deleted = deleted[np.isfinite(deleted)]
    spread = _spread(deleted)
    acceleration = 0.0
    if spread > 0:
        pulls = (deleted.mean() - deleted) / spread
        acceleration = np.nan_to_num(np.sum(pulls**3) / (6 * np.sum(pulls**2) ** 1.5))
    return bias, acceleration


def bootstrap(method: Method, problem: Problem, line: Line, level: float, kind: str) -> Resampled:
    points, wanted = problem.points, problem.settings[RESAMPLES]
    n, rng = len(points), np.random.default_rng(problem.settings[SEED])
    if isinstance(method.estimator, FromPoints) and n * wanted > MAX_REFITTED:
        raise NoAnswerError(
            f"With {wanted:,} resamples, this method's bootstrap is limited to {MAX_REFITTED // wanted:,} "
            "points. Use fewer resamples, or its own interval."
        )
    length = _block_length(problem, line) if kind == "block-bootstrap" else 1
    subjects = None if kind == "block-bootstrap" else points.clusters
    units = n if subjects is None else int(subjects.max()) + 1
    if units < 2:
        raise NoAnswerError("All the rows come from one subject.")
    of_rows = method.estimator.resampler(problem.as_step())

    def resample(counts: Indices) -> Line:
        return of_rows(counts) if subjects is None else by_size(of_rows, counts[:, subjects])

    at_once = max(1, min(DRAWS_AT_ONCE // n, 1000))
    groups = 0 if kind != "bca" else units if units <= MAX_DELETIONS else DELETED_GROUPS
    parts = []
    for some in blocks(wanted, at_once):
        problem.progress(some.start / (wanted + groups))
        parts.append(resample(_draw(rng, units, some.stop - some.start, length)))
    lines = Line.stack(parts)
    defined = ~np.isnan(lines.slope)
    failed = wanted - int(np.count_nonzero(defined))
    if failed > wanted / 2:
        raise NoAnswerError(f"{failed:,} of {wanted:,} resamples defined no line.")
    deleted = None
    if groups:
        group_of_row = np.where(np.arange(units) < units - units % groups, np.arange(units) % groups, -1)
        parts = []
        for some in blocks(groups, at_once):
            problem.progress((wanted + some.start) / (wanted + groups))
            parts.append(resample((group_of_row != np.arange(groups)[some, None]).astype(np.int64)))
        deleted = Line.stack(parts)
    name = "BCa" if kind == "bca" else "percentile"
    in_blocks = f" in blocks of {length:,} rows" if kind == "block-bootstrap" else ""
    of_subjects = "" if subjects is None else " of whole subjects"
    basis = f"{name} bootstrap, {wanted:,} resamples{of_subjects}{in_blocks}, seed {problem.settings[SEED]}"
    lines = Line(lines.x[defined], lines.y[defined], lines.slope[defined])
    return Resampled(line, level, basis, lines, failed, deleted, _spread(lines.slope), points.units)


def _draw(rng: np.random.Generator, n: int, resamples: int, length: int) -> Indices:
    """How often each row comes up in each resample. Blocks wrap round, so all rows are equally likely."""
    rows = rng.integers(0, n, (resamples, -(-n // length)))
    if length > 1:
        rows = (rows[:, :, None] + np.arange(length)).reshape(resamples, -1)[:, :n] % n
    if resamples > 1:
        rows += n * np.arange(resamples)[:, None]
    return np.bincount(rows.ravel(), minlength=resamples * n).reshape(resamples, n)


def _block_length(problem: Problem, line: Line) -> int:
    """(2ρ/(1 − ρ²))^⅔ (3n/2)^⅓, the best length if residuals follow their neighbours with correlation ρ."""
    points, given = problem.points, problem.settings[BLOCK_LENGTH]
    if given is not None:
        if 2 * given > len(points):
            raise NoAnswerError(f"Blocks of {given:,} rows need at least {2 * given:,} rows.")
        return given
    rho = min(abs(serial_correlation(line.residuals(points.x, points.y) / points.units[1])), 0.999)
    best = (2 * rho / (1 - rho * rho)) ** (2 / 3) * (1.5 * len(points)) ** (1 / 3)
    return int(max(1, min(math.ceil(best), len(points) // 4)))
