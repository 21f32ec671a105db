"""Starting the program where no window can open."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bothways_gui.desktop import why_qt_cannot_start

MAIN = Path(__file__).parents[2] / "main.py"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def started(*words, **environment):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in screens} | environment
    done = subprocess.run([sys.executable, MAIN, *words], env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    return done.stderr


def test_with_no_display_it_points_to_the_subcommands():
    assert "There is no display" in started()


def test_a_platform_that_qt_cannot_start_is_explained_without_an_abort():
    assert "bothways: " in started(QT_QPA_PLATFORM="absent")


def test_a_mistyped_subcommand_is_named():
    assert "“fti”" in started("fti")


def test_a_library_missing_at_import_is_named_with_the_command_that_installs_it(tmp_path):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    said = started(QT_QPA_PLATFORM="offscreen", PYTHONPATH=str(tmp_path))
    assert "libEGL.so.1" in said and "apt install libegl1" in said


def test_a_plugin_that_cannot_load_gives_the_loaders_own_reason(tmp_path):
    (tmp_path / "platforms").mkdir()
    (tmp_path / "platforms" / "libqxcb.so").write_text("damaged")
    said = why_qt_cannot_start(str(tmp_path))
    assert "libqxcb.so" in said and "libxcb-icccm4" in said
