"""What the dialogs have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from bothways.errors import BothwaysError
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import button, column, problem_label, row
from bothways_gui.wording import without_flags


class Dialog(QDialog):
    """With a line for problems, a button that accepts, and one that does not.

    Its background work ends with it.
    """

    def __init__(self, parent: QWidget, title: str, runner: Runner | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem = problem_label()
        if runner is not None:
            self.finished.connect(lambda: runner.cancel(self))

    def lay_out(
        self, body: QLayout, accept: str, help: str, *others: QPushButton, dismiss: str = "Cancel"
    ) -> None:
        self.accept_button = button(accept, help, self.accept)
        self.accept_button.setDefault(True)
        dismissing = button(dismiss, "Close this dialog.", self.reject)
        self.button_row = row(self.problem, *others, dismissing, self.accept_button, stretch=self.problem)
        self.setLayout(column(body, self.button_row, margin=12, spacing=10, stretch=body))

    def side_by_side(self, settings: QWidget, width_in_lines: int, preview: QWidget | QLayout) -> QLayout:
        """The settings keep a width that follows the font, and the preview has the rest."""
        settings.setFixedWidth(width_in_lines * self.fontMetrics().height())
        return row(settings, preview, spacing=14, stretch=preview)

    def show_problem(self, problem: object) -> None:
        self.complain(problem)
        self.accept_button.setEnabled(not problem)

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        """Bad input ends the block, and its message is shown."""
        try:
            yield
        except BothwaysError as error:
            self.complain(error)

    def complain(self, problem: object) -> None:
        """The dialog grows if the message needs it, which Qt does not do for wrapped text."""
        self.problem.setText(without_flags(str(problem)))
        if problem and self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
