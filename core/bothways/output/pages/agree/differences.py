"""The Bland-Altman plot and its table."""

from dataclasses import dataclass, replace

import numpy as np

from bothways.analyses.agree import agreement
from bothways.analyses.agree.agreement import DIFFERENCES
from bothways.analyses.agree.analysis import AgreeResult
from bothways.inference.intervals import LEVEL
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import Axis, Band, Dots, Figure, Mark, Panel, Pen, level, span
from bothways.output.pages import scatter
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.tables.table import Table, estimates, words
from bothways.points.declared_errors import X, Y
from bothways.points.points import Points
from bothways.progress import Progress


@dataclass(frozen=True, eq=False)
class Differences:
    result: AgreeResult
    figures: FitFigures

    def figure(self, progress: Progress) -> Figure:
        observations, found, settings = (
            self.result.observations,
            self.result.bland_altman,
            self.result.settings,
        )
        assert found is not None
        means, differences, _ = agreement.differences(observations.points, settings)
        unit = (
            "% of the mean"
            if settings[DIFFERENCES] == "percent"
            else "log₁₀"
            if settings[Y.log]
            else observations.y.unit
        )
        hollow = [self._as_differences(dots) for dots in scatter.excluded_marks(observations)]
        x, marks = np.array(span([means, *(dots.x for dots in hollow)])), list[Mark]()
        ci_label = f"{numbers.percent(settings[LEVEL])} confidence intervals"
        for name, value, ci, pen in (
            ("Bias", found.bias, found.bias_ci, Pen(palette.COLOURS[0])),
            ("Lower limit", found.lower_limit, found.lower_limit_ci, Pen(palette.COLOURS[1], (6, 2))),
            ("Upper limit", found.upper_limit, found.upper_limit_ci, Pen(palette.COLOURS[1], (6, 2))),
        ):
            marks += [Band(x, np.full(2, ci[0]), np.full(2, ci[1]), pen.colour, ci_label)]
            marks += [level(value, pen, f"{name} {numbers.rounded(value, numbers.half_width(ci))}")]
        y_limits = span(
            [
                differences,
                *(dots.y for dots in hollow),
                np.array([found.lower_limit_ci[0], found.upper_limit_ci[1], 0]),
            ]
        )
        first, second = (each.name for each in scatter.as_fitted(observations))
        both = "the two methods" if self.result.replicated else f"{first} and {second}"
        return Figure(
            [
                Panel(
                    Axis(replace(observations.y, name=f"Mean of {both}").title, settings[X.log]),
                    Axis(f"{second} − {first}" + f" ({unit})" * bool(unit), limits=y_limits),
                    [
                        *marks,
                        level(0.0, palette.REFERENCE),
                        *self.figures.dots(means, differences, named=True),
                        *hollow,
                    ],
                )
            ]
        )

    def _as_differences(self, dots: Dots) -> Dots:
        settings = self.result.settings
        defined = (dots.x + dots.y != 0) | (settings[DIFFERENCES] == "units")
        means, differences, _ = agreement.differences(Points(dots.x[defined], dots.y[defined]), settings)
        return replace(dots, x=means, y=differences, rows=None if dots.rows is None else dots.rows[defined])

    def table(self) -> Table:
        found, settings = self.result.bland_altman, self.result.settings
        assert found is not None
        values = (found.bias, found.lower_limit, found.upper_limit, found.sd)
        cis = (found.bias_ci, found.lower_limit_ci, found.upper_limit_ci, None)
        names = (
            "Mean difference",
            "Lower limit of agreement",
            "Upper limit of agreement",
            "SD of the differences",
        )
        replicated = " of single measurements" * self.result.replicated
        footnote = f"The limits are the mean ± 1.96 SD, and should hold 95% of the differences{replicated}."
        if drift := agreement.drifts(self.result.observations.points, settings):
            way = "rise" if drift > 0 else "fall"
            footnote += f" But the differences {way} with the level: go by the bias at each decision level."
        heading = "Percent" if settings[DIFFERENCES] == "percent" else "log₁₀" if settings[X.log] else "Value"
        fields = [words("Quantity", names), *estimates(heading, values, cis, settings[LEVEL])]
        if settings[X.log]:
            ratios = [*(10**value for value in values[:3]), None]
            ends = [ci and (10 ** ci[0], 10 ** ci[1]) for ci in cis]
            fields += estimates("Ratio Y/X", ratios, ends, settings[LEVEL])
        return Table("Bland-Altman", fields, footnote)
