"""Estimators that solve Σ wᵢ rᵢ = 0 and Σ wᵢ rᵢ x̂ᵢ = 0, with weights that depend on the line.

rᵢ is a point's height above the line and x̂ᵢ its x after adjustment onto the line.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from bothways.arrays import Floats, Value
from bothways.fitting.estimators import FromPoints, check_refits
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.points.moments import BLOCK, blocks
from bothways.points.points import Points

FEW = 40
"""Below this many points, one of them may move the line far, so each is refitted in full."""
LINEAR = 2e-5
"""Over moves this small, as among very many points, the sums are straight."""
DEGREE = 6
NODES = chebyshev.chebpts1(DEGREE + 1)
GRID = np.array(np.meshgrid(NODES, NODES, indexing="ij")).reshape(2, -1)
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, DEGREE))
CHEBYSHEV_TO_POWERS = np.linalg.solve(np.vander(NODES, increasing=True), chebyshev.chebvander(NODES, DEGREE))


@dataclass(frozen=True)
class Reweighted(FromPoints):
    adjust: Callable[[Points, Line, float], tuple[Value, Value]]
    """Each point's w and x̂, given the size of y in which to work."""

    def weights(self, problem: Problem, line: Line) -> Value:
        return self.adjust(problem.points, line, problem.points.units[1])[0]

    def leave_one_out(self, problem: Problem, line: Line) -> Iterator[Line]:
        """In O(n): the two sums are smooth in the line, so a small polynomial stands in for them nearby.

        Each point's own terms are taken from it, and Newton's method solves what is left. Any point for
        which that is not accurate is refitted in full; or, among many samples, gets NaN.
        """
        points = problem.points
        n, many = len(points), points.x.ndim > 1
        if n < FEW and many:
            for row in range(n):
                lines = self.fit(problem.among(np.delete(np.arange(n), row)))
                yield Line(line.x, lines.y_at(line.x)[None], lines.slope[None])
            return
        if not many and (n < FEW or not np.isfinite(line.slope)):
            yield from super().leave_one_out(problem, line)
            return
        equations, refits = _Equations(self, problem, line), 0
        for rows in blocks(n):
            problem.progress(rows.start / n)
            moves, solved = equations.without(points.take(rows).sharing_units(points))
            lines = equations.moved(np.where(solved, moves, np.nan))
            unsolved = [] if many else np.flatnonzero(~solved).tolist()
            refits += len(unsolved)
            check_refits(refits, n)
            for row in unsolved:
                problem.progress(rows.start / n)
                exact = self.refit(problem, np.delete(np.arange(n), rows.start + row))
                lines.y[row], lines.slope[row] = exact.y_at(line.x), exact.slope
            yield lines


def _times(matrices: Floats, vectors: Floats) -> Floats:
    """The axes are row, column and any samples; and row, any points and any samples."""
    return np.asarray(matrices[:, :1] * vectors[0] + matrices[:, 1:] * vectors[1])


def _samples_first(values: Floats, axes: int) -> Floats:
    """With any axis beyond so many moved to the front, for products of matrices."""
    return np.moveaxis(values, -1, 0) if values.ndim > axes else values


def _samples_last(values: Value, axes: int) -> Value:
    return np.moveaxis(values, 0, -1) if values.ndim > axes else values


class _Equations:
    """The two sums, as functions of a move in the line's height and slope, in standardised units.

    Any samples run along the last axis.
    """

    def __init__(self, estimator: Reweighted, problem: Problem, line: Line) -> None:
        self.adjust, self.problem, self.line = estimator.adjust, problem, line
        self.ux, self.uy = problem.points.units
        samples, step = np.shape(line.slope), 1e-6
        for_all = np.ones(samples)
        totals = self.totals(np.multiply.outer(step * np.array([[1.0, 0, -1, 0], [0, 1, 0, -1]]), for_all))
        jacobian = (totals[:, :2] - totals[:, 2:]) / (2 * step)
        # An exact point can make one equation 1e14 times the size of the other.
        self.stiffness = np.abs([jacobian[0, 0], jacobian[1, 1]])
        scales = np.multiply.outer([not problem.points.through_origin, True], for_all) / np.sqrt(
            self.stiffness
        )
        balance = scales[:, None] * scales
        balanced = _samples_first(np.nan_to_num(jacobian * balance), 2)
        self.inverse = _samples_last(np.linalg.pinv(balanced), 2) * balance
        first_moves = _times(self.inverse, self.terms(problem.points, np.zeros(2)))
        self.reach = 1.5 * np.abs(first_moves).max(axis=1, keepdims=True) + 1e-9
        self.coefficients = np.zeros((*samples, 2, DEGREE + 1, DEGREE + 1))
        if self.reach.max() < LINEAR:
            self.coefficients[..., 0, 1, 0] = self.coefficients[..., 1, 0, 1] = 1
            return
        for _ in range(2 if samples else 12):
            values = _times(self.inverse, self.totals(np.multiply.outer(GRID, for_all) * self.reach))
            values = _samples_first(values / self.reach, 2).reshape(self.coefficients.shape)
            self.coefficients = TO_COEFFICIENTS @ values @ TO_COEFFICIENTS.T
            last = np.abs([self.coefficients[..., -1, :], self.coefficients[..., -1]]).max(axis=(0, -1))
            is_smooth = np.all(1e-8 + 1e-14 / self.reach[:, 0] > last.T, axis=0)
            if is_smooth.mean() > 0.9:
                break
            self.reach /= np.where(is_smooth, 1, 3)
        self.coefficients[~is_smooth] = np.nan

    def moved(self, moves: Floats) -> Line:
        line = self.line
        return Line(line.x, line.y + moves[0] * self.uy, line.slope + moves[1] * self.uy / self.ux)

    def terms(self, points: Points, moves: Floats) -> Floats:
        line = self.moved(moves)
        weights, adjusted_x = self.adjust(points, line, self.uy)
        pull = weights * line.residuals(points.x, points.y) / self.uy
        return np.array([pull, pull * (adjusted_x - line.x) / self.ux])

    def totals(self, moves: Floats) -> Floats:
        points = self.problem.points
        total = np.zeros_like(moves)
        for rows in blocks(len(points)):
            some = points.take(rows).sharing_units(points)
            for each in blocks(moves.shape[1], max(1, 2 * BLOCK // some.x.size)):
                self.problem.progress(0.0)
                total[:, each] += self.terms(some, moves[:, each, None]).sum(axis=2)
        return total

    def without(self, points: Points) -> tuple[Floats, Value]:
        """The move that follows from leaving out each of these points, and whether it can be trusted."""
        moves = np.zeros((2, *points.x.shape))
        by_powers = (CHEBYSHEV_TO_POWERS @ self.coefficients @ CHEBYSHEV_TO_POWERS.T).mT
        powers = np.ones((DEGREE + 1, *_samples_first(moves, 2).shape))
        for _ in range(25):
            powers[1] = _samples_first((moves / self.reach).clip(-1, 1), 2)
            for degree in range(2, DEGREE + 1):
                np.multiply(powers[degree - 1], powers[1], out=powers[degree])
            of_height, of_slope = (np.moveaxis(powers[..., each, :], 0, -2) for each in (0, 1))
            total = np.einsum("...kjn,...jn->...kn", by_powers @ of_height[..., None, :, :], of_slope)
            step = _times(self.inverse, self.terms(points, moves)) - _samples_last(total, 2) * self.reach
            moves += step
            solved = (np.abs(step) < 1e-9 * self.reach + 1e-15).all(axis=0)
            if (solved | np.isnan(step[1])).all():
                break
        weights, x = self.adjust(points, self.line, self.uy)
        leverage = weights * (1 / self.stiffness[0] + ((x - self.line.x) / self.ux) ** 2 / self.stiffness[1])
        # Without a point that holds most of a sum, Newton's steps are tiny although the move is not.
        return moves, solved & (leverage < 0.9) & np.all(np.abs(moves) <= self.reach, axis=0)
