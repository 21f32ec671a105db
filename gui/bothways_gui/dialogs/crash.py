"""Reporting a fault in the program itself."""

import platform
import sys
import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from bothways.version import __version__
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import column, described, label


class CrashDialog(Dialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent, "Something Went Wrong")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.details = described(QPlainTextEdit(details, readOnly=True), "Details", "")
        said = label(
            "Bothways met a fault of its own. Your project is still open, and you can save it. These "
            "details will help to mend the fault."
        )
        self.lay_out(
            column(said, self.details), "Copy Details", "Copy the details, and close.", dismiss="Close"
        )
        self.accepted.connect(lambda: QApplication.clipboard().setText(self.details.toPlainText()))
        self.resize(640, 380)


def report_exception(window: QWidget, error: BaseException) -> None:
    """One dialog at a time, since a fault in painting would otherwise repeat without end."""
    details = f"Bothways {__version__}, Python {platform.python_version()}, {platform.platform()}\n\n"
    details += "".join(traceback.format_exception(error))
    print(details, file=sys.stderr)
    if not any(dialog.isVisible() for dialog in window.findChildren(CrashDialog)):
        CrashDialog(window, details).open()
