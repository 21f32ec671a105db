"""The real scatter about the line, in any direction, and its limits by the profile likelihood.

Scatter of size s has the variance s²·mx in x and s²·my in y. Taking it from the covariance leaves a line.
"""

import math

import numpy as np

from bothways.arrays import Floats, Value
from bothways.points.estimated.estimate import SIGMA, TAU, A, B
from bothways.points.estimated.likelihood import MostLikely
from bothways.points.estimated.newton import Surface
from bothways.progress import Progress

Shape = tuple[float, float]
"""mx and my, in the estimate's frame."""


def scatter_size(theta: Floats, shape: Shape) -> Value:
    """The smaller root of det(Σ − s²M) = 0."""
    (mx, my), xx, residual = shape, theta[TAU] ** 2, theta[SIGMA] ** 2
    trace = mx * (theta[B] ** 2 * xx + residual) + my * xx
    return np.sqrt(
        2 * xx * residual / (trace + np.sqrt(np.maximum(trace**2 - 4 * mx * my * xx * residual, 0)))
    )


def _by_size(estimate: MostLikely, shape: Shape, progress: Progress) -> Surface:
    """The likelihood with s, which is held, in the place of σ = s·√(my + mx·b²τ²/(τ² − mx·s²))."""
    likelihood, (mx, my) = estimate.likelihood, shape

    def natural(theta: Floats) -> tuple[Floats, Value, Value]:
        found = theta.copy()
        gain = theta[TAU] ** 2 / (theta[TAU] ** 2 - mx * theta[SIGMA] ** 2)
        factor = np.sqrt(my + mx * theta[B] ** 2 * np.where(gain > 0, gain, np.nan))
        found[SIGMA] *= factor
        return found, gain, factor

    def evaluate(theta: Floats) -> tuple[Floats, Floats]:
        (usual, gain, factor), (tau, b, s) = natural(theta), theta[TAU : SIGMA + 1]
        values, by = likelihood.evaluate(usual, True, progress)
        share = by[SIGMA] * mx * b * gain / factor
        by[TAU] += share * s * b * (1 - gain) / tau
        by[B] += share * s
        by[SIGMA] = by[SIGMA] * factor + share * b * (gain - 1)
        return values, by

    free = likelihood.free & (np.arange(len(estimate.theta)) != SIGMA)
    return Surface(evaluate, lambda theta: likelihood.sizes(natural(theta)[0]), free)


@np.errstate(all="ignore")
def scatter_limits(
    estimate: MostLikely, shape: Shape, z: float, progress: Progress
) -> tuple[float, float] | None:
    """Where the root of the likelihood ratio is z. It is nearly straight in s, which suits Newton."""
    surface, best = _by_size(estimate, shape, progress), float(scatter_size(estimate.theta, shape))
    residual = estimate.likelihood.sizes(estimate.theta)[A]
    reach = (
        z
        * residual
        / math.sqrt(2 * estimate.points.measured.sum() * (shape[1] + shape[0] * estimate.theta[B] ** 2))
    )

    def limit(side: int) -> float:
        theta, curvature = estimate.theta.copy(), None
        inside, outside, s = best, math.nan, max(best + side * reach, 0.0)
        for _ in range(60):
            theta[SIGMA] = s
            # The scatter in X cannot be more than all its spread.
            theta[TAU] = max(theta[TAU], 1.05 * s * math.sqrt(shape[0]))
            peak = surface.climb(theta, curvature, 1e-8)
            theta, curvature = (peak.theta, peak.curvature) if peak.converged else (theta, None)
            root = math.sqrt(max(2 * (estimate.peak.value - peak.value), 0))
            if s == 0 and root < z:
                return 0.0
            inside, outside = (s, outside) if root < z else (inside, s)
            guess = s + (root - z) * root / peak.gradient[SIGMA]
            if abs(root - z) < 1e-4 and abs(guess - s) < 1e-3 * reach:
                return float(guess)
            if math.isnan(outside):
                furthest = max(best + 4 * (s - best), 0.0)
                s = guess if (guess - s) * (furthest - guess) > 0 else furthest
            else:
                s = guess if (guess - inside) * (outside - guess) > 0 else (inside + outside) / 2
        return s if abs(outside - inside) < 1e-6 * reach else math.nan

    low, high = limit(-1) if best else 0.0, limit(1)
    return None if math.isnan(low + high) else (low, high)
