"""Reading concentrations from a calibration line, and the least that it can detect."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.analyses.calibrate.weighting import ScatterModels
from bothways.arrays import Floats, Indices, Value
from bothways.fitting.distributions import critical_value
from bothways.fitting.roots import root_between
from bothways.fitting.uncertainty import Limits, Normal, Uncertainty
from bothways.inference.fit import Fit
from bothways.inference.prediction import new_x_limits

MIN_BLANKS = 3
QUANTITATION_FACTOR = 3


@dataclass(frozen=True)
class Detection:
    alpha: float
    decision_limit: float
    detection_limit: float
    quantitation_limit: float | None
    """None if no level is known to within a third."""
    ich_detection_limit: float
    ich_quantitation_limit: float
    blank_sd: float


@dataclass(frozen=True, eq=False)
class Reader:
    fit: Fit
    """With an analytic interval."""
    blanks: Floats
    """The readings of standards at x = 0."""
    scatter: ScatterModels | None
    """In place of the scatter that the weights imply. Every result is then the widest that a model gives."""

    @cached_property
    def _band(self) -> Uncertainty | None:
        """One for each model. Whatever the scatter, the line's height and slope are sums of the readings."""
        found, points = self.fit.uncertainty, self.fit.points
        if self.scatter is None or not isinstance(found, Normal):
            return found
        weights = np.ones(len(points)) if points.weights is None else points.weights / points.weights.max()
        offsets, sds = points.x - found.line.x, self.scatter.sds_at(points.x[:, None]).T
        of_slope = sds * (weights * offsets / (weights @ offsets**2))
        slope_se = np.linalg.norm(of_slope, axis=1)
        if points.through_origin:
            return replace(found, slope_se=slope_se)
        of_height = sds * (weights / weights.sum())
        height_se = np.linalg.norm(of_height, axis=1)
        correlation = np.vecdot(of_slope, of_height) / slope_se / height_se
        return replace(found, slope_se=slope_se, height_se=height_se, correlation=correlation)

    @cached_property
    def _least_sd(self) -> float:
        """Weights would make a blank exact. It scatters as the lowest standard does, or as the blanks do."""
        points = self.fit.points
        weighted = points.weights is not None
        measured = float(self.blanks.std(ddof=1)) if weighted and len(self.blanks) >= MIN_BLANKS else 0.0
        if self.scatter:
            return measured
        modelled = self.fit.new_point_sd(points.x[np.abs(points.x).argmin()], False)
        return math.nan if modelled is None else float(max(modelled, measured))

    @np.errstate(all="ignore")
    def _sds_at(self, x: Value) -> Value:
        """Of one reading. The models run along the last axis."""
        if self.scatter:
            return np.maximum(self.scatter.sds_at(x), self._least_sd)
        modelled = self.fit.new_point_sd(np.maximum(x, self.fit.points.x.min()), False)
        return np.maximum(math.nan if modelled is None else modelled, np.full(np.shape(x), self._least_sd))

    def sd_at(self, x: Value) -> Value:
        """Of one reading."""
        return np.max(self._sds_at(np.expand_dims(x, -1)), axis=-1)

    @cached_property
    def blank_sd(self) -> float:
        return float(self.sd_at(0.0)) if self.scatter else self._least_sd

    @np.errstate(all="ignore")
    def limits(self, y: Floats, readings: Indices) -> Limits:
        """Fieller's, for the x whose mean of so many readings is y."""
        if self._band is None or math.isnan(self.blank_sd):
            return np.full(len(y), np.nan), np.full(len(y), np.nan)
        root = np.sqrt(readings)[:, None]
        low, high = new_x_limits(self._band, y[:, None], lambda x: self._sds_at(x) / root)
        return np.min(low, axis=-1), np.max(high, axis=-1)

    def _se_of_x(self, x: Value, readings: int) -> Value:
        """√(s²/m + var(a + bx)) / |b|."""
        assert self._band is not None
        at = np.expand_dims(x, -1)
        se = np.hypot(self._sds_at(at) / math.sqrt(readings), self._band.se_at(at))
        return np.max(se, axis=-1) / abs(self.fit.line.slope)

    def detection(self, alpha: float, readings: int) -> Detection | None:
        if self._band is None or not self.fit.line.slope or not self.blank_sd > 0:
            return None
        df, in_x = self.fit.points.df, self.blank_sd / abs(float(self.fit.line.slope))
        t = critical_value(1 - 2 * alpha, df)
        at_zero = float(self._se_of_x(0.0, readings))
        decision = t * at_zero
        # With weights a reading at the detection limit scatters more than a blank, so its own SD counts.
        detection = self._first_root(
            lambda x: x - decision - t * self._with_scatter_at(x, at_zero, readings), decision
        )
        factor = QUANTITATION_FACTOR * critical_value(1 - alpha, df)
        quantitation = self._first_root(lambda x: x - factor * self._se_of_x(x, readings), decision)
        return Detection(
            alpha, decision, detection or math.inf, quantitation, 3.3 * in_x, 10 * in_x, self.blank_sd
        )

    def _with_scatter_at(self, x: Value, at_zero: float, readings: int) -> Value:
        more = (self.sd_at(x) ** 2 - self.blank_sd**2) / readings / self.fit.line.slope**2
        return np.sqrt(at_zero**2 + more)

    @staticmethod
    def _first_root(gap: Callable[[Value], Value], scale: float) -> float | None:
        grid = np.append(0.0, np.geomspace(scale / 10, scale * 1e6, 400))
        if not (above := np.flatnonzero(gap(grid) > 0)).size:
            return None
        return root_between(lambda x: float(gap(x)), grid[above[0] - 1], grid[above[0]], 1e-13 * scale)
