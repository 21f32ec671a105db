"""The edits to a data set that the command line and Python can ask for."""

from graphlib import TopologicalSorter

import numpy as np

from bothways.data import editing
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings

FORMULA: Option[tuple[str, ...]] = Option(
    "formula", Kind.TEXT, (), "Formula column", "Add a column, as in `mean = (a + b) / 2`.", many=True
)
FILTER = Option(
    "filter",
    Kind.TEXT,
    "",
    "Row filter",
    "Use only the rows for which this holds, as in `mass > 2 and site = 'A'`.",
)
EXCLUDE: Option[tuple[int, ...]] = Option(
    "exclude", Kind.INTEGER, (), "Exclude rows", "Rows to exclude, by their numbers in the file.", many=True
)
PREPARATION_OPTIONS = (FORMULA, FILTER, EXCLUDE)


def prepared(dataset: Dataset, settings: Settings) -> Dataset:
    for entry in settings[FORMULA]:
        name, equals, formula = entry.partition("=")
        if not equals or not formula.strip():
            raise BothwaysError(f"Write a formula column as name = formula, not “{entry}”.")
        dataset = editing.add_column(dataset, name, formula=formula)
    if settings[FILTER]:
        dataset = editing.set_filter(dataset, settings[FILTER])
    if settings[EXCLUDE]:
        numbers = dataset.row_numbers(np.arange(len(dataset)))
        if len(absent := np.setdiff1d(settings[EXCLUDE], numbers)):
            raise BothwaysError(f"Row {absent[0]} is not a row of data in “{dataset.name}”.")
        dataset = editing.set_excluded(dataset, np.flatnonzero(np.isin(numbers, settings[EXCLUDE])), True)
    return dataset


def preparation_of(dataset: Dataset) -> Settings:
    """The settings under which `prepared` gives this data set from its source."""
    formulas = {column.name: column.formula for column in dataset.columns if column.formula}
    order = TopologicalSorter(
        {name: editing.inputs_of(dataset, text) for name, text in formulas.items()}
    ).static_order()
    excluded = (
        () if dataset.excluded is None else dataset.row_numbers(np.flatnonzero(dataset.excluded)).tolist()
    )
    given = {
        FORMULA.key: [f"{name} = {formulas[name]}" for name in order if name in formulas],
        FILTER.key: dataset.row_filter,
        EXCLUDE.key: excluded,
    }
    return Settings.parse(PREPARATION_OPTIONS, {key: value for key, value in given.items() if value})
