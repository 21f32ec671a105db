"""Saying, once, what is known about the errors."""

from typing import Any

from PySide6.QtWidgets import QWidget

from bothways.analyses.registry import KINDS
from bothways.methods.registry import FOR_POINT_ERRORS, METHOD
from bothways.options import Settings
from bothways.points.declared_errors import ERROR_FORM, ERROR_OPTIONS, FORMS, WAYS, X, Y
from bothways.wording import listed
from bothways_gui.session import Session
from bothways_gui.widgets.basics import ComboBox, button, column, described, label, row
from bothways_gui.widgets.form import Form

NOT_KNOWN = "Not known"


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
        self._form = Form(ERROR_OPTIONS, session.change_settings, label_width)
        name = label("Errors", wrap=False)
        name.setFixedWidth(label_width)
        self._offered: dict[str, Any] = {}
        self._offer = button("", "", self._accept_offer)
        self._offer.hide()
        self.setLayout(column(row(name, self.way, spacing=4), self._form, self._offer, spacing=4))

    def offer(self, suggested: dict[str, Any]) -> None:
        """One click for the errors that the columns' names suggest."""
        self._offered = suggested
        given = Settings(suggested)
        forms = [FORMS[each.column_form(given)] for each in (X, Y) if each.sd_column.key in suggested]
        text = f"Use the error columns, as {listed(forms)}" if forms else "Use the repeated measurements"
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
        if ERROR_FORM in shown and ERROR_FORM not in analysis.settings:
            shown.remove(ERROR_FORM)
        forms = {v.error_form.key: v.column_form(in_force) for v in (X, Y) if v.sd_column in in_force}
        self._form.display(analysis.settings, dataset.names, Settings(forms), shown)
        self._form.setVisible(bool(shown))
        self._offer.setVisible(bool(self._offered) and not in_use)

    def _accept_offer(self) -> None:
        changes, analysis = dict(self._offered), self.session.analysis
        if (
            analysis
            and KINDS[analysis.kind].has_dial
            and "default" in analysis.settings[METHOD]
            and changes.get(X.sd_column.key)
            and changes.get(Y.sd_column.key)
        ):
            changes[METHOD.key] = [FOR_POINT_ERRORS.id]
        self.session.change_settings(changes, "Declare the errors")

    def _choose(self, way: str) -> None:
        self._chosen_at = self.session.place
        others = {option.key: None for option in ERROR_OPTIONS if option not in WAYS.get(way, ())}
        self.session.change_settings(others, "Change the errors")
        self.display(Settings())
