"""What differs between Windows, macOS and Linux."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import bothways
from bothways.cli import commands
from bothways.data import editing
from bothways.data.readers import read
from bothways.errors import BothwaysError
from bothways.files import check_writable, replacing
from bothways.fitting.weighted.york_search import _beside
from bothways.methods.registry import METHODS
from bothways.options import Settings
from bothways.output import shells
from bothways.output.reproduce import as_command
from bothways.output.tables.files import save_table
from bothways.output.tables.table import Table, words
from bothways.project.project import Analysis

BOTHWAYS = [sys.executable, str(Path(__file__).parents[1] / "main.py")]
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows: see .ci/windows")


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("δ2H,y\n1,20\n2,10\n3,40\n4,30\n5,50\n", encoding="utf-8")
    return path


@pytest.fixture
def windows_quoting(monkeypatch):
    monkeypatch.setattr(shells, "WINDOWS", True)


@pytest.mark.parametrize("method", METHODS)
def test_exact_lines_do_not_depend_on_how_sines_are_rounded(method):
    errors = {"x_cv": 0.1, "y_cv": 0.1} if method == "weighted-deming" else {"x_sd": 0.01, "y_sd": 0.01}
    for n, slope in itertools.product((3, 4, 5, 8), (1, -1, 2, -0.5, 0.1)):
        if method == "passing-bablok" and slope < 0:
            continue  # It is defined for rising lines.
        x = np.arange(1.0, n + 1)
        fit = bothways.fit(x, 12 + slope * x, method=method, **errors)
        # These two take the declared errors out of moments that hold none.
        within = 1e-3 if method in ("bces", "intrinsic-scatter") else 1e-9
        assert fit.slope == pytest.approx(slope, rel=within), (n, slope)


def test_a_minimum_with_no_misfit_at_all_has_no_rival():
    assert _beside(np.zeros(5), np.array([0.0, 0.3])).all()


@pytest.mark.parametrize("flag", ["", "--criteria"])
def test_an_input_is_not_written_over_under_another_name(data, flag, capsys):
    other_name = data.with_name("Data.csv")
    if not other_name.exists():  # On a disk that minds letter case, a link is another name for a file.
        os.link(data, other_name)
    before = data.read_bytes()
    inputs = ["more.csv", flag, str(data)] if flag else [str(data)]
    assert commands.main(["agree", *inputs, "--table", str(other_name)]) == 2
    assert "would write over" in capsys.readouterr().err and other_name.read_bytes() == before


def test_two_outputs_differ_in_more_than_letter_case(data, capsys):
    plot, report = (str(data.with_name(name)) for name in ("out.pdf", "OUT.pdf"))
    assert commands.main(["fit", str(data), "--plot", plot, "--report", report]) == 2
    assert "which is the figure" in capsys.readouterr().err


@on_windows
def test_a_file_that_another_program_holds_is_named_as_such(data):
    import _winapi

    before = data.read_bytes()
    with data.open("rb"), pytest.raises(BothwaysError, match="open in another program"), replacing(data):
        pass
    # As Excel opens it: others may only read.
    held = _winapi.CreateFile(str(data), _winapi.GENERIC_READ, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(BothwaysError, match="open in another program"):
            check_writable(data)
    finally:
        _winapi.CloseHandle(held)
    assert data.read_bytes() == before and list(data.parent.iterdir()) == [data]


def test_a_pipe_gets_utf_8_whatever_the_locale(data):
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    done = subprocess.run([*BOTHWAYS, "fit", data], env=os.environ | plain, capture_output=True, check=True)
    assert "δ2H" in done.stdout.decode()


@pytest.mark.parametrize("command", [["fit", "data.csv"], ["generate"], ["--version"]])
def test_a_closed_pipe_ends_the_command_quietly(data, command):
    reading, writing = os.pipe()
    os.close(reading)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        BOTHWAYS + command, cwd=data.parent, env=buffered, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_windows_commands_use_double_quotes(windows_quoting):
    line = shells.command_line(
        ["fit", r"C:\My data\it's.csv", "--y", 'a "b" & c', "1,2.5", "a b\\", "--x=-1"]
    )
    assert line == r"""fit "C:\My data\it's.csv" --y "a ""b"" & c" "1,2.5" "a b\\" --x=-1"""


@on_windows
def test_command_prompt_reads_back_the_same_words():
    given = [
        r"C:\My data\it's.csv",
        "a & b | c",
        "Größe (µm)",
        "<5^2",
        "Yield (%)",
        "($)",
        "a b\\",
        '2" x',
        "",
    ]
    line = shells.command_line(
        [sys.executable, "-c", "import json,sys; print(json.dumps(sys.argv[1:]))", *given]
    )
    assert json.loads(subprocess.run(line, shell=True, capture_output=True).stdout) == given


@pytest.mark.parametrize("name", ["$(calc)", "$HOME", "%PATH%", "a`b", "a”; calc", "a\nb"])
def test_a_name_that_a_windows_shell_would_act_on_is_refused(windows_quoting, name):
    with pytest.raises(BothwaysError, match="copy as Python"):
        shells.command_line(["bothways", name])


def test_a_command_too_long_for_command_prompt_takes_its_data_from_the_project(windows_quoting, data):
    data.write_text("x,y\n" + "".join(f"{n},{n + n % 7}\n" for n in range(8000)))
    dataset = editing.set_excluded(read(data, Settings())[0], np.arange(0, 8000, 2), True)
    analysis = Analysis("Fit", "fit", 1)
    with pytest.raises(BothwaysError, match="Save the project first"):
        as_command(analysis, dataset, None)
    assert as_command(analysis, dataset, Path("s.bothways")) == "bothways fit s.bothways --dataset data"


def test_a_worksheet_never_takes_excels_own_name(tmp_path):
    save_table([Table(title, [words("a", ["b"])]) for title in ("History", "HISTORY")], tmp_path / "t.xlsx")
    names = [name.lower() for name in openpyxl.load_workbook(tmp_path / "t.xlsx").sheetnames]
    assert len(set(names)) == 2 and "history" not in names


def test_text_is_never_cut_to_fit_a_worksheets_cell(tmp_path):
    path = tmp_path / "t.xlsx"
    save_table(Table("T", [words("Note", ["a" * 32_767])]), path)
    for text in ("a" * 32_768, "🧪" * 16_384):
        with pytest.raises(BothwaysError, match=r"row 2 of “Note”.*as CSV"):
            save_table([Table("T", [words("Note", [text])])], path)
    assert openpyxl.load_workbook(path).active["A2"].value == "a" * 32_767
