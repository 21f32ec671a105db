"""Checks on what the methods assume.

Each needs both strong evidence and an effect large enough to matter, so that well-behaved data of any size
pass quietly. They rest on weighted least-squares residuals, and so do not depend on which line is shown.
"""

import math
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, mid_ranks
from bothways.fitting.distributions import correlation_tail, t_tail
from bothways.fitting.estimated import EstimatedLine
from bothways.fitting.line import Line
from bothways.fitting.uneven_scatter import scatter_pattern
from bothways.inference.fit import Fit
from bothways.inference.intervals.dependence import serial_correlation
from bothways.points.moments import measure
from bothways.points.points import Points

STRONG = 0.005
OBVIOUS = 0.8
"""A quadratic term that explains this share of the residuals is a curve, however dependent the rows."""
FEWEST = 8
MOST = 20_000
"""Patterns are sought in this many points, evenly spread: more would not change the answer."""


class Checks:
    def __init__(self, fit: Fit) -> None:
        points = fit.points.completed
        if fit.points.robust and isinstance(fit.line, EstimatedLine):
            points = points.take(~fit.line.estimate.outliers)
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

    def _polynomials(self, rows: slice, degree: int = 3) -> tuple[Floats, Floats]:
        """Orthonormal polynomials in x, as far as it has enough values, and the residuals."""
        root, u, residuals = self._scaled(rows)
        basis, triangle = np.linalg.qr(
            root[:, None] * np.polynomial.chebyshev.chebvander(u / root / np.abs(u / root).max(), degree)
        )
        distinct = np.abs(np.diag(triangle)) > 1e-9 * np.linalg.norm(triangle, axis=0)
        return basis[:, distinct], residuals

    @cached_property
    def _spaced(self) -> slice:
        return slice(None, None, -(-self.n // MOST))

    @cached_property
    @np.errstate(all="ignore")
    def curved(self) -> bool:
        """A quadratic term, with a variance that allows uneven scatter (HC3), subjects and dependent rows."""
        basis, residuals = self._polynomials(self._spaced)
        if basis.shape[1] < 3:
            return False
        order = self.points.take(self._spaced).time_order
        rho = serial_correlation((residuals - basis @ (residuals @ basis))[order])
        basis, n = basis[:, :3], len(residuals)
        effects = residuals @ basis
        rest, bend, df = residuals - basis @ effects, basis[:, 2], n - 3.0
        scores = rest * bend / (1 - np.vecdot(basis, basis))
        se = max(np.linalg.norm(scores), np.linalg.norm(rest) / math.sqrt(df))
        share = effects[2] ** 2 / (residuals @ residuals)
        if (subjects := self.points.clusters) is not None:
            sums = np.bincount(subjects[self._spaced], scores)
            se, df = (
                max(se, np.linalg.norm(sums) * math.sqrt(len(sums) / max(len(sums) - 3, 1))),
                max(len(sums) - 3, 1),
            )
        elif rho > 0.2 and share < OBVIOUS:
            # What the fitted cubic took from the correlation is put back.
            rho = min(rho + (4 + 8 * rho) / n, 0.99)
            both = rho * max(serial_correlation(bend[order]), 0)
            se, df = se * math.sqrt((1 + both) / (1 - both)), max(df * (1 - rho * rho) / (1 + rho * rho), 3)
        return bool(share > 0.03 and t_tail(effects[2] / se, df) < STRONG)

    @np.errstate(all="ignore")
    def fanning(self) -> int:
        """Of the scatter about a parabola, so that a curve neither hides it nor passes for it."""
        basis, residuals = self._polynomials(self._spaced)
        rest = residuals - basis[:, :3] @ (residuals @ basis[:, :3])
        return trend(self.points.x[self._spaced], np.abs(rest).round(12))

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
        return found if found is not None and self._stands_out(found) else None

    def _stands_out(self, row: int) -> bool:
        """Whether it is still an outlier once any uneven scatter among the other points is allowed for."""
        if self.weights is not None:
            return True
        rows = np.arange(0, self.n, self._spaced.step)
        others = Points(self.points.x[rows[rows != row]], self.points.y[rows[rows != row]])
        m = others.moments
        line, x = Line(m.x, m.y, m.r * m.ratio), self.points.x[row]
        pattern = scatter_pattern(others, line)
        sd = m.residual_root(line.slope) / math.sqrt(others.df) * pattern.sd_at(x)
        return (
            not pattern.is_uneven
            or self.n * t_tail(line.residuals(x, self.points.y[row]) / sd, others.df) < STRONG
        )

    def serial(self) -> float | None:
        """The correlation of each residual with the next, if it is clear. Sorting by y would fake one."""
        rows = slice(0, MOST)
        steps = np.diff(self.points.y[rows])
        if ((steps >= 0).all() or (steps <= 0).all()) and not (np.diff(self.points.x[rows]) > 0).all():
            return None
        # In rows sorted by x, so would a curve.
        basis, residuals = self._polynomials(rows, min(8, self.n // 3) if self.curved else 1)
        rest = residuals - basis @ (residuals @ basis)
        rho = serial_correlation(rest) if rest @ rest > 0.01 * (residuals @ residuals) else 0.0
        return rho if rho > 0.2 and t_tail(rho * math.sqrt(len(rest))) < STRONG else None


def trend(x: Floats, values: Floats) -> int:
    """+1 if they grow with x, −1 if they shrink, else 0: by rank correlation."""
    some = slice(None, None, -(-len(x) // MOST))
    r = float(measure(mid_ranks(x[some]), mid_ranks(values[some])).r)
    clear = abs(r) > 0.15 and correlation_tail(r, len(x[some]) - 2) < STRONG
    return int(math.copysign(1, r)) if clear else 0
