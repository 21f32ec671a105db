"""The limits and the outliers in a user's data, so that simulated data can have them too."""

from dataclasses import dataclass, replace

import numpy as np

from bothways.arrays import Floats, Value
from bothways.data.written_limits import ABOVE, BELOW
from bothways.errors import NoAnswerError
from bothways.fitting.line import Line
from bothways.fitting.uneven_scatter import scatter_pattern
from bothways.points.estimated.likelihood import most_likely
from bothways.points.measured import Known
from bothways.points.points import Points
from bothways.points.population import Population

GROSS = 5.0
"""Unless a robust fit was asked for, outliers are simulated only if one lies this many SDs from the line."""
MIN_POINTS, MAX_POINTS = 10, 20_000


@dataclass(frozen=True, eq=False)
class Imperfections:
    points: Points
    clean: Points
    """With a likely value for each limit, and without the outliers."""
    outlier_residuals: Floats

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, points: Points) -> "Imperfections":
        none = cls(points, points.completed, np.empty(0))
        if len(points) < MIN_POINTS or (len(points) > MAX_POINTS and not points.robust):
            return none
        robust = replace(points, robust=True)
        try:
            found = most_likely(robust, errors=True) if Known.BOTH in points.known else robust.estimate
        except NoAnswerError:
            return none
        if not found.outliers.any():
            return none
        clean, odd = points.take(~found.outliers).completed, points.take(found.outliers)
        m = clean.moments
        line = Line(m.x, m.y, m.r * m.ratio)
        residuals = line.residuals(odd.x, odd.y)
        sd, pattern = m.residual_root(line.slope) / np.sqrt(len(clean)), scatter_pattern(clean, line)
        # Where the scatter grows along the line, what looks like an outlier may be its wide end.
        reach = GROSS * sd * (1.5 * np.maximum(pattern.sd_at(odd.x), 1) if pattern.is_uneven else 1)
        return cls(points, clean, residuals) if points.robust or (abs(residuals) > reach).any() else none

    def added_to(self, population: Population) -> Population:
        if len(self.outlier_residuals):
            share = len(self.outlier_residuals) / len(self.points)
            population = replace(population, outliers=share, outlier_residuals=self.outlier_residuals)
        if not self.points.limit_count:
            return population
        x_range, y_range = (
            (self._ends(population, axis, BELOW), self._ends(population, axis, ABOVE)) for axis in (0, 1)
        )
        return replace(population, x_range=x_range, y_range=y_range)

    def _ends(self, population: Population, axis: int, side: int) -> Value:
        """Each simulated point takes the limit of a real one that is near it in the other variable.

        Limits that differ were seen only where a value lay beyond them, so all are moved together until they
        catch the same share of the points as in the data.
        """
        rows = np.flatnonzero(self.points.sides[axis] == side)
        if len(rows) == 0:
            return side * np.inf
        both = self.points.x, self.points.y
        limits, places = both[axis][rows], both[1 - axis][rows]
        if np.ptp(limits) == 0:
            return limits[0]
        order, exact = np.argsort(places), population.exact
        nearest = np.interp((exact.y, exact.x)[axis], places[order], np.arange(len(rows))).round().astype(int)
        ends = limits[order][nearest]
        drawn = replace(population, outliers=0.0).draw(np.random.default_rng(0), max(20_000 // len(exact), 1))
        gaps = side * ((drawn.x, drawn.y)[axis] - ends[:, None])
        return ends + side * np.quantile(gaps, 1 - len(rows) / len(self.points))
