"""Tables as an Excel workbook. No text becomes a formula.

XlsxWriter makes the workbook with empty sheets. Their rows are then written a column at a time by polars,
which is several times as fast as writing cell by cell, and keeps every digit.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from bothways.data.dataset import Column, unused_name
from bothways.errors import BothwaysError
from bothways.output.tables.table import Table
from bothways.parallel import in_parallel
from bothways.points.moments import blocks
from bothways.progress import Progress, part

if TYPE_CHECKING:
    import polars as pl

MAX_SHEET_ROWS = 1_048_575
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_LETTERS = 32_767
CELLS_AT_ONCE = 100_000

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
}
_BOLD = ' s="1"'


def write_xlsx(tables: Sequence[Table], stream: BinaryIO, progress: Progress) -> None:
    """A sheet for each."""
    if (longest := max(map(len, tables))) > MAX_SHEET_ROWS:
        raise BothwaysError(
            f"A worksheet holds at most {MAX_SHEET_ROWS:,} rows. Export these {longest:,} as CSV."
        )
    sheets = [table.columns() for table in tables]
    if (widest := max(map(len, sheets))) > MAX_SHEET_COLUMNS:
        raise BothwaysError(
            f"A worksheet holds at most {MAX_SHEET_COLUMNS:,} columns. Export these {widest:,} as CSV."
        )
    places = {f"xl/worksheets/sheet{index + 1}.xml": index for index in range(len(tables))}
    with (
        zipfile.ZipFile(_empty_workbook(tables, sheets)) as empty,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in empty.namelist():
            if (index := places.get(name)) is None:
                book.writestr(name, empty.read(name))
                continue
            count, columns = len(tables[index]), sheets[index]
            before, after = re.split(b"<sheetData>.*</sheetData>", empty.read(name))
            with book.open(name, "w", force_zip64=count * len(columns) > 5_000_000) as sheet:
                sheet.write(before + b"<sheetData>")
                sheet.writelines(_rows(columns, count, part(progress, index, len(tables))))
                sheet.write(b"</sheetData>" + after)


def _empty_workbook(tables: Sequence[Table], sheets: list[list[Column]]) -> io.BytesIO:
    import xlsxwriter

    # Excel keeps this name for a sheet of its own.
    packed, taken = io.BytesIO(), {"history"}
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for table, columns in zip(tables, sheets, strict=True):
            title = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", table.title)[:25].strip() or "Table"
            # A workbook's sheets must differ in more than case.
            number = unused_name(title.lower(), taken)[len(title.lower()) :]
            taken.add(title.lower() + number)
            sheet = book.add_worksheet(title + number)
            sheet.freeze_panes(1, 0)
            for index, column in enumerate(columns):
                width = max(len(column.name) + 2, 14 if column.text is None else 26)
                sheet.set_column(index, index, min(width, 60))
            # The corners give the sheet its stated size, and the workbook its one style.
            sheet.write_blank(0, 0, None, bold)
            sheet.write_blank(len(table), max(len(columns) - 1, 0), None, bold)
    return packed


def _rows(columns: list[Column], count: int, progress: Progress) -> Iterator[bytes]:
    import polars as pl
    from xlsxwriter.utility import xl_col_to_name

    def xml(rows: slice, cells: list[tuple[pl.Series, pl.Series | None]], style: str = "") -> bytes:
        """Each column has its numbers, and any texts, which take their place."""
        row, pieces = pl.col("row"), []
        given = {"row": pl.int_range(rows.start, rows.stop, eager=True).cast(pl.String)}
        for index, (numbers, texts) in enumerate(cells):
            letter = xl_col_to_name(index)
            given[letter] = numbers
            cell = pl.format(f'<c r="{letter}{{}}"><v>{{}}</v></c>', row, pl.col(letter))
            if texts is not None:
                _check_length(texts, rows.start, columns[index].name)
                given[f"{letter} text"] = texts
                form = (
                    f'<c r="{letter}{{}}"{style} t="inlineStr"><is><t xml:space="preserve">{{}}</t></is></c>'
                )
                cell = pl.coalesce(pl.format(form, row, _escaped(pl.col(f"{letter} text"))), cell)
            pieces.append(cell)
        line = pl.concat_str(pl.format('<row r="{}">', row), *pieces, pl.lit("</row>"), ignore_nulls=True)
        return bytes(pl.DataFrame(given).select(line.str.join().cast(pl.Binary)).item())

    def block(rows: slice, progress: Progress) -> bytes:
        return xml(slice(rows.start + 2, rows.stop + 2), [_cells(column, rows) for column in columns])

    blank = pl.Series([None], dtype=pl.String)
    yield xml(slice(1, 2), [(blank, pl.Series([column.name])) for column in columns], _BOLD)
    jobs = [partial(block, rows) for rows in blocks(count, max(500, CELLS_AT_ONCE // max(len(columns), 1)))]
    yield from in_parallel(jobs, len(jobs), progress)


def _cells(column: Column, rows: slice) -> tuple["pl.Series", "pl.Series | None"]:
    import polars as pl

    values = column.values[rows]
    numbers, endless = Column("", values).texts(), np.isinf(values)
    if column.text is None and not endless.any():
        return numbers, None
    spelled = pl.select(pl.when(pl.Series(endless)).then(numbers)).to_series()
    return numbers, spelled if column.text is None else column.text[rows].fill_null(spelled).replace("", None)


def _escaped(text: "pl.Expr") -> "pl.Expr":
    """Excel reads _x000D_ as the letter of that code, so the _ of any such text is itself coded."""
    return text.str.replace_all("_(x[0-9a-fA-F]{4})", "_x005F_$1").str.replace_many(_ESCAPES)


def _check_length(texts: "pl.Series", first_row: int, name: str) -> None:
    for row in (texts.str.len_bytes() > MAX_CELL_LETTERS).arg_true():
        # Excel counts a letter such as an emoji twice.
        if len(texts[row].encode("utf-16-le")) > 2 * MAX_CELL_LETTERS:
            raise BothwaysError(
                f"A worksheet's cell holds at most {MAX_CELL_LETTERS:,} letters, and row "
                f"{first_row + row:,} of “{name[:60]}” would have more. Export the table as CSV."
            )
