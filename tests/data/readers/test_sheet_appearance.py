"""A workbook reads as it looks."""

import datetime
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter

from bothways.data.readers import DATASET, DECIMAL, read
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.points.guess import guess_columns


def saved(path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


def formatted_xlsx(path):
    """Like the formatted files among the fixtures."""
    rows = [
        ["Site", "Raw", "Old", "New", "Error"],
        ["North", 9, 1.5, 2, 0.07],
        [None, 8, 2.5, 15, 0.01234],
        ["South", 6, 3.5, 7, 0.5],
        [None, 3, 5.5, 12, 0.025],
    ]

    def change(sheet):
        sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
        sheet.merge_cells("A2:A3")
        sheet.merge_cells("A4:A5")
        for cell, shown in zip(sheet["E"][1:], ["0%", "0.0%", "0.00%", "[Red]0.0 %"], strict=True):
            cell.number_format = shown
        sheet["D2"].number_format = '0.0"%"'

    return saved(path, rows, change)


REWRITTEN = {
    "xlsx": lambda xml: xml,
    "xlsx without places": lambda xml: re.sub(rb' r="[C-E]?\d+"', b"", xml),
    "xlsx with prefixes": lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
}


@pytest.fixture(params=[*REWRITTEN, "xls", "ods"])
def formatted(request, tmp_path, fixtures):
    if request.param not in REWRITTEN:
        return fixtures / f"formatted.{request.param}"
    path = tmp_path / "rewritten.xlsx"
    with zipfile.ZipFile(formatted_xlsx(tmp_path / "first.xlsx")) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, REWRITTEN[request.param](old.read(name)) if "sheet1" in name else old.read(name)
            )
    return path


def guessed(data, x=None, y=None):
    return [column.name for column in guess_columns(data, x, y, set())]


def test_hidden_rows_arrive_excluded(formatted):
    (data,) = read(formatted)
    assert data.excluded.tolist() == [False, True, False, False]
    assert data.exclusions.text.to_list() == [None, "hidden in the workbook", None, None]


def test_a_hidden_column_is_kept_but_not_guessed(formatted):
    (data,) = read(formatted)
    assert [column.name for column in data.columns if column.hidden] == ["Raw"]
    assert guessed(data) == ["Old", "New"]


def test_merged_labels_cover_their_rows(formatted):
    (data,) = read(formatted)
    assert data.column("Site").texts().to_list() == ["North", "North", "South", "South"]


@pytest.mark.parametrize("decimal", [None, "comma"])
def test_percentages_are_as_shown(formatted, decimal):
    (data,) = read(formatted, Settings().setting(DECIMAL, decimal))
    assert (data["Error"].tolist(), data.column("Error").unit) == ([7, 1.234, 50, 2.5], "%")
    assert (data["New"][0], data.remarks) == (2, ())


def test_a_table_away_from_the_corner(tmp_path):
    def change(sheet):
        sheet.column_dimensions["A"].hidden = sheet.column_dimensions["C"].hidden = True
        sheet.row_dimensions[5].hidden = True
        sheet["E4"].number_format = sheet["E5"].number_format = "0%"

    rows = [[], [], *([None, None, *row] for row in (["a", "b", "c"], [1, 2, 0.25], [3, 5, 0.5]))]
    (data,) = read(saved(tmp_path / "t.xlsx", rows, change))
    assert [column.hidden for column in data.columns] == [True, False, False]
    assert (data["c"].tolist(), data.excluded.tolist()) == ([25, 50], [False, True])


def test_a_merged_number_is_repeated_with_a_remark(tmp_path):
    rows = [["dose", "response"], [5, 1.5], [None, 1.7], [10, 3.1]]
    (data,) = read(saved(tmp_path / "t.xlsx", rows, lambda sheet: sheet.merge_cells("A2:A3")))
    assert data["dose"].tolist() == [5, 5, 10]
    assert "row 3" in data.remarks[0]


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    def change(sheet):
        shown = sheet.parent.create_sheet("Results")
        shown.append(["x", "y"])
        shown.append([3, 4])
        sheet.parent.active, sheet.sheet_state = shown, "hidden"

    path = saved(tmp_path / "t.xlsx", [["a", "b"], [1, 2]], change)
    (data,) = read(path)
    assert (data.name, "Hidden sheets" in data.remarks[0]) == ("Results", True)
    assert read(path, Settings().setting(DATASET, "Sheet"))[0].names == ["a", "b"]


def with_formulas(path, writer):
    rows = [["mass", "length", "heat"], *([n + 0.5, f"=2*A{n + 2}", 20 + n * n] for n in range(4))]
    if writer == "openpyxl":
        return saved(path, rows)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
            if index and writer == "calculated":
                sheet.write_formula(index, 1, row[1], None, index - 1)
    return path


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_formulas_without_values_ask(tmp_path, writer):
    (data,) = read(with_formulas(tmp_path / "t.xlsx", writer))
    for y in (None, "length"):
        with pytest.raises(BothwaysError, match="“length” holds formulas that have never been calculated"):
            guessed(data, y=y)
    assert guessed(data, y="heat") == ["mass", "heat"]
    assert data.remarks[0].startswith("4 formulas, from row 2,")


def test_a_formula_may_give_zero(tmp_path):
    (data,) = read(with_formulas(tmp_path / "t.xlsx", "calculated"))
    assert (data["length"].tolist(), data.remarks) == ([0, 1, 2, 3], ())


def test_nothing_but_formulas(tmp_path):
    with pytest.raises(BothwaysError, match="never been calculated"):
        read(saved(tmp_path / "t.xlsx", [["x", "y"], ["=1", "=2"]]))


def test_date_cells_are_times(tmp_path):
    rows = [
        ["when", "level"],
        [datetime.date(1970, 1, 3), 1.5],
        [datetime.datetime(1970, 2, 1, 0, 1, 30), 2.5],
    ]
    (data,) = read(saved(tmp_path / "t.xlsx", rows))
    assert data.column("when").is_time
    assert data["when"].tolist() == [2 * 86400, 31 * 86400 + 90]


def test_percentages_that_xls_stores_as_a_run_of_numbers(fixtures):
    (data,) = read(fixtures / "runs.xls")
    assert [column.values.tolist() for column in data.columns] == [[1, 2], [25, 50], [50, 75]]
