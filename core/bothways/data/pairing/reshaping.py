"""Stacking data sets, and transposing one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bothways.data.dataset import Column, Dataset, text_column, unused_name
from bothways.data.pairing import columns as cols
from bothways.data.pairing.derived import Listing, Made
from bothways.data.readers.limits import MAX_COLUMNS, check_shape
from bothways.data.readers.table.names import split_unit, unique
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress
from bothways.wording import listed

SOURCE = "Source"


def stack(sources: Sequence[Dataset], settings: Settings, progress: Progress) -> Made:
    """Columns are matched by name, in any letter case. Excluded rows stay excluded."""
    by_name = [{column.name.casefold(): column for column in each.columns} for each in sources]
    names = list(dict.fromkeys(name for own in by_name for name in own))
    if not any(all(name in own for own in by_name) for name in names):
        raise BothwaysError("These data sets have no column in common, so they cannot be stacked.")
    check_shape(sum(map(len, sources)), len(names) + 1)
    columns, lacking, account = [], [], []
    for index, name in enumerate(names):
        progress(index / len(names))
        present = [own[name] for own in by_name if name in own]
        model = _common_form(present)
        lacking += [(model.name, d.name) for d, own in zip(sources, by_name, strict=True) if name not in own]
        parts = [
            own[name] if name in own else Column("", np.full(len(each), np.nan))
            for each, own in zip(sources, by_name, strict=True)
        ]
        columns.append(cols.joined([cols.taken(model, np.empty(0, int)), *parts]))
    if lacking:
        said = f"Not every data set has {listed([name for name, _ in lacking])}. Those cells are blank."
        account.append(
            Listing.of("lacking", "Missing columns", said, len(lacking), ["Column", "Not in"], lacking)
        )
    labels = unique([each.name for each in sources])
    source_of_row = np.repeat(np.arange(len(sources)), list(map(len, sources)))
    group = text_column(unused_name(SOURCE, (each.name for each in columns)), labels).at(source_of_row)
    marks = [each.exclusions or Column("excluded", np.full(len(each), np.nan)) for each in sources]
    return Made(
        [group, *columns],
        f"Stacking {listed(labels, 30)}.",
        account,
        suggested={"group": group.name},
        exclusions=cols.joined(marks) if any(each.exclusions for each in sources) else None,
    )


def _common_form(columns: Sequence[Column]) -> Column:
    units = {cols.plain_unit(each.unit): each.unit for each in reversed(columns) if each.unit}
    if len(units) > 1:
        raise BothwaysError(
            f"{columns[0].name} is in {listed(list(units.values()))}. Give it one unit before stacking."
        )
    filled = [each for each in columns if each.is_numeric] or columns
    if len({each.is_time for each in filled}) > 1:
        raise BothwaysError(f"{columns[0].name} holds dates in one data set and numbers in another.")
    zone = None if any(each.zone is None for each in filled) else filled[0].zone
    return replace(columns[0], unit="".join(units.values()), is_time=filled[0].is_time, zone=zone)


def transpose(sources: Sequence[Dataset], settings: Settings, progress: Progress) -> Made:
    """The first column's cells become the headings."""
    (dataset,), account = sources, list[Listing]()
    rows = np.flatnonzero(cols.usable_rows(dataset, [], account))
    if len(rows) >= MAX_COLUMNS:
        raise BothwaysError(
            f"Its {len(rows):,} rows would be more than the limit of {MAX_COLUMNS:,} columns."
        )
    labels, *others = dataset.columns
    if not (others and len(rows)):
        raise BothwaysError("Transposing needs a column of names, and values beside it.")
    plain = [text_column("", each.texts()) if each.is_time else each for each in others]
    cells = replace(cols.joined(plain), unit="", hidden=False)
    columns = [text_column(labels.name, [each.title for each in others])]
    for index, row in enumerate(rows.tolist()):
        progress(index / len(rows))
        name, unit = split_unit(labels.cell(row) or f"Column {index + 2}")
        own = cols.taken(cells, row + len(dataset) * np.arange(len(others)))
        columns.append(replace(cols.renamed(own, name), unit=unit))
    return Made(cols.with_distinct_names(columns), f"Transposing {dataset.name}.", account, [labels.name])
