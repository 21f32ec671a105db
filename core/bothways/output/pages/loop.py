"""How a loop is shown."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from bothways.analyses.loop import Loop, LoopResult
from bothways.inference.fit import Fit
from bothways.inference.intervals.choice import INTERVAL_OPTIONS
from bothways.methods.yfe import YFE
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import (
    Axis,
    Band,
    ColourScale,
    Curve,
    Dots,
    Figure,
    Mark,
    Panel,
    Pen,
    Rule,
    segments,
)
from bothways.output.pages import scatter
from bothways.output.pages.fit import prose
from bothways.output.pages.fit import tables as fit_tables
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.table import Field, Table, figures, words
from bothways.points.generator import INTERCEPT, X_SLOPE, Y_SLOPE
from bothways.progress import Progress
from bothways.project import appearance as look
from bothways.wording import listed

MAX_NAMED = 12
MAX_ENDLESS = 100
"""More lines than this are drawn as a few curves with ends, which is far quicker."""
_TRUE_LINE_OPTIONS = (X_SLOPE, Y_SLOPE, INTERCEPT)


def _shown(loop: Loop, value: Any) -> str:
    return numbers.rounded(value) if loop.option.is_numeric else loop.option.choices[value]


def _name(loop: Loop) -> str:
    return "YFE" if loop.option is YFE else loop.option.label


class LoopPresentation(Presentation[LoopResult]):
    @property
    def inner(self) -> Loop:
        return self.result.loops[0]

    @cached_property
    def series(self) -> dict[str, list[Fit]]:
        """The runs that differ only in the inner loop, by what they share."""
        fits, found = self.result.fits, dict[str, list[Fit]]()
        by_method = len({fit.method for fit in fits}) > 1 and all(
            loop.option.key != "method" for loop in self.result.loops
        )
        for fit in fits:
            parts = [fit.definition.name if by_method else None, fit.group]
            parts += [
                f"{_name(loop)} = {_shown(loop, fit.varied[loop.option.key])}"
                for loop in self.result.loops[1:]
            ]
            found.setdefault(", ".join(filter(None, parts)), []).append(fit)
        return found

    def _place(self, fit: Fit) -> float:
        value = fit.varied[self.inner.option.key]
        if not self.inner.option.is_numeric:
            return float(self.inner.values.index(value))
        return float(np.log10(abs(value)) if self.inner.geometric else value)

    @cached_property
    def pens(self) -> dict[Fit, Pen]:
        places = [self._place(fit) for fit in self.result.fits]
        low, reach = min(places, default=0.0), float(np.ptp(places or [0])) or 1.0
        return {
            fit: palette.method_pen(fit.method)
            if self.inner.option.key == "method" and len(self.series) == 1
            else Pen(
                palette.scale_colour(round((self._place(fit) - low) / reach * 32) / 32),
                palette.nth_dash(index),
            )
            for index, fits in enumerate(self.series.values())
            for fit in fits
        }

    def _after_the_varied(self, results: list[Field]) -> list[Field]:
        fields = []
        for loop in self.result.loops:
            values = [fit.varied[loop.option.key] for fit in self.result.fits]
            if loop.option.key != "method":
                fields.append(
                    figures(_name(loop), values, digits=6)
                    if loop.option.is_numeric
                    else words(_name(loop), values)
                )
        return fields + [each for each in results if each.name not in [field.name for field in fields]]

    def summary(self) -> list[Table]:
        table = fit_tables.lines_table(self.result.fits, [self.pens[fit] for fit in self.result.fits])
        first, *rest = table.fields
        fields = [first, *self._after_the_varied([*rest, *fit_tables.derived_results(self.result.fits)])]
        return [replace(table, title="Runs", fields=fields, keys=(), footnote="")]

    def results(self) -> Table:
        table = fit_tables.details_table(self.result.fits)
        return replace(table, fields=self._after_the_varied(table.fields), keys=())

    def own_pages(self) -> list[Page]:
        return [
            Page("plot", "Plot", self._family, controls=(look.EQUAL_ASPECT, look.TRUE_LINE)),
            Page("trend", "Against the loop", self._trend, controls=(look.LOOP_RESULT,)),
            Page("details", "Details", tables=lambda progress: [self.results()], in_report=False),
            *self.left_out_pages(),
        ]

    def _family(self, progress: Progress) -> Figure:
        observations, inner = self.result.observations, self.inner
        panel = Panel(
            *scatter.data_axes(observations),
            scatter.point_marks(observations, self.display),
            equal_aspect=self.display[look.EQUAL_ASPECT],
        )
        named = (
            len(self.result.fits) <= MAX_NAMED or not inner.option.is_numeric or len(set(inner.values)) == 1
        )
        rules = []
        for name, fits in self.series.items():
            for fit in (fit for fit in fits if not fit.error):
                value = _shown(inner, fit.varied[inner.option.key])
                own = value if inner.option.key == "method" else f"{_name(inner)} = {value}"
                label = (
                    ", ".join(filter(None, (own, name)))
                    if len(self.result.fits) <= MAX_NAMED
                    else own
                    if named
                    else name
                )
                rules.append(Rule(fit.line, self.pens[fit], label if named or len(self.series) <= 4 else ""))
        marks: list[Mark] = list(rules)
        if len(rules) > MAX_ENDLESS:
            marks = []
            for pen in dict.fromkeys(rule.pen for rule in rules):
                alike = [rule for rule in rules if rule.pen == pen]
                (x0, x1), (y0, y1) = np.moveaxis(
                    np.array([rule.across(*panel.spans) for rule in alike]), 0, -1
                )
                marks.append(
                    Curve(
                        *segments(x0, y0, x1, y1), replace(pen, width=0.6), alike[0].label, sets_range=False
                    )
                )
        scale = (
            None
            if named
            else ColourScale(
                _name(inner),
                min(inner.values),
                max(inner.values),
                inner.geometric and min(inner.values) > 0,
            )
        )
        return Figure([replace(panel, marks=panel.marks + marks)], scale=scale)

    def _trend(self, progress: Progress) -> Figure:
        choice, inner, marks = self.display[look.LOOP_RESULT], self.inner, list[Mark]()
        quantity, _, width = choice.partition("-")
        for index, (name, fits) in enumerate(self.series.items()):
            fits = sorted(fits, key=self._place)
            x = np.array([self._place(fit) for fit in fits])
            low, high = np.array([getattr(fit, f"{quantity}_ci") or (np.nan, np.nan) for fit in fits]).T
            y = np.array([getattr(fit, quantity) for fit in fits], float) if not width else high - low
            y[~np.isfinite(y)] = np.nan
            one_per_method = len({fit.method for fit in fits}) == 1 and len(self.series) == len(
                {fit.method for fit in self.result.fits}
            )
            pen = palette.method_pen(fits[0].method) if one_per_method else palette.group_style(index)[0]
            label = (
                (name or (fits[0].definition.name if inner.option.is_numeric else ""))
                if len(self.series) <= MAX_NAMED
                else ""
            )
            interval = numbers.ci_name(fit_tables.shared_level(fits))
            if not width and len(self.series) == 1 and np.isfinite(high).all():
                marks.append(
                    Curve(
                        *segments(x, low, x, high),
                        Pen(pen.colour, (), 0 if inner.option.is_numeric else 0.6),
                        "" if inner.option.is_numeric else interval,
                    )
                )
                marks += [Band(x, low, high, pen.colour, interval)] if inner.option.is_numeric else []
            if inner.option.is_numeric:
                marks.append(Curve(x, y, pen, label))
            if len(self.result.fits) <= 200:
                marks.append(Dots(x, y, pen.colour, label="" if inner.option.is_numeric else label, size=1.3))
        truths = scatter.true_line(self.result.observations, self.display)
        if not width and not any(loop.option in _TRUE_LINE_OPTIONS for loop in self.result.loops):
            for rule in (each for each in truths if isinstance(each, Rule)):
                true = rule.line.slope if quantity == "slope" else rule.line.y_at(0.0)
                ends = np.array(
                    [min(map(self._place, self.result.fits)), max(map(self._place, self.result.fits))]
                )
                marks.append(Curve(ends, np.full(2, true), rule.pen, f"True {quantity}"))
        names = () if inner.option.is_numeric else tuple(_shown(inner, value) for value in inner.values)
        x_axis = Axis(
            inner.option.label, inner.geometric, (-0.5, len(names) - 0.5) if names else (None, None), names
        )
        return Figure([Panel(x_axis, Axis(look.LOOP_RESULT.choices[choice]), marks)])

    def methods_paragraph(self) -> tuple[str, list[str]]:
        said = prose.data_sentences(self.result.observations, self.result.fits)
        for loop in self.result.loops:
            values = listed([_shown(loop, value) for value in loop.values], 8)
            said.append(f"The fit was repeated with “{loop.option.label}” set to {values}.")
        methods = list({fit.method: fit.definition for fit in self.result.fits}.values())
        said += map(prose.definition, methods)
        if not any(loop.option in INTERVAL_OPTIONS for loop in self.result.loops):
            said += prose.interval_sentences(self.result.fits)
        return " ".join([*said, prose.SOFTWARE]), prose.references(methods)
