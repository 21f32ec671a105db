"""Finding the header, the units and the first data row among the top rows of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bothways.data.readers.options import HEADER_ROW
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
from bothways.data.readers.table.headings import (
    cell_text,
    cells_in,
    describes,
    is_named_like,
    is_sentence,
    is_units,
    joined_titles,
    lacks_names,
    number_places,
    titles_in,
)
from bothways.data.readers.table.names import bare_unit, is_unit
from bothways.data.readers.table.preamble import after_preamble, fewest_numbers, first_table
from bothways.errors import BothwaysError

TOP_ROWS = 500
"""How far down to look for the header."""
_SAMPLE_ROWS = 60
_HEADS_LABELS = ("id", "name", "sample", "sample id", "sample name", "subject", "patient", "well", "probe")
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")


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
    written = [row for row in top if not is_blank(row.cells)]
    rows = _with_bare_numbers(written)
    start = after_preamble(rows) if given is None else 0
    numeric, usual_count, width = _survey(
        first_table([row for row in rows[start:] if row.number > (given or 0)])
    )
    header = Header(numeric=numeric, width=width)
    if given is None:
        anchor = start + _first_plain_row(rows[start:], numeric, usual_count)
        # With no number to go by, the first row is the best guess.
        index = _likeliest(rows, start, anchor, header) if numeric or not rows else 0
    else:
        anchor, index = 0, next((i for i, row in enumerate(rows) if row.number == given), None)
        if given and index is None:
            raise BothwaysError(f"Row {given} is empty, so it cannot be the header ({HEADER_ROW.flag}).")
    if index is None:
        above = [row for row in rows[start:anchor] if any(map(is_word, cells_in(row, numeric) or row.cells))]
        above = rows[:start] + [row for row in above if not any(map(is_number, cells_in(row, numeric)))]
    else:
        above = written[:index]
        _take(header, written, index)
        tabular = [
            row for row in rows[:index] if len(number_places(row)) > 1 and not is_comment(row.cells, True)
        ]
        if given is None and len(tabular) > 2:
            header.remarks.append(_doubt(rows[index], ", and the numbers above it were left out"))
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


def _survey(rows: Sequence[Row]) -> tuple[set[int], int, int]:
    """The numeric columns, and the usual row's count of numbers and width."""
    count = _SAMPLE_ROWS if not rows or len(rows[-1].cells) < 100 else _SAMPLE_ROWS // 6
    sample = [row for row in rows[:: -(len(rows) // count + 1)] if not is_comment(row.cells, False)]
    places = [(row, found) for row in sample if (found := number_places(row))]
    if not places:
        return set(), 0, 0
    fewest = fewest_numbers([found for _, found in reversed(places)])
    places = [(row, found) for row, found in places if len(found) >= fewest] or places
    numbers = Counter(index for _, found in places for index in found)
    words = Counter(i for row, _ in places for i, cell in enumerate(row.cells) if is_word(cell))
    numeric = {index for index, count in numbers.items() if count >= words[index]}
    counts = sorted(len(found) for _, found in places)
    widths = sorted(reach(row.cells) for row, _ in places)
    return numeric, counts[len(counts) // 2], widths[len(widths) // 2]


def _first_plain_row(rows: Sequence[Row], numeric: set[int], usual_count: int) -> int:
    """The index of the first row that can only be data."""
    for index, row in enumerate(rows):
        cells = cells_in(row, numeric)
        numbers, words = sum(map(is_number, cells)), sum(map(is_word, cells))
        plain = 2 * numbers > usual_count and (not words or (index > 0 and numbers > 3 * words))
        if plain and not is_comment(row.cells, 0 in numeric):
            return index
    return next((index for index, row in enumerate(rows) if any(map(is_number, row.cells))), 0)


def _likeliest(rows: Sequence[Row], start: int, anchor: int, header: Header) -> int | None:
    """The index of the row above `anchor` that names the most numeric columns; of equals, the nearest."""
    best, best_count = None, 0
    for index in reversed(range(start, anchor)):
        row = rows[index]
        if (
            best is not None
            and row.number + 1 < rows[index + 1].number
            and not is_units(rows[best], header.numeric)
        ):
            break
        count = 0 if is_named_like(row, rows[anchor]) and index > start else _count_names(row, header)
        if best == index + 1 and count and is_units(rows[best], header.numeric) and count >= best_count / 2:
            return index - 1 if index > start and describes(row, rows[index - 1].cells) else index
        if count > best_count or (
            best == index + 1 and count == best_count and describes(rows[best], row.cells)
        ):
            best, best_count = index, count
        elif best == index + 1 and count == best_count and _is_rival(row, rows[best]):
            header.remarks.append(_doubt(rows[best], f", and row {row.number} as a title"))
    if best is None and rows:
        for index in range(max(anchor - 1, start), anchor + 1):
            if _names_by_number(rows[index], rows[index + 1 : index + _SAMPLE_ROWS], header):
                header.remarks.append(_doubt(rows[index], ", although it holds numbers"))
                return index
    return best


def _count_names(row: Row, header: Header) -> int:
    titles = titles_in(row, header.width)
    cells = [title for index, title in enumerate(titles) if index in header.numeric]
    names = [cell for cell in cells if is_word(cell) and not _RULE.fullmatch(cell)]
    numbers = sum(map(is_number, cells))
    lone_title = header.width > 1 and len(titles) == 1
    if _is_usgs_formats(row):
        return 0
    prose = row.cells[0] != "#" and is_comment(row.cells, True) and len(titles) != header.width
    if lone_title or prose or is_sentence(row) or (numbers and len(names) <= numbers):
        return 0
    return len(set(names))


def _is_usgs_formats(row: Row) -> bool:
    """Each column's width and type: `5s 20d 14n`."""
    return all(re.fullmatch(r"\d{1,3}[sdnSDN]", cell_text(cell)) for cell in row.cells)


def _is_rival(row: Row, chosen: Row) -> bool:
    setting = str(row.cells[0]).endswith((":", "="))
    is_whole = reach(row.cells) == reach(chosen.cells) and not lacks_names(chosen.cells, set())
    return is_whole and not setting and not is_comment(row.cells, True)


def _names_by_number(row: Row, below: Sequence[Row], header: Header) -> bool:
    """A header such as `dose,450,620` or `country,2019,2020`."""
    cells = cells_in(row, header.numeric)
    if (
        not below
        or reach(row.cells) < max(header.width, 2)
        or is_comment(row.cells, True)
        or is_sentence(row)
    ):
        return False
    years = [cell for cell in cells if _is_year(cell)]
    if len(set(years)) == len(cells) > 1:
        return not any(_is_year(cell) for other in below for cell in cells_in(other, header.numeric))
    if any(map(is_word, cells)):
        return not is_named_like(row, below[0])
    is_whole = all(cell_text(cell).isdigit() for cell in cells) and len(set(cells)) == len(cells) > 1
    label = cell_text(row.cells[0])
    return is_whole and label.casefold() in _HEADS_LABELS and all(other.cells[0] != label for other in below)


def _is_year(cell: Cell) -> bool:
    number = number_in(cell)
    return number is not None and number.value.is_integer() and 1900 <= number.value <= 2100


def _take(header: Header, rows: Sequence[Row], index: int) -> None:
    """Make `rows[index]` the header, with the rows beside it that complete its names or give units."""
    row, below = rows[index], rows[index + 1 : index + 6]
    header.row, header.cells, header.titles = row.number, row.cells, titles_in(row, header.width)
    if len(row.cells) > header.width and any(len(other.cells) == len(row.cells) for other in below[1:]):
        header.titles = titles_in(row, len(row.cells))
    # R leaves out the name of its column of row names.
    is_counter = [other.cells[0] for other in below[:2]] == ["1", "2"]
    if (
        len(header.titles) == header.width - 1 >= len(row.cells) - 1
        and row.cells[-1] != ""
        and (is_counter or 0 not in header.numeric)
    ):
        header.titles.insert(0, "")
    upper = rows[index - 1]
    if index and upper.number + 1 == row.number and _heads_groups(upper, header):
        header.titles = joined_titles(upper.cells, header.titles)
        header.skipped[upper.number] = "header"
    for other in below:
        if all(_RULE.fullmatch(cell_text(cell)) for cell in other.cells if cell != ""):
            header.skipped[other.number] = "ruled line"
        elif _is_usgs_formats(other):
            header.skipped[other.number] = "header"
        elif not header.units and (is_units(other, header.numeric) or set(other.cells) - {""} == {"-"}):
            header.skipped[other.number] = "units"
            units = [cell_text(cell).removeprefix("#").strip() for cell in other.cells]
            header.units = [
                bare_unit(unit) if i in header.numeric or (i and is_unit(unit)) else ""
                for i, unit in enumerate(units)
            ]
        elif _continues_header(other, header) or describes(other, row.cells):
            header.skipped[other.number] = "header"
            if lacks_names(header.titles, header.numeric):
                header.titles = joined_titles(header.titles, other.cells)
        else:
            break
        header.further.append(other.cells)
    header.width = max(len(header.titles), min(header.width, len(row.cells)))


def _heads_groups(row: Row, header: Header) -> bool:
    """Whether a row such as `,Old,,New,` tells apart the names below it."""
    names = [cell for cell in row.cells if cell != ""]
    if is_comment(row.cells, True) or is_sentence(row) or str(row.cells[0]).endswith((":", "=")):
        return False
    fits = len(names) > 1 and reach(row.cells) <= max(header.width, len(header.titles))
    is_whole = reach(row.cells) == len(header.titles)
    is_split = is_whole and (header.titles[0] == "" != row.cells[0] or len(set(names)) < len(names))
    is_needed = is_split or lacks_names(header.titles, header.numeric)
    return fits and is_needed and not lacks_names(joined_titles(row.cells, header.titles), header.numeric)


def _continues_header(row: Row, header: Header) -> bool:
    """Words over the numbers and no sample's name; or the names of types or statistics."""
    cells = [cell for cell in cells_in(row, header.numeric) if cell != ""]
    if not cells or not all(map(is_word, cells)) or is_comment(row.cells, True):
        return False
    kinds = r"<?(?:avg|smp|min|max|tot|std|mean|dbl|double|float\d*|int(?:eger|\d*)|real|numeric|number)>?"
    unlabelled = len(cells) == sum(cell != "" for cell in row.cells)
    is_whole = len(cells) == len(header.numeric) and (len(cells) < header.width or bool(header.units))
    if unlabelled and (is_whole or lacks_names(header.titles, header.numeric)):
        return True
    return all(re.fullmatch(kinds, cell_text(cell), re.IGNORECASE) for cell in cells)


def _doubt(row: Row, detail: str) -> str:
    return f"Row {row.number} was taken as the header{detail}. {HEADER_ROW.flag} changes that."
