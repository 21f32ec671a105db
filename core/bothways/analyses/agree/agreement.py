"""How well two methods agree on one set of samples: one group, or all the rows if there are no groups."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bothways.analyses.agree import differences, linearity
from bothways.analyses.agree.bias import LevelBias, level_biases
from bothways.analyses.agree.criteria import overridden
from bothways.analyses.agree.differences import BlandAltman
from bothways.analyses.agree.linearity import Cusum, Linearity
from bothways.analyses.agree.lines import choose_line, with_equal_errors
from bothways.analyses.agree.options import DIFFERENCES, INTERCEPT_WITHIN, MORE_Y, UNITS
from bothways.analyses.agree.outliers import find_outliers
from bothways.analyses.agree.repeatability import Repeatability, repeatability
from bothways.analyses.agree.scatter import Scatter
from bothways.analyses.agree.verdicts import Check, checks, outside_total_error, worst
from bothways.analyses.choice import chosen_methods
from bothways.arrays import Floats, Indices
from bothways.errors import BothwaysError
from bothways.fitting.method import Method
from bothways.inference.fit import Fit
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL
from bothways.methods.registry import FOR_AGREEMENT, METHOD, METHODS
from bothways.options import Settings
from bothways.points.data_options import GROUP
from bothways.points.declared_errors import (
    REPLICATE_ERROR,
    Variable,
    X,
    Y,
    known_errors,
    likelier_pooling,
    resolve,
)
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
    settings: Settings
    preferred: str
    """The method that the criteria ask for, or else the default one."""

    @property
    def main_fit(self) -> Fit | None:
        """The line that is judged: by the preferred method if that was fitted, or else the first."""
        return min(self.fits, key=lambda fit: fit.method != self.preferred, default=None)

    @cached_property
    def checks(self) -> list[Check]:
        return checks(self.points, self.main_fit, self.levels, self.settings)

    @property
    def verdict(self) -> str | None:
        return worst(each.verdict for each in self.checks)

    @cached_property
    def rmse(self) -> float | None:
        return differences.rmse(self.points)

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("fits", "levels", "bland_altman", "rmse", "verdict")}


@dataclass(frozen=True, eq=False)
class Agreement:
    observations: Observations
    """Of all the groups."""
    category: str | None
    """Its value in the column of groups."""
    group: str | None
    """Its name: the category, with that of Y if there are several."""
    members: Indices | slice
    """Which of the analysis's points these are."""
    rows: Indices
    """Each point's row in the data set."""
    settings: Settings
    scatter: Scatter
    outliers: Indices
    """Among this group's points."""
    why_this_line: str
    """Why the main fit has its method. Empty if the user chose the lines."""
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
        slope = self.scatter.median_line.slope or 0.0
        sds = np.delete(self.scatter.relative_sds, self.outliers)
        return linearity.quadratic_test(self.typical_points, slope, sds, self.settings)

    @cached_property
    def cusum(self) -> Cusum | None:
        """About the Passing-Bablok line: about others, the test rejects far too often."""
        return linearity.cusum(self.scatter.median_line)

    @cached_property
    def outside(self) -> Indices | None:
        """The points beyond the allowable total error, if one is set."""
        return outside_total_error(self.points, self.settings)

    def row_numbers(self, points: Indices | slice) -> Indices:
        return self.observations.dataset.row_numbers(self.rows[points])

    @cached_property
    def repeatability(self) -> list[Repeatability]:
        readings = _readings(self.observations, self.rows)
        return [
            repeatability(variable.letter, columns, self.row_numbers(slice(None)))
            for variable, columns in readings.items()
            if len(columns) > 1 and len(self.rows)
        ]

    @cached_property
    def unit(self) -> str:
        """From the settings, or else from a column of units that has just one for these rows."""
        if given := self.settings[UNITS]:
            return given
        columns = self.observations.dataset.columns
        column = next((each for each in columns if each.name.casefold() in ("unit", "units")), None)
        if column is None or column.is_numeric or column.text is None:
            return ""
        units = column.text.gather(self.rows).drop_nulls().unique()
        return str(units[0]) if len(units) == 1 else ""

    def alone(self) -> Observations:
        """As if there were no other groups, but with the data set's own rows."""
        whole, dataset = self.observations, self.observations.dataset
        x, y = (replace(each, unit=each.unit or self.unit) for each in (whole.x, whole.y))
        settings = self.settings.setting(GROUP, None).setting(MORE_Y, None)
        alone = replace(whole, settings=settings, x=x, y=y, points=self.points)
        if self.category is None:
            return alone
        cells = dataset.column(str(whole.settings[GROUP])).texts()
        own, used = cells.eq_missing(self.category).to_numpy(), np.zeros(len(dataset), bool)
        used[self.rows] = True
        omissions = (replace(each, rows=each.rows[own[each.rows]]) for each in whole.omissions)
        if (marks := dataset.exclusions) is not None:
            marks = replace(marks, values=np.where(own, marks.values, 0.0))
        return replace(
            alone,
            dataset=replace(dataset, exclusions=marks, skipped=()),
            used=used,
            omissions=tuple(each for each in omissions if len(each.rows)),
        )


def compare_methods(
    observations: Observations,
    category: str | None,
    group: str | None,
    shared: Settings,
    criteria: Settings,
    progress: Progress,
) -> Agreement:
    """The criteria override the shared settings, but their methods are added to those."""
    asked = [key for key in criteria[METHOD] if key != "default"]
    settings = overridden(shared, criteria.setting(METHOD, None))
    if settings[X.log] and settings[DIFFERENCES] == "percent":
        raise BothwaysError("Differences in percent need linear axes. On log axes they are given as ratios.")
    if settings[X.log] and INTERCEPT_WITHIN in settings:
        raise BothwaysError(
            "A target for the intercept is in the results' own units, so it needs linear axes."
        )
    members, points = observations.points_by_group[category]
    rows = observations.rows[members]
    points, settings = _with_own_errors(observations, points, rows, settings)
    bare, free = Settings().setting(INTERVAL, "none"), replace(points, through_origin=False)
    median_line = fit_line(FOR_AGREEMENT, free, bare, part(progress, 0, 3), group=group)
    scatter = Scatter(median_line, settings[X.log])
    outliers = find_outliers(points, scatter, settings)
    default, why = choose_line(points, scatter, len(outliers) > 0)
    if asked:
        default, why = METHODS[asked[0]], "the criteria ask for it"
    methods = chosen_methods(settings.setting(METHOD, (*asked, *settings[METHOD])), [default])
    found = _estimate(points, methods, default, settings, part(progress, 1, 3), group=group, members=members)
    without = None
    if len(outliers):
        kept = np.delete(np.arange(len(points)), outliers)
        rest, _ = _with_own_errors(observations, points.take(kept), rows[kept], settings)
        without = _estimate(rest, methods, default, settings, part(progress, 2, 3), group=group)
    why = why if asked or "default" in settings[METHOD] else ""
    return Agreement(
        observations, category, group, members, rows, settings, scatter, outliers, why, found, without
    )


def _readings(observations: Observations, rows: Indices) -> dict[Variable, list[Floats]]:
    return {
        variable: [observations.dataset[name][rows] for name in observations.reading_names(variable)]
        for variable in (X, Y)
    }


@np.errstate(all="ignore")
def _with_own_errors(
    observations: Observations, points: Points, rows: Indices, settings: Settings
) -> tuple[Points, Settings]:
    """From the criteria and the replicates of these rows alone: another analyte's say nothing of them."""
    declared = [each for each in (X, Y) if each.forms_given(settings) and not settings[each.sd_column]]
    if not declared:
        return points, settings
    readings = _readings(observations, rows)
    repeated = [columns for columns in readings.values() if len(columns) > 1]
    if repeated and not settings[REPLICATE_ERROR]:
        settings = settings.setting(REPLICATE_ERROR, likelier_pooling(repeated, settings[X.log]))
    errors: dict[str, Any] = {
        f"{each.letter}_error": resolve(each, settings, readings[each], None)[1] for each in declared
    }
    return replace(points, known=known_errors(settings), **errors), settings


def _estimate(
    points: Points,
    methods: list[Method],
    preferred: Method,
    settings: Settings,
    progress: Progress,
    **labels: Any,
) -> Estimates:
    fits, levels = [], []
    for index, method in enumerate(methods):
        fitting, reading = (part(progress, 2 * index + half, 2 * len(methods)) for half in (0, 1))
        fit = fit_line(*with_equal_errors(method, points), settings, fitting, **labels).complete(fitting)
        fits.append(fit)
        levels += level_biases(fit, reading)
    return Estimates(points, fits, levels, differences.bland_altman(points, settings), settings, preferred.id)
