"""Timing a real window, and noticing when it stalls."""

import statistics
import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QLabel, QPushButton

from bothways_gui.app import start_application
from bothways_gui.window import MainWindow

FRAMES = 60


def report(job, figure):
    print(f"| {job} | {figure} |", flush=True)


class Bench:
    """A window, and a clock that notices whenever its event loop is held up."""

    def __init__(self, folder):
        self.application = start_application()
        self.window = MainWindow(folder)
        self.window.show()
        self.beat, self.stall = time.perf_counter(), 0.0
        self.clock = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.clock.timeout.connect(self.tick)
        self.clock.start()
        self.window.begin([])
        self.spin(seconds=1.5)

    def tick(self):
        now = time.perf_counter()
        self.beat, self.stall = now, max(self.stall, now - self.beat)
        dialog = self.application.activeModalWidget()
        if dialog is None or (
            hasattr(dialog, "preview")
            and isinstance(dialog.preview, QLabel)
            and dialog.preview.pixmap().isNull()
        ):
            return
        if all(button.isEnabled() for button in dialog.findChildren(QPushButton) if button.isDefault()):
            dialog.accept()

    def spin(self, until=None, seconds=None):
        end = time.perf_counter() + (seconds or 0)
        while not (until() if until else time.perf_counter() > end):
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def shown(self):
        window = self.window
        if window.results.state.name != "CURRENT" or window.session.editing:
            return False
        plot = window.workspace.plot
        return not plot.isVisible() or plot.complete

    def rest(self):
        for _ in range(2):
            self.spin(seconds=0.3)
            self.spin(lambda: self.window.runner.idle)

    def job(self, name, start, until=None):
        self.rest()
        began = self.beat = time.perf_counter()
        self.stall = 0.0
        start()
        self.spin(until or self.shown)
        self.application.processEvents()
        taken = time.perf_counter() - began
        self.rest()
        assert not self.window.results.content.error, self.window.results.content.error
        report(name, f"{taken:.2f} s; longest stall {1000 * self.stall:.0f} ms")

    def frames(self, name, change):
        self.rest()
        times = []
        for index in range(FRAMES):
            start = time.perf_counter()
            change(index)
            for _ in range(3):
                self.application.processEvents()
            times.append(1000 * (time.perf_counter() - start))
        report(
            name,
            f"{statistics.median(times):.1f} ms a frame; 95% under {sorted(times)[int(0.95 * FRAMES)]:.1f} "
            "ms",
        )
        return statistics.median(times)
