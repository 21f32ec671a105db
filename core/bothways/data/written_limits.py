"""Cells that hold only a limit, such as `<0.5`, and what a formula makes of them."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.data.dataset import Column

BELOW, ABOVE = -1, 1
"""Where the value lies: below an upper limit, or above a lower one."""

SIGNS = dict.fromkeys("<≤", BELOW) | dict.fromkeys(">≥", ABOVE)
STARTS_WITH_SIGN = r"^\s*[<>≤≥]"
_LIMIT = re.compile(r"[<>≤≥]=?\s*(?P<number>[-+−]?[0-9.,][0-9.,' ]*(?:[eE][-+−]?[0-9]+)?)\s*(?P<unit>.*)")
_STEPS_BEYOND = (1.001, 2, 10, 1e6)


def _number(cell: str, column: Column, edge: float) -> float:
    """Of a limit. `1,000` and `1.000` are read in the way that is nearer the measured values' `edge`."""
    found = _LIMIT.fullmatch(cell)
    if found is None or found["unit"] not in ("", column.unit):
        return math.nan
    text = re.sub("[' ]", "", found["number"]).replace("−", "-")
    readings = []
    for thousands, decimal in (",.", ".,"):
        grouped = rf"[-+]?[1-9][0-9]{{0,2}}(\{thousands}[0-9]{{3}})+(\{decimal}[0-9]*)?"
        if thousands not in text or re.fullmatch(grouped, text):
            try:
                readings.append(float(text.replace(thousands, "").replace(decimal, ".")))
            except ValueError:
                continue
    size = math.log(abs(edge) or 1.0)
    return min(readings, key=lambda value: abs(math.log(abs(value) or 1.0) - size), default=math.nan)


def is_limit(column: Column) -> Mask:
    """Whether each cell starts with a sign such as `<`."""
    if column.text is None or column.is_time:
        return np.zeros(len(column.values), bool)
    return column.text.str.contains(STARTS_WITH_SIGN).fill_null(False).to_numpy()


def written_limits(column: Column) -> tuple[Indices, Indices, Floats]:
    """The rows whose cells hold a limit with a number, each with its side and that number."""
    rows = np.flatnonzero(is_limit(column))
    rows = rows[np.isnan(column.values[rows])]
    if len(rows) == 0:
        return rows, rows, np.empty(0)
    codes, spellings = column.at(rows).categories()
    cells = [cell.strip() for cell in spellings]
    measured = column.values[np.isfinite(column.values)]
    edges = {BELOW: measured.min(), ABOVE: measured.max()} if len(measured) else {BELOW: 1.0, ABOVE: 1.0}
    sides = [SIGNS[cell[0]] for cell in cells]
    distinct = [_number(cell, column, edges[side]) for cell, side in zip(cells, sides, strict=True)]
    numbers = np.array(distinct)[codes]
    read = np.isfinite(numbers)
    return rows[read], np.array(sides)[codes][read], numbers[read]


def through_limits(formula: Callable[[Mapping[Column, Column]], Floats], inputs: Iterable[Column]) -> Column:
    """`formula` takes stand-ins for some of its inputs. Each limit is tried at its number, and beyond.

    If the result moves one way only, it is a limit too; if not at all, a number; and otherwise blank.
    """
    written = {column: written_limits(column) for column in inputs}
    limited = {column: found for column, found in written.items() if len(found[0])}
    at_limits = {column: _beyond(column, *found, 1) for column, found in limited.items()}
    values = formula(at_limits)
    if not limited:
        return Column("", values)
    falls, rises = np.zeros((2, len(values)), bool)
    for column, found in limited.items():
        for step in _STEPS_BEYOND:
            moved = formula(at_limits | {column: _beyond(column, *found, step)})
            falls, rises = falls | (moved < values), rises | (moved > values)
    result = Column("", np.where(falls | rises, np.nan, values))
    rows = np.flatnonzero(falls != rises)
    if len(rows) == 0:
        return result
    import polars as pl

    # Adding 0 turns −0 into 0.
    cells = pl.Series(np.where(falls[rows], "<", ">")) + Column("", values[rows] + 0.0).texts()
    return replace(result, text=result.text_or_nulls().scatter(rows, cells))


def _beyond(column: Column, rows: Indices, sides: Indices, numbers: Floats, step: float) -> Column:
    """A column with no negative values is taken to stay above 0."""
    values, positive = column.values.copy(), (numbers > 0) & (not (column.values < 0).any())
    further = numbers + sides * (step - 1) * np.where(numbers, abs(numbers), 1)
    values[rows] = np.where(positive, numbers * float(step) ** sides, further)
    return replace(column, values=values)
