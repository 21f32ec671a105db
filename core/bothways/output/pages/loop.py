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
    segments_between,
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
MAX_DOTTED = 200
_TRUE_LINE_OPTIONS = (X_SLOPE, Y_SLOPE, INTERCEPT)


def _shown(loop: Loop, value: Any) -> str:
    return numbers.rounded(value) if loop.option.is_numeric else loop.option.choices[value]


def _name(loop: Loop) -> str:
    return "YFE" if loop.option is YFE else loop.option.label


def _as_curves(rules: list[Rule], panel: Panel) -> list[Curve]:
    """One for each pen."""
    by_pen: dict[Pen, list[Rule]] = {}
    for rule in rules:
        by_pen.setdefault(rule.pen, []).append(rule)
    curves = []
    for pen, alike in by_pen.items():
        x, y = segments_between([rule.across(*panel.spans) for rule in alike])
        curves.append(Curve(x, y, replace(pen, width=0.6), alike[0].label, sets_range=False))
    return curves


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
        """The colour shows the place in the inner loop, in few enough shades for lines to share them."""
        if self.inner.option.key == "method" and len(self.series) == 1:
            return {fit: palette.method_pen(fit.method) for fit in self.result.fits}
        places = [self._place(fit) for fit in self.result.fits]
        low, reach = min(places, default=0.0), float(np.ptp(places or [0])) or 1.0
        pens = {}
        for index, fits in enumerate(self.series.values()):
            for fit in fits:
                share = round((self._place(fit) - low) / reach * 32) / 32
                pens[fit] = Pen(palette.scale_colour(share), palette.nth_dash(index))
        return pens

    def _after_the_varied(self, results: list[Field]) -> list[Field]:
        fields = []
        for loop in self.result.loops:
            values = [fit.varied[loop.option.key] for fit in self.result.fits]
            if loop.option.is_numeric:
                fields.append(figures(_name(loop), values, digits=6))
            elif loop.option.key != "method":
                fields.append(words(_name(loop), values))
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
            self.details_page(),
            *self.left_out_pages(),
        ]

    def _family(self, progress: Progress) -> Figure:
        observations, inner = self.result.observations, self.inner
        panel = Panel(
            *scatter.data_axes(observations),
            scatter.point_marks(observations, self.display),
            equal_aspect=self.display[look.EQUAL_ASPECT],
        )
        rules = [
            Rule(fit.line, self.pens[fit], self._label(fit, name))
            for name, fits in self.series.items()
            for fit in fits
            if not fit.error
        ]
        lines = _as_curves(rules, panel) if len(rules) > MAX_ENDLESS else rules
        scale = None
        if self._has_scale:
            low, high = min(inner.values), max(inner.values)
            scale = ColourScale(_name(inner), low, high, inner.geometric and low > 0)
        return Figure([replace(panel, marks=[*panel.marks, *lines])], scale=scale)

    @cached_property
    def _has_scale(self) -> bool:
        """Whether a scale of colours gives the inner loop's values, in place of the legend."""
        inner = self.inner
        return len(self.result.fits) > MAX_NAMED and inner.option.is_numeric and len(set(inner.values)) > 1

    def _label(self, fit: Fit, series: str) -> str:
        if self._has_scale:
            return series if len(self.series) <= 4 else ""
        value = _shown(self.inner, fit.varied[self.inner.option.key])
        own = value if self.inner.option.key == "method" else f"{_name(self.inner)} = {value}"
        return f"{own}, {series}" if series and len(self.result.fits) <= MAX_NAMED else own

    def _trend(self, progress: Progress) -> Figure:
        choice, inner = self.display[look.LOOP_RESULT], self.inner
        marks: list[Mark] = []
        for index, (name, fits) in enumerate(self.series.items()):
            marks += self._trend_of(sorted(fits, key=self._place), name, index)
        if choice in ("slope", "intercept"):
            marks += self._true_value(choice)
        names = () if inner.option.is_numeric else tuple(_shown(inner, value) for value in inner.values)
        limits = (-0.5, len(names) - 0.5) if names else (None, None)
        x_axis = Axis(inner.option.label, inner.geometric, limits, names)
        return Figure([Panel(x_axis, Axis(look.LOOP_RESULT.choices[choice]), marks)])

    @cached_property
    def _method_count(self) -> int:
        return len({fit.method for fit in self.result.fits})

    def _trend_of(self, fits: list[Fit], name: str, index: int) -> list[Mark]:
        """Over numbers, a curve in a band; over choices, dots with bars."""
        quantity, _, width = self.display[look.LOOP_RESULT].partition("-")
        numeric = self.inner.option.is_numeric
        x = np.array([self._place(fit) for fit in fits])
        low, high = np.array([getattr(fit, f"{quantity}_ci") or (np.nan, np.nan) for fit in fits]).T
        y = high - low if width else np.array([getattr(fit, quantity) for fit in fits], float)
        y[~np.isfinite(y)] = np.nan
        one_per_method = len({fit.method for fit in fits}) == 1 and len(self.series) == self._method_count
        pen = palette.method_pen(fits[0].method) if one_per_method else palette.group_style(index)[0]
        label = name if len(self.series) <= MAX_NAMED else ""
        marks: list[Mark] = []
        if not width and len(self.series) == 1 and np.isfinite(high).all():
            interval = numbers.ci_name(fit_tables.shared_level(fits))
            bars = Curve(*segments(x, low, x, high), Pen(pen.colour, (), 0.6), interval)
            # A band does not set the range, so unseen bars do that for it.
            unseen = replace(bars, pen=Pen(pen.colour, (), 0), label="")
            marks += [unseen, Band(x, low, high, pen.colour, interval)] if numeric else [bars]
        if numeric:
            marks.append(Curve(x, y, pen, label if name else fits[0].definition.name))
        if len(self.result.fits) <= MAX_DOTTED:
            marks.append(Dots(x, y, pen.colour, label="" if numeric else label, size=1.3))
        return marks

    def _true_value(self, quantity: str) -> list[Mark]:
        """For generated data, unless the loops change it."""
        rules = scatter.true_line(self.result.observations, self.display)
        if not rules or any(loop.option in _TRUE_LINE_OPTIONS for loop in self.result.loops):
            return []
        line, places = rules[0].line, list(map(self._place, self.result.fits))
        true = line.slope if quantity == "slope" else line.y_at(0.0)
        return [
            Curve(np.array([min(places), max(places)]), np.full(2, true), rules[0].pen, f"True {quantity}")
        ]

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
