"""Spreadsheets: xlsx, xls and ods."""

from dataclasses import replace
from functools import partial
from typing import BinaryIO

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from bothways.data.dataset import Dataset
from bothways.data.readers.choosing import chosen
from bothways.data.readers.formats.workbooks.appearance import Appearance
from bothways.data.readers.formats.workbooks.packed import survey_packed
from bothways.data.readers.formats.workbooks.sheet import read_sheet
from bothways.data.readers.library_calls import damage_reported, watched
from bothways.data.readers.options import DATASET
from bothways.data.readers.table.table import NoNumbersError
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.progress import Progress, part


def read(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    book, looks, remarks = _open(stream, progress)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    every = [sheet.name for sheet in sheets]
    hidden = [] if settings[DATASET] else [s.name for s in sheets if s.visible != SheetVisibleEnum.Visible]
    if hidden:
        remarks.append(f"Hidden sheets are read only if {DATASET.flag} names them: {', '.join(hidden[:8])}.")
    names = [name for name in chosen(every, settings[DATASET]) if name not in hidden]
    datasets: list[Dataset] = []
    failures: dict[str, BothwaysError] = {}
    for index, name in enumerate(names):
        within = part(progress, index, len(names))
        try:
            sheet = watched(
                partial(book.get_sheet_by_name, name, load_merged_cells=False), partial(within, 0)
            )
            if sheet.start is not None:
                datasets.append(read_sheet(sheet, looks.get(name, Appearance()), settings, within))
        except BothwaysError as error:
            error.args = (f"Sheet “{name}”: {error}",)
            if isinstance(error, AmbiguousFileError):
                raise
            failures[name] = error
    if not datasets:
        empty = BothwaysError("That sheet is empty." if len(names) < len(every) else "It is empty.")
        failure = next(iter(failures.values()), empty)
        failure.args = (" ".join([str(failure), *remarks]),)
        raise failure
    # Notes beside one sheet of data are no cause for doubt; among many, a sheet that is missing may be one.
    remarks += [
        f"{error} It was passed over."
        for error in failures.values()
        if len(datasets) > 1 or not isinstance(error, NoNumbersError)
    ]
    datasets[0] = replace(datasets[0], remarks=(*datasets[0].remarks, *remarks))
    return [replace(datasets[0], name=stem)] if len(every) == 1 else datasets


def _open(stream: BinaryIO, progress: Progress) -> tuple[CalamineWorkbook, dict[str, Appearance], list[str]]:
    """The workbook, each sheet's appearance, and remarks."""
    report = partial(progress, 0)
    if stream.read(2) == b"PK":
        with damage_reported():
            looks = survey_packed(stream, report)
        return watched(partial(_load, stream), report), looks, []
    from bothways.data.readers.formats.workbooks.xls import survey_xls

    book = watched(partial(_load, stream), report)
    stream.seek(0)
    try:
        return book, watched(partial(survey_xls, stream.read()), report), []
    except BothwaysError:
        return book, {}, ["Its formatting is damaged, so hidden rows and percentages were read as stored."]


def _load(stream: BinaryIO) -> CalamineWorkbook:
    stream.seek(0)
    try:
        # Given a path, calamine trusts its ending, which may be wrong.
        return CalamineWorkbook.from_filelike(stream)
    except PasswordError as error:
        raise BothwaysError("It has a password. Save a copy without one.") from error
