"""From a file, or pasted text, to data sets.

Each format's reader turns its file into rows of cells for a `Table`, which finds the header, the numbers and
the rows that are not data. The libraries behind a format load when a file of that format is first read.
"""

from bothways.data.readers.formats.registry import SUFFIXES
from bothways.data.readers.opening import peek, read, read_text
from bothways.data.readers.options import (
    DATASET,
    DATE_ORDER,
    DECIMAL,
    ENCODING,
    HEADER_ROW,
    MISSING,
    READING_OPTIONS,
    SEPARATOR,
    THOUSANDS,
    TRANSPOSE,
)
from bothways.data.readers.table.columns import parse_cells
from bothways.data.readers.table.dates import check_dates, parse_time, time_column
from bothways.data.readers.table.rows import TABLE_COLUMN

__all__ = [
    "DATASET",
    "DATE_ORDER",
    "DECIMAL",
    "ENCODING",
    "HEADER_ROW",
    "MISSING",
    "READING_OPTIONS",
    "SEPARATOR",
    "SUFFIXES",
    "TABLE_COLUMN",
    "THOUSANDS",
    "TRANSPOSE",
    "check_dates",
    "parse_cells",
    "parse_time",
    "peek",
    "read",
    "read_text",
    "time_column",
]
