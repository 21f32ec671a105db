"""The command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from bothways.analyses.registry import KINDS
from bothways.project.file import open_project
from tests.support import WORKED_X, WORKED_Y

ANALYSES = {
    "fit leaves.csv --group Site --test-slope 1 --interval bootstrap --method y-on-x --exclude 5-7": {
        "fits": "method group n slope intercept slope_se slope_ci slope_test",
        "comparisons": "method common_slope common_elevation",
    },
    "loop worked.csv --over yfe=0,1": {"fits": "varied slope"},
    "optimise worked.csv --method orthogonal": {
        "fits": "slope",
        "converged": "",
        "trace": "slope intercept objective",
    },
    "agree assays.csv --levels 1,2 --filter '[New assay] < 3'": {
        "fits": "slope",
        "bland_altman": "",
        "cusum": "",
        "levels": "level bias bias_se bias_ci",
    },
    "simulate --x-noise 9 --replicates 50 --seed 4": {
        "true_slope": "",
        "methods": "method mean_slope median_bias median_absolute_error coverage failures",
    },
}


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize("line", ANALYSES)
def test_json_has_its_keys_and_a_saved_project_gives_it_again(shell, line):
    found = strict(shell(f"{line} --json --save a.bothways").out)
    assert set(found["rows"]) == {"read", "used"} and isinstance(found["notes"], list)
    for key, names in ANALYSES[line].items():
        assert found[key] is not None and all(name in found[key][0] for name in names.split())
    (again,) = strict(shell("run a.bothways --json").out)["analyses"]
    assert {key: again[key] for key in found} == found


def test_the_usual_five_lines(shell):
    fits = strict(shell("fit worked.csv --json").out)["fits"]
    slopes = {
        "y-on-x": 8,
        "x-on-y": 12.5,
        "bisector": 9.7609852597,
        "orthogonal": 12.4552871893,
        "geometric-mean": 10,
    }
    assert {fit["method"]: fit["slope"] for fit in fits} == pytest.approx(slopes, rel=1e-10)


def test_a_vertical_line_has_no_slope(shell, folder):
    (folder / "a.csv").write_text("x,y\n2,1\n2,2\n2,3\n")
    (fit,) = strict(shell("fit a.csv --method x-on-y --json").out)["fits"]
    assert (fit["slope"], fit["x_intercept"]) == (None, 2)


def test_negative_values_are_not_flags(shell):
    (fit,) = strict(shell("fit worked.csv --method y-on-x --predict-y -1e1,-5 --test-slope -.5 --json").out)[
        "fits"
    ]
    assert fit["predictions"][0]["estimate"] == pytest.approx([-74, -34])


def test_generate(shell, folder):
    flags = "generate --n-max 2 --x-slope 1 --y-slope 2 --x-noise 0 --y-noise 0"
    assert shell(flags).out == "n,x,y,xn,yn\n0,0,0,0,0\n1,1,2,1,2\n2,2,4,2,4\n"
    assert shell(f"{flags} --out a.csv").out == "a.csv: 3 rows; SD of xn 1; SD of yn 2\n"
    assert (folder / "a.csv").read_text() == shell(flags).out


def test_a_workbook_sheet_by_sheet(shell):
    with xlsxwriter.Workbook("book.xlsx") as book:
        for name, factor, rows in (("A", 1, 5), ("B", 2, 5), ("Short", 1, 1)):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["x", *WORKED_X[:rows]])
            sheet.write_column(0, 1, ["y", *(factor * y for y in WORKED_Y[:rows])])
    assert "the first of 3 data sets" in shell("fit book.xlsx").out
    assert strict(shell("fit book.xlsx --dataset B --json").out)["fits"][0]["slope"] == pytest.approx(16)
    assert "! Short: No line" in shell("fit book.xlsx --every-dataset --method y-on-x --table all.xlsx").out
    _, *rows = openpyxl.load_workbook("all.xlsx").active.values
    assert [row[:4] for row in rows] == [
        ("A", "Y on X", 5, pytest.approx(8)),
        ("B", "Y on X", 5, pytest.approx(16)),
    ]


def test_the_figures_style_and_the_guessed_columns_are_saved(shell):
    shell("fit sensor.csv --width 84 --equation --plot a.svg --save a.bothways")
    (analysis,) = open_project("a.bothways").analyses.values()
    assert analysis.settings.given == {"x": "Pressure", "y": "Output"}
    shell("run a.bothways --plot b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes() and b" = 44" in Path("b.svg").read_bytes()


def test_one_failed_analysis_does_not_stop_the_others(shell):
    done = shell(f"run '{Path(__file__).parents[1] / 'project/fixtures/version-1.bothways'}' --json")
    assert done.status == 2 and len(done.err.splitlines()) == 5
    assert ["error" in each for each in strict(done.out)["analyses"]] == [False] * 6 + [True] * 5


BAD_FILES = {
    "empty.csv": b"",
    "binary.csv": bytes(range(256)) * 4,
    "words.csv": b"a,b\nx,y\nz,w\n",
    "one.csv": b"a,b\n1,2\n3,n/a\n",
    "either.csv": b"a;b\n1,234;2,345\n3,456;4,567\n",
    "junk.bothways": b"junk",
}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit empty.csv", "empty.csv. It is empty"),
        ("fit binary.csv", "not in a known format"),
        ("fit words.csv", "No column holds numbers"),
        ("agree one.csv", "1 of 2 rows used. Left out: b is not a number (row 3)"),
        ("fit either.csv", "--decimal comma or --decimal point"),
        ("fit absent.csv", "no such file"),
        ("run junk.bothways", "is damaged, or is not a Bothways project"),
        ("fit", "required: FILE"),
        ("fit worked.csv --x mass", "no column called “mass”. The columns are: x, y."),
        ("fit worked.csv --dataset May", "“May”"),
        ("fit worked.csv --yfe 2", "yfe must be from 0 to 1, not 2"),
        ("fit worked.csv --x-sd nan", "x_sd must be a number"),
        ("fit worked.csv --method demming", "Did you mean deming?"),
        ("fit worked.csv --metod deming", "Did you mean --method? See `bothways fit --help`"),
        ("fit worked.csv --method deming", "needs the errors in X and Y"),
        ("fit worked.csv --exclude 9", "Row 9 is not a row of data"),
        ("fit worked.csv --exclude 1-99999999999", "exclude must be from 1 to"),
        ("fit worked.csv --formula x+y", "name = formula"),
        ("fit worked.csv --selected york --plot a.pdf", "a method that was fitted"),
        ("fit worked.csv --plot a.pdf --save absent/a.bothways", "Its folder does not exist"),
        ("fit worked.csv --plot a.pdf --table a.doc", "A table is saved as .csv"),
        ("fit worked.csv --plot a.pdf --report a.pdf", "which is the figure"),
        ("fit worked.csv --table ./worked.csv", "which is the input"),
        ("fit worked.csv --plot a.pdf --page nothing", "There are: plot, diagnostics"),
        ("fit worked.csv --page points", "--plot or --table"),
        ("loop worked.csv --over colour=1", "cannot vary “colour”"),
        ("simulate worked.csv --x-noise 3 --replicates 50", "x_noise is for generated data"),
        ("generate --n-min 5 --n-max 1", "n_min to n_max"),
        ("generate --out absent/a.csv", "Its folder does not exist"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(shell, folder, line, cause):
    for name, content in BAD_FILES.items():
        (folder / name).write_bytes(content)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = shell(line)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1) and cause in done.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("kind", KINDS)
def test_help_has_examples_and_every_flag(shell, kind):
    done = shell(f"{kind} --help")
    assert done.status == 0 and f"examples:\n  bothways {kind} " in done.out
    assert [option.flag for option in KINDS[kind].options if f"  {option.flag}" not in done.out] == []


def test_the_real_command_needs_no_qt_and_no_unicode_terminal(folder):
    script = (
        "import sys; from bothways_gui.launch import main; status = main(); "
        "print(status, [name for name in sys.modules if name.startswith(('PySide', 'pyqtgraph'))])"
    )
    words = [
        "agree",
        "assays.csv",
        "--report",
        "a.pdf",
        "--plot",
        "a.png",
        "--dpi",
        "50",
        "--save",
        "a.bothways",
    ]
    out = subprocess.check_output(
        [sys.executable, "-c", script, *words], env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert b"78 of 80 rows used" in out and out.splitlines()[-1] == b"0 []"
    assert b"-0.175" in out, "a minus sign must not be lost"
    assert (folder / "a.pdf").read_bytes().startswith(b"%PDF")
