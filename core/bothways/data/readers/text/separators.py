"""Finding the separator of a text table, and splitting its lines into cells."""

import csv
import re
from collections.abc import Iterator, Sequence

from bothways.data.readers.table.cells import Cell, Row, is_number, quantity_in
from bothways.data.readers.text.spaces import SpacedColumns

# In order of preference: a comma may be a decimal mark, and a space may be anything.
CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SAMPLE_LINES = 30
_SAMPLE_WIDTH = 2000
_NUMBERS_RUN_TOGETHER = re.compile(r"(?=.*[\t;|, ])[-+−0-9.eE\t;|, ]+")


def sample_of(lines: Sequence[str]) -> list[str]:
    """Lines with digits, spread over the table."""
    lines = [line for line in lines if re.search(r"[0-9]", line)]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    return lines[:: -(len(lines) // _SAMPLE_LINES + 1)]


def find_separator(sample: Sequence[str]) -> str:
    """The separator that leaves the most numbers whole."""
    scores = {name: sum(_score(line[:_SAMPLE_WIDTH], name) for line in sample) for name in CHARACTERS}
    if max(scores["tab"], scores["semicolon"]) > len(sample) / 2:
        del scores["space"]
    best = max(scores, key=lambda name: scores[name])
    # Where nothing separates there is one column, and a tab splits nothing.
    return best if scores[best] > 0 else "tab"


def _score(line: str, separator: str) -> int:
    if CHARACTERS[separator] not in line.strip(" "):
        return 0
    cells = line.split() if separator == "space" else _split_loosely(line, CHARACTERS[separator])
    return sum(
        1 if is_number(cell) or quantity_in(cell) else -bool(_NUMBERS_RUN_TOGETHER.fullmatch(cell))
        for cell in cells
    )


class Splitter:
    def __init__(self, separator: str, sample: Sequence[str]) -> None:
        self._character = CHARACTERS[separator]
        self._spaced = SpacedColumns(sample) if separator == "space" else None

    def rows(self, lines: Sequence[str], first_line: int) -> Iterator[Row]:
        """Each row is numbered by the line on which it starts."""
        index = 0
        while index < len(lines):
            line, used = lines[index], 1
            cells: Sequence[str]
            if self._spaced:
                cells = self._spaced.split(line)
            elif '"' in line:
                cells, used = self._split_quoted(lines, index)
            else:
                cells = line.split(self._character)
            yield Row(first_line + index, list[Cell](map(str.strip, cells)))
            index += used

    def _split_quoted(self, lines: Sequence[str], start: int) -> tuple[list[str], int]:
        following = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(following, delimiter=self._character, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            # A quote that never closes must not swallow the rows below it.
            return _split_loosely(lines[start], self._character), 1


def _split_loosely(line: str, character: str) -> list[str]:
    closed = '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit()
    cells = (
        next(csv.reader([line], delimiter=character, skipinitialspace=True))
        if closed
        else line.split(character)
    )
    return [cell.strip() for cell in cells]
