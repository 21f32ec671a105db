"""The legend and the colour scale, below the panels."""

import math

from bothways.output.figures.figure import ColourScale, Dots, Mark
from bothways.output.figures.ticks import ticks
from bothways.output.sheet.parts import TICK, Box, Sheet

MAX_COLUMNS = 6

Entry = tuple[Mark, list[str]]


def _most_lines(mark: Mark) -> int:
    """The list of excluded rows is never cut."""
    return 99 if isinstance(mark, Dots) and mark.hollow else 3


def add_legend(sheet: Sheet, marks: list[Mark]) -> None:
    if not marks:
        return
    lettering, size = sheet.lettering, sheet.lettering.size

    def key_width(column: list[Entry]) -> float:
        return (1.2 if all(isinstance(mark, Dots) for mark, _ in column) else 2.6) * size

    def width(column: list[Entry]) -> float:
        return key_width(column) + sheet.pad + max(lettering.width(*lines) for _, lines in column)

    def total_width(columns: list[list[Entry]]) -> float:
        return sum(map(width, columns)) + 1.5 * size * (len(columns) - 1)

    def lines_down(columns: list[list[Entry]]) -> int:
        return max(sum(len(lines) for _, lines in column) for column in columns)

    def arranged(count: int, sharing: int) -> list[list[Entry]]:
        """In `count` columns, with each entry wrapped as if `sharing` columns shared the width evenly."""
        room = (sheet.room + 1.5 * size) / sharing - 4.1 * size - sheet.pad
        entries = [(mark, lettering.wrap(mark.label, room, _most_lines(mark))) for mark in marks]
        each = math.ceil(len(entries) / count)
        return [entries[start : start + each] for start in range(0, len(entries), each)]

    choices = [arranged(count, 1) for count in range(1, MAX_COLUMNS + 1)]
    choices = [choices[0], *(columns for columns in choices[1:] if total_width(columns) <= sheet.room)]
    if lines_down(choices[-1]) > 8 and sheet.room > 50 * size:
        choices.append(arranged(2, 2))
    columns = min(choices, key=lines_down)
    left = (sheet.width - total_width(columns)) / 2
    for column in columns:
        top = sheet.height
        for mark, lines in column:
            sheet.keys.append((mark, Box(left, top + 0.3 * size, key_width(column), 0.7 * size)))
            sheet.write(lines, left + key_width(column) + sheet.pad, top, "left")
            top += len(lines) * lettering.leading
        left += width(column) + 1.5 * size
    sheet.height += lines_down(columns) * lettering.leading + sheet.pad


def add_scale(sheet: Sheet, scale: ColourScale) -> None:
    size = sheet.lettering.size
    length = min(0.6 * sheet.room, 25 * size)
    bar = sheet.scale = Box((sheet.width - length) / 2, sheet.height, length, 0.8 * size)
    low, high = (math.log10(end) if scale.log else end for end in (scale.low, scale.high))
    for value, text in ticks(low, high, scale.log, length / sheet.lettering.width("0")):
        x = bar.left + (value - low) / (high - low) * length
        sheet.strokes.append((x, bar.bottom, x, bar.bottom + TICK))
        sheet.write([text], x, bar.bottom + TICK)
    sheet.height = bar.bottom + TICK + sheet.lettering.leading
    sheet.add_paragraph(scale.label)
