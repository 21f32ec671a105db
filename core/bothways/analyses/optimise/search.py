"""The search for the least sum of squares, with a record of every step."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bothways.analyses.optimise.sum_of_squares import SumOfSquares
from bothways.arrays import Floats
from bothways.fitting.line import Line
from bothways.progress import Progress


@dataclass(frozen=True)
class Plan:
    """Where a search starts, the ranges that it keeps to, and when it stops."""

    start_slope: float | None
    start_intercept: float | None
    slopes: tuple[float, float]
    intercepts: tuple[float, float]
    simplex: bool
    max_steps: int
    tolerance: float


class Search:
    """Works on the standardised line, so that the steps do not depend on where the data lie."""

    def __init__(self, squares: SumOfSquares, plan: Plan, progress: Progress) -> None:
        self.squares, self.plan, self.progress = squares, plan, progress
        self.path = [squares.parameters(self._start())]

    def _start(self) -> Line:
        """By default, level through the centroid, or as near to that as the bounds allow."""
        plan, points = self.plan, self.squares.points
        slope, intercept = float(np.clip(plan.start_slope or 0.0, *plan.slopes)), plan.start_intercept
        line = Line(points.moments.x, points.moments.y, slope)
        if points.through_origin or (intercept is None and self._slack(line).min() >= 0):
            return line
        return Line(0.0, np.clip(line.intercept if intercept is None else intercept, *plan.intercepts), slope)

    def _slack(self, line: Line) -> Floats:
        """How far the intercept lies inside each bound, in the units of the search."""
        (ux, uy), (low, high) = self.squares.points.units, self.plan.intercepts
        unit = uy * math.hypot(1, self.squares.points.moments.x / ux)
        return np.array([(line.intercept - low) / unit, (high - line.intercept) / unit]).clip(-1e30, 1e30)

    def _room(self, parameters: Floats) -> float:
        """How far this line lies inside the nearest bound."""
        low, high = self.squares.bounds(*self.plan.slopes)[0]
        return float(
            min(self._slack(self.squares.line(parameters)).min(), parameters[0] - low, high - parameters[0])
        )

    def outcome(self) -> str:
        """However loose the tolerance, a search that a limit has cut short has not converged."""
        squares, last = self.squares, self.path[-1]
        missed_by, near = squares.distance_to_best(last), max(10 * self.plan.tolerance, 1e-6)
        if len(self.path) > self.plan.max_steps and missed_by > min(self.plan.tolerance, 1e-6):
            return "step limit"
        if self._room(squares.parameters(squares.best)) < -1e-12:
            return "bound" if self._room(last) < near else "stalled"
        if missed_by > 1e-6 and self._room(last) < 1e-6:
            return "bound"
        return "converged" if missed_by <= near else "stalled"

    def run(self) -> None:
        """A fresh start sheds the poor curvature estimate, or the collapsed simplex, of a long descent."""
        for _ in range(20):
            before, left = self.path[-1], self.plan.max_steps + 1 - len(self.path)
            if left > 0:
                self._descend(left)
            if np.abs(self.path[-1] - before).max() <= self.plan.tolerance:
                return

    def _descend(self, steps: int) -> None:
        from scipy.optimize import minimize

        squares, tolerance, start = self.squares, self.plan.tolerance, self.path[-1]
        bounds, bounded = squares.bounds(*self.plan.slopes), np.isfinite(self.plan.intercepts).any()
        limit = len(self.path) + steps

        def record(parameters: Floats) -> None:
            if len(self.path) < limit and np.isfinite(parameters).all():
                self.path.append(np.array(parameters))

        def objective(parameters: Floats) -> float:
            self.progress(len(self.path) / (len(self.path) + 20))
            return squares.objective(parameters)

        def inside(parameters: Floats) -> Floats:
            return self._slack(squares.line(parameters))

        def walled(parameters: Floats) -> float:
            return objective(parameters) if inside(parameters).min() >= -1e-12 else 1e300

        choices: dict[str, Any] = {"fun": objective, "jac": "3-point", "method": "L-BFGS-B"}
        options: dict[str, Any] = {"gtol": tolerance, "ftol": 0.0, "maxls": 60, "maxiter": steps}
        if self.plan.simplex:
            choices = {"fun": walled, "method": "Nelder-Mead"}
            # From far away, a small simplex would grow sideways as fast as it grew towards the points.
            turn, offset = np.abs(start)
            sides = 0.2 * np.maximum([0.0 if squares.by_angle else turn, offset], 1)
            options = {
                "xatol": tolerance,
                "fatol": math.inf,
                "maxiter": steps + 1,
                "initial_simplex": start + np.vstack([[0, 0], np.diag(sides)]),
            }
        elif bounded:
            choices |= {"method": "SLSQP", "constraints": {"type": "ineq", "fun": inside}}
            options = {"ftol": tolerance**2, "maxiter": steps}
        minimize(x0=start, bounds=bounds, callback=record, options=options, **choices)
