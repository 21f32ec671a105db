"""What the formats that astropy reads have in common."""

import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from astropy.io import ascii
from astropy.table import MaskedColumn, Table, represent_mixins_as_columns
from astropy.time import Time
from astropy.utils.data import conf

from bothways.data.dataset import Dataset
from bothways.data.origin import Source
from bothways.data.readers import limits
from bothways.data.readers.choosing import chosen
from bothways.data.readers.formats.typed import typed_dataset
from bothways.data.readers.library_calls import damage_reported, watched
from bothways.data.readers.options import DATASET, ENCODING
from bothways.data.readers.table.names import unique
from bothways.data.readers.table.table import NoNumbersError
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress, part


def read_tables(
    load: Callable[[], Sequence[tuple[str, Table]]], stem: str, settings: Settings, progress: Progress
) -> list[Dataset]:
    """`load` gives a file's tables with their names."""

    def offline() -> list[tuple[str, Table]]:
        with conf.set_temp("allow_internet", False):
            return [(name, _with_plain_columns(table)) for name, table in load()]

    # astropy warns of every unit and keyword that is not to the standard.
    with warnings.catch_warnings(action="ignore"):
        tables = watched(offline, lambda: progress(0))
    if not tables:
        raise BothwaysError("It holds no table.")
    titles = unique([name if name and len(tables) > 1 else stem for name, _ in tables])
    by_name = {title: table for title, (_, table) in zip(titles, tables, strict=True)}
    names = chosen(list(by_name), settings[DATASET])
    datasets = []
    for index, name in enumerate(names):
        try:
            with damage_reported():
                data = _dataset(by_name[name], name, settings, part(progress, index, len(names)))
        except NoNumbersError:
            continue
        datasets.append(data.with_origin(Source("", "", name if len(tables) > 1 else "")))
    if not datasets:
        raise NoNumbersError
    return datasets


def read_text_table(
    kind: str, column_pattern: str, stream: BinaryIO, stem: str, settings: Settings, progress: Progress
) -> list[Dataset]:
    """`kind` is astropy's name for the format, and `column_pattern` matches once for each column."""
    limits.checked_size(stream)
    text = stream.read().decode(settings[ENCODING] or "utf-8", "replace").removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    limits.check_shape(text.count("\n"), len(re.findall(column_pattern, text, re.MULTILINE)))
    # Given as lines, the text cannot be mistaken for a path or an address.
    lines = text.rstrip().split("\n")
    limits.check(max(map(len, lines)), limits.MAX_LINE_LENGTH, "bytes in one line")
    # astropy looks for a CDS table's rows under its last ruled line.
    if re.fullmatch(r"-{6,}|={6,}", lines[-1]):
        lines.pop()
    return read_tables(lambda: [("", ascii.read(lines, format=kind, guess=False))], stem, settings, progress)


def _with_plain_columns(table: Table) -> Table:
    """Times as dates on their own scale, and coordinates as a column for each part."""
    for name, column in list(table.columns.items()):
        if isinstance(column, Time):
            table[name] = np.ma.masked_array(column.unmasked.datetime64, column.mask)
    return represent_mixins_as_columns(table, exclude_classes=(MaskedColumn,))


def _dataset(table: Table, name: str, settings: Settings, progress: Progress) -> Dataset:
    found = {title: _series(column) for title, column in table.columns.items()}
    flat = {title: series for title, series in found.items() if series is not None}
    units = [
        str(table[title].unit or "").replace(" / ", "/").replace("(---)", "").strip("-") for title in flat
    ]
    names = list(zip(unique([title.strip() or "Column" for title in flat]), units, strict=True))
    passed_over = [title for title in found if title not in flat]
    return typed_dataset(name, list(flat.values()), names, passed_over, settings, progress)


def _series(column: Any) -> pl.Series | None:
    """None for a column of arrays or complex numbers."""
    values, blank = np.asarray(column), np.ma.getmaskarray(column)
    if values.size != len(values) or values.dtype.kind in "cV":
        return None
    values, blank = values.ravel(), blank.ravel()
    if values.dtype.kind == "O":
        if not all(isinstance(value, str) for value in values[~blank]):
            return None
        series = pl.Series(np.where(blank, "", values).tolist(), dtype=pl.String)
    elif values.dtype.kind == "S":
        series = pl.Series(np.strings.decode(values, "utf-8", "replace"))
    elif values.dtype.kind == "M":
        series = pl.Series(values.astype("datetime64[us]"))
    else:
        series = pl.Series(values.astype(values.dtype.newbyteorder("=")))
    return series.scatter(np.flatnonzero(blank), None) if blank.any() else series
