"""Tables with a row for each variable."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from bothways.data.dataset import Dataset
from bothways.data.readers.options import TRANSPOSE
from bothways.data.readers.table.cells import Row, is_blank, is_comment, outline
from bothways.data.readers.table.names import is_unit, split_unit
from bothways.errors import AmbiguousFileError

_FORMULA = re.compile(r"[A-Z][a-z]?\d?O\d?|Na|Mg|Si|Cl|Ca|Ti|Cr|Mn|Fe|Ni|Cu|Zn|Rb|Sr|Zr|Cd|Ba|Pb")


def transposed(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Rows numbered by the file's columns; and the titles and notes, which are left out of them."""
    lines, notes = [], []
    for row in rows:
        if is_blank(row.cells[1:]) or is_comment(row.cells, False):
            notes.append(row)
        else:
            lines.append(row.cells)
    columns = zip_longest(*lines, fillvalue="")
    return [Row(number, list(cells)) for number, cells in enumerate(columns, 1)], notes


def check_upright(data: Dataset, has_header: bool) -> None:
    """Ask about a short, wide table whose rows are named like variables, or its columns like samples."""
    first, *others = data.columns
    rows, count = len(data), sum(column.is_numeric for column in others)
    if count < max(1.5 * rows, 4 if has_header else 3, 0.8 * len(others)) or rows < 2:
        return
    if first.is_numeric:
        in_rows = not has_header and rows <= 3 and count > 4
    else:
        labels = {outline(first.cell(row)) for row in range(rows)}
        in_series = max(Counter(outline(column.name) for column in others).values()) > 0.8 * count
        is_flat = count >= max(2.5 * rows, 4) and rows <= 4
        in_rows = len(labels) > rows / 2 and (in_series or is_flat)
        # Units and chemical formulas mark the names of variables.
        if 2 * sum(bool(each.unit or _FORMULA.fullmatch(each.name)) for each in others) > count:
            in_rows = in_rows and in_series and not any(column.unit for column in others)
        elif 2 * sum(is_unit(split_unit(first.cell(row))[1]) for row in range(rows)) > rows:
            in_rows = True
    if in_rows:
        raise AmbiguousFileError(
            f"It has {rows} rows of {count + first.is_numeric} numbers, so each variable may be a row. "
            f"Give {TRANSPOSE.flag} if so, or --no-transpose if each is a column.",
            TRANSPOSE.key,
        )
