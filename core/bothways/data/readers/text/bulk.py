"""The fast way through a long text file: polars reads each block whose rows are all regular."""

import math

import numpy as np
import polars as pl

from bothways.data.readers.table.columns import ColumnBuilder
from bothways.data.readers.table.table import Table
from bothways.data.readers.text.separators import CHARACTERS

_FEWEST_ROWS = 20
_INEXACT = 1e15
_TEXT: type[pl.DataType] = pl.String


def add_in_bulk(table: Table, data: bytes, first_line: int, separator: str) -> int:
    """Add a block to the table and return its count of lines, or return 0 if it needs a closer look."""
    character = CHARACTERS[separator]
    if not table.columns or _has_awkward_quotes(data, character):
        return 0
    if separator == "space":
        data = b"\n".join([b" ".join(line.split()) for line in data.split(b"\n")])
    count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    if count < _FEWEST_ROWS:
        return 0
    marks = table.expected_marks()
    commas = "comma" in marks
    usable = {"comma" if commas else "point"}
    # polars takes a point for a decimal mark even when told to expect commas.
    if commas and b"." in data:
        usable.clear()
    quick = [_type(column, mark in usable) for column, mark in zip(table.columns, marks, strict=True)]
    whole = [
        index
        for index, column in enumerate(table.columns)
        if quick[index] != _TEXT and not column.has_decimals
    ]
    if whole and _has_leading_zeros(data, character):
        quick = [_TEXT if index in whole else kind for index, kind in enumerate(quick)]
    for types in (quick, [_TEXT] * len(quick)):
        frame = _parse(data, character, types, commas)
        if frame is None or any(_has_long_ids(frame.to_series(index)) for index in whole):
            continue
        # A quoted line break would upset the row numbers, and a missing cell between spaces has no place.
        if frame.height != count or (separator == "space" and any(series.has_nulls() for series in frame)):
            return 0
        return count if table.add_frame(frame, first_line) else 0
    return 0


def _has_awkward_quotes(data: bytes, character: str) -> bool:
    """polars does not see a quote that follows a space, and takes two ditto marks for a quoted separator."""
    patterns = (' "', '\n",', ',",', ',"\n')
    return b'"' in data and any(pattern.replace(",", character).encode() in data for pattern in patterns)


def _has_leading_zeros(data: bytes, character: str) -> bool:
    """Whether any cell is like `007`."""
    edge = f"[{character}\\n]"
    block = pl.Series([b"\n" + data]).cast(pl.String)
    return block.str.contains(f'{edge}[ "]*0[0-9]+[ "]*{edge}').any()


def _has_long_ids(series: pl.Series) -> bool:
    return series.dtype.is_numeric() and (series.abs() >= _INEXACT).any()


def _type(column: ColumnBuilder, mark_is_known: bool) -> type[pl.DataType]:
    if column.has_text or not column.is_numeric:
        return _TEXT
    if column.spellings.are_few:
        # It may hold labels, among which 1.10 is not 1.1.
        return pl.Int64 if column.spellings.are_whole else _TEXT
    return pl.Float64 if mark_is_known else pl.Int32


def _parse(data: bytes, character: str, types: list[type[pl.DataType]], commas: bool) -> pl.DataFrame | None:
    try:
        frame = pl.read_csv(
            data,
            has_header=False,
            separator=character,
            schema={str(index): kind for index, kind in enumerate(types)},
            decimal_comma=commas,
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    # `inf` and `nan` must keep their text.
    is_finite = all(math.isfinite(series.sum()) for series in frame if series.dtype == pl.Float64)
    return frame if is_finite else None
