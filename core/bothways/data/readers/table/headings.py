"""What one row of words is: names, units, descriptions or prose."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from bothways.data.readers.table.cells import (
    Cell,
    Row,
    annotated_in,
    is_number,
    is_word,
    looks_numeric,
    outline,
    reach,
)
from bothways.data.readers.table.names import is_unit, split_unit
from bothways.wording import number_text

_BEFORE_NAMES = re.compile(
    r"(?:#+ *(?! *of )|(?://|!|;) +|% +(?=\S{1,2}$))?"
    r"(?:(?:data|col(?:umn)?s?|fields|variables|names) ?[:=] *)?",
    re.IGNORECASE,
)
_JOINING_WORD = re.compile(r"(?:and|the|which|was|were|are|is|by|from|with|of|on|for|this|these)(?: |$)")


def is_heading(row: Row, data: Row) -> bool:
    """Whether a row could head a table, and is not a sample like `data` with words for its results."""
    filled = [cell for cell in row.cells if cell != ""]
    names = len(set(filled)) == len(filled) >= max(reach(row.cells) - 1, 2) and all(map(is_word, filled))
    return names and not is_named_like(row, data) and not is_sentence(row)


def is_units(row: Row, numeric: set[int]) -> bool:
    cells = [cell_text(cell) for cell in cells_in(row, numeric) if cell not in ("", "-", "–")]
    if not cells or any(is_number(cell) or annotated_in(cell) for cell in cells if cell != "1"):
        return False
    labelled = re.fullmatch(r"#? ?units?:?", cell_text(row.cells[0]), re.IGNORECASE)
    return bool(labelled) or 2 * sum(is_unit(cell.removeprefix("#").strip()) for cell in cells) > len(cells)


def titles_in(row: Row, width: int) -> list[str]:
    """A row's cells as names, without the `#` or `Columns:` that may lead them."""
    titles = [cell_text(cell) for cell in row.cells[: reach(row.cells)]]
    lead = _BEFORE_NAMES.match(titles[0])
    if not (lead and lead[0]):
        return titles
    first = titles[0][lead.end() :]
    if len(titles) == 1 and len(first.split()) == width:
        return first.split()
    if first:
        return [first, *titles[1:]]
    return titles[1:] if len(titles) == width + 1 and (len(row.cells) == len(titles)) else titles


def is_sentence(row: Row) -> bool:
    """Prose that the separator has cut into cells."""
    cells = [cell_text(cell) for cell in row.cells if cell != ""]
    words = " ".join(cells).split()
    joints = [cell for cell in cells[1:] if _JOINING_WORD.match(cell)]
    # One such word alone, as in `id,from,to`, is a name.
    runs_on = 4 * len(joints) >= len(cells) and (len(joints) > 1 or any(" " in cell for cell in joints))
    # Names come in series that share their first or last word: `at 10 min,at 20 min`.
    phrases = [cell.split() for cell in cells if " " in cell.strip()]
    if len(phrases) > 1 and any(len({phrase[end] for phrase in phrases}) == 1 for end in (0, -1)):
        runs_on = False
    has_full_stop = len(words) > len(cells) + 2 and re.fullmatch(r"[^\W\d]{5,}[.!]|\d+\.", words[-1])
    return (runs_on and len(words) > 3) or (bool(has_full_stop) and len(cells) < 5)


def is_named_like(row: Row, data: Row) -> bool:
    """`S1` and `S2`, or two dates."""
    first, other = cell_text(row.cells[0]), cell_text(data.cells[0])
    return is_word(first) and outline(first) == outline(other)


def describes(row: Row, names: Sequence[Cell]) -> bool:
    """Whether a row has phrases, each under a name of one word."""
    are_names = len(names) == len(row.cells) > 2 and all(
        re.fullmatch(r"[\w.]+", cell_text(name)) for name in names
    )
    return are_names and all(
        is_word(cell)
        and " " in cell_text(cell)
        and not split_unit(cell_text(cell))[1]
        and not looks_numeric(cell)
        for cell in row.cells
    )


def lacks_names(titles: Sequence[Cell], numeric: set[int]) -> bool:
    """Whether names repeat, or a numeric column after the first has none."""
    filled = [title for title in titles if title != ""]
    return len(set(filled)) < len(filled) or any(i >= len(titles) or titles[i] == "" for i in numeric - {0})


def joined_titles(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[str]:
    """An upper name covers the blank cells to its right, as merged cells do."""
    titles, group = [], ""
    for above, below in zip_longest(map(cell_text, upper), map(cell_text, lower), fillvalue=""):
        group = above or (group if below else "")
        titles.append(f"{group} {below}".strip())
        group = group if below else ""
    return titles[: reach(list(titles))]


def number_places(row: Row) -> set[int]:
    return {index for index, cell in enumerate(row.cells) if is_number(cell)}


def cells_in(row: Row, columns: set[int]) -> list[Cell]:
    return [cell for index, cell in enumerate(row.cells) if index in columns]


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else number_text(cell)
