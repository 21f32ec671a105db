"""The sum of squared distances that a method minimises, as a landscape to search and to draw."""

import math
from dataclasses import replace

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.line import Line
from bothways.inference.fit import Fit
from bothways.points.moments import measure


class SumOfSquares:
    """Σ (y − a − bx)² / (ey² − 2bρ·ex·ey + b²ex²), for the method's direction (ex, ey, ρ).

    Where distances are horizontal, x and y change places, so that b is always the regression coefficient.
    """

    def __init__(self, fit: Fit) -> None:
        points, (ex, ey, self.rho) = fit.points, fit.direction()
        self.exchanged = not np.any(ey)
        self.points = replace(points, x=points.y, y=points.x) if self.exchanged else points
        self.ex, self.ey = (ey, ex) if self.exchanged else (ex, ey)
        self.best = self.as_plotted(fit.line)
        # A line that may pass through the vertical is searched by its angle, which has no wall there.
        self.by_angle = bool(np.any(self.ex))
        m = self.points.moments
        steep = 1e8 * self.points.units[1] / self.points.units[0]
        extremes = (self.of(Line(m.x, m.y, slope)) for slope in (0.0, steep))
        self.scale = min((value for value in extremes if value > 0), default=1.0)

    def as_plotted(self, line: Line) -> Line:
        """Between this landscape's axes and those of the data, either way."""
        with np.errstate(divide="ignore"):
            return Line(line.y, line.x, np.divide(1.0, line.slope)) if self.exchanged else line

    def of(self, line: Line) -> Value:
        """For one slope, and one height or many."""
        points, p, q = self.points, line.slope * self.ex, self.ey
        variance = np.maximum(p * p - 2 * self.rho * p * q + q * q, 1e-300)
        m = points.moments
        if np.ndim(variance):
            m, variance = measure(points.x, points.y, points.through_origin, 1 / variance), 1.0
        return (m.residual_root(line.slope) ** 2 + m.n * line.residuals(m.x, m.y) ** 2) / variance

    def objective(self, parameters: Floats) -> float:
        """What the search sees: the same minimum, in a bowl whose sides are as steep however far out."""
        return float(np.sqrt(1 + self.of(self.line(parameters)) / self.scale))

    def line(self, parameters: Floats) -> Line:
        (ux, uy), m = self.points.units, self.points.moments
        turn, offset = parameters
        slope, height = (math.tan(turn), offset / math.cos(turn)) if self.by_angle else (turn, offset)
        if self.points.through_origin:
            height = 0.0
        return Line(m.x, m.y + height * uy, np.float64(slope * uy / ux))

    def parameters(self, line: Line) -> Floats:
        (ux, uy), m = self.points.units, self.points.moments
        if math.isinf(line.slope):
            return np.array([math.pi / 2, (m.x - line.x) / ux])
        slope, height = line.slope * ux / uy, -line.residuals(m.x, m.y) / uy
        return np.array(
            [math.atan(slope), height / math.hypot(1, slope)] if self.by_angle else [slope, height]
        )

    def bounds(self, least_slope: float, greatest_slope: float) -> list[tuple[float, float]]:
        ux, uy = self.points.units
        low, high = least_slope * ux / uy, greatest_slope * ux / uy
        if self.by_angle and (math.isfinite(low) or math.isfinite(high)):
            low, high = math.atan(low), math.atan(high)
        return [(low, high), (-math.inf, math.inf)]

    def distance_to_best(self, parameters: Floats) -> float:
        turn, offset = self.parameters(self.line(parameters))
        best_turn, best_offset = self.parameters(self.best)
        if not self.by_angle:
            return float(max(abs(turn - best_turn), abs(offset - best_offset)))
        return float(
            max(abs(math.sin(turn - best_turn)), abs(offset - best_offset * math.cos(turn - best_turn)))
        )
