"""Reading concentrations from a calibration line, and the least that it can detect."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.analyses.calibrate.weighting import TwoComponent
from bothways.arrays import Floats, Value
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
    scatter: TwoComponent | None = None
    """In place of the scatter that the weights imply."""

    @cached_property
    def band(self) -> Uncertainty | None:
        """Under another scatter, the line's height and slope are still sums of the readings."""
        found, points = self.fit.uncertainty, self.fit.points
        if self.scatter is None or points.weights is None or not isinstance(found, Normal):
            return found
        weights, offsets, sds = points.weights, points.x - found.line.x, self.scatter.sd_at(points.x)
        of_slope = weights * offsets * sds / (weights @ offsets**2)
        of_height = weights * sds / weights.sum()
        slope_se, height_se = np.linalg.norm(of_slope), np.linalg.norm(of_height)
        correlation = of_slope @ of_height / slope_se / height_se
        return replace(
            found, slope_se=slope_se, height_se=height_se, correlation=correlation, df=found.df - 1
        )

    def _modelled_sd(self, x: Value) -> Value | None:
        return self.scatter.sd_at(x) if self.scatter else self.fit.new_point_sd(x, False)

    @cached_property
    def blank_sd(self) -> float:
        """Weights would make a blank exact. It scatters as the lowest standard does, or as the blanks do."""
        lowest = self.fit.points.x[np.abs(self.fit.points.x).argmin()]
        modelled = self._modelled_sd(lowest)
        weighted = self.fit.points.weights is not None
        measured = self.blanks.std(ddof=1) if weighted and len(self.blanks) >= MIN_BLANKS else 0.0
        return math.nan if modelled is None else float(max(modelled, measured))

    @np.errstate(all="ignore")
    def sd_at(self, x: Value) -> Value:
        """Of one reading."""
        modelled = self._modelled_sd(np.maximum(x, self.fit.points.x.min()))
        return np.maximum(math.nan if modelled is None else modelled, self.blank_sd)

    @np.errstate(all="ignore")
    def limits(self, y: Floats, readings: Value) -> Limits:
        """Fieller's, for the x whose mean of so many readings is y."""
        if self.band is None or math.isnan(self.blank_sd):
            return np.full(len(y), np.nan), np.full(len(y), np.nan)
        return new_x_limits(self.band, y, lambda x: self.sd_at(x) / np.sqrt(readings))

    def _se_of_x(self, x: Value, readings: int) -> Value:
        """√(s²/m + var(a + bx)) / |b|."""
        assert self.band is not None
        se = np.hypot(self.sd_at(x) / math.sqrt(readings), self.band.se_at(x))
        return se / abs(self.fit.line.slope)

    def detection(self, alpha: float, readings: int) -> Detection | None:
        if self.band is None or not self.fit.line.slope or not self.blank_sd > 0:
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
