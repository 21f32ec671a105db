"""Whether groups share a slope, an elevation and a place along the line (Warton et al. 2006)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.fitting.distributions import chi2_tail, critical_value, has_clear_sign
from bothways.fitting.method import Axes
from bothways.fitting.roots import root_between
from bothways.inference.fit import Fit
from bothways.inference.slope_test import axis_moments, beyond_the_turn
from bothways.points.moments import Moments
from bothways.progress import Progress, unwatched

MAX_FOR_PAIRS = 50
"""Beyond this many groups, pairs are too many to read, and none would survive the correction."""


@dataclass(frozen=True)
class Test:
    statistic: float
    df: int
    p_value: float


@dataclass(frozen=True)
class CommonSlope(Test):
    n: int
    slope: float
    slope_ci: tuple[float, float]


@dataclass(frozen=True)
class CommonElevation(Test):
    n: int
    slope: float
    intercepts: dict[str, float]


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
    common_slope: CommonSlope
    common_elevation: CommonElevation | None
    shift: Test | None


def comparable(fit: Fit) -> bool:
    """Whether the group has a line, and scatter about it from which to test."""
    return (
        fit.definition.axes is not None
        and fit.error is None
        and fit.n >= 3
        and fit.points.moments.unexplained > 0
    )


def _test(statistic: float, df: int) -> Test:
    return Test(max(float(statistic), 0.0), df, chi2_tail(statistic, df))


class _Groups:
    def __init__(self, fits: list[Fit]) -> None:
        axes = fits[0].definition.axes
        assert axes is not None
        self.axes: Axes = axes
        fields = ("n", "x", "y", "sx", "sy", "r", "unexplained")
        self.m = Moments(*(np.array([getattr(fit.points.moments, name) for fit in fits]) for name in fields))
        self.df = np.array([fit.points.df for fit in fits])
        self.has_sign = np.array(list(map(has_clear_sign, self.m.r.tolist(), self.df.tolist())))
        self.unit = float(np.median(self.m.ratio))
        self.own_angles = np.arctan(np.array([fit.line.slope for fit in fits]) / self.unit)
        self.angle = self._best_angle()
        self.slope = self.unit * math.tan(self.angle)
        sf, sr, _ = axis_moments(axes, self.m, self.slope)
        self.fitted_root, self.residual_root = sf, sr
        self.slope_variance = 1 / np.sum(self.df * axes.information(self.slope, (sf / sr) ** 2))

    def misfit(self, angles: Value) -> Floats:
        """−ln(1 − r²) for each group, where r correlates the residual and the fitted axis at this slope."""
        sf, sr, r = axis_moments(self.axes, self.m, self.unit * np.tan(np.asarray(angles))[..., None])
        if self.axes.symmetric:
            r = np.where(self.has_sign, beyond_the_turn(sf, sr, r), r)
        return np.asarray(-np.log1p(-np.minimum(r * r, 1 - 1e-16)))

    def _best_angle(self) -> float:
        def total(angles: Value) -> Value:
            return self.misfit(angles) @ self.m.n

        own = np.quantile(self.own_angles, np.linspace(0, 1, 41))
        grid = np.unique(np.round(np.concatenate([np.linspace(-1.57, 1.57, 158), own]), 9))
        scores = total(grid)
        if self.axes.symmetric:
            sf, sr, _ = axis_moments(self.axes, self.m, self.unit * np.tan(grid)[:, None])
            major = np.log(sf / sr) @ self.m.n > 0
            scores = np.where(major, scores, np.inf) if major.any() else scores
        best = int(scores.argmin())
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        step = 1e-5 * min(1.0, float(np.sqrt(self.m.unexplained.min())))

        def gradient(angle: float) -> float:
            return float(total(angle + step) - total(angle - step))

        return float(
            root_between(gradient, low, high, 1e-14) if gradient(low) < 0 < gradient(high) else grid[best]
        )

    def likelihood_ratio(self, angle: float) -> float:
        """With Bartlett's correction: −Σ (n − 2.5) ln(1 − r²)."""
        return float(self.misfit(angle) @ (self.df - 0.5))

    def slope_limits(self, level: float) -> tuple[float, float]:
        limit = self.likelihood_ratio(self.angle) + critical_value(level) ** 2
        se = math.sqrt(self.slope_variance) / self.unit * math.cos(self.angle) ** 2
        ends = []
        for side in (-1, 1):
            reach = min(se, 0.1)
            while abs(far := self.angle + side * reach) < math.pi / 2 and self.likelihood_ratio(far) < limit:
                reach *= 1.3
            if not abs(far) < math.pi / 2:
                return -math.inf, math.inf
            angle = root_between(lambda angle: self.likelihood_ratio(angle) - limit, self.angle, far, 1e-14)
            ends.append(self.unit * math.tan(angle))
        return ends[0], ends[1]

    def wald(self, mean: Callable[[float], Floats], root: Floats) -> Test:
        """Whether the groups' means on an axis are equal, allowing for the variance of the common slope.

        Their covariance is diagonal plus var(b)·ddᵀ, where d is how each mean changes with b.
        """
        weights = self.m.n * self.df / root**2
        values = mean(self.slope)
        change = (mean(self.slope + self.unit) - values) / self.unit
        values, change = (each - np.average(each, weights=weights) for each in (values, change))
        absorbed = (weights @ (values * change)) ** 2 / (1 / self.slope_variance + weights @ change**2)
        return _test(weights @ values**2 - absorbed, len(values) - 1)

    def intercepts(self, b: float) -> Floats:
        return np.asarray(self.m.y - b * self.m.x)

    def positions(self, b: float) -> Floats:
        cx, cy = self.axes.fitted(b)
        return np.asarray(cx * self.m.x + cy * self.m.y)

    def tests(self) -> tuple[Test, Test, Test]:
        return (
            _test(self.likelihood_ratio(self.angle), len(self.df) - 1),
            self.wald(self.intercepts, self.residual_root),
            self.wald(self.positions, self.fitted_root),
        )


@np.errstate(all="ignore")
def compare(fits: list[Fit]) -> Comparison:
    """`fits` are two or more `comparable` groups, fitted by one method."""
    groups, names, n = _Groups(fits), [str(fit.group) for fit in fits], sum(fit.n for fit in fits)
    slope, elevation, shift = groups.tests()
    common = CommonSlope(**vars(slope), n=n, slope=groups.slope, slope_ci=groups.slope_limits(fits[0].level))
    if fits[0].points.through_origin:
        return Comparison(fits[0].method, names, common, None, None)
    intercepts = dict(zip(names, groups.intercepts(groups.slope).tolist(), strict=True))
    level = CommonElevation(**vars(elevation), n=n, slope=groups.slope, intercepts=intercepts)
    return Comparison(fits[0].method, names, common, level, shift)


@np.errstate(all="ignore")
def compare_pairs(fits: list[Fit], progress: Progress = unwatched) -> list[Pair]:
    if len(fits) > MAX_FOR_PAIRS:
        return []
    pairs, p_values = list(combinations(fits, 2)), []
    for index, pair in enumerate(pairs):
        progress(index / len(pairs))
        p_values.append([test.p_value for test in _Groups(list(pair)).tests()])
    corrected = np.apply_along_axis(holm, 0, np.array(p_values)).tolist()
    free = not fits[0].points.through_origin
    return [
        Pair((str(a.group), str(b.group)), p[0], p[1] if free else None, p[2] if free else None)
        for (a, b), p in zip(pairs, corrected, strict=True)
    ]


def holm(p_values: Floats) -> Floats:
    order: Indices = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return corrected
