"""How a sheet looks, where that differs from the values that it stores."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from bothways.data.readers import limits

UNCALCULATED = "#UNCALCULATED!"
"""The text of a formula's cell that was saved without a value."""
RECALCULATE = "Open the workbook in a spreadsheet program, recalculate it and save it."

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


class Cells:
    """A set of cells, at a byte a row for each column that has any."""

    def __init__(self) -> None:
        self.by_column: dict[int, bytearray] = defaultdict(bytearray)

    def add(self, row: int, column: int, height: int = 1) -> None:
        if row < 0 or height < 1:
            return
        marks = self.by_column[column]
        marks.extend(bytes(max(row - len(marks), 0)))
        marks[row : row + height] = b"\1" * height


@dataclass
class Appearance:
    """Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[range, int]] = field(default_factory=list)
    """The rows of each merged cell, and its first column."""
    percentages: Cells = field(default_factory=Cells)
    uncalculated: Cells = field(default_factory=Cells)
    """Formulas that were saved without a value."""


def is_percentage(number_format: str) -> bool:
    """Whether a format shows 100 times the value. `0.0"%"` does not."""
    return "%" in _LITERAL.sub("", number_format)


def check_sheet(rows: int, columns: int, earlier_cells: int = 0) -> None:
    limits.check_shape(rows, 0)
    limits.check_shape(0, columns)
    what = "cells in a sheet, counting blank ones up to the last filled row and column"
    limits.check(earlier_cells + rows * columns, limits.MAX_SHEET_CELLS, what)
