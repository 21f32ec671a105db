"""Builds a folder that runs without Python, for the system that this runs on."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from contents import ROOT
from licences import write_licences

HERE = Path(__file__).resolve().parent
LOGO = ROOT / "resources" / "bothways_resources" / "icons" / "bothways.svg"
STRIPPED = (
    "_polars_runtime*/*.so typst/*.so libpython* */lib-dynload/*.so astropy/**/*.so erfa/*.so yaml/*.so "
    "kiwisolver/*.so fontTools/**/*.so matplotlib/**/*.so contourpy/*.so python_calamine/*.so"
)
"""Of their symbols for debuggers. Not numpy's, SciPy's or Pillow's: patched libraries can break under it."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT / "dist", help="Where to put the folder.")
    parser.add_argument(
        "--gnu-licences", type=Path, default="/usr/share/common-licenses", help="Holds LGPL-3 and GPL-3."
    )
    arguments = parser.parse_args()
    if not (arguments.gnu_licences / "LGPL-3").is_file():
        parser.error("Qt's licence must go with it. Give --gnu-licences a folder with LGPL-3 and GPL-3.")
    work = ROOT / "build" / sys.platform
    work.mkdir(parents=True, exist_ok=True)
    icon = work / ("bothways.icns" if sys.platform == "darwin" else "bothways.ico")
    draw_icon(icon)
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={arguments.into}", f"--workpath={work}"]
    PyInstaller.__main__.run([str(HERE / "bothways.spec"), *options, "--", str(icon)])

    folder = arguments.into / ("Bothways.app/Contents/Resources" if sys.platform == "darwin" else "bothways")
    sources = {Path(line) for line in (work / "bothways" / "sources.txt").read_text("utf-8").splitlines()}
    write_licences(sources, arguments.gnu_licences, folder / "bothways-licences")
    shutil.copyfile(ROOT / "LICENSE", folder / "bothways-licences" / "LICENSE")
    if sys.platform == "win32":
        shutil.copyfile(icon, folder / "bothways-files" / icon.name)
    elif sys.platform == "linux":
        for path in (HERE / "install", HERE / "uninstall", HERE / "add-to-desktop"):
            shutil.copy(path, folder)
        for path in (HERE / "bothways.desktop", HERE / "bothways.xml", LOGO):
            shutil.copy(path, folder / "bothways-files")
        for pattern in STRIPPED.split():
            for path in (folder / "bothways-files").glob(pattern):
                subprocess.run(["strip", "--strip-unneeded", path], check=True)
    else:
        # The licences were added after PyInstaller signed it.
        subprocess.run(["codesign", "--force", "--sign", "-", arguments.into / "Bothways.app"], check=True)


def draw_icon(path: Path) -> None:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(LOGO)).render(painter)
    Image.frombytes("RGBA", (1024, 1024), bytes(image.constBits())).save(path)


if __name__ == "__main__":
    main()
