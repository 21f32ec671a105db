"""Outliers among the differences, by Rosner's generalised extreme Studentised deviate (ESD)."""

import math

import numpy as np

from bothways.analyses.agree.differences import differences
from bothways.analyses.agree.options import DIFFERENCES
from bothways.analyses.agree.scatter import TIED, Scatter
from bothways.arrays import Floats, Indices
from bothways.options import Settings
from bothways.points.points import Points

ALPHA = 0.05
MAX_SHARE = 0.05
MIN_SAMPLES = 5


def most_outliers(n: int) -> int:
    return max(1, int(MAX_SHARE * n)) if n >= MIN_SAMPLES else 0


def generalised_esd(values: Floats, least_sd: float = 0.0) -> Indices:
    """Remove the value farthest from the mean, again and again, until the last that is beyond its limit.

    With m values left, R = max|v − mean|/s, and its limit is (m − 1)t/√(m(m − 2 + t²)), where t on m − 2
    leaves α/2m in its tail (Rosner 1983). s is never taken as less than `least_sd`.
    """
    from scipy.special import stdtrit

    n, most = len(values), most_outliers(len(values))
    if not most:
        return np.empty(0, int)
    order = np.argsort(values, kind="stable")
    v = values[order] - values[order[n // 2]]
    unit = max(float(np.abs(v).max()), 1e-300)
    v /= unit
    # Summed outward from the middle, so that removing a huge value leaves no rounding error behind.
    low, high = v[: n // 2][::-1], v[n // 2 :]
    low_sum, high_sum, low_squares, high_squares = (
        np.cumsum(terms)[::-1][: most + 1].tolist() for terms in (low, high, low**2, high**2)
    )
    below = above = 0
    removed, deviates = [], []
    for m in range(n, n - most, -1):
        mean = (low_sum[below] + high_sum[above]) / m
        variance = max(low_squares[below] + high_squares[above] - m * mean**2, 0) / (m - 1)
        down, up = mean - v[below], v[n - 1 - above] - mean
        deviates.append(max(down, up) / max(math.sqrt(variance), least_sd / unit, 1e-300))
        removed.append(below if down > up else n - 1 - above)
        below, above = (below + 1, above) if down > up else (below, above + 1)
    left = np.arange(n, n - most, -1.0)
    t = -stdtrit(left - 2, ALPHA / (2 * left))
    beyond = np.flatnonzero(np.array(deviates) > (left - 1) * t / np.sqrt(left * (left - 2 + t * t)))
    return np.sort(order[removed[: beyond.max(initial=-1) + 1]])


def find_outliers(points: Points, scatter: Scatter, settings: Settings) -> Indices:
    """Among the differences in percent, if those were asked for; otherwise each in the SD at its level.

    One step of rounding is never an outlier, even where all the other pairs are equal.
    """
    if not most_outliers(len(points)):
        return np.empty(0, int)
    if settings[DIFFERENCES] == "percent":
        values, least_sd = differences(points, settings)[1], 100 * TIED
    else:
        values, least_sd = scatter.standardised(), scatter.tolerance
    defined = np.flatnonzero(np.isfinite(values))
    found = defined[generalised_esd(values[defined], least_sd)]
    return found[np.abs(scatter.residuals[found]) > 1.5 * scatter.step]
