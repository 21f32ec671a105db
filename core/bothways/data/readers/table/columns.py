"""Building a column from its cells, a batch at a time."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column
from bothways.data.readers import limits
from bothways.data.readers.table.cells import (
    CODE,
    DOUBTFUL,
    MARKS,
    NUMBER_LIKE,
    SURE,
    Cell,
    Form,
    Number,
    number_in,
    quantity_in,
)
from bothways.data.readers.table.dates import as_times, holds_dates
from bothways.errors import AmbiguousFileError, BothwaysError

if TYPE_CHECKING:
    import polars as pl

_NO_NUMBER = Number(math.nan)
_FEW_LABELS = 50
_is_code = re.compile(CODE).match


@dataclass
class _Batch:
    values: Floats
    forms: Indices | None = None
    text: "pl.Series | None" = None


class ColumnBuilder:
    """Whether `1,234` is a thousand or about one can depend on the last row, so `finish` settles it."""

    def __init__(self, decimal: str | None = None, blanks: int = 0) -> None:
        """If `decimal` is given, a number written with the other mark stays text."""
        self._refused = {form for mark, form in SURE.items() if decimal not in (None, mark)}
        self._batches = [_Batch(np.full(blanks, np.nan))]
        self.forms: Counter[Form] = Counter()
        self.examples: dict[Form, tuple[int, str]] = {}
        """The first cell of each form, with its row's number."""
        self._symbol = ""
        self.words = 0
        self.has_text = False
        self._is_labels = False

    @property
    def is_numeric(self) -> bool:
        return 4 * self.forms.total() > self.words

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
        self._batches[-1].text = pl.Series(np.where(infinite, values, np.nan), nan_to_null=True).cast(
            pl.String
        )
        self.has_text = True

    def add_cells(self, cells: Sequence[Cell], rows: Sequence[int]) -> None:
        values, forms, text = self._parse(cells, rows)
        self._batches.append(_Batch(values, forms))
        if any(text):
            import polars as pl

            self._batches[-1].text = pl.Series(text, dtype=pl.String)
            self.has_text = True

    def add_series(self, cells: "pl.Series", first_row: int, mark: str | None) -> None:
        """`add_cells` in bulk: polars takes plain numbers and plain words, and leaves the rest to it."""
        import polars as pl

        cells = cells.str.strip_chars().replace("", None)
        limits.check_cell_length(cells.str.len_chars().to_frame().max().item() or 0)
        decimals = f"(?:[{MARKS[mark]}][0-9]+)?(?:[eE][-+]?[0-9]{{1,2}})?" if mark else ""
        plain = cells.str.contains(f"^-?(?:0|[1-9][0-9]{{0,14}}){decimals}$") & (not self._is_labels)
        cell = pl.first()
        numbers = pl.when(plain).then(cell.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False))
        frame = cells.to_frame().select(values=numbers, text=pl.when(~plain).then(cell))
        values, text = frame["values"].to_numpy(writable=True), frame["text"]
        self.add_numbers(values)
        batch = self._batches[-1]
        odd = text.str.contains(NUMBER_LIKE).arg_true().to_numpy()
        self.words += text.count() - len(odd)
        if len(odd):
            batch.forms = forms = np.zeros(len(values), np.uint8)
            values[odd], forms[odd], kept = self._parse(text[odd].to_list(), (odd + first_row).tolist())
            text = text.scatter(odd, pl.Series(kept, dtype=pl.String))
        if text.count():
            # A filtered view would keep every cell's bytes alive; joining makes a compact copy.
            batch.text, self.has_text = text + "", True

    def _parse(self, cells: Sequence[Cell], rows: Sequence[int]) -> tuple[Floats, Indices, list[str | None]]:
        numbers = self._numbers(cells)
        if not numbers:
            self.forms[Form.SILENT] += len(cells)
            return np.array(cells, np.float64), np.zeros(len(cells), np.uint8), []
        found = [numbers[cell] if isinstance(cell, str) else Number(cell) for cell in cells]
        values = np.array([number.value for number in found], np.float64)
        forms = np.array([number.form for number in found], np.uint8)
        filled = ~np.isnan(values)
        self.words += len(cells) - int(filled.sum()) - cells.count("")
        for form in map(Form, set(forms[filled].tolist())):
            matching = (forms == form) & filled
            self.forms[form] += int(matching.sum())
            self.examples.setdefault(form, (rows[matching.argmax()], str(cells[matching.argmax()])))
        self._is_labels = self._is_labels or _are_labels(numbers, len(cells))
        keep_all = self._is_labels or not self.is_numeric
        kept: dict[Cell, str] = {
            cell: cell
            for cell, number in numbers.items()
            if cell and (keep_all or number is _NO_NUMBER or _is_code(cell))
        }
        return values, forms, [kept.get(cell) for cell in cells]

    def _numbers(self, cells: Sequence[Cell]) -> dict[str, Number]:
        """Each distinct text with its number. In a column of grams, `5 mg` is not 5, so it stays text."""
        texts = [cell for cell in dict.fromkeys(cells) if isinstance(cell, str)]
        limits.check_cell_length(max(map(len, texts), default=0))
        found = {text: number_in(text) or quantity_in(text) for text in texts}
        if not self.forms.total() and any(found.values()):
            numbers = (found[cell] if isinstance(cell, str) else Number(cell) for cell in cells)
            self._symbol = Counter(number.symbol for number in numbers if number).most_common(1)[0][0]
        return {
            text: number
            if number and number.form not in self._refused and number.symbol in ("", self._symbol)
            else _NO_NUMBER
            for text, number in found.items()
        }

    def finish(self, name: str, unit: str, mark: str) -> Column:
        batches, self._batches = self._batches, []
        thousands = DOUBTFUL["comma" if mark == "point" else "point"]
        for batch in batches if self.forms[thousands] else []:
            if batch.forms is not None:
                grouped = batch.forms == thousands
                batch.values[grouped] = np.rint(1000 * batch.values[grouped])
        text = None
        if self.has_text:
            import polars as pl

            blank = pl.Series(dtype=pl.String)
            texts = [
                blank.clear(len(batch.values)) if batch.text is None else batch.text for batch in batches
            ]
            text = pl.concat(texts).alias("")
        values = np.concatenate([batch.values for batch in batches])
        return Column(name, values, unit or self._symbol, text)


def _are_labels(numbers: dict[str, Number], count: int) -> bool:
    """Whether a few repeated cells include a pair such as `1.1` and `1.10`, alike but for spelling."""
    if len(numbers) > min(_FEW_LABELS, count / 2):
        return False
    fractions = [number.value for number in numbers.values() if number.form and number.value % 1]
    return len(set(fractions)) < len(fractions)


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
