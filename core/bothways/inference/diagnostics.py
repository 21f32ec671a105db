"""Checks on what the methods assume.

Each needs both strong evidence and an effect large enough to matter, so that well-behaved data of any size
pass quietly. They rest on weighted least-squares residuals, and so do not depend on which line is shown.
"""

import math
from functools import cached_property

import numpy as np

from bothways.arrays import Floats
from bothways.fitting.distributions import correlation_tail, t_tail
from bothways.inference.bootstrap import serial_correlation
from bothways.inference.fit import Fit
from bothways.points.moments import measure

STRONG = 0.005
FEWEST = 8
MOST = 20_000
"""Patterns are sought in this many points, evenly spread: more would not change the answer."""


class Checks:
    def __init__(self, fit: Fit) -> None:
        points = fit.points
        self.points, self.n, self.weights = points, len(points), fit.weights()
        with np.errstate(all="ignore"):
            plain = self.weights is None and not points.through_origin
            self.m = points.moments if plain else measure(points.x, points.y, weights=self.weights)
        self.possible = self.n >= FEWEST and self.m.unexplained > 1e-13

    def _scaled(self, rows: slice) -> tuple[Floats, Floats, Floats]:
        """1, x and the residuals, each times √weight and with a sum of squares of 1 over all rows."""
        m, x, y = self.m, self.points.x[rows], self.points.y[rows]
        root = np.ones(len(x)) if self.weights is None else np.sqrt(self.weights[rows])
        u = (x - m.x) / m.sx
        return root / np.sqrt(m.n), root * u, root * ((y - m.y) / m.sy - m.r * u) / np.sqrt(m.unexplained)

    @cached_property
    def _sample(self) -> tuple[Floats, Floats, Floats]:
        return self._scaled(slice(None, None, -(-self.n // MOST)))

    @np.errstate(all="ignore")
    def curved(self) -> bool:
        """A quadratic term, tested with a variance that allows uneven scatter (HC3)."""
        root, u, residuals = self._sample
        basis, triangle = np.linalg.qr(np.column_stack([root, u, u * u / root]))
        if abs(triangle[2, 2]) < 1e-9 * np.linalg.norm(triangle[:, 2]):
            return False
        effects = residuals @ basis
        rest = (residuals - basis @ effects) / (1 - np.vecdot(basis, basis))
        se = max(
            np.linalg.norm(rest * basis[:, 2]),
            np.linalg.norm(residuals - basis @ effects) / math.sqrt(len(u) - 3),
        )
        return bool(
            effects[2] ** 2 > 0.03 * (residuals @ residuals) and t_tail(effects[2] / se, len(u) - 3) < STRONG
        )

    def fanning(self) -> int:
        root, u, residuals = self._sample
        return trend(u / root, np.abs(residuals).round(12))

    @np.errstate(all="ignore")
    def driving_point(self) -> int | None:
        """A point that alone sets the slope, or a clear outlier that moves it by over one standard error."""
        worst, found = 1.0, None
        for start in range(0, self.n, MOST):
            root, u, e = self._scaled(slice(start, start + MOST))
            slack = 1 - root**2 - u**2
            if (alone := (u * u > 9 * slack) & (root**2 < 0.5)).any():
                return start + int(alone.argmax())
            studentised = e * np.sqrt((self.n - 3) / np.maximum(slack - e * e, 0))
            shifts = np.nan_to_num(np.abs(studentised * u) / np.sqrt(slack))
            row = int(shifts.argmax())
            if shifts[row] > worst and self.n * t_tail(studentised[row], self.n - 3) < STRONG:
                worst, found = shifts[row], start + row
        return found

    def serial(self) -> float | None:
        """The correlation of each residual with the next, if it is clear. Sorting by y would fake one."""
        rows = slice(0, MOST)
        steps = np.diff(self.points.y[rows])
        if ((steps >= 0).all() or (steps <= 0).all()) and not (np.diff(self.points.x[rows]) > 0).all():
            return None
        residuals = self._scaled(rows)[2]
        rho = serial_correlation(residuals)
        return rho if rho > 0.2 and t_tail(rho * math.sqrt(len(residuals))) < STRONG else None


def trend(x: Floats, values: Floats) -> int:
    """+1 if they grow with x, −1 if they shrink, else 0: by rank correlation."""
    some = slice(None, None, -(-len(x) // MOST))
    r = float(measure(_ranks(x[some]), _ranks(values[some])).r)
    clear = abs(r) > 0.15 and correlation_tail(r, len(x[some]) - 2) < STRONG
    return int(math.copysign(1, r)) if clear else 0


def _ranks(values: Floats) -> Floats:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[which])
