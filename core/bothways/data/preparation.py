"""The edits to a data set that the command line and Python can ask for."""

import re
from dataclasses import replace

import numpy as np

from bothways.data import editing
from bothways.data.dataset import Dataset
from bothways.data.formula import quoted
from bothways.data.readers.limits import MAX_ROWS, MAX_SKIPPED_ROWS
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings

FORMULA: Option[tuple[str, ...]] = Option(
    "formula",
    Kind.TEXT,
    (),
    "Formula column",
    "Add a column, as in `mean (g) = (a + b) / 2`. The unit may be left out.",
    many=True,
)
EXCLUDE: Option[tuple[int, ...]] = Option(
    "exclude",
    Kind.INTEGER,
    (),
    "Exclude rows",
    "Rows to exclude, by their numbers in the file, as in 4,9-12.",
    1,
    MAX_ROWS + MAX_SKIPPED_ROWS,
    many=True,
)
PREPARATION_OPTIONS = (FORMULA, EXCLUDE)

_DEFINITION = re.compile(
    r"\s*(?:\[(?P<bracketed>(?:[^\]]|\]\])*)\]|(?P<name>[^=]*?))(?:\s+\((?P<unit>.*?)\))?\s*=(?P<formula>.*\S.*)",
    re.DOTALL,
)


def _definition(entry: str) -> tuple[str, str, str]:
    found = _DEFINITION.fullmatch(entry)
    if found is None:
        raise BothwaysError(f"Write a formula column as name = formula, not “{entry}”.")
    name = found["name"] if found["bracketed"] is None else found["bracketed"].replace("]]", "]")
    return name, found["unit"] or "", found["formula"]


def prepared(dataset: Dataset, settings: Settings) -> Dataset:
    if settings[FORMULA]:
        dataset = editing.add_formulas(dataset, [_definition(entry) for entry in settings[FORMULA]])
    if settings[EXCLUDE]:
        numbers = dataset.row_numbers(np.arange(len(dataset)))
        if len(absent := np.setdiff1d(settings[EXCLUDE], numbers)):
            raise BothwaysError(f"Row {absent[0]} is not a row of data in “{dataset.name}”.")
        dataset = editing.set_excluded(dataset, np.flatnonzero(np.isin(numbers, settings[EXCLUDE])), True)
    return dataset


def preparation_of(dataset: Dataset) -> Settings:
    """The settings under which `prepared` gives this data set from its source."""
    formulas = [
        f"{replace(column, name=quoted(column.name)).title} = {column.formula}"
        for column in dataset.columns
        if column.formula
    ]
    excluded = (
        () if dataset.excluded is None else dataset.row_numbers(np.flatnonzero(dataset.excluded)).tolist()
    )
    given = {FORMULA.key: formulas, EXCLUDE.key: excluded}
    return Settings.parse(PREPARATION_OPTIONS, {key: value for key, value in given.items() if value})
