"""Edits to a data set. Each returns a new one that shares every column it did not touch."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Literal

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, Dataset, unused_name
from bothways.data.formula import column_named, names_in, with_name_changed, worked_out
from bothways.data.readers import parse_cells
from bothways.data.readers.limits import MAX_COLUMNS, MAX_ROWS
from bothways.errors import BothwaysError

if TYPE_CHECKING:
    import polars as pl


def empty_dataset(name: str) -> Dataset:
    return Dataset(name, (Column("x", np.empty(0)), Column("y", np.empty(0))))


def set_cells(
    dataset: Dataset,
    rows: Indices,
    first_column: int,
    block: Sequence[Sequence[str]],
    decimal: Literal["point", "comma"] = "point",
) -> Dataset:
    """Write typed cells, given column by column. The table grows to hold them."""
    if (missing := int(rows.max()) + 1 - len(dataset)) > 0:
        dataset = insert_rows(dataset, len(dataset), missing)
    while len(dataset.columns) < first_column + len(block):
        dataset = add_column(dataset, unused_name("column", dataset.names))
    columns = list(dataset.columns)
    for index, cells in enumerate(block, first_column):
        if columns[index].formula:
            raise BothwaysError(f"“{columns[index].name}” follows a formula. Edit the formula or its inputs.")
        typed = parse_cells("", cells, decimal, into=columns[index])
        columns[index] = _overwritten(columns[index], rows, typed)
        if typed.is_time and not columns[index].is_time:
            columns[index] = replace(columns[index], is_time=True, zone=typed.zone)
    touched = {column.name for column in columns[first_column : first_column + len(block)]}
    return recomputed(_edited(replace(dataset, columns=tuple(columns))), touched)


def clear_cells(dataset: Dataset, blocks: Sequence[tuple[Indices, range]]) -> Dataset:
    """Blank each block of rows and column positions. Formula columns are passed over."""
    columns = list(dataset.columns)
    for rows, positions in blocks:
        for index in positions:
            if not columns[index].formula:
                columns[index] = _overwritten(columns[index], rows, Column("", np.full(len(rows), np.nan)))
    touched = {new.name for new, old in zip(columns, dataset.columns, strict=True) if new is not old}
    return recomputed(_edited(replace(dataset, columns=tuple(columns))), touched) if touched else dataset


def insert_rows(dataset: Dataset, before: int, count: int) -> Dataset:
    """Blank rows. They take new numbers, so that the others keep theirs."""
    size = len(dataset)
    if size + count > MAX_ROWS:
        raise BothwaysError(f"A data set can have at most {MAX_ROWS:,} rows.")
    numbers = dataset.row_numbers(np.arange(size))
    last = max([numbers.max(initial=0), *(number for number, _ in dataset.skipped)])
    numbers = np.insert(numbers, before, last + 1 + np.arange(count))
    rows = np.insert(np.arange(size), before, np.full(count, -1))
    return recomputed(_with_rows(dataset, rows, numbers))


def delete_rows(dataset: Dataset, rows: Indices) -> Dataset:
    return _keeping(dataset, np.delete(np.arange(len(dataset)), rows))


def first_rows(dataset: Dataset, count: int) -> Dataset:
    return _keeping(dataset, np.arange(min(count, len(dataset))))


def _keeping(dataset: Dataset, kept: Indices) -> Dataset:
    return _with_rows(dataset, kept, dataset.row_numbers(kept))


def add_column(dataset: Dataset, name: str, unit: str = "", formula: str = "") -> Dataset:
    if formula.strip():
        return add_formulas(dataset, [(name, unit, formula)])
    return _edited(_with_column(dataset, name, unit, ""))


def _with_column(dataset: Dataset, name: str, unit: str, formula: str) -> Dataset:
    if len(dataset.columns) >= MAX_COLUMNS:
        raise BothwaysError(f"A data set can have at most {MAX_COLUMNS:,} columns.")
    column = Column(_free_name(dataset, name), np.full(len(dataset), np.nan), unit, formula=formula.strip())
    return replace(dataset, columns=(*dataset.columns, column))


def add_formulas(dataset: Dataset, definitions: Sequence[tuple[str, str, str]]) -> Dataset:
    """Each is a name, a unit and a formula, which may use any of the others."""
    for name, unit, formula in definitions:
        dataset = _with_column(dataset, name, unit, formula)
    return recomputed(dataset, {name.strip() for name, _, _ in definitions})


def redefine_column(dataset: Dataset, old: str, name: str, unit: str, formula: str) -> Dataset:
    """Change a column's name, unit or formula. Other formulas follow the new name."""
    target = dataset.column(old)
    name = target.name if name == target.name else _free_name(dataset, name)

    def follow(column: Column) -> Column:
        if not column.formula:
            return column
        return replace(column, formula=with_name_changed(column.formula, dataset, target.name, name))

    heading = target.heading if name == target.name else ""
    changed = replace(target, name=name, unit=unit, formula=formula.strip(), heading=heading)
    dataset = replace(dataset, columns=tuple(changed if c is target else follow(c) for c in dataset.columns))
    if not (target.formula and changed.formula):
        dataset = _edited(dataset)
    return dataset if changed.formula == target.formula else recomputed(dataset, {name})


def delete_column(dataset: Dataset, name: str) -> Dataset:
    target = dataset.column(name)
    for column in dataset.columns:
        if target.name in _inputs_of(dataset, column.formula):
            raise BothwaysError(f"“{name}” is used by “{column.name}”. Change that first.")
    if len(dataset.columns) == 1:
        raise BothwaysError("A data set needs at least one column.")
    dataset = replace(dataset, columns=tuple(column for column in dataset.columns if column is not target))
    return dataset if target.formula else _edited(dataset)


def set_excluded(
    dataset: Dataset, rows: Indices, excluded: bool, reason: "str | pl.Series | None" = None
) -> Dataset:
    """`reason` is one for all, or one for each row."""
    marks = dataset.exclusions or Column("excluded", np.full(len(dataset), np.nan))
    cells = Column("", np.full(len(rows), 1.0 if excluded else np.nan))
    if isinstance(reason, str):
        reason = cells.text_or_nulls().fill_null(reason) if excluded and reason else None
    cells = replace(cells, text=reason)
    return replace(dataset, exclusions=_unless_empty(_overwritten(marks, rows, cells)))


def recomputed(dataset: Dataset, changed: set[str] | None = None) -> Dataset:
    """Work out the formula columns that are among `changed` or follow from it; by default, all."""
    inputs = {
        column.name: _inputs_of(dataset, column.formula) for column in dataset.columns if column.formula
    }
    stale = set(inputs if changed is None else changed)
    try:
        order = list(TopologicalSorter(inputs).static_order())
    except CycleError as cycle:
        raise BothwaysError(f"These formulas depend on each other: {' → '.join(cycle.args[1])}.") from None
    for name in order:
        if name in inputs and (name in stale or inputs[name] & stale):
            stale.add(name)
            old = dataset.column(name)
            found = worked_out(dataset, old.formula)
            new = replace(old, values=found.values, text=found.text)
            dataset = replace(dataset, columns=tuple(new if c is old else c for c in dataset.columns))
    return dataset


def _inputs_of(dataset: Dataset, formula: str) -> set[str]:
    return {column_named(dataset, name) for name in names_in(formula)}


def _free_name(dataset: Dataset, name: str) -> str:
    name = name.strip()
    if not name:
        raise BothwaysError("A column needs a name.")
    if name in dataset.names:
        raise BothwaysError(f"There is already a column called “{name}”.")
    return name


def _edited(dataset: Dataset) -> Dataset:
    return dataset.with_origin(dataset.origin.after_edit())


def _with_rows(dataset: Dataset, rows: Indices, numbers: Indices) -> Dataset:
    """Row −1 is a new, blank one."""
    columns = tuple(column.at(rows) for column in dataset.columns)
    exclusions = dataset.exclusions and _unless_empty(dataset.exclusions.at(rows))
    return _edited(replace(dataset, columns=columns, exclusions=exclusions, file_rows=numbers))


def _unless_empty(exclusions: Column) -> Column | None:
    return exclusions if np.any(exclusions.values == 1) else None


def _overwritten(column: Column, rows: Indices, cells: Column) -> Column:
    values = column.values.copy()
    values[rows] = cells.values
    if column.text is None and cells.text is None:
        return replace(column, values=values)
    text = column.text_or_nulls().append(cells.text_or_nulls())
    source = np.arange(len(values))
    source[rows] = len(values) + np.arange(len(rows))
    return replace(column, values=values, text=text.gather(source))
