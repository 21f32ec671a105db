"""One side of a pairing, and the ways of settling its repeats."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.arrays import Indices, Mask
from bothways.data.dataset import Column, Dataset
from bothways.data.pairing.columns import taken
from bothways.data.written_limits import is_limit

_MAX_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Side:
    """One instrument's rows, in order of their keys and then as they were."""

    name: str
    dataset: Dataset
    value: Column
    rows: Indices
    counts: Indices
    """How many rows each key has."""

    @classmethod
    def of(cls, name: str, dataset: Dataset, value: Column, codes: Indices, used: Mask, keys: int) -> "Side":
        rows = np.flatnonzero(used)
        rows = rows[np.argsort(codes[rows], kind="stable")]
        return cls(name, dataset, value, rows, np.bincount(codes[rows], minlength=keys))

    @cached_property
    def starts(self) -> Indices:
        return np.asarray(np.cumsum(self.counts) - self.counts)

    @cached_property
    def usual_count(self) -> int:
        """The commonest number of rows for a key; the greater, in a tie."""
        tally = np.bincount(self.counts, minlength=2)[1:]
        return len(tally) - int(np.argmax(tally[::-1]))

    @property
    def _key_of_each_row(self) -> Indices:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def nth(self, keys: Indices, place: Indices | int) -> Indices:
        present = (place >= 0) & (place < self.counts[keys])
        return np.append(self.rows, -1)[np.where(present, self.starts[keys] + place, -1)]

    def rows_of(self, key: int) -> Indices:
        return self.rows[self.starts[key] : self.starts[key] + self.counts[key]]

    def shown(self, key: int) -> tuple[str, str]:
        """A key's cells, and the numbers of their rows."""
        rows, more = self.rows_of(key)[:_MAX_SHOWN], "; …" if self.counts[key] > _MAX_SHOWN else ""
        numbers = "; ".join(map(str, self.dataset.row_numbers(rows)))
        return "; ".join(map(self.value.cell, rows)) + more, numbers + more

    def reduced(self, column: Column, keys: Indices, rule: str | None, measured: bool) -> list[Column]:
        """One cell for each key, or one for each of its replicates."""
        if rule == "replicates" and measured:
            return [taken(column, self.nth(keys, place)) for place in range(self.usual_count)]
        if rule == "mean" and measured:
            return [self._means(column, keys)]
        if rule in ("mean", "replicates") and not column.is_numeric:
            return [self._every_label(column, keys)]
        return [taken(column, self.nth(keys, self.counts[keys] - 1 if rule == "last" else 0))]

    def _by_key(self, values: np.ndarray, keys: Indices) -> np.ndarray:
        """The sum over each key's rows."""
        return np.bincount(self._key_of_each_row, values, len(self.counts))[keys]

    def _every_label(self, column: Column, keys: Indices, only: Mask | None = None) -> Column:
        """Each key's distinct cells, together."""
        import polars as pl

        first = taken(column, self.nth(keys, 0))
        places = np.flatnonzero(self.counts[keys] > 1 if only is None else only)
        if not len(places):
            return first
        frame = pl.DataFrame({"key": self._key_of_each_row, "cell": taken(column, self.rows).texts()})
        frame = frame.filter(pl.col("key").is_in(keys[places]))
        labels = pl.col("cell").drop_nulls().unique(maintain_order=True).str.join(" and ").replace("", None)
        texts = frame.group_by("key", maintain_order=True).agg(labels)["cell"]
        values = first.values.copy()
        values[places] = np.nan
        return replace(first, values=values, text=first.text_or_nulls().scatter(places, texts))

    def _means(self, column: Column, keys: Indices) -> Column:
        """A limit cannot be averaged, so repeats that include one stay as text."""
        own = taken(column, self.rows)
        is_number = ~np.isnan(own.values)
        numbers = self._by_key(is_number, keys)
        limits = self._by_key(is_limit(own), keys)
        repeated = self.counts[keys] > 1
        averaged = repeated & (numbers > 0) & (limits == 0)
        cells = self._every_label(column, keys, repeated & ~averaged)
        means = self._by_key(np.where(is_number, own.values, 0), keys) / np.maximum(numbers, 1)
        text = None if cells.text is None else cells.text.clone().scatter(np.flatnonzero(averaged), None)
        return replace(cells, values=np.where(averaged, means, cells.values), text=text)
