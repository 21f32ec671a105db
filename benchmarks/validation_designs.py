"""Generated data with a known true line. Nothing here uses Bothways."""

from dataclasses import dataclass
from functools import cache

import numpy as np

TRUE_X = {
    "normal": lambda rng, n: np.abs(rng.normal(50, 12, n)),
    "skewed": lambda rng, n: rng.lognormal(np.log(30), 0.6, n),
    "two decades": lambda rng, n: 2 * 100 ** rng.random(n),
    "2 to 500": lambda rng, n: 2 * 250 ** rng.random(n),
    "4 to 8": lambda rng, n: rng.uniform(4, 8, n),
    "potassium": lambda rng, n: rng.normal(4.3, 0.5, n),
    "SD 4": lambda rng, n: rng.normal(50, 4, n),
    "standards": lambda rng, n: np.resize([1.0, 2, 5, 10, 20, 50, 100, 200], n),
}


@dataclass(frozen=True)
class Design:
    """An error's SD is hypot(`sd`, `cv` × true x), times `x_share` in X and `y_share` × slope in Y."""

    true_x: str
    slope: float
    sd: float = 0.0
    cv: float = 0.0
    x_share: float = 1.0
    y_share: float = 1.0
    scatter: float = 0.0
    """The SD of real scatter in Y, over the slope."""
    steps: tuple[float, float] | None = None
    """To which X and Y are rounded."""
    readings: int = 1
    """Of each value, in columns of their own."""
    rows_each: int = 1
    """Rows for each of the n subjects. They share half of their errors' variance."""
    autocorrelation: float = 0.0
    """Of X, and of the errors, from day to day."""
    declared: bool = False
    """Whether the analysis is told the errors. They then include the rounding, as measured errors do."""

    @property
    def intercept(self):
        """A CV is a share of Y, so Y has to start from 0."""
        return 0.0 if self.cv or self.steps else 3 * self.slope

    def height(self, x):
        return self.intercept + self.slope * x

    @cache  # noqa: B019
    def quantile(self, share):
        return float(np.quantile(TRUE_X[self.true_x](np.random.default_rng(0), 4000), share))

    def sds(self, true_x):
        size = np.hypot(self.sd, self.cv * true_x)
        return self.x_share * size, self.y_share * abs(self.slope) * size

    def draw(self, rng, n):
        """The keywords for an analysis of one sample."""
        true_x, subjects = TRUE_X[self.true_x](rng, n), np.arange(n).repeat(self.rows_each)
        noise = rng.standard_normal((3, self.readings, len(subjects)))
        if self.rows_each > 1:
            true_x = true_x[subjects] * (1 + 0.03 * rng.standard_normal(len(subjects)))
            noise = (noise + rng.standard_normal((3, 1, n))[..., subjects]) / np.sqrt(2)
        if self.autocorrelation:
            noise = _autoregressive(noise, self.autocorrelation)
            true_x = 50 + 12 * _autoregressive(rng.standard_normal(n), self.autocorrelation)
        if self.steps and not self.x_share:
            true_x = _rounded(true_x, self.steps[0])
        sx, sy = self.sds(true_x)
        x = true_x + sx * noise[0]
        y = self.height(true_x) + sy * noise[1] + self.scatter * self.slope * noise[2, 0]
        if self.steps:
            if not self.y_share:
                y = _rounded(y, self.steps[1])
                x = (y - self.intercept) / self.slope + sx * noise[0]
            x, y = _rounded(x, self.steps[0]), _rounded(y, self.steps[1])
            sx, sy = (
                np.hypot(s, step / 12**0.5) * (s > 0) for s, step in zip((sx, sy), self.steps, strict=True)
            )

        data, options = {}, {"x": "x", "y": "y"}
        for name, values, sd, cv in (("x", x, sx, sx / true_x), ("y", y, sy, sy / self.height(true_x))):
            data[name] = values[0]
            if self.readings > 1 and sd.any():
                repeats = {f"{name}{index + 2}": each for index, each in enumerate(values[1:])}
                data, options[f"{name}_replicates"] = data | repeats, list(repeats)
            elif self.declared and self.cv and self.sd:
                data[f"s{name}"], options[f"{name}_sd_column"] = sd, f"s{name}"
            elif self.declared:
                options |= {f"{name}_cv": float(cv[0])} if self.cv else {f"{name}_sd": float(sd[0])}
        if self.rows_each > 1:
            data["subject"], options["subject"] = subjects, "subject"
        if self.autocorrelation:
            data["date"] = np.datetime64("2024-01-01") + np.arange(n, dtype="m8[D]")
        return options | {"data": data}


@dataclass(frozen=True)
class Spoiled(Design):
    """With values that are only limits, or outliers."""

    below: tuple[float, float] = (0.0, 0.0)
    """The shares of X and of Y that are expected to lie below a detection limit."""
    outliers: float = 0.0
    """The share of the points whose Y is moved by 4 to 12 SDs of the residuals."""
    upwards: bool = False
    """Whether they are all moved the same way."""

    @cache  # noqa: B019
    def detection_limits(self):
        data = Design.draw(self, np.random.default_rng(0), 4000)["data"]
        return [np.quantile(data[name], share) for name, share in zip("xy", self.below, strict=True)]

    def draw(self, rng, n):
        keywords = super().draw(rng, n)
        data, count = keywords["data"], round(self.outliers * n)
        sx, sy = self.sds(self.quantile(0.5))
        size = np.linalg.norm([self.slope * sx, sy, self.slope * self.scatter])
        signs = 1 if self.upwards else rng.choice([-1, 1], count)
        data["y"][rng.choice(n, count, replace=False)] += signs * size * rng.uniform(4, 12, count)
        for name, share, limit in zip("xy", self.below, self.detection_limits(), strict=True):
            if share:
                data[f"{name} flag"], keywords[f"{name}_limit_column"] = (
                    1 * (data[name] < limit),
                    f"{name} flag",
                )
                data[name] = np.maximum(data[name], limit)
        return keywords


def _rounded(values, step):
    return np.round(np.round(values / step) * step, 10)


def _autoregressive(noise, rho):
    series = noise.copy()
    for day in range(1, noise.shape[-1]):
        series[..., day] = rho * series[..., day - 1] + np.sqrt(1 - rho**2) * noise[..., day]
    return series


ORDINARY = {
    "normal, SD": Design("normal", 2.07, sd=4),
    "normal, CV": Design("normal", 18, cv=0.08),
    "normal, both": Design("normal", 0.06, sd=2, cv=0.05),
    "skewed, SD": Design("skewed", 0.06, sd=3),
    "skewed, CV": Design("skewed", 2.07, cv=0.08),
    "skewed, both": Design("skewed", 18, sd=1.5, cv=0.05),
    "two decades, SD": Design("two decades", 18, sd=1),
    "two decades, CV": Design("two decades", 0.06, cv=0.08),
    "two decades, both": Design("two decades", 2.07, sd=0.4, cv=0.05),
    "rounded": Design("potassium", 1.04, sd=0.08, steps=(0.1, 0.1)),
    "duplicates": Design("normal", 2.07, sd=4, readings=2),
    "subjects": Design("normal", 2.07, sd=4, rows_each=3),
}
"""What every method is tried on, as far as its assumptions allow."""
