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
from bothways.points.moments import blocks
from bothways.points.points import Points

FEW = 40
"""Below this many points, one of them may move the line far, so each is refitted in full."""
LINEAR = 2e-5
"""Over moves this small, as among very many points, the sums are straight."""
DEGREE = 6
NODES = chebyshev.chebpts1(DEGREE + 1)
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
        which that is not accurate is refitted in full.
        """
        points = problem.points
        n = len(points)
        if n < FEW or not np.isfinite(line.slope):
            yield from super().leave_one_out(problem, line)
            return
        equations, refits = _Equations(self, problem, line), 0
        for rows in blocks(n):
            problem.progress(rows.start / n)
            moves, solved = equations.without(points.take(rows))
            lines = equations.moved(moves)
            refits += int(np.count_nonzero(~solved))
            check_refits(refits, n)
            for row in np.flatnonzero(~solved):
                problem.progress(rows.start / n)
                exact = self.refit(problem, np.delete(np.arange(n), rows.start + row))
                lines.y[row], lines.slope[row] = exact.y_at(line.x), exact.slope
            yield lines


class _Equations:
    """The two sums, as functions of a move in the line's height and slope, in standardised units."""

    def __init__(self, estimator: Reweighted, problem: Problem, line: Line) -> None:
        self.adjust, self.problem, self.line = estimator.adjust, problem, line
        self.ux, self.uy = problem.points.units
        step = 1e-6
        totals = self.totals(step * np.array([[1.0, 0, -1, 0], [0, 1, 0, -1]]))
        jacobian = (totals[:, :2] - totals[:, 2:]) / (2 * step)
        free = np.array([not problem.points.through_origin, True])
        # An exact point can make one equation 1e14 times the size of the other.
        self.stiffness = np.abs(np.diag(jacobian))
        balance = np.outer(*[free / np.sqrt(self.stiffness)] * 2)
        self.inverse = np.linalg.pinv(np.nan_to_num(jacobian * balance)) * balance
        first_moves = self.inverse @ self.terms(problem.points, np.zeros(2))
        self.reach = 1.5 * np.abs(first_moves).max(axis=1, keepdims=True) + 1e-9
        if self.reach.max() < LINEAR:
            self.coefficients = np.zeros((2, DEGREE + 1, DEGREE + 1))
            self.coefficients[0, 1, 0] = self.coefficients[1, 0, 1] = 1
            return
        for _ in range(12):
            grid = np.array(np.meshgrid(NODES, NODES, indexing="ij")).reshape(2, -1) * self.reach
            values = (self.inverse @ self.totals(grid) / self.reach).reshape(2, DEGREE + 1, DEGREE + 1)
            self.coefficients = TO_COEFFICIENTS @ values @ TO_COEFFICIENTS.T
            last = np.abs([self.coefficients[:, -1], self.coefficients[:, :, -1]]).max(axis=(0, 2))
            if np.all(last < 1e-8 + 1e-14 / self.reach[:, 0]):
                return
            self.reach /= 3
        self.coefficients *= np.nan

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
        for rows in blocks(len(points), 32768 // moves.shape[1]):
            self.problem.progress(0.0)
            total += self.terms(points.take(rows), moves[:, :, None]).sum(axis=-1)
        return total

    def without(self, points: Points) -> tuple[Floats, Value]:
        """The move that follows from leaving out each of these points, and whether it can be trusted."""
        moves = np.zeros((2, len(points)))
        by_powers = (CHEBYSHEV_TO_POWERS @ self.coefficients @ CHEBYSHEV_TO_POWERS.T).swapaxes(1, 2)
        powers = np.ones((DEGREE + 1, *moves.shape))
        for _ in range(25):
            powers[1] = (moves / self.reach).clip(-1, 1)
            for degree in range(2, DEGREE + 1):
                np.multiply(powers[degree - 1], powers[1], out=powers[degree])
            total = np.einsum("kjn,jn->kn", by_powers @ powers[:, 0], powers[:, 1]) * self.reach
            step = self.inverse @ self.terms(points, moves) - total
            moves += step
            solved = (np.abs(step) < 1e-9 * self.reach + 1e-15).all(axis=0)
            if solved.all():
                break
        weights, x = self.adjust(points, self.line, self.uy)
        leverage = weights * (1 / self.stiffness[0] + ((x - self.line.x) / self.ux) ** 2 / self.stiffness[1])
        # Without a point that holds most of a sum, Newton's steps are tiny although the move is not.
        return moves, solved & (leverage < 0.9) & np.all(np.abs(moves) <= self.reach, axis=0)
