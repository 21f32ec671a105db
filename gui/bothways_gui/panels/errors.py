"""Saying, once, what is known about the errors."""

from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from bothways.analyses.choice import method_for_errors
from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset
from bothways.data.editing import first_rows
from bothways.errors import BothwaysError
from bothways.methods.registry import DIAL, FOR_POINT_ERRORS, METHOD, METHODS
from bothways.methods.weighted_y_on_x import METHOD as FOR_Y_ERRORS
from bothways.options import Settings
from bothways.points.declared_errors import ERROR_FORM, ERROR_OPTIONS, FORMS, WAYS, X, Y, known_errors
from bothways.points.measured import Known
from bothways.points.observations import observe
from bothways_gui.session import Session
from bothways_gui.widgets.basics import ComboBox, button, column, described, field_label
from bothways_gui.widgets.form import Form

NOT_KNOWN = "Not known"
IN_THE_BOX = tuple(each for each in ERROR_OPTIONS if each not in (X.upper_sd_column, Y.upper_sd_column))
"""Unequal error bars are rare, and stand under More."""
ROWS_EXAMINED = 5000
"""Enough to tell which form the errors have, with no wait."""


def _lines_for(dataset: Dataset, settings: Settings) -> tuple[str, ...]:
    """The line that uses the declared errors; or, if there is none, the lines of a new fit."""
    known = known_errors(settings)
    if Known.BOTH not in known:
        return (FOR_Y_ERRORS.id,) if Known.Y in known else ("default", DIAL.id)
    try:
        sample = observe(first_rows(dataset, ROWS_EXAMINED), settings, can_use_limits=True)
        return (method_for_errors(sample.points).id,)
    except BothwaysError:
        return (FOR_POINT_ERRORS.id,)


class ErrorsBox(QWidget):
    def __init__(self, session: Session, label_width: int) -> None:
        super().__init__()
        self.session = session
        self._chosen_at: object = None
        self.way = described(
            ComboBox(), "Errors", "What you know about the measurement errors. Some methods need this."
        )
        self.way.addItems([NOT_KNOWN, *WAYS])
        self.way.textActivated.connect(self._choose)
        self._form = Form(
            [option for option in IN_THE_BOX if option is not ERROR_FORM],
            self._declare,
            label_width,
            beside={variable.sd_column: variable.error_form for variable in (X, Y)},
        )
        first = QFormLayout(horizontalSpacing=4, rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapLongRows)
        first.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        first.addRow(field_label("Errors", self.way, label_width), self.way)
        self._offered: dict[str, Any] = {}
        self._offer = button("", "", lambda: self._declare(self._offered))
        self._offer.hide()
        self.setLayout(column(first, self._form, self._offer, spacing=4))

    def offer(self, suggested: dict[str, Any]) -> None:
        """One click for the errors that the columns' names suggest."""
        self._offered = suggested
        given = Settings(suggested)
        forms = [FORMS[each.column_form(given)] for each in (X, Y) if each.sd_column.key in suggested]
        text = "Use the error columns" if forms else "Use the repeated measurements"
        text += f", as {forms[0]}" if len(set(forms)) == 1 else ""
        self._offer.setText(text)
        described(self._offer, text, "The columns' names suggest this. Check the settings that it fills in.")

    def display(self, in_force: Settings) -> None:
        analysis, dataset = self.session.analysis, self.session.dataset
        if analysis is None or dataset is None:
            return
        in_use = [
            way for way, options in WAYS.items() if any(option in analysis.settings for option in options)
        ]
        # A way that the user chose may have no values yet, and stays open for them.
        if self.way.currentText() not in in_use and (in_use or self._chosen_at != self.session.place):
            self.way.setCurrentText(in_use[0] if in_use else NOT_KNOWN)
            self._chosen_at = None
        shown = [option for way in (*in_use, self.way.currentText()) for option in WAYS.get(way, ())]
        unformed = [v.error_form for v in (X, Y) if v.sd_column not in analysis.settings]
        shown = [option for option in shown if option not in unformed]
        forms = {v.error_form.key: v.column_form(in_force) for v in (X, Y) if v.sd_column in in_force}
        self._form.display(analysis.settings, dataset.names, Settings(forms), shown)
        self._form.setVisible(bool(shown))
        self._offer.setVisible(bool(self._offered) and not in_use)

    def _declare(self, changes: dict[str, Any]) -> None:
        """A fit's lines follow its errors, until the user ticks others. Then the line for them is added."""
        analysis, dataset = self.session.analysis, self.session.dataset
        if analysis is None or dataset is None:
            return
        kind, before = KINDS[analysis.kind], analysis.settings
        if kind.has_dial:
            after, ticked = before.updated(kind.options, changes), before[METHOD]
            old, new = _lines_for(dataset, before), _lines_for(dataset, after)
            if old != new:
                if "default" in ticked or ticked == old:
                    changes = changes | {METHOD.key: new}
                elif Known.BOTH in known_errors(after) and not any(METHODS[key].needs for key in ticked):
                    changes = changes | {METHOD.key: (*ticked, *new)}
        self.session.change_settings(changes, "Declare the errors")

    def _choose(self, way: str) -> None:
        self._chosen_at = self.session.place
        others = {option.key: None for option in ERROR_OPTIONS if option not in WAYS.get(way, ())}
        self._declare(others)
        self.display(Settings())
