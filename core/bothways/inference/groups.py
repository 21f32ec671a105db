"""Whether groups share a slope, an elevation and a place along the line. See docs/groups.md."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.distributions import critical_value, has_clear_sign
from bothways.fitting.line import Line
from bothways.fitting.uncertainty import Normal
from bothways.inference.common_slope import LikelihoodRatio, OwnIntervals, SlopeEvidence
from bothways.inference.fit import Fit
from bothways.inference.group_means import Test, brown_forsythe, chi_square_test, holm, wald, welch
from bothways.inference.group_weights import scatter_weights
from bothways.inference.intervals import INTERVAL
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
    """Each group's elevation: its intercept at the common slope."""
    intercept_cis: dict[str, tuple[float, float]]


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
        intercept = self.common_elevation.intercepts[group] if self.common_elevation else 0.0
        return Line(0.0, intercept, self.common_slope.slope)


def _by_likelihood(fit: Fit) -> bool:
    return fit.definition.axes is not None


def comparable(fit: Fit) -> bool:
    """Whether the group has a line, and enough scatter about it from which to test."""
    if fit.error is not None or fit.n < 3 or not fit.points.moments.unexplained > 0:
        return False
    if _by_likelihood(fit):
        return True
    return fit.slope_ci is not None and 0 < fit.slope_ci[1] - fit.slope_ci[0] < math.inf


def _stacked(moments: list[Moments]) -> Moments:
    fields = ("n", "x", "y", "sx", "sy", "r", "unexplained")
    return Moments(*(np.array([getattr(each, name) for each in moments]) for name in fields))


def _weighted(points: Points, weights: Floats | None) -> Moments:
    if weights is None:
        return points.moments
    m = measure(points.x, points.y, points.through_origin, weights / weights.mean())
    return replace(m, unexplained=max(m.unexplained, 1e-16))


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
    return replace(points, y=points.y - residuals + np.clip(residuals, -reach, reach)) if np.all(reach) else points


@dataclass(frozen=True, eq=False)
class _Group:
    fit: Fit
    weighted: Moments
    """For the slope and the elevation."""
    plain: Moments
    """For the place along the line."""
    df: int


@dataclass(frozen=True, eq=False)
class _Groups:
    members: list[_Group]
    basis: Basis

    @classmethod
    def of(cls, fits: list[Fit]) -> "_Groups":
        textbook = _by_likelihood(fits[0]) and fits[0].problem.settings[INTERVAL] == "analytic"
        b = float(np.median([fit.line.slope for fit in fits]))
        weights: list[Floats | None] = [fit.weights() for fit in fits]
        if all(each is None or np.ptp(each) == 0 for each in weights):
            cx, cy = _fitted_axis(fits[0], b)
            along = [cx * fit.points.x + cy * fit.points.y for fit in fits]
            across = [fit.points.y - b * fit.points.x for fit in fits]
            found = None if textbook else scatter_weights(along, across)
            weights = list(found or [None] * len(fits))
        if not _by_likelihood(fits[0]):
            basis = Basis.OWN_INTERVALS
        elif textbook:
            basis = Basis.TEXTBOOK
        else:
            basis = Basis.LIKELIHOOD if weights[0] is None else Basis.WEIGHTED_LIKELIHOOD
        members = []
        for fit, each in zip(fits, weights, strict=True):
            points = _without_outliers(fit.points, b, each) if fit.definition.resists_outliers else fit.points
            members.append(_Group(fit, _weighted(points, each), points.moments, points.df))
        return cls(members, basis)

    @cached_property
    def weighted(self) -> Moments:
        return _stacked([group.weighted for group in self.members])

    @cached_property
    def df(self) -> Floats:
        return np.array([group.df for group in self.members], float)

    @cached_property
    def evidence(self) -> SlopeEvidence:
        fits, m = [group.fit for group in self.members], self.weighted
        unit, slopes = float(np.median(m.ratio)), np.array([fit.line.slope for fit in fits])
        if (axes := fits[0].definition.axes) is not None and self.basis is not Basis.OWN_INTERVALS:
            has_sign = np.array(list(map(has_clear_sign, m.r.tolist(), self.df.tolist())))
            return LikelihoodRatio(unit, slopes, axes, m, self.df, has_sign)
        df = [fit.uncertainty.df if isinstance(fit.uncertainty, Normal) else math.inf for fit in fits]
        critical = np.array([critical_value(fits[0].level, each) for each in df])
        low, high = np.array([fit.slope_ci for fit in fits]).T
        # Ties can put one limit on the slope itself.
        below, above = (np.maximum(side, (high - low) / 10) for side in (slopes - low, high - slopes))
        return OwnIntervals(unit, slopes, below / critical, above / critical, np.array(df))

    @cached_property
    def elevation_errors(self) -> Floats:
        """Each group's standard error of y − bx, were the common slope b exact."""
        m = self.weighted
        return np.asarray(m.residual_root(self.evidence.slope) / np.sqrt(m.n * self.df))

    def elevation(self) -> Test:
        m, b, size = self.weighted, self.evidence.slope, self.elevation_errors.max()
        variances, change = (self.elevation_errors / size) ** 2, (m.x - m.x[0]) / size
        test = wald((m.y - m.y[0]) / size - b * change, variances, change, self.evidence.variance())
        return test if self.basis is Basis.TEXTBOOK else welch(test, variances, m.n - 1)

    def elevation_limits(self, level: float) -> tuple[Floats, Floats]:
        """With Satterthwaite's degrees of freedom for the group's own error and that of the slope."""
        m, own = self.weighted, self.elevation_errors
        se = np.hypot(own, m.x * math.sqrt(self.evidence.variance()))
        share = (own / se) ** 2
        df = 1 / (share**2 / (m.n - 1) + (1 - share) ** 2 / self.df.sum())
        half = se * np.array([critical_value(level, max(round(each), 1)) for each in df.tolist()])
        intercepts = m.y - self.evidence.slope * m.x
        return intercepts - half, intercepts + half

    def shift(self) -> Test:
        m, b, unit = _stacked([group.plain for group in self.members]), self.evidence.slope, self.evidence.unit
        fit = self.members[0].fit
        cx, cy = _fitted_axis(fit, b)
        roots = np.hypot(cx * m.sx + cy * m.r * m.sy, cy * m.sy * np.sqrt(m.unexplained))
        x, y, roots = (m.x - m.x[0]) / roots.max(), (m.y - m.y[0]) / roots.max(), roots / roots.max()
        if self.basis is not Basis.TEXTBOOK:
            return brown_forsythe(cx * x + cy * y, roots**2 / (m.n * (m.n - 1)), m.n)
        dx, dy = np.subtract(_fitted_axis(fit, b + unit), (cx, cy)) / unit
        return wald(cx * x + cy * y, roots**2 / (m.n * self.df), dx * x + dy * y, self.evidence.variance())

    def slope(self) -> Test:
        return chi_square_test(self.evidence.statistic, len(self.members) - 1)


@np.errstate(all="ignore")
def compare(fits: list[Fit]) -> Comparison:
    """`fits` are two or more `comparable` groups, fitted by one method."""
    groups, names, n = _Groups.of(fits), [str(fit.group) for fit in fits], sum(fit.n for fit in fits)
    b, level, m = groups.evidence.slope, fits[0].level, groups.weighted
    slope = CommonSlope(**vars(groups.slope()), n=n, slope=b, slope_ci=groups.evidence.limits(level))
    if fits[0].points.through_origin:
        return Comparison(fits[0].method, names, groups.basis, slope, None, None)
    low, high = groups.elevation_limits(level)
    elevation = CommonElevation(
        **vars(groups.elevation()),
        n=n,
        slope=b,
        intercepts=dict(zip(names, (m.y - b * m.x).tolist(), strict=True)),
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
