"""How well the line gives its own standards back."""

from dataclasses import dataclass

import numpy as np

from bothways.fitting.distributions import f_tail
from bothways.inference.fit import Fit
from bothways.options import Kind, Option, Settings
from bothways.points.moments import ROUNDING
from bothways.points.observations import Observations

TOLERANCE = Option(
    "recovery_tolerance",
    Kind.NUMBER,
    15.0,
    "Tolerance, %",
    "How far a standard's recovery may lie from 100%.",
    0,
    hundred_percent=100,
)
LOWEST_TOLERANCE = Option(
    "lowest_tolerance",
    Kind.NUMBER,
    20.0,
    "At the lowest, %",
    "The same, for the lowest standard above 0. It is never less than the other tolerance.",
    0,
    hundred_percent=100,
)


@dataclass(frozen=True)
class Standard:
    row: int
    x: float
    y: float
    found: float
    recovery: float | None
    """A fraction; None for a blank."""
    within_tolerance: bool | None


@dataclass(frozen=True)
class LackOfFit:
    statistic: float
    df: tuple[int, int]
    p_value: float


@np.errstate(all="ignore")
def back_calculated(fit: Fit, standards: Observations, settings: Settings) -> list[Standard]:
    x, y = standards.points.x, standards.points.y
    found = fit.line.x_at(y)
    found = np.where(np.abs(found) < ROUNDING * np.abs(x).max(), 0.0, found)
    lowest = x == x[x > 0].min(initial=np.inf)
    allowed = np.where(lowest, max(settings[LOWEST_TOLERANCE], settings[TOLERANCE]), settings[TOLERANCE])
    within = 100 * np.abs(found / x - 1) <= allowed
    columns = standards.dataset.row_numbers(standards.rows), x, y, found, within
    return [
        Standard(row, x, y, found, found / x if x else None, within if x else None)
        for row, x, y, found, within in zip(*(each.tolist() for each in columns), strict=True)
    ]


def lack_of_fit(fit: Fit) -> LackOfFit | None:
    """F of the levels' means about the line, against the replicates about their means."""
    points = fit.points
    levels, level = np.unique(points.x, return_inverse=True)
    weights = np.ones(fit.n) if points.weights is None else points.weights
    residuals, totals = fit.line.residuals(points.x, points.y), np.bincount(level, weights)
    means = np.bincount(level, weights * residuals) / totals
    within, df_within = float(weights @ (residuals - means[level]) ** 2), fit.n - len(levels)
    if (df := points.df - df_within) < 1 or df_within < 1 or not within > 0:
        return None
    statistic = float(totals @ means**2) / df / (within / df_within)
    return LackOfFit(statistic, (df, df_within), f_tail(statistic, df, df_within))


def curvature(fit: Fit) -> LackOfFit | None:
    """Mandel's F: what a quadratic term explains, against what is left, with the line's weights."""
    points = fit.points
    if points.df < 2 or len(np.unique(points.x)) < 3:
        return None
    root = np.ones(fit.n) if points.weights is None else np.sqrt(points.weights)
    x = (points.x if points.through_origin else points.x - points.x.mean()) / np.ptp(points.x)
    powers = np.vander(x, 3, increasing=True)[:, int(points.through_origin) :]
    bend = np.linalg.qr(root[:, None] * powers)[0][:, -1]
    residuals = root * fit.line.residuals(points.x, points.y)
    if not np.linalg.norm(residuals) > ROUNDING * np.linalg.norm(root * points.y):
        return None
    effect, df = float(residuals @ bend), points.df - 1
    left = max(float(np.sum((residuals - effect * bend) ** 2)), (ROUNDING * effect) ** 2)
    statistic = effect**2 / (left / df)
    return LackOfFit(statistic, (1, df), f_tail(statistic, 1, df))
