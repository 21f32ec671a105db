"""The bias at each decision level, and its verdict."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree.differences import Interval, independent_count
from bothways.analyses.agree.options import ALLOWABLE_BIAS, ALLOWABLE_PERCENT, LEVELS
from bothways.fitting.distributions import has_clear_sign
from bothways.inference.diagnostics import trend
from bothways.inference.fit import Fit
from bothways.inference.prediction import predict
from bothways.options import Settings
from bothways.points.declared_errors import X
from bothways.progress import Progress

MIN_FOR_VERDICT = 8
"""With fewer samples, an interval can be narrow by luck."""

ACCEPTABLE, INCONCLUSIVE, NOT_ACCEPTABLE = "acceptable", "inconclusive", "not acceptable"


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
    bias_percent: float | None
    """In percent of the level."""
    bias_percent_ci: Interval | None


def allowable_at(level: float, settings: Settings) -> float | None:
    units, percent = settings[ALLOWABLE_BIAS], settings[ALLOWABLE_PERCENT]
    if units is None and percent is None:
        return None
    return max(units or 0.0, abs(level) * (percent or 0.0) / 100)


def verdict(ci: Interval | None, allowable: float | None) -> str | None:
    if ci is None or allowable is None:
        return None
    if -allowable <= ci[0] and ci[1] <= allowable:
        return ACCEPTABLE
    return NOT_ACCEPTABLE if ci[0] > allowable or ci[1] < -allowable else INCONCLUSIVE


def why_inconclusive(fit: Fit) -> str:
    """Why this line cannot settle a verdict, however narrow its band; or nothing."""
    points = fit.points
    if independent_count(points) < MIN_FOR_VERDICT:
        return f"a verdict needs at least {MIN_FOR_VERDICT} independent samples"
    if fit.slope_ci and not all(map(math.isfinite, fit.slope_ci)):
        return "the slope's interval is unbounded"
    # One outlier can hide a correlation, but not that of the ranks.
    if not (has_clear_sign(points.moments.r, points.df) or trend(points.x, points.y)):
        return "the two methods' results are not clearly correlated"
    return ""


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
        judged = verdict(ci, allowable)
        if judged and why_inconclusive(fit):
            judged = INCONCLUSIVE
        bias, size = float(y - level), abs(level) / 100
        percent = (bias / size, ci and (ci[0] / size, ci[1] / size)) if size else (None, None)
        biases.append(
            LevelBias(level, bias, se, ci, allowable, judged, bool(outside), fit.method, fit.group, *percent)
        )
    return biases
