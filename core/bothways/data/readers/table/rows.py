"""Sorting the rows under a header, as they are read: data, comments, and the headings of further tables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bothways.data.dataset import Dataset, text_column, unused_name
from bothways.data.readers import limits
from bothways.data.readers.table.cells import Cell, Row, is_blank, is_comment, looks_numeric
from bothways.data.readers.table.header import Header
from bothways.data.readers.table.headings import is_heading, is_units, titles_in
from bothways.data.readers.table.names import bare_unit

TABLE_COLUMN = "Table"
"""Names each row's table, in a file that has several one under another."""
_MAX_HELD = 20
_FEWEST_ON_A_PAGE = 3


class RowSorter:
    """A further table's cells go to the columns with their headings, which are added if they are new."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.titles, self.units = list(header.titles), list(header.units)
        self.skipped: list[tuple[int, str]] = []
        self.places: list[int] | None = None
        """The column for each cell of the present table, if they are not in order."""
        self._tables = [(0, header.caption)]
        self._last_data: Row | None = None
        self._last_gap = -1
        self._is_set_apart = False

    def titles_and_units(self, count: int) -> tuple[list[str], list[str]]:
        """For this many columns, and empty where the headings give none."""
        blanks = [""] * count
        return (self.titles + blanks)[:count], (self.units + blanks)[:count]

    def data_in(self, rows: Iterable[Row]) -> Iterator[Row]:
        # Rows of words are held until a row of numbers shows whether they head a table.
        held: list[Row] = []
        for row in rows:
            if row.number == self.header.row:
                continue
            # The usual row of a sheet starts with a number, and needs no closer look.
            is_usual = row.cells and type(row.cells[0]) is float and not held and self.places is None
            if is_usual and row.number not in self.header.skipped and row.cells != self.header.cells:
                self._last_data = row
                yield row
            elif reason := self._reason_to_skip(row):
                self._skip(row, reason)
                self._last_gap = row.number
            elif (row.cells == self.header.cells and isinstance(row.cells[-1], str)) or (
                len(held) < _MAX_HELD and not any(map(looks_numeric, row.cells))
            ):
                held.append(row)
            else:
                if held:
                    yield from self._sorted(held, row)
                    held = []
                self._last_data = row
                yield row if self.places is None else self._placed(row)
        yield from self._sorted(held, None)

    def _reason_to_skip(self, row: Row) -> str | None:
        if is_blank(row.cells):
            return "blank"
        if row.number in self.header.skipped:
            return self.header.skipped[row.number]
        is_note = is_comment(row.cells, 0 in self.header.numeric)
        return "comment" if is_note and row.cells != self.header.cells else None

    def _skip(self, row: Row, reason: str) -> None:
        self.skipped.append((row.number, reason))
        limits.check(len(self.skipped), limits.MAX_SKIPPED_ROWS, "rows that are not data")

    def _sorted(self, held: list[Row], following: Row | None) -> Iterator[Row]:
        """The data among rows of words."""
        while (at := self._first_heading(held, following)) is not None:
            first = at
            while first and self._is_caption(held[first - 1]):
                first -= 1
            yield from map(self._placed, held[:first])
            for row in held[first:at]:
                self._skip(row, "title")
            heading, caption = held[at], str(held[at - 1].cells[0]) if first < at else ""
            held = held[at + 1 :]
            units: list[str] = []
            while held and (held[0].cells in self.header.further or is_units(held[0], self.header.numeric)):
                if is_units(held[0], self.header.numeric) and not units:
                    units = [bare_unit(str(cell)) for cell in held[0].cells]
                self._skip(held.pop(0), "repeated header")
            self._start_table(heading, units, caption)
        yield from map(self._placed, held)

    def _first_heading(self, held: list[Row], following: Row | None) -> int | None:
        return next((index for index in range(len(held)) if self._heads(held, index, following)), None)

    def _heads(self, held: list[Row], index: int, following: Row | None) -> bool:
        row, last = held[index], self._last_data
        if self.header.row and set(row.cells) - {""} == set(self.header.cells) - {""}:
            return True
        if following is None or last is None or not is_heading(row, last):
            return False
        is_set_apart = self._last_gap > last.number or (index > 0 and self._is_caption(held[index - 1]))
        return is_set_apart or bool(set(row.cells) & set(self.header.cells) - {""})

    def _is_caption(self, row: Row) -> bool:
        """A lone cell straight under the data, with a gap below it, is a sample without results."""
        ends_data = self._last_data is not None and self._last_data.number + 1 == row.number < self._last_gap
        return self.header.width > 1 and is_blank(row.cells[1:]) and not ends_data

    def _start_table(self, heading: Row, units: list[str], caption: str) -> None:
        last = self._last_data
        self._is_set_apart |= last is not None and heading.number > last.number + 1
        self._tables.append((heading.number, caption))
        repeats = heading.cells == self.header.cells
        self._skip(heading, "repeated header" if repeats else "another table's header")
        self.titles, self.units = self.titles_and_units(max(len(self.titles), self.header.width))
        titles = self.header.titles if repeats else titles_in(heading, self.header.width)
        places: list[int] = []
        for index, title in enumerate(titles):
            unit = units[index] if index < len(units) and index in self.header.numeric else None
            same = (
                place
                for place, known in enumerate(self.titles)
                if known.casefold() == title.casefold()
                and unit in (None, self.units[place])
                and place not in places
            )
            places.append(next(same, len(self.titles)))
            if places[-1] == len(self.titles):
                self.titles.append(title)
                self.units.append(unit or "")
        limits.check_shape(0, len(self.titles))
        self.places = None if places == list(range(len(places))) else places

    def _placed(self, row: Row) -> Row:
        if self.places is None:
            return row
        cells: list[Cell] = [""] * len(self.titles)
        for place, cell in zip(self.places, row.cells, strict=False):
            cells[place] = cell
        return Row(row.number, cells + row.cells[len(self.places) :])

    def with_tables_named(self, data: Dataset) -> Dataset:
        """With a column that names each row's table, if there are several."""
        if len(self._tables) == 1:
            return data
        starts = [start for start, _ in self._tables]
        numbers = data.row_numbers(np.arange(len(data)))
        used, tables, sizes = np.unique(
            np.searchsorted(starts, numbers) - 1, return_inverse=True, return_counts=True
        )
        if len(used) == 1 or not (
            self._is_set_apart or len(self.titles) > self.header.width or sizes.min() >= _FEWEST_ON_A_PAGE
        ):
            return data
        captions = [self._tables[index][1] for index in used]
        if not all(captions) or len(set(captions)) < len(captions):
            captions = [f"Table {count}" for count in range(1, len(used) + 1)]
        name = unused_name(TABLE_COLUMN, data.names)
        column = text_column(name, captions).at(tables)
        remark = (
            f"There are {'two' if len(used) == 2 else len(used)} tables; "
            f"the second starts in row {starts[used[1]]}. "
            f"They were read as one, matching columns by heading. To fit each, use “{name}” as the groups."
        )
        return replace(data, columns=(*data.columns, column), remarks=(*data.remarks, remark))
