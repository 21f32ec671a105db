"""Numbers such as 4,802 or 1,5 without quotes, in a file whose cells are separated by commas."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from bothways.data.readers.options import SEPARATOR, THOUSANDS
from bothways.data.readers.table.cells import Cell, Row, is_comment, is_number, looks_numeric, reach
from bothways.data.readers.table.header import Header
from bothways.data.readers.table.headings import cells_in
from bothways.data.readers.table.preamble import first_table
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings

_LEADING = re.compile(r"[-+−]?[$€£]?[1-9][0-9]{0,2}")
_DECIMAL = re.compile(r"[-+−]?[0-9]+,[0-9]+")
_GROUP = re.compile(r"[0-9]{3}(?:\.[0-9]+)?")


def comma_filter(
    top: Sequence[Row], header: Header, settings: Settings
) -> Callable[[Iterable[Row]], Iterator[Row]]:
    """What passes the rows on: mended if the user has said that they need it, and checked if not."""
    rows = [
        row
        for row in first_table([row for row in top if row.number > header.row and reach(row.cells)])
        if row.number not in header.skipped
        and not is_comment(row.cells, 0 in header.numeric)
        and sum(map(looks_numeric, row.cells)) > 1
    ]
    width = len(header.titles) or max((reach(row.cells) for row in rows), default=0)
    if rows and settings[THOUSANDS] == "unquoted":
        return partial(_with_thousands_joined, width=_usual_width(rows, width), first=rows[0].number)
    if not rows or THOUSANDS in settings:
        return iter
    _check_thousands(rows, width)
    decimals = SEPARATOR not in settings and bool(header.row)
    if decimals:
        _check_decimals(rows, width)
    usual = sorted(len(row.cells) for row in rows)[len(rows) // 2]
    return partial(_checked, header=header, width=max(width, usual, len(header.cells)), decimals=decimals)


def _check_decimals(rows: Sequence[Row], width: int) -> None:
    """`1,5,2,3` under `x,y` has decimal commas, which no rule can tell from the others."""
    long = [row for row in rows if reach(row.cells) > width and str(row.cells[-1]).isdigit()]
    has_points = any("." in str(cell) for row in long for cell in row.cells if is_number(cell))
    if 2 * len(long) > len(rows) and not has_points:
        raise _decimal_question(long[0], width)


def _check_thousands(rows: Sequence[Row], width: int) -> None:
    """Ask if some of these data rows are longer than the others, or than the header, by just such commas."""
    usual = _usual_width(rows, width)
    long = [row for row in rows if reach(row.cells) > usual]
    if not long or not all(len(_joints(row.cells)) >= reach(row.cells) - usual for row in long):
        return
    # A word at the end was pushed there only if the last column holds words.
    has_notes = not any(is_number(row.cells[width - 1]) for row in rows if reach(row.cells) == width)
    ends_in_word = [row for row in long if not is_number(row.cells[reach(row.cells) - 1])]
    if any(not has_notes or reach(row.cells) <= width for row in ends_in_word):
        return
    at = _joints(long[0].cells)[0]
    # A short row that could be joined too, or that starts as low as the long ones, only lacks its last value.
    lowest = min(len(str(long[0].cells[at - 1])), 2)
    short = [row.cells for row in rows if reach(row.cells) == usual and at <= len(row.cells)]
    lack_last = all(at in _joints(cells) or len(str(cells[at - 1])) <= lowest for cells in short)
    most = max(width, min(len(row.cells) for row in rows))
    if usual >= width or not lack_last or any(len(row.cells) > most for row in long):
        raise _question(long[0], at)


def _question(row: Row, at: int) -> AmbiguousFileError:
    return AmbiguousFileError(
        f"“{row.cells[at - 1]},{row.cells[at]}” in line {row.number} may be two cells, or one number with a "
        "thousands separator and no quotes. "
        f"Give {THOUSANDS.flag} unquoted for one, or {THOUSANDS.flag} none for two.",
        THOUSANDS.key,
    )


def _checked(rows: Iterable[Row], header: Header, width: int, decimals: bool) -> Iterator[Row]:
    """Ask about any row that is longer than `width` by a comma that could stand within a number."""
    for row in rows:
        if len(row.cells) > width and row.number > header.row and row.number not in header.skipped:
            last = reach(row.cells) - 1
            if not any(map(looks_numeric, row.cells)):
                # It may head a wider table.
                width = len(row.cells)
            elif (last >= width or last not in header.numeric) and _is_data(row, header, last):
                if joints := _joints(row.cells):
                    raise _question(row, joints[0])
                if decimals and any(_DECIMAL.fullmatch(f"{a},{b}") for a, b in pairwise(row.cells)):
                    raise _decimal_question(row, width)
        yield row


def _is_data(row: Row, header: Header, last: int) -> bool:
    return all(map(is_number, cells_in(row, {*header.numeric, last})))


def _decimal_question(row: Row, width: int) -> AmbiguousFileError:
    return AmbiguousFileError(
        f"Line {row.number} has {len(row.cells)} cells under {width} headings. "
        "If its numbers have decimal commas, save the file with semicolons between the cells. "
        f"Give {SEPARATOR.flag} comma if every comma does separate cells.",
        SEPARATOR.key,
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
