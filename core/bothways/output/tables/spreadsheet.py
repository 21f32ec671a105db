"""Tables at full precision, for spreadsheets and other programs. No text becomes a formula."""

import io
import re
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from bothways.data.dataset import Column, unused_name
from bothways.errors import BothwaysError
from bothways.output.tables.table import Table
from bothways.points.moments import blocks
from bothways.progress import Progress, part, unwatched

MAX_SHEET_ROWS = 1_048_575
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_LETTERS = 32_767

# A spreadsheet takes a cell that starts so for a formula, unless an apostrophe comes first.
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def write_delimited(
    table: Table, stream: BinaryIO, progress: Progress = unwatched, separator: str = ",", decimal: str = "."
) -> None:
    import polars as pl

    def guarded(text: pl.Series) -> pl.Series:
        return text.str.replace(_FORMULA_START, "'$0")

    def series(column: Column, rows: slice) -> pl.Series:
        values = column.values[rows]
        written = Column("", values).texts()
        if decimal != ".":
            written = written.str.replace(".", decimal, literal=True)
        if column.text is None:
            return written
        text = column.text[rows]
        return guarded(text).zip_with(pl.Series(np.isnan(values)), text).fill_null(written)

    def write(frame: pl.DataFrame) -> None:
        stream.write(frame.write_csv(include_header=False, separator=separator).encode())

    columns = table.columns()
    names = guarded(pl.Series([column.name for column in columns], dtype=pl.String))
    write(pl.DataFrame([names.to_list()], orient="row"))
    for rows in blocks(len(table), max(1000, 500_000 // len(columns))):
        progress(rows.start / len(table))
        write(pl.DataFrame({str(index): series(column, rows) for index, column in enumerate(columns)}))


def write_csv(tables: Sequence[Table], stream: BinaryIO, progress: Progress) -> None:
    """One below another, with a blank line between."""
    # Excel reads a file without this mark in the system's old encoding.
    if any(
        table.excluded or not all(f.name.isascii() and f.numeric for f in table.fields) for table in tables
    ):
        stream.write("\ufeff".encode())
    for index, table in enumerate(tables):
        stream.write(b"\n" * bool(index))
        write_delimited(table, stream, part(progress, index, len(tables)))


def write_xlsx(tables: Sequence[Table], stream: BinaryIO, progress: Progress) -> None:
    """A sheet for each."""
    import xlsxwriter

    if (longest := max(map(len, tables))) > MAX_SHEET_ROWS:
        raise BothwaysError(
            f"A worksheet holds at most {MAX_SHEET_ROWS:,} rows. Export these {longest:,} as CSV."
        )
    # Excel keeps this name for a sheet of its own.
    packed, taken = io.BytesIO(), {"history"}
    try:
        with xlsxwriter.Workbook(packed, {"constant_memory": len(tables) == 1}) as book:
            for index, table in enumerate(tables):
                title = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", table.title)[:25].strip() or "Table"
                # A workbook's sheets must differ in more than case.
                number = unused_name(title.lower(), taken)[len(title.lower()) :]
                taken.add(title.lower() + number)
                sheet = book.add_worksheet(title + number)
                _fill(sheet, table, book.add_format({"bold": True}), part(progress, index, len(tables)))
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from error
    stream.write(packed.getbuffer())


def _fill(sheet: Any, table: Table, bold: Any, progress: Progress) -> None:
    def write_text(row: int, index: int, text: str, style: Any = None) -> None:
        # Excel counts a letter such as an emoji twice.
        if len(text) > MAX_CELL_LETTERS // 2 and len(text.encode("utf-16-le")) > 2 * MAX_CELL_LETTERS:
            raise BothwaysError(
                f"A worksheet's cell holds at most {MAX_CELL_LETTERS:,} letters, and row {row + 1:,} of "
                f"“{columns[index].name[:60]}” would have more. Export the table as CSV."
            )
        # XlsxWriter takes text between these tags for its own XML.
        if text.startswith("<r>") and text.endswith("</r>"):
            sheet.write_rich_string(row, index, "<", "r", text[2:])
        else:
            sheet.write_string(row, index, text, style)

    columns = table.columns()
    if len(columns) > MAX_SHEET_COLUMNS:
        raise BothwaysError(
            f"A worksheet holds at most {MAX_SHEET_COLUMNS:,} columns. Export these {len(columns):,} as CSV."
        )
    sheet.freeze_panes(1, 0)
    for index, column in enumerate(columns):
        sheet.set_column(index, index, min(max(len(column.name) + 2, 14 if column.text is None else 26), 60))
        write_text(0, index, column.name, bold)
    for rows in blocks(len(table), 1000):
        progress(rows.start / len(table))
        for row, values in enumerate(
            zip(*(_cells(column, rows) for column in columns), strict=True), rows.start + 1
        ):
            for index, value in enumerate(values):
                if isinstance(value, float):
                    sheet.write_number(row, index, value)
                elif value:
                    write_text(row, index, value)


def _cells(column: Column, rows: slice) -> list[float | str]:
    values = column.values[rows]
    cells: list[float | str] = values.tolist()
    spelled = ~np.isfinite(values)
    if column.text is not None:
        spelled |= column.text[rows].is_not_null().to_numpy()
    if spelled.any():
        texts = Column("", values, text=None if column.text is None else column.text[rows]).texts().to_list()
        cells = [
            text or "" if is_text else cell for cell, text, is_text in zip(cells, texts, spelled, strict=True)
        ]
    return cells
