"""Tables as delimited text, at full precision. No text becomes a formula."""

import io
from collections.abc import Sequence
from functools import partial
from typing import BinaryIO

import numpy as np

from bothways.data.dataset import Column
from bothways.output.tables.table import Table
from bothways.parallel import in_parallel
from bothways.points.moments import blocks
from bothways.progress import Progress, part, unwatched

# A spreadsheet takes a cell that starts so for a formula, unless an apostrophe comes first.
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def write_delimited(
    table: Table, stream: BinaryIO, progress: Progress = unwatched, separator: str = ",", decimal: str = "."
) -> None:
    import polars as pl

    def guarded(text: pl.Series) -> pl.Series:
        # Text that starts with a plain letter sorts between these two, which is quick to check.
        if not "A" <= str(text.min()) <= str(text.max()) < "~":
            return text.str.replace(_FORMULA_START, "'$0")
        return text

    def series(column: Column, rows: slice) -> pl.Series:
        values = column.values[rows]
        if column.text is not None and np.isnan(values).all():
            return guarded(column.text[rows])
        if column.text is None and decimal == ".":
            # The writer is quicker with numbers than with text, but would end a whole one in ".0".
            whole = values == np.rint(values)
            if not whole.any():
                return pl.Series(values, nan_to_null=True)
            if whole.all() and values.min() > 0 and values.max() < 1e15:
                return pl.Series(values.astype(np.int64))
        written = Column("", values).texts()
        if decimal != ".":
            written = written.str.replace(".", decimal, literal=True)
        if column.text is None:
            return written
        text = column.text[rows]
        return guarded(text).zip_with(pl.Series(np.isnan(values)), text).fill_null(written)

    def lines(frame: pl.DataFrame) -> memoryview:
        frame.write_csv(packed := io.BytesIO(), include_header=False, separator=separator)
        return packed.getbuffer()

    def block(rows: slice, progress: Progress) -> memoryview:
        return lines(pl.DataFrame({str(index): series(column, rows) for index, column in enumerate(columns)}))

    columns = table.columns()
    names = guarded(pl.Series([column.name for column in columns], dtype=pl.String))
    stream.write(lines(pl.DataFrame([names.to_list()], orient="row")))
    jobs = [partial(block, rows) for rows in blocks(len(table), max(1000, 500_000 // len(columns)))]
    stream.writelines(in_parallel(jobs, len(jobs), progress))


def write_csv(tables: Sequence[Table], stream: BinaryIO, progress: Progress) -> None:
    """One below another, with a blank line between."""
    # Excel reads a file without this mark in the system's old encoding.
    if any(
        table.excluded or not all(f.name.isascii() and f.numeric for f in table.fields) for table in tables
    ):
        stream.write("\ufeff".encode())
    for index, table in enumerate(tables):
        stream.write(b"\n" if index else b"")
        write_delimited(table, stream, part(progress, index, len(tables)))
