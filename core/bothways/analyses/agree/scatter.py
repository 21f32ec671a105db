"""How the differences scatter along the range, worked out so that outliers cannot sway it.

Most assays have a constant SD at low levels and a constant CV at high ones. So the SD at level m is taken
to be in proportion to √(c² + m²), where c is 0 for one CV and infinite for one SD.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Mask
from bothways.inference.fit import Fit
from bothways.points.moments import measure, restricted_likelihood

GROSS = 8.0
"""A residual of so many SDs takes no part in describing the others."""
WIDE = 3.0
"""The least ratio of the highest level to the lowest in a wide range."""
MIN_FOR_SHAPE, MAX_FOR_SHAPE = 8, 5000
TIED = 1e-9
"""Values are equal if they differ by less than this share of the largest result."""


def _relative_sds(knee: float, levels: Floats) -> Floats:
    return np.hypot(1, levels / knee)


@dataclass(frozen=True, eq=False)
class Scatter:
    median_line: Fit
    on_logs: bool

    @cached_property
    def means(self) -> Floats:
        points = self.median_line.points
        return (points.x + points.y) / 2

    @cached_property
    def residuals(self) -> Floats:
        """The differences y − x, less their trend with the level if there is a line to give one."""
        points, line = self.median_line.points, self.median_line.line
        if self.median_line.intercept is None:
            return points.y - points.x
        return np.asarray(line.residuals(points.x, points.y))

    @cached_property
    def tolerance(self) -> float:
        points = self.median_line.points
        return TIED * float(max(np.abs(points.x).max(initial=0), np.abs(points.y).max(initial=0)))

    @cached_property
    def step(self) -> float:
        """The least gap between two results, which is the step if they are rounded."""
        points = self.median_line.points
        gaps = np.diff(np.sort(np.concatenate([points.x, points.y])))
        gaps = gaps[gaps > self.tolerance]
        return float(gaps.min()) if len(gaps) else 0.0

    @property
    def _stride(self) -> int:
        """Every so many points are enough to show the shape."""
        return math.ceil(len(self.means) / MAX_FOR_SHAPE)

    @cached_property
    def _knees(self) -> Floats:
        """The values of c that are tried, from one SD to one CV."""
        above_zero = self.means[self.means > 0]
        if self.on_logs or len(above_zero) < max(MIN_FOR_SHAPE, len(self.means) / 2):
            return np.array([np.inf])
        low, high = np.quantile(above_zero, (0, 0.9))
        return np.array([np.inf, *np.geomspace(high, low / 4, 12)])

    @cached_property
    @np.errstate(all="ignore")
    def _ordinary(self) -> Mask:
        """All but the gross outliers, judged by the shape that best suits the smaller residuals."""
        some = slice(None, None, self._stride)
        sizes, kept = np.abs(self.residuals), int(0.9 * len(self.means[some]))

        def spread(sds: Floats) -> float:
            return float(np.sort(sizes[some] / sds)[:kept].mean())

        shapes = [_relative_sds(knee, self.means[some]) for knee in self._knees]
        best = int(np.argmin([np.log(spread(sds)) + np.log(sds).mean() for sds in shapes]))
        # The smaller nine tenths of normal residuals average 0.657 SD.
        sds = _relative_sds(self._knees[best], self.means) * spread(shapes[best]) / 0.657
        return np.asarray(sizes <= GROSS * np.maximum(sds, max(self.step / 2, self.tolerance)))

    @cached_property
    def _levels(self) -> Floats:
        """The means, with those of gross outliers brought within the range of the others."""
        ordinary = self.means[self._ordinary]
        return np.clip(self.means, ordinary.min(), ordinary.max())

    @cached_property
    @np.errstate(all="ignore")
    def _shapes(self) -> tuple[Floats, Floats]:
        """For each of `_knees`, the restricted log likelihood, and the SD at level 0."""
        rows = np.flatnonzero(self._ordinary)[:: self._stride]
        levels, found = self._levels[rows], []
        for knee in self._knees:
            weights = _relative_sds(knee, levels) ** -2
            m = measure(levels, self.residuals[rows], weights=weights)
            found.append((restricted_likelihood(m, weights), m.least_residual_root))
        likelihoods, sds = np.array(found).T
        return likelihoods, sds

    @cached_property
    @np.errstate(all="ignore")
    def relative_sds(self) -> Floats:
        """Each point's SD, up to a common factor: the shapes' variances, averaged by their likelihoods."""
        if len(self._knees) == 1 or not np.isfinite(self._shapes[0]).all():
            return np.ones(len(self.means))
        likelihoods, sds = self._shapes
        roots = np.exp((likelihoods - likelihoods.max()) / 2) * sds / sds.max()
        knee = math.hypot(*roots) / np.float64(math.hypot(*roots / self._knees))
        return _relative_sds(knee, self._levels)

    @property
    @np.errstate(all="ignore")
    def is_proportional(self) -> bool:
        """Whether one CV is likelier than one SD, over a range wide enough for that to matter."""
        if len(self._knees) == 1 or self._levels.max() < WIDE * self._levels.min():
            return False
        return bool(self._shapes[0][-1] > self._shapes[0][0])

    @np.errstate(all="ignore")
    def standardised(self) -> Floats:
        """Each residual from the weighted trend of the ordinary points, over its own relative SD."""
        ordinary, levels, sds = self._ordinary, self._levels, self.relative_sds
        m = measure(levels[ordinary], self.residuals[ordinary], weights=sds[ordinary] ** -2)
        along = (levels - m.x) / m.sx if m.sx > 0 else 0 * levels
        rest = self.residuals - m.y - np.nan_to_num(m.r) * m.sy * along
        leverage = (1 / m.n + along**2) / sds**2
        return np.asarray(rest / sds / np.sqrt(np.where(ordinary, (1 - leverage).clip(1e-6), 1 + leverage)))
