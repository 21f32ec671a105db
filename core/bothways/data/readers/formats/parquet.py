"""Parquet, whose columns have types and names already."""

from typing import BinaryIO

import numpy as np
import polars as pl

from bothways.data.dataset import Dataset
from bothways.data.readers import limits
from bothways.data.readers.library_calls import damage_reported, watched
from bothways.data.readers.options import DECIMAL
from bothways.data.readers.table import decimal_marks as marks
from bothways.data.readers.table.columns import ColumnBuilder
from bothways.data.readers.table.names import name_columns
from bothways.data.readers.table.table import NoNumbersError
from bothways.options import Settings
from bothways.progress import Progress, part

_SLICE_ROWS = 20_000
_EXACT_INTEGERS = 2**53


def read_parquet(stream: BinaryIO, name: str, settings: Settings, progress: Progress) -> Dataset:
    with damage_reported():
        scan = pl.scan_parquet(stream)
        schema = scan.collect_schema()
        limits.check_shape(scan.select(pl.len()).collect().item(), len(schema))
    flat = {title: index for index, (title, kind) in enumerate(schema.items()) if _is_flat(kind)}
    titles = list(flat)
    remarks = [
        f"Column “{title}” is neither numbers nor text, and was passed over."
        for title in schema
        if title not in flat
    ]
    frame = watched(scan.select(pl.nth(list(flat.values()))).collect, lambda: progress(0))
    with damage_reported():
        builders = [
            _build(series, settings[DECIMAL], part(progress, index, frame.width))
            for index, series in enumerate(frame)
        ]
    chosen, doubts = marks.settle(builders, settings[DECIMAL], None)
    names = name_columns(titles, [""] * len(titles))
    columns = [
        builder.finish(*named, mark) for builder, named, mark in zip(builders, names, chosen, strict=True)
    ]
    if not any(column.is_numeric for column in columns):
        raise NoNumbersError
    return Dataset(name, tuple(columns), range(1, frame.height + 1), remarks=(*remarks, *doubts))


def _is_flat(kind: pl.DataType) -> bool:
    return not (kind.is_nested() or kind == pl.Binary)


def _build(series: pl.Series, decimal: str | None, progress: Progress) -> ColumnBuilder:
    builder = ColumnBuilder(decimal)
    if series.dtype.is_numeric():
        values = series.cast(pl.Float64).to_numpy()
        if not (series.dtype.is_integer() and (np.abs(values) >= _EXACT_INTEGERS).any()):
            builder.add_stored(values)
            return builder
    for start in range(0, len(series), _SLICE_ROWS):
        progress(start / len(series))
        cells = series[start : start + _SLICE_ROWS]
        cells = cells.dt.to_string() if cells.dtype == pl.Duration else cells.cast(pl.String)
        builder.add_series(cells, start + 1, decimal or builder.own_mark)
    return builder
