"""Whether groups share a slope, an elevation and a place along the line. See docs/groups.md."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations

import numpy as np

from bothways.arrays import Floats, Value, mid_ranks
from bothways.fitting.distributions import critical_value, has_clear_sign
from bothways.fitting.findings import ErrorForm
from bothways.fitting.line import Line
from bothways.fitting.method import Axes
from bothways.fitting.uncertainty import Normal
from bothways.inference.fit import Fit
from bothways.inference.groups.common_slope import LikelihoodRatio, OwnIntervals, SlopeEvidence
from bothways.inference.groups.means import Test, brown_forsythe, chi_square_test, holm, wald, welch
from bothways.inference.groups.weights import scatter_weights
from bothways.inference.intervals.choice import INTERVAL
from bothways.points.moments import Moments, measure
from bothways.points.points import Points
from bothways.progress import Progress, unwatched

MAX_FOR_PAIRS = 50
"""Beyond this many groups, pairs are too many to read, and none would survive the correction."""
OUTLIER_SDS = 3.5
"""For a line that resists outliers, a residual counts as at most this many robust SDs."""


class Basis(StrEnum):
    """What the tests rest on."""

    TEXTBOOK = "textbook"
    LIKELIHOOD = "likelihood"
    WEIGHTED_LIKELIHOOD = "weighted-likelihood"
    OWN_INTERVALS = "own-intervals"


@dataclass(frozen=True, kw_only=True)
class CommonSlope(Test):
    n: int
    slope: float
    slope_ci: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class CommonElevation(Test):
    n: int
    slope: float
    intercepts: dict[str, float]
    """Each group's elevation: its intercept at the common slope, taken at `x`."""
    intercept_cis: dict[str, tuple[float, float]]
    x: float
    """0, or the pivot on the scale that is fitted."""


@dataclass(frozen=True)
class Pair:
    """p-values with Holm's correction for the number of pairs."""

    groups: tuple[str, str]
    slope_p_value: float
    elevation_p_value: float | None
    shift_p_value: float | None


@dataclass(frozen=True)
class Comparison:
    method: str
    groups: list[str]
    basis: Basis
    common_slope: CommonSlope
    common_elevation: CommonElevation | None
    shift: Test | None

    def parallel_line(self, group: str) -> Line:
        """The group's line at the common slope."""
        elevation = self.common_elevation
        x, y = (elevation.x, elevation.intercepts[group]) if elevation else (0.0, 0.0)
        return Line(x, y, self.common_slope.slope)


def _axes(fits: list[Fit]) -> Axes | None:
    """The method's own; or, for a line with one SD for each error, the major axis's in units of those SDs."""
    method = fits[0].definition
    if method.axes is not None or method.uses.x_error is not ErrorForm.ONE_SD:
        return method.axes
    k = np.array([np.divide(*fit.direction()[:2]) for fit in fits])
    if not np.all((k > 0) & (k < math.inf)):
        return None
    return Axes(
        lambda b: (1 / k, b * k), lambda b, ratio: (ratio + 1 / ratio - 2) / (1 / k + b * b * k) ** 2, True
    )


@np.errstate(all="ignore")
def _by_likelihood(fit: Fit) -> bool:
    """Whether the line has an exact test, which needs rows that are independent and count alike."""
    if not fit.points.is_plain or fit.interval == "posterior":
        return False
    if _axes([fit]) is None or (fit.inputs_used.weights and fit.weights() is not None):
        return False
    return fit.interval == "analytic" or (fit.points.clusters is None and fit.interval != "time-series")


def comparable(fit: Fit) -> bool:
    """Whether the group has a line, and enough scatter about it from which to test."""
    if fit.error is not None or fit.n < 3 or not fit.points.moments.unexplained > 0:
        return False
    if _by_likelihood(fit):
        return True
    if fit.points.clusters is not None and fit.points.clusters.max() < 2:
        return False
    return fit.slope_ci is not None and 0 < fit.slope_ci[1] - fit.slope_ci[0] < math.inf


def _stacked(moments: list[Moments]) -> Moments:
    fields = ("n", "x", "y", "sx", "sy", "r", "unexplained")
    return Moments(*(np.array([getattr(each, name) for each in moments]) for name in fields))


def _weighted(points: Points, weights: Floats | None) -> Moments:
    if weights is None:
        return points.moments
    m = measure(points.x, points.y, points.through_origin, weights / weights.mean())
    return replace(m, n=len(points), unexplained=max(m.unexplained, 1e-16))


def _fitted_axis(fit: Fit, b: float) -> tuple[Value, Value]:
    """The coefficients of x and y that give a point's place along a line of slope b."""
    if fit.definition.axes is not None:
        return fit.definition.axes.fitted(b)
    sx, sy = (float(np.mean(each)) for each in fit.direction()[:2])
    share = math.sin(math.atan2(b * sx, sy)) ** 2
    return 1 - share, share / b if share else 0.0


def _without_outliers(points: Points, b: float, weights: Floats | None) -> Points:
    """Pull in the points that lie far from a line of slope b through the middle of them."""
    residuals = points.y - b * points.x
    residuals = residuals - np.median(residuals)
    sds = 1.0 if weights is None else weights**-0.5
    reach = OUTLIER_SDS * 1.4826 * np.median(np.abs(residuals / sds)) * (1 + 4 / len(points)) * sds
    return (
        replace(points, y=points.y - residuals + np.clip(residuals, -reach, reach))
        if np.all(reach)
        else points
    )


def _by_subject(points: Points, weights: Floats | None) -> tuple[Points, Floats | None]:
    """Each subject's mean point, and its mean weight."""
    if (subjects := points.clusters) is None:
        return points, weights
    each = np.ones(len(points)) if weights is None else weights
    totals = np.bincount(subjects, each)
    x, y = (np.bincount(subjects, each * values) / totals for values in (points.x, points.y))
    return Points(x, y, through_origin=points.through_origin), totals / np.bincount(subjects)


def _scatter_weights(fits: list[Fit], b: float) -> list[Floats] | None:
    cx, cy = _fitted_axis(fits[0], b)
    along = [cx * fit.points.x + cy * fit.points.y for fit in fits]
    return scatter_weights(along, [fit.points.y - b * fit.points.x for fit in fits])


def _misweighting(points: Points, b: float, weights: Floats) -> float:
    """The sandwich variance of the weighted mean of y − bx, over the one that trusts the weights."""
    shares, residuals = weights / weights.sum(), (points.y - b * points.x) / points.units[1]
    squares = shares * (residuals - shares @ residuals) ** 2
    return float(np.fmax(1.0, (shares / (1 - shares)) @ squares / squares.sum() * (len(points) - 1)))


def _rows_per_independent_row(fit: Fit) -> float:
    """How much dependence in time, limits or outliers multiply the variance of the line's height."""
    if (fit.interval != "time-series" and fit.points.is_plain) or fit.uncertainty is None:
        return 1.0
    m = fit.points.moments
    ratio = fit.uncertainty.se_at(m.x) / m.residual_root(fit.line.slope)
    return max(1.0, float(ratio**2 * fit.n * fit.points.df))


@dataclass(frozen=True, eq=False)
class _Group:
    fit: Fit
    weighted: Moments
    inflation: float
    """What the variance of its elevation is multiplied by."""
    ranks: tuple[float, float, float]
    """The mean, variance and number of its points' ranks along the line, among all the groups."""


@dataclass(frozen=True, eq=False)
class _Groups:
    members: list[_Group]
    basis: Basis

    @classmethod
    def of(cls, fits: list[Fit]) -> "_Groups":
        exact = all(map(_by_likelihood, fits))
        if exact and fits[0].problem.settings[INTERVAL] == "analytic":
            return cls([_Group(fit, fit.points.moments, 1.0, (0, 0, 0)) for fit in fits], Basis.TEXTBOOK)
        b = float(np.median([fit.line.slope for fit in fits]))
        weights, (cx, cy) = [fit.weights() for fit in fits], _fitted_axis(fits[0], b)
        has_own = any(each is not None and np.ptp(each) > 0 for each in weights)
        estimated = (
            None if has_own or not all(fit.points.is_plain for fit in fits) else _scatter_weights(fits, b)
        )
        moments, inflations, places = [], [], []
        for fit, each in zip(fits, estimated or weights, strict=True):
            points = _without_outliers(fit.points, b, each) if fit.definition.resists_outliers else fit.points
            points = points if fit.points.is_plain else fit.points.completed
            if not exact:
                points, each = _by_subject(points, each)
            moments.append(_weighted(points, each) if fit.points.is_plain else fit.points.moments)
            inflations.append(_misweighting(points, b, each) if estimated and each is not None else 1.0)
            places.append(cx * points.x + cy * points.y)
        ranks = np.split(mid_ranks(np.concatenate(places)), np.cumsum(list(map(len, places)))[:-1])
        members = []
        for fit, m, inflation, own in zip(fits, moments, inflations, ranks, strict=True):
            dependence = _rows_per_independent_row(fit)
            # Limits and outliers blur a line's height, but hardly where its points lie along it.
            independent = len(own) / dependence if fit.interval == "time-series" else len(own)
            summary = own.mean(), own.var(ddof=1), max(independent, 2)
            members.append(_Group(fit, m, inflation * dependence, summary))
        if not exact:
            return cls(members, Basis.OWN_INTERVALS)
        return cls(members, Basis.WEIGHTED_LIKELIHOOD if estimated else Basis.LIKELIHOOD)

    @cached_property
    def weighted(self) -> Moments:
        return _stacked([group.weighted for group in self.members])

    @cached_property
    def df(self) -> Floats:
        return np.asarray(self.weighted.n - (1 if self.members[0].fit.points.through_origin else 2))

    @cached_property
    def evidence(self) -> SlopeEvidence:
        fits, m = [group.fit for group in self.members], self.weighted
        unit, slopes = float(np.median(m.ratio)), np.array([fit.line.slope for fit in fits])
        if self.basis is not Basis.OWN_INTERVALS and (axes := _axes(fits)) is not None:
            has_sign = np.array(list(map(has_clear_sign, m.r.tolist(), self.df.tolist())))
            return LikelihoodRatio(unit, slopes, axes, m, self.df, has_sign)
        df = [fit.uncertainty.df if isinstance(fit.uncertainty, Normal) else math.inf for fit in fits]
        critical = np.array([critical_value(fits[0].level, each) for each in df])
        low, high = np.array([fit.slope_ci or (-math.inf, math.inf) for fit in fits]).T
        # Ties can put one limit on the slope itself.
        below, above = (np.maximum(side, (high - low) / 10) for side in (slopes - low, high - slopes))
        return OwnIntervals(unit, slopes, below / critical, above / critical, np.array(df))

    @cached_property
    def inflation(self) -> Floats:
        return np.array([group.inflation for group in self.members])

    @cached_property
    def slope_limits(self) -> tuple[float, float]:
        return self.evidence.limits(self.members[0].fit.level)

    @property
    def slope_se(self) -> float:
        """From the limits: in small groups, the curvature of χ² promises too much."""
        low, high = self.slope_limits
        return (high - low) / (2 * critical_value(self.members[0].fit.level))

    @cached_property
    def elevation_errors(self) -> Floats:
        """Each group's standard error of y − bx, were the common slope b exact."""
        m = self.weighted
        return np.asarray(m.residual_root(self.evidence.slope) / np.sqrt(m.n * self.df / self.inflation))

    def elevation(self) -> Test:
        m, b, size = self.weighted, self.evidence.slope, self.elevation_errors.max()
        variances, change = (self.elevation_errors / size) ** 2, (m.x - m.x[0]) / size
        exact = self.basis in (Basis.TEXTBOOK, Basis.LIKELIHOOD)
        slope_variance = self.evidence.variance() if exact else self.slope_se**2
        test = wald((m.y - m.y[0]) / size - b * change, variances, change, slope_variance)
        if self.basis is Basis.TEXTBOOK:
            return test
        return welch(test, variances, np.maximum((m.n - 1) / self.inflation, 1))

    def elevation_limits(self, level: float) -> tuple[Floats, Floats]:
        """With Satterthwaite's degrees of freedom for the group's own error and that of the slope."""
        m, own = self.weighted, self.elevation_errors
        x = m.x - self.members[0].fit.intercept_x
        se = np.hypot(own, x * self.slope_se)
        share = np.nan_to_num((own / se) ** 2, nan=1.0)
        df = 1 / (share**2 / (m.n - 1) + (1 - share) ** 2 / self.df.sum())
        half = se * np.array([critical_value(level, max(round(each), 1)) for each in df.tolist()])
        intercepts = m.y - self.evidence.slope * x
        return intercepts - half, intercepts + half

    def shift(self) -> Test:
        if self.basis is not Basis.TEXTBOOK:
            return brown_forsythe(*np.array([group.ranks for group in self.members]).T)
        m, b, unit, fit = self.weighted, self.evidence.slope, self.evidence.unit, self.members[0].fit
        cx, cy = _fitted_axis(fit, b)
        roots = np.hypot(cx * m.sx + cy * m.r * m.sy, cy * m.sy * np.sqrt(m.unexplained))
        x, y, roots = (m.x - m.x[0]) / roots.max(), (m.y - m.y[0]) / roots.max(), roots / roots.max()
        dx, dy = np.subtract(_fitted_axis(fit, b + unit), (cx, cy)) / unit
        return wald(cx * x + cy * y, roots**2 / (m.n * self.df), dx * x + dy * y, self.evidence.variance())

    def slope(self) -> Test:
        return chi_square_test(self.evidence.statistic, len(self.members) - 1)


@np.errstate(all="ignore")
def compare(fits: list[Fit]) -> Comparison:
    """`fits` are two or more `comparable` groups, fitted by one method."""
    groups, names, n = _Groups.of(fits), [str(fit.group) for fit in fits], sum(fit.n for fit in fits)
    b, level, m = groups.evidence.slope, fits[0].level, groups.weighted
    slope = CommonSlope(**vars(groups.slope()), n=n, slope=b, slope_ci=groups.slope_limits)
    if fits[0].points.through_origin:
        return Comparison(fits[0].method, names, groups.basis, slope, None, None)
    low, high = groups.elevation_limits(level)
    elevation = CommonElevation(
        **vars(groups.elevation()),
        n=n,
        slope=b,
        intercepts=dict(zip(names, (m.y - b * (m.x - fits[0].intercept_x)).tolist(), strict=True)),
        x=fits[0].intercept_x,
        intercept_cis=dict(zip(names, zip(low.tolist(), high.tolist(), strict=True), strict=True)),
    )
    return Comparison(fits[0].method, names, groups.basis, slope, elevation, groups.shift())


@np.errstate(all="ignore")
def compare_pairs(fits: list[Fit], progress: Progress = unwatched) -> list[Pair]:
    if len(fits) > MAX_FOR_PAIRS:
        return []
    groups = _Groups.of(fits)
    pairs, p_values = list(combinations(groups.members, 2)), []
    for index, members in enumerate(pairs):
        progress(index / len(pairs))
        pair = _Groups(list(members), groups.basis)
        p_values.append([test.p_value for test in (pair.slope(), pair.elevation(), pair.shift())])
    corrected = np.apply_along_axis(holm, 0, np.array(p_values)).tolist()
    free = not fits[0].points.through_origin
    return [
        Pair((str(a.fit.group), str(b.fit.group)), p[0], p[1] if free else None, p[2] if free else None)
        for (a, b), p in zip(pairs, corrected, strict=True)
    ]
