"""From what a Python caller passes, to data sets."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bothways.data.dataset import Column, Dataset, unused_name
from bothways.data.declared_errors import CORRELATION_COLUMN, X, Y
from bothways.data.observations import GROUP
from bothways.data.readers import parse_cells
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.project.sources import load_datasets

_ARRAY_KEYWORDS = {
    X.column.key: X.column.key,
    Y.column.key: Y.column.key,
    X.sd.key: X.sd_column.key,
    Y.sd.key: Y.sd_column.key,
    X.sd_column.key: X.sd_column.key,
    Y.sd_column.key: Y.sd_column.key,
    GROUP.key: GROUP.key,
    "error_correlation": CORRELATION_COLUMN.key,
    CORRELATION_COLUMN.key: CORRELATION_COLUMN.key,
}
"""Each keyword that takes an array, and the option that then names its column."""


def is_whole_table(given: object) -> bool:
    return isinstance(given, str | os.PathLike | Dataset | Mapping) or hasattr(given, "columns")


def as_column(name: str, given: Any, labels: bool = False) -> Column:
    """Numbers are used where they lie. Anything else is read cell by cell, as in a file."""
    if isinstance(given, np.ma.MaskedArray):
        given = np.ma.filled(given.astype(float), np.nan)
    array = np.asarray(given if hasattr(given, "__array__") else list(given))
    if array.ndim != 1:
        raise BothwaysError(f"{name} must be one list of values, not an array of shape {array.shape}.")
    if array.dtype.kind in "fiu" or (array.dtype.kind == "b" and not labels):
        return Column(name, np.asarray(array, float))
    cells = ["" if str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell) for cell in array]
    return parse_cells(name, cells, "point")


def gather(data: Any, keywords: dict[str, Any], reading: Settings) -> list[Dataset]:
    """The data sets to analyse. Arrays among the keywords become columns, and the keywords their names."""
    if isinstance(data, str | os.PathLike):
        datasets = load_datasets(os.fspath(data), reading)
    elif isinstance(data, Dataset):
        datasets = [data]
    else:
        names = [] if data is None else getattr(data, "columns", data)
        datasets = [Dataset("data", tuple(as_column(str(name), data[name]) for name in names))]
    columns = list(datasets[0].columns)

    def add(name: str, given: Any, labels: bool = False) -> str:
        own = getattr(given, "name", None)
        column = as_column(
            unused_name(own if isinstance(own, str) and own else name, (each.name for each in columns)),
            given,
            labels,
        )
        if columns and len(column.values) != len(columns[0].values):
            raise BothwaysError(
                f"{name} has {len(column.values):,} values, but {columns[0].name} has "
                f"{len(columns[0].values):,}."
            )
        columns.append(column)
        return column.name

    for keyword, option in _ARRAY_KEYWORDS.items():
        given = keywords.get(keyword)
        if isinstance(given, int | float) and option == CORRELATION_COLUMN.key and columns:
            given = np.full(len(columns[0].values), given)
        if not isinstance(given, str) and hasattr(given, "__iter__") and getattr(given, "ndim", 1) > 0:
            del keywords[keyword]
            keywords[option] = add(keyword, given, labels=option == GROUP.key)
    for key in (X.replicates.key, Y.replicates.key):
        if keywords.get(key) is not None and not isinstance(keywords[key], str):
            keywords[key] = [each if isinstance(each, str) else add(key, each) for each in keywords[key]]
    if len(columns) > len(datasets[0].columns):
        datasets[0] = replace(datasets[0], columns=tuple(columns))
    return datasets
