"""Huber's M-estimate of the means and covariance, as in smatr (Taskinen and Warton 2011).

It only bounds an outlier's pull, and a tenth of the points can still bias a slope by more than its standard
error. So points that lie far from the line are first set aside.
"""

from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Mask
from bothways.errors import NoAnswerError
from bothways.points.estimated.estimate import SIGMA, TAU, A, Estimate, Frame, resistant_line
from bothways.points.measured import MeasuredPoints

SQUARED_RADIUS = 5.0
"""A point further than this from the centre, by Mahalanobis's distance, counts for less. smatr's 3 would
make the slope of clean data vary a tenth more."""
CONSISTENCY = 1 - np.exp(-SQUARED_RADIUS / 2)
"""What the weights leave of a normal's covariance."""
FALSE_ALARMS = 0.05
"""About how many of any number of normal points are set aside."""
LEAST_SD = 1e-12
MAX_STEPS = 500


class Huber(Estimate):
    basis = "sandwich of Huber's estimate"
    is_corrected = True

    @np.errstate(all="ignore")
    def __init__(self, points: MeasuredPoints) -> None:
        from scipy.special import stdtrit

        if np.ptp(points.x) == 0:
            raise NoAnswerError("X does not vary.")
        self.points, self.frame, self._centred = points, Frame.of(points), not points.through_origin
        self._x, self._y = x, y = self.frame.place(points)
        a, b, sigma = resistant_line(x, y, points.through_origin)
        mu = np.median(x) if self._centred else 0.0
        self.theta = np.array([mu, a, 1.5 * np.median(abs(x - mu)) or 1.0, b, max(sigma, LEAST_SD)])
        reach = -stdtrit(max(len(x) - 2, 1), FALSE_ALARMS / len(x) / 2)
        self._kept = abs(y - a - b * x) <= reach * self.theta[SIGMA]
        for _ in range(20):
            self._settle()
            kept = self._distances_from_axis() <= reach
            if (kept == self._kept).all():
                break
            self._kept = kept
        else:
            self._settle()
        self.n = len(x)
        if self.theta[TAU] <= LEAST_SD:
            raise NoAnswerError("Most of the points have the same X, so a robust fit has no slope.")

    def _distances_from_axis(self) -> Floats:
        """From the geometric-mean line, in SDs, so that X and Y are treated alike.

        A point that is far out in both is allowed for the doubt in the slope, and for Y on X being shallower.
        """
        mu, a, tau, b, sigma = self.theta
        slope = np.copysign(np.hypot(b, sigma / tau), b)
        residuals = self._y - a - b * self._x - (slope - b) * (self._x - mu)
        along = np.minimum(abs(self._x - mu), abs((self._y - a - b * mu) / slope))
        sds = np.hypot(sigma, (slope - b) * tau) * np.sqrt(1 + (along / tau) ** 2 / len(along))
        return np.asarray((abs(residuals) - abs(slope - b) * along) / sds)

    def _whitened(self, theta: Floats) -> tuple[Floats, Floats, Floats]:
        """Each point's two coordinates, in SDs, and its weight."""
        mu, a, tau, b, sigma = theta
        u, v = (self._x - mu) / tau, (self._y - a - b * self._x) / sigma
        return u, v, self._kept * np.sqrt(SQUARED_RADIUS / np.maximum(u * u + v * v, SQUARED_RADIUS))

    def _settle(self) -> None:
        divisor = CONSISTENCY * np.count_nonzero(self._kept)
        for _ in range(MAX_STEPS):
            mu, a, tau, b, sigma = self.theta
            u, v, w = self._whitened(self.theta)
            u, v = w * u, w * v
            du, dv = (u.sum() / w.sum(), v.sum() / w.sum()) if self._centred else (0.0, 0.0)
            uu, uv, vv = u @ u / divisor, u @ v / divisor, v @ v / divisor
            turn, left = uv / uu * sigma / tau, np.sqrt(max(vv - uv * uv / uu, 0))
            sds = np.maximum([tau * np.sqrt(uu), sigma * left], LEAST_SD)
            mu += du * tau
            self.theta = np.array([mu, a + dv * sigma - turn * mu, sds[0], b + turn, sds[1]])
            moves = [du, dv, uv, sds[0] / tau - 1, sds[1] / sigma - 1]
            if not np.max(np.abs(moves)) * min(sigma * 1e4, 1) > 1e-9:
                return

    def _equations(self, theta: Floats) -> Floats:
        """Each point's part in the five sums that are 0 at the estimate."""
        u, v, w = self._whitened(theta)
        u, v, unit = w * u, w * v, CONSISTENCY * self._kept
        return np.array([u, v, u * u - unit, u * v, v * v - unit])

    @cached_property
    def influence(self) -> Floats:
        """With each point's own part left out of the slope of the sums, as in HC3."""
        _, _, tau, _, sigma = self.theta
        free = np.arange(5) > (-1 if self._centred else A)
        steps = 1e-3 * np.array([tau, sigma, tau, sigma / tau, sigma])
        sums = [
            (self._equations(self.theta - step) - self._equations(self.theta + step)).sum(axis=1)
            for step in np.diag(steps)[free]
        ]
        found, count = np.zeros((5, self.n)), np.count_nonzero(self._kept)
        u, _, w = self._whitened(self.theta)
        leverage = (w * u) ** 2 / np.sum((w * u) ** 2) + self._centred / count
        inverse = np.linalg.pinv(np.array(sums).T[free] / 2)
        found[free] = steps[free, None] * inverse @ self._equations(self.theta)[free] / (1 - leverage)
        return found

    @property
    def covariance(self) -> Floats:
        return self.influence @ self.influence.T

    @property
    def weights(self) -> Floats:
        return self._whitened(self.theta)[2]

    @property
    def outliers(self) -> Mask:
        return np.asarray(~self._kept)
