"""The YFE dial, and the line that swings with it."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from bothways.fitting.projection import project
from bothways.inference.fit import Fit
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL
from bothways.methods.registry import DIAL, METHOD
from bothways.methods.yfe import YFE
from bothways.output.figures.figure import Figure
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.project.appearance import RESIDUALS, SELECTED
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.results import Results
from bothways_gui.widgets.basics import Slider, column, described, label, letters, row
from bothways_gui.widgets.controls import control_for

STEPS = 100
MAX_POINTS_REFITTED_LIVE = 20_000
"""With more, a drag moves only the line and its residuals, and the rest follows on release."""


class Dial(QWidget):
    dragged = Signal()

    def __init__(self, results: Results) -> None:
        super().__init__()
        self.results, self.session = results, results.session
        self._gesture: object = None
        self.slider = described(Slider(), YFE.label, YFE.help)
        self.slider.setRange(0, STEPS)
        self.slider.setTickPosition(Slider.TickPosition.TicksBelow)
        self.slider.setTickInterval(STEPS // 4)
        self.slider.sliderPressed.connect(self._press)
        self.slider.valueChanged.connect(self._move)
        self.slider.sliderReleased.connect(self._release)
        self._field = control_for(YFE, self._set)
        self._field.widget.setFixedWidth(letters(self, 8))
        self.chart = described(FigureView(results.runner, bare=True), "Slope against YFE", "")
        self.chart.setFixedHeight(100)
        self._about_chart = label("Slope against YFE. Hover for names.", faint=True, scale=0.9)
        heading = row(label(YFE.label, bold=True, wrap=False), None, self._field.widget)
        track = row(label("X on Y", wrap=False), self.slider, label("Y on X", wrap=False))
        self.setLayout(column(heading, track, self.chart, self._about_chart, spacing=3))

    @property
    def value(self) -> float:
        return self.slider.value() / STEPS

    def show_value(self) -> None:
        if (analysis := self.session.analysis) and not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(analysis.settings[YFE] * STEPS))
            self._field.show(analysis.settings[YFE])

    def show_chart(self, figure: Figure | None) -> None:
        for widget in (self.chart, self._about_chart):
            widget.setVisible(figure is not None)
        self.chart.display(figure or Figure([]))

    def preview(self, view: FigureView) -> None:
        """Move the line, and shear its residuals, at once and whatever the number of points."""
        presentation, lines = self.results.content.presentation, view.panel("lines")
        if not isinstance(presentation, FitPresentation) or presentation.figures.grouped or lines is None:
            return
        settings = presentation.result.settings.setting(YFE, self.value).setting(INTERVAL, "none")
        new = fit_line(DIAL, presentation.result.observations.points, settings)
        if new.error:
            return
        lines.move_rule(DIAL.id, new.line)
        residuals = view.panel("residuals")
        if residuals is None or not presentation.figures.selected or presentation.figures.in_sds:
            return
        old, way = presentation.figures.selected[0], presentation.display[RESIDUALS]
        before, after = _residual_per_height(old, way), _residual_per_height(new, way)
        if math.isfinite(before * after) and before:
            start = residuals.scales[0].low
            gap = -new.line.residuals(start, old.line.y_at(start))
            residuals.shear_dots(after / before, after * (old.line.slope - new.line.slope), -after * gap)

    def _press(self) -> None:
        self._gesture = object()
        self._set(self.value)

    def _move(self) -> None:
        dataset = self.session.dataset
        if self.slider.isSliderDown():
            self._field.show(self.value)
            self.dragged.emit()
            if dataset is not None and len(dataset) > MAX_POINTS_REFITTED_LIVE:
                return
        self._set(self.value)

    def _release(self) -> None:
        self._set(self.value)
        self._gesture = None

    def _set(self, value: float | None) -> None:
        """Using the dial shows its line and selects it."""
        analysis = self.session.analysis
        if analysis is None:
            return
        methods = tuple(dict.fromkeys((*analysis.settings[METHOD], DIAL.id)))
        settings = analysis.settings.setting(METHOD, methods)
        settings = settings.setting(YFE, None if value == YFE.default else value)
        changed = replace(analysis, settings=settings, display=analysis.display.setting(SELECTED, DIAL.id))
        self.session.change_analysis("Turn the dial", changed, self._gesture)


def _residual_per_height(fit: Fit, way: str) -> float:
    """A residual is this times the point's height above the line, if all are measured the same way."""
    direction, line, unit = fit.direction(way), fit.line, fit.points.units[1]
    if any(map(np.ndim, direction)) or math.isinf(line.slope):
        return math.nan
    return float(project(np.array(line.x), np.array(line.y + unit), line, direction).residuals / unit)
