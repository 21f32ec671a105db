"""The differences between two methods, and their limits of agreement."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree.options import DIFFERENCES
from bothways.arrays import Floats, Mask, Value
from bothways.fitting.distributions import critical_value
from bothways.inference.diagnostics import FEWEST, trend
from bothways.inference.intervals.choice import INTERVAL, LEVEL
from bothways.inference.intervals.dependence import MIN_SERIES, inflation_in_time, matters, serial_correlation
from bothways.options import Settings
from bothways.points.declared_errors import X
from bothways.points.measured import Error
from bothways.points.moments import measure
from bothways.points.points import Points

COVERS_95_PERCENT = 1.96
MAX_FOR_NONCENTRAL_T = 5000
"""Beyond this many samples, MOVER gives the same limits."""

Interval = tuple[float, float]
Component = tuple[float, float]
"""An SD that adds in quadrature to that of the differences, and its degrees of freedom."""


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
    median: float
    median_ci: Interval | None
    subjects: int | None
    interval: str
    """How the limits got their intervals: `noncentral-t`, `mover`, `time-series` or `analytic`."""


def independent_count(points: Points) -> int:
    return len(points) if points.clusters is None else int(points.clusters.max()) + 1


@np.errstate(all="ignore")
def differences(points: Points, settings: Settings) -> tuple[Floats, Floats, Value]:
    """Each pair's mean, its difference y − x, and the factor that was applied to the difference.

    A pair whose mean is 0 has NaN for its difference in percent.
    """
    means = (points.x + points.y) / 2
    factor = 1.0 if settings[DIFFERENCES] == "units" else 100 / np.where(means == 0, np.nan, means)
    return means, (points.y - points.x) * factor, factor


def lacks_percent(points: Points, settings: Settings) -> Mask:
    return np.asarray((points.x == -points.y) & (settings[DIFFERENCES] == "percent"))


def _with_differences(points: Points, settings: Settings) -> Points:
    if settings[DIFFERENCES] == "units":
        return points
    return points.take(~lacks_percent(points, settings))


def root_mean_square(values: Floats) -> float:
    return float(Error(np.abs(values)).rms)


def rmse(points: Points) -> float | None:
    """√(mean (y − x)²)."""
    return root_mean_square(points.y - points.x) if len(points) else None


def bland_altman(points: Points, settings: Settings) -> BlandAltman | None:
    """The mean difference ± 1.96 s, for one measurement of one subject by each method.

    s² is the variance of the subjects' mean differences, plus what averaging took from it: (1 − 1/m) of the
    variance between m rows of a subject, and of that between m replicates (Bland and Altman 1999; Zou 2013).
    """
    points = _with_differences(points, settings)
    rows, n = len(points), independent_count(points)
    if n < 2:
        return None
    _, d, factor = differences(points, settings)
    components = [
        (math.sqrt(error.readings - 1) * root_mean_square(error.own * factor), rows * (error.readings - 1.0))
        for error in (points.x_error, points.y_error)
        if error.readings > 1
    ]
    if (subject := points.clusters) is not None:
        sizes = np.bincount(subject)
        means = np.bincount(subject, d) / sizes
        within = root_mean_square(d - means[subject]) * math.sqrt(rows / (rows - n))
        components.append((within * math.sqrt(1 - np.mean(1 / sizes)), rows - n))
        d = means
    m = measure(d, d)
    bias, between, level = float(m.x), float(m.sx) / math.sqrt(n - 1), settings[LEVEL]
    components.append((between, n - 1))
    sd = math.hypot(*(each for each, _ in components))
    bias_reach = critical_value(level, n - 1) * between / math.sqrt(n)
    independent = n
    if (series := in_time_order(d, points, settings)) is not None:
        inflation, df = inflation_in_time(series)
        bias_reach = critical_value(level, df) * between * math.sqrt(inflation / n)
        fewer = inflation_in_time(((series - bias) / between) ** 2)[0]
        components[-1] = between, max(n / fewer - inflation, 3.0)
        way, (inward, outward) = "time-series", _mover(sd, components, bias_reach, level)
        independent = int(n / inflation * (critical_value(level) / critical_value(level, df)) ** 2)
    elif settings[INTERVAL] == "analytic":
        way, (inward, outward) = "analytic", _symmetric(sd, n, level)
    elif len(components) == 1 and n <= MAX_FOR_NONCENTRAL_T:
        way, (inward, outward) = "noncentral-t", _noncentral_t(sd, n, level)
    else:
        of_bias = critical_value(level) * between / math.sqrt(n)
        way, (inward, outward) = "mover", _mover(sd, components, of_bias, level)
    lower, upper = bias - COVERS_95_PERCENT * sd, bias + COVERS_95_PERCENT * sd
    return BlandAltman(
        rows,
        bias,
        (bias - bias_reach, bias + bias_reach),
        sd,
        lower,
        (lower - outward, lower + inward),
        upper,
        (upper - inward, upper + outward),
        *_median(d, independent, level),
        None if points.clusters is None else n,
        way,
    )


def in_time_order(values: Floats, points: Points, settings: Settings) -> Floats | None:
    """One value for each point, if they are to be taken as a time series: as asked, or as they show."""
    if points.clusters is not None or len(points) < MIN_SERIES or not np.ptp(values) > 0:
        return None
    series, asked = values[points.time_order], settings[INTERVAL]
    if asked == "default" and points.times is not None:
        return series if matters(serial_correlation(series / np.abs(series).max()), len(series)) else None
    return series if asked in ("time-series", "block-bootstrap") else None


def _median(d: Floats, n: int, level: float) -> tuple[float, Interval | None]:
    """With the sign test's limits, as for n independent differences. They are two of the ordered ones."""
    from scipy.special import bdtrik

    ordered, median = np.sort(d), float(np.median(d))
    if 0.5**n > (1 - level) / 2:
        return median, None
    rank = int(bdtrik((1 - level) / 2, n, 0.5)) * len(d) // n
    return median, (float(ordered[rank]), float(ordered[-1 - rank]))


# Each of the next three gives how far a limit's interval reaches towards the bias, and away from it.


def _symmetric(sd: float, n: int, level: float) -> Interval:
    """t·s·√(1/n + 1.96²/2(n − 1)) each way (Bland and Altman 1999)."""
    reach = critical_value(level, n - 1) * sd * math.sqrt(1 / n + COVERS_95_PERCENT**2 / (2 * (n - 1)))
    return reach, reach


def _noncentral_t(sd: float, n: int, level: float) -> Interval:
    """√n (μ + 1.96σ − d̄)/s has a t distribution on n − 1, with noncentrality 1.96√n (Carkeet 2015)."""
    from scipy.special import nctdtrit

    tails = np.array([1 - level, 1 + level]) / 2
    near, far = nctdtrit(n - 1, COVERS_95_PERCENT * math.sqrt(n), tails) / math.sqrt(n)
    return sd * float(COVERS_95_PERCENT - near), sd * float(far - COVERS_95_PERCENT)


def _mover(sd: float, components: list[Component], of_bias: float, level: float) -> Interval:
    """The reach of the bias's limits and each variance's χ² limits, joined in quadrature (Zou 2013)."""
    from scipy.special import chdtri

    if sd == 0:
        return 0.0, 0.0
    sds, dfs = np.array(components).T
    shares = (sds / sd) ** 2
    low = 1 - np.linalg.norm(shares * (1 - dfs / chdtri(dfs, (1 - level) / 2)))
    high = 1 + np.linalg.norm(shares * (dfs / chdtri(dfs, (1 + level) / 2) - 1))
    reach = COVERS_95_PERCENT * sd
    return (
        math.hypot(of_bias, reach * (1 - math.sqrt(low))),
        math.hypot(of_bias, reach * (math.sqrt(high) - 1)),
    )


def _about_their_median(points: Points, settings: Settings) -> tuple[Floats, Floats]:
    """The means and the differences. Those that are equal but for rounding are made equal."""
    means, d, factor = differences(points, settings)
    return means, ((d - np.median(d)) / max(np.abs(means * factor).max(), 1e-300)).round(12)


def drifts(points: Points, settings: Settings) -> int:
    """+1 if the differences rise with the level, −1 if they fall, else 0."""
    points = _with_differences(points, settings)
    return trend(*_about_their_median(points, settings)) if len(points) >= FEWEST else 0


def suits_percent(points: Points, settings: Settings) -> bool:
    """Whether differences in units fan out with the level, and could be given in percent of it."""
    if settings[DIFFERENCES] != "units" or settings[X.log] or len(points) < FEWEST:
        return False
    means, deviations = _about_their_median(points, settings)
    return bool(means.min() >= 0 and trend(means, np.abs(deviations)) > 0)
