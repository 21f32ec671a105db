"""Makes the pictures in docs/images from the real window. It needs no display."""

import os
import tempfile
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["QT_SCALE_FACTOR"] = "1.5"

from PySide6.QtTest import QTest

from bothways.options import Settings
from bothways.project.appearance import STYLE_OPTIONS
from bothways.project.store import Store
from bothways_gui.app import start_application
from bothways_gui.results import State
from bothways_gui.window import MainWindow

IMAGES = Path(__file__).parent / "images"
SHOTS = {
    "fit": ("Leaves at three sites, on log axes", "Fit", "plot"),
    "lines": ("Five lines through noisy data", "Fit", "plot"),
    "simulation": ("Five lines through noisy data", "Simulation", "plot"),
    "comparison": ("Two assays compared", "Method comparison", "plot"),
    "verification": ("Four analytes verified", "Method comparison", "plot"),
    "groups": ("Leaves at three sites, on log axes", "Fit", "groups"),
    "isochron": ("An isochron with error ellipses", "Fit", "plot"),
    "calibration": ("Nitrate read from standards", "Calibration", "plot"),
}
"""Each picture's example, analysis and page."""


def settle(window: MainWindow) -> None:
    QTest.qWait(300)
    while not window.runner.idle or window.results.state is State.RUNNING:
        QTest.qWait(100)
    QTest.qWait(400)


def main() -> None:
    start_application()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Path(folder))
        window.showNormal()
        window.resize(1280, 760)
        for name, (example, analysis, page) in SHOTS.items():
            window.session.open(Store(), None)
            window.importing.open_example(example)
            settle(window)
            analyses = window.session.project.analyses
            window.session.go_to(next(key for key, each in analyses.items() if each.name == analysis))
            window.workspace.show_page(page)
            settle(window)
            if name == "fit":
                window.results.set_style(Settings.parse(STYLE_OPTIONS, {"y_max": "1000"}))
                settle(window)
            window.grab().save(str(IMAGES / f"{name}.png"))
        window.runner.close()


if __name__ == "__main__":
    main()
