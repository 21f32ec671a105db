"""Intervals that hold however the scatter changes along the line.

The standard errors are the jackknife's, which for Y on X are HC3 (MacKinnon and White 1985). They rest on the
few points with most leverage, so t has Bell and McCaffrey's (2002) degrees of freedom.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Value, dot, products, stacked
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import Method
from bothways.fitting.principal_axis import principal_slope
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Limits, Normal, critical_values, ordered
from bothways.fitting.uneven_scatter import ScatterPattern, along_and_across, scatter_pattern
from bothways.inference.intervals.jackknife import jackknife
from bothways.points.measured import of_rows
from bothways.points.moments import BLOCK, blocks
from bothways.points.points import Points


@dataclass(frozen=True, kw_only=True)
class Sandwich(Normal):
    """`df` is that of the slope. The line's height has its own at each x."""

    points: Points
    spread: Floats
    """See `_spread_of_variance`."""

    @cached_property
    def pattern(self) -> ScatterPattern:
        return scatter_pattern(self.points, self.line)

    @np.errstate(divide="ignore")
    def critical_at(self, x: Value) -> Value:
        if self.points.through_origin:
            return self.critical
        angle = np.arctan((x - self.line.x) / self.points.units[0])
        terms = np.array([np.cos(angle) ** 2, np.sin(2 * angle), np.sin(angle) ** 2])
        df = 1 / np.einsum("i...,ij...,j...->...", terms, self.spread, terms)
        return critical_values(self.level, np.clip(df, 1, self.points.df))

    @cached_property
    def _criticals(self) -> tuple[Floats, Floats]:
        """t along the whole line, to interpolate in."""
        angles = np.linspace(-np.pi / 2, np.pi / 2, 1025)
        return angles, self.critical_at(self.line.x + np.tan(angles) * self.points.units[0]) * np.ones(
            len(angles)
        )

    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        """Each limit has the t of the height at that limit, which is found by bisection."""
        ends, (angles, criticals) = [], self._criticals
        for side in (0, 1):
            low, high = criticals.min(), criticals.max()
            for _ in range(20):
                t = np.sqrt(low * high)
                end = self.fieller_limits(y, scatter, t)[side]
                too_small = t < np.interp(
                    np.arctan((end - self.line.x) / self.points.units[0]), angles, criticals
                )
                low, high = np.where(too_small, t, low), np.where(too_small, high, t)
            ends.append(end)
        return ordered(ends[0], ends[1], abs(self.critical * self.slope_se) < abs(self.line.slope))

    @property
    def critical_for_points(self) -> Value:
        return critical_values(self.level, self.points.df)

    def relative_scatter(self, x: Value) -> Value:
        return self.pattern.sd_at(x)


def sandwich(method: Method, problem: Problem, line: Line, level: float) -> Sandwich:
    points = problem.points
    if not method.estimator.broadcasts:
        # A principal axis that is scaled by the data. Holding the scales spares a refit for each point.
        ex, ey, _ = method.direction(problem, line)
        method = replace(method, estimator=FromMoments(lambda m, _: principal_slope(m, ex, ey)))
    found, spread = jackknife(method, problem, line, level), _spread_among_points(points, line)
    df, factor = np.clip(1 / spread[2, 2], 1, points.df), np.sqrt(len(points) / (len(points) - 1))
    return Sandwich(
        found.line,
        level,
        "robust to uneven scatter (HC3, Bell-McCaffrey)",
        factor * found.slope_se,
        factor * found.height_se,
        df,
        found.correlation,
        points=points,
        spread=spread,
    )


def allowing_for_leverage(points: Points, found: Normal) -> Sandwich:
    """The jackknife by subject, with the degrees of freedom that the subjects' leverage leaves."""
    subjects, along = points.clusters, along_and_across(points, found.line)[0]
    assert subjects is not None
    u = np.copysign(np.sqrt(np.bincount(subjects, along * along)), np.bincount(subjects, along))
    c = np.sqrt(np.bincount(subjects) / len(points)) * (not points.through_origin)
    spread = _spread_of_variance(c, u)
    fields = vars(found) | {"df": np.clip(1 / spread[2, 2], 1, found.df)}
    return Sandwich(**fields, points=points, spread=spread)


def _spread_among_points(points: Points, line: Line) -> Floats:
    m = points.moments
    if len(points) > 4 * BLOCK and np.all(np.ptp(points.x, axis=0) < 0.03 * m.sx):
        # No point holds a thousandth of Sxx, so there are over a thousand degrees of freedom.
        return np.zeros((3, 3, *np.shape(m.sx)))
    c = 0.0 if points.through_origin else 1 / np.sqrt(len(points))
    return _spread_of_variance(c, along_and_across(points, line)[0])


def _spread_of_variance(constant: Value, along: Floats) -> Floats:
    """G, such that the estimate Σ(αcᵢ + βuᵢ)yᵢ with α² + β² = 1 has 1/df = gᵀGg, where g = (α², 2αβ, β²).

    c is constant and u the place along the line, each of unit length, so the leverage is h = c² + u².
    With dᵢ = (αcᵢ + βuᵢ)²/(1 − hᵢ), 1/df = Σd²(1 − 2h) + (Σdc²)² + 2(Σdcu)² + (Σdu²)².
    """
    length = np.sqrt(dot(along, along))
    own, mixed = np.zeros((2, 3, 3, *np.shape(length)))
    for rows in blocks(len(along)):
        c, u = of_rows(constant, rows), along[rows] / length
        terms = stacked([c * c * np.ones_like(u), c * u, u * u])
        slack = np.maximum(1 - c * c - terms[2], 1e-6)
        d = terms / slack
        own += products(d * (2 * slack - 1), d)
        mixed += products(d, terms)
    return np.asarray(own + np.einsum("ik...,k,jk...->ij...", mixed, [1.0, 2.0, 1.0], mixed))
