"""A table as a description. It is rounded for the eye, and exported in full."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, unused_name
from bothways.output import numbers
from bothways.output.figures.figure import Pen
from bothways.wording import listed

MAX_FOOTNOTES = 6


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

    return Field(
        name,
        len(codes),
        lambda row: texts[codes[row]],
        exported,
        False,
        longest=max((texts[int(code)] for code in np.flatnonzero(np.bincount(codes))), key=len, default=""),
    )


def brief_cell(column: Column, row: int) -> str:
    """A computed number's last digits are noise to the eye."""
    text, value = column.cell(row), column.values[row]
    is_long = len(text) > 14 and "." in text and value == value and not column.is_time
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


def intervals(name: str, low: Any, high: Any, prefix: str = "") -> Field:
    def exported() -> list[Column]:
        return [
            Column(f"{prefix} {name} {end}".strip(), values) for end, values in (("low", low), ("high", high))
        ]

    return Field(name, len(low), lambda row: numbers.interval((low[row], high[row])), exported)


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


def stacked(heading: str, tables: Mapping[str, Table]) -> Table:
    """One table below another, with each one's name in a first column.

    A field that one lacks is left blank.
    """
    owners = [(name, row) for name, table in tables.items() for row in range(len(table))]
    by_place: dict[tuple[str, str], dict[str, Field]] = {}
    for name, table in tables.items():
        for before, each in zip([None, *table.fields], table.fields, strict=False):
            # Intervals share a name, and are told apart by what they follow.
            by_place.setdefault((each.name, before.name if before and each.name.endswith(" CI") else ""), {})[
                name
            ] = each

    def joined(parts: dict[str, Field]) -> Field:
        first = next(iter(parts.values()))

        def exported() -> list[Column]:
            import polars as pl

            own = {name: part.exported() for name, part in parts.items()}
            columns = []
            for index, model in enumerate(next(iter(own.values()))):
                pieces = [
                    own[name][index] if name in own else Column("", np.full(len(table), np.nan))
                    for name, table in tables.items()
                ]
                texts = [
                    pl.Series(dtype=pl.String).clear(len(piece.values)) if piece.text is None else piece.text
                    for piece in pieces
                ]
                text = pl.concat(texts) if any(piece.text is not None for piece in pieces) else None
                columns.append(
                    Column(model.title, np.concatenate([piece.values for piece in pieces]), text=text)
                )
            return columns

        def shown(row: int) -> str:
            name, own_row = owners[row]
            return parts[name].shown(own_row) if name in parts else ""

        outcomes = [
            parts[name].outcomes[row] if name in parts else None for name, row in owners if first.outcomes
        ]
        return Field(first.name, len(owners), shown, exported, first.numeric, first.strong, outcomes=outcomes)

    first = next(iter(tables.values()))
    return Table(
        first.title,
        [words(heading, [name for name, _ in owners]), *map(joined, by_place.values())],
        _footnote_of(tables),
        [key for table in tables.values() for key in table.keys],
        [pen for table in tables.values() for pen in table.pens],
    )


def _footnote_of(tables: Mapping[str, Table]) -> str:
    """One that they all share; or else each with its owners, if there are few."""
    owners: dict[str, list[str]] = {}
    for name, table in tables.items():
        owners.setdefault(table.footnote, []).append(name)
    if len(owners) == 1:
        return next(iter(owners))
    named = [f"{listed(names)}: {footnote}" for footnote, names in owners.items() if footnote]
    return " ".join(named) if len(named) <= MAX_FOOTNOTES else ""
