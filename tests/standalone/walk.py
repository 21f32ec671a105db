"""Installs a build, uses it by commands, mouse and keys, upgrades it and removes it.

    xvfb-run -a -s "-screen 0 1600x1000x24" .venv/bin/python tests/standalone/walk.py dist/bothways-*.tar.xz

It needs xdotool, openbox, gio and desktop-file-utils. `.ci/windows walk` does the same for the installer.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from importlib.resources import files
from pathlib import Path

import polars as pl
import pypdf
from astropy.coordinates import SkyCoord
from astropy.table import Table
from astropy.time import Time
from PIL import Image
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget
from systems import Linux, Windows, wait_for

import bothways
from bothways.project.file import open_project

POINTS = {"x": [1.0, 2, 3, 4, 5], "y": [20.0, 10, 40, 30, 50]}
"""Y on X has a slope of 8."""
FIXTURES = Path(__file__).resolve().parents[1] / "data" / "readers" / "fixtures"
ASTRONOMY = {"fits": "fits", "vot": "votable", "ecsv": "ascii.ecsv", "tbl": "ascii.ipac", "mrt": "ascii.mrt"}

COMMANDS = (
    "agree assays.csv --allowable-percent 5 --save study.bothways",
    "run study.bothways --report study.pdf",
    "fit assays.csv --method intrinsic-scatter --x-sd 0.1 --y-sd 0.1",
    "loop assays.csv --over yfe=0,1 --plot loop.pdf",
    "optimise assays.csv --method orthogonal --plot search.pdf",
    "simulate --x-noise 10 --y-noise 5 --plot simulation.pdf",
    "calibrate points.csv --x x --y y --report calibration.pdf",
    "pair station.csv logger.csv --every 1h --out hourly.csv",
)


def write_inputs():
    for example in (files("bothways_resources") / "examples").iterdir():
        shutil.copy(example, ".")
    frame = pl.DataFrame(POINTS)
    frame.write_parquet("points.parquet")
    frame.write_excel("points.xlsx")
    Path("points.csv").write_bytes(frame.with_columns(Größe=pl.lit("µ")).write_csv().encode("cp1252"))
    for ending, kind in ASTRONOMY.items():
        table = Table(POINTS, units={"x": "km/s"})
        if ending in ("fits", "ecsv"):
            table["when"] = Time(["2020-01-01"] * 5)
            table["where"] = SkyCoord(POINTS["x"], POINTS["y"], unit="deg")
        table.write(f"points.{ending}", format=kind)


def use_commands(system):
    assert json.loads(system.command("check", "--json", "--report", "check.pdf"))["passed"]
    assert "standalone" in text_of("check.pdf")
    for ending in ("csv", "xlsx", "parquet", *ASTRONOMY):
        found = json.loads(system.command("fit", f"points.{ending}", "--x", "x", "--y", "y", "--json"))
        assert abs(found["fits"][0]["slope"] - 8) < 1e-12, ending
    for path in FIXTURES.glob("formatted.*"):
        found = json.loads(system.command("fit", system.spelled(path), "--json"))
        assert found["rows"] == bothways.fit(data=path).as_json()["rows"]
    for ending, table in (("pdf", "xlsx"), ("svg", "tex"), ("png", "csv"), ("tif", "md")):
        system.command("fit", "assays.csv", "--plot", f"plot.{ending}", "--table", f"table.{table}")
        assert Path(f"plot.{ending}").stat().st_size > 5000 and Path(f"table.{table}").stat().st_size > 200
    for line in COMMANDS:
        system.command(*line.split())


def text_of(path):
    return " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout.split()


def shown(title):
    return xdotool("search", "--onlyvisible", "--name", title)


def press(keys, until, title="Bothways$"):
    """Again and again, since a command is greyed out while the window works."""

    def pressed():
        for window in shown(title):
            xdotool("windowactivate", window)
        time.sleep(1)
        xdotool("key", keys)
        end = time.monotonic() + 10
        while time.monotonic() < end and not until():
            time.sleep(0.3)
        return until()

    wait_for(pressed, f"an answer to {keys}")
    time.sleep(2)


def save_as(system, name):
    path = Path(name).resolve()
    xdotool("key", "End", "shift+Home")
    xdotool("type", system.spelled(path))
    xdotool("key", "Return")
    wait_for(path.exists, name)


def drop(path, window):
    """From a small window that stands for the file manager."""

    class Source(QWidget):
        def mousePressEvent(self, event):
            content, drag = QMimeData(), QDrag(self)
            content.setUrls([QUrl.fromLocalFile(str(Path(path).resolve()))])
            drag.setMimeData(content)
            drag.exec(Qt.DropAction.CopyAction)

    def drag():
        time.sleep(1)
        xdotool("mousemove", 20, 20, "mousedown", 1)
        for step in range(1, 9):
            time.sleep(0.5)
            xdotool("mousemove", "--window", window, 60 * step, 50 * step)
        xdotool("mouseup", 1)
        time.sleep(4)

    source = Source(None, Qt.WindowType.BypassWindowManagerHint)
    source.setGeometry(0, 0, 40, 40)
    source.show()
    hand = threading.Thread(target=drag)
    hand.start()
    while hand.is_alive():
        QApplication.processEvents()
        time.sleep(0.01)
    source.close()
    QApplication.processEvents()


def use_window(system):
    system.start_from_menu()
    window = wait_for(lambda: shown("Untitled.*Bothways"), "the window")[0]
    time.sleep(5)
    drop("points.parquet", window)
    wait_for(lambda: shown(r"Untitled\*"), "the dropped file")
    drop("assays.csv", window)
    press("ctrl+shift+f", lambda: shown("Export Figure"))
    screenshot("export.png")
    dialog = set(shown("Export Figure"))
    press("Return", lambda: set(shown("Export Figure")) - dialog, "Export Figure")
    if isinstance(system, Windows):  # Wine's dialog adds the ending of the first format to any other.
        save_as(system, "figure.pdf")
        assert "Y on X" in text_of("figure.pdf")
    else:
        save_as(system, "figure.tif")
        assert len(Image.open("figure.tif").getcolors(1 << 24)) > 100
    press("ctrl+p", lambda: shown("Save Report"))
    save_as(system, "report.pdf")
    assert "assays" in text_of("report.pdf")
    press("ctrl+s", lambda: shown("Save Project"))
    save_as(system, "mine.bothways")
    assert [data.name for data in open_project("mine.bothways").datasets.values()] == ["points", "assays"]
    system.while_running()
    press("ctrl+q", lambda: not shown("Bothways$"))

    system.open(Path("mine.bothways").resolve())
    wait_for(lambda: shown("mine.*Bothways"), "the project's window")
    time.sleep(5)
    screenshot("project.png")
    press("ctrl+q", lambda: not shown("Bothways$"))


def upgrade(system):
    stale = system.folder / "bothways-files" / "from-an-older-version"
    stale.touch()
    shutil.copy("mine.bothways", system.folder)
    system.install()
    assert not stale.exists() and system.command("--version").startswith("bothways ")


def uninstall(system):
    system.uninstall()
    assert [path.name for path in system.folder.iterdir()] == ["mine.bothways"]
    assert (system.folder / "mine.bothways").read_bytes() == Path("mine.bothways").read_bytes()


def install(system):
    system.install()
    size = sum(path.lstat().st_size for path in system.folder.rglob("*") if not path.is_dir())
    print(f"{size / 1e6:.0f} MB installed")
    listed = (system.folder / "bothways-licences" / "README.txt").read_text().lower()
    assert all(f"\n{name}" in listed for name in ("pyside6", "polars", "numpy", "typst", "astropy", "python"))


def screenshot(name):
    QApplication.primaryScreen().grabWindow(0).save(name)


def main():
    build = Path(sys.argv[1]).resolve()
    os.chdir(tempfile.mkdtemp(prefix="bothways-walk-"))
    print(f"The files and screenshots are in {Path.cwd()}", flush=True)
    _application = QApplication([])
    write_inputs()
    system = Windows(build) if build.suffix == ".exe" else Linux(build)
    desktop = subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL)
    try:
        for step in (install, use_window, use_commands, upgrade, uninstall):
            began = time.monotonic()
            step(system)
            print(f"{step.__name__}: passed in {time.monotonic() - began:.0f} s", flush=True)
    finally:
        screenshot("last.png")
        desktop.terminate()


if __name__ == "__main__":
    main()
