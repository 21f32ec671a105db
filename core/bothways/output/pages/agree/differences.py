"""The Bland-Altman plot and its tables."""

from dataclasses import dataclass, replace

import numpy as np

from bothways.analyses.agree.agreement import Agreement, Estimates
from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.differences import differences, drifts
from bothways.analyses.agree.options import DIFFERENCES
from bothways.inference.intervals import LEVEL
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import Axis, Band, Dots, Figure, Mark, Panel, Pen, level, span
from bothways.output.pages import scatter
from bothways.output.pages.agree.outliers import outlier_marks
from bothways.output.pages.fit.figures import MAX_PANELS, grid_columns
from bothways.output.tables.table import Table, estimates, stacked, words
from bothways.points.declared_errors import X
from bothways.points.points import Points
from bothways.progress import Progress


@dataclass(frozen=True, eq=False)
class Differences:
    result: AgreeResult

    @property
    def groups(self) -> list[Agreement]:
        return [each for each in self.result.groups if each.found.bland_altman]

    def figure(self, progress: Progress) -> Figure:
        panels = [self._panel(each) for each in self.groups[:MAX_PANELS]]
        return Figure(panels, grid_columns(len(panels)))

    def _panel(self, agreement: Agreement) -> Panel:
        observations, found, settings = (
            self.result.observations,
            agreement.found.bland_altman,
            agreement.settings,
        )
        assert found is not None
        dots = [
            self._as_differences(each, agreement)
            for each in (
                Dots(agreement.points.x, agreement.points.y, rows=agreement.rows),
                *outlier_marks(agreement),
                *scatter.excluded_marks(observations, agreement.group),
            )
        ]
        x, marks = np.array(span([each.x for each in dots])), list[Mark]()
        ci_label = f"{numbers.percent(settings[LEVEL])} confidence intervals"
        for name, value, ci, pen in (
            ("Bias", found.bias, found.bias_ci, Pen(palette.COLOURS[0])),
            ("Lower limit", found.lower_limit, found.lower_limit_ci, Pen(palette.COLOURS[1], (6, 2))),
            ("Upper limit", found.upper_limit, found.upper_limit_ci, Pen(palette.COLOURS[1], (6, 2))),
        ):
            label = name if agreement.group else f"{name} {numbers.rounded(value, numbers.half_width(ci))}"
            marks += [Band(x, np.full(2, ci[0]), np.full(2, ci[1]), pen.colour, ci_label)]
            marks += [level(value, pen, label)]
        reach = np.array([found.lower_limit_ci[0], found.upper_limit_ci[1], 0])
        first, second = (each.name for each in scatter.as_fitted(observations))
        both = "the two methods" if self.result.replicated else f"{first} and {second}"
        unit = "log₁₀" if settings[X.log] else observations.y.unit
        unit = "% of the mean" if settings[DIFFERENCES] == "percent" else unit
        return Panel(
            Axis(replace(observations.y, name=f"Mean of {both}").title, settings[X.log]),
            Axis(
                f"{second} − {first} ({unit})" if unit else f"{second} − {first}",
                limits=span([reach, *(each.y for each in dots)]),
            ),
            [*marks, level(0.0, palette.REFERENCE), *dots],
            agreement.group or "",
        )

    @staticmethod
    def _as_differences(dots: Dots, agreement: Agreement) -> Dots:
        means, values, _ = differences(Points(dots.x, dots.y), agreement.settings)
        some = ~np.isnan(values) if np.isnan(values).any() else slice(None)
        return replace(
            dots, x=means[some], y=values[some], rows=None if dots.rows is None else dots.rows[some]
        )

    def table(self) -> Table:
        tables = {str(each.group): self._table(each, each.found) for each in self.groups}
        return tables["None"] if self.result.whole else stacked("Group", tables)

    def _table(self, agreement: Agreement, estimated: Estimates) -> Table:
        found, settings = estimated.bland_altman, agreement.settings
        assert found is not None
        values = (found.bias, found.lower_limit, found.upper_limit, found.sd)
        cis = (found.bias_ci, found.lower_limit_ci, found.upper_limit_ci, None)
        names = (
            "Mean difference",
            "Lower limit of agreement",
            "Upper limit of agreement",
            "SD of the differences",
        )
        of_what = " of single measurements" if found.subjects or self.result.replicated else ""
        footnote = f"The limits are the mean ± 1.96 SD, and should hold 95% of the differences{of_what}."
        if self.result.whole and (drift := drifts(estimated.points, settings)):
            way = "rise" if drift > 0 else "fall"
            footnote += f" But the differences {way} with the level: go by the bias at each decision level."
        heading = "Percent" if settings[DIFFERENCES] == "percent" else "log₁₀" if settings[X.log] else "Value"
        fields = [words("Quantity", names), *estimates(heading, values, cis, settings[LEVEL])]
        if settings[X.log]:
            ratios = [*(10**value for value in values[:3]), None]
            ends = [ci and (10 ** ci[0], 10 ** ci[1]) for ci in cis]
            fields += estimates("Ratio Y/X", ratios, ends, settings[LEVEL])
        return Table("Bland-Altman", fields, footnote)
