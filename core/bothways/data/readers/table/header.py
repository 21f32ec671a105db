"""Finding the header among a table's top rows: the row above the data that names most of its numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bothways.data.readers.options import HEADER_ROW
from bothways.data.readers.table import headings, preamble
from bothways.data.readers.table.cells import (
    Cell,
    Row,
    annotated_in,
    is_blank,
    is_comment,
    is_flag,
    is_number,
    is_word,
    number_in,
    reach,
)
from bothways.data.readers.table.headings import cell_text, cells_in, is_sentence, is_units, lacks_names
from bothways.data.readers.table.names import bare_unit, is_unit
from bothways.errors import BothwaysError

TOP_ROWS = 500
"""How far down to look for the header."""
_LABEL_HEADINGS = ("id", "name", "sample", "sample id", "sample name", "subject", "patient", "well", "probe")
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")
_USGS_FORMAT = re.compile(r"\d{1,3}[sdnSDN]")
_TYPE_OR_STATISTIC = re.compile(
    r"(?i)<?(?:avg|smp|min|max|tot|std|mean|dbl|double|float\d*|int(?:eger|\d*)|real|numeric|number)>?"
)


@dataclass
class Header:
    row: int = 0
    """0 if there is no header."""
    cells: list[Cell] = field(default_factory=list)
    further: list[list[Cell]] = field(default_factory=list)
    """The cells of its other rows."""
    caption: str = ""
    titles: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    numeric: set[int] = field(default_factory=set)
    """The columns that hold numbers."""
    width: int = 0
    """How many columns the usual row or the header reaches."""
    skipped: dict[int, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def find_header(top: Sequence[Row], given: int | None) -> Header:
    """`given` is the user's choice of row, or 0 for none."""
    written = [row for row in top if not is_blank(row.cells)]
    rows = _with_bare_numbers(written)
    start = preamble.after_preamble(rows) if given is None else 0
    table = preamble.first_table([row for row in rows[start:] if row.number > (given or 0)])
    numeric, usual_count, width = preamble.shape_of(table)
    header = Header(numeric=numeric, width=width)
    if given is None:
        data_start = start + preamble.first_data_row(rows[start:], numeric, usual_count)
        # With no number to go by, the first row is the best guess.
        index = _likeliest(rows, start, data_start, header) if numeric or not rows else 0
    else:
        data_start, index = 0, next((i for i, row in enumerate(rows) if row.number == given), None)
        if given and index is None:
            raise BothwaysError(f"Row {given} is empty, so it cannot be the header ({HEADER_ROW.flag}).")
    if index is None:
        above = rows[:start] + [row for row in rows[start:data_start] if _is_title(row, numeric)]
    else:
        above = written[:index]
        _take_names(header, written, index)
        _take_rows_below(header, written[index + 1 : index + 6])
        uncommented = (row for row in rows[:index] if not is_comment(row.cells, True))
        if given is None and sum(len(headings.number_places(row)) > 1 for row in uncommented) > 2:
            _remark(header, rows[index], ", and the numbers above it were left out")
    for row in above:
        header.skipped.setdefault(row.number, "comment" if is_comment(row.cells, True) else "title")
    if above and is_blank(above[-1].cells[1:]):
        header.caption = cell_text(above[-1].cells[0])
    return header


def _with_bare_numbers(rows: list[Row]) -> list[Row]:
    """`12 g` is a number where its column has more grams, and otherwise may be a name."""
    found = {
        (place, index): number
        for place, row in enumerate(rows)
        for index, cell in enumerate(row.cells)
        if isinstance(cell, str) and (number := annotated_in(cell))
    }
    counts = Counter((index, number.symbol) for (_, index), number in found.items())
    bare = [Row(row.number, list(row.cells)) for row in rows] if found else rows
    for (place, index), number in found.items():
        if number.error or counts[index, number.symbol] > 1 or (place and is_flag(number.symbol)):
            bare[place].cells[index] = number.value
    return bare


def _is_title(row: Row, numeric: set[int]) -> bool:
    cells = cells_in(row, numeric)
    return any(map(is_word, cells or row.cells)) and not any(map(is_number, cells))


def _likeliest(rows: Sequence[Row], start: int, data_start: int, header: Header) -> int | None:
    """The index of the row that names the most numeric columns; of equals, the nearest to the data."""
    best, best_count = None, 0
    for index in reversed(range(start, data_start)):
        row, below = rows[index], rows[index + 1]
        # Above a blank line, only units still need their names.
        if best is not None and row.number + 1 < below.number and not is_units(rows[best], header.numeric):
            break
        is_sample = index > start and headings.is_named_like(row, rows[data_start])
        count = 0 if is_sample else _count_names(row, header)
        if best == index + 1 and 2 * count >= best_count and is_units(below, header.numeric):
            return index - 1 if index > start and headings.describes(row, rows[index - 1].cells) else index
        is_tied = best == index + 1 and count == best_count
        is_as_wide = reach(row.cells) == reach(below.cells)
        if count > best_count or (is_tied and headings.describes(below, row.cells)):
            best, best_count = index, count
        elif is_tied and _may_be_names(row) and is_as_wide and not lacks_names(below.cells, set()):
            _remark(header, below, f", and row {row.number} as a title")
    if best is not None or not rows:
        return best
    for index in range(max(data_start - 1, start), data_start + 1):
        if _has_numbers_as_names(rows[index], rows[index + 1 : index + preamble.SAMPLE_ROWS], header):
            _remark(header, rows[index], ", although it holds numbers")
            return index
    return None


def _count_names(row: Row, header: Header) -> int:
    titles = headings.titles_in(row, header.width)
    cells = [title for index, title in enumerate(titles) if index in header.numeric]
    names = [cell for cell in cells if is_word(cell) and not _RULE.fullmatch(cell)]
    is_title = header.width > 1 and len(titles) == 1
    is_prose = row.cells[0] != "#" and is_comment(row.cells, True) and len(titles) != header.width
    if is_title or is_prose or is_sentence(row) or _all_match(_USGS_FORMAT, row.cells):
        return 0
    return len(set(names)) if len(names) > sum(map(is_number, cells)) else 0


def _has_numbers_as_names(row: Row, below: Sequence[Row], header: Header) -> bool:
    """`dose,450,620` or `country,2019,2020`."""
    cells, label = cells_in(row, header.numeric), cell_text(row.cells[0])
    is_short = reach(row.cells) < max(header.width, 2)
    if not below or is_short or is_comment(row.cells, True) or is_sentence(row):
        return False
    are_distinct = len(set(cells)) == len(cells) > 1
    if are_distinct and all(map(_is_year, cells)):
        return not any(_is_year(cell) for other in below for cell in cells_in(other, header.numeric))
    if any(map(is_word, cells)):
        return not headings.is_named_like(row, below[0])
    heads_labels = label.casefold() in _LABEL_HEADINGS and all(other.cells[0] != label for other in below)
    return heads_labels and are_distinct and all(cell_text(cell).isdigit() for cell in cells)


def _is_year(cell: Cell) -> bool:
    number = number_in(cell)
    return number is not None and number.value.is_integer() and 1900 <= number.value <= 2100


def _take_names(header: Header, rows: Sequence[Row], index: int) -> None:
    """Make `rows[index]` the header, with the row above if that completes its names."""
    row, below = rows[index], rows[index + 1 : index + 6]
    is_wider = len(row.cells) > header.width and len(row.cells) in (len(each.cells) for each in below[1:])
    header.row, header.cells = row.number, row.cells
    header.titles = headings.titles_in(row, len(row.cells) if is_wider else header.width)
    # R leaves out the name of its column of row names.
    lacks_one_name = len(header.titles) == header.width - 1 and len(row.cells) <= header.width
    has_row_names = 0 not in header.numeric or [other.cells[0] for other in below[:2]] == ["1", "2"]
    if has_row_names and lacks_one_name and row.cells[-1] != "":
        header.titles.insert(0, "")
    upper = rows[index - 1]
    if index and upper.number + 1 == row.number and _heads_groups(upper, header):
        header.titles = headings.joined_titles(upper.cells, header.titles)
        header.skipped[upper.number] = "header"


def _take_rows_below(header: Header, rows: Sequence[Row]) -> None:
    """Add ruled lines, units, types and the rest of the names, down to the first row that is none of them."""
    for row in rows:
        if _all_match(_RULE, [cell for cell in row.cells if cell != ""]):
            header.skipped[row.number] = "ruled line"
        elif _all_match(_USGS_FORMAT, row.cells):
            header.skipped[row.number] = "header"
        elif not header.units and (is_units(row, header.numeric) or set(row.cells) - {""} == {"-"}):
            header.skipped[row.number] = "units"
            units = enumerate(cell_text(cell).removeprefix("#").strip() for cell in row.cells)
            header.units = [
                bare_unit(u) if i in header.numeric or (i and is_unit(u)) else "" for i, u in units
            ]
        elif _continues_header(row, header) or headings.describes(row, header.cells):
            header.skipped[row.number] = "header"
            if lacks_names(header.titles, header.numeric):
                header.titles = headings.joined_titles(header.titles, row.cells)
        else:
            break
        header.further.append(row.cells)
    header.width = max(len(header.titles), min(header.width, len(header.cells)))


def _heads_groups(row: Row, header: Header) -> bool:
    """Whether a row such as `,Old,,New,` tells apart the names below it."""
    names, titles = [cell for cell in row.cells if cell != ""], header.titles
    fits = len(names) > 1 and reach(row.cells) <= max(header.width, len(titles))
    if not (fits and _may_be_names(row)) or is_sentence(row):
        return False
    is_whole = reach(row.cells) == len(titles)
    is_split = is_whole and (titles[0] == "" != row.cells[0] or lacks_names(names, set()))
    is_needed = is_split or lacks_names(titles, header.numeric)
    return is_needed and not lacks_names(headings.joined_titles(row.cells, titles), header.numeric)


def _continues_header(row: Row, header: Header) -> bool:
    """Words over the numbers and no sample's name; or the names of types or statistics."""
    cells = [cell for cell in cells_in(row, header.numeric) if cell != ""]
    if not cells or not all(map(is_word, cells)) or is_comment(row.cells, True):
        return False
    is_unlabelled = len(cells) == sum(cell != "" for cell in row.cells)
    is_whole = len(cells) == len(header.numeric) and (len(cells) < header.width or bool(header.units))
    has_names = is_unlabelled and (is_whole or lacks_names(header.titles, header.numeric))
    return has_names or _all_match(_TYPE_OR_STATISTIC, cells)


def _may_be_names(row: Row) -> bool:
    """Neither a comment nor a setting such as `Operator:,Ann`."""
    return not (is_comment(row.cells, True) or str(row.cells[0]).endswith((":", "=")))


def _all_match(pattern: re.Pattern[str], cells: Sequence[Cell]) -> bool:
    return all(pattern.fullmatch(cell_text(cell)) for cell in cells)


def _remark(header: Header, row: Row, detail: str) -> None:
    advice = f"{HEADER_ROW.flag} changes that."
    header.remarks.append(f"Row {row.number} was taken as the header{detail}. {advice}")
