import datetime
import shutil

import openpyxl
import pytest

from bothways.data.readers import DATASET, HEADER_ROW, read
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.progress import Cancelled


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(params=["xlsx", "xls", "ods"])
def two_sheets(request, tmp_path, fixtures):
    if request.param != "xlsx":
        return fixtures / f"two-sheets.{request.param}"
    assay = [
        ["Spring survey"],
        [],
        ["Sample", "Mass (g)", "Größe", "Day"],
        ["007", 1.5, 10, datetime.date(2024, 3, 1)],
        ["B", 2.25, "<0.5", datetime.date(2024, 3, 2)],
        ["C", -0.125, 30, datetime.date(2024, 3, 3)],
        ["Total", 3.625, 40],
    ]
    return workbook(tmp_path / "two-sheets.xlsx", Assay=assay, Empty=[], Repeat=[["x", "y"], [1, 2], [3, 5]])


def test_every_sheet_with_numbers(two_sheets):
    assay, repeat = read(two_sheets)
    assert (assay.name, repeat.name, repeat.source.table) == ("Assay", "Repeat", "Repeat")
    assert (assay["Mass"].tolist(), assay.column("Mass").unit) == ([1.5, 2.25, -0.125], "g")
    assert [column.cell(0) for column in assay.columns] == ["007", "1.5", "10", "2024-03-01"]
    assert assay.column("Größe").text.to_list() == [None, "<0.5", None]
    assert (assay.file_rows, assay.remarks) == (range(4, 7), ())
    assert assay.skipped == ((1, "title"), (2, "blank"), (7, "totals"))


def test_choice_of_sheet(two_sheets):
    (data,) = read(two_sheets, Settings().setting(DATASET, "repeat"))
    assert (data.name, data["y"].tolist()) == ("Repeat", [2, 5])
    with pytest.raises(BothwaysError, match=r"“Other”\. It has: Assay, Empty, Repeat"):
        read(two_sheets, Settings().setting(DATASET, "Other"))


def test_the_ending_does_not_matter(two_sheets, tmp_path):
    assert len(read(shutil.copy(two_sheets, tmp_path / "misnamed.csv"))) == 2


def test_cancel(two_sheets):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read(two_sheets, progress=cancel)


def test_cells_of_every_kind_away_from_the_corner(tmp_path):
    cells = [1 / 3, 1.234, "#DIV/0!", True, " 2,5 "]
    rows = [[], [], [None, "x", "y"], *([None, cell, index**2] for index, cell in enumerate(cells))]
    (data,) = read(workbook(tmp_path / "one.xlsx", Sheet1=rows))
    assert (data.name, data.names, data.file_rows) == ("one", ["x", "y"], range(4, 9))
    assert [data.column("x").cell(row) for row in range(5)] == [
        repr(1 / 3),
        "1.234",
        "#DIV/0!",
        "TRUE",
        "2.5",
    ]


def test_numbers_stored_as_text_can_be_ambiguous(tmp_path):
    with pytest.raises(AmbiguousFileError, match=r"Sheet “A”: “1,234” in row 2"):
        read(workbook(tmp_path / "text.xlsx", A=[["x", "y"], ["1,234", 1.5]]))


def test_a_sheet_without_numbers_is_named_among_several_with_them(tmp_path):
    rows = [["Old", "New"], [1, 2], [3, 4]]
    path = workbook(tmp_path / "panel.xlsx", Urea=rows, Lead=[["Old", "New"], ["<0.5", "<0.5"]], Iron=rows)
    urea, iron = read(path)
    assert urea.remarks == ("Sheet “Lead”: No column holds numbers. It was passed over.",)
    assert iron.remarks == ()


def test_notes_beside_one_sheet_of_data_are_not_remarked_on(tmp_path):
    path = workbook(
        tmp_path / "mixed.xlsx", Notes=[["Read me"], ["first"]], Short=[[1, 2]], Data=[[], ["x"], [1]]
    )
    (data,) = read(path, Settings().setting(HEADER_ROW, 2))
    (remark,) = data.remarks
    assert (data.name, "“Short”" in remark) == ("Data", True)
