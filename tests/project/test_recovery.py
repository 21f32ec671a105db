"""Unsaved work outlives its program, and two programs leave each other's alone."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bothways.progress import Cancelled
from bothways.project.file import open_project
from bothways.project.recovery import Recovery
from tests.project.whole import contents, small

OTHER_PROGRAM = """
import sys
from pathlib import Path
from bothways.project.recovery import Recovery
from tests.project.whole import small

recovery = Recovery.start(Path(sys.argv[1]))
recovery.keep(small("Theirs"), Path("Größe.bothways"))
print("kept", flush=True)
input()
"""


def test_work_is_offered_once_its_program_is_killed_and_not_before(tmp_path):
    mine = Recovery.start(tmp_path)
    mine.keep(small("Mine"), None)
    command, pipe = [sys.executable, "-c", OTHER_PROGRAM, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2]) as other:
        assert other.stdout.readline().strip() == b"kept"
        assert list(Recovery.abandoned(tmp_path)) == []
        other.kill()
    (found,) = Recovery.abandoned(tmp_path)
    assert contents(open_project(found.file)) == contents(small("Theirs"))
    assert found.origin == Path("Größe.bothways")
    assert list(Recovery.abandoned(tmp_path)) == [], "a third program is not offered it too"
    found.discard()
    assert list(tmp_path.iterdir()) == [mine.folder]
    assert contents(open_project(mine.file)) == contents(small("Mine")) and mine.origin is None
    mine.discard()


def test_the_newest_comes_first_and_saved_work_not_at_all(tmp_path):
    for name, written in (("Older", 1e9), ("Newer", 2e9), ("Saved", None)):
        recovery = Recovery.start(tmp_path)
        recovery.keep(small(name), None)
        os.utime(recovery.file, (written, written)) if written else recovery.clear()
        recovery.release()
    found = list(Recovery.abandoned(tmp_path))
    assert [open_project(each.file).datasets[1].name for each in found] == ["Newer", "Older"]
    for each in found:
        each.release()


def test_one_project_is_never_left_under_the_name_of_another(tmp_path, monkeypatch):
    def stop(path):
        raise Cancelled

    recovery = Recovery.start(tmp_path)
    recovery.keep(small("First"), Path("first.bothways"))
    monkeypatch.setattr("bothways.project.recovery.replacing", stop)
    with pytest.raises(Cancelled):
        recovery.keep(small("Second"), Path("second.bothways"))
    assert open_project(recovery.file).datasets[1].name == "Second" and recovery.origin is None
    recovery.discard()
