"""The immutable table that everything starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.data.origin import Generated, Origin, Source
from bothways.data.times import time_text
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.wording import number_text

if TYPE_CHECKING:
    import polars as pl


_STANDS_FOR_A_NUMBER = r"(?i)^(?:[-+]?[0-9.]+(?:e[-+]?[0-9]+)?|[<>≤≥].*|nan?|n/a|-+)$"
"""A missing-value code, a limit, or a sign that a value is missing."""
HIDDEN_ROW = "hidden in the workbook"
"""The reason with which such a row arrives excluded."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats
    """NaN where the cell is not a number."""
    unit: str = ""
    text: "pl.Series | None" = None
    """The cell as written where it is not a number, or where its spelling matters (`007`); else null."""
    formula: str = ""
    is_time: bool = False
    """Whether the values are dates and times: see `times`."""
    zone: int | None = None
    """How many minutes that clock is ahead of UTC, if the source says."""
    hidden: bool = False
    """Whether its workbook hides it."""
    heading: str = ""
    """As written in the file, if that is not its name."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def cell(self, row: int) -> str:
        written = None if self.text is None else self.text[int(row)]
        if written is not None:
            return str(written)
        if np.isnan(self.values[row]):
            return ""
        return (time_text if self.is_time else number_text)(self.values[row])

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers are more than a stray few among the filled cells."""
        if self.text is None:
            return not (np.isnan(self.values[:100]).all() and np.isnan(self.values).all())
        blank = np.isnan(self.values)
        if blank.all():
            return False
        words = (~self.text.filter(blank).str.contains(_STANDS_FOR_A_NUMBER)).sum()
        return bool(4 * np.count_nonzero(~blank) > words)

    def at(self, rows: Indices) -> "Column":
        """The cells of these rows. Row −1 is blank."""
        absent = rows < 0
        values = self.values[rows] if len(self.values) else np.empty(len(rows))
        values[absent] = np.nan
        if self.text is None:
            return replace(self, values=values)
        import polars as pl

        places = pl.Series(rows).set(pl.Series(absent), None) if absent.any() else rows
        return replace(self, values=values, text=self.text.gather(places))

    def without_empty_text(self) -> "Column":
        return self if self.text is None or self.text.count() else replace(self, text=None)

    def text_or_nulls(self) -> "pl.Series":
        """A copy of `text` that may be written to."""
        import polars as pl

        return pl.Series(dtype=pl.String).clear(len(self.values)) if self.text is None else self.text.clone()

    def texts(self) -> "pl.Series":
        """Every cell as text; null if blank."""
        import polars as pl

        values = pl.Series(self.values, nan_to_null=True)
        if self.is_time:
            times = (values * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
            cells = times.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.replace(r"( 00:00)?:00$", "")
        else:
            cells = values.cast(pl.String).str.strip_suffix(".0")
        return cells if self.text is None else self.text.fill_null(cells)

    def categories(self) -> tuple[Indices, list[str]]:
        """Each row's index into the distinct cell texts, which are in order of appearance; -1 if blank."""
        import polars as pl

        cells = self.texts()
        names = cells.drop_nulls().unique(maintain_order=True)
        codes = cells.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(-1)
        return codes.to_numpy(), names.to_list()


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    columns: tuple[Column, ...]
    file_rows: "Indices | range | None" = None
    """The number by which the user knows each row. None counts from 1."""
    skipped: tuple[tuple[int, str], ...] = ()
    """Rows of the file that are not data, such as titles and totals: each number with the reason."""
    remarks: tuple[str, ...] = ()
    """What else the user should know about how the file was read."""
    origin: Origin = field(default_factory=Origin)
    exclusions: Column | None = None
    """1 on rows that the user excluded, with the reason as its text."""

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self):,} rows of {', '.join(self.names)}>"

    def __getitem__(self, name: str) -> Floats:
        return self.column(name).values

    @property
    def source(self) -> Source | None:
        """Its origin, if that is a file."""
        return self.origin if isinstance(self.origin, Source) else None

    @property
    def generator(self) -> Settings | None:
        """The generator's settings, if it is as they made it."""
        return self.origin.settings if isinstance(self.origin, Generated) else None

    def with_origin(self, origin: Origin) -> "Dataset":
        return replace(self, origin=origin)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column:
        """The column with this name or heading, or else the only one that differs from it just in case."""
        for column in self.columns:
            if column.name == name:
                return column
        wanted = name.strip().casefold()
        exact = [each for each in self.columns if each.heading and each.heading == name]
        near = exact or [
            each
            for each in self.columns
            if wanted in map(str.casefold, (each.name, each.title, each.heading or each.name))
        ]
        if len(near) == 1:
            return near[0]
        listed = ", ".join(self.names[:30]) + (", …" if len(self.columns) > 30 else "")
        raise BothwaysError(f"There is no column called “{name}”. The columns are: {listed}.")

    def row_numbers(self, rows: Indices) -> Indices:
        numbers = range(1, len(self) + 1) if self.file_rows is None else self.file_rows
        return np.asarray(rows + numbers.start if isinstance(numbers, range) else numbers[rows])

    @cached_property
    def passed_over(self) -> int:
        """How many filled rows among and below the data were not taken as data."""
        first = self.row_numbers(np.zeros(1, int))[0] if len(self) else 0
        return sum(1 for number, reason in self.skipped if number > first and reason != "blank")

    @cached_property
    def excluded(self) -> Mask | None:
        return None if self.exclusions is None else self.exclusions.values == 1


def text_column(name: str, texts: "Sequence[str | None] | pl.Series") -> Column:
    import polars as pl

    return Column(name, np.full(len(texts), np.nan), text=pl.Series(texts, dtype=pl.String))


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, or else the first of `wanted 2`, `wanted 3`… that is free."""
    used = set(taken)
    name, count = wanted, 1
    while name in used:
        count += 1
        name = f"{wanted} {count}"
    return name
