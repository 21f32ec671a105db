"""How much a file may hold. Each limit is well above real use, and is checked before the memory is spent."""

import os
from typing import BinaryIO

from bothways.errors import BothwaysError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 250_000_000
MAX_CELL_LENGTH = 100_000
MAX_LINE_LENGTH = 4_000_000
MAX_SKIPPED_ROWS = 2_000_000
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_PACKING_RATIO = 250
"""Workbooks shrink about tenfold when packed. A zip bomb shrinks a thousandfold."""
MAX_SHEET_CELLS = 30_000_000
"""Lower than MAX_CELLS because a sheet is loaded whole, at 32 bytes for each cell, blank or not."""


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BothwaysError(f"It is over the limit of {limit:,} {what}.")


def check_shape(rows: int, columns: int) -> None:
    check(rows, MAX_ROWS, "rows")
    check(columns, MAX_COLUMNS, "columns")
    check(rows * columns, MAX_CELLS, "cells")


def checked_size(stream: BinaryIO) -> int:
    """Of a file that will be loaded whole."""
    size = os.fstat(stream.fileno()).st_size
    check(size, MAX_UNPACKED_BYTES, "bytes")
    return size


def check_cell_length(length: int) -> None:
    check(length, MAX_CELL_LENGTH, "characters in one cell")
