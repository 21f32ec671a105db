"""What the window does for each system's desktop."""

import subprocess
import sys

import pypdf
import pytest

from bothways_gui import desktop

OPENED_BY_FINDER = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from bothways_gui import app, window

first, second, state = sys.argv[1:]
begin, create = window.MainWindow.begin, window.MainWindow.__init__

def send(path):
    app.Application.postEvent(app.Application.instance(), QFileOpenEvent(path))

def created(self, folder):
    create(self, type(folder)(state))
    send(first)

def begun(self, paths):
    def report():
        names = [each.name for each in self.session.project.datasets.values()]
        if names == ["first"] and not self.property("sent"):
            self.setProperty("sent", True)
            send(second)
        elif len(names) == 2:
            print(*names, flush=True)
            os._exit(0)

    self.session.changed.connect(report)
    begin(self, paths)

window.MainWindow.__init__, window.MainWindow.begin = created, begun
app.run([])
"""


def test_files_that_finder_sends_open_at_the_start_and_later(tmp_path):
    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for path in paths:
        path.write_text("x,y\n1,20\n2,10\n3,40\n4,30\n5,50\n")
    command = [sys.executable, "-c", OPENED_BY_FINDER, *paths, tmp_path / "state"]
    assert subprocess.run(command, capture_output=True, text=True, timeout=120).stdout == "first second\n"


def test_no_shortcut_is_one_that_macos_keeps_for_itself(start, monkeypatch):
    monkeypatch.setattr("bothways_gui.commands.viewing.sys", type("Mac", (), {"platform": "darwin"}))
    viewing = start().window.viewing
    named = {key for command in viewing.commands().values() for key in command.keys if isinstance(key, str)}
    assert "Meta+Shift+Tab" in named and not named & {"Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+H", "Ctrl+M"}


@pytest.mark.parametrize(("system", "advice"), [("win32", "Windows 10"), ("darwin", "macOS 13")])
def test_the_advice_when_qt_cannot_start_suits_the_system(monkeypatch, system, advice):
    monkeypatch.setattr(desktop, "sys", type("System", (), {"platform": system}))
    said = desktop.why_qt_cannot_start("plugins")
    assert advice in said and "apt" not in said and "ssh" not in said


def test_help_checks_the_installation(user, tmp_path):
    user.name_file(tmp_path / "record.pdf")
    user.answer("Close")
    user.menu("Help", "Check This Installation")
    assert user.messages[-1].startswith("Passed: all") and "record.pdf" in user.messages[-1]
    assert "Passed" in pypdf.PdfReader(tmp_path / "record.pdf").pages[0].extract_text()


LOADER_OF_POLARS = """
import os, sys, threading
from bothways_gui import app, window

def report(event, arguments):
    if event == "import" and arguments[0] == "polars":
        print(threading.current_thread().name, flush=True)
        os._exit(0)

create = window.MainWindow.__init__
window.MainWindow.__init__ = lambda self, folder: create(self, type(folder)(sys.argv[1]))
sys.addaudithook(report)
app.run([])
"""


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows: see .ci/windows")
def test_polars_is_loaded_by_a_thread_that_lasts(tmp_path):
    command = [sys.executable, "-c", LOADER_OF_POLARS, tmp_path]
    assert subprocess.run(command, capture_output=True, text=True, timeout=120).stdout == "MainThread\n"
