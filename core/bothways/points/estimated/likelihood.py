"""The most likely means and covariance of points that have errors, limits or outliers.

An outlier has the same distribution of x as any point, and a y from a broad normal that ignores the line
(after Hogg, Bovy and Lang 2010). So a point that lies on the line is no outlier, however far along it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from bothways.arrays import Floats, Mask, Value
from bothways.errors import NoAnswerError
from bothways.points.estimated.density import Block, log_density
from bothways.points.estimated.estimate import MU, ODDS, SIGMA, TAU, A, Estimate, Frame, resistant_line
from bothways.points.estimated.newton import Peak, Surface, inverse_among
from bothways.points.measured import MeasuredPoints
from bothways.points.moments import BLOCK, blocks
from bothways.progress import Progress, unwatched

BACKGROUND_SDS = 2.0
"""The SD of an outlier's y, in SDs of all the y."""
PRIOR_OUTLIERS, PRIOR_OTHERS = 1.0, 19.0
"""The share of outliers is estimated as if so many more points of each kind had been seen."""
FIRST_SAMPLE = 3000
"""A search on many points starts from the peak for about this many of them."""


def check_enough_measured(points: MeasuredPoints) -> None:
    measured = points.take(points.measured)
    count, limits = len(measured), len(points) - len(measured)
    if limits and (count < 3 or (count < 10 and limits > 4 * count)):
        raise NoAnswerError(
            f"Too many values are limits to fix a line: only {count} of {len(points):,} points "
            f"{'is' if count == 1 else 'are'} measured in both X and Y."
        )
    if np.ptp(measured.x) == 0:
        raise NoAnswerError("X does not vary among the measured points." if limits else "X does not vary.")


class Likelihood:
    """With `errors`, θ describes the true points; without, the measured ones."""

    def __init__(self, points: MeasuredPoints, errors: bool, progress: Progress = unwatched) -> None:
        self.points, self.errors, self.progress = points, errors, progress
        self.frame = Frame.of(points)
        x, y, *variances = points.standardised(centre=(self.frame.x, self.frame.y))
        vx, vy, cxy = variances if errors else (0.0, 0.0, 0.0)
        self.blocks = list(_blocks(points, x, y, (vx, vy, cxy)))
        self.free = np.arange(6 if points.robust else 5) > (A if points.through_origin else -1)
        m = points.sample_moments
        a, b, sd = 0.0, m.r, math.sqrt(m.unexplained)
        if points.robust:
            a, b, sd = resistant_line(x[points.measured], y[points.measured], points.through_origin)
        about_line = vy - 2 * b * cxy + b * b * vx
        self.unit = max(sd, math.sqrt(np.median(about_line)), 1e-7)
        """The size of a residual."""
        self.floor = max(1e-5 * self.unit, 1e-8) ** 2
        self.typical_error = math.sqrt(max(float(np.median(about_line)), self.floor))
        self.error_range = max(float(np.min(about_line)), 0.0), float(np.max(about_line))
        tau = math.sqrt(max(1 - float(np.median(vx)), 0.1))
        sigma = self.unit * (0.7 if self.error_range[1] else 1.0)
        self.start = np.array([0, a, tau, b, sigma, math.log(PRIOR_OUTLIERS / PRIOR_OTHERS)])[
            : len(self.free)
        ]

    def _terms(self, block: Block, theta: Floats, gradient: bool) -> tuple[Floats, list[Value], Value]:
        """Each point's log likelihood, its gradient, and the chance that it is not an outlier."""
        value, by = log_density(block, theta[:5], self.floor, gradient)
        if not self.points.robust:
            return value, by, 1.0
        broad = (theta[MU], 0.0, theta[TAU], 0.0, BACKGROUND_SDS)
        other, other_by = log_density(block, broad, 0.0, gradient)
        either, share = np.logaddexp(value, other + theta[ODDS]), 1 / (1 + np.exp(-theta[ODDS]))
        belongs = np.exp(value - either) if gradient else 1.0
        if gradient:
            by = [np.where(belongs > 0, belongs * each, 0.0) for each in by] + [1 - belongs - share]
            for shared in (MU, TAU):
                by[shared] += (1 - belongs) * other_by[shared]
        return either + np.log1p(-share), by, belongs

    def evaluate(
        self, theta: Floats, gradient: bool = True, progress: Progress | None = None
    ) -> tuple[Floats, Floats]:
        """The log likelihood and its gradient, for the parameters in each column."""
        values, gradients = np.zeros(theta.shape[1]), np.zeros(theta.shape)
        for block in self.blocks:
            for some in blocks(theta.shape[1], max(BLOCK // len(block.x), 1)):
                (progress or self.progress)(0.0)
                # Plain numbers are much quicker than arrays of one.
                chosen = theta[:, some, None] if some.stop - some.start > 1 else theta[:, some.start]
                value, by, _ = self._terms(block, chosen, gradient)
                values[some] += value.sum(axis=-1)
                for index, each in enumerate(by):
                    gradients[index, some] += each.sum(axis=-1)
        if self.points.robust:
            share = 1 / (1 + np.exp(-theta[ODDS]))
            values += PRIOR_OUTLIERS * np.log(share) + PRIOR_OTHERS * np.log1p(-share)
            gradients[ODDS] += PRIOR_OUTLIERS - (PRIOR_OUTLIERS + PRIOR_OTHERS) * share
        return values, gradients

    def by_point(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each point's gradient (columns), and the chance that it is not an outlier."""
        found = np.empty((len(theta) + 1, len(self.points)))
        for block in self.blocks:
            _, by, belongs = self._terms(block, theta, True)
            found[:, block.rows] = np.broadcast_arrays(*by, belongs)
        return found[:-1], found[-1]

    def sizes(self, theta: Floats) -> Floats:
        residual, tau = math.sqrt(theta[SIGMA] ** 2 + self.floor + self.error_range[0]), abs(theta[TAU])
        sizes = [max(tau, 0.1), residual, max(tau, 0.01) / 3, residual / max(tau, 0.01), residual / 3, 1.0]
        return np.array(sizes[: len(theta)])

    @property
    def surface(self) -> Surface:
        return Surface(self.evaluate, self.sizes, self.free)

    def _other_starts(self, found: Peak) -> Iterator[Floats]:
        """With uneven errors the likelihood can peak at a σ of the size of any of them, and at 0."""
        least = max(self.error_range[0], 1e-6 * self.unit**2)
        ratio = min(self.error_range[1], self.unit**2) / least
        variances = list(least * 30.0 ** np.arange(math.log(ratio, 30) if ratio > 30 else 0))
        if not found.converged or found.theta[SIGMA] ** 2 <= self.floor:
            variances.append(self.unit**2)
        for variance in variances:
            start = (found.theta if found.converged else self.start).copy()
            start[SIGMA] = math.sqrt(variance)
            yield start
        if self.points.robust:
            m = self.points.sample_moments
            yield np.array(
                [0, 0, self.start[TAU], m.r, math.sqrt(m.unexplained) + self.unit, self.start[ODDS]]
            )

    def peak(self) -> Peak:
        """The highest that is found."""
        stride = len(self.points) // FIRST_SAMPLE | 1
        if stride > 3:
            some = Likelihood(self.points.take(slice(None, None, stride)), self.errors, self.progress)
            if some.points.measured.sum() > 100 and (rough := self._from(some)) and rough.converged:
                return rough
        found = self.surface.climb(self.start)
        others = [self.surface.climb(start, tolerance=1e-7) for start in self._other_starts(found)]
        best = max(others, key=lambda peak: (peak.converged, peak.value), default=found)
        # The same peak, met again, differs only by rounding.
        if best.converged and (not found.converged or best.value > found.value + 1e-6):
            return self.surface.climb(best.theta)
        return found

    def _from(self, some: "Likelihood") -> Peak | None:
        """Start from the peak for some of the points, moved into this frame."""
        rough, old, new = some.peak(), some.frame, self.frame
        if not rough.converged or rough.theta[SIGMA] ** 2 <= some.floor:
            return None
        kx, ky, theta = old.ux / new.ux, old.uy / new.uy, rough.theta.copy()
        scales = np.array([kx, ky, kx, ky / kx, ky, 1])[: len(theta)]
        theta *= scales
        theta[MU] += (old.x - new.x) / new.ux
        theta[A] += (old.y - new.y) / new.uy - theta[3] * (old.x - new.x) / new.ux
        curvature = rough.curvature / np.outer(scales, scales) * (len(self.points) / len(some.points))
        return self.surface.climb(theta, curvature, 1e-12)


def _blocks(points: MeasuredPoints, x: Floats, y: Floats, variances: tuple[Value, ...]) -> Iterator[Block]:
    x_sides, y_sides = points.sides
    kinds = (x_sides != 0) + 2 * (y_sides != 0).astype(np.int8)
    for kind in range(4):
        alike = np.flatnonzero(kinds == kind)
        for some in blocks(len(alike)):
            rows = alike[some]
            vx, vy, cxy = (each[rows] if np.ndim(each) else each for each in variances)
            sides = (
                each[rows].astype(float) if kind & bit else None for each, bit in ((x_sides, 1), (y_sides, 2))
            )
            yield Block(rows, x[rows], y[rows], vx, vy, cxy, *sides)


@dataclass(frozen=True, eq=False)
class Draws:
    """From the posterior."""

    theta: Floats
    """One draw in each column. They have equal weight, so some are repeated."""
    effective: float
    seed: int


@dataclass(eq=False)
class MostLikely(Estimate):
    likelihood: Likelihood
    peak: Peak
    points: MeasuredPoints
    kept: Mask | slice
    """Those of the points that are in the likelihood."""
    draws: Draws | None = None
    """Once they have been asked for."""
    basis = "observed information"

    def __post_init__(self) -> None:
        self.frame, self.n = self.likelihood.frame, len(self.points)
        self.theta = self.peak.theta.copy()
        self.theta[[TAU, SIGMA]] = abs(self.theta[[TAU, SIGMA]])
        signs = np.where(self.theta == self.peak.theta, 1.0, -1.0)
        self.peak = replace(
            self.peak, theta=self.theta, curvature=self.peak.curvature * np.outer(signs, signs)
        )

    @cached_property
    @np.errstate(all="ignore")
    def covariance(self) -> Floats:
        """The inverse of the observed information. The expected one is too sure where errors vary with x."""
        return inverse_among(self.likelihood.surface.curvature(self.theta), self.likelihood.free)

    @cached_property
    @np.errstate(all="ignore")
    def _by_point(self) -> tuple[Floats, Floats]:
        gradients, weights = np.zeros((len(self.theta), self.n)), np.zeros(self.n)
        gradients[:, self.kept], weights[self.kept] = self.likelihood.by_point(self.theta)
        return gradients, weights

    @property
    def influence(self) -> Floats:
        return self.covariance @ self._by_point[0]

    @property
    def weights(self) -> Floats:
        return self._by_point[1] if self.likelihood.points.robust else np.ones(self.n)

    @property
    def outliers(self) -> Mask:
        return self.weights < 0.5


def _wild(points: MeasuredPoints, belongs: Floats) -> Mask:
    """Sure outliers that lie far outside the other points. They would inflate τ, or the background."""
    usual = points.take(belongs > 0.5)
    if len(usual) < 3:
        return np.zeros(len(points), bool)
    (ux, uy), m = usual.units, usual.sample_moments
    return np.asarray((belongs < 1e-3) & ((abs(points.x - m.x) > 3 * ux) | (abs(points.y - m.y) > 10 * uy)))


@np.errstate(all="ignore")
def most_likely(points: MeasuredPoints, errors: bool, progress: Progress = unwatched) -> MostLikely:
    check_enough_measured(points)
    likelihood, kept = Likelihood(points, errors, progress), cast("Mask | slice", slice(None))
    peak = likelihood.peak()
    if points.robust and (wild := _wild(points, likelihood.by_point(peak.theta)[1])).any():
        kept = ~wild
        check_enough_measured(points.take(kept))
        likelihood = Likelihood(points.take(kept), errors, progress)
        peak = likelihood.peak()
    if errors and abs(peak.theta[TAU]) < 0.01:
        raise NoAnswerError("The declared errors in X are as large as its whole spread.")
    if not peak.converged:
        raise NoAnswerError("The search for the greatest likelihood did not converge.")
    likelihood.progress = unwatched
    if peak.theta[SIGMA] ** 2 <= likelihood.floor:
        peak.theta[SIGMA] = 0.0
    return MostLikely(likelihood, peak, points, kept)
