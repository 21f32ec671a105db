"""York regression, at the global minimum of χ².

χ² can have several minima, and the textbook iteration can swing between them for ever. So the line is
described by its angle: χ² is scanned over every angle that a lower bound does not rule out, and each dip
is then solved for.
"""

import math
from functools import cache

import numpy as np

from bothways.arrays import Floats
from bothways.data.moments import BLOCK, blocks
from bothways.data.points import Known
from bothways.errors import NoAnswerError
from bothways.methods import chi_square
from bothways.methods.line import Line
from bothways.methods.method import Method, by_errors
from bothways.methods.problem import Problem
from bothways.methods.reweighted import Reweighted


class _Landscape:
    """χ² by angle in the standardised plane, with the best offset at each.

    Angles count from a first guess.
    """

    def __init__(self, problem: Problem) -> None:
        points = self.points = problem.points
        self.progress = problem.progress
        self.centred = not points.through_origin
        floor = chi_square.least_variance(points, points.units[1])
        # Rows: 1, u, v, u², uv, v² for u along the guess and v across it; then vy, c, vx.
        self.table = np.empty((9, len(points)))
        sums = np.zeros(6)
        for rows in blocks(len(points)):
            x, y, vx, vy, c = points.standardised(rows)
            part = self.table[:, rows]
            part[6], part[7], part[8] = vy + floor, c, vx + floor
            _fill(part, x, y)
            sums += part[:6] @ (1 / (part[6] + part[8]))
        # No distance has a variance above vx + vy, so χ² is at least the sum with those as weights.
        self.x, self.y = sums[1:3] / sums[0] * self.centred
        sxx, sxy, syy = sums[3:] - sums[0] * np.array([self.x**2, self.x * self.y, self.y**2])
        self.guess = math.atan2(2 * sxy, sxx - syy) / 2
        self.bound_gap = math.hypot(sxx - syy, 2 * sxy)
        self.bound = (sxx + syy - self.bound_gap) / 2
        cos, sin = math.cos(self.guess), math.sin(self.guess)
        for rows in blocks(len(points)):
            part = self.table[:, rows]
            x, y = part[1] - self.x, part[2] - self.y
            _fill(part, x * cos + y * sin, y * cos - x * sin)

    def at(self, turns: Floats) -> tuple[Floats, Floats, Floats]:
        """χ², its derivative, and the line's offset, at each angle."""
        cos2, sin2 = np.cos(2 * (self.guess + turns)), np.sin(2 * (self.guess + turns))
        variance = np.array([(1 + cos2) / 2, -sin2, (1 - cos2) / 2]).T
        change = np.array([-sin2, -2 * cos2, sin2]).T
        sums = np.zeros((2, 6, len(turns)))
        for rows in blocks(len(self.points), max(64, 2 * BLOCK // max(4, len(turns)))):
            self.progress(0.0)
            part = self.table[:, rows]
            weights = 1 / (variance @ part[6:])
            sums[0] += part[:6] @ weights.T
            sums[1] += part[:6] @ (weights * weights * (change @ part[6:])).T
        cos, sin = np.cos(turns), np.sin(turns)
        one, u, v, uu, uv, vv = sums.swapaxes(0, 1)
        first = cos * v - sin * u
        offset = first[0] / one[0] * self.centred
        squares = cos * cos * vv - 2 * cos * sin * uv + sin * sin * uu + offset * (offset * one - 2 * first)
        twist = (cos * sin * (vv - uu) + (cos * cos - sin * sin) * uv - offset * (sin * v + cos * u))[0]
        return squares[0], -2 * twist - squares[1], offset

    def line(self, turn: float, offset: float) -> Line:
        (ux, uy), m = self.points.units, self.points.moments
        cos, sin = math.cos(self.guess + turn), math.sin(self.guess + turn)
        slope = math.inf if abs(cos) < 1e-13 else sin / cos * (abs(sin) > 1e-15) * uy / ux
        return Line(m.x + (self.x - offset * sin) * ux, m.y + (self.y + offset * cos) * uy, slope)


def _fill(part: Floats, u: Floats, v: Floats) -> None:
    part[0], part[1], part[2] = 1.0, u, v
    np.multiply(u, u, out=part[3])
    np.multiply(u, v, out=part[4])
    np.multiply(v, v, out=part[5])


def fit(problem: Problem) -> Line:
    from scipy.optimize import brentq

    landscape = _Landscape(problem)
    seen: dict[float, Floats] = {}

    @cache
    def at(turn: float) -> Floats:
        return seen[turn] if turn in seen else np.ravel(landscape.at(np.array([turn])))

    room = (at(0.0)[0] - landscape.bound) / landscape.bound_gap
    reach = math.asin(math.sqrt(max(room, 0))) * 1.05 + 1e-6 if room < 1 else 1.05 * math.pi / 2
    steps = max(1 + int(16 * reach), min(200, 5000 // len(problem.points)))
    for _ in range(4):
        turns = reach * np.arange(-steps, steps + 1) / steps
        scan = np.array(landscape.at(turns))
        seen.update(zip(turns, scan.T, strict=True))
        dips = np.flatnonzero((scan[1, :-1] < 0) & (scan[1, 1:] >= 0))
        minima = [brentq(lambda turn: at(turn)[1], turns[i], turns[i + 1], xtol=1e-14) for i in dips]
        best = min(minima, key=lambda turn: at(turn)[0], default=None)
        if best is not None and at(best)[0] <= scan[0].min() * (1 + 1e-7) + 1e-9:
            if np.ptp(scan[0]) <= 1e-12 * scan[0].max():
                break
            return chi_square.assess(problem.points, landscape.line(best, at(best)[2]))
        steps *= 6
    raise NoAnswerError("χ² has no clear minimum: no direction fits these points better than the rest.")


METHOD = Method(
    id="york",
    name="York",
    definition="has the least χ², given each point's errors in X and Y and their correlation",
    assumes="Every point's errors are known, and they are the only cause of scatter.",
    use_when="Each point has its own error bars, as on an isochron. An MSWD well above 1 means that "
    "the points scatter more than their errors explain.",
    reference="York D, Evensen NM, López Martínez M, De Basabe Delgado J (2004). Unified equations for the "
    "slope, intercept, and standard errors of the best straight line. American Journal of Physics 72, "
    "367–375.",
    estimator=Reweighted(fit, chi_square.adjust),
    direction=by_errors,
    analytic=chi_square.analytic,
    options=(chi_square.SCALE_ERRORS,),
    needs=Known.BOTH,
    minimises_distances=True,
    details=chi_square.details,
)
