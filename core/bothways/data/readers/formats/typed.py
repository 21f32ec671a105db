"""A data set from columns that have types and names already."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bothways.data.dataset import Column, Dataset
from bothways.data.readers.options import DECIMAL
from bothways.data.readers.table import decimal_marks as marks
from bothways.data.readers.table.columns import ColumnBuilder
from bothways.data.readers.table.dates import time_column, with_dates
from bothways.data.readers.table.table import NoNumbersError
from bothways.options import Settings
from bothways.progress import Progress, part

_SLICE_ROWS = 100_000
_EXACT_INTEGERS = 2**53


def typed_dataset(
    name: str,
    columns: Sequence[pl.Series],
    names_and_units: Sequence[tuple[str, str]],
    passed_over: Sequence[str],
    settings: Settings,
    progress: Progress,
) -> Dataset:
    builders = {
        index: _build(series, settings[DECIMAL], part(progress, index, len(columns)))
        for index, series in enumerate(columns)
        if series.dtype not in (pl.Date, pl.Datetime)
    }
    chosen, doubts = marks.settle(list(builders.values()), settings[DECIMAL], None)
    mark = dict(zip(builders, chosen, strict=True))
    finished = [
        builders[index].finish(*named, mark[index]) if index in builders else _times(series, named[0])
        for index, (series, named) in enumerate(zip(columns, names_and_units, strict=True))
    ]
    finished, remarks = with_dates(finished, settings)
    if not any(column.is_numeric for column in finished):
        raise NoNumbersError
    if passed_over:
        listed = ", ".join(f"“{title}”" for title in passed_over[:8]) + (", …" if passed_over[8:] else "")
        remarks.append(f"Columns that hold neither single numbers nor text were passed over: {listed}.")
    return Dataset(name, tuple(finished), range(1, len(columns[0]) + 1), remarks=(*remarks, *doubts))


def _build(series: pl.Series, decimal: str | None, progress: Progress) -> ColumnBuilder:
    builder = ColumnBuilder(decimal)
    if series.dtype.is_numeric():
        # By way of its shortest text, a float32 is 3.8 as it was typed, and not 3.799999952316284.
        is_narrow = series.dtype.is_float() and series.dtype != pl.Float64
        values = (series.cast(pl.String) if is_narrow else series).cast(pl.Float64).to_numpy()
        if not (series.dtype.is_integer() and (np.abs(values) >= _EXACT_INTEGERS).any()):
            builder.add_stored(values)
            return builder
    for start in range(0, len(series), _SLICE_ROWS):
        progress(start / len(series))
        cells = series[start : start + _SLICE_ROWS]
        cells = cells.dt.to_string() if cells.dtype == pl.Duration else cells.cast(pl.String)
        builder.add_series(cells, start + 1, decimal or builder.own_mark)
    return builder


def _times(series: pl.Series, name: str) -> Column:
    column = time_column(name, series)
    seconds = column.values
    # A date that the calendar cannot write, such as a database's "infinity", is blank.
    seconds[(seconds < -62_135_596_800) | (seconds >= 253_402_300_799)] = np.nan
    return column
