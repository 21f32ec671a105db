"""From what a Python caller passes, to data sets."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from bothways.data.dataset import Column, Dataset, unused_name
from bothways.data.readers import parse_cells, time_column
from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways.points.data_options import GROUP
from bothways.points.declared_errors import CORRELATION_COLUMN, X, Y
from bothways.project.sources import load_datasets

if TYPE_CHECKING:
    import polars as pl

_ARRAY_KEYWORDS = {
    X.column.key: X.column.key,
    Y.column.key: Y.column.key,
    X.sd.key: X.sd_column.key,
    Y.sd.key: Y.sd_column.key,
    X.sd_column.key: X.sd_column.key,
    Y.sd_column.key: Y.sd_column.key,
    GROUP.key: GROUP.key,
    "subject": "subject",
    "weights": "weights",
    "error_correlation": CORRELATION_COLUMN.key,
    CORRELATION_COLUMN.key: CORRELATION_COLUMN.key,
}
"""Each keyword that takes an array, and the option that then names its column."""


def is_whole_table(given: object) -> bool:
    return isinstance(given, str | os.PathLike | Dataset) or _names_in(given) is not None


def is_many(given: object) -> bool:
    if given is None or isinstance(given, (str, bytes)):
        return False
    return isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0


def _names_in(table: Any) -> Iterable[Any] | None:
    """Those of the columns of a mapping, a data frame or a structured array."""
    if isinstance(table, np.ndarray):
        names: Iterable[str] | None = table.dtype.names
        return names
    return table if isinstance(table, Mapping) else getattr(table, "columns", None)


def _check_length(column: Column, others: Sequence[Column]) -> None:
    if others and len(column.values) != len(others[0].values):
        raise BothwaysError(
            f"{column.name} has {len(column.values):,} values, but {others[0].name} has "
            f"{len(others[0].values):,}."
        )


def _as_dataset(table: Any) -> Dataset:
    names = [] if table is None else _names_in(table)
    if names is None:
        raise BothwaysError(f"data must be a path, a data frame or a mapping, not {type(table).__name__}.")
    columns = [as_column(str(name), table[name]) for name in names]
    for column in columns:
        _check_length(column, columns)
    return Dataset("data", tuple(columns))


def _as_times(given: Any) -> "pl.Series | None":
    """An array or a data frame's column of dates. Any others are read through their text."""
    kind = getattr(given, "dtype", None)
    letter = getattr(kind, "kind", "")
    if letter == "f" or (letter != "M" and not str(kind).startswith(("Date", "timestamp"))):
        return None
    import polars as pl

    if isinstance(given, pl.Series):
        return given
    zoned = getattr(kind, "tz", None) is not None
    return None if zoned else pl.Series(np.asarray(given, "datetime64[us]").ravel())


def as_column(name: str, given: Any, labels: bool = False) -> Column:
    """Numbers are copied, as the caller may go on to change them. Text is read as in a file."""
    if not is_many(given) or isinstance(given, Mapping | Set):
        raise BothwaysError(f"{name} must be a list of values, not {type(given).__name__}.")
    if (times := _as_times(given)) is not None:
        return time_column(name, times)
    if isinstance(given, np.ma.MaskedArray):
        given = np.ma.filled(given.astype(float), np.nan)
    array = np.asarray(given if hasattr(given, "__array__") else list(given))
    if array.ndim != 1:
        raise BothwaysError(f"{name} must be one list of values, not an array of shape {array.shape}.")
    if array.dtype.kind in "fiu" or (array.dtype.kind == "b" and not labels):
        return Column(name, np.array(array, float))
    cells = ["" if str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell) for cell in array]
    return parse_cells(name, cells, "point")


def parse_loading(options: Sequence[Option[Any]], keywords: Mapping[str, Any]) -> Settings:
    """A keyword that names a file, as criteria may, takes that file's content."""
    loaded = {
        option.key: option.load(keywords[option.key])
        for option in options
        if option.load and keywords.get(option.key) is not None
    }
    return Settings.parse(options, {**keywords, **loaded})


def gather(data: Any, keywords: dict[str, Any], reading: Settings) -> list[Dataset]:
    """The data sets to analyse. Arrays among the keywords become columns, and the keywords their names."""
    if isinstance(data, str | os.PathLike):
        datasets = load_datasets(os.fspath(data), reading)
    elif isinstance(data, Dataset):
        datasets = [data]
    else:
        datasets = [_as_dataset(data)]
    columns = list(datasets[0].columns)

    def add(name: str, given: Any, labels: bool = False) -> str:
        own = getattr(given, "name", None)
        wanted = own if isinstance(own, str) and own else name
        column = as_column(unused_name(wanted, (each.name for each in columns)), given, labels)
        _check_length(column, columns)
        columns.append(column)
        return column.name

    for keyword, option in _ARRAY_KEYWORDS.items():
        given = keywords.get(keyword)
        if isinstance(given, Real) and option == CORRELATION_COLUMN.key and columns:
            given = np.full(len(columns[0].values), float(given))
        if is_many(given):
            del keywords[keyword]
            keywords[option] = add(keyword, given, labels=option in (GROUP.key, "subject"))
    for key in (X.replicates.key, Y.replicates.key):
        if is_many(given := keywords.get(key)):
            repeats = list(keywords[key])
            # One further reading may come bare, without a list around it.
            repeats = [given] if repeats and isinstance(repeats[0], Real) else repeats
            keywords[key] = [each if isinstance(each, str) else add(key, each) for each in repeats]
    if len(columns) > len(datasets[0].columns):
        datasets[0] = replace(datasets[0], columns=tuple(columns))
    return datasets
