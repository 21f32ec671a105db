"""From a file, or pasted text, to data sets.

Each format's reader turns its file into rows of cells for a `Table`, which finds the header, the numbers and
the rows that are not data. The libraries behind a format load when a file of that format is first read.
"""

from bothways.data.readers.opening import SUFFIXES, peek, read, read_text
from bothways.data.readers.options import DATASET, DECIMAL, ENCODING, HEADER_ROW, READING_OPTIONS, SEPARATOR
from bothways.data.readers.table.columns import parse_cells

__all__ = [
    "DATASET",
    "DECIMAL",
    "ENCODING",
    "HEADER_ROW",
    "READING_OPTIONS",
    "SEPARATOR",
    "SUFFIXES",
    "parse_cells",
    "peek",
    "read",
    "read_text",
]
