"""The account of the rows that an analysis did not use."""

import numpy as np

from bothways.data.dataset import Dataset
from bothways.output.tables.table import Table, cells, coded, counts, words
from bothways.points.guess import identifier
from bothways.points.observations import Observations
from bothways.wording import plural

MAX_LISTED = 1000
MAX_IN_A_FIGURE = 30


def excluded_rows(dataset: Dataset, most: int) -> str:
    """As in `row 5` or `rows 5, 9–12`; with at most so many numbers or runs."""
    if dataset.excluded is None or not dataset.excluded.any():
        return ""
    numbers = np.sort(dataset.row_numbers(np.flatnonzero(dataset.excluded)))
    ends = np.append(np.flatnonzero(np.diff(numbers) != 1), len(numbers) - 1)[:most]
    runs = zip(numbers[np.append(0, ends[:-1] + 1)], numbers[ends], strict=True)
    listed = ", ".join(f"{first}" if first == last else f"{first}–{last}" for first, last in runs)
    more = len(numbers) - ends[-1] - 1
    return f"{plural('row', len(numbers))} {listed}" + (f" and {more:,} more" if more else "")


def exclusion_label(dataset: Dataset) -> str:
    """Rows too many to list in a figure are counted."""
    rows = excluded_rows(dataset, MAX_IN_A_FIGURE)
    if dataset.excluded is not None and rows.endswith(" more"):
        rows = f"{np.count_nonzero(dataset.excluded):,} rows"
    return rows and f"Excluded: {rows}"


def _omissions_table(observations: Observations) -> Table:
    dataset, omissions = observations.dataset, observations.omissions
    rows = np.concatenate([each.rows for each in omissions])
    codes = np.repeat(np.arange(len(omissions)), [len(each.rows) for each in omissions])
    order = np.argsort(rows)
    rows, codes = rows[order], codes[order]
    evidence = [each.evidence for each in omissions if each.evidence in dataset.columns]
    shown = dict.fromkeys([identifier(dataset), observations.x, observations.y, *evidence])
    fields = [
        counts("Row", dataset.row_numbers(rows)),
        coded("Why", codes, [each.reason for each in omissions]),
        *(cells(column, rows) for column in shown if column is not None),
    ]
    if dataset.exclusions is not None and dataset.exclusions.text is not None:
        fields.append(words("Your reason", dataset.exclusions.text.gather(rows).to_list()))
    return Table("Rows left out", fields, rows=rows)


def left_out_tables(observations: Observations) -> list[Table]:
    dataset = observations.dataset
    tables = [_omissions_table(observations)] if observations.omissions else []
    if dataset.skipped:
        row_numbers, reasons = zip(*dataset.skipped, strict=True)
        tables.append(
            Table("Rows of the file that are not data", [counts("Row", row_numbers), words("Why", reasons)])
        )
    return tables
