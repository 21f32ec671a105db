"""Times the window on the display in use, and prints a Markdown table.

    xvfb-run -s "-screen 0 1400x900x24" python benchmarks/window.py [ROWS…]

Each size runs in a program of its own, so that its peak memory is its own.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from window_clock import Bench, report

from bothways.options import Settings
from bothways.project.store import Store

FIRST_PAINT = """
import os, sys
from bothways_gui import launch
from bothways_gui.panels import welcome
welcome.Welcome.paintEvent = lambda *_: os._exit(0)
sys.argv[1:] = []
launch.main()
"""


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
    bench, size = Bench(folder), f"{rows:,} rows"
    window, session = bench.window, bench.window.session
    bench.job(f"{size}: drop to lines on screen", lambda: window.importing.open_all([folder / "points.csv"]))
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
    exports = {
        "figure.pdf": "export_figure",
        "figure.tiff": "export_figure",
        "report.pdf": "report",
        "points.csv": "export_points",
    }
    for name, command in exports.items():
        target = folder / f"exported {name}"
        window.prompts.file_to_save = lambda *_, target=target: target
        bench.job(f"{size}: export {name}", window.commands[command].trigger, target.exists)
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


def write_many(folder):
    import numpy as np
    import polars as pl
    import xlsxwriter

    rng = np.random.default_rng(5)
    x = rng.gamma(4, 12, 30_000)
    frame = pl.DataFrame({"x": x, "y": 1.2 * x + rng.normal(0, 6, len(x))})
    sites = {f"site{count}": [f"site {row % count}" for row in range(len(x))] for count in (40, 1000)}
    frame.with_columns(pl.DataFrame(sites)).write_csv(folder / "groups.csv")
    pl.DataFrame(rng.normal(size=(5000, 500))).write_csv(folder / "wide.csv", float_precision=4)
    with xlsxwriter.Workbook(folder / "sheets.xlsx") as book:
        for sheet in range(200):
            frame.slice(100 * sheet, 100).write_excel(book, f"Analyte {sheet}")
    pl.DataFrame(rng.normal(size=(200_000, 5))).write_excel(folder / "long.xlsx")


def measure_many(folder):
    bench = Bench(folder)
    window, session = bench.window, bench.window.session

    def drop(name, file):
        session.open(Store(), None)
        bench.job(name, lambda: window.importing.open_all([folder / file]))

    def change(name, **changes):
        bench.job(name, lambda: (session.change_settings(changes), window.results.run()))

    drop("500 columns: drop to lines on screen", "wide.csv")
    bench.job("500 columns: show the data table", lambda: window.workspace.show_page("data"))
    drop("a workbook of 1,000,000 cells: drop to lines on screen", "long.xlsx")
    drop("30,000 rows: drop to lines on screen", "groups.csv")
    change("1,000 groups, six methods", group="site1000")
    change("40 groups, six methods", group="site40")
    bench.job("40 groups as small multiples", lambda: session.change_display({"small_multiples": True}))
    bench.job("a loop over 30,000 rows", window.commands["new_loop"].trigger)
    change("1,000 loop runs", over=["yfe=0:1:1000"], group=None)
    change("10,000 loop runs", over=["yfe=0:1:10000"])
    drop("200 sheets: drop to lines on screen", "sheets.xlsx")
    change("one fit over 200 data sets", every_dataset=True)
    bench.job("Which line should I use? at 100 rows", window.commands["which"].trigger)
    change("the same with the rank methods", method=["theil-sen", "passing-bablok"])
    window.runner.close()


def measure_opening(path, command=None, target=None, style="{}"):
    """Or, given an export's command, only that."""
    bench = Bench(path.parent)
    window = bench.window
    bench.job("open", lambda: window.importing.open_all([path]))
    if command:
        target = Path(f"window {target}")
        window.prompts.file_to_save = lambda *_: target
        styles = {"plot": Settings(json.loads(style))}
        window.session.change_analysis("Style", replace(window.session.analysis, styles=styles))
        bench.job(command, window.commands[command].trigger, target.exists)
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
    with tempfile.TemporaryDirectory() as folder:
        write_many(Path(folder))
        subprocess.run([sys.executable, __file__, "--measure", folder, "many"], check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--write", path, rows]:
            write_points(path, int(rows))
        case ["--measure", folder, "many"]:
            measure_many(Path(folder))
        case ["--measure", folder, rows]:
            measure(Path(folder), int(rows))
        case ["--open", path, *export]:
            measure_opening(Path(path), *export)
        case sizes:
            main([int(float(size)) for size in sizes] or [1_000_000, 10_000_000])
