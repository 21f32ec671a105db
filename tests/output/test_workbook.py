import math

import openpyxl
from python_calamine import CalamineWorkbook

from bothways.output.tables.files import save_table
from bothways.output.tables.table import Table, figures, words


def test_every_text_and_digit_survives_across_blocks_of_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("bothways.output.tables.workbook.CELLS_AT_ONCE", 1)
    texts = ["a<&>\"'", "_x000D_", "_x0041_x0042_", "a\r\nb\x01", " pad ", "=1+1", "😀{}", ""] * 150
    numbers = [1, 1e-7, 1e300, math.inf, math.nan, 0.1 + 0.2, 1e16, -5] * 150
    save_table(Table("t", [words("w{}", texts), figures("n", numbers)]), path := tmp_path / "a.xlsx")
    read = CalamineWorkbook.from_path(path).get_sheet_by_name("t", load_merged_cells=False).to_python()
    cells = [1, 1e-7, 1e300, "inf", "", 0.1 + 0.2, 1e16, -5] * 150
    assert read == [["w{}", "n"], *map(list, zip(texts, cells, strict=True))]
    sheet = openpyxl.load_workbook(path)["t"]
    assert sheet["A1"].font.b and not sheet["A2"].font.b and sheet["A7"].data_type == "s"
