"""Exact points on a known line, from which noisy samples are drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.points.points import Points

OUTLIER_SIZE = 10
"""How many times the usual noise in Y an outlier adds."""


@dataclass(frozen=True, eq=False)
class Population:
    """Exact points on a known line, and how measurements of them stray."""

    exact: Points
    """With the errors that a measurement adds."""
    slope: float
    """Infinite if the line is vertical; NaN if the points coincide."""
    x_scatter: float = 0.0
    y_scatter: float = 0.0
    distribution: str = "gaussian"
    outliers: float = 0.0
    outlier_residuals: Floats | None = None
    """What an outlier may add to y. By default, normal noise of `OUTLIER_SIZE` times the usual."""
    x_range: tuple[Value, Value] | None = None
    y_range: tuple[Value, Value] | None = None
    """What can be measured. A value beyond either end is given as a limit."""

    @property
    def has_limits(self) -> bool:
        return self.x_range is not None or self.y_range is not None

    def draw(self, rng: np.random.Generator, count: int) -> Points:
        """`count` samples, one in each column."""
        exact, n = self.exact, len(self.exact)
        sx, sy, rho = (_as_column(v) for v in (exact.x_error.sd, exact.y_error.sd, exact.correlation))

        def drawn(source: Callable[[tuple[int, int]], Floats]) -> Floats:
            # NumPy is slow when the axis that is contiguous in memory is short.
            return source((count, n)).T if n > count else source((n, count))

        def noise() -> Floats:
            if self.distribution == "uniform":
                return (2 * drawn(rng.random) - 1) * math.sqrt(3)
            return drawn(rng.standard_normal)

        ex, ey = noise(), noise()
        if np.any(rho):
            ey = rho * ex + np.sqrt(1 - rho**2) * ey
        x, y = exact.x[:, None] + sx * ex, exact.y[:, None] + sy * ey
        uneven: Value = 1.0
        if exact.weights is not None:
            uneven = _as_column((exact.weights * np.mean(1 / exact.weights)) ** -0.5)
        if self.x_scatter:
            x += self.x_scatter * uneven * drawn(rng.standard_normal)
        if self.y_scatter:
            y += self.y_scatter * uneven * drawn(rng.standard_normal)
        if self.outliers and self.outlier_residuals is not None:
            y += (drawn(rng.random) < self.outliers) * rng.choice(self.outlier_residuals, y.shape)
        elif self.outliers:
            usual = np.hypot(sy, self.y_scatter)
            size = OUTLIER_SIZE * usual if np.any(usual) else exact.y.std()
            y += (drawn(rng.random) < self.outliers) * size * drawn(rng.standard_normal)
        (x, x_limits), (y, y_limits) = _within(x, self.x_range), _within(y, self.y_range)
        # Whoever declares a CV can apply it only to the measured values.
        x_error, y_error = replace(exact.x_error, sd=sx).at(x), replace(exact.y_error, sd=sy).at(y)
        return replace(
            exact,
            x=x,
            y=y,
            x_error=x_error,
            y_error=y_error,
            correlation=rho,
            x_limits=x_limits,
            y_limits=y_limits,
        )


def _within(values: Floats, ends: tuple[Value, Value] | None) -> tuple[Floats, Indices | None]:
    if ends is None:
        return values, None
    low, high = map(_as_column, ends)
    sides = np.where(values < low, -1, values > high).astype(np.int8)
    return np.where(sides < 0, low, np.minimum(values, high)), sides


def _as_column(value: Value) -> Value:
    return value[:, None] if np.ndim(value) else value
