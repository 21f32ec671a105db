"""Finding the header, the units and the first data row among the top rows of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bothways.data.dataset import number_text
from bothways.data.readers.options import HEADER_ROW
from bothways.data.readers.table.cells import Cell, Row, is_blank, is_number, is_word, number_in
from bothways.data.readers.table.names import bare_unit, is_unit
from bothways.errors import BothwaysError

TOP_ROWS = 500
"""How far down to look for the header."""
COMMENT_SIGNS = ("#", "//", "%")
_SAMPLE_ROWS = 60
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")


@dataclass
class Header:
    row: int = 0
    """0 if there is no header."""
    cells: list[Cell] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    numeric: set[int] = field(default_factory=set)
    """The columns that hold numbers."""
    width: int = 0
    """How many columns the usual row or the header reaches."""
    skipped: dict[int, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def is_comment(cells: list[Cell], first_is_numeric: bool) -> bool:
    """`# note`, or a row that has been commented out; but not a sample called `#1`, nor `#N/A`."""
    first = cells[0]
    if not (isinstance(first, str) and first.startswith(COMMENT_SIGNS) and is_word(first)):
        return False
    return first_is_numeric or first[1:2] == " " or not any(map(is_number, cells))


def has_only_names(row: Row, header: Header) -> bool:
    """Whether a row among the data could be a second header."""
    cells = _within(row, header.numeric)
    return len(cells) == len(header.numeric) > 1 and all(map(is_word, cells))


def find_header(top: Sequence[Row], given: int | None) -> Header:
    rows = [row for row in top if not is_blank(row.cells)]
    numeric, usual_count, width = _survey([row for row in rows if row.number > (given or 0)])
    header = Header(numeric=numeric, width=width)
    if given is None:
        anchor = _first_plain_row(rows, numeric, usual_count)
        # With no bare number to go by, as when every cell has its unit, the first row is the best guess.
        index = _likeliest(rows, anchor, header) if numeric or not rows else 0
    else:
        anchor, index = 0, next((i for i, row in enumerate(rows) if row.number == given), None)
        if given and index is None:
            raise BothwaysError(f"Row {given} is empty, so it cannot be the header ({HEADER_ROW.flag}).")
    if index is None:
        above = [row for row in rows[:anchor] if any(map(is_word, _within(row, numeric) or row.cells))]
        above = [row for row in above if not any(map(is_number, _within(row, numeric)))]
    else:
        above = rows[:index]
        _take(header, rows[index], rows[index + 1 : index + 4])
    for row in above:
        header.skipped[row.number] = "comment" if is_comment(row.cells, True) else "title"
    return header


def _survey(rows: Sequence[Row]) -> tuple[set[int], int, int]:
    """The numeric columns, and the usual row's count of numbers and width."""
    count = _SAMPLE_ROWS if not rows or len(rows[-1].cells) < 100 else _SAMPLE_ROWS // 6
    sample = [row for row in rows[:: -(len(rows) // count + 1)] if not is_comment(row.cells, False)]
    places = [(row, {i for i, cell in enumerate(row.cells) if is_number(cell)}) for row in sample]
    places = [(row, found) for row, found in places if found]
    if not places:
        return set(), 0, 0
    # A long list of instrument settings can outnumber the data, but each of its rows has just one number.
    places = [(row, found) for row, found in places if len(found) > 1] or places
    numbers = Counter(index for _, found in places for index in found)
    words = Counter(i for row, _ in places for i, cell in enumerate(row.cells) if is_word(cell))
    numeric = {index for index, count in numbers.items() if count >= words[index]}
    counts = sorted(len(found) for _, found in places)
    widths = sorted(_reach(row.cells) for row, _ in places)
    return numeric, counts[len(counts) // 2], widths[len(widths) // 2]


def _first_plain_row(rows: Sequence[Row], numeric: set[int], usual_count: int) -> int:
    """The index of the first row that can only be data."""
    for index, row in enumerate(rows):
        cells = _within(row, numeric)
        numbers, words = sum(map(is_number, cells)), sum(map(is_word, cells))
        plain = 2 * numbers > usual_count and (not words or (index > 0 and numbers > 3 * words))
        if plain and not is_comment(row.cells, 0 in numeric):
            return index
    return next((index for index, row in enumerate(rows) if any(map(is_number, row.cells))), 0)


def _likeliest(rows: Sequence[Row], anchor: int, header: Header) -> int | None:
    """The index of the row above `anchor` that names the most numeric columns; of equals, the nearest."""
    best, best_count = None, 0
    for index in reversed(range(anchor)):
        row = rows[index]
        if best is not None and row.number + 1 < rows[index + 1].number:
            break
        count = _count_names(row, header)
        if best == index + 1 and count and _is_units(rows[best], header.numeric) and count >= best_count / 2:
            return index
        if count > best_count:
            best, best_count = index, count
        elif best == index + 1 and count == best_count and _is_rival(row, rows[best]):
            header.remarks.append(_doubt(rows[best], f", and row {row.number} as a title"))
    if best is None and rows:
        for index in range(max(anchor - 1, 0), anchor + 1):
            if _names_by_number(rows[index], rows[index + 1 : index + _SAMPLE_ROWS], header):
                header.remarks.append(_doubt(rows[index], ", although it holds numbers"))
                return index
    return best


def _count_names(row: Row, header: Header) -> int:
    cells = _within(row, header.numeric)
    names = [cell for cell in cells if is_word(cell) and not _RULE.fullmatch(str(cell))]
    numbers = sum(map(is_number, cells))
    lone_title = header.width > 1 and is_blank(row.cells[1:])
    prose = is_comment(row.cells, True) and _reach(row.cells) != header.width
    if lone_title or prose or (numbers and len(names) <= numbers):
        return 0
    return len(set(names))


def _is_rival(row: Row, chosen: Row) -> bool:
    setting = str(row.cells[0]).endswith((":", "="))
    return _reach(row.cells) == _reach(chosen.cells) and not setting and not is_comment(row.cells, True)


def _names_by_number(row: Row, below: Sequence[Row], header: Header) -> bool:
    """A header such as `dose,450,620` or `country,2019,2020`."""
    cells = _within(row, header.numeric)
    if not below or _reach(row.cells) < max(header.width, 2) or is_comment(row.cells, True):
        return False
    years = [cell for cell in cells if _is_year(cell)]
    if len(set(years)) == len(cells) > 1:
        return not any(_is_year(cell) for other in below for cell in _within(other, header.numeric))
    return any(map(is_word, cells))


def _is_year(cell: Cell) -> bool:
    number = number_in(cell)
    return number is not None and number.value.is_integer() and 1900 <= number.value <= 2100


def _is_units(row: Row, numeric: set[int]) -> bool:
    cells = [_text(cell) for cell in _within(row, numeric) if cell not in ("", "-", "–")]
    if not cells or any(is_number(cell) for cell in cells if cell != "1"):
        return False
    labelled = re.fullmatch(r"#? ?units?:?", _text(row.cells[0]), re.IGNORECASE)
    return bool(labelled) or 2 * sum(map(is_unit, cells)) > len(cells)


def _take(header: Header, row: Row, below: Sequence[Row]) -> None:
    header.row, header.cells = row.number, row.cells
    header.titles = [_text(cell) for cell in row.cells[: _reach(row.cells)]]
    # numpy and gnuplot write the header as a comment.
    header.titles[0] = re.sub(r"^# +(?!of )", "", header.titles[0])
    # R leaves out the name of its column of row names.
    is_counter = [other.cells[0] for other in below[:2]] == ["1", "2"]
    if len(row.cells) == header.width - 1 and (is_counter or 0 not in header.numeric):
        header.titles.insert(0, "")
    header.width = max(len(header.titles), min(header.width, len(row.cells)))
    for other in below:
        if all(_RULE.fullmatch(_text(cell)) for cell in other.cells if cell != ""):
            header.skipped[other.number] = "ruled line"
        elif not header.units and (_is_units(other, header.numeric) or set(other.cells) - {""} == {"-"}):
            header.skipped[other.number] = "units"
            header.units = [
                bare_unit(_text(c)) if i in header.numeric else "" for i, c in enumerate(other.cells)
            ]
        else:
            break


def _doubt(row: Row, detail: str) -> str:
    return f"Row {row.number} was taken as the header{detail}. {HEADER_ROW.flag} changes that."


def _within(row: Row, columns: set[int]) -> list[Cell]:
    return [cell for index, cell in enumerate(row.cells) if index in columns]


def _reach(cells: list[Cell]) -> int:
    """The count of cells up to the last filled one."""
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index] != ""), 0)


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else number_text(cell)
