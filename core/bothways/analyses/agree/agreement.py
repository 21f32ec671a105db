"""How well two methods agree on one set of samples: one group, or all the rows if there are no groups."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bothways.analyses.agree import differences, linearity
from bothways.analyses.agree.bias import LevelBias, level_biases
from bothways.analyses.agree.differences import BlandAltman
from bothways.analyses.agree.linearity import Cusum, Linearity
from bothways.analyses.agree.lines import choose_line, with_equal_errors
from bothways.analyses.agree.outliers import find_outliers
from bothways.analyses.agree.scatter import Scatter
from bothways.analyses.choice import chosen_methods
from bothways.arrays import Indices
from bothways.fitting.method import Method
from bothways.inference.fit import Fit, fit_line
from bothways.inference.intervals import INTERVAL
from bothways.methods.registry import FOR_AGREEMENT, METHOD
from bothways.options import Settings
from bothways.points.declared_errors import REPLICATE_ERROR, X, Y, likelier_pooling, resolve
from bothways.points.observations import Observations
from bothways.points.points import Points
from bothways.progress import Progress, part


@dataclass(frozen=True, eq=False)
class Estimates:
    """Those that are given both with and without the outliers."""

    points: Points
    fits: list[Fit]
    levels: list[LevelBias]
    bland_altman: BlandAltman | None

    @cached_property
    def rmse(self) -> float | None:
        return differences.rmse(self.points)

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("fits", "levels", "bland_altman", "rmse")}


@dataclass(frozen=True, eq=False)
class Agreement:
    group: str | None
    members: Indices | slice
    """Which of the analysis's points these are."""
    rows: Indices
    """Each point's row in the data set."""
    settings: Settings
    scatter: Scatter
    outliers: Indices
    """Among this group's points."""
    why_this_line: str
    """Why the first fit is the default. Empty if the user chose the lines."""
    found: Estimates
    without_outliers: Estimates | None

    @property
    def points(self) -> Points:
        return self.found.points

    @property
    def typical_points(self) -> Points:
        return (self.without_outliers or self.found).points

    @cached_property
    def linearity(self) -> Linearity | None:
        """Without the outliers, as one of them would hide any curve."""
        slope, sds = (
            self.scatter.median_line.slope or 0.0,
            np.delete(self.scatter.relative_sds, self.outliers),
        )
        return linearity.quadratic_test(self.typical_points, slope, sds)

    @cached_property
    def cusum(self) -> Cusum | None:
        """About the Passing-Bablok line: about others, the test rejects far too often."""
        return linearity.cusum(self.scatter.median_line)


def compare_methods(
    observations: Observations, group: str | None, settings: Settings, progress: Progress
) -> Agreement:
    members, points = observations.points_by_group[group]
    rows = observations.rows[members]
    points, settings = _pooled_alone(observations, points, rows, settings)
    bare, free = Settings().setting(INTERVAL, "none"), replace(points, through_origin=False)
    median_line = fit_line(FOR_AGREEMENT, free, bare, part(progress, 0, 3), group=group)
    scatter = Scatter(median_line, settings[X.log])
    outliers = find_outliers(points, scatter, settings)
    default, why = choose_line(points, scatter, len(outliers) > 0)
    methods = chosen_methods(settings, [default])
    if "default" in settings[METHOD]:
        methods.sort(key=lambda method: method is not default)
    found = _estimate(points, methods, settings, part(progress, 1, 3), group=group, members=members)
    without = None
    if len(outliers):
        kept = np.delete(np.arange(len(points)), outliers)
        rest, _ = _pooled_alone(observations, points.take(kept), rows[kept], settings)
        without = _estimate(rest, methods, settings, part(progress, 2, 3), group=group)
    why = why if "default" in settings[METHOD] else ""
    return Agreement(group, members, rows, settings, scatter, outliers, why, found, without)


@np.errstate(all="ignore")
def _pooled_alone(
    observations: Observations, points: Points, rows: Indices, settings: Settings
) -> tuple[Points, Settings]:
    """With errors from the replicates of these rows alone: another analyte's say nothing of them."""
    readings = {
        variable: [observations.dataset[name][rows] for name in observations.reading_names(variable)]
        for variable in (X, Y)
        if settings[variable.replicates]
    }
    if readings and not settings[REPLICATE_ERROR]:
        settings = settings.setting(REPLICATE_ERROR, likelier_pooling([*readings.values()], settings[X.log]))
    errors: dict[str, Any] = {
        f"{variable.letter}_error": resolve(variable, settings, columns, None)[1]
        for variable, columns in readings.items()
        if not settings[variable.sd_column]
    }
    return replace(points, **errors) if errors else points, settings


def _estimate(
    points: Points, methods: list[Method], settings: Settings, progress: Progress, **labels: Any
) -> Estimates:
    fits, levels = [], []
    for index, method in enumerate(methods):
        fitting, reading = (part(progress, 2 * index + half, 2 * len(methods)) for half in (0, 1))
        fit = fit_line(*with_equal_errors(method, points), settings, fitting, **labels).complete(fitting)
        fits.append(fit)
        levels += level_biases(fit, reading)
    return Estimates(points, fits, levels, differences.bland_altman(points, settings))
