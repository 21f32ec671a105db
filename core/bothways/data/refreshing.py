"""Putting newly read data in the place of a data set, and keeping the user's work on it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import HIDDEN_ROW, Dataset
from bothways.data.editing import recomputed, set_excluded
from bothways.wording import listed


def refreshed(old: Dataset, new: Dataset, essential: Collection[str] = ()) -> Dataset:
    """The new data, with the old name, formulas and exclusions.

    An exclusion stays with a row that is the same as before, or at least in its `essential` columns.
    A remark names those that are lost.
    """
    formulas = tuple(
        replace(column, values=np.full(len(new), np.nan))
        for column in old.columns
        if column.formula and column.name not in new.names
    )
    new = recomputed(replace(new, name=old.name, columns=new.columns + formulas))
    if (marks := old.exclusions) is None:
        return new
    by_user = marks.values == 1
    if marks.text is not None:
        by_user &= marks.text.ne_missing(HIDDEN_ROW).to_numpy()
    rows = np.flatnonzero(by_user)
    places = _places(old, new, essential)[rows] if len(rows) else rows
    kept = places >= 0
    if not kept.all():
        lost = [str(number) for number in old.row_numbers(rows[~kept])]
        which = f"row {lost[0]}, which has" if len(lost) == 1 else f"rows {listed(lost, 30)}, which have"
        new = replace(new, remarks=(*new.remarks, f"No longer excluded: the former {which} changed or gone."))
    return set_excluded(
        new, places[kept], True, None if marks.text is None else marks.text.gather(rows[kept])
    )


def _places(old: Dataset, new: Dataset, essential: Collection[str]) -> Indices:
    """Each old row's place among the new, or −1. Rows pair by content, and repeats pair in order."""
    import polars as pl

    def keyed(dataset: Dataset, names: list[str], rows: Indices, label: str) -> pl.DataFrame:
        cells = {str(index): dataset.column(name).texts().gather(rows) for index, name in enumerate(names)}
        repeat = pl.int_range(pl.len()).over(list(cells))
        return pl.DataFrame(cells).with_columns(pl.Series(label, rows), repeat=repeat)

    shared = [column.name for column in old.columns if column.name in new.names]
    places, free = np.full(len(old), -1), np.ones(len(new), bool)
    for names in (shared, [name for name in shared if name in essential]):
        if not names:
            continue
        before = keyed(old, names, np.flatnonzero(places < 0), "was")
        after = keyed(new, names, np.flatnonzero(free), "now")
        pairs = before.join(after, on=before.drop("was").columns, nulls_equal=True)
        places[pairs["was"].to_numpy()] = pairs["now"].to_numpy()
        free[pairs["now"].to_numpy()] = False
    return places
