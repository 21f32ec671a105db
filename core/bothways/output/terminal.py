"""A result as plain text, and as a notebook shows it."""

import html
import textwrap

from bothways.analyses.result import Result
from bothways.output.pages.page import Presentation
from bothways.output.tables.markup import as_html
from bothways.output.tables.table import Table
from bothways.output.text import cell_count, printable
from bothways.progress import unwatched

MAX_NOTEBOOK_ROWS = 200


def _tables(presentation: Presentation[Result]) -> list[Table]:
    pages = [page.tables(unwatched) for page in presentation.pages() if page.tables and page.in_terminal]
    return [table for tables in (presentation.summary(), *pages) for table in tables]


def as_text(presentation: Presentation[Result]) -> str:
    first, *others = _tables(presentation)
    parts = [
        printable(f"{presentation.subject}: {presentation.headline}"),
        _aligned(first),
        *(f"{printable(table.title)}\n{_aligned(table)}" for table in others),
    ]
    notes = [
        textwrap.fill(
            printable(note.text), 100, initial_indent="! " if note.warning else "- ", subsequent_indent="  "
        )
        for note in presentation.result.notes
    ]
    return "\n\n".join([*parts, "\n".join(notes)] if notes else parts)


def for_notebook(presentation: Presentation[Result]) -> str:
    tables = "".join(
        as_html(table, min(table.most_printed, MAX_NOTEBOOK_ROWS)) for table in _tables(presentation)
    )
    notes = "".join(f"<li>{html.escape(note.text)}</li>" for note in presentation.result.notes)
    head = f"<b>{html.escape(presentation.subject)}</b>: {html.escape(presentation.headline)}"
    body = f"<p>{head}</p>{tables}<ul>{notes}</ul>"
    # Without these classes, a notebook would typeset a column called $x$.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _aligned(table: Table) -> str:
    rows = ([each.name for each in table.fields], *table.shown(table.most_printed))
    columns = []
    for field, cells in zip(table.fields, zip(*rows, strict=True), strict=True):
        texts = [printable(cell) for cell in cells]
        counts = [cell_count(text) for text in texts]
        widest = max(counts)
        gaps = [" " * (widest - count) for count in counts]
        columns.append(
            [gap + text if field.numeric else text + gap for text, gap in zip(texts, gaps, strict=True)]
        )
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join([*lines, printable(table.notes(table.most_printed))]).rstrip("\n")
