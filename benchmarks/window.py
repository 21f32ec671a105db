"""Times the window on the display in use, and prints a Markdown table.

    xvfb-run -s "-screen 0 1400x900x24" python benchmarks/window.py [ROWS…]

Each size runs in a program of its own, so that its peak memory is its own.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIRST_PAINT = """
import os, sys
from bothways_gui import launch
from bothways_gui.panels import welcome
welcome.Welcome.paintEvent = lambda *_: os._exit(0)
sys.argv[1:] = []
launch.main()
"""
FRAMES = 60


def report(job, figure):
    print(f"| {job} | {figure} |", flush=True)


def time_command(words, runs=7):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(words, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f} s"


def write_points(path, rows):
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(rows)
    truth = rng.gamma(4, 12, rows)
    columns = {"x": truth + rng.normal(0, 4, rows), "y": 3 + 1.2 * truth + rng.normal(0, 6, rows)}
    pl.DataFrame(columns).write_csv(path, float_precision=4)


class Bench:
    """A window, and a clock that notices whenever its event loop is held up."""

    def __init__(self, folder):
        from PySide6.QtCore import Qt, QTimer

        from bothways_gui.app import start_application
        from bothways_gui.window import MainWindow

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
        if dialog is not None and not dialog.preview.pixmap().isNull():
            dialog.accept()

    def spin(self, until=None, seconds=None):
        from PySide6.QtCore import QEventLoop

        end = time.perf_counter() + (seconds or 0)
        while not (until() if until else time.perf_counter() > end):
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def shown(self):
        window = self.window
        if window.results.state.name != "CURRENT" or window.session.editing:
            return False
        plot = window.workspace.plot
        return not plot.isVisible() or all(view.dots.drawn for view in plot.panels)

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


def matplotlib_frame(x, y, widget):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(Figure((widget.width() / 100, widget.height() / 100), 100))
    axes = canvas.figure.add_subplot()
    axes.scatter(x, y, s=4, linewidths=0)
    times = []
    for shift in range(4):
        axes.set_xlim(x.min() + shift, x.max() + shift)
        start = time.perf_counter()
        canvas.draw()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def measure(folder, rows):
    from bothways.project.store import Store

    bench, size = Bench(folder), f"{rows:,} rows"
    window, session = bench.window, bench.window.session
    bench.job(
        f"{size}: drop to lines on screen", lambda: window.bringing_in.open_all([folder / "points.csv"])
    )
    plot, slider = window.workspace.plot, window.workspace.settings.dial.slider
    slider.setSliderDown(True)
    bench.frames(f"{size}: dragging the dial", lambda index: slider.setValue(20 + index))
    slider.setSliderDown(False)
    view = plot.panels[0].view
    ours = bench.frames(f"{size}: pan", lambda index: view.translateBy(x=0.004, y=0.002))
    bench.frames(f"{size}: zoom", lambda index: view.scaleBy((0.97, 0.97)))
    plot.reset()
    path = folder / "project.bothways"
    session.path = path
    bench.job(f"{size}: save", window.files.save, lambda: not session.store.modified)
    session.open(Store(), None)
    bench.job(f"{size}: open", lambda: window.files.open(path), lambda: session.path)
    report(
        f"{size}: peak memory so far", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"
    )
    bench.job(f"{size}: show the data table", lambda: window.workspace.show_page("data"))
    bar = window.workspace.data.grid.verticalScrollBar()
    bench.frames(f"{size}: scrolling the table", lambda index: bar.setValue(rows // 2 + 3 * index))
    bench.job(f"{size}: show the diagnostics", lambda: window.workspace.show_page("diagnostics"))
    window.workspace.show_page("plot")
    for name, command in (("figure, with its preview,", "export_figure"), ("report", "report")):
        target = folder / f"{command}.pdf"
        window.prompts.file_to_save = lambda *_, target=target: target
        bench.job(f"{size}: export the {name} as PDF", window.commands[command].trigger, target.exists)
    bench.job(f"{size}: Which line should I use?", window.commands["which"].trigger)
    session.undo()
    for name, changes in (
        ("bootstrap", {"interval": "bootstrap"}),
        ("Passing-Bablok fit", {"method": "passing-bablok"}),
    ):
        bench.rest()
        bench.beat, bench.stall = time.perf_counter(), 0.0
        session.change_settings(changes)
        bench.spin(seconds=1.0)
        began = time.perf_counter()
        window.commands["cancel"].trigger()
        freed = time.perf_counter() - began
        bench.spin(lambda: not window.runner.is_running("result"))
        stopped = time.perf_counter() - began
        report(
            f"{size}: cancel a {name}",
            f"window free in {1000 * freed:.0f} ms, work ended in {1000 * stopped:.0f} ms; longest stall "
            f"{1000 * bench.stall:.0f} ms",
        )
        session.undo()
    if rows <= 1_000_000:
        theirs = matplotlib_frame(session.dataset["x"], session.dataset["y"], plot)
        report(
            f"{size}: a matplotlib scatter's pan",
            f"{theirs:.0f} ms a frame, {theirs / ours:.0f} times as long",
        )
    window.runner.close()


def main(sizes):
    print("| job | time |\n| --- | --- |")
    report("start to first painted window", time_command([sys.executable, "-c", FIRST_PAINT]))
    command = str(Path(sys.executable).with_name("bothways"))
    for rows in (100, *sizes):
        with tempfile.TemporaryDirectory() as folder:
            points = str(Path(folder, "points.csv"))
            subprocess.run([sys.executable, __file__, "--write", points, str(rows)], check=True)
            report(
                f"{rows:,} rows: `bothways fit`",
                time_command([command, "fit", points], 7 if rows < 1e7 else 1),
            )
            if rows in sizes:
                subprocess.run([sys.executable, __file__, "--measure", folder, str(rows)], check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--write", path, rows]:
            write_points(path, int(rows))
        case ["--measure", folder, rows]:
            measure(Path(folder), int(rows))
        case sizes:
            main([int(float(size)) for size in sizes] or [1_000_000, 10_000_000])
