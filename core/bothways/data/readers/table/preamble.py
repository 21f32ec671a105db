"""Where the data begin, among settings and other tables, and what shape they have."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from bothways.data.readers.table.cells import Row, is_comment, is_number, is_word, looks_numeric, reach
from bothways.data.readers.table.headings import cell_text, cells_in, is_heading, is_named_like, number_places

SAMPLE_ROWS = 60
_LAST_ROWS = 25


def after_preamble(rows: Sequence[Row]) -> int:
    """The index of the first row past any settings or small tables that stand above the main table.

    The main table is the first under a heading that is at least a quarter as long as the longest.
    """
    wordy = [not any(map(looks_numeric, row.cells)) for row in rows]
    headings = [i for i in range(1, len(rows) - 1) if wordy[i] and is_heading(rows[i], rows[i + 1])]
    if not headings or all(wordy[: headings[-1]]):
        return 0
    places = [set() if is_comment(row.cells, False) else number_places(row) for row in rows]
    fewest = _fewest_numbers(places)
    counts = [0, *accumulate(len(found) >= fewest for found in places)]
    sizes = [counts[end] - counts[start] for start, end in pairwise([*headings, len(rows)])]
    longest = max(sizes)
    main = next(index for index, size in zip(headings, sizes, strict=True) if 4 * size >= longest)
    numeric = [index for index, found in enumerate(places) if len(found) >= fewest]
    above, below = [i for i in numeric if i < main], [i for i in numeric if i >= main]
    if not (above and longest) or _has_own_table(rows[: main + 1], places):
        return 0
    # Where a row has just one number, only its label tells a sample from a setting.
    first = rows[below[0]]
    by_label = fewest == 1 and is_named_like(first, rows[below[1] if len(below) > 1 else -1])
    alike = sum(
        places[index] == places[below[0]]
        and is_word(rows[index].cells[0]) == is_word(first.cells[0])
        and (not by_label or is_named_like(rows[index], first))
        for index in above
    )
    are_few_and_apart = 2 * alike < longest and rows[main].number > rows[main - 1].number + 1
    are_counts = main == 1 and _is_whole(rows[0]) and not _is_whole(first)
    are_many = 2 * len(above) >= longest and (fewest > 1 or is_named_like(rows[above[0]], rows[above[-1]]))
    are_data = are_many or (alike and not (are_few_and_apart or are_counts))
    return 0 if are_data else above[-1] + 1


def _has_own_table(rows: Sequence[Row], places: Sequence[set[int]]) -> bool:
    """Whether the heading that ends `rows` stands above too, or another does over three rows of one shape."""
    return any(row.cells == rows[-1].cells for row in rows[:-1]) or any(
        len(places[i + 1]) > 1
        and places[i + 1] == places[i + 2] == places[i + 3]
        and is_heading(*rows[i : i + 2])
        for i in range(len(rows) - 4)
    )


def _is_whole(row: Row) -> bool:
    return all(cell_text(cell).isdigit() for cell in row.cells)


def _fewest_numbers(places: Sequence[set[int]]) -> int:
    """In a data row. Settings, with one number each, can outnumber the data, but they come first."""
    last = [len(found) for found in places if found][-_LAST_ROWS:]
    return 2 if last and (last[-1] > 1 or 2 * sum(count > 1 for count in last) > len(last)) else 1


def first_table(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows down to the first heading that stands below a blank line and three rows of numbers."""
    for index in range(4, len(rows) - 1):
        row, before = rows[index], rows[index - 3 : index]
        is_set_apart = row.number > before[-1].number + 1 and is_heading(row, rows[index + 1])
        if is_set_apart and all(len(number_places(other)) > 1 for other in before):
            return rows[:index]
    return rows


def shape_of(rows: Sequence[Row]) -> tuple[set[int], int, int]:
    """The numeric columns, and the usual row's count of numbers and width."""
    count = SAMPLE_ROWS if not rows or len(rows[-1].cells) < 100 else SAMPLE_ROWS // 6
    sample = [row for row in rows[:: -(len(rows) // count + 1)] if not is_comment(row.cells, False)]
    places = [(row, found) for row in sample if (found := number_places(row))]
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


def first_data_row(rows: Sequence[Row], numeric: set[int], usual_count: int) -> int:
    """The index of the first row that can only be data."""
    for index, row in enumerate(rows):
        cells = cells_in(row, numeric)
        numbers, words = sum(map(is_number, cells)), sum(map(is_word, cells))
        plain = 2 * numbers > usual_count and (not words or (index > 0 and numbers > 3 * words))
        if plain and not is_comment(row.cells, 0 in numeric):
            return index
    return next((index for index, row in enumerate(rows) if any(map(is_number, row.cells))), 0)
