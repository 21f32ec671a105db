"""Tables on their way to a file or the clipboard."""

import csv
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.files import replacing
from bothways.output.formats import ending
from bothways.output.tables import markup, spreadsheet, workbook
from bothways.output.tables.table import Table, cells
from bothways.progress import Progress, unwatched

Writer = Callable[[Sequence[Table], BinaryIO, Progress], object]


def _as_text(render: Callable[[Table], str]) -> Writer:
    return lambda tables, stream, progress: stream.write("\n".join(map(render, tables)).encode())


TABLE_FORMATS: dict[str, tuple[str, Writer]] = {
    ".csv": ("CSV", spreadsheet.write_csv),
    ".xlsx": ("Excel workbook", workbook.write_xlsx),
    ".md": ("Markdown", _as_text(markup.markdown)),
    ".tex": ("LaTeX", _as_text(markup.latex)),
}


def save_table(tables: Table | Sequence[Table], path: str | Path, progress: Progress = unwatched) -> None:
    _, write = TABLE_FORMATS[ending(path, "table", TABLE_FORMATS)]
    with replacing(path) as stream:
        write([tables] if isinstance(tables, Table) else tables, stream, progress)


def for_clipboard(table: Table, decimal: str = ".") -> tuple[str, str]:
    """In full, as tab-separated text and as an HTML table."""
    markup.check_length(table)
    stream = io.BytesIO()
    spreadsheet.write_delimited(table, stream, separator="\t", decimal=decimal)
    text = stream.getvalue().decode()
    body = markup.html_rows(csv.reader(io.StringIO(text), delimiter="\t"))
    return (
        text,
        f'<html><head><meta charset="utf-8"></head><body><table border="1">{body}</table></body></html>',
    )


def dataset_table(dataset: Dataset) -> Table:
    fields = [cells(column) for column in dataset.columns]
    if dataset.exclusions is not None:
        reasons = dataset.exclusions.texts().replace("1", "yes")
        fields.append(cells(Column("Excluded", np.full(len(dataset), np.nan), text=reasons)))
    return Table(dataset.name, fields)
