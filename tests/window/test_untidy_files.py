"""Files that once gave a wrong line, dropped on the window and given to the command line."""

import json

import pytest

from bothways.cli.commands import main

CLEAN_SLOPE = 2.040072
AS_CLEAN = [
    *("code-9999.csv", "logger-toa5.dat", "plus-minus.csv", "index-with-gaps.csv", "ditto-marks.csv"),
    *("percent-names.csv", "statistics-below.csv", "block-means.csv", "aircraft.ict"),
    *("hidden-rows.xlsx", "hidden-column.xlsx", "hidden-sheet.xlsx"),
]


@pytest.mark.parametrize("name", AS_CLEAN)
def test_it_gives_the_line_of_the_clean_file(user, shared, name, capsys):
    path = shared / "faults" / name
    assert main(["fit", str(path), "--method", "y-on-x", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["x"], found["y"], found["rows"]["used"]) == ("Old", "New", 20)
    assert found["fits"][0]["slope"] == pytest.approx(CLEAN_SLOPE, abs=1e-6)
    user.drop(path)
    assert user.drawn_slopes()["y-on-x"] == pytest.approx(CLEAN_SLOPE, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("unquoted-thousands.csv", "thousands"),
        ("data-in-rows.csv", "transpose"),
    ],
)
def test_it_asks(user, shared, name, cause, capsys):
    assert main(["fit", str(shared / "faults" / name)]) == 2
    assert cause in capsys.readouterr().err.replace(name, "")
    user.expect(lambda dialog: dialog.reject())
    user.drop(shared / "faults" / name)
    assert not user.session.project.datasets


def test_formulas_without_values_give_no_line(user, shared, capsys):
    path = shared / "faults" / "formulas-without-values.xlsx"
    assert main(["fit", str(path)]) == 2 and "never been calculated" in capsys.readouterr().err
    user.drop(path)
    assert "never been calculated" in user.results.content.error


def test_stacked_tables_are_offered_as_groups(user, shared):
    user.drop(shared / "faults" / "stacked-tables.csv")
    user.press("Fit each table")
    assert len({row["Group"] for row in user.table()}) == 2


def test_deleting_a_row_keeps_x_and_y(user, shared):
    user.drop(shared / "faults" / "tube.csv")
    user.tab("Data")
    user.cell(4, 0)
    user.menu("Data", "Delete Rows")
    assert (user.control("x").currentText(), user.control("y").currentText()) == ("Old", "New")
