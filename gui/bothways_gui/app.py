"""Starting the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import (
    QLibraryInfo,
    QMessageLogContext,
    QStandardPaths,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from bothways_gui.desktop import why_qt_cannot_start


def start_application() -> QApplication:
    def explain_instead_of_aborting(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
            print(f"bothways: {why_qt_cannot_start(plugins)}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(explain_instead_of_aborting)
    application = QApplication(["bothways"])
    qInstallMessageHandler(None)
    application.setApplicationName("Bothways")
    application.setDesktopFileName("bothways")
    application.setStyle("Fusion")
    return application


def run(files: list[str]) -> int:
    application = start_application()
    from bothways_gui.dialogs.crash import report_exception
    from bothways_gui.window import MainWindow

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    )
    sys.excepthook = lambda kind, error, trace: report_exception(window, error)
    window.show()
    QTimer.singleShot(0, lambda: window.begin([Path(name) for name in files]))
    return application.exec()
