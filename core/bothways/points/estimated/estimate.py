"""An estimate of the means and covariance of the points, with what is known of its uncertainty."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Mask, Value
from bothways.points.measured import MeasuredPoints
from bothways.points.moments import Moments

MU, A, TAU, B, SIGMA, ODDS = range(6)
"""The parameters θ: x has mean μ and SD τ, and y = a + bx with scatter σ. Last, an outlier's log odds."""


@dataclass(frozen=True)
class Frame:
    """The origin and the units in which θ is given."""

    x: float
    y: float
    ux: float
    uy: float

    @classmethod
    def of(cls, points: MeasuredPoints) -> "Frame":
        return cls(points.sample_moments.x, points.sample_moments.y, *points.units)

    def place(self, points: MeasuredPoints) -> tuple[Floats, Floats]:
        return (points.x - self.x) / self.ux, (points.y - self.y) / self.uy

    def moments(self, theta: Floats, n: int) -> Moments:
        """As n points with these means and this covariance would have."""
        mu, a, tau, b, sigma = theta[:5]
        explained = b * abs(tau)
        sd = np.hypot(explained, sigma)
        divisor = sd + (sd == 0)
        x, y, root = self.x + mu * self.ux, self.y + (a + b * mu) * self.uy, np.sqrt(n)
        sx, sy = root * abs(tau) * self.ux, root * sd * self.uy
        return Moments(n, x, y, sx, sy, explained / divisor, (sigma / divisor) ** 2)


class Estimate(ABC):
    theta: Floats
    frame: Frame
    n: int
    points: MeasuredPoints
    basis: str
    """Where `covariance` comes from, in a few words."""
    is_corrected = False
    """Whether `covariance` already allows for the degrees of freedom that the line uses up."""

    @property
    @abstractmethod
    def covariance(self) -> Floats:
        """Of θ. Raises `NoAnswerError` if there is none."""

    @property
    @abstractmethod
    def influence(self) -> Floats:
        """How far each point (columns) moves θ, to first order."""

    @property
    @abstractmethod
    def weights(self) -> Floats:
        """How much each point counts, from 0 to 1."""

    @property
    @abstractmethod
    def outliers(self) -> Mask: ...

    def moments(self, theta: Value = None) -> Moments:
        return self.frame.moments(self.theta if theta is None else theta, self.n)


def resistant_line(x: Floats, y: Floats, through_origin: bool) -> tuple[float, float, float]:
    """a, b and σ of the line through two points that has the least median residual (Rousseeuw 1984)."""
    order = np.lexsort((y[:: len(x) // 20_000 + 1], x[:: len(x) // 20_000 + 1])) * (len(x) // 20_000 + 1)
    x, y = (values[order[:: len(order) // 400 + 1]] for values in (x, y))
    first, second = np.random.default_rng(0).integers(0, len(x), (2, 80))
    slopes = y[first] / x[first] if through_origin else (y[first] - y[second]) / (x[first] - x[second])
    slopes = np.append(slopes[np.isfinite(slopes)], 0.0)
    residuals = y - slopes[:, None] * x
    heights = np.zeros(len(slopes)) if through_origin else np.median(residuals, axis=1)
    # A little past the median, so that a line through half of a few points does not look exact.
    rank = min(len(x) // 2 + 2, len(x) - 1)
    spreads = np.partition(abs(residuals - heights[:, None]), rank, axis=1)[:, rank]
    best = spreads.argmin()
    return heights[best], slopes[best], 1.5 * spreads[best]
