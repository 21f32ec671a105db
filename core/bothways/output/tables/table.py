"""A table as a description. It is rounded for the eye, and exported in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, unused_name
from bothways.output import numbers
from bothways.output.figures.figure import Pen


class Outcome(Enum):
    """Each with its sign."""

    PASSED = "✓"
    FAILED = "✗"
    UNSURE = "?"


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    size: int
    shown: Callable[[int], str]
    exported: Callable[[], list[Column]]
    numeric: bool = True
    strong: bool = False
    """Whether it is the answer, to stand out on screen."""
    longest: str = ""
    """If known: a sample of the rows may miss it."""
    outcomes: Sequence["Outcome | None"] = ()
    """For verdicts, which the window and the report show by colour and by sign."""
    interval_of: str = ""
    """For an interval, the name of the estimate that it follows. Intervals share their own name."""


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    fields: list[Field]
    footnote: str = ""
    keys: Sequence[str] = ()
    """What each row selects."""
    pens: Sequence[Pen] = ()
    """The line that each row stands for."""
    rows: Indices | None = None
    """The data set's row that each row stands for."""
    excluded: str = ""
    """The rows that the user excluded, for an export to list."""
    most_printed: int = 1500
    """How many rows a report or a terminal shows."""
    opens: str = ""
    """The page on which a click shows the part of the result that a row's key names."""

    def __len__(self) -> int:
        return self.fields[0].size if self.fields else 0

    def shown(self, most: int) -> list[list[str]]:
        return [[each.shown(row) for each in self.fields] for row in range(min(len(self), most))]

    def notes(self, most: int) -> str:
        """What to say below it, when at most so many rows are shown."""
        cut = f"The first {most:,} of {len(self):,} rows are shown; an export has them all."
        return " ".join(filter(None, (self.footnote, cut if len(self) > most else "")))

    def columns(self) -> list[Column]:
        """In full, for a spreadsheet."""
        fields = self.fields
        if self.excluded:
            # A long list is given once.
            blank = (np.arange(len(self)) > 0) & (len(self.excluded) > 200)
            fields = [*fields, coded("Excluded", blank.view(np.uint8), [self.excluded, ""])]
        columns, taken = list[Column](), set[str]()
        for column in (column for each in fields for column in each.exported()):
            name = unused_name(column.title, taken) if column.title in taken else column.title
            taken.add(name)
            columns.append(Column(name, column.values, text=column.text))
        return columns


def _floats(values: Any) -> Any:
    return np.asarray(
        values if isinstance(values, np.ndarray) else [np.nan if v is None else v for v in values], float
    )


def _text_column(name: str, texts: Sequence[str | None]) -> Column:
    import polars as pl

    return Column(
        name, np.full(len(texts), np.nan), text=pl.Series([each or None for each in texts], dtype=pl.String)
    )


def words(name: str, texts: Sequence[str | None]) -> Field:
    return Field(
        name, len(texts), lambda row: texts[row] or "", lambda: [_text_column(name, texts)], numeric=False
    )


def coded(name: str, codes: Indices, texts: Sequence[str]) -> Field:
    """Words for very many rows, each an index into `texts`."""

    def exported() -> list[Column]:
        text = _text_column(name, texts).text
        return [Column(name, np.full(len(codes), np.nan), text=None if text is None else text.gather(codes))]

    longest = max((texts[int(code)] for code in np.flatnonzero(np.bincount(codes))), key=len, default="")
    return Field(name, len(codes), lambda row: texts[codes[row]], exported, numeric=False, longest=longest)


def brief_cell(column: Column, row: int) -> str:
    """A computed number's last digits are noise to the eye."""
    text, value = column.cell(row), column.values[row]
    is_long = len(text) > 14 and "." in text and not np.isnan(value) and not column.is_time
    return f"{value:.10g}" if is_long else text


def cells(column: Column, rows: Indices | None = None) -> Field:
    """A column of a data set, exported exactly as it is."""
    if rows is not None:
        text = None if column.text is None else column.text.gather(rows)
        column = replace(column, values=column.values[rows], text=text)

    def exported() -> list[Column]:
        return [replace(column, text=column.texts()) if column.is_time else column]

    return Field(column.title, len(column.values), partial(brief_cell, column), exported, column.is_numeric)


def formatted(name: str, values: Any, show: Callable[[float], str]) -> Field:
    array = _floats(values)
    return Field(name, len(array), lambda row: show(array[row]), lambda: [Column(name, array)])


def counts(name: str, values: Any) -> Field:
    return formatted(name, values, lambda value: numbers.MISSING if np.isnan(value) else f"{value:.0f}")


def figures(name: str, values: Any, uncertainties: Any = None, digits: int = 4) -> Field:
    array = _floats(values)
    errors = np.broadcast_to(_floats([None] if uncertainties is None else uncertainties), len(array))
    return Field(
        name,
        len(array),
        lambda row: numbers.rounded(array[row], errors[row], digits),
        lambda: [Column(name, array)],
    )


def p_values(name: str, values: Any) -> Field:
    return formatted(name, values, numbers.p_value)


def intervals(name: str, low: Any, high: Any, of: str = "") -> Field:
    def exported() -> list[Column]:
        return [Column(f"{of} {name} low".strip(), low), Column(f"{of} {name} high".strip(), high)]

    return Field(
        name, len(low), lambda row: numbers.interval((low[row], high[row])), exported, interval_of=of
    )


def estimates(
    name: str, values: Any, cis: Sequence[tuple[float, float] | None], level: float | None
) -> list[Field]:
    """A value and its interval, rounded alike. There is no `level` where the rows differ in it."""
    low, high = _floats([ci and ci[0] for ci in cis]), _floats([ci and ci[1] for ci in cis])
    with np.errstate(invalid="ignore"):
        halves = (high - low) / 2
    # Beside values that their intervals round, one without an interval must not seem the most exact.
    digits = 3 if any(cis) else 5
    return [
        figures(name, values, halves, digits),
        intervals(numbers.ci_name(level), low, high, name),
    ]
