"""Draws from the posterior, by importance sampling from a Student's t about its peak.

The true values are integrated out of the likelihood, which leaves five parameters, or six with outliers.
The draws are independent, and the evenness of their weights says how many they are worth.
They are made in log τ, and in asinh(σ/error): σ is fixed to within a factor only where it exceeds the errors.
"""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value
from bothways.errors import NoAnswerError
from bothways.points.estimated.estimate import SIGMA, TAU
from bothways.points.estimated.likelihood import Draws, Likelihood, MostLikely
from bothways.points.estimated.newton import Surface, inverse_among
from bothways.progress import Progress

PRIORS = "flat in the mean and the variance of X, and in the intercept, the slope and the scatter of Y on X"
WANTED, ENOUGH = 4000, 1000
"""Effective draws: the aim, and the fewest that pass the check."""
FIRST_BATCH, MAX_DRAWS = 1000, 40_000
MAX_POINTS = 100_000
MIN_MEASURED = 8
"""With fewer, these flat priors leave the posterior without a variance."""
_SDS = [TAU, SIGMA]
_POWERS = np.array([2.0, 1.0])
"""The priors are τ²·σ in log τ and log σ, where the peak is never at σ = 0."""


@dataclass(frozen=True, eq=False)
class _StudentT:
    centre: Floats
    root: Value
    df: float

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Floats, Floats]:
        """The draws, and their log densities up to a constant."""
        size = len(self.centre)
        z = rng.standard_normal((size, count)) / np.sqrt(rng.chisquare(self.df, count) / self.df)
        density = -(self.df + size) / 2 * np.log1p((z * z).sum(axis=0) / self.df)
        return self.centre[:, None] + self.root @ z, density


def _about_the_peak(likelihood: Likelihood, start: Floats) -> _StudentT:
    def evaluate(theta: Floats) -> tuple[Floats, Floats]:
        values, gradients = likelihood.evaluate(theta)
        gradients[_SDS] += _POWERS[:, None] / theta[_SDS]
        return values + _POWERS @ np.log(theta[_SDS]), gradients

    surface, start = Surface(evaluate, likelihood.sizes, likelihood.free), start.copy()
    start[SIGMA] = max(start[SIGMA], likelihood.sizes(start)[SIGMA] / 2)
    theta = surface.climb(start, tolerance=1e-3).theta
    centre, scales, free = theta.copy(), np.ones(len(theta)), likelihood.free
    centre[_SDS] = np.log(theta[TAU]), np.arcsinh(theta[SIGMA] / likelihood.typical_error)
    scales[_SDS] = theta[TAU], np.hypot(theta[SIGMA], likelihood.typical_error)
    covariance = inverse_among(surface.curvature(theta) * np.outer(scales, scales), free)
    df = float(np.clip(likelihood.points.measured.sum() / 5, 4, 30))
    return _StudentT(centre[free], np.linalg.cholesky(covariance[np.ix_(free, free)]), df)


def _weights(log_ratios: Floats) -> tuple[Floats, float]:
    """They add up to 1; and their effective number (Kish 1965)."""
    weights = np.exp(log_ratios - log_ratios.max())
    weights /= weights.sum()
    return weights, float(1 / (weights @ weights))


def posterior_draws(estimate: MostLikely, seed: int, progress: Progress) -> Draws:
    if estimate.draws is None or estimate.draws.seed != seed:
        estimate.draws = _draw(estimate.likelihood, estimate.theta, seed, progress)
    return estimate.draws


@np.errstate(all="ignore")
def _draw(likelihood: Likelihood, peak: Floats, seed: int, progress: Progress) -> Draws:
    if likelihood.points.measured.sum() < MIN_MEASURED:
        raise NoAnswerError(f"The posterior needs at least {MIN_MEASURED} measured points.")
    if len(likelihood.points) > MAX_POINTS:
        raise NoAnswerError(
            f"The posterior is limited to {MAX_POINTS:,} points. With so many, use the analytic interval."
        )
    rng, proposal = np.random.default_rng(seed), _about_the_peak(likelihood, peak)

    def batch(count: int) -> tuple[Floats, Floats, Floats]:
        drawn, density = proposal.draw(rng, count)
        theta = np.zeros((len(peak), count))
        theta[likelihood.free] = drawn
        prior = np.where(theta[SIGMA] > 0, 2 * theta[TAU] + np.log(np.cosh(theta[SIGMA])), -np.inf)
        theta[_SDS] = np.exp(theta[TAU]), likelihood.typical_error * np.sinh(theta[SIGMA])
        ratios = likelihood.evaluate(theta, False, progress)[0] + prior - density
        return drawn, theta, np.where(np.isfinite(ratios), ratios, -np.inf)

    drawn, theta, ratios = batch(FIRST_BATCH)
    for _ in range(3):
        weights, effective = _weights(ratios)
        if not effective < 0.7 * FIRST_BATCH:
            break
        # The posterior is skewed. Move to its mean and covariance, as far as these draws show them.
        centre, trust = drawn @ weights, effective / (effective + 30)
        offsets = drawn - centre[:, None]
        covariance = (
            trust * 0.8 * (offsets * weights) @ offsets.T + (1 - trust) * proposal.root @ proposal.root.T
        )
        proposal = _StudentT(centre, np.linalg.cholesky(covariance), min(proposal.df, 5))
        drawn, theta, ratios = batch(FIRST_BATCH)
    while True:
        weights, count = _weights(ratios)[0], len(ratios)
        if not np.isfinite(weights).all():
            raise NoAnswerError("The posterior could not be sampled.")
        places = np.searchsorted(weights.cumsum(), (np.arange(count) + 0.5) / count)
        effective = count**2 / np.sum(np.bincount(places) ** 2.0)
        if effective >= WANTED or count >= MAX_DRAWS:
            return Draws(theta[:, rng.permutation(places)], float(effective), seed)
        _, more, more_ratios = batch(
            min(int(count * (1.03 * WANTED / effective - 1)) + 50, MAX_DRAWS - count)
        )
        theta, ratios = np.hstack([theta, more]), np.concatenate([ratios, more_ratios])
