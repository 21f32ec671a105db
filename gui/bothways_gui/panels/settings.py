"""The current analysis's settings."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.loop import OVER
from bothways.analyses.registry import KINDS
from bothways.analyses.result import Action
from bothways.analyses.sections import Section, sections, unused_options
from bothways.data.dataset import Dataset
from bothways.methods.registry import DIAL, METHOD, METHOD_OPTIONS
from bothways.options import Option, Settings
from bothways.points.data_options import FILTER, GROUP
from bothways.points.declared_errors import ERROR_OPTIONS, X, Y
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.points.time_scales import TIME_UNIT
from bothways.project.project import Analysis
from bothways_gui.panels.dial import Dial
from bothways_gui.panels.errors import IN_THE_BOX, ErrorsBox
from bothways_gui.panels.loop_editor import LoopEditor
from bothways_gui.panels.method_list import MethodList
from bothways_gui.panels.section_form import SectionForm
from bothways_gui.results import Results
from bothways_gui.widgets.basics import (
    Fold,
    ToolButton,
    button,
    clear,
    column,
    label,
    letters,
    row,
    scrolling,
)
from bothways_gui.widgets.controls import control_for
from bothways_gui.widgets.form import Form

LABEL_LETTERS, PANEL_LETTERS = 11, 43
AXIS_OPTIONS = (X.column, Y.column, X.log, Y.log)
WITH_OWN_CONTROLS = (*AXIS_OPTIONS, TIME_UNIT, GROUP, FILTER, *IN_THE_BOX, METHOD, *METHOD_OPTIONS, OVER)
"""Every other option gets its control in a section. The row filter is on the Data tab."""


class SettingsPanel(QWidget):
    command_wanted = Signal(str)

    def __init__(self, results: Results) -> None:
        super().__init__()
        self.results, self.session = results, results.session
        change, width = self.session.change_settings, letters(self, LABEL_LETTERS)
        self._axes = {
            option: control_for(option, partial(self._change_one, option)) for option in AXIS_OPTIONS
        }
        self._group = Form([TIME_UNIT, GROUP], change, width)
        self.errors, self.methods = ErrorsBox(self.session, width), MethodList(self.session, width)
        self.dial, self.loops = Dial(results), LoopEditor(self.session, width)
        self._presets, self._preset_labels = column(spacing=3), list[str]()
        self.folds: dict[Section, Fold] = {}
        self._first, self._last = column(spacing=2), column(spacing=0)
        self._used: list[str] = []
        self._sections: list[Section] = []
        self._fallbacks = Settings()
        self._shown_for: object = None
        self._opened_for_page: Section | None = None
        self._set_in: dict[Section, int] = {}
        """How many of each section's options are set."""
        above = (self._lay_out_axes(), self._group, self.errors, self._presets, self.loops, self._first)
        body = column(*above, self.methods, self.dial, self._last, None, margin=8, spacing=5)
        self._scroll = scrolling(body)
        self.setLayout(row(self._scroll))
        self.setMinimumWidth(letters(self, PANEL_LETTERS))
        self.session.changed.connect(self._refresh)
        results.content_changed.connect(self._take_content)
        self._refresh()

    def reveal(self, key: str) -> None:
        """Bring forward the controls that go with a page, or with a note's action.

        A section that opened for the last page closes again, unless it was used.
        """
        opened_for_page, self._opened_for_page = self._opened_for_page, None
        if key == "errors":
            self._scroll.ensureWidgetVisible(self.errors)
            self.errors.way.setFocus()
            self.errors.way.showPopup()
        for section, fold in self.folds.items():
            if section == opened_for_page and not self._set_in.get(section):
                fold.set_open(False)
            if key in section.title.lower().split() and not fold.isHidden():
                self._opened_for_page = section if fold.body.isHidden() else None
                fold.set_open(True)
                self._scroll.widget().adjustSize()  # type: ignore[union-attr]
                self._scroll.ensureWidgetVisible(fold)

    def _lay_out_axes(self) -> QGridLayout:
        axes = QGridLayout()
        axes.setSpacing(4)
        for line, variable in enumerate((X, Y)):
            box = self._axes[variable.column].widget
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            name = label(variable.column.label, bold=True, wrap=False)
            name.setBuddy(box)
            axes.addWidget(name, line, 0)
            axes.addWidget(box, line, 1)
            axes.addWidget(self._axes[variable.log].widget, line, 3)
        swap = ToolButton("Swap X and Y", "Swap X and Y, with their errors.", self._swap, "swap")
        swap.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        axes.addWidget(swap, 0, 2, 2, 1)
        axes.setColumnStretch(1, 1)
        return axes

    def _change_one(self, option: Option[Any], value: Any) -> None:
        # Naming one column fixes the other too, or the guess at it could move; unless it takes the other's.
        shown = self._fallbacks.only((X.column, Y.column)).given if option in (X.column, Y.column) else {}
        columns = {key: None if name == value else name for key, name in shown.items()}
        self.session.change_settings({**columns, option.key: value}, f"Change {option.label}")

    def _swap(self) -> None:
        if analysis := self.session.analysis:
            given, changes = (self._fallbacks | analysis.settings).given, dict[str, Any]()
            for x, y in zip(X.options, Y.options, strict=True):
                values = given if x is X.column else analysis.settings.given
                changes |= {x.key: values.get(y.key), y.key: values.get(x.key)}
            self.session.change_settings(changes, "Swap X and Y")

    def _take_content(self) -> None:
        content, analysis = self.results.content, self.session.analysis
        if content.presentation is not None and analysis is not None:
            result = content.presentation.result
            self._fallbacks = content.in_force.only(
                option
                for option in KINDS[analysis.kind].options
                if option in (X.column, Y.column) or option not in analysis.settings
            )
            named = [key for key in result.settings[METHOD] if key != "default"]
            self._used = [key for key in content.presentation.method_ids() if key not in named]
        elif not content.error:
            self._fallbacks, self._used = Settings(), []
        self.errors.offer(content.suggested_errors)
        if analysis is not None:
            self.dial.show_chart(content.dial)
        self._refresh()

    def _refresh(self) -> None:
        analysis, dataset = self.session.analysis, self.session.dataset
        if analysis is None or dataset is None or self.dial.slider.isSliderDown():
            return
        if self._shown_for != self.session.place:
            self._shown_for, self._set_in = self.session.place, {}
            self._scroll.verticalScrollBar().setValue(0)
        kind, settings, names = KINDS[analysis.kind], analysis.settings, dataset.names
        for option, control in self._axes.items():
            control.show(settings.given.get(option.key), names, self._fallbacks.given.get(option.key))
        shown = set(kind.options) - unused_options(kind, dataset, self._fallbacks | settings)
        if len(self.session.project.datasets) == 1:
            shown.discard(EVERY_DATASET)
        shown |= {option for option in kind.options if option in settings}
        for variable in (X, Y):
            self._axes[variable.log].widget.setVisible(variable.log in shown)
        self._group.display(settings, names, self._fallbacks, shown)
        self.errors.display(self._fallbacks | settings)
        self.errors.setVisible(not shown.isdisjoint(ERROR_OPTIONS))
        self.methods.setVisible(METHOD in shown)
        self.methods.display(self._used)
        self.dial.setVisible(DIAL.id in self.methods.ticked and OVER not in kind.options)
        self.dial.show_value()
        self.loops.setVisible(OVER in kind.options)
        if OVER in kind.options:
            self.loops.display()
        self._show_presets(kind.presets(dataset))
        self._show_sections(analysis, dataset, shown)

    def _show_presets(self, presets: list[Action]) -> None:
        if (labels := [preset.label for preset in presets]) != self._preset_labels:
            self._preset_labels = labels
            clear(self._presets)
            for preset in presets:
                apply = partial(self.session.change_settings, preset.changes, preset.label)
                self._presets.addWidget(
                    button(preset.label, "Set the columns and the method for this classic case.", apply)
                )

    def _show_sections(self, analysis: Analysis, dataset: Dataset, shown: set[Option[Any]]) -> None:
        """An analysis's own sections stand above the methods, and the others below."""
        kind = KINDS[analysis.kind]
        placed = {option for options in kind.sections.values() for option in options}
        wanted = sections(kind, set(WITH_OWN_CONTROLS) - placed.intersection(METHOD_OPTIONS))
        fallbacks = (dataset.generator or Settings()).only(GENERATOR_OPTIONS) | self._fallbacks
        for section, fold in self.folds.items():
            if section not in wanted:
                fold.hide()
        for section in wanted:
            if section not in self.folds:
                form = SectionForm(section, self.session, letters(self, LABEL_LETTERS))
                form.command_wanted.connect(self.command_wanted)
                self.folds[section] = Fold(section.title, form)
            fold, place = self.folds[section], self._first if section.own else self._last
            assert isinstance(fold.body, SectionForm)
            count = fold.body.show_settings(analysis.settings, dataset.names, fallbacks, shown)
            if wanted != self._sections:
                place.addWidget(fold)
            fold.setVisible(not shown.isdisjoint(section.options))
            self._show_use(section, count, wanted[0])
        self._sections = wanted

    def _show_use(self, section: Section, count: int, first: Section) -> None:
        """A heading counts its settings. A section opens when it leads, or comes into use."""
        fold, before = self.folds[section], self._set_in.get(section)
        self._set_in[section] = count
        fold.heading.setText(f"{section.title} ({count} set)" if count else section.title)
        if before is None:
            fold.set_open(section == first if first.own else count > 0)
        elif count > before:
            fold.set_open(True)
