"""Starting the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QLibraryInfo,
    QMessageLogContext,
    QStandardPaths,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bothways_gui.desktop import complain, why_qt_cannot_start


class Application(QApplication):
    files_opened = Signal(list)
    """Finder sends a file to the running program, where other desktops name it on the command line."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.files_opened.emit([Path(event.file())])
            return True
        return super().event(event)


def start_application() -> Application:
    def explain_instead_of_aborting(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
            complain(why_qt_cannot_start(plugins))
            os._exit(2)

    qInstallMessageHandler(explain_instead_of_aborting)
    application = Application(["bothways"])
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
    # Files that come before the window has begun wait with those named, behind the offer of recovery.
    waiting, begun = [Path(name) for name in files], False

    def begin() -> None:
        nonlocal begun
        if sys.platform == "win32":
            # Its allocator there, mimalloc, crashes in later threads if the one that loaded it has ended.
            import polars  # noqa: F401
        window.begin(waiting)
        begun = True

    application.files_opened.connect(
        lambda paths: window.importing.open_all(paths) if begun else waiting.extend(paths)
    )
    QTimer.singleShot(0, begin)
    return application.exec()
