"""The search for the global minimum of York's χ².

χ² can have several minima, and the textbook iteration can swing between them for ever. So the line is
described by its angle, and every angle is either tried or ruled out.

For any λ, d²/v ≥ 2λd − λ²v, where d is a point's distance from the line and v its variance. With λ = d/v
taken at one angle, the sum over the points bounds χ² at every other, a turn of arctan t away:

    χ²(t) ≥ χ² + t·dχ²/dθ − t²K,    K = Σ λ²·(the variance along the line)
"""

import math

import numpy as np

from bothways.arrays import Floats, Value
from bothways.errors import NoAnswerError
from bothways.fitting.chi_square import least_variance
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.roots import root_between
from bothways.points.moments import BLOCK, blocks

MAX_ANGLES = 20_000
MAX_ROUNDS = 100
SMOOTH = 0.004
"""While t²K is below this share of χ², the weights barely change, and a minimum has no rival."""


class _Landscape:
    """χ² by angle in the standardised plane, with the best offset at each.

    Angles count from a first guess.
    """

    def __init__(self, problem: Problem) -> None:
        points = self.points = problem.points
        (ux, uy), m = points.units, points.moments
        self.progress, self.centred = problem.progress, not points.through_origin
        self.guess = math.atan2(math.copysign(m.sy / uy, m.r), m.sx / ux)
        # Sums about the most precise point lose nothing to its weight, however great.
        surest = np.argmin(np.square(points.x_error.sd / ux) + np.square(points.y_error.sd / uy))
        self.pivot = (points.x[surest], points.y[surest]) if self.centred else (0.0, 0.0)
        floor, cos, sin = least_variance(points, uy), math.cos(self.guess), math.sin(self.guess)
        # u runs along the guess and v across it. The errors are vy, c and vx.
        self.places, self.errors = np.empty((2, len(points))), np.empty((3, len(points)))
        for rows in blocks(len(points)):
            self.progress(0.0)
            x, y, vx, vy, c = points.standardised(rows, self.pivot)
            self.places[0, rows], self.places[1, rows] = x * cos + y * sin, y * cos - x * sin
            self.errors[0, rows], self.errors[1, rows], self.errors[2, rows] = vy + floor, c, vx + floor

    def _powers(self, rows: slice) -> Floats:
        """1, u, v, u², uv and v². Keeping them for all the points would cost more than making them again."""
        places = self.places[:, rows]
        powers = np.empty((6, places.shape[1]))
        powers[0], powers[1:3] = 1.0, places
        np.multiply(places, places[0], out=powers[3:5])
        np.square(places[1], out=powers[5])
        return powers

    def at(self, turns: Value) -> Floats:
        """The turn, χ², dχ²/dθ, K and the line's offset: at one angle, or at each of many."""
        cos2, sin2 = np.cos(2 * (self.guess + turns)), np.sin(2 * (self.guess + turns))
        across, along = (1 + cos2) / 2, (1 - cos2) / 2
        forms = np.array([[across, -sin2, along], [-sin2, -2 * cos2, sin2], [along, sin2, across]])
        forms = forms.swapaxes(1, -1).reshape(-1, 3)
        sums = np.zeros((len(forms), 6))
        for rows in blocks(len(self.points), max(16, 4 * BLOCK // len(forms))):
            self.progress(0.0)
            # From v, dv/dθ and the variance along the line, to 1/v and the other two over v².
            terms = (forms @ self.errors[:, rows]).reshape(3, -1)
            terms[1:] *= np.square(np.reciprocal(terms[0], out=terms[0]))
            sums += terms.reshape(len(forms), -1) @ self._powers(rows).T
        cos, sin = np.cos(turns), np.sin(turns)
        one, u, v, uu, uv, vv = sums.T.reshape(6, 3, *np.shape(turns))
        first = cos * v - sin * u
        offset = first[0] / one[0] * self.centred
        # Rounding error is counted against each sum, so that it can neither fake a minimum nor hide one.
        squares = (cos * cos * vv + sin * sin * uu + offset * offset * one) * (1 + 1e-15)
        chi_square, by_weights, k = squares - 2 * (cos * sin * uv + offset * first)
        twist = (
            cos * sin * (vv[0] - uu[0]) + (cos * cos - sin * sin) * uv[0] - offset * (sin * v[0] + cos * u[0])
        )
        return np.array([turns, chi_square, -2 * twist - by_weights, abs(k), offset])

    def bottom_between(self, left: Floats, right: Floats) -> Floats:
        seen = {left[0]: left, right[0]: right}

        def at(turn: float) -> Floats:
            return seen[turn] if turn in seen else seen.setdefault(turn, self.at(turn))

        return at(root_between(lambda turn: float(at(turn)[2]), float(left[0]), float(right[0]), 2e-14))

    def line(self, turn: float, offset: float) -> Line:
        ux, uy = self.points.units
        cos, sin = math.cos(self.guess + turn), math.sin(self.guess + turn)
        slope = math.inf if abs(cos) < 1e-13 else sin / cos * (abs(sin) > 1e-13) * uy / ux + 0.0
        return Line(self.pivot[0] - offset * sin * ux, self.pivot[1] + offset * cos * uy, slope)


def _open_gaps(tried: Floats, least: float) -> Floats:
    """The two ends of each range of angles in which χ² might still be below `least`."""
    turns, chi_square, gradient, k, _ = tried
    root = np.sqrt(gradient**2 + 4 * k * np.maximum(chi_square - least * (1 - 1e-9), 0))
    starts = np.maximum.accumulate(turns + np.arctan2(root + gradient, 2 * k))[:-1]
    ends = np.minimum.accumulate((turns - np.arctan2(root - gradient, 2 * k))[::-1])[-2::-1]
    return np.array([starts, ends])[:, ends > starts]


def _beside(bottom: Floats, turns: Value) -> Value:
    """Whether these angles are in the same smooth dip as this minimum."""
    turn, chi_square, _, k, _ = bottom
    # Not divided by K, which is 0 on an exact line.
    return (np.tan(turns - turn) ** 2 - 1e-24) * k <= SMOOTH * max(chi_square, 0)


def best_line(problem: Problem) -> Line:
    landscape = _Landscape(problem)
    # Any start will do. This one is finest near the guess, and goes a little more than all the way round.
    steps = np.linspace(-1, 1, 2 * min(max(1000 // len(problem.points), 2), 12) + 1)
    tried, bottom = landscape.at(1.6 * steps * np.abs(steps) ** 3), None
    for _ in range(MAX_ROUNDS):
        if len(tried[0]) > MAX_ANGLES or not np.ptp(tried[1]) > 1e-12 * tried[1].max():
            break
        lowest = int(tried[1].argmin())
        if bottom is None or (tried[1, lowest] < bottom[1] and not _beside(bottom, tried[0, lowest])):
            left, bottom = lowest - (tried[2, lowest] > 0), None
            if 0 <= left < len(tried[0]) - 1 and tried[2, left] <= 0 <= tried[2, left + 1]:
                bottom = landscape.bottom_between(tried[:, left], tried[:, left + 1])
        gaps = _open_gaps(tried, tried[1, lowest] if bottom is None else min(bottom[1], tried[1, lowest]))
        if bottom is not None:
            gaps = gaps[:, ~_beside(bottom, gaps).all(axis=0)]
        if gaps.size == 0:
            turn, *_, offset = tried[:, lowest] if bottom is None else bottom
            return landscape.line(turn, offset)
        tried = np.hstack([tried, landscape.at(gaps.mean(axis=0))])
        tried = tried[:, tried[0].argsort()]
    raise NoAnswerError("χ² has no clear minimum: no direction fits these points better than the rest.")
