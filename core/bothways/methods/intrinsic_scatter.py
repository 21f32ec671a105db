"""Maximum likelihood with known errors and real scatter about the line.

True x is normal (μ, τ²), true y = a + bx plus normal scatter σ, and each point adds its known errors. So each
point is normal about (μ, a + bμ), with covariance [[τ², bτ²], [bτ², b²τ² + σ²]] plus that of its errors.
"""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from bothways.arrays import Floats, Value
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimators import FromPoints
from bothways.fitting.findings import POINT_ERRORS, Statistic
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Direction, Invariance, Method
from bothways.fitting.problem import Problem
from bothways.fitting.proportional import at_fitted_values
from bothways.fitting.roots import root_between
from bothways.fitting.uncertainty import Normal
from bothways.points.moments import blocks
from bothways.points.points import Known, Points

LEAST = 1e-10
"""The variance that stands for zero, so that an exact point has a density."""


@dataclass(frozen=True)
class ScatterLine(Line):
    scatter: float
    parameters: Floats
    points: Points
    """With the errors that were used."""


@dataclass(frozen=True)
class _Peak:
    deviance: float
    parameters: Floats
    converged: bool


class _Likelihood:
    """Over (τ², b, σ²).

    y is sheared by a first slope and scaled by what is left, so all three are of order 1.
    """

    def __init__(self, problem: Problem) -> None:
        self.points, self.progress = problem.points, problem.progress
        x, y, vx, vy, c = self.points.standardised()
        r = self.shear = self.points.moments.r
        vy, c = vy - 2 * r * c + r * r * vx, c - r * vx
        self.unit = math.sqrt(max(np.var(y - r * x), np.mean(vy))) or 1.0
        self.x, self.y = x, (y - r * x) / self.unit
        self.vx, self.vy, self.c = (
            np.broadcast_to(v, x.shape) for v in (vx, vy / self.unit**2, c / self.unit)
        )
        self._room = np.empty((3, len(x)))
        self.least_error = max(float(self.vy.min()), 1e-6)

    def _precision(self, parameters: Floats) -> tuple[Floats, float, Floats]:
        """Each point's inverse covariance as rows xx, xy, yy; the sum of log determinants; the best mean."""
        tau2, b, sigma2 = parameters
        p, log_determinant, sums = self._room, 0.0, np.zeros((3, 3))
        for rows in blocks(len(self.x)):
            self.progress(0.0)
            xx, xy, yy = tau2 + self.vx[rows], b * tau2 + self.c[rows], b * b * tau2 + sigma2 + self.vy[rows]
            determinant = np.maximum(xx * yy - xy * xy, LEAST**2)
            part = p[:, rows] = np.array([yy, -xy, xx]) / determinant
            log_determinant += np.log(determinant).sum()
            sums += part.sum(axis=1), part @ self.x[rows], part @ self.y[rows]
        (sxx, sxy, syy), px, py = sums
        mean = np.array([[syy, -sxy], [-sxy, sxx]]) @ [px[0] + py[1], px[1] + py[2]] / (sxx * syy - sxy * sxy)
        return p, log_determinant, mean

    @staticmethod
    def _jacobian(parameters: Floats) -> Floats:
        """How the covariance's xx, xy and yy change with each parameter."""
        tau2, b, _ = parameters
        return np.array([[1, b, b * b], [0, tau2, 2 * b * tau2], [0, 0, 1]])

    def deviance(self, parameters: Floats) -> tuple[float, Floats]:
        """−2 log likelihood per point, and its gradient."""
        precisions, total, mean = self._precision(parameters)
        by_covariance = np.zeros(3)
        for rows in blocks(len(self.x)):
            p, dx, dy = precisions[:, rows], self.x[rows] - mean[0], self.y[rows] - mean[1]
            u, v = p[0] * dx + p[1] * dy, p[1] * dx + p[2] * dy
            total += u @ dx + v @ dy
            by_covariance += p.sum(axis=1) - [u @ u, u @ v, v @ v]
        return total / len(self.x), self._jacobian(parameters) @ (by_covariance * [1, 2, 1]) / len(self.x)

    def maximise(self, start: Value, hold_scatter: bool = False) -> "_Peak":
        """The nearest peak. Steps in b and σ² are sized by the variance about the line at the start."""
        from scipy.optimize import minimize

        variance = min(start[2] + self.least_error, 1.0)
        size = np.array([1, math.sqrt(variance), variance])

        def scaled(steps: Floats) -> tuple[float, Floats]:
            deviance, gradient = self.deviance(steps * size)
            return deviance, gradient * size

        scatter = (start[2] / variance,) * 2 if hold_scatter else (LEAST / variance, None)
        found = minimize(
            scaled,
            start / size,
            jac=True,
            method="L-BFGS-B",
            bounds=[(1e-6, None), (None, None), scatter],
            options={"ftol": 1e-15, "gtol": 1e-10, "maxiter": 500},
        )
        level = np.abs(found.jac * [found.x[0], 1, found.x[2]]).max() < 1e-5
        return _Peak(float(found.fun), found.x * size, bool(found.success or level))

    def polished(self, parameters: Floats) -> Floats:
        """A search by values leaves half the digits. One Newton step on the gradient gives the rest."""
        variance = min(parameters[2] + self.least_error, 1.0)
        steps = 1e-6 * np.diag([1, math.sqrt(variance), variance])[: 2 + (parameters[2] > 2 * LEAST)]
        gradient = steps @ self.deviance(parameters)[1]
        curvature = np.array([steps @ self.deviance(parameters + step)[1] - gradient for step in steps])
        move = np.linalg.lstsq(np.nan_to_num(curvature), -gradient)[0]
        found: Floats = parameters + move @ steps
        return found if np.abs(move).max() < 100 and found[2] >= LEAST / 2 else parameters

    def other_starts(self, found: "_Peak") -> list[float]:
        """With uneven errors the likelihood can peak at a σ² of the size of any of them, and at 0."""
        ratio = min(self.vy.max(), 1.0) / self.least_error
        ladder = self.least_error * 30.0 ** np.arange(math.log(ratio, 30) if ratio > 30 else 0)
        return [*ladder, *([1.0] if found.parameters[2] <= 2 * LEAST or not found.converged else [])]

    def line(self, parameters: Floats) -> ScatterLine:
        (ux, uy), m = self.points.units, self.points.moments
        x, y = self._precision(parameters)[2]
        slope = (self.shear + parameters[1] * self.unit) * uy / ux
        height = m.y + (self.shear * x + y * self.unit) * uy
        return ScatterLine(m.x + x * ux, height, slope, self.scatter(parameters[2]), parameters, self.points)

    def scatter(self, sigma2: float) -> float:
        return float(math.sqrt(sigma2) * self.unit * self.points.units[1]) if sigma2 > 2 * LEAST else 0.0

    def standard_errors(self, parameters: Floats) -> tuple[float, float]:
        """Of the slope and the height, from the expected information ½ Σ tr(P ∂Σ P ∂Σ)."""
        a, c, d = self._precision(parameters)[0]
        by_covariance = (
            np.array(
                [
                    [a @ a, 2 * a @ c, c @ c],
                    [2 * a @ c, 2 * (a @ d + c @ c), 2 * c @ d],
                    [c @ c, 2 * c @ d, d @ d],
                ]
            )
            / 2
        )
        jacobian = self._jacobian(parameters)
        slope_variance = np.linalg.inv(jacobian @ by_covariance @ jacobian.T)[1, 1]
        across = np.array([-parameters[1], 1])
        height_variance = across @ np.linalg.inv([[a.sum(), c.sum()], [c.sum(), d.sum()]]) @ across
        ux, uy = self.points.units
        return np.sqrt(slope_variance) * self.unit * uy / ux, np.sqrt(height_variance) * self.unit * uy


def fit(problem: Problem) -> Line:
    """A CV is applied to the values on a first line. Further rounds would change nothing that matters."""
    line = _most_likely(problem)
    if not problem.points.has_proportional_errors:
        return line
    return _most_likely(replace(problem, points=at_fitted_values(problem.points, line, line.scatter)))


def _most_likely(problem: Problem) -> ScatterLine:
    if problem.points.moments.sx == 0:
        raise NoAnswerError("X does not vary.")
    likelihood = _Likelihood(problem)
    tau2 = max(1 - float(np.median(likelihood.vx)), 0.1)
    found = likelihood.maximise([tau2, 0.0, 0.5])
    peaks = [likelihood.maximise([*found.parameters[:2], each]) for each in likelihood.other_starts(found)]
    # The same peak, met again, differs only by rounding.
    found = min(
        [found, *peaks], key=lambda peak: peak.deviance + 1e-12 * (peak is not found or not found.converged)
    )
    if found.parameters[0] < 1e-4:
        raise NoAnswerError("The declared errors in X are as large as its whole spread.")
    if not found.converged or not math.isfinite(found.deviance):
        raise NoAnswerError("The search for the greatest likelihood did not converge.")
    return likelihood.line(likelihood.polished(found.parameters))


def analytic(problem: Problem, line: Line, level: float) -> Normal:
    """Variances are multiplied by n/(n − 2), which gives those of Y on X when the errors vanish."""
    assert isinstance(line, ScatterLine)
    df = problem.points.df
    try:
        errors = _Likelihood(replace(problem, points=line.points)).standard_errors(line.parameters)
    except np.linalg.LinAlgError:
        raise NoAnswerError("The likelihood has no curvature from which to take standard errors.") from None
    slope_se, height_se = np.multiply(errors, math.sqrt(len(problem.points) / df))
    return Normal(line, level, "Fisher information", slope_se, height_se, df)


def scatter_limits(problem: Problem, line: Line) -> tuple[float, float] | None:
    """The profile-likelihood interval of σ, which starts at 0 when the data allow no scatter."""
    assert isinstance(line, ScatterLine)
    if problem.level is None or problem.points.df < 1:
        return None
    likelihood, best = _Likelihood(replace(problem, points=line.points)), line.parameters
    least_deviance, z = likelihood.deviance(best)[0], critical_value(problem.level)

    @cache
    def excess(sigma: float) -> float:
        """The root of the likelihood ratio, less z: nearly straight in σ, so quick to solve."""
        deviance = likelihood.maximise([*best[:2], sigma**2], hold_scatter=True).deviance
        return math.sqrt(max(deviance - least_deviance, 0) * len(problem.points)) - z

    sigma, least = math.sqrt(best[2]), math.sqrt(LEAST)
    reach = 4 / len(problem.points) ** 0.5
    near = max(sigma - reach, least)
    floor = near if excess(near) > 0 else least
    try:
        low = root_between(excess, floor, sigma, 1e-7 * reach) if excess(floor) > 0 else 0.0
        while excess(sigma + reach) < 0:
            reach *= 3
        high = root_between(excess, sigma, sigma + reach, 1e-7 * reach)
    except ValueError:
        return None
    return likelihood.scatter(low**2), likelihood.scatter(high**2)


def scatter(problem: Problem, line: Line) -> float:
    assert isinstance(line, ScatterLine)
    return line.scatter


def reading_sds(problem: Problem, line: Line, x: Value) -> tuple[Value, Value]:
    """A new Y has its error as well as the real scatter. The likelihood's variances lack n/(n − 2)."""
    points = problem.points
    unbiased = len(points) / points.df
    x_sd, y_sd = (
        error.sd_near(values) * math.sqrt(unbiased + error.readings - 1)
        for error, values in ((points.x_error, x), (points.y_error, line.y_at(x)))
    )
    return x_sd, np.hypot(scatter(problem, line) * math.sqrt(unbiased), y_sd)


def direction(problem: Problem, line: Line) -> Direction:
    assert isinstance(line, ScatterLine)
    points = line.points
    sy = np.hypot(points.y_error.sd, scatter(problem, line))
    return points.x_error.sd, sy, np.nan_to_num(points.correlation * points.y_error.sd / sy)


METHOD = Method(
    id="intrinsic-scatter",
    name="Intrinsic scatter",
    definition="is the most likely one given each point's errors and a real, normal scatter in Y",
    assumes=(
        "Every point's errors are known, the true X values are roughly normal, and real scatter lies in Y."
    ),
    use_when="The points scatter more than their error bars explain, and you want the size of that scatter.",
    reference="Kelly BC (2007). Some aspects of measurement error in linear regression of astronomical "
    "data. Astrophysical Journal 665, 1489–1506.",
    estimator=FromPoints(fit),
    direction=direction,
    analytic=analytic,
    intervals=("analytic", "jackknife", *RESAMPLED),
    needs=Known.BOTH,
    uses=replace(POINT_ERRORS, cv_of_fitted=True),
    invariance=Invariance.SHIFT | Invariance.UNITS,
    through_origin=False,
    one_sided=True,
    reading_sds=reading_sds,
    statistics=lambda problem, line: [
        Statistic("scatter", scatter(problem, line), "Scatter", scatter_limits(problem, line), in_legend=True)
    ],
)
