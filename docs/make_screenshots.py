"""Makes the pictures in docs/images from the real window. It needs no display."""

import os
import tempfile
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PySide6.QtTest import QTest

from bothways.project.store import Store
from bothways_gui.app import start_application
from bothways_gui.results import State
from bothways_gui.window import MainWindow

IMAGES = Path(__file__).parent / "images"
SHOTS = {
    "fit": ("Five lines through noisy data", "Fit"),
    "simulation": ("Five lines through noisy data", "Simulation"),
    "comparison": ("Two assays compared", "Method comparison"),
    "groups": ("Leaves at three sites, on log axes", "Fit"),
    "isochron": ("An isochron with error ellipses", "Fit"),
}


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
        window.resize(1280, 800)
        for name, (example, analysis) in SHOTS.items():
            window.session.open(Store(), None)
            window.importing.open_example(example)
            settle(window)
            analyses = window.session.project.analyses
            window.session.go_to(next(key for key, each in analyses.items() if each.name == analysis))
            settle(window)
            window.grab().save(str(IMAGES / f"{name}.png"))
        window.runner.close()


if __name__ == "__main__":
    main()
