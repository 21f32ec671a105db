"""Spreadsheets: xlsx, xls and ods."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum

from bothways.data.dataset import Dataset, Source
from bothways.data.readers.choosing import chosen
from bothways.data.readers.formats.packed import check_packed, check_sheet
from bothways.data.readers.library_calls import damage_reported, watched
from bothways.data.readers.options import DATASET, DECIMAL, HEADER_ROW
from bothways.data.readers.table.cells import Cell, Row
from bothways.data.readers.table.header import TOP_ROWS
from bothways.data.readers.table.table import NoNumbersError, Table
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.progress import Progress, part

_TOP_CELLS = 50_000


def read_workbook(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    if stream.read(2) == b"PK":
        with damage_reported():
            check_packed(stream, lambda: progress(0))
    stream.seek(0)
    book = watched(lambda: _load(stream), lambda: progress(0))
    every = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = chosen(every, settings[DATASET])
    datasets: list[Dataset] = []
    failures: dict[str, BothwaysError] = {}
    for index, name in enumerate(names):
        within = part(progress, index, len(names))
        try:
            sheet = watched(
                partial(book.get_sheet_by_name, name, load_merged_cells=False), partial(within, 0)
            )
            if sheet.start is not None:
                datasets.append(_read_sheet(sheet, name, settings, within))
        except BothwaysError as error:
            error.args = (f"Sheet “{name}”: {error}",)
            if isinstance(error, AmbiguousFileError):
                raise
            failures[name] = error
    if not datasets:
        raise next(
            iter(failures.values()),
            BothwaysError("That sheet is empty." if len(names) < len(every) else "It is empty."),
        )
    # Notes beside one sheet of data are no cause for doubt; among many, a sheet that is missing may be one.
    remarks = [
        f"{error} It was passed over."
        for error in failures.values()
        if len(datasets) > 1 or not isinstance(error, NoNumbersError)
    ]
    datasets[0] = replace(datasets[0], remarks=(*datasets[0].remarks, *remarks))
    return [replace(datasets[0], name=stem)] if len(every) == 1 else datasets


def _load(stream: BinaryIO) -> CalamineWorkbook:
    try:
        # Given a path, calamine trusts its ending, which may be wrong.
        return CalamineWorkbook.from_filelike(stream)
    except PasswordError as error:
        raise BothwaysError("It has a password. Save a copy without one.") from error


def _read_sheet(sheet: CalamineSheet, name: str, settings: Settings, progress: Progress) -> Dataset:
    height = sheet.total_height + 1
    check_sheet(height, sheet.width)
    rows = _rows(sheet)
    count = min(TOP_ROWS, max(_TOP_CELLS // sheet.width, 10))
    top = list(islice(rows, (settings[HEADER_ROW] or height - sheet.height) + count))
    table = Table(top, settings)
    table.add_rows(chain(top, rows), lambda row: progress(row / height))
    data = table.finish(name, settings.only([DECIMAL, HEADER_ROW]), lambda _: progress(1))
    return replace(data, source=replace(data.source or Source("", ""), table=name))


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Rows from the top of the sheet, and columns from the first filled one."""
    with damage_reported():
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, cells in enumerate(rows, 1):
            yield Row(number, [_cell(cell) for cell in cells])


def _cell(value: object) -> Cell:
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    return value.value if isinstance(value, CellError) else str(value).strip()
