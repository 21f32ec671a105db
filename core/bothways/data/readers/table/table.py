"""From rows of cells to a data set: the one path that text files and sheets share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, Dataset, Source
from bothways.data.readers import limits
from bothways.data.readers.options import DECIMAL, HEADER_ROW
from bothways.data.readers.table import decimal_marks as marks
from bothways.data.readers.table.cells import Row, is_blank
from bothways.data.readers.table.columns import ColumnBuilder
from bothways.data.readers.table.dates import with_dates
from bothways.data.readers.table.footer import without_footer
from bothways.data.readers.table.header import COMMENT_SIGNS, find_header, has_only_names, is_comment
from bothways.data.readers.table.names import name_columns
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress

if TYPE_CHECKING:
    import polars as pl

TABLE_COLUMN = "Table"
"""Names each row's table, in a file that has several one under another."""
_BATCH_CELLS = 50_000


class NoNumbersError(BothwaysError):
    """A table has nothing to fit."""

    def __init__(self) -> None:
        super().__init__("No column holds numbers.")


class Table:
    def __init__(self, top: Sequence[Row], settings: Settings, separator: str | None = None) -> None:
        """`top` is for finding the header; those rows must still be added. A sheet has no `separator`."""
        limits.check_shape(0, max((len(row.cells) for row in top), default=0))
        self.header = find_header(top, settings[HEADER_ROW])
        self.columns = [ColumnBuilder(settings[DECIMAL]) for _ in self.header.titles]
        self.hidden_columns: set[int] = set()
        self.units: dict[int, str] = {}
        """By cell index, for columns whose heading gives none."""
        self._settings = settings
        self._decimal = settings[DECIMAL]
        self._separator = separator
        self._numbers: list[Indices | range] = []
        self._count = 0
        self._rival_headers: list[int] = []
        self._skipped: list[tuple[int, str]] = []

    def add_rows(self, rows: Iterable[Row], report: Progress) -> None:
        """Add rows in order. `report` is called with the number of the row reached."""
        batch: list[Row] = []
        width = 0
        for observations, row in enumerate(rows, 1):
            if reason := self._reason_to_skip(row):
                self._skipped.append((row.number, reason))
                limits.check(len(self._skipped), limits.MAX_SKIPPED_ROWS, "rows that are not data")
            elif row.number != self.header.row:
                batch.append(row)
                if self._starts_a_part(row) and has_only_names(row, self.header):
                    self._rival_headers.append(row.number)
            width = max(width, len(row.cells), len(self.columns), 2)
            if observations % max(_BATCH_CELLS // width, 20) == 0:
                self._add_batch(batch)
                batch = []
                report(row.number)
        self._add_batch(batch)

    def _starts_a_part(self, row: Row) -> bool:
        return row.number - 1 in (self.header.row, self._skipped[-1][0] if self._skipped else 0)

    def _reason_to_skip(self, row: Row) -> str | None:
        if is_blank(row.cells):
            return "blank"
        if row.number == self.header.row:
            return None
        if row.number in self.header.skipped:
            return self.header.skipped[row.number]
        if row.cells == self.header.cells and isinstance(row.cells[-1], str):
            return "repeated header"
        return "comment" if is_comment(row.cells, 0 in self.header.numeric) else None

    def _add_batch(self, rows: list[Row]) -> None:
        if rows:
            numbers = [row.number for row in rows]
            cells = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
            self._grow(np.array(numbers), len(cells))
            cells += [("",) * len(rows)] * (len(self.columns) - len(cells))
            for column, its_cells in zip(self.columns, cells, strict=True):
                column.add_cells(its_cells, numbers)

    def expected_marks(self) -> list[str | None]:
        """Each column's decimal mark, as far as the rows so far tell."""
        usual = marks.shared_mark(self.columns) or marks.assumed_mark(self.columns, self._separator)
        return [self._decimal or column.own_mark or usual for column in self.columns]

    def add_frame(self, frame: "pl.DataFrame", first_row: int) -> bool:
        """Add consecutive rows in bulk, unless some of them may not be data."""
        import polars as pl

        if (
            all(series.has_nulls() for series in frame)
            and frame.select(pl.all_horizontal(pl.all().is_null()).any()).item()
        ):
            return False
        first = frame.to_series()
        if first.dtype == pl.String:
            title = str(self.header.cells[0]) if self.header.cells else "#"
            odd = first.str.contains(f"^(?:{'|'.join(COMMENT_SIGNS)}|\\s+$)") | (first == title)
            if odd.any():
                return False
        self._grow(range(first_row, first_row + frame.height), frame.width)
        for column, series, mark in zip(self.columns, frame, self.expected_marks(), strict=True):
            if series.dtype == pl.String:
                column.add_series(series, first_row, mark)
            else:
                # Each of a long series' chunks can be had without copying.
                for chunk in series.get_chunks() if len(series) > _BATCH_CELLS else [series]:
                    column.add_numbers(np.asarray(chunk.to_numpy(), np.float64))
        return True

    def _grow(self, numbers: Indices | range, width: int) -> None:
        limits.check_shape(self._count + len(numbers), max(width, len(self.columns)))
        self.columns += [ColumnBuilder(self._decimal, self._count) for _ in range(len(self.columns), width)]
        consecutive = numbers[-1] - numbers[0] == len(numbers) - 1
        self._numbers.append(range(numbers[0], numbers[-1] + 1) if consecutive else numbers)
        self._count += len(numbers)

    def finish(self, name: str, detected: Settings, progress: Progress) -> Dataset:
        """The data set. Its source says only which options were in force."""
        header, count = self.header, len(self.columns)
        if not any(column.forms.total() for column in self.columns):
            raise NoNumbersError
        chosen, remarks = marks.settle(self.columns, self._decimal, self._separator)
        titles, units = ([*given, *[""] * count][:count] for given in (header.titles, header.units))
        columns: list[Column] = []
        for builder, named, mark in zip(self.columns, name_columns(titles, units), chosen, strict=True):
            progress(len(columns) / count)
            columns.append(
                replace(
                    builder.finish(named[0], named[1] or self.units.get(len(columns), ""), mark),
                    hidden=len(columns) in self.hidden_columns,
                )
            )
        columns, on_dates = with_dates(columns, self._settings)
        remarks += on_dates
        data = Dataset(name, tuple(columns), self._row_numbers(), tuple(self._skipped))
        data = without_footer(data, header.width, progress)
        kept = {
            index: column for index, column in enumerate(data.columns) if titles[index] or _is_filled(column)
        }
        if not any(column.is_numeric for column in kept.values()):
            raise NoNumbersError
        extra = [column for index, column in kept.items() if index >= header.width]
        if extra and header.row and self._separator:
            remarks.append(_overflow(data, extra[0]))
        last_row = data.row_numbers(np.array([len(data) - 1]))[0]
        if self._rival_headers and self._rival_headers[0] < last_row:
            remarks.append(
                f"Row {self._rival_headers[0]} looks like another header, but the rows on both sides of it "
                f"were read as one table. {HEADER_ROW.flag} starts the table there."
            )
        usual_mark = Counter(chosen).most_common(1)[0][0]
        return replace(
            data,
            columns=tuple(kept.values()),
            remarks=(*header.remarks, *remarks, *data.remarks),
            source=Source(
                "", "", detected=detected.setting(HEADER_ROW, header.row).setting(DECIMAL, usual_mark)
            ),
        )

    def _row_numbers(self) -> Indices | range:
        first, last = int(self._numbers[0][0]), int(self._numbers[-1][-1])
        if last - first + 1 == self._count:
            return range(first, last + 1)
        parts = (
            np.arange(part.start, part.stop) if isinstance(part, range) else part for part in self._numbers
        )
        return np.concatenate(list(parts))


def _is_filled(column: Column) -> bool:
    return column.text is not None or column.is_numeric


def _overflow(data: Dataset, extra: Column) -> str:
    filled = ~np.isnan(extra.values)
    if extra.text is not None:
        filled |= extra.text.is_not_null().to_numpy()
    line = data.row_numbers(np.flatnonzero(filled)[:1])[0]
    return (
        f"Line {line} has more cells than the header, and they begin “{extra.name}”. "
        "Check that no value holds the separator without quotes."
    )
