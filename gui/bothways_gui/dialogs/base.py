"""What the dialogs have in common."""

from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from bothways_gui import theme
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import button, column, label, row
from bothways_gui.wording import without_flags


class Dialog(QDialog):
    """With a line for problems, a button that accepts, and one that does not.

    Its background work ends with it.
    """

    def __init__(self, parent: QWidget, title: str, runner: Runner | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem = label()
        self.problem.setStyleSheet(f"color: {theme.problem_colour()}")
        if runner is not None:
            self.finished.connect(lambda: runner.cancel(self))

    def lay_out(
        self, body: QLayout, accept: str, help: str, *others: QPushButton, dismiss: str = "Cancel"
    ) -> None:
        self.accept_button = button(accept, help, self.accept)
        self.accept_button.setDefault(True)
        buttons = row(
            self.problem, *others, button(dismiss, "Close this dialog.", self.reject), self.accept_button
        )
        buttons.setStretch(0, 1)
        layout = column(body, buttons, margin=12, spacing=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_problem(self, problem: object) -> None:
        self.complain(problem)
        self.accept_button.setEnabled(not problem)

    def complain(self, problem: object) -> None:
        """The dialog grows if the message needs it, which Qt does not do for wrapped text."""
        self.problem.setText(without_flags(str(problem)))
        if problem and self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
