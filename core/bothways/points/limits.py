"""Values that are only limits: written in their cells, as `<0.5`, or flagged in a column."""

import re
from dataclasses import replace

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, Dataset
from bothways.data.written_limits import ABOVE, BELOW, SIGNS, written_limits
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.declared_errors import Variable, X, Y

LIMITS = Option(
    "limits",
    Kind.CHOICE,
    "use",
    "Limits",
    "What to do with values such as <0.5. Leaving them out biases the line.",
    choices={"use": "Use them", "leave-out": "Leave them out"},
)
_FLAGS = (
    SIGNS
    | dict.fromkeys(("1", "true", "t", "yes", "y", "<=", "u", "nd", "upper"), BELOW)
    | dict.fromkeys((">=", "lower"), ABOVE)
    | dict.fromkeys(("", "0", "false", "f", "no", "n", "=", "-", "--", "na", "n/a", "nan", "none", "null"), 0)
)
_FLAG_NAME = re.compile(r"lim|cens|non.?detect|flag|qual|remark|^(l|ul|nd)_|^(ul|nd|bdl)$", re.IGNORECASE)


def _flag_sides(column: Column) -> tuple[Indices, list[int | None]]:
    """Each row's index into a list of sides, which has None for a cell that is no flag."""
    if column.text is None:
        values, places = np.unique(np.nan_to_num(column.values), return_inverse=True)
        return places, [{0.0: 0, 1.0: BELOW}.get(value) for value in values.tolist()]
    codes, cells = column.categories()
    return codes, [*(_FLAGS.get(cell.strip().casefold().removesuffix(".0")) for cell in cells), 0]


def flagged_sides(dataset: Dataset, column: Column) -> Indices:
    codes, sides = _flag_sides(column)
    if None in sides:
        row = np.flatnonzero(np.array([side is None for side in sides])[codes])[:1]
        raise BothwaysError(
            f"{column.name} is {column.cell(row[0])} in row {dataset.row_numbers(row)[0]}. A flag is 1, true "
            "or < for an upper limit; > for a lower one; and 0, false or blank for a measured value. For "
            f"other flags, add a column with a formula such as {column.name} = '{column.cell(row[0])}'."
        )
    return np.array(sides, np.int8)[codes]


def limit_sides(dataset: Dataset, settings: Settings, variable: Variable) -> Indices | None:
    """For each row, `BELOW`, `ABOVE` or 0; or None if there are no limits."""
    name, flags = settings[variable.column], settings[variable.limit_column]
    rows, written, _ = written_limits(dataset.column(name)) if name else ((), (), ())
    if flags is None and len(rows) == 0:
        return None
    sides = (
        np.zeros(len(dataset), np.int8) if flags is None else flagged_sides(dataset, dataset.column(flags))
    )
    if len(rows):
        sides[rows] = written
    return sides if sides.any() else None


def with_limits_as_values(dataset: Dataset, settings: Settings, sides: dict[Variable, Indices]) -> Dataset:
    """With each written limit as its number, and 0 for the error of a limit that has none."""
    changed = {}
    for variable, own in sides.items():
        column = dataset.column(str(settings[variable.column]))
        rows, _, numbers = written_limits(column)
        changed[column] = replace(column, values=column.values.copy())
        changed[column].values[rows] = numbers
        for name in (settings[variable.sd_column], settings[variable.upper_sd_column]):
            if name is not None and variable.column_form(settings) != "weight":
                errors = dataset.column(name)
                changed[errors] = replace(
                    errors, values=np.where(np.isnan(errors.values) & (own != 0), 0, errors.values)
                )
    return replace(dataset, columns=tuple(changed.get(column, column) for column in dataset.columns))


def has_written_limits(dataset: Dataset) -> bool:
    return any(len(written_limits(column)[0]) for column in dataset.columns)


def likely_flags(dataset: Dataset, settings: Settings) -> tuple[Variable, Column] | None:
    """A column that seems to flag limits in X or Y, by its name and its cells, and is not in use."""
    if settings[X.limit_column] or settings[Y.limit_column]:
        return None
    fitted = {variable: dataset.column(str(settings[variable.column])) for variable in (Y, X)}
    for place, column in enumerate(dataset.columns):
        if column in fitted.values() or not (column.text is not None or _FLAG_NAME.search(column.name)):
            continue
        has_signs = column.text is not None and column.text.head(10_000).is_in(list(SIGNS)).any()
        named = _FLAG_NAME.search(column.name) and not re.search("(?i)flag|qual|remark", column.name)
        if not (has_signs or named) or None in (sides := _flag_sides(column)[1]) or not any(sides):
            continue
        # Flags name their measurement, or stand beside it or its error.
        for variable, own in fitted.items():
            if re.search(rf"(?i)(?<![^\W_]){re.escape(own.name)}(?![^\W_])", column.name):
                return variable, column
        for near in (place - 1, place - 2, place + 1) if named else (place + 1, place - 1):
            for variable, own in fitted.items():
                if dataset.columns.index(own) == near:
                    return variable, column
    return None


def pairs_with_limits(dataset: Dataset, settings: Settings, rows: Indices) -> tuple[int, int]:
    """Of these rows: the pairs that hold a limit, and those of them whose X and Y can be the same."""
    low, high, limited = [], [], np.zeros(len(rows), bool)
    for variable in (X, Y):
        values, sides = np.array(dataset[str(settings[variable.column])]), np.zeros(len(rows), int)
        if (found := limit_sides(dataset, settings, variable)) is not None:
            values, sides = (
                with_limits_as_values(dataset, settings, {variable: found})[str(settings[variable.column])],
                found[rows],
            )
        values = values[rows]
        limited |= sides != 0
        low.append(np.where(sides == BELOW, values - np.inf, values))
        high.append(np.where(sides == ABOVE, values + np.inf, values))
    pairs = limited & ~np.isnan(low[0]) & ~np.isnan(low[1])
    return int(pairs.sum()), int(np.sum(pairs & (low[0] <= high[1]) & (low[1] <= high[0])))
