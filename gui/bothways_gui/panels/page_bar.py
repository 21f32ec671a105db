"""The controls above a page: how it is shown, and the tools for working on its points."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from bothways.options import Kind, Option
from bothways.output.pages.optimise import OptimisePresentation
from bothways.project.appearance import BAND, DISPLAY_OPTIONS, STEP
from bothways_gui.content import Content
from bothways_gui.results import Results, State
from bothways_gui.widgets.basics import Slider, ToolButton, described, holding, label, row, tip
from bothways_gui.widgets.controls import control_for


def action_button(action: QAction, text: bool = False) -> QToolButton:
    made = described(QToolButton(autoRaise=True), action.iconText(), "")
    made.setDefaultAction(action)
    made.setToolButtonStyle(
        Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    )
    return made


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
            self.slider.blockSignals(True)
            self.slider.setRange(0, presentation.last_step)
            self.slider.setValue(presentation.step)
            self.slider.blockSignals(False)

    def stop(self) -> None:
        self._clock.stop()
        self.play.show_icon("run")
        self.play.setText("Play")

    def _toggle(self) -> None:
        if self._clock.isActive():
            self.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._clock.start(max(60, min(600, 6000 // (self.slider.maximum() + 1))))
        self.play.show_icon("pause")
        self.play.setText("Pause")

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
        self._choices = {
            option: control_for(option, partial(self._change, option))
            for option in DISPLAY_OPTIONS
            if option.kind is Kind.CHOICE
        }
        self._boxes = {}
        for option, control in self._choices.items():
            control.widget.setMinimumWidth(
                max(map(self.fontMetrics().horizontalAdvance, option.choices.values())) + 34
            )
            self._boxes[option] = holding(
                row(*[label(option.label, wrap=False)] * (option is not BAND), control.widget, spacing=4)
            )
        self._show = ToolButton("Show ", "What else the plot shows.")
        self._show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._show.setMenu(menu := QMenu(self._show, toolTipsVisible=True))
        self.switches = {
            option: menu.addAction(option.label) for option in DISPLAY_OPTIONS if option.kind is Kind.SWITCH
        }
        for option, entry in self.switches.items():
            entry.setCheckable(True)
            entry.setToolTip(tip(option.help))
            entry.triggered.connect(
                lambda on, option=option: self._change(option, None if on == option.default else on)
            )
        self.player = StepPlayer(results)
        self._tools = holding(
            row(
                *(action_button(actions[key]) for key in ("selecting", "exclude", "restore", "reset")),
                spacing=1,
            )
        )
        layout = row(*self._boxes.values(), self._show, self.player, None, self._tools, spacing=8)
        layout.setContentsMargins(6, 3, 4, 3)
        self.setLayout(layout)

    def display(self, content: Content) -> None:
        controls, analysis = content.page.controls if content.page else (), self.session.analysis
        self.setVisible(bool(controls) or content.figure is not None)
        self._tools.setVisible(content.figure is not None)
        self._show.setVisible(any(option in controls for option in self.switches))
        self.player.setVisible(STEP in controls)
        if STEP in controls and isinstance(content.presentation, OptimisePresentation):
            self.player.display(content.presentation)
        else:
            self.player.stop()
        if analysis is None:
            return
        for option, control in self._choices.items():
            self._boxes[option].setVisible(option in controls)
            control.show(analysis.display[option])
        for option, entry in self.switches.items():
            entry.setVisible(option in controls)
            entry.setChecked(bool(analysis.display[option]))

    def _change(self, option: Option[Any], value: Any) -> None:
        self.session.change_display({option.key: value})
