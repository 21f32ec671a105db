"""The controls beside the tabs: how a page is shown, and the tools for working on its points."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from bothways.options import Kind, Option
from bothways.output.figures.figure import Dots
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.output.pages.optimise import OptimisePresentation
from bothways.project.appearance import BAND, DISPLAY_OPTIONS, LOOP_RESULT, STEP
from bothways_gui.content import Content
from bothways_gui.results import Results, State
from bothways_gui.widgets.basics import Slider, ToolButton, action_button, described, holding, label, row, tip
from bothways_gui.widgets.controls import control_for


class StepPlayer(QWidget):
    def __init__(self, results: Results) -> None:
        super().__init__()
        self.results, self._gesture = results, object()
        self.play = ToolButton("Play", "Play the search, step by step.", self._toggle, "run")
        self.slider = described(Slider(), STEP.label, STEP.help)
        self.slider.setMinimumWidth(200)
        self.slider.valueChanged.connect(self._show_step)
        self._count = label(wrap=False)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        self.setLayout(row(self.play, self.slider, self._count))

    def display(self, presentation: OptimisePresentation) -> None:
        self._count.setText(f"Step {presentation.step:,} of {presentation.last_step:,}")
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, presentation.last_step)
                self.slider.setValue(presentation.step)

    def stop(self) -> None:
        self._clock.stop()
        self._name_button("Play", "run")

    def _name_button(self, text: str, icon: str) -> None:
        self.play.show_icon(icon)
        self.play.rename(text)

    def _toggle(self) -> None:
        if self._clock.isActive():
            self.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._clock.start(max(60, min(600, 6000 // (self.slider.maximum() + 1))))
        self._name_button("Pause", "pause")

    def _advance(self) -> None:
        if self.results.state is not State.RUNNING:
            self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self.stop()

    def _show_step(self, step: int) -> None:
        self.results.session.change_display(
            {STEP.key: None if step == self.slider.maximum() else step}, self._gesture
        )


class PageBar(QWidget):
    def __init__(self, results: Results, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.session = results.session
        self._plotted = control_for(LOOP_RESULT, partial(self._change, LOOP_RESULT))
        self._show = ToolButton(
            "Show ", "What the page shows: the band, the residuals, the equation and more."
        )
        self._show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._show.setMenu(menu := QMenu(self._show, toolTipsVisible=True))
        self.switches = {
            option: self._add_entry(menu, option, option.label, None)
            for option in DISPLAY_OPTIONS
            if option.kind is Kind.SWITCH
        }
        self.choices: dict[tuple[Option[Any], str], QAction] = {}
        for option in DISPLAY_OPTIONS:
            if option.kind is Kind.CHOICE and option is not LOOP_RESULT:
                menu.addSeparator()
                group = QActionGroup(menu)
                for value, text in option.choices.items():
                    named = text if option is BAND else f"{text} {option.label.lower()}"
                    self.choices[option, value] = group.addAction(self._add_entry(menu, option, named, value))
        self.player = StepPlayer(results)
        self._point_tools = holding(
            row(*(action_button(actions[key]) for key in ("selecting", "exclude", "restore")), spacing=1)
        )
        self._reset = action_button(actions["reset"])
        layout = row(self.player, self._plotted.widget, self._show, self._point_tools, self._reset, spacing=2)
        layout.setContentsMargins(0, 0, 4, 0)
        self.setLayout(layout)

    def display(self, content: Content) -> None:
        controls, analysis = content.page.controls if content.page else (), self.session.analysis
        marks = (mark for panel in (content.figure.panels if content.figure else ()) for mark in panel.marks)
        self._point_tools.setVisible(any(isinstance(mark, Dots) and mark.rows is not None for mark in marks))
        self._reset.setVisible(content.figure is not None)
        self._plotted.widget.setVisible(LOOP_RESULT in controls)
        self._show.setVisible(any(option not in (STEP, LOOP_RESULT) for option in controls))
        self.player.setVisible(STEP in controls)
        if STEP in controls and isinstance(content.presentation, OptimisePresentation):
            self.player.display(content.presentation)
        else:
            self.player.stop()
        if analysis is None:
            return
        self._plotted.show(analysis.display[LOOP_RESULT])
        for option, entry in self.switches.items():
            entry.setVisible(option in controls)
            entry.setChecked(bool(analysis.display[option]))
        shown = content.presentation
        selected = shown.figures.selected if isinstance(shown, FitPresentation) else []
        for (option, value), entry in self.choices.items():
            entry.setChecked(analysis.display[option] == value)
            applies = value != "scatter" or any(fit.definition.real_scatter for fit in selected)
            entry.setVisible(option in controls and (applies or entry.isChecked()))

    def _add_entry(self, menu: QMenu, option: Option[Any], text: str, value: str | None) -> QAction:
        """With no value, the entry is a switch."""
        entry = menu.addAction(text)
        entry.setCheckable(True)
        entry.setToolTip(tip(option.help))
        entry.triggered.connect(lambda on: self._change(option, value or on))
        return entry

    def _change(self, option: Option[Any], value: Any) -> None:
        self.session.change_display({option.key: None if value == option.default else value})
