import shlex
import shutil
from importlib.resources import files
from types import SimpleNamespace

import pytest

from bothways.cli import commands


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with the bundled examples and the worked example in it."""
    for example in (files("bothways_resources") / "examples").iterdir():
        if example.name.endswith(".csv"):
            shutil.copy(example, tmp_path)
    (tmp_path / "worked.csv").write_text("x,y\n1,20\n2,10\n3,40\n4,30\n5,50\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def shell(capsys):
    """Carry out a `bothways` command line, in this process."""

    def run(line):
        try:
            status = commands.main(shlex.split(line.removeprefix("bothways "), comments=True))
        except SystemExit as leaving:
            status = leaving.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
