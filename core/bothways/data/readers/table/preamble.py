"""Where the first table of data lies, among settings and other tables."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from bothways.data.readers.table.cells import Row, is_comment, is_word, looks_numeric
from bothways.data.readers.table.headings import cell_text, is_heading, is_named_like, number_places

_LAST_ROWS = 25


def after_preamble(rows: Sequence[Row]) -> int:
    """Where to start looking: past any settings or small tables that stand above the main one."""
    wordy = [not any(map(looks_numeric, row.cells)) for row in rows]
    headings = [i for i in range(1, len(rows) - 1) if wordy[i] and is_heading(rows[i], rows[i + 1])]
    if not headings or all(wordy[: headings[-1]]):
        return 0
    places = [set() if is_comment(row.cells, False) else number_places(row) for row in rows]
    fewest = fewest_numbers(places)
    counts = [0, *accumulate(len(found) >= fewest for found in places)]
    sizes = [counts[end] - counts[start] for start, end in pairwise([*headings, len(rows)])]
    main = next(index for index, size in zip(headings, sizes, strict=True) if 4 * size >= max(sizes))
    above = [index for index in range(main) if len(places[index]) >= fewest]
    if not above or max(sizes) == 0 or any(row.cells == rows[main].cells for row in rows[:main]):
        return 0
    if any(_heads_three_rows(rows, places, index) for index in range(main - 3)):
        return 0
    first, second = [*(i for i in range(main, len(rows)) if len(places[i]) >= fewest), -1][:2]
    in_series = is_named_like(rows[first], rows[second])
    alike = sum(
        places[index] == places[first]
        and is_word(rows[index].cells[0]) == is_word(rows[first].cells[0])
        and (fewest > 1 or not in_series or is_named_like(rows[index], rows[first]))
        for index in above
    )
    # Rows like those of the main table are data too, unless they are few and a blank line sets them apart.
    has_gap = rows[main].number > rows[main - 1].number + 1
    is_lone = main == 1 and _is_whole(rows[0]) and not _is_whole(rows[first])
    is_data = alike and not is_lone and not (has_gap and 2 * alike < max(sizes))
    is_table = 2 * len(above) >= max(sizes) and (fewest > 1 or is_named_like(rows[above[0]], rows[above[-1]]))
    return 0 if is_data or is_table else above[-1] + 1


def _is_whole(row: Row) -> bool:
    return all(cell_text(cell).isdigit() for cell in row.cells)


def first_table(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows down to the first heading that stands below a blank line and three rows of numbers."""
    for index in range(4, len(rows) - 1):
        row, before = rows[index], rows[index - 3 : index]
        follows_gap = row.number > before[-1].number + 1
        if (
            follows_gap
            and is_heading(row, rows[index + 1])
            and all(len(number_places(other)) > 1 for other in before)
        ):
            return rows[:index]
    return rows


def _heads_three_rows(rows: Sequence[Row], places: Sequence[set[int]], index: int) -> bool:
    shape = places[index + 1]
    return (
        len(shape) > 1
        and shape == places[index + 2] == places[index + 3]
        and is_heading(rows[index], rows[index + 1])
    )


def fewest_numbers(places: Sequence[set[int]]) -> int:
    """In a data row. Settings, with one number each, can outnumber the data, but they come first."""
    last = [len(found) for found in places if found][-_LAST_ROWS:]
    return 2 if last and (last[-1] > 1 or 2 * sum(count > 1 for count in last) > len(last)) else 1
