"""The rank methods' default intervals, which allow uneven scatter, rounded values and repeated subjects.

The slope b is where U(b) = Σ sign(pairwise slope − b) is 0, and the line's height where S = Σ sign(residual)
is. The textbook takes the variance of U from n alone. Here the variances of U and S, and their correlation,
come from each point's own part in them (Hoeffding 1948), added up within each subject.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from bothways.arrays import Floats, Indices, Value, dot
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.ranks.all_pairs import AllPairs
from bothways.fitting.ranks.grid import rounding_step
from bothways.fitting.ranks.rules import SlopeRule, score_variance
from bothways.fitting.ranks.slopes import Ranking, RowSlopes, SampleSlopes
from bothways.fitting.ranks.sorted_points import CheckCancelled, SortedPoints, cancellation_check
from bothways.fitting.roots import roots_between
from bothways.fitting.uncertainty import Limits, Normal, ordered

_EVEN_SEQUENCE = np.array([[0.5698402909980532], [0.7548776662466927]])
"""The fractional parts of its multiples fill the unit square evenly: 1/g² and 1/g, where g³ = g + 1."""


@dataclass(frozen=True)
class UntiedLine(Line):
    """That of rounded points with their ties broken."""

    as_given: Line

    def as_estimated(self) -> Line:
        return self.as_given


@dataclass(frozen=True, kw_only=True)
class Sandwich(Normal):
    """Limits about the line of the points with their ties broken. They always hold the `reported` line.

    Neither the slope's limits nor the median residual's are symmetric. Each edge of the band follows those
    that it leans towards.
    """

    reported: Line
    middle_residuals: Floats = field(default_factory=lambda: np.full(2, np.nan))
    """Quantiles at even steps of rank, from the lower limit of the median residual to its upper."""

    def line_for(self, fitted: Line) -> Line:
        return self.reported

    @np.errstate(all="ignore")
    def limits_at(self, x: Value, scatter: Value = 0.0) -> Limits:
        return _holding((self._edge(x, -1, scatter), self._edge(x, 1, scatter)), self.reported.y_at(x))

    def _edge(self, x: Value, side: int, scatter: Value) -> Value:
        """As far as the median residual's own limit, the width is read from the residuals themselves.

        Under a constant CV they crowd round 0, and a standard error would overstate it at the low end.
        """
        low, high = self.slope_ci
        swing = np.where((x > self.line.x) == (side > 0), high - self.line.slope, self.line.slope - low)
        se = replace(self, slope_se=abs(swing) / self.critical).se_at(x)
        within = np.fmin(se / self.height_se, 1)
        steps = np.linspace(-1, 1, len(self.middle_residuals))
        beyond = self.critical * np.hypot(np.sqrt(np.maximum(se**2 - self.height_se**2, 0)), scatter)
        half = np.hypot(np.interp(side * within, steps, self.middle_residuals), beyond)
        return self.line.y_at(x) + side * (half if math.isfinite(high) else np.inf)

    @np.errstate(all="ignore")
    def x_limits_at(self, y: Value, scatter: Value = 0.0) -> Limits:
        x, (low, high) = self.line.x_at(y), self.slope_ci
        if not 0 < low * high < math.inf:
            return ordered(x, x, False)

        def crossing(side: int) -> Value:
            def gap(steps: Value) -> Value:
                return self._edge(x + steps * unit, side, scatter) - y

            # Far out, no edge rises more slowly than the flatter limit of the slope.
            unit = (y - self._edge(x, side, scatter)) / math.copysign(min(abs(low), abs(high)), low)
            near, far = np.zeros(np.shape(unit)), np.full(np.shape(unit), 1e3)
            return x + unit * roots_between(gap, (far, near), (gap(far), gap(near)), 1e-13)

        return _holding(ordered(crossing(-1), crossing(1)), self.reported.x_at(y))


def _holding(limits: Limits, estimate: Value) -> Limits:
    return np.minimum(limits[0], estimate), np.maximum(limits[1], estimate)


def sandwich(
    rule: SlopeRule, problem: Problem, line: Line, level: float, pairs: AllPairs | None = None
) -> Sandwich:
    """With τ and s the parts of G subjects in U and S, and N slopes:

        var U = (Στ² − N/2)·G/(G − 1)     the slope's limits have ranks (N + 1 ± t√var U)/2
        var S = Σs²·G/(G − 1)             those of the median residual have ranks (n + 1 ± t√var S)/2

    t has G − 2 degrees of freedom. The second limits hold at the x about which the line turns as its slope
    goes from one limit to the other. Στ² counts each pair's own variance twice, and so is too large by N, but
    is taken at the fitted slope, which makes it too small; N/2 gives the best coverage in small samples.

    Many samples come with their `pairs`, and get only the slope's limits.
    """
    points, check_cancelled = problem.points, cancellation_check(problem.progress)
    n, subjects = len(points), points.clusters
    G = n if subjects is None else int(subjects.max()) + 1
    if G < 3:
        raise NoAnswerError("An interval needs at least three subjects.")
    t = critical_value(level, G - 2)
    basis = "from ranks, with a sandwich variance" + ("" if subjects is None else " by subject")
    unbounded = Sandwich(
        line, level, basis, math.nan, math.nan, G - 2, 0, (-math.inf, math.inf), reported=line
    )
    if pairs is not None:
        _, low, high = _slope_limits(rule, pairs, rule.ranking(pairs), t, None)
        limits = ordered(*_holding((low, high), line.slope), np.isfinite(low + high))
        return replace(unbounded, slope_limits=limits)
    x, y = _unrounded(rule, problem, line.slope, check_cancelled)
    is_rounded = y is not points.y
    slopes = SampleSlopes(SortedPoints.of(x, y, check_cancelled), rule.absolute)
    ranking = rule.ranking(slopes)
    b = float(ranking.median())
    if not math.isfinite(b):
        return unbounded
    tau, low, high = _slope_limits(rule, slopes, ranking, t, subjects)
    if not math.isfinite(low + high):
        return unbounded
    x0, y0 = x.min(), y.min()
    x, y = x - x0, y - y0
    residuals = y - b * x
    rising = np.sort(residuals)
    middle = (rising[(n - 1) // 2] + rising[n // 2]) / 2
    # The pair that has the median slope ties but for rounding.
    s = np.sign(residuals - middle) * (np.abs(residuals - middle) > 1e-12 * points.units[1])
    if subjects is not None:
        s = np.bincount(subjects, s)
    # The variance of n signs is known. That of their sums within subjects is only estimated.
    reach = (critical_value(level) if subjects is None else t) * math.sqrt(max(s @ s, n / 2) * G / (G - 1))
    quantiles = np.interp((n - 1 + reach * np.linspace(-1, 1, 33)) / 2, np.arange(n), rising) - middle
    check_cancelled()
    pivot = (np.median(y - low * x) - np.median(y - high * x)) / (high - low) if low < high else x.mean()
    pivot = min(max(pivot, 0.0), x.max())
    centre = Line(x0 + pivot, y0 + middle + b * pivot, b)
    found = Sandwich(
        centre,
        level,
        basis,
        (high - low) / (2 * t),
        (quantiles[-1] - quantiles[0]) / (2 * t),
        G - 2,
        tau @ s / (math.sqrt((tau @ tau) * (s @ s)) or math.inf),
        ordered(low, high),
        reported=centre,
        middle_residuals=quantiles,
    )
    if is_rounded and not _allows(found, line, np.append(np.linspace(x0, x0 + x.max(), 9), [0, centre.x])):
        basis += ", about the line of the values with their ties broken"
        return replace(found, basis=basis, reported=UntiedLine(centre.x, centre.y, b, line))
    return replace(found, slope_limits=ordered(*_holding((low, high), line.slope)), reported=line)


def _allows(found: Sandwich, line: Line, x: Floats) -> bool:
    (flattest, steepest), (low, high), heights = found.slope_ci, found.limits_at(x), line.y_at(x)
    return bool(flattest <= line.slope <= steepest and ((low <= heights) & (heights <= high)).all())


def _slope_limits(
    rule: SlopeRule, slopes: RowSlopes, ranking: Ranking, t: float, subjects: Indices | None
) -> tuple[Value, Value, Value]:
    """Each subject's τ, and the two limits."""
    tau = slopes.in_given_order(rule.scores(slopes, ranking, slopes.midway(ranking.places))).astype(float)
    if subjects is not None:
        tau = np.bincount(subjects, tau)
    G, N = len(tau), ranking.count
    # A handful of parts can cancel by chance, so each variance has a floor.
    C = t * np.sqrt(np.maximum(dot(tau, tau) - N / 2, score_variance(G) / 2) * G / (G - 1))
    rank = np.rint((N + 1 - C) / 2).astype(np.int64)
    low, high = np.sort(
        ranking.at(np.array([rank, N + 1 - rank])) * np.where(ranking.sign < 0, -1, 1), axis=0
    )
    return tau, low, high


def _unrounded(
    rule: SlopeRule, problem: Problem, slope: float, check_cancelled: CheckCancelled
) -> tuple[Floats, Floats]:
    """Rounded values, spread evenly over their rounding step.

    Otherwise many pairs share one slope, usually 1, and the limits stick to it wherever the truth lies.
    Unless x is exact, it is spread too, in the ratio of the slope so as not to tilt the line.
    """
    x, y = problem.points.x, problem.points.y
    step = rounding_step(y) if problem.points.moments.unexplained > 1e-24 else 0.0
    spreads_x = not rule.exact_x and slope != 0
    if step and spreads_x:
        step = min(step, abs(slope) * rounding_step(x))
    if not step:
        return x, y
    side, shifts = math.copysign(1, slope), np.empty((2, len(x)))
    order = SortedPoints.of(x, side * y, check_cancelled).source
    # The sequence alone is so regular that it would make new ties.
    blur = np.random.default_rng(0).random(shifts.shape) / 20
    shifts[:, order] = step * ((_EVEN_SEQUENCE * np.arange(len(x)) + blur + 0.5) % 1 - 0.5)
    return x + shifts[0] / abs(slope) if spreads_x else x, y + side * shifts[1]
