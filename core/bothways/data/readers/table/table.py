"""From rows of cells to a data set: the one path that text files and sheets share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, Dataset
from bothways.data.origin import Source
from bothways.data.readers import limits
from bothways.data.readers.options import DECIMAL, HEADER_ROW, MISSING, TRANSPOSE
from bothways.data.readers.table import decimal_marks as marks
from bothways.data.readers.table.annotations import with_dittos_filled
from bothways.data.readers.table.cells import COMMENT_SIGNS, Row
from bothways.data.readers.table.columns import ColumnBuilder
from bothways.data.readers.table.date_formats import zone_in
from bothways.data.readers.table.dates import with_dates
from bothways.data.readers.table.footer import without_footer
from bothways.data.readers.table.header import TOP_ROWS, Header, find_header
from bothways.data.readers.table.missing import without_declared_codes
from bothways.data.readers.table.names import name_columns, unique
from bothways.data.readers.table.rows import RowSorter
from bothways.data.readers.table.transposing import check_upright, transposed
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress

if TYPE_CHECKING:
    import polars as pl

_BATCH_CELLS = 50_000


class NoNumbersError(BothwaysError):
    """A table has nothing to fit."""

    def __init__(self) -> None:
        super().__init__("No column holds numbers.")


class Table:
    def __init__(
        self,
        top: Sequence[Row],
        settings: Settings,
        separator: str | None = None,
        header: Header | None = None,
    ) -> None:
        """`top` is for finding the header; those rows must still be added. A sheet has no `separator`."""
        self._untransposed: list[Row] | None = [] if settings[TRANSPOSE] else None
        top = () if settings[TRANSPOSE] else top
        limits.check_shape(0, max((len(row.cells) for row in top), default=0))
        self.header = header or (find_header(top, settings[HEADER_ROW]) if top else Header())
        self.columns = [ColumnBuilder(settings[DECIMAL]) for _ in self.header.titles]
        self.hidden_columns: set[int] = set()
        self._notes = [row for row in top if self.header.skipped.get(row.number) in ("title", "comment")]
        self._sorter = RowSorter(self.header)
        self._settings = settings
        self._separator = separator
        self._numbers: list[Indices | range] = []
        self._count = 0

    def add_rows(self, rows: Iterable[Row], report: Progress) -> None:
        """Add rows in order. `report` is called with the number of the row reached."""
        if self._untransposed is not None:
            for row in rows:
                self._untransposed.append(row)
                limits.check_shape(len(row.cells), len(self._untransposed))
            return
        batch: list[Row] = []
        width = 2
        for row in self._sorter.data_in(rows):
            batch.append(row)
            width = max(width, len(row.cells), len(self.columns))
            if len(batch) >= max(_BATCH_CELLS // width, 20):
                self._add_batch(batch)
                batch = []
                report(row.number)
        self._add_batch(batch)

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
        return [self._settings[DECIMAL] or column.own_mark or usual for column in self.columns]

    def add_frame(self, frame: "pl.DataFrame", first_row: int) -> bool:
        """Add consecutive rows in bulk, unless some of them may not be data."""
        import polars as pl

        if self._sorter.places is not None or self._has_odd_rows(frame):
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

    def _has_odd_rows(self, frame: "pl.DataFrame") -> bool:
        """Whether any row is blank, a comment, or has a heading."""
        import polars as pl

        if (
            all(series.has_nulls() for series in frame)
            and frame.select(pl.all_horizontal(pl.all().is_null()).any()).item()
        ):
            return True
        titles = [str(cell) for cell in self.header.cells if cell != ""]
        first = frame.to_series()
        for series, column in zip(frame, self.columns, strict=True):
            if series.dtype == pl.String and (column.is_numeric or series.name == first.name):
                # A cell that starts with a digit sorts between these two, which is quick to check.
                has_words = not "0" <= str(series.min()) <= str(series.max()) < ":"
                if has_words and series.is_in(titles).any():
                    return True
        if first.dtype != pl.String or str(first.min()) >= "0":
            return False
        return bool(first.str.contains(f"^(?:{'|'.join(COMMENT_SIGNS)}|\\s+$)").any())

    def _grow(self, numbers: Indices | range, width: int) -> None:
        limits.check_shape(self._count + len(numbers), max(width, len(self.columns)))
        decimal = self._settings[DECIMAL]
        self.columns += [ColumnBuilder(decimal, self._count) for _ in range(len(self.columns), width)]
        consecutive = numbers[-1] - numbers[0] == len(numbers) - 1
        self._numbers.append(range(numbers[0], numbers[-1] + 1) if consecutive else numbers)
        self._count += len(numbers)

    def finish(self, name: str, detected: Settings, progress: Progress) -> Dataset:
        """The data set. Its source says only which options were in force."""
        if self._untransposed is not None:
            rows, notes_in_file = transposed(self._untransposed)
            table = Table(rows[:TOP_ROWS], self._settings.setting(TRANSPOSE, False), self._separator)
            table._notes += notes_in_file
            table.add_rows(rows, lambda _: progress(0))
            return table.finish(name, detected, progress)
        if not any(column.forms.total() for column in self.columns):
            raise NoNumbersError
        header = self.header
        chosen, on_marks = marks.settle(self.columns, self._settings[DECIMAL], self._separator)
        columns, origins, on_dittos = self._finished_columns(chosen, progress)
        notes = [" ".join(map(str, row.cells)) for row in self._notes]
        zones = {zone_in(note, with_offset=True) for note in notes} - {None}
        columns, on_dates = with_dates(columns, self._settings, zones.pop() if len(zones) == 1 else None)
        detected = detected.setting(HEADER_ROW, header.row).setting(
            DECIMAL, Counter(chosen).most_common(1)[0][0]
        )
        data = Dataset(
            name,
            tuple(columns),
            self._row_numbers(),
            tuple(sorted(self._sorter.skipped)),
            (*header.remarks, *on_marks, *on_dittos, *on_dates),
        ).with_origin(Source("", "", detected=detected))
        data = without_footer(data, sum(origin < header.width for origin in origins), progress)
        data = self._without_empty_columns(data, origins)
        if not any(column.is_numeric for column in data.columns):
            raise NoNumbersError
        if TRANSPOSE not in self._settings:
            check_upright(data, bool(header.row))
        if MISSING not in self._settings:
            data = without_declared_codes(data, notes)
        return self._sorter.with_tables_named(data)

    def _finished_columns(
        self, marks: list[str], progress: Progress
    ) -> tuple[list[Column], list[int], list[str]]:
        """The columns, with those of their errors and flags; the cell index of each; and remarks."""
        titles, units = self._sorter.titles_and_units(len(self.columns))
        columns: list[Column] = []
        origins: list[int] = []
        remarks: list[str] = []
        first_cell = str(self.header.cells[0]) if self.header.cells else ""
        for index, (name, unit) in enumerate(name_columns(titles, units)):
            progress(index / len(titles))
            heading = titles[index]
            # The first heading is written with any `#` that leads the row.
            if index == 0 and heading and first_cell.endswith(heading):
                heading = first_cell
            own, *beside = self.columns[index].finish_apart(name, unit, marks[index])
            own = replace(own, heading="" if heading == name else heading)
            filled, on_dittos = with_dittos_filled([own, *beside])
            columns += [replace(column, hidden=index in self.hidden_columns) for column in filled]
            origins += [index] * len(filled)
            remarks += on_dittos
        names = unique([column.name for column in columns])
        return [replace(c, name=name) for c, name in zip(columns, names, strict=True)], origins, remarks

    def _without_empty_columns(self, data: Dataset, origins: list[int]) -> Dataset:
        """Those that the header names stay."""
        named = {index for index, title in enumerate(self.header.titles) if title}
        kept = [
            (origin, column)
            for place, (origin, column) in enumerate(zip(origins, data.columns, strict=True))
            if column.text is not None
            or column.is_numeric
            or (origin in named and origins[place - 1 : place] != [origin])
        ]
        width = max(self.header.width, len(self._sorter.titles))
        is_delimited = self.header.row and self._separator not in (None, "space")
        extra = [column for origin, column in kept if origin >= width and is_delimited]
        remarks = [_overflow(data, column) for column in extra[:1]]
        return replace(data, columns=tuple(column for _, column in kept), remarks=(*data.remarks, *remarks))

    def _row_numbers(self) -> Indices | range:
        first, last = int(self._numbers[0][0]), int(self._numbers[-1][-1])
        if last - first + 1 == self._count:
            return range(first, last + 1)
        parts = (
            np.arange(part.start, part.stop) if isinstance(part, range) else part for part in self._numbers
        )
        return np.concatenate(list(parts))


def _overflow(data: Dataset, extra: Column) -> str:
    filled = ~np.isnan(extra.values) if extra.text is None else extra.texts().is_not_null().to_numpy()
    line = data.row_numbers(np.flatnonzero(filled)[:1])[0]
    return (
        f"Line {line} has more cells than the header, and they begin “{extra.name}”. "
        "Check that no value holds the separator without quotes."
    )
