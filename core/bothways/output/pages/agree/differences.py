"""The plot of the differences, and the table of their limits."""

from dataclasses import dataclass, replace

import numpy as np

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.differences import differences, drifts
from bothways.analyses.agree.options import AGAINST, DIFFERENCES
from bothways.analyses.agree.verdicts import allowable_error
from bothways.arrays import Floats
from bothways.inference.intervals.choice import LEVEL
from bothways.options import Settings
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import (
    FAINT,
    INK,
    Axis,
    Band,
    Dots,
    Figure,
    Mark,
    Panel,
    Pen,
    Texts,
    level,
    span,
)
from bothways.output.pages import scatter
from bothways.output.pages.agree.samples import flagged_marks
from bothways.output.tables.table import Table, estimates, words
from bothways.points.declared_errors import X, Y
from bothways.points.points import Points
from bothways.points.time_scales import as_elapsed, time_scale
from bothways.progress import Progress


@dataclass(frozen=True, eq=False)
class Differences:
    agreement: Agreement

    def figure(self, progress: Progress) -> Figure:
        panels = self.panels()
        return Figure(panels, 2 if len(panels) > 1 else 1)

    def panels(self) -> list[Panel]:
        """By default against the mean; or against X if there is a total error, which is defined on X."""
        observations, settings = self.agreement.observations, self.agreement.settings
        default = None if self.agreement.outside is None else observations.x.name
        names = [observations.dataset.column(name).name for name in settings[AGAINST]]
        return [self._panel(name) for name in names] or [self._panel(default)]

    def _panel(self, against: str | None) -> Panel:
        agreement, found = self.agreement, self.agreement.found.bland_altman
        observations, settings = agreement.observations, agreement.settings
        assert found is not None
        every = Dots(agreement.points.x, agreement.points.y, palette.POINTS, agreement.rows)
        dots = [every, *flagged_marks(agreement), *scatter.excluded_marks(observations)]
        axis, dots = self._placed(dots, against)
        x_range, marks = span([each.x for each in dots if each.sets_range]), list[Mark]()
        reach = [np.array([found.lower_limit_ci[0], found.upper_limit_ci[1], 0])]
        if against == observations.x.name and agreement.outside is not None:
            marks.append(band := self._allowable_band(np.linspace(*x_range, 201)))
            reach += [np.quantile(band.low, [0.3]), np.quantile(band.high, [0.7])]
        ci_label = f"{numbers.percent(settings[LEVEL])} confidence intervals"
        limit_pen = Pen(INK, (5, 2), 0.8)
        lines = {
            "Bias": (found.bias, found.bias_ci, Pen(INK, (), 1.3)),
            "−1.96 SD": (found.lower_limit, found.lower_limit_ci, limit_pen),
            "+1.96 SD": (found.upper_limit, found.upper_limit_ci, limit_pen),
        }
        for name, (value, ci, pen) in lines.items():
            # Three more bands would hide the allowable one.
            if agreement.outside is None:
                ends = np.full(2, ci[0]), np.full(2, ci[1])
                marks.append(Band(np.array(x_range), *ends, FAINT, ci_label, opacity=0.12))
            marks.append(level(value, pen, key=name))
        texts = [
            f"{name} {numbers.rounded(value, numbers.half_width(ci))}"
            for name, (value, ci, _) in lines.items()
        ]
        named = Texts(np.full(3, x_range[1]), np.array([each[0] for each in lines.values()]), texts, "right")
        first, second = (each.name for each in scatter.as_fitted(observations))
        unit = "log₁₀" if settings[X.log] else observations.y.unit
        unit = "% of the mean" if settings[DIFFERENCES] == "percent" else unit
        label = f"{second} − {first} ({unit})" if unit else f"{second} − {first}"
        return Panel(
            replace(axis, limits=x_range),
            Axis(label, limits=span([*reach, *(each.y for each in dots if each.sets_range)])),
            [*marks, level(0.0, palette.REFERENCE), *dots, named],
        )

    def _placed(self, dots: list[Dots], against: str | None) -> tuple[Axis, list[Dots]]:
        """Points of the main plot, moved to their differences."""
        observations, settings = self.agreement.observations, self.agreement.settings
        first, second = scatter.as_fitted(observations)
        column = None
        if against is None:
            replicated = settings[X.replicates] or settings[Y.replicates]
            both = "the two methods" if replicated else f"{first.name} and {second.name}"
            axis = Axis(replace(observations.y, name=f"Mean of {both}").title, settings[X.log])
        elif against == observations.x.name:
            axis = Axis(first.title, settings[X.log])
        else:
            column = observations.dataset.column(against)
            time = time_scale(column, Settings())
            axis, column = Axis(column.title, time=time), as_elapsed(column, time)
        placed = []
        for each in dots:
            means, values, _ = differences(Points(each.x, each.y), settings)
            if column:
                x = column.values[each.rows]
            elif against is None:
                x = means
            else:
                x = each.x
            moved, drawn = replace(each, x=x, y=values), np.isfinite(x + values)
            placed.append(moved if drawn.all() else moved.take(np.flatnonzero(drawn)))
        return axis, placed

    @np.errstate(all="ignore")
    def _allowable_band(self, x: Floats) -> Band:
        settings = self.agreement.settings
        own = 10**x if settings[X.log] else x
        limit = allowable_error(own, settings)
        assert limit is not None
        edges = [own - limit, own + limit]
        if settings[X.log] or settings[DIFFERENCES] == "percent":
            # Neither scale goes below a result of 0.
            x, edges = x[own > 0], [np.maximum(edge, 1e-9 * own)[own > 0] for edge in edges]
        low, high = (
            differences(Points(x, np.log10(edge) if settings[X.log] else edge), settings)[1] for edge in edges
        )
        return Band(
            x, low, high, palette.COLOURS[2], "Allowable total error", Pen(palette.COLOURS[2], (), 0.6), 0.12
        )

    def table(self) -> Table:
        found, settings = self.agreement.found.bland_altman, self.agreement.settings
        assert found is not None
        rows = {
            "Mean difference": (found.bias, found.bias_ci),
            "Median difference": (found.median, found.median_ci),
            "Lower limit of agreement": (found.lower_limit, found.lower_limit_ci),
            "Upper limit of agreement": (found.upper_limit, found.upper_limit_ci),
            "SD of the differences": (found.sd, None),
        }
        values, cis = zip(*rows.values(), strict=True)
        single = found.subjects or settings[X.replicates] or settings[Y.replicates]
        of_what = " of single measurements" if single else ""
        footnote = f"The limits are the mean ± 1.96 SD, and should hold 95% of the differences{of_what}."
        if drift := drifts(self.agreement.points, settings):
            way = "rise" if drift > 0 else "fall"
            footnote += f" But the differences {way} with the level: go by the bias at each decision level."
        scale = "log₁₀" if settings[X.log] else "Value"
        heading = "Percent" if settings[DIFFERENCES] == "percent" else scale
        fields = [words("Quantity", list(rows)), *estimates(heading, values, cis, settings[LEVEL])]
        if settings[X.log]:
            with np.errstate(over="ignore"):
                ratios = [*np.power(10.0, values[:-1]), None]
                ends = [ci and tuple(np.power(10.0, ci)) for ci in cis]
            fields += estimates("Ratio Y/X", ratios, ends, settings[LEVEL])
        return Table("Bland-Altman", fields, footnote)
