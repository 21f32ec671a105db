"""Lines made from estimated moments. Their intervals follow from the uncertainty of the estimate."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimators import FromPoints
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Skewed, ordered
from bothways.points.estimated.estimate import Estimate
from bothways.points.moments import Moments


@dataclass(frozen=True)
class EstimatedLine(Line):
    estimate: Estimate
    rule: Callable[[Moments, Problem], Value]
    """From moments to the slope."""

    @classmethod
    def of(
        cls, estimate: Estimate, rule: Callable[[Moments, Problem], Value], problem: Problem
    ) -> "EstimatedLine":
        line = cls(np.nan, np.nan, np.nan, estimate, rule).at(estimate.theta, problem)
        return cls(line.x, line.y, line.slope, estimate, rule)

    def at(self, theta: Floats, problem: Problem) -> Line:
        """The lines that other parameters (columns) would give."""
        m = self.estimate.points.with_error_shares(self.estimate.moments(theta))
        slope = self.rule(m, problem)
        return Line(m.x, m.y, np.where(slope == -np.inf, np.inf, slope + 0.0)[()])


@dataclass(frozen=True)
class FromEstimate(FromPoints):
    """`fit` gives an `EstimatedLine`. With limits or outliers, points are left out by their influence."""

    def leave_one_out(self, problem: Problem, line: Line) -> Iterator[Line]:
        if problem.points.is_plain:
            return super().leave_one_out(problem, line)
        assert isinstance(line, EstimatedLine)
        return iter([_without(line, problem, line.estimate.influence)])

    def leave_sets_out(self, problem: Problem, sets: Indices) -> Line:
        if problem.points.is_plain:
            return super().leave_sets_out(problem, sets)
        line = self.fit(problem)
        assert isinstance(line, EstimatedLine)
        return _without(
            line, problem, np.array([np.bincount(sets, each) for each in line.estimate.influence])
        )


def _without(line: EstimatedLine, problem: Problem, influence: Floats) -> Line:
    count = influence.shape[1]
    return line.at(line.estimate.theta[:, None] - influence * (count / max(count - 2, 1)), problem)


@dataclass(frozen=True)
class SmallSample(Skewed):
    """The likelihood's standard errors lack the factor √(n/(n − 2)), so the limits have it."""

    factor: float = 1.0

    @property
    def critical(self) -> Value:
        return self.factor * critical_value(self.level, self.df)

    @property
    def critical_for_points(self) -> Value:
        return critical_value(self.level, self.df)


def linearised(problem: Problem, line: EstimatedLine) -> tuple[Value, Value, Value, Floats]:
    """The SEs of the slope and the height, their correlation, and the move in θ that adds one SE of slope."""
    theta, covariance, (ux, uy) = line.estimate.theta, line.estimate.covariance, problem.points.units
    sds = np.sqrt(np.einsum("ii...->i...", covariance))
    if theta.ndim == 1 and not np.isfinite(sds).all():
        raise NoAnswerError("These points are too few or too alike for this kind of interval.")
    steps = np.maximum(1e-3 * sds, 1e-9)
    moves = np.einsum("ij,j...->ij...", np.eye(len(theta)), steps)
    up, down = (line.at(theta[:, None] + side * moves, problem) for side in (1, -1))
    gradients = np.array([(up.slope - down.slope) * (ux / uy), (up.y_at(line.x) - down.y_at(line.x)) / uy])
    gradients /= 2 * steps
    leans = np.einsum("ij...,kj...->ki...", covariance, gradients)
    found = np.einsum("ki...,li...->kl...", gradients, leans)
    slope_se, height_se = np.sqrt(np.maximum([found[0, 0], found[1, 1]], 0))
    correlation = np.nan_to_num(found[0, 1] / (slope_se * height_se))
    height_se = height_se * uy * (not problem.points.through_origin)
    return slope_se * (uy / ux), height_se, correlation, np.nan_to_num(leans[0] / slope_se)


def delta_method(problem: Problem, line: Line, level: float) -> SmallSample:
    """The slope's limits are those of the parameters that move it most, so they are skewed where it is."""
    assert isinstance(line, EstimatedLine)
    estimate, points = line.estimate, problem.points
    slope_se, height_se, correlation, move = linearised(problem, line)
    counted = int(np.count_nonzero(points.measured & ~estimate.outliers))
    df = max(counted - len(points) + points.df, 1)
    factor = 1.0 if estimate.is_corrected else math.sqrt(max(counted / df, 1))
    reach = factor * critical_value(level, df) * move
    slopes = line.at(estimate.theta[:, None] + np.outer(reach, np.linspace(-1, 1, 41)), problem).slope
    # Where the slope passes through the vertical, or flips its sign, it takes a great step back.
    steady = np.isfinite(slopes).all() and -np.diff(slopes).min() <= np.ptp(slopes) / 10
    limits = ordered(slopes.min(), slopes.max(), steady)
    centre = Line(line.x, line.y, line.slope)
    return SmallSample(centre, level, estimate.basis, slope_se, height_se, df, correlation, limits, factor)
