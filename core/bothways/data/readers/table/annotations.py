"""What stands beside a column's numbers: units, and flags such as H and L."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bothways.data.dataset import Column
from bothways.data.readers.table.cells import is_flag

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
    # Among bare numbers 12L is a low result; otherwise it may be a name.
    labels = [symbol for symbol in written if is_flag(symbol) and symbol.isalpha() and not bare]
    flags = [symbol for symbol in written if is_flag(symbol) and symbol not in labels]
    # Litres and newtons, unless other flags or mostly bare numbers go with them.
    if flags in ([" L"], [" N"]) and (written[flags[0]] > bare or len(written) > 1):
        flags = []
    counts = {"": bare + sum(written[flag] for flag in flags)}
    for symbol in sorted(written.keys() - {*flags, *labels}):
        counts[symbol.strip()] = counts.get(symbol.strip(), 0) + written[symbol]
    unit = column.unit if column.unit in counts.keys() - {""} else max(counts, key=lambda each: counts[each])
    foreign = [
        symbol for symbol in written if symbol not in flags and (symbol.strip() != unit or symbol in labels)
    ]
    values = np.where(symbols.is_in(foreign).fill_null(False).to_numpy(), np.nan, column.values)
    column = replace(column, values=values, unit=column.unit or unit)
    is_flagged = symbols.is_in(flags).fill_null(False)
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
    marks = pl.select(pl.when(is_flagged).then(symbols.str.strip_chars(" ()"))).to_series().alias("")
    return column, [Column(f"{column.name} flag", np.full(len(values), np.nan), text=marks)]
