"""Building a column from its cells, a batch at a time."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column
from bothways.data.readers import limits
from bothways.data.readers.table.annotations import split_annotations
from bothways.data.readers.table.cells import (
    CODE,
    DOUBTFUL,
    MARKS,
    NUMBER_LIKE,
    SURE,
    Cell,
    Form,
    Number,
    annotated_in,
    number_in,
)
from bothways.data.readers.table.date_formats import spelling_of
from bothways.data.readers.table.dates import as_times, holds_dates
from bothways.data.readers.table.spellings import MAX_LABELS, Spellings
from bothways.errors import AmbiguousFileError, BothwaysError

if TYPE_CHECKING:
    import polars as pl

_NO_NUMBER = Number(math.nan)
_CODE = re.compile(CODE)


class _Coded(NamedTuple):
    """Cells as the distinct ones, and each row's index among them."""

    distinct: Sequence[Cell]
    codes: Indices

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "_Coded":
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(places.__getitem__, cells), np.min_scalar_type(len(places)), len(cells))
        return cls(list(places), codes)

    def series(self, texts: Sequence[Cell]) -> "pl.Series | None":
        """Each row's text, given one for each distinct cell. None if all are empty."""
        filled = [text if text and isinstance(text, str) else None for text in texts]
        if not any(filled):
            return None
        import polars as pl

        return pl.Series(filled, dtype=pl.String).gather(self.codes)


@dataclass
class _Batch:
    values: Floats
    forms: Indices | None = None
    text: "pl.Series | None" = None
    symbols: "pl.Series | None" = None
    errors: "pl.Series | None" = None
    written: _Coded | None = None
    """Kept while a later batch may yet show that the cells are labels."""


class ColumnBuilder:
    """Whether `1,234` is a thousand or about one can depend on the last row, so `finish` settles it."""

    def __init__(self, decimal: str | None = None, blanks: int = 0) -> None:
        """If `decimal` is given, a number written with the other mark stays text."""
        self._refused = {form for mark, form in SURE.items() if decimal not in (None, mark)}
        self._batches = [_Batch(np.full(blanks, np.nan))]
        self.forms: Counter[Form] = Counter()
        self.examples: dict[Form, tuple[int, str]] = {}
        """The first cell of each form, with its row's number."""
        self.words = 0
        self.has_text = False
        self.spellings = Spellings()
        self._is_dates = False

    @property
    def is_numeric(self) -> bool:
        return 4 * self.forms.total() > self.words

    @property
    def has_decimals(self) -> bool:
        return self.forms.total() > self.forms[Form.SILENT]

    @property
    def own_mark(self) -> str | None:
        """The decimal mark that most of the unambiguous cells use."""
        points, commas = self.forms[Form.POINT], self.forms[Form.COMMA]
        return None if points == commas else "point" if points > commas else "comma"

    def add_numbers(self, values: Floats) -> None:
        self.forms[Form.SILENT] += len(values) - int(np.count_nonzero(np.isnan(values)))
        self._batches.append(_Batch(values))

    def add_stored(self, values: Floats) -> None:
        """Numbers from a format in which NaN means blank. An infinity is kept as text."""
        infinite = np.isinf(values)
        if not infinite.any():
            self.add_numbers(values)
            return
        import polars as pl

        self.add_numbers(np.where(infinite, np.nan, values))
        infinities = pl.Series(np.where(infinite, values, np.nan), nan_to_null=True)
        self._batches[-1].text = infinities.cast(pl.String)
        self.has_text = True

    def add_cells(self, cells: Sequence[Cell], rows: Sequence[int]) -> None:
        if str in map(type, cells):
            self._add_coded(_Coded.of(cells), rows)
        else:
            self.add_numbers(np.array(cells, np.float64))

    def _add_coded(self, cells: _Coded, rows: Sequence[int]) -> None:
        numbers = self._numbers(cells.distinct)
        self.spellings.add(zip(cells.distinct, numbers, strict=True), len(cells.codes))
        batch = self._parse(cells, numbers, rows)
        batch.written = None if self.spellings.are_too_many else cells
        self._batches.append(batch)

    def add_series(self, cells: "pl.Series", first_row: int, mark: str | None) -> None:
        """`add_cells` in bulk."""
        if not self.spellings.are_too_many:
            if coded := _coded_if_few(cells):
                self._add_coded(coded, range(first_row, first_row + len(cells)))
                return
            self.spellings.give_up()
        limits.check_cell_length(cells.str.len_bytes().to_frame().max().item() or 0)
        # A cell that starts with a space would sort before the digits.
        if not (self._is_dates and str(cells.min()) >= "0" and not cells.str.ends_with(" ").any()):
            cells = cells.str.strip_chars().replace("", None)
        if self._is_dates:
            self.words += cells.count()
            self._batches.append(_Batch(np.broadcast_to(np.nan, len(cells)), text=cells))
        else:
            self._add_varied(cells, first_row, mark)

    def _add_varied(self, cells: "pl.Series", first_row: int, mark: str | None) -> None:
        """polars takes plain numbers, codes and words. Only the rest are parsed one by one."""
        import polars as pl

        decimals = f"(?:[{MARKS[mark]}][0-9]+)?(?:[eE][-+]?[0-9]{{1,2}})?" if mark else ""
        code = cells.str.contains(CODE)
        plain = cells.str.contains(f"^-?(?:0|[1-9][0-9]{{0,14}}){decimals}$") | code
        cell = pl.first()
        numbers = pl.when(plain).then(cell.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False))
        keeps_text = ~plain | code | (self.spellings.are_labels or (self.words > 0 and not self.is_numeric))
        frame = cells.to_frame().select(values=numbers, text=pl.when(keeps_text).then(cell))
        values, text = frame["values"].to_numpy(writable=True), frame["text"]
        self.add_numbers(values)
        batch = self._batches[-1]
        odd = (~plain & text.str.contains(NUMBER_LIKE)).arg_true().to_numpy()
        self.words += int((~plain).sum()) - len(odd)
        if len(odd):
            coded = _Coded.of(text[odd].to_list())
            parsed = self._parse(coded, self._numbers(coded.distinct), (odd + first_row).tolist())
            batch.forms = np.zeros(len(values), np.uint8)
            values[odd], batch.forms[odd] = parsed.values, np.asarray(parsed.forms)
            text = text.scatter(odd, parsed.text)
            batch.symbols, batch.errors = (
                None if part is None else text.clear(len(text)).scatter(odd, part)
                for part in (parsed.symbols, parsed.errors)
            )
        if text.count():
            # A filtered view would keep every cell's bytes alive; joining makes a compact copy.
            batch.text, self.has_text = text + "", True

    def _numbers(self, cells: Sequence[Cell]) -> list[Number]:
        limits.check_cell_length(max((len(cell) for cell in cells if isinstance(cell, str)), default=0))
        found = (number_in(cell) or annotated_in(str(cell)) for cell in cells)
        return [number if number and number.form not in self._refused else _NO_NUMBER for number in found]

    def _parse(self, cells: _Coded, numbers: list[Number], rows: Sequence[int]) -> _Batch:
        """`numbers` are those of the distinct cells."""
        distinct, codes = cells
        values = np.array([number.value for number in numbers], np.float64)[codes]
        forms = np.array([number.form for number in numbers], np.uint8)[codes]
        filled = ~np.isnan(values)
        is_written = np.array([cell != "" for cell in distinct])[codes]
        self.words += int(np.count_nonzero(is_written & ~filled))
        for form in {number.form for number in numbers if number is not _NO_NUMBER}:
            matching = (forms == form) & filled
            first = int(matching.argmax())
            self.forms[form] += int(np.count_nonzero(matching))
            self.examples.setdefault(form, (rows[first], str(distinct[codes[first]])))
        last_cells = (str(distinct[code]) for code in codes[-3:])
        self._is_dates = not self.forms.total() and all(map(spelling_of, last_cells))
        keep_all = self.spellings.are_labels or not self.is_numeric
        kept = [
            cell if keep_all or _keeps_text(cell, number) else ""
            for cell, number in zip(distinct, numbers, strict=True)
        ]
        text = cells.series(kept)
        if text is None:
            return _Batch(values, forms)
        self.has_text = True
        symbols = cells.series([number.symbol for number in numbers])
        return _Batch(values, forms, text, symbols, cells.series([number.error for number in numbers]))

    def finish(self, name: str, unit: str, mark: str) -> Column:
        """One column, in which a cell with an error or a flag keeps its text."""
        return self.finish_apart(name, unit, mark, apart=False)[0]

    def finish_apart(self, name: str, unit: str, mark: str, apart: bool = True) -> list[Column]:
        """The column, and then those of its cells' errors and flags."""
        batches, self._batches = self._batches, []
        thousands = DOUBTFUL["comma" if mark == "point" else "point"]
        for batch in batches:
            if self.forms[thousands] and batch.forms is not None:
                grouped = batch.forms == thousands
                batch.values[grouped] = np.rint(1000 * batch.values[grouped])
            if self.spellings.are_labels and batch.written:
                batch.text = batch.written.series(batch.written.distinct)
        sizes = [len(batch.values) for batch in batches]
        text, symbols, errors = (
            _joined([getattr(batch, part) for batch in batches], sizes)
            for part in ("text", "symbols", "errors")
        )
        # Dates are still text, and their blank values need no memory.
        is_blank = self._is_dates and not self.forms.total()
        values = (
            np.broadcast_to(np.nan, sum(sizes)) if is_blank else np.concatenate([b.values for b in batches])
        )
        column = Column(name, values, unit, text)
        if text is None or (symbols is None and errors is None):
            return [column]
        column, flags = split_annotations(column, text, symbols, errors, apart)
        if errors is None or not (apart and column.is_numeric):
            return [column, *flags]
        builder = ColumnBuilder()
        builder.add_series(errors, 0, mark)
        sizes_of_errors = builder.finish(f"{name} ±", "", mark)
        return [column, replace(sizes_of_errors, unit=sizes_of_errors.unit or column.unit), *flags]


def _keeps_text(cell: Cell, number: Number) -> bool:
    """Whether a cell says more than its value does."""
    if number is _NO_NUMBER or number.symbol or number.error:
        return True
    return isinstance(cell, str) and _CODE.match(cell) is not None


def _coded_if_few(cells: "pl.Series") -> _Coded | None:
    import polars as pl

    # A long column of identifiers is ruled out by its top.
    if cells.head(2 * MAX_LABELS).n_unique() > MAX_LABELS:
        return None
    categories = pl.Categories.random()
    coded = cells.fill_null("").cast(pl.Categorical(categories))
    distinct = categories.to_series()
    if len(distinct) > MAX_LABELS:
        return None
    return _Coded(distinct.str.strip_chars().to_list(), coded.to_physical().cast(pl.UInt16).to_numpy())


def _joined(parts: Sequence["pl.Series | None"], sizes: Sequence[int]) -> "pl.Series | None":
    given = next((part for part in parts if part is not None), None)
    if given is None:
        return None
    import polars as pl

    filled = [given.clear(size) if part is None else part for part, size in zip(parts, sizes, strict=True)]
    return pl.concat(filled).alias("")


def parse_cells(
    name: str, cells: Sequence[str], decimal: Literal["point", "comma"], into: Column | None = None
) -> Column:
    """Typed or pasted cells as a column. `1.5` and `1,5` are always numbers.

    `1,234` is settled by the other cells, or else by `decimal` if that is its mark. Otherwise it is refused.
    Dates make a column of times, unless the cells go `into` a column that holds something else.
    """
    builder = ColumnBuilder()
    builder.add_cells([cell.strip() for cell in cells], range(len(cells)))
    other = DOUBTFUL["comma" if decimal == "point" else "point"]
    if builder.own_mark is None and builder.is_numeric and other in builder.examples:
        raise BothwaysError(
            f"“{builder.examples[other][1]}” is unclear. "
            f"Write decimals with a {decimal}, and thousands with no mark."
        )
    column = builder.finish(name, "", builder.own_mark or decimal)
    if into is not None and into.is_time:
        blank = np.full(len(cells), np.nan)
        written = replace(column, values=blank, text=column.texts(), is_time=True, zone=into.zone)
        return as_times(written, None, ask=False)
    if holds_dates(column) and (into is None or not (into.is_numeric or into.text is not None)):
        # They may be only labels, so the question waits until they are used as times.
        with suppress(AmbiguousFileError):
            return as_times(column, None)
    return column
