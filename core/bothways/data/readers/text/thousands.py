"""Numbers such as 4,802 without quotes, in a file whose cells are separated by commas."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from bothways.data.readers.options import THOUSANDS
from bothways.data.readers.table.cells import Cell, Row, is_comment, is_number, looks_numeric, reach
from bothways.data.readers.table.header import Header
from bothways.errors import AmbiguousFileError, BothwaysError

_LEADING = re.compile(r"[-+−]?[$€£]?[1-9][0-9]{0,2}")
_GROUP = re.compile(r"[0-9]{3}(?:\.[0-9]+)?")


def thousands_joiner(
    top: Sequence[Row], header: Header, answer: str | None
) -> Callable[[Iterable[Row]], Iterator[Row]] | None:
    """What mends the rows, if the user has said that they need it."""
    rows = [
        row
        for row in top
        if row.number > header.row
        and row.number not in header.skipped
        and not is_comment(row.cells, 0 in header.numeric)
        and sum(map(looks_numeric, row.cells)) > 1
    ]
    width = len(header.titles) or max((reach(row.cells) for row in rows), default=0)
    if rows and answer is None:
        _check_thousands(rows, width)
    if not rows or answer != "unquoted":
        return None
    return partial(_with_thousands_joined, width=_usual_width(rows, width), first=rows[0].number)


def _check_thousands(rows: Sequence[Row], width: int) -> None:
    """Ask if some of these data rows are longer than the others, or than the header, by just such commas."""
    usual = _usual_width(rows, width)
    long = [row for row in rows if reach(row.cells) > usual]
    if not long or not all(len(_joints(row.cells)) >= reach(row.cells) - usual for row in long):
        return
    if not all(is_number(row.cells[reach(row.cells) - 1]) or reach(row.cells) > width for row in long):
        return
    at = _joints(long[0].cells)[0]
    # A short row that could be joined too, or that starts as low as the long ones, only lacks its last value.
    short = [row.cells for row in rows if reach(row.cells) == usual]
    if usual < width and all(
        at in _joints(cells) or len(str(cells[at - 1])) <= min(len(str(long[0].cells[at - 1])), 2)
        for cells in short
        if at <= len(cells)
    ):
        return
    cells, flag = long[0].cells, THOUSANDS.flag
    raise AmbiguousFileError(
        f"“{cells[at - 1]},{cells[at]}” in line {long[0].number} may be two cells, or one number with a "
        f"thousands separator and no quotes. Give {flag} unquoted for one, or {flag} none for two.",
        THOUSANDS.key,
    )


def _usual_width(rows: Sequence[Row], width: int) -> int:
    """How many cells a row has that holds no such number."""
    reaches = [reach(row.cells) for row in rows]
    longest = max(rows, key=lambda row: reach(row.cells)).cells
    fewest = max(reach(longest) - len(_joints(longest)), 1)
    if reach(longest) > width >= fewest and min(reaches) >= width:
        return width
    return min(min(count for count in reaches if count >= fewest), width)


def _with_thousands_joined(rows: Iterable[Row], width: int, first: int) -> Iterator[Row]:
    """Rows from number `first` on are brought down to `width` cells."""
    for row in rows:
        cells, excess = list(row.cells), reach(row.cells) - width
        joints = _joints(cells) if excess > 0 and row.number >= first else []
        if len(joints) > excess > 0:
            raise BothwaysError(
                f"In line {row.number}, the commas within numbers cannot be told from those between them. "
                "Save the file without thousands separators."
            )
        for at in reversed(joints):
            cells[at - 1 : at + 1] = [f"{cells[at - 1]}{cells[at]}"]
        yield Row(row.number, cells)


def _joints(cells: list[Cell]) -> list[int]:
    """The cells that could continue the number before them."""
    joints: list[int] = []
    for index in range(1, len(cells)):
        before = str(cells[index - 1])
        continues = _LEADING.fullmatch(before) or (joints[-1:] == [index - 1] and before.isdigit())
        if continues and _GROUP.fullmatch(str(cells[index])):
            joints.append(index)
    return joints
