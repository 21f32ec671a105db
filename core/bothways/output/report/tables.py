"""A table cut into parts that fit the width of the report's page."""

import textwrap
from typing import Any

from bothways.output.tables.table import Table
from bothways.output.text import cell_count, printable

PAGE = 120
"""The width of the page, in digits."""
GAP = 2
BOLD = 1.1
SIGN = 2
LONG = 32
"""A column with wider cells than this wraps them."""
WRAPPED = 20
"""The least room that such a column gets."""
MAX_LETTERS = 400
"""In one cell, so that a row cannot outgrow a page."""


def table_blocks(table: Table, titled: bool = True) -> list[dict[str, Any]]:
    """Each part repeats the columns that name the rows."""
    rows = [[_cell(cell) for cell in row] for row in table.shown(table.most_printed)]
    widths = [max(map(_width, {row[index] for row in rows}), default=0) for index in range(len(table.fields))]
    widths = [
        BOLD * width + SIGN if field.outcomes else width
        for field, width in zip(table.fields, widths, strict=True)
    ]
    wraps = [width > LONG for width in widths]
    widths = [WRAPPED if wrap else width for width, wrap in zip(widths, wraps, strict=True)]
    headers = [_header(_cell(field.name), width) for field, width in zip(table.fields, widths, strict=True)]
    needs = [
        GAP + max([width, *(BOLD * _width(line) for line in header)])
        for width, header in zip(widths, headers, strict=True)
    ]
    parts = _parts(table, needs)
    return [
        {
            "table": printable(table.title) if titled and columns is parts[0] else "",
            "header": ["\n".join(headers[index]) for index in columns],
            "numeric": [table.fields[index].numeric and not wraps[index] for index in columns],
            "wraps": [wraps[index] for index in columns],
            "rows": [[row[index] for index in columns] for row in rows],
            "outcomes": [
                [each and each.name for each in table.fields[index].outcomes[: len(rows)]]
                for index in columns
            ],
            "footnote": printable(table.notes(table.most_printed)) if columns is parts[-1] else "",
        }
        for columns in parts
    ]


def _header(name: str, width: float) -> list[str]:
    """Its lines. A word stays whole, unless it is longer than any column."""
    longest_word = min(max(map(len, name.split()), default=0), LONG)
    return textwrap.wrap(name, max(round(width), longest_word, 14 if len(name) < LONG else WRAPPED))


def _width(text: str) -> float:
    """Roughly, in the report's type."""
    return cell_count(text) + sum(map(_extra_width, text))


def _extra_width(letter: str) -> float:
    """Over that of a digit."""
    if letter in "MW":
        return 1
    if letter.isupper() or letter in "mw%":
        return 0.65
    return -0.4 if letter in " .,til" else 0


def _cell(text: str) -> str:
    return printable(text if len(text) <= MAX_LETTERS else f"{text[:MAX_LETTERS]}…")


def _parts(table: Table, needs: list[float]) -> list[list[int]]:
    naming = next((index for index, field in enumerate(table.fields) if field.numeric), 0) or 1
    runs: list[list[int]] = []
    for index in range(naming, len(table.fields)):
        # An interval stays beside its estimate.
        if runs and table.fields[index].interval_of:
            runs[-1].append(index)
        else:
            runs.append([index])
    parts = [list(range(naming))]
    for run in runs:
        if len(parts[-1]) > naming and sum(needs[index] for index in parts[-1] + run) > PAGE:
            parts.append(list(range(naming)))
        parts[-1] += run
    return parts
