"""One sheet of a workbook, read as it looks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import chain, islice

import numpy as np
from python_calamine import CalamineSheet, CellError

from bothways.arrays import Mask
from bothways.data.dataset import HIDDEN_ROW, Column, Dataset
from bothways.data.origin import Source
from bothways.data.readers.formats.workbooks.appearance import (
    RECALCULATE,
    UNCALCULATED,
    Appearance,
    check_sheet,
)
from bothways.data.readers.library_calls import damage_reported
from bothways.data.readers.options import DECIMAL, HEADER_ROW, TRANSPOSE
from bothways.data.readers.table.cells import Cell, Row, is_number
from bothways.data.readers.table.header import TOP_ROWS
from bothways.data.readers.table.table import NoNumbersError, Table
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress

_TOP_CELLS = 50_000


def read_sheet(sheet: CalamineSheet, look: Appearance, settings: Settings, progress: Progress) -> Dataset:
    height, left = sheet.total_height + 1, (sheet.start or (0, 0))[1]
    check_sheet(height, sheet.width)
    shown = _Shown(look, left, sheet.width, settings[DECIMAL])
    rows = shown.rows(_stored_rows(sheet))
    count = min(TOP_ROWS, max(_TOP_CELLS // sheet.width, 10))
    top = list(islice(rows, (settings[HEADER_ROW] or height - sheet.height) + count))
    table = Table(top, settings)
    table.add_rows(chain(top, rows), lambda row: progress(row / height))
    if not settings[TRANSPOSE]:
        hidden = _covered(look.hidden_columns, left + sheet.width)[left:]
        table.hidden_columns = set(np.flatnonzero(hidden).tolist())
    remarks = _uncalculated(look)
    try:
        data = table.finish(sheet.name, settings.only([DECIMAL, HEADER_ROW]), lambda _: progress(1))
    except NoNumbersError:
        if remarks:
            raise BothwaysError(remarks[0]) from None
        raise
    if shown.repeated_number:
        remarks.append(
            f"A number in merged cells counts in each of its rows, as in row {shown.repeated_number}."
        )
    if settings[TRANSPOSE] and (look.hidden_rows or look.hidden_columns):
        remarks.append("With variables in rows, hidden rows and columns are read like the others.")
    exclusions = None if settings[TRANSPOSE] else _hidden_rows(data, look, height)
    data = replace(data, remarks=(*remarks, *data.remarks), exclusions=exclusions)
    return data.with_origin(replace(data.source or Source("", ""), table=sheet.name))


def _stored_rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Rows from the top of the sheet, and columns from the first filled one."""
    with damage_reported():
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, cells in enumerate(rows, 1):
            # A finite number is the usual cell, and is not worth a call.
            yield Row(number, [c if type(c) is float and c - c == 0 else _cell(c) for c in cells])


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours}{str(rest)[1:]}"
    return value.value if isinstance(value, CellError) else str(value).strip()


class _Shown:
    """Turns rows as they are stored into rows as they are shown."""

    def __init__(self, look: Appearance, left: int, width: int, decimal: str | None) -> None:
        within = range(left, left + width)
        self._percentages = {c - left: rows for c, rows in look.percentages.by_column.items() if c in within}
        self._uncalculated = {
            c - left: rows for c, rows in look.uncalculated.by_column.items() if c in within
        }
        self._merged: dict[int, list[tuple[int, int]]] = {}
        for rows, column in look.merged:
            if column in within and rows.stop - rows.start > 1:
                self._merged.setdefault(rows.start, []).append((column - left, rows.stop))
        self._decimal_mark = "," if decimal == "comma" else "."
        self.repeated_number = 0
        """The first row that was given a number from a merged cell above it."""

    def rows(self, stored: Iterator[Row]) -> Iterator[Row]:
        return self._changed(stored) if self._percentages or self._uncalculated or self._merged else stored

    def _changed(self, stored: Iterator[Row]) -> Iterator[Row]:
        covering: dict[int, tuple[Cell, int]] = {}
        for index, row in enumerate(stored):
            cells = row.cells
            for column, marks in self._uncalculated.items():
                if index < len(marks) and marks[index]:
                    cells[column] = UNCALCULATED
            for column, marks in self._percentages.items():
                if index < len(marks) and marks[index] and isinstance(value := cells[column], float):
                    cells[column] = _percent_text(value).replace(".", self._decimal_mark)
            covering = {column: cover for column, cover in covering.items() if index < cover[1]}
            # A heading merged over a row of units, or a label over a blank row, stays as it is.
            if covering and any(map(is_number, cells)):
                for column, (label, _) in covering.items():
                    cells[column] = label
                    if isinstance(label, float) and not self.repeated_number:
                        self.repeated_number = row.number
            covering |= {column: (cells[column], end) for column, end in self._merged.get(index, ())}
            yield row


def _percent_text(value: float) -> str:
    """To a spreadsheet's 15 digits. A fourth decimal keeps `1.234%` from looking like a thousand."""
    text = f"{100 * value:.15g}"
    return f"{text}0%" if text[-4:-3] == "." else f"{text}%"


def _covered(spans: list[range], length: int) -> Mask:
    covered = np.zeros(length, bool)
    for span in spans:
        covered[max(span.start, 0) : min(span.stop, length)] = True
    return covered


def _hidden_rows(data: Dataset, look: Appearance, height: int) -> Column | None:
    if not look.hidden_rows:
        return None
    hidden = _covered(look.hidden_rows, height)[data.row_numbers(np.arange(len(data))) - 1]
    if not hidden.any():
        return None
    import polars as pl

    reasons = pl.select(pl.when(pl.Series(hidden)).then(pl.lit(HIDDEN_ROW))).to_series().alias("")
    return Column("excluded", np.where(hidden, 1.0, np.nan), text=reasons)


def _uncalculated(look: Appearance) -> list[str]:
    columns = look.uncalculated.by_column.values()
    if not columns:
        return []
    count, first = sum(marks.count(1) for marks in columns), min(marks.index(1) for marks in columns) + 1
    which = f"{count:,} formulas, from row {first}, have" if count > 1 else f"A formula in row {first} has"
    return [f"{which} never been calculated. {RECALCULATE}"]
