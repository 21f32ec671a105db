"""How well two methods of measurement agree."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats
from bothways.errors import BothwaysError
from bothways.fitting.distributions import critical_value
from bothways.inference.diagnostics import FEWEST, trend
from bothways.inference.fit import Fit
from bothways.inference.intervals import LEVEL
from bothways.inference.prediction import predict
from bothways.options import Kind, Option, Settings
from bothways.points.declared_errors import X
from bothways.points.moments import measure
from bothways.points.points import Error, Points
from bothways.progress import Progress

LEVELS: Option[tuple[float, ...]] = Option(
    "levels",
    Kind.NUMBER,
    (),
    "Decision levels",
    "Values of X at which the bias matters.",
    many=True,
    unset="none",
)
ALLOWABLE_BIAS: Option[float | None] = Option(
    "allowable_bias",
    Kind.NUMBER,
    None,
    "Allowable bias",
    "The largest acceptable bias, in units. With a percentage as well, the greater applies.",
    low=0,
    unset="not set",
)
ALLOWABLE_PERCENT: Option[float | None] = Option(
    "allowable_percent",
    Kind.NUMBER,
    None,
    "Allowable bias, %",
    "The largest acceptable bias, in percent of the level.",
    low=0,
    unset="not set",
    hundred_percent=100,
)
DIFFERENCES = Option(
    "differences",
    Kind.CHOICE,
    "units",
    "Differences in",
    "How the Bland-Altman differences are expressed.",
    choices={"units": "Units", "percent": "Percent of the mean"},
)
AGREEMENT_OPTIONS = (LEVELS, ALLOWABLE_BIAS, ALLOWABLE_PERCENT, DIFFERENCES)

COVERS_95_PERCENT = 1.96
Interval = tuple[float, float]


@dataclass(frozen=True)
class BlandAltman:
    n: int
    bias: float
    bias_ci: Interval
    sd: float
    lower_limit: float
    lower_limit_ci: Interval
    upper_limit: float
    upper_limit_ci: Interval


@dataclass(frozen=True)
class Cusum:
    n: int
    n_positive: int
    n_negative: int
    max_cusum: float
    critical_value: float
    linear: bool


@dataclass(frozen=True)
class LevelBias:
    level: float
    bias: float
    bias_se: float | None
    bias_ci: Interval | None
    allowable: float | None
    verdict: str | None
    extrapolated: bool
    method: str
    group: str | None


@np.errstate(all="ignore")
def differences(points: Points, settings: Settings) -> tuple[Floats, Floats, Floats | float]:
    """Each pair's mean, its difference y − x, and the factor that was applied to the difference."""
    means = (points.x + points.y) / 2
    if settings[DIFFERENCES] == "units":
        return means, points.y - points.x, 1.0
    if settings[X.log] or np.any(means == 0):
        raise BothwaysError("Differences in percent need linear axes, and no pair whose mean is 0.")
    return means, (points.y - points.x) * (100 / means), 100 / means


def bland_altman(points: Points, settings: Settings) -> BlandAltman | None:
    """For single measurements: means of m replicates get back (1 − 1/m) of the within-sample variance."""
    n = len(points)
    if n < 2:
        return None
    _, d, factor = differences(points, settings)
    m = measure(d, d)
    bias, spread = float(m.x), float(m.sx) / math.sqrt(n - 1)
    restored = (
        math.sqrt(error.readings - 1) * Error(np.abs(error.own * factor)).rms
        for error in (points.x_error, points.y_error)
        if error.readings > 1
    )
    sd, t = math.hypot(spread, *restored), critical_value(settings[LEVEL], n - 1)
    limit_se = sd * math.sqrt(1 / n + COVERS_95_PERCENT**2 / (2 * (n - 1)))

    def about(centre: float, se: float) -> tuple[float, Interval]:
        return centre, (centre - t * se, centre + t * se)

    reach = COVERS_95_PERCENT * sd
    return BlandAltman(
        n,
        *about(bias, spread / math.sqrt(n)),
        sd,
        *about(bias - reach, limit_se),
        *about(bias + reach, limit_se),
    )


def _about_their_median(points: Points, settings: Settings) -> tuple[Floats, Floats]:
    """The means and the differences. Those that are equal but for rounding are made equal."""
    means, d, factor = differences(points, settings)
    return means, ((d - np.median(d)) / max(np.abs(means * factor).max(), 1e-300)).round(12)


def drifts(points: Points, settings: Settings) -> int:
    """+1 if the differences rise with the level, −1 if they fall, else 0."""
    return trend(*_about_their_median(points, settings)) if len(points) >= FEWEST else 0


def suits_percent(points: Points, settings: Settings) -> bool:
    """Whether differences in units fan out with the level, and could be given in percent of it."""
    if settings[DIFFERENCES] != "units" or settings[X.log] or len(points) < FEWEST:
        return False
    means, deviations = _about_their_median(points, settings)
    return bool(means.min() > 0 and trend(means, np.abs(deviations)) > 0)


@np.errstate(all="ignore")
def running_sum(fit: Fit) -> tuple[Floats, int, int]:
    """Points above the line score +√(n₋/n₊), and those below −√(n₊/n₋), in order along the line."""
    x, y, b = fit.points.x, fit.points.y, fit.line.slope
    residuals = fit.line.residuals(x, y)
    rounding = 32 * np.finfo(float).eps * (np.abs(y).max() + abs(b) * np.abs(x).max())
    signs = np.sign(residuals) * (np.abs(residuals) > rounding)
    above, below = int(np.count_nonzero(signs > 0)), int(np.count_nonzero(signs < 0))
    ratio = math.sqrt(below / above) if above and below else 1.0
    scores = np.where(signs > 0, ratio, signs / ratio)
    return np.cumsum(scores[np.argsort(x + b * y, kind="stable")]), above, below


def cusum(fit: Fit) -> Cusum | None:
    """Linearity is rejected at about 5% when the running sum passes 1.36 √(n₋ + 1)."""
    if fit.intercept is None:
        return None
    sums, above, below = running_sum(fit)
    largest, critical = float(np.abs(sums).max()), 1.36 * math.sqrt(below + 1)
    return Cusum(fit.n, above, below, largest, critical, largest <= critical)


def allowable_at(level: float, settings: Settings) -> float | None:
    units, percent = settings[ALLOWABLE_BIAS], settings[ALLOWABLE_PERCENT]
    if units is None and percent is None:
        return None
    return max(units or 0.0, abs(level) * (percent or 0.0) / 100)


def verdict(ci: Interval | None, allowable: float | None) -> str | None:
    if ci is None or allowable is None:
        return None
    if -allowable <= ci[0] and ci[1] <= allowable:
        return "acceptable"
    return "not acceptable" if ci[0] > allowable or ci[1] < -allowable else "inconclusive"


@np.errstate(all="ignore")
def level_biases(fit: Fit, progress: Progress) -> list[LevelBias]:
    """The fitted y less the level, at each decision level."""
    settings = fit.problem.settings
    if fit.intercept is None or not settings[LEVELS]:
        return []
    found, band = predict(fit, "y", np.array(settings[LEVELS]), progress), fit.band()
    biases = []
    for level, y, low, high, outside in zip(
        settings[LEVELS], found.estimate, *found.line_ci, found.extrapolated, strict=True
    ):
        # An interval that ties have shrunk to nothing supports no verdict.
        usable = high > low or (high == low and fit.points.moments.unexplained == 0)
        ci = (float(low - level), float(high - level)) if usable else None
        se = float(band.se_at(level)) if band and usable and not settings[X.log] else None
        allowable = allowable_at(level, settings)
        biases.append(
            LevelBias(
                level,
                float(y - level),
                se,
                ci,
                allowable,
                verdict(ci, allowable),
                bool(outside),
                fit.method,
                fit.group,
            )
        )
    return biases
