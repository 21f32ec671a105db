"""Builds dist/bothways, a folder that runs without Python."""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PACKAGES = {"core": "bothways", "gui": "bothways_gui", "resources": "bothways_resources"}
LOADED_BY_NAME = [f"matplotlib.backends.backend_{kind}" for kind in ("agg", "pdf", "svg")]
OPTIONAL_FOR_OUR_LIBRARIES = ["pandas", "pytest", "hypothesis", "mypy", "openpyxl", "tkinter", "IPython"]


def main() -> None:
    PyInstaller.__main__.run(
        [
            str(ROOT / "main.py"),
            "--name=bothways",
            "--noconfirm",
            "--log-level=WARN",
            f"--distpath={ROOT / 'dist'}",
            f"--workpath={ROOT / 'build'}",
            f"--specpath={ROOT / 'build'}",
            f"--add-data={ROOT / 'resources' / 'bothways_resources'}:bothways_resources",
            *(f"--paths={ROOT / folder}" for folder in PACKAGES),
            *(f"--collect-submodules={package}" for package in PACKAGES.values()),
            *(f"--hidden-import={name}" for name in LOADED_BY_NAME),
            *(f"--exclude-module={name}" for name in OPTIONAL_FOR_OUR_LIBRARIES),
        ]
    )
    extras = [ROOT / "LICENSE"]
    if sys.platform == "linux":
        extras += [HERE / name for name in ("add-to-desktop", "bothways.desktop", "bothways.xml")]
        extras.append(ROOT / "resources" / "bothways_resources" / "icons" / "bothways.svg")
    for path in extras:
        shutil.copy(path, ROOT / "dist" / "bothways")


if __name__ == "__main__":
    main()
