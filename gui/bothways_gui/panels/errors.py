"""Saying, once, what is known about the errors."""

from PySide6.QtWidgets import QWidget

from bothways.data.declared_errors import ERROR_OPTIONS, WAYS
from bothways_gui.session import Session
from bothways_gui.widgets.basics import ComboBox, column, described, label, row
from bothways_gui.widgets.form import Form

NOT_KNOWN = "Not known"


class ErrorsBox(QWidget):
    def __init__(self, session: Session, label_width: int) -> None:
        super().__init__()
        self.session = session
        self._shown_for: object = None
        self.way = described(
            ComboBox(), "Errors", "What you know about the measurement errors. Some methods need this."
        )
        self.way.addItems([NOT_KNOWN, *WAYS])
        self.way.textActivated.connect(self._choose)
        self._form = Form(ERROR_OPTIONS, session.change_settings, label_width)
        name = label("Errors", wrap=False)
        name.setFixedWidth(label_width)
        self.setLayout(column(row(name, self.way, spacing=4), self._form, spacing=4))

    def display(self) -> None:
        analysis, dataset = self.session.analysis, self.session.dataset
        if analysis is None or dataset is None:
            return
        in_use = [
            way for way, options in WAYS.items() if any(option in analysis.settings for option in options)
        ]
        # A way that was just chosen has no values yet, and stays open for them.
        if self._shown_for != self.session.current or (in_use and self.way.currentText() not in in_use):
            self.way.setCurrentText(in_use[0] if in_use else NOT_KNOWN)
        self._shown_for = self.session.current
        shown = [option for way in (*in_use, self.way.currentText()) for option in WAYS.get(way, ())]
        self._form.display(analysis.settings, dataset.names, only=shown)
        self._form.setVisible(bool(shown))

    def _choose(self, way: str) -> None:
        others = {option.key: None for option in ERROR_OPTIONS if option not in WAYS.get(way, ())}
        self.session.change_settings(others, "Change the errors")
        self.display()
