"""Telling labels such as `1.1` and `1.10`, which name two groups, from numbers that are equal."""

import re
from collections.abc import Iterable

from bothways.data.readers.table.cells import Cell, Number

MAX_LABELS = 1000
_FEW = 50
_MEASURED = re.compile(r"[.,]0")
"""Plots and sections are counted from 1 after the point, so a long list of them has no 2.0 or 2.05."""


class Spellings:
    """A column's distinct cells, collected over its batches for as long as they could be labels."""

    def __init__(self) -> None:
        self._numbers: dict[Cell, Number] = {}
        self._cells = 0
        self.are_too_many = False
        self.are_labels = False
        """Whether recurring cells include a pair that is alike but for its spelling."""

    @property
    def are_few(self) -> bool:
        """Whether the column is so like labels that a long file's cells are worth reading as text."""
        return not self.are_too_many and len(self._numbers) <= min(_FEW, self._cells / 2)

    @property
    def are_whole(self) -> bool:
        return all(re.fullmatch("-?[0-9]*", str(cell)) for cell in self._numbers)

    def add(self, distinct: Iterable[tuple[Cell, Number]], cells: int) -> None:
        """`distinct` are those of a batch, which has this many `cells`."""
        if self.are_too_many:
            return
        self._numbers.update(distinct)
        self._cells += cells
        count = len(self._numbers)
        if count > MAX_LABELS or (
            count > _FEW and any(_MEASURED.search(str(cell)) for cell in self._numbers)
        ):
            self.give_up()
        elif count <= self._cells / 2:
            bare = (each for each in self._numbers.values() if not (each.symbol or each.error))
            fractions = [each.value for each in bare if each.form and each.value % 1]
            self.are_labels |= len(set(fractions)) < len(fractions)

    def give_up(self) -> None:
        self._numbers, self.are_too_many = {}, True
