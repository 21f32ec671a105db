"""Judging a comparison against its criteria."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree import options as own
from bothways.analyses.agree.bias import (
    ACCEPTABLE,
    INCONCLUSIVE,
    MIN_FOR_VERDICT,
    NOT_ACCEPTABLE,
    LevelBias,
    allowable_at,
)
from bothways.analyses.agree.differences import Interval, independent_count, rmse
from bothways.analyses.agree.scatter import TIED
from bothways.arrays import Floats, Indices, Value
from bothways.inference.fit import Fit
from bothways.options import Settings
from bothways.points.declared_errors import X
from bothways.points.points import Points
from bothways.wording import number_text

SHARE_OUTSIDE = 0.05
"""Of the samples, at most this share may be outside the allowable total error."""


@dataclass(frozen=True)
class Check:
    """One criterion, and how the data meet it."""

    name: str
    value: float | None
    ci: Interval | None
    allowed: tuple[float | None, float | None]
    verdict: str


def in_own_units(points: Points, settings: Settings) -> tuple[Floats, Floats]:
    return (10**points.x, 10**points.y) if settings[X.log] else (points.x, points.y)


def allowable_error(x: Value, settings: Settings) -> Value | None:
    """The greater of the total error in units and that in percent of x."""
    units, percent = settings[own.TOTAL_ERROR], settings[own.TOTAL_ERROR_PERCENT]
    if units is None and percent is None:
        return None
    return np.maximum(units or 0.0, np.abs(x) * (percent or 0.0) / 100)


def outside_total_error(points: Points, settings: Settings) -> Indices | None:
    """Among the points. A difference that equals its limit is inside, despite binary rounding."""
    x, y = in_own_units(points, settings)
    limit = allowable_error(x, settings)
    return None if limit is None else np.flatnonzero(np.abs(y - x) > limit + TIED * (np.abs(x) + np.abs(y)))


def checks(points: Points, fit: Fit | None, levels: list[LevelBias], settings: Settings) -> list[Check]:
    """The bias is judged by its interval, and everything else by its estimate."""
    found = []
    if settings[own.ALLOWABLE_BIAS] is not None or settings[own.ALLOWABLE_PERCENT] is not None:
        by_level = {each.level: each for each in levels if fit and each.method == fit.method}
        for level in dict.fromkeys(settings[own.LEVELS]):
            each, limit = by_level.get(level), allowable_at(level, settings) or 0.0
            bias, ci, verdict = (each.bias, each.bias_ci, each.verdict) if each else (None, None, None)
            found.append(
                Check(f"Bias at {number_text(level)}", bias, ci, (-limit, limit), verdict or INCONCLUSIVE)
            )
        if not found:
            found.append(Check("Bias, which needs decision levels", None, None, (None, None), INCONCLUSIVE))
    enough = independent_count(points) >= MIN_FOR_VERDICT
    for name, value, ci, (low, high) in _targets(points, fit, settings):
        verdict = INCONCLUSIVE
        if value is not None and enough:
            slack = TIED * abs(value)
            met = (low is None or value >= low - slack) and (high is None or value <= high + slack)
            verdict = ACCEPTABLE if met else NOT_ACCEPTABLE
        found.append(Check(name, value, ci, (low, high), verdict))
    return found


def _targets(
    points: Points, fit: Fit | None, settings: Settings
) -> Iterator[tuple[str, float | None, Interval | None, tuple[float | None, float | None]]]:
    if (outside := outside_total_error(points, settings)) is not None:
        yield "Samples outside the total error", len(outside), None, (None, int(SHARE_OUTSIDE * len(points)))
    slope = (fit.slope, fit.slope_ci) if fit else (None, None)
    intercept = (fit.intercept, fit.intercept_ci) if fit else (None, None)
    if (within := settings[own.SLOPE_WITHIN]) is not None:
        yield "Slope", *slope, (1 - within, 1 + within)
    if (within := settings[own.INTERCEPT_WITHIN]) is not None:
        yield "Intercept", *intercept, (-within, within)
    if (least := settings[own.MIN_R_SQUARED]) is not None:
        yield "R²", None if fit is None or fit.r is None else fit.r**2, None, (least, None)
    units, percent = settings[own.MAX_RMSE], settings[own.MAX_RMSE_PERCENT]
    if units is not None or percent is not None:
        x, y = in_own_units(points, settings)
        of_mean = abs(float(x.mean())) * (percent or 0.0) / 100 if len(x) else 0.0
        yield "RMSE", rmse(Points(x, y)), None, (None, max(units or 0.0, of_mean))


def worst(verdicts: Iterable[str | None]) -> str | None:
    given = set(verdicts)
    return next((each for each in (NOT_ACCEPTABLE, INCONCLUSIVE, ACCEPTABLE) if each in given), None)
