"""How often each method's default 95% intervals hold the truth, on data from its own model."""

import math
from dataclasses import dataclass

import numpy as np

import bothways
from bothways.methods.registry import METHODS

INTERCEPT, MIDDLE, SPREAD = 3.0, 50.0, 15.0
SIZES = (10, 20, 100)


@dataclass(frozen=True)
class Model:
    """The sizes of the errors and the scatter are relative: they are scaled together to give the wanted r."""

    slope: float
    x_error: float
    y_error: float
    scatter: float = 0.0
    errors: str = "even"
    """Or `uneven`, each from 0.5 to 1.5 times the usual; or `proportional` to the value."""

    def sizes(self, r):
        """Solves r² = 1/((1 + kp)(1 + kq)) for k."""
        p, q = self.x_error**2, (self.y_error**2 + self.scatter**2) / self.slope**2
        excess = 1 / r**2 - 1
        k = 2 * excess / (p + q + math.sqrt((p + q) ** 2 + 4 * p * q * excess))
        return math.sqrt(k) * SPREAD * np.array([self.x_error, self.y_error, self.scatter])

    def draw(self, rng, n, r):
        """x, y, and the keywords that declare their errors."""
        sx, sy, scatter = self.sizes(r)
        true_x = rng.normal(MIDDLE, SPREAD, n)
        declared = {"x_sd": sx, "y_sd": sy}
        if self.errors == "proportional":
            true_x = MIDDLE + SPREAD * math.sqrt(3) * rng.uniform(-1, 1, n)
            level = math.hypot(MIDDLE, SPREAD)
            declared = {"x_cv": sx / level, "y_cv": sy / (self.slope * level)}
            sx, sy = declared["x_cv"] * true_x, declared["y_cv"] * (INTERCEPT + self.slope * true_x)
        elif self.errors == "uneven":
            sx, sy = np.array([[sx], [sy]]) * rng.uniform(0.5, 1.5, (2, n)) / math.sqrt(13 / 12)
            declared = {"x_sd": sx, "y_sd": sy}
        noise = rng.standard_normal((3, n))
        y = INTERCEPT + self.slope * true_x + sy * noise[1] + scatter * noise[2]
        return true_x + sx * noise[0], y, declared


MODELS = {
    "y-on-x": Model(2, 0, 1),
    "x-on-y": Model(2, 1, 0),
    "bisector": Model(1, 1, 1),  # It estimates the true slope only where that is ±1.
    "orthogonal": Model(2, 1, 1),
    "geometric-mean": Model(2, 1, 2),
    "yfe": Model(2, 1, 2),
    "auto-axis": Model(0.2, 0, 1),
    "ranged-major-axis": Model(2, 1, 2),
    "deming": Model(1.1, 1, 2),
    "weighted-deming": Model(1.1, 1, 1.1, errors="proportional"),
    "weighted-y-on-x": Model(2, 0, 1, errors="uneven"),
    "york": Model(2, 1, 2, errors="uneven"),
    "bces": Model(2, 1, 2, 2, "uneven"),
    "intrinsic-scatter": Model(2, 1, 2, 2, "uneven"),
    "theil-sen": Model(2, 0, 1),
    "passing-bablok": Model(1, 1, 1),
    "passing-bablok-equivariant": Model(2, 1, 2),
}
assert MODELS.keys() == METHODS.keys()


def coverage(method, n, r, runs, rounded=False, interval=None):
    """The shares of slope, intercept and mid-range intervals that hold the truth, and of runs with none."""
    model, rng, held = MODELS[method], np.random.default_rng(n), []
    truths = model.slope, INTERCEPT, INTERCEPT + model.slope * MIDDLE
    for run in range(runs):
        x, y, declared = model.draw(rng, n, r)
        if rounded:
            # To a third of the SD of the true values.
            step = SPREAD / 3
            x, y = (np.round(each / size) * size for each, size in ((x, step), (y, step * model.slope)))
        try:
            options = declared if METHODS[method].needs else {}
            fit = bothways.fit(x, y, method=method, interval=interval, seed=run, **options).fits[0]
        except bothways.BothwaysError:
            continue
        if fit.slope_ci and fit.intercept_ci and (band := fit.band()):
            limits = fit.slope_ci, fit.intercept_ci, band.limits_at(MIDDLE)
            held.append([low <= truth <= high for truth, (low, high) in zip(truths, limits, strict=True)])
    return np.mean(held, axis=0), 1 - len(held) / runs


def table(methods, r, runs, rounded=False, interval=None, sizes=SIZES):
    yield "| method | interval | " + " | ".join(f"n = {n}" for n in sizes) + " |"
    yield "| --- " * (2 + len(sizes)) + "|"
    for method in methods:
        cells = []
        for n in sizes:
            shares, missing = coverage(method, n, r, runs, rounded, interval)
            cell = " / ".join(f"{100 * share:.1f}" for share in shares)
            cells.append(cell + (f" ({missing:.0%} none)" if missing >= 0.005 else ""))
        yield f"| `{method}` | {interval or METHODS[method].intervals[0]} | {' | '.join(cells)} |"
