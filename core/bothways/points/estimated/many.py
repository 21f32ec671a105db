"""The likelihood of many samples at once, where every value is measured and none is an outlier.

Its curvature then has a closed form, so a step of Newton's method is one pass over the points. A sample whose
search does not end cleanly gets NaN, and is left to `most_likely`. The last axis of θ is the sample.
"""

from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.errors import NoAnswerError
from bothways.points.estimated.density import Block, covariance
from bothways.points.estimated.estimate import MU, SIGMA, TAU, A, B, Estimate, Frame
from bothways.points.measured import MeasuredPoints
from bothways.points.moments import BLOCK, blocks
from bothways.progress import Progress

MIN_POINTS, MAX_POINTS = 12, 10_000
"""Fewer points can give the likelihood several peaks, and the two searches might end on different ones."""
MAX_STEPS = 40
_ALONE = "These samples must be fitted one at a time."

_UNITS = np.array([[[1, 0], [0, 0]], [[0, 1], [1, 0]], [[0, 0], [0, 1.0]]])
"""E: a symmetric matrix is the sum of these, times its entries uu, ue and ee."""
_MIXED = np.einsum("pij,kjl->ikpl", _UNITS, _UNITS).reshape(6, 6)
_TRACES = np.einsum("qij,kjl,plm,nmi->knpq", _UNITS, _UNITS, _UNITS, _UNITS).reshape(9, 9)
"""From ΣPz to ΣPEz, and from the products of P with any Q to Σ tr(QEPE)."""


class _Likelihoods:
    """With r = (u, e), P the inverse of its covariance, and z = Pr, each point adds −½(rᵀz − log|P|)."""

    def __init__(self, points: MeasuredPoints, progress: Progress) -> None:
        self.progress = progress
        self.fields = np.array([each.T for each in np.broadcast_arrays(*points.standardised())])
        _, _, vx, vy, cxy = self.fields
        b, sd = points.sample_moments.r, np.sqrt(points.sample_moments.unexplained)
        about_line = np.sort(vy - 2 * b[:, None] * cxy + (b * b)[:, None] * vx).T
        self.least, self.most = np.maximum(about_line[0], 0), about_line[-1]
        self.unit = np.maximum(np.maximum(sd, np.sqrt(_middle(about_line))), 1e-7)
        self.floor = np.maximum(1e-5 * self.unit, 1e-8) ** 2
        tau = np.sqrt(np.maximum(1 - _middle(np.sort(vx).T), 0.1))
        self.start = np.array([0 * b, 0 * b, tau, b, self.unit * np.where(self.most, 0.7, 1.0)])

    def _sums(self, theta: Floats, samples: Indices) -> tuple[Floats, Floats]:
        """The log likelihood; and the sums of 1 and P's entries, times 1 and those of P, z and zzᵀ."""
        n = self.fields.shape[2]
        values, sums = np.empty(len(samples)), np.empty((len(samples), 4, 9))
        for some in blocks(len(samples), max(BLOCK // n, 1)):
            self.progress(0.0)
            (x, y, vx, vy, cxy), chosen = self.fields[:, samples[some]], theta[:, some, None]
            block = Block(samples, x, y, vx, vy, cxy, None, None)
            u, e = x - chosen[MU], y - (chosen[A] + chosen[B] * x)
            uu, ue, ee = covariance(block, chosen, self.floor[samples[some], None])
            terms, determinant = np.empty((9, *u.shape)), uu * ee - ue * ue
            terms[0], inverse = 1.0, 1 / determinant
            for place, entry in enumerate((ee, -ue, uu), 1):
                np.multiply(entry, inverse, out=terms[place])
            np.add(terms[1:3] * u, terms[2:4] * e, out=terms[4:6])
            np.multiply(terms[4:6], terms[4], out=terms[6:8])
            np.square(terms[5], out=terms[8])
            values[some] = -(np.vecdot(u, terms[4]) + np.vecdot(e, terms[5]) + np.log(determinant).sum(1)) / 2
            sums[some] = terms[:4].swapaxes(0, 1) @ terms.transpose(1, 2, 0)
        return values, np.ascontiguousarray(sums.transpose(1, 2, 0))

    def survey(self, theta: Floats, samples: Indices) -> tuple[Floats, Floats, Floats]:
        """The value, the gradient and minus the Hessian: by the mean and covariance of r, and then by θ."""
        values, sums = self._sums(theta, samples)
        mu, _, tau, _, sigma = theta
        (by_u, by_e), (by_uu, by_ue, by_ee) = sums[0, 4:6], sums[0, 6:] - sums[0, 1:4]
        gradient = np.array([by_u, by_e, tau * by_uu, tau * tau * by_ue + mu * by_e, sigma * by_ee])
        curvature = _information(sums[0, 1:4], sums[1:, 4:6], sums[1:, 6:] - sums[1:, 1:4] / 2)
        scales = np.array([np.ones_like(mu), np.ones_like(mu), 2 * tau, tau * tau, 2 * sigma])
        curvature *= scales[:, None] * scales
        curvature[B] += mu * curvature[A]
        curvature[:, B] += mu * curvature[:, A]
        for row, column, bend in (
            *((MU, B, by_e), (B, MU, by_e), (TAU, B, 2 * tau * by_ue), (B, TAU, 2 * tau * by_ue)),
            *((TAU, TAU, by_uu), (B, B, tau * tau * by_ee), (SIGMA, SIGMA, by_ee)),
        ):
            curvature[row, column] -= bend
        return values, gradient, curvature

    def climb(self, theta: Floats, samples: Indices, tolerance: float) -> tuple[Floats, Floats]:
        """θ and the value at the nearest peak, from each start."""
        peaks, heights = np.full(theta.shape, np.nan), np.full(len(samples), np.nan)
        going, step, before = np.arange(len(samples)), np.zeros(theta.shape), np.full(len(samples), -np.inf)
        for _ in range(MAX_STEPS):
            own, trial = samples[going], theta + step
            values, gradient, curvature = self.survey(trial, own)
            tau = abs(trial[TAU])
            residual = np.sqrt(trial[SIGMA] ** 2 + self.floor[own] + self.least[own])
            wide = np.maximum(tau, 0.01)
            sizes = np.array([np.maximum(tau, 0.1), residual, wide / 3, residual / wide, residual / 3])
            moves, is_concave = _solve(curvature, gradient[:, None])
            move = moves[:, 0] / np.maximum((abs(moves[:, 0]) / sizes).max(axis=0) / 2, 1)
            gain, rose = (gradient * move).sum(axis=0), values > before - 1e-9
            theta, before = np.where(rose, trial, theta), np.where(rose, values, before)
            step = np.where(rose, move, step / 3)
            ended = rose & is_concave & (gain < tolerance)
            peaks[:, going[ended]], heights[going[ended]] = (
                (theta + step)[:, ended],
                (values + gain / 2)[ended],
            )
            left = ~ended & np.isfinite(gain)
            going, theta, step, before = going[left], theta[:, left], step[:, left], before[left]
            if len(going) == 0:
                break
        return peaks, heights

    def peaks(self) -> Floats:
        """From the starts that `Likelihood.peak` takes."""
        theta, heights = self.climb(self.start, np.arange(len(self.unit)), 1e-12)
        least = np.maximum(self.least, 1e-6 * self.unit**2)
        ratio = np.minimum(self.most, self.unit**2) / least
        powers = 30.0 ** np.arange(5)[:, None]
        variances = np.vstack([least * powers, self.unit**2])
        kinds, samples = np.vstack(
            [(ratio > 30) & (powers < ratio), theta[SIGMA] ** 2 <= self.floor]
        ).nonzero()
        starts = theta[:, samples]
        starts[SIGMA] = np.sqrt(variances[kinds, samples])
        rivals = self.climb(starts, samples, 1e-6)[1]
        theta[:, samples[~(rivals < heights[samples] + 1e-6)]] = np.nan
        return theta


def _middle(rising: Floats) -> Floats:
    return np.asarray((rising[(len(rising) - 1) // 2] + rising[len(rising) // 2]) / 2)


def _information(p: Floats, pz: Floats, pq: Floats) -> Floats:
    """About the mean it is ΣP, about the covariance Σ tr(QEPE), and between them ΣPEz."""
    found = np.empty((5, 5, p.shape[1]))
    found[:2, :2] = p[[[0, 1], [1, 2]],]
    found[:2, 2:] = (_MIXED @ pz.reshape(6, -1)).reshape(2, 3, -1)
    found[2:, :2] = found[:2, 2:].swapaxes(0, 1)
    found[2:, 2:] = (_TRACES @ pq.reshape(9, -1)).reshape(3, 3, -1)
    return found


def _solve(matrices: Floats, sides: Floats) -> tuple[Floats, Mask]:
    """By elimination, with whether each matrix is positive. Pivots are made so, which keeps a step uphill."""
    size, rows = len(matrices), np.concatenate([matrices, sides], axis=1)
    positive = np.ones(matrices.shape[2], bool)
    for k in range(size):
        positive &= rows[k, k] > 0
        rows[k, k + 1 :] /= abs(rows[k, k])
        rows[k + 1 :, k + 1 :] -= rows[k + 1 :, k, None] * rows[k, k + 1 :]
    found = rows[:, size:]
    for k in range(size - 1, 0, -1):
        found[:k] -= rows[:k, k, None] * found[k]
    return found, positive


class _ManyEstimates(Estimate):
    basis = "observed information"

    def __init__(self, likelihoods: _Likelihoods, theta: Floats, points: MeasuredPoints) -> None:
        self.likelihoods, self.theta, self.points = likelihoods, theta, points
        self.frame, self.n = Frame.of(points), len(points)

    @cached_property
    def covariance(self) -> Floats:
        curvature = self.likelihoods.survey(self.theta, np.arange(self.theta.shape[1]))[2]
        found, is_peak = _solve(curvature, np.eye(5)[:, :, None] * np.ones(self.theta.shape[1]))
        return np.where(is_peak, found, np.nan)

    @property
    def influence(self) -> Floats:
        raise NoAnswerError(_ALONE)

    @property
    def weights(self) -> Floats:
        return np.ones(self.n)

    @property
    def outliers(self) -> Mask:
        return np.zeros(self.n, bool)


@np.errstate(all="ignore")
def most_likely_of_many(points: MeasuredPoints, progress: Progress) -> Estimate:
    if not points.is_plain or points.through_origin or not MIN_POINTS <= len(points) <= MAX_POINTS:
        raise NoAnswerError(_ALONE)
    likelihoods = _Likelihoods(points, progress)
    theta = likelihoods.peaks()
    theta[[TAU, SIGMA]] = abs(theta[[TAU, SIGMA]])
    theta[SIGMA, theta[SIGMA] ** 2 <= likelihoods.floor] = 0.0
    theta[:, (theta[TAU] < 0.01) | (points.sample_moments.sx == 0)] = np.nan
    return _ManyEstimates(likelihoods, theta, points)
