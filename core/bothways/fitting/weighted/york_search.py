"""The search for the global minimum of York's χ².

χ² can have several minima, and the textbook iteration can swing between them for ever. So the line is
described by its angle, and every angle is either tried or ruled out.

For any λ, d²/v ≥ 2λd − λ²v, where d is a point's distance from the line and v its variance. With λ = d/v
taken at one angle, the sum over the points bounds χ² at every other, a turn of arctan t away:

    χ²(t) ≥ χ² + t·dχ²/dθ − t²K,    K = Σ λ²·(the variance along the line)
"""

from copy import copy

import numpy as np

from bothways.arrays import Floats, Mask, Value
from bothways.errors import NoAnswerError
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.roots import roots_between
from bothways.fitting.weighted.chi_square import least_variance
from bothways.points.moments import BLOCK, blocks

MAX_ANGLES = 20_000
MAX_ANGLES_AMONG_MANY = 200
MAX_ROUNDS = 100
SMOOTH = 0.004
"""While t²K is below this share of χ², the weights barely change, and a minimum has no rival."""


class _Landscape:
    """χ² by angle in the standardised plane, with the best offset at each.

    Angles count from a first guess. Every array has a row for each sample, even if there is only one.
    """

    def __init__(self, problem: Problem) -> None:
        points = problem.points
        (ux, uy), m, n = points.units, points.moments, len(points)
        self.progress, self.centred = problem.progress, not points.through_origin
        guess = np.arctan2(np.copysign(m.sy / uy, m.r), m.sx / ux)
        self.guess = guess.reshape(-1, 1)
        self.pivot: tuple[Value, Value] = (0.0, 0.0)
        if self.centred:
            # Sums about the most precise point lose nothing to its weight, however great.
            variances = np.square(points.x_error.sd / ux) + np.square(points.y_error.sd / uy)
            surest = variances.argmin(axis=0) if variances.ndim == points.x.ndim else 0
            place = (surest, *np.indices(guess.shape))
            self.pivot = points.x[place], points.y[place]
        floor, cos, sin = least_variance(points, uy), np.cos(guess), np.sin(guess)
        # u runs along the guess and v across it.
        self.fields = np.empty((guess.size, 5, n))
        by_point = self.fields.transpose(1, 2, 0) if guess.ndim else self.fields[0]
        for rows in blocks(n):
            self.progress(0.0)
            x, y, vx, vy, c = points.standardised(rows, self.pivot)
            for index, each in enumerate((x * cos + y * sin, y * cos - x * sin, vy + floor, c, vx + floor)):
                by_point[index, rows] = each

    def only(self, samples: Mask) -> "_Landscape":
        if samples.all():
            return self
        some = copy(self)
        some.guess, some.fields = self.guess[samples], self.fields[samples]
        return some

    def _sums(self, forms: Floats) -> Floats:
        """Σ of 1/v, (dv/dθ)/v² and (the variance along the line)/v², times 1, u, v, u², uv and v²."""
        count, _, n = self.fields.shape
        sums = np.zeros((count, forms.shape[1], 6))
        rows_at_once = min(max(16, 4 * BLOCK // forms.shape[1]), n)
        for samples in blocks(count, max(1, 8 * BLOCK // (rows_at_once * max(forms.shape[1], 8)))):
            for rows in blocks(n, rows_at_once):
                self.progress(0.0)
                fields = self.fields[samples, :, rows]
                terms = forms[samples] @ fields[:, 2:]
                parts = terms.reshape(len(terms), 3, -1)
                parts[:, 1:] *= np.square(np.reciprocal(parts[:, :1], out=parts[:, :1]))
                # Keeping the powers for all the points would cost more than making them again.
                powers = np.empty((len(terms), 6, fields.shape[2]))
                powers[:, 0], powers[:, 1:3] = 1.0, fields[:, :2]
                np.multiply(fields[:, :2], fields[:, :1], out=powers[:, 3:5])
                np.square(fields[:, 1], out=powers[:, 5])
                sums[samples] += terms @ powers.mT
        return sums

    def at(self, turns: Floats) -> Floats:
        """The turn, χ², dχ²/dθ, K and the line's offset, at each of each sample's angles."""
        double = 2 * (self.guess + turns)
        cos2, sin2 = np.cos(double), np.sin(double)
        across, along = (1 + cos2) / 2, (1 - cos2) / 2
        forms = np.array([[across, -sin2, along], [-sin2, -2 * cos2, sin2], [along, sin2, across]])
        sums = self._sums(forms.transpose(2, 0, 3, 1).reshape(len(turns), -1, 3))
        one, u, v, uu, uv, vv = sums.reshape(len(turns), 3, -1, 6).transpose(3, 1, 0, 2).copy()
        cos, sin = np.cos(turns), np.sin(turns)
        cc, ss, cs = cos * cos, sin * sin, cos * sin
        first = cos * v - sin * u
        offset = first[0] / one[0] * self.centred
        # Rounding error is counted against each sum, so that it can neither fake a minimum nor hide one.
        squares = (cc * vv + ss * uu + offset * offset * one) * (1 + 1e-15)
        chi_square, by_weights, k = squares - 2 * (cs * uv + offset * first)
        twist = cs * (vv[0] - uu[0]) + (cc - ss) * uv[0] - offset * (sin * v[0] + cos * u[0])
        return np.array([turns, chi_square, -2 * twist - by_weights, abs(k), offset])

    def bottom_between(self, far: Floats, near: Floats) -> Floats:
        last = near

        def gradient(turns: Floats) -> Value:
            nonlocal last
            last = self.at(turns)
            return last[2]

        roots_between(gradient, (far[0], near[0]), (far[2], near[2]), 2e-14)
        return last


def _open_gaps(tried: Floats, least: Floats) -> Floats:
    """Between neighbouring angles, the ends of the range in which χ² might still be below `least`."""
    turns, chi_square, gradient, k, _ = tried
    root = np.sqrt(gradient**2 + 4 * k * np.maximum(chi_square - least * (1 - 1e-9), 0))
    starts = np.maximum.accumulate(turns + np.arctan2(root + gradient, 2 * k), axis=1)[:, :-1]
    ends = np.minimum.accumulate((turns - np.arctan2(root - gradient, 2 * k))[:, ::-1], axis=1)[:, -2::-1]
    return np.array([starts, ends])


def _beside(bottom: Floats, turns: Value) -> Value:
    """Whether these angles are in the same smooth dip as this minimum. Never, if it is NaN."""
    turn, chi_square, _, k, _ = bottom
    # Not divided by K, which is 0 on an exact line.
    return (np.tan(turns - turn) ** 2 - 1e-24) * k <= SMOOTH * np.maximum(chi_square, 0)


def _lowest_points(landscape: _Landscape) -> Floats:
    """Each sample's turn and offset at its least χ², or NaN."""
    count, _, n = landscape.fields.shape
    # Any start will do. This one is finest near the guess, and goes a little more than all the way round.
    half = min(max(1000 // n, 2), 12)
    steps = np.arange(-half, half + 1) / half
    tried = landscape.at(1.6 * steps * np.abs(steps) ** 3 + np.zeros((count, 1)))
    samples, found, bottom = np.arange(count), np.full((2, count), np.nan), np.full((5, count, 1), np.nan)
    for _ in range(MAX_ROUNDS):
        each, angles = np.arange(len(samples))[:, None], tried.shape[2]
        if angles > (MAX_ANGLES if count == 1 else MAX_ANGLES_AMONG_MANY):
            break
        place = tried[1].argmin(axis=1, keepdims=True)
        lowest, highest = tried[:, each, place], tried[1].max(axis=1, keepdims=True)
        uneven = highest - lowest[1] > 1e-12 * highest
        stale = uneven & ~(lowest[1] >= bottom[1]) & ~_beside(bottom, lowest[0])
        bottom[:, stale] = np.nan
        beyond = place + np.where(lowest[2] > 0, -1, 1)
        other = tried[:, each, beyond % angles]
        dips = (stale & (beyond % angles == beyond) & (lowest[2] * other[2] <= 0))[:, 0]
        if dips.any():
            bottom[:, dips] = landscape.only(dips).bottom_between(other[:, dips], lowest[:, dips])
        gaps = _open_gaps(tried, np.fmin(bottom[1], lowest[1]))
        is_open = uneven & (gaps[1] > gaps[0]) & ~_beside(bottom, gaps).all(axis=0)
        best = np.where(np.isnan(bottom[0]), lowest, bottom)
        going = is_open.any(axis=1)
        found[:, samples] = np.where(uneven[:, 0] & ~going, best[::4, :, 0], np.nan)
        if not going.any():
            break
        # Every sample tries as many new angles as the one that needs most.
        middles = np.where(is_open, gaps[0] + gaps[1], tried[0, :, 1:] + tried[0, :, :-1]) / 2
        chosen = np.argsort(~is_open, axis=1, kind="stable")[:, : is_open.sum(axis=1).max()]
        landscape, samples, bottom = landscape.only(going), samples[going], bottom[:, going]
        tried = np.concatenate([tried[:, going], landscape.at(middles[each, chosen][going])], axis=2)
        tried = tried[:, each[: len(samples)], tried[0].argsort(axis=1)]
    return found


def best_line(problem: Problem) -> Line:
    """Among many samples, one that has no line, or needs a long search, gets a NaN slope."""
    landscape, (ux, uy) = _Landscape(problem), problem.points.units
    turn, offset = _lowest_points(landscape).reshape(2, *np.shape(ux))
    if np.ndim(turn) == 0 and np.isnan(turn):
        raise NoAnswerError("χ² has no clear minimum: no direction fits these points better than the rest.")
    angle = landscape.guess.reshape(np.shape(turn)) + turn
    cos, sin = np.cos(angle), np.sin(angle)
    slope = np.where(abs(cos) < 1e-13, np.inf, sin / cos * (abs(sin) > 1e-13) * uy / ux + 0.0)[()]
    return Line(landscape.pivot[0] - offset * sin * ux, landscape.pivot[1] + offset * cos * uy, slope)
