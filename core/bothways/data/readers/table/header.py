"""Finding the header, the units and the first data row among the top rows of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, zip_longest

from bothways.data.dataset import number_text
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
    looks_numeric,
    number_in,
    outline,
    reach,
)
from bothways.data.readers.table.names import bare_unit, is_unit
from bothways.errors import BothwaysError

TOP_ROWS = 500
"""How far down to look for the header."""
_SAMPLE_ROWS = 60
_LAST_ROWS = 25
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")
_BEFORE_NAMES = re.compile(
    r"(?:#+ *(?! *of )|(?://|!|;) +|% +(?=\S{1,2}$))?"
    r"(?:(?:data|col(?:umn)?s?|fields|variables|names) ?[:=] *)?",
    re.IGNORECASE,
)
_JOINING_WORD = re.compile(r"(?:and|the|which|was|were|are|is|by|from|with|of|on|for|this|these)(?: |$)")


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
    start = _after_preamble(rows) if given is None else 0
    numeric, usual_count, width = _survey([row for row in rows[start:] if row.number > (given or 0)])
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
        above = [row for row in rows[start:anchor] if any(map(is_word, _within(row, numeric) or row.cells))]
        above = rows[:start] + [row for row in above if not any(map(is_number, _within(row, numeric)))]
    else:
        above = written[:index]
        _take(header, written, index)
        if sum(len(_number_places(row)) > 1 and not is_comment(row.cells, True) for row in rows[:start]) > 2:
            header.remarks.append(_doubt(rows[index], ", and the numbers above it were left out"))
    for row in above:
        header.skipped.setdefault(row.number, "comment" if is_comment(row.cells, True) else "title")
    if above and is_blank(above[-1].cells[1:]):
        header.caption = _text(above[-1].cells[0])
    return header


def is_heading(row: Row, data: Row) -> bool:
    """Whether a row could head a table, and is not a sample like `data` with words for its results."""
    filled = [cell for cell in row.cells if cell != ""]
    names = len(set(filled)) == len(filled) >= max(reach(row.cells) - 1, 2) and all(map(is_word, filled))
    return names and not _is_named_like(row, data) and not _is_sentence(row)


def is_units(row: Row, numeric: set[int]) -> bool:
    cells = [_text(cell) for cell in _within(row, numeric) if cell not in ("", "-", "–")]
    if not cells or any(is_number(cell) for cell in cells if cell != "1"):
        return False
    labelled = re.fullmatch(r"#? ?units?:?", _text(row.cells[0]), re.IGNORECASE)
    return bool(labelled) or 2 * sum(is_unit(cell.removeprefix("#").strip()) for cell in cells) > len(cells)


def titles_in(row: Row, width: int) -> list[str]:
    """A row's cells as names, without the `#` or `Columns:` that may lead them."""
    titles = [_text(cell) for cell in row.cells[: reach(row.cells)]]
    lead = _BEFORE_NAMES.match(titles[0])
    if not (lead and lead[0]):
        return titles
    first = titles[0][lead.end() :]
    if len(titles) == 1 and len(first.split()) == width:
        return first.split()
    if first:
        return [first, *titles[1:]]
    return titles[1:] if len(titles) == width + 1 and (len(row.cells) == len(titles)) else titles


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


def _after_preamble(rows: Sequence[Row]) -> int:
    """Where to start looking: past any settings or small tables that stand above the main one."""
    wordy = [not any(map(looks_numeric, row.cells)) for row in rows]
    headings = [i for i in range(1, len(rows) - 1) if wordy[i] and is_heading(rows[i], rows[i + 1])]
    if not headings or all(wordy[: headings[-1]]):
        return 0
    places = [set() if is_comment(row.cells, False) else _number_places(row) for row in rows]
    fewest = _fewest_numbers(places)
    counts = [0, *accumulate(len(found) >= fewest for found in places)]
    sizes = [counts[end] - counts[start] for start, end in pairwise([*headings, len(rows)])]
    main = next(index for index, size in zip(headings, sizes, strict=True) if 4 * size >= max(sizes))
    above = [index for index in range(main) if len(places[index]) >= fewest]
    if not above or max(sizes) == 0 or any(row.cells == rows[main].cells for row in rows[:main]):
        return 0
    first, second = [*(i for i in range(main, len(rows)) if len(places[i]) >= fewest), -1][:2]
    in_series = _is_named_like(rows[first], rows[second])
    alike = sum(
        places[index] == places[first]
        and is_word(rows[index].cells[0]) == is_word(rows[first].cells[0])
        and (fewest > 1 or not in_series or _is_named_like(rows[index], rows[first]))
        for index in above
    )
    # Rows like those of the main table are data too, unless they are few and a blank line sets them apart.
    has_gap = rows[main].number > rows[main - 1].number + 1
    is_data = alike and not (has_gap and 2 * alike < max(sizes))
    is_table = 2 * len(above) >= max(sizes) and (
        fewest > 1 or _is_named_like(rows[above[0]], rows[above[-1]])
    )
    return 0 if is_data or is_table else above[-1] + 1


def _fewest_numbers(places: Sequence[set[int]]) -> int:
    """In a data row. Settings, with one number each, can outnumber the data, but they come first."""
    last = [len(found) for found in places if found][-_LAST_ROWS:]
    return 2 if last and (last[-1] > 1 or 2 * sum(count > 1 for count in last) > len(last)) else 1


def _survey(rows: Sequence[Row]) -> tuple[set[int], int, int]:
    """The numeric columns, and the usual row's count of numbers and width."""
    count = _SAMPLE_ROWS if not rows or len(rows[-1].cells) < 100 else _SAMPLE_ROWS // 6
    sample = [row for row in rows[:: -(len(rows) // count + 1)] if not is_comment(row.cells, False)]
    places = [(row, found) for row in sample if (found := _number_places(row))]
    if not places:
        return set(), 0, 0
    fewest = _fewest_numbers([found for _, found in reversed(places)])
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
        cells = _within(row, numeric)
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
        count = 0 if _is_named_like(row, rows[anchor]) and index > start else _count_names(row, header)
        if best == index + 1 and count and is_units(rows[best], header.numeric) and count >= best_count / 2:
            return index
        if count > best_count:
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
    prose = row.cells[0] != "#" and is_comment(row.cells, True) and len(titles) != header.width
    if lone_title or prose or _is_sentence(row) or (numbers and len(names) <= numbers):
        return 0
    return len(set(names))


def _is_sentence(row: Row) -> bool:
    """Prose that the separator has cut into cells."""
    cells = [_text(cell) for cell in row.cells if cell != ""]
    joints = sum(bool(_JOINING_WORD.match(cell)) and (" " in cell or len(cell) > 2) for cell in cells[1:])
    words = " ".join(cells).split()
    full_stop = len(words) > len(cells) + 2 and re.fullmatch(r"[^\W\d]{5,}[.!]|\d+\.", words[-1]) is not None
    return (4 * joints >= len(cells) and len(words) > 3) or (full_stop and len(cells) < 5)


def _is_named_like(row: Row, data: Row) -> bool:
    """`S1` and `S2`, or two dates."""
    first, other = _text(row.cells[0]), _text(data.cells[0])
    return is_word(first) and outline(first) == outline(other)


def _is_rival(row: Row, chosen: Row) -> bool:
    setting = str(row.cells[0]).endswith((":", "="))
    is_whole = reach(row.cells) == reach(chosen.cells) and not _lacks_names(chosen.cells, set())
    return is_whole and not setting and not is_comment(row.cells, True)


def _names_by_number(row: Row, below: Sequence[Row], header: Header) -> bool:
    """A header such as `dose,450,620` or `country,2019,2020`."""
    cells = _within(row, header.numeric)
    if (
        not below
        or reach(row.cells) < max(header.width, 2)
        or is_comment(row.cells, True)
        or _is_sentence(row)
    ):
        return False
    years = [cell for cell in cells if _is_year(cell)]
    if len(set(years)) == len(cells) > 1:
        return not any(_is_year(cell) for other in below for cell in _within(other, header.numeric))
    return any(map(is_word, cells)) and not _is_named_like(row, below[0])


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
        header.titles = _joined(upper.cells, header.titles)
        header.skipped[upper.number] = "header"
    for other in below:
        if all(_RULE.fullmatch(_text(cell)) for cell in other.cells if cell != ""):
            header.skipped[other.number] = "ruled line"
        elif all(re.fullmatch(r"\d{1,3}[sdnSDN]", _text(cell)) for cell in other.cells):
            # The widths and types in a USGS table.
            header.skipped[other.number] = "header"
        elif not header.units and (is_units(other, header.numeric) or set(other.cells) - {""} == {"-"}):
            header.skipped[other.number] = "units"
            header.units = [
                bare_unit(_text(cell).removeprefix("#").strip())
                if i in header.numeric or (i and is_unit(_text(cell)))
                else ""
                for i, cell in enumerate(other.cells)
            ]
        elif _continues_header(other, header):
            header.skipped[other.number] = "header"
            if _lacks_names(header.titles, header.numeric):
                header.titles = _joined(header.titles, other.cells)
        else:
            break
        header.further.append(other.cells)
    header.width = max(len(header.titles), min(header.width, len(row.cells)))


def _lacks_names(titles: Sequence[Cell], numeric: set[int]) -> bool:
    """Whether names repeat, or a numeric column after the first has none."""
    filled = [title for title in titles if title != ""]
    return len(set(filled)) < len(filled) or any(i >= len(titles) or titles[i] == "" for i in numeric - {0})


def _heads_groups(row: Row, header: Header) -> bool:
    """Whether a row such as `,Old,,New,` tells apart the names below it."""
    names = [cell for cell in row.cells if cell != ""]
    if is_comment(row.cells, True) or _is_sentence(row) or str(row.cells[0]).endswith((":", "=")):
        return False
    fits = len(names) > 1 and reach(row.cells) <= max(header.width, len(header.titles))
    return (
        fits
        and _lacks_names(header.titles, header.numeric)
        and not _lacks_names(_joined(row.cells, header.titles), header.numeric)
    )


def _continues_header(row: Row, header: Header) -> bool:
    """Words over the numbers and no sample's name; or the names of types or statistics."""
    cells = [cell for cell in _within(row, header.numeric) if cell != ""]
    if not cells or not all(map(is_word, cells)) or is_comment(row.cells, True):
        return False
    kinds = r"<?(?:avg|smp|min|max|tot|std|mean|dbl|double|float\d*|int(?:eger|\d*)|real|numeric|number)>?"
    unlabelled = len(cells) == sum(cell != "" for cell in row.cells)
    is_whole = len(cells) == len(header.numeric) and (len(cells) < header.width or bool(header.units))
    if unlabelled and (is_whole or _lacks_names(header.titles, header.numeric)):
        return True
    return all(re.fullmatch(kinds, _text(cell), re.IGNORECASE) for cell in cells)


def _joined(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[str]:
    """An upper name covers the blank cells to its right, as merged cells do."""
    titles, group = [], ""
    for above, below in zip_longest(map(_text, upper), map(_text, lower), fillvalue=""):
        group = above or (group if below else "")
        titles.append(f"{group} {below}".strip())
        group = group if below else ""
    return titles[: reach(list(titles))]


def _doubt(row: Row, detail: str) -> str:
    return f"Row {row.number} was taken as the header{detail}. {HEADER_ROW.flag} changes that."


def _number_places(row: Row) -> set[int]:
    return {index for index, cell in enumerate(row.cells) if is_number(cell)}


def _within(row: Row, columns: set[int]) -> list[Cell]:
    return [cell for index, cell in enumerate(row.cells) if index in columns]


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else number_text(cell)
