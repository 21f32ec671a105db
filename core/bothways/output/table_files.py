"""Tables as files and as text. Users' text stays text in every one."""

import csv
import html
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.data.moments import blocks
from bothways.errors import BothwaysError
from bothways.files import replacing
from bothways.output.table import Table, cells, words
from bothways.progress import Progress, unwatched

MOST_SHEET_ROWS = 1_048_575
MOST_TEXT_ROWS = 100_000
"""For Markdown, LaTeX, HTML and the clipboard."""

# A spreadsheet takes a cell that starts so for a formula, unless an apostrophe comes first.
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "∞": r"$\infty$",
    "σ": r"$\sigma$",
    "χ": r"$\chi$",
    "λ": r"$\lambda$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "₁": "$_1$",
    "₀": "$_0$",
    "\n": " ",
    "\r": " ",
    "\u0304": r"\textasciimacron{}",
    **{character: "\\" + character for character in "&%$#_{}"},
}


def dataset_table(dataset: Dataset) -> Table:
    fields = [cells(column) for column in dataset.columns]
    if dataset.exclusions is not None:
        reasons = [""] * len(dataset)
        for row in np.flatnonzero(dataset.exclusions.values == 1):
            reasons[row] = (
                dataset.exclusions.text is not None and dataset.exclusions.text[int(row)]
            ) or "yes"
        fields.append(words("Excluded", reasons))
    return Table(dataset.name, fields)


def write_delimited(
    table: Table, stream: BinaryIO, progress: Progress = unwatched, separator: str = ",", decimal: str = "."
) -> None:
    import polars as pl

    def guarded(text: pl.Series) -> pl.Series:
        return text.str.replace(_FORMULA_START, "'$0")

    def series(column: Column, rows: slice) -> pl.Series:
        values = column.values[rows]
        written = Column("", values).texts()
        if decimal != ".":
            written = written.str.replace(".", decimal, literal=True)
        if column.text is None:
            return written
        text = column.text[rows]
        return guarded(text).zip_with(pl.Series(np.isnan(values)), text).fill_null(written)

    columns = table.columns()
    names = guarded(pl.Series([column.name for column in columns], dtype=pl.String))
    pl.DataFrame([names.to_list()], orient="row").write_csv(stream, include_header=False, separator=separator)
    for rows in blocks(len(table), max(1, 500_000 // len(columns))):
        progress(rows.start / len(table))
        frame = pl.DataFrame({str(index): series(column, rows) for index, column in enumerate(columns)})
        stream.write(frame.write_csv(include_header=False, separator=separator).encode())


def _write_csv(table: Table, stream: BinaryIO, progress: Progress) -> None:
    # Excel reads a file without this mark in the system's old encoding.
    if not all(each.name.isascii() and each.numeric for each in table.fields):
        stream.write("\ufeff".encode())
    write_delimited(table, stream, progress)


def _write_xlsx(table: Table, stream: BinaryIO, progress: Progress) -> None:
    import xlsxwriter

    if len(table) > MOST_SHEET_ROWS:
        raise BothwaysError(
            f"A worksheet holds at most {MOST_SHEET_ROWS:,} rows. Export these {len(table):,} as CSV."
        )
    columns = table.columns()
    with xlsxwriter.Workbook(stream, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", table.title)[:31].strip() or None)
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for index, column in enumerate(columns):
            sheet.set_column(
                index, index, min(max(len(column.name) + 2, 14 if column.text is None else 26), 60)
            )
            sheet.write_string(0, index, column.name, bold)
        for row in range(len(table)):
            progress(row / len(table))
            for index, column in enumerate(columns):
                if np.isfinite(column.values[row]) and (column.text is None or column.text[row] is None):
                    sheet.write_number(row + 1, index, column.values[row])
                elif text := column.cell(row):
                    sheet.write_string(row + 1, index, text)


def _grid(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    _check_size(table)
    return [
        [escape(cell) for cell in row]
        for row in ([each.name for each in table.fields], *table.shown(MOST_TEXT_ROWS))
    ]


def _check_size(table: Table) -> None:
    if len(table) > MOST_TEXT_ROWS:
        raise BothwaysError(
            f"This form holds at most {MOST_TEXT_ROWS:,} rows. Export these {len(table):,} as CSV."
        )


def markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$~&#!@^])", r"\\\1", " ".join(text.splitlines()))

    head, *rows = _grid(table, escape)
    rule = ["---:" if each.numeric else ":---" for each in table.fields]
    lines = [f"| {' | '.join(row)} |" for row in (head, rule, *rows)]
    return "\n".join(lines + (["", escape(table.footnote)] if table.footnote else [])) + "\n"


def latex(table: Table) -> str:
    def escape(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in text)

    head, *rows = (" & ".join(row) + r" \\" for row in _grid(table, escape))
    alignment = "".join("r" if each.numeric else "l" for each in table.fields)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        head,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines + (["", escape(table.footnote)] if table.footnote else [])) + "\n"


def as_html(table: Table, most: int = MOST_TEXT_ROWS) -> str:
    """Rounded, for reading."""
    head = "".join(f"<th>{html.escape(each.name)}</th>" for each in table.fields)
    rows = "".join(
        f"<tr>{''.join(f'<td>{html.escape(cell)}</td>' for cell in row)}</tr>" for row in table.shown(most)
    )
    return f"<table><tr>{head}</tr>{rows}</table>"


def for_clipboard(table: Table, decimal: str = ".") -> tuple[str, str]:
    """In full, as tab-separated text and as an HTML table."""
    _check_size(table)
    stream = io.BytesIO()
    write_delimited(table, stream, separator="\t", decimal=decimal)
    text = stream.getvalue().decode()
    rows = csv.reader(io.StringIO(text), delimiter="\t")
    body = "".join(f"<tr>{''.join(f'<td>{html.escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return (
        text,
        f'<html><head><meta charset="utf-8"></head><body><table border="1">{body}</table></body></html>',
    )


def plain_text(table: Table, most: int = 2000) -> str:
    """Aligned for a terminal, without the control characters that could drive one."""
    grid = [
        [printable(cell) for cell in row]
        for row in ([each.name for each in table.fields], *table.shown(most))
    ]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(width) if each.numeric else cell.ljust(width)
            for cell, width, each in zip(row, widths, table.fields, strict=True)
        ).rstrip()
        for row in grid
    ]
    if len(table) > most:
        lines.append(f"… and {len(table) - most:,} more rows.")
    return "\n".join(lines + ([printable(table.footnote)] if table.footnote else []))


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _as_text(render: Callable[[Table], str]) -> Callable[[Table, BinaryIO, Progress], object]:
    return lambda table, stream, progress: stream.write(render(table).encode())


TABLE_FORMATS = {
    ".csv": ("CSV", _write_csv),
    ".xlsx": ("Excel workbook", _write_xlsx),
    ".md": ("Markdown", _as_text(markdown)),
    ".tex": ("LaTeX", _as_text(latex)),
}


def save_table(table: Table, path: str | Path, progress: Progress = unwatched) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in TABLE_FORMATS:
        raise BothwaysError(f"A table is saved as {', '.join(TABLE_FORMATS)}; not as “{Path(path).name}”.")
    with replacing(path) as stream:
        TABLE_FORMATS[suffix][1](table, stream, progress)
