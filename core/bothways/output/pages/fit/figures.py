"""The figures of a fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.analyses.fit.analysis import FitResult
from bothways.arrays import Floats, Indices
from bothways.fitting.line import Line
from bothways.fitting.projection import project
from bothways.inference.fit import Fit
from bothways.inference.groups.comparison import Comparison
from bothways.methods.registry import DIAL
from bothways.options import Settings
from bothways.output import numbers
from bothways.output.figures import maths, palette
from bothways.output.figures.figure import (
    ELLIPSES,
    FAINT,
    INK,
    Axis,
    Band,
    Curve,
    Dots,
    Figure,
    Mark,
    Panel,
    Pen,
    Rule,
    level,
    segments,
    segments_between,
    span,
)
from bothways.output.pages import scatter
from bothways.output.pages.fit import equation
from bothways.output.pages.grids import MAX_PANELS, grid
from bothways.points.data_options import GROUP
from bothways.points.declared_errors import X, Y
from bothways.progress import Progress, part
from bothways.project import appearance as look

MAX_BANDS = 12
MAX_NAMED_GROUPS = 40
STYLES = 36
STRONG = 1.5


def coincide(a: Line, b: Line, units: tuple[float, float]) -> bool:
    if math.isinf(a.slope) or math.isinf(b.slope):
        return bool(a.slope == b.slope and abs(a.x - b.x) <= 1e-9 * units[0])
    return bool(abs(a.slope - b.slope) * units[0] + abs(a.residuals(b.x, b.y)) <= 1e-9 * units[1])


def method_rules(fits: list[Fit], pen: Callable[[Fit], Pen]) -> list[Mark]:
    """One line for each method, the widest on top. Lines that coincide share a label that names them all."""
    rules: list[Mark] = []
    for fit in fits:
        same = [other for other in fits if coincide(fit.line, other.line, fit.points.units)]
        # The legend shows the pen that ends up on top, leaving aside the dial's sparse dots.
        on_top = max(reversed(same), key=lambda other: (other.definition is not DIAL, pen(other).width))
        label = " = ".join(other.title for other in same) if on_top is fit else ""
        rules.append(Rule(fit.line, pen(fit), label, fit.method))
    order = [(fit.definition is DIAL, pen(fit).width) for fit in fits]
    return [rules[index] for index in sorted(range(len(fits)), key=order.__getitem__)]


@dataclass(frozen=True, eq=False)
class FitFigures:
    result: FitResult
    display: Settings

    @cached_property
    def selected(self) -> list[Fit]:
        """The selected method's lines: one, or one for each group."""
        lines = [fit for fit in self.result.fits if not fit.error]
        chosen = [fit for fit in lines if fit.method == self.display[look.SELECTED]]
        return chosen or [fit for fit in lines if fit.method == lines[0].method]

    @cached_property
    def groups(self) -> dict[str | None, tuple[int, Indices | slice]]:
        members = {fit.group: fit.members for fit in self.result.fits}
        if not self.result.observations.points.is_plain:
            # A method that left out limits or outliers has fewer members than its group.
            members = {name: self.result.observations.points_by_group[name][0] for name in members}
        return {name: (index, each) for index, (name, each) in enumerate(members.items())}

    @property
    def grouped(self) -> bool:
        return bool(self.groups) and None not in self.groups

    @cached_property
    def lone(self) -> bool:
        return not self.grouped and sum(not fit.error for fit in self.result.fits) == 1

    def pen(self, fit: Fit) -> Pen:
        """The selected line is the strongest. The dial's stays dotted, to show the line that it lies on."""
        if self.grouped:
            return replace(palette.group_style(self.groups[fit.group][0])[0], width=1.2)
        own = palette.method_pen(fit.method)
        if fit not in self.selected:
            return replace(own, width=0.8 * own.width)
        if self.lone:
            return Pen(INK, (), STRONG)
        return replace(own, dash=own.dash if fit.definition is DIAL else (), width=1.2 * STRONG)

    def key(self, fit: Fit) -> str:
        return fit.method if fit.group is None else fit.group

    def group_title(self, name: str | None) -> str:
        """A bare number or letter needs its column's name."""
        return f"{self.result.settings[GROUP]} {name}" if len(str(name)) <= 3 else str(name)

    def dots(self, x: Floats, y: Floats, named: bool = False) -> list[Mark]:
        """Something of every point, in the style of its group."""
        rows, points = self.result.observations.rows, self.result.observations.points
        rings = self._rings(x, y, self.selected)
        if not self.grouped:
            dots = Dots(x, y, palette.POINTS if self.lone else FAINT, rows)
            return scatter.with_arrows(dots, points) + rings
        entries, marks = list(self.groups.items()), list[Mark]()
        named = named and len(entries) <= MAX_NAMED_GROUPS
        stride = len(entries) if named else STYLES
        for index, (name, _) in enumerate(entries[:stride]):
            members = np.concatenate([each for _, (_, each) in entries[index::stride]])
            pen, shape = palette.group_style(index)
            label = self.group_title(name) if named else ""
            dots = Dots(x[members], y[members], pen.colour, rows[members], label, shape=shape, key=str(name))
            marks += scatter.with_arrows(dots, points, members)
        return marks + rings

    def _rings(self, x: Floats, y: Floats, fits: list[Fit]) -> list[Mark]:
        odd = np.concatenate([np.empty(0, int), *(fit.outlier_places for fit in fits)])
        rings = Dots(x[odd], y[odd], INK, label="Discounted outliers", shape="ring", size=2.2, key="outliers")
        return [rings] if len(odd) else []

    def gathered(self, of_fit: list[Floats]) -> Floats:
        """One value for each point, from the selected lines' own."""
        if not self.grouped and of_fit and len(of_fit[0]) == len(self.result.observations.points):
            return of_fit[0]
        values = np.full(len(self.result.observations.points), np.nan)
        for fit, some in zip(self.selected, of_fit, strict=True):
            values[fit.members] = some
        return values

    @property
    def in_sds(self) -> bool:
        """Where each point has errors of its own, only distances in SDs can be compared."""
        return self.display[look.RESIDUALS] == "own" and any("mswd" in fit.details for fit in self.selected)

    @cached_property
    def residuals(self) -> Floats:
        if self.in_sds:
            return self.gathered([fit.residuals_in_sds() for fit in self.selected])
        return self.gathered([fit.residuals(self.display[look.RESIDUALS]) for fit in self.selected])

    def _band(self, fit: Fit, x_range: tuple[float, float], progress: Progress) -> list[Mark]:
        if self.display[look.BAND] == "none" or len(self.selected) > MAX_BANDS or self._parallel(fit):
            return []
        band = fit.band(progress)
        if band is None or math.isinf(band.slope_ci[0]):
            return []
        x = np.linspace(*x_range, 101)
        new_point = fit.new_point_sd(x) if self.display[look.BAND] == "prediction" else None
        colour, level_text = self.pen(fit).colour, numbers.percent(fit.level)
        whose = "" if self.lone or self.grouped else f" of {fit.title}"
        how = ", bootstrap" if band is not fit.uncertainty else ""
        label, shade = f"{level_text} confidence band{whose}{how}", 0.14 if colour == INK else 0.18
        marks: list[Mark] = [Band(x, *band.limits_at(x), colour, label, opacity=shade, key=self.key(fit))]
        if new_point is not None:
            label, edge = f"{level_text} prediction band{whose}{how}", Pen(colour, (5, 2), 0.7)
            marks.append(Band(x, *band.limits_at(x, new_point), colour, label, edge, 0, "prediction"))
        if self.display[look.BAND] == "scatter" and (model := fit.definition.real_scatter):
            heights, sd = fit.line.y_at(x), model.vertical(fit.problem, fit.line)
            label, edge = f"Real scatter{whose}, ±1σ", Pen(colour, (1, 2), 0.9)
            marks.append(Band(x, heights - sd, heights + sd, colour, label, edge, 0, "scatter"))
        return marks

    def _comparison(self, fit: Fit) -> Comparison | None:
        """That which gives the group a parallel line, if those are wanted."""
        found = self.result.comparisons if self.grouped and self.display[look.PARALLEL_LINES] else []
        return next((each for each in found if each.method == fit.method and fit.group in each.groups), None)

    def _parallel(self, fit: Fit) -> Line | None:
        comparison = self._comparison(fit)
        return comparison.parallel_line(str(fit.group)) if comparison else None

    def _segments(self, fit: Fit) -> list[Mark]:
        if not self.display[look.SEGMENTS]:
            return []
        some = fit.points.take(scatter.thinned(fit.n))
        sx, sy, rho = (
            each[scatter.thinned(fit.n)] if np.ndim(each) else each
            for each in fit.direction(self.display[look.RESIDUALS])
        )
        ends = project(some.x, some.y, fit.line, (sx, sy, rho))
        pen = Pen(self.pen(fit).colour, (), 0.5)
        return [Curve(*segments(some.x, some.y, ends.x, ends.y), pen, key="segments", sets_range=False)]

    def _line_over_own_points(self, fits: list[Fit], label: str) -> Curve:
        ends = []
        for fit in fits:
            # It spans the group's x, unless it is so steep that it would run far past the points.
            low, high = span([fit.points.y])
            rule = Rule(self._parallel(fit) or fit.line)
            ends.append(rule.across(span([fit.points.x]), (2 * low - high, 2 * high - low)))
        return Curve(*segments_between(ends), self.pen(fits[0]), label, False, self.key(fits[0]))

    def _lines(self) -> list[Mark]:
        if not self.grouped:
            return method_rules([fit for fit in self.result.fits if not fit.error], self.pen)
        by_style: dict[Pen, list[Fit]] = {}
        for fit in self.selected:
            by_style.setdefault(self.pen(fit), []).append(fit)
        lines: list[Mark] = []
        for fits in by_style.values():
            label = f"{fits[0].title}, common slope" if self._comparison(fits[0]) else fits[0].title
            lines.append(self._line_over_own_points(fits, label))
        return lines

    def main_panel(
        self, progress: Progress, extra: list[Mark] | None = None, r_squared: bool = False
    ) -> Panel:
        observations = self.result.observations
        marks: list[Mark] = [
            *scatter.error_marks(observations.points, self.display),
            *self.dots(observations.points.x, observations.points.y, named=True),
        ]
        if marks[0].key == ELLIPSES and scatter.errors_show(observations.points):
            # Full-sized points would hide the smaller ellipses.
            marks = [
                replace(mark, size=0.5 * mark.size) if isinstance(mark, Dots) else mark for mark in marks
            ]
        marks = self._with_equations(marks) if self.grouped else marks
        panel = Panel(
            *scatter.data_axes(observations),
            [*marks, *scatter.excluded_marks(observations)],
            equal_aspect=self.display[look.EQUAL_ASPECT],
        )
        x_range, y_range = panel.spans
        under: list[Mark] = []
        for index, fit in enumerate(self.selected):
            reach = span([fit.points.x]) if self.grouped else x_range
            under += self._band(fit, reach, part(progress, index, len(self.selected)))
            under += self._segments(fit) if len(self.selected) <= MAX_NAMED_GROUPS else []
        over = [*(extra or []), *scatter.true_line(observations, self.display), *self._lines()]
        return replace(
            panel,
            x=replace(panel.x, limits=x_range),
            y=replace(panel.y, limits=y_range),
            marks=under + panel.marks + over,
            key="lines",
            equation=self._equation(r_squared),
        )

    def residual_axis(self) -> Axis:
        settings = self.result.settings
        if self.in_sds:
            return Axis("Residual, σ")
        sx, sy, _ = self.selected[0].direction(self.display[look.RESIDUALS])
        if not np.any(sx):
            name = "Y residual"
        elif not np.any(sy):
            name = "X residual"
        else:
            name = "Residual"
        return Axis(f"{name}, log₁₀" if settings[X.log] or settings[Y.log] else name)

    @property
    def _has_equations(self) -> bool:
        return self.display[look.EQUATION] and 0 < len(self.selected) <= MAX_BANDS

    def _equation(self, r_squared: bool) -> tuple[str, ...]:
        if not self._has_equations:
            return ()
        fit, observations = self.selected[0], self.result.observations
        if not self.grouped:
            return (*([] if self.lone else [fit.title]), *equation.for_figure(fit, observations, r_squared))
        return tuple(equation.time_clauses(observations))

    def _with_equations(self, marks: list[Mark]) -> list[Mark]:
        """Each group's equation follows its name in the legend."""
        texts = {
            fit.group: maths.Maths(equation.formula(replace(fit, line=self._parallel(fit) or fit.line), True))
            for fit in (self.selected if self._has_equations else ())
        }
        return [
            replace(mark, label=maths.joined(mark.label, ": ", texts[mark.key]))
            if mark.key in texts
            else mark
            for mark in marks
        ]

    def main(self, progress: Progress) -> Figure:
        if self.grouped and self.display[look.SMALL_MULTIPLES]:
            return self._small_multiples(progress)
        top = self.main_panel(progress, r_squared=True)
        if not self.selected:
            return Figure([top])
        marks = [level(0.0, Pen(FAINT if self.grouped else self.pen(self.selected[0]).colour, (), 0.7))]
        dots = self.dots(self.result.observations.points.x, self.residuals)
        below = Panel(top.x, self.residual_axis(), [*dots, *marks], height=0.3, key="residuals")
        return Figure([top, below], share_x=True)

    def _small_multiples(self, progress: Progress) -> Figure:
        observations, panels = self.result.observations, list[Panel]()
        whole = Panel(*scatter.data_axes(observations), scatter.point_marks(observations, self.display))
        x, y = replace(whole.x, limits=whole.spans[0]), replace(whole.y, limits=whole.spans[1])
        lines = {fit.group: fit for fit in self.selected}
        for name, (index, members) in list(self.groups.items())[:MAX_PANELS]:
            pen, shape = palette.group_style(index)
            points = observations.points.take(members)
            dots = Dots(
                points.x, points.y, pen.colour, observations.rows[members], shape=shape, key=str(name)
            )
            marks = [
                *scatter.error_marks(points, self.display),
                *scatter.with_arrows(dots, points),
                *scatter.excluded_marks(observations, name),
            ]
            text: tuple[str, ...] = ()
            if fit := lines.get(name):
                text = tuple(equation.for_figure(fit, observations, True)) if self._has_equations else ()
                band = self._band(fit, span([points.x]), part(progress, index, len(self.groups)))
                line = replace(self._line_over_own_points([fit], fit.title), pen=Pen(pen.colour, (), 1.2))
                rings = self._rings(observations.points.x, observations.points.y, [fit])
                marks = [*band, *self._segments(fit), *marks, *rings, line]
            panels.append(
                Panel(x, y, marks, self.group_title(name), self.display[look.EQUAL_ASPECT], equation=text)
            )
        return grid(panels, len(self.groups), "groups")
