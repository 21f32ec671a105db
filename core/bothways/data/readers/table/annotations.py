"""What stands beside a column's numbers: units, and flags such as H and L; or in their place: ditto marks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bothways.data.dataset import Column, text_column
from bothways.data.readers.table.cells import DITTO_MARKS, is_flag

if TYPE_CHECKING:
    import polars as pl

_FEW_LABELS = 50


def split_annotations(
    column: Column, text: "pl.Series", symbols: "pl.Series | None", errors: "pl.Series | None", apart: bool
) -> tuple[Column, list[Column]]:
    """The column in its usual unit, and any column of flags. Among grams, `5 mg` stays text."""
    import polars as pl

    symbols = text.clear(len(text)) if symbols is None else symbols
    written = dict(symbols.drop_nulls().alias("symbol").value_counts().iter_rows())
    bare = int(np.count_nonzero(~np.isnan(column.values))) - sum(written.values())
    parts = _units_and_flags(written, bare, column.unit)
    counts = Counter({"": bare})
    for symbol, (unit, _) in sorted(parts.items()):
        counts[unit] += written[symbol]
    unit = column.unit if column.unit in counts.keys() - {""} else counts.most_common(1)[0][0]
    flags = {symbol: flag for symbol, (own, flag) in parts.items() if flag and own in ("", unit)}
    foreign = [each for each in written if each not in flags and parts.get(each) != (unit, "")]
    values = np.where(symbols.is_in(foreign).fill_null(False).to_numpy(), np.nan, column.values)
    if unit == "%" and 0 < bare < counts[unit] and np.nanmax(np.abs(values)) > 1:
        # Among percentages, 0.25 may be a quarter that has lost its format.
        text = column.texts()
        values[symbols.is_null().to_numpy() & (np.abs(values) < 1) & (values != 0)] = np.nan
        text = pl.select(pl.when(symbols.is_not_null() | pl.Series(np.isnan(values))).then(text)).to_series()
    column = replace(column, values=values, unit=column.unit or unit)
    is_flagged = symbols.is_in(list(flags)).fill_null(False)
    has_error = pl.Series([False]) if errors is None else errors.is_not_null()
    plain = (is_flagged | has_error) if apart else pl.Series([False])
    # Cells such as `24 h` may name groups, which must stay as they are written.
    if not foreign and (unit in "%‰$€£¥" or text.n_unique() > min(_FEW_LABELS, len(text) / 2)):
        plain = plain | (symbols.is_not_null() & ~is_flagged & ~has_error)
    if not column.is_numeric:
        return replace(column, unit=column.unit if column.unit != unit else ""), []
    rest = pl.select(pl.when(~plain | pl.Series(np.isnan(values))).then(text)).to_series().alias("")
    column = replace(column, text=rest + "" if rest.count() else None)
    if not (flags and apart):
        return column, []
    marks = symbols.replace_strict(flags, default=None).alias("")
    return column, [text_column(f"{column.name} flag", marks)]


def _units_and_flags(written: dict[str, int], bare: int, heading_unit: str) -> dict[str, tuple[str, str]]:
    """Each symbol's unit and flag. `written` counts the symbols, and `bare` the numbers that have none."""
    flags = [symbol for symbol in written if is_flag(symbol)]
    # Litres and newtons, unless other flags or mostly bare numbers go with them.
    if flags in ([" L"], [" N"]):
        is_like_heading = re.fullmatch(f"(?i)[µμumcdk]?{flags[0].strip()}", heading_unit)
        flags = [] if written[flags[0]] > bare or len(written) > 1 or is_like_heading else flags
    # Among bare numbers 12L is a low result; otherwise it may be a name.
    names = [] if bare else [symbol for symbol in flags if symbol.isalpha()]
    parts = {}
    for symbol in written:
        unit, _, flag = ("", "", symbol) if symbol in flags else symbol.strip().partition(" ")
        if symbol not in names:
            parts[symbol] = unit, flag.strip(" ()")
    return parts


def with_dittos_filled(columns: Sequence[Column]) -> tuple[Sequence[Column], list[str]]:
    """`columns` are one column of the file, and then those of its cells' errors and flags."""
    own = columns[0]
    if own.text is None:
        return columns, []
    marks = own.text.is_in(DITTO_MARKS).fill_null(False)
    # With nothing above it, the mark means inches or seconds of arc.
    if not marks.any() or marks[0]:
        return columns, []
    above = np.maximum.accumulate(np.where(marks.to_numpy(), 0, np.arange(len(marks))))
    filled = [column.at(above).without_empty_text() for column in columns]
    return filled, [f"Ditto marks in “{own.name}” were read as the cell above."]
