"""Finding the separator of a text table, and splitting its lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from bothways.data.readers.table.cells import Cell, Row, annotated_in, is_number, looks_numeric
from bothways.data.readers.table.date_formats import spelling_of
from bothways.data.readers.text.spaces import WORD, SpacedColumns

# In order of preference: a comma may be a decimal mark, and a space may be anything.
CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SAMPLE_LINES = 30
_SAMPLE_WIDTH = 2000
_FEWEST_IN_A_RUN = 8
_QUOTED = re.compile(r'(?<![^\t;|, ])"[^"\s][^"]*"')
_TWO_NUMBERS = re.compile(r"[0-9][^0-9]*?[\t;|, ][^0-9]{0,3}[0-9]")
_WITH_TWO_ERRORS = re.compile(r"[-−]?[0-9.]+ \+[0-9.]+ [-−][0-9.]+")
_NUMBERS_RUN_TOGETHER = re.compile(r"(?=.*[\t;|, ])[-+−±0-9.eE\t;|, ]+")


def sample_of(lines: Sequence[str]) -> list[str]:
    """Lines from the longest stretch that has several numbers in each, or else any lines with digits."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    runs = (list(run) for has_numbers, run in groupby(lines, _has_numbers) if has_numbers)
    longest = max(runs, key=len, default=[])
    if len(longest) >= _FEWEST_IN_A_RUN:
        lines = longest
    else:
        lines = [line for line in lines if re.search("[0-9]", line)]
    return lines[:: -(len(lines) // _SAMPLE_LINES + 1)]


def _has_numbers(line: str) -> bool:
    return _TWO_NUMBERS.search(line, 0, _SAMPLE_WIDTH) is not None


def find_separator(sample: Sequence[str], lines: Sequence[str]) -> str:
    """The separator that the header shares with the rows, or else that leaves the most numbers whole."""
    for name in CHARACTERS:
        if name != "space" and _fits_header(sample, lines, name):
            return name
    scores = {name: sum(_score(line[:_SAMPLE_WIDTH], name) for line in sample) for name in CHARACTERS}
    if max(scores["tab"], scores["semicolon"]) > len(sample) / 2:
        del scores["space"]
    best = max(scores, key=lambda name: scores[name])
    # Where nothing separates there is one column, and a tab splits nothing.
    return best if scores[best] > 0 else "tab"


def _fits_header(sample: Sequence[str], lines: Sequence[str], separator: str) -> bool:
    character = CHARACTERS[separator]
    counts = {line.count(character) for line in sample[-_FEWEST_IN_A_RUN:]}
    if (
        len(counts) != 1
        or counts == {0}
        or min(_score(line[:_SAMPLE_WIDTH], separator) for line in sample) < 1
    ):
        return False
    rows = (line for line in lines if line.count(character) in counts)
    first = next((line for line in rows if _score(line[:_SAMPLE_WIDTH], separator) > 0), lines[0])
    above = lines[: lines.index(first)][-1:]
    return any(
        line.count(character) in counts and not any(map(looks_numeric, line.split(character)))
        for line in above
    )


def _score(line: str, separator: str) -> int:
    if CHARACTERS[separator] not in line.strip(" "):
        return 0
    if separator == "space":
        # Spaces within quotes separate nothing, even if the quote follows a comma.
        cells = WORD.findall(_QUOTED.sub('""', line))
    else:
        cells = _split_loosely(line, CHARACTERS[separator])
    return sum(map(_worth, cells))


def _worth(cell: str) -> int:
    if is_number(cell) or annotated_in(cell) or _WITH_TWO_ERRORS.fullmatch(cell):
        return 1
    # Spaces cut 15 Jan 2024 into two numbers, so whole it is worth as much.
    if spelling_of(cell):
        return len(cell.split())
    return -1 if _NUMBERS_RUN_TOGETHER.fullmatch(cell) else 0


class Splitter:
    def __init__(self, separator: str, sample: Sequence[str]) -> None:
        self._character = CHARACTERS[separator]
        counts = Counter(line.count(self._character) for line in sample)
        self._usual_count = max(counts, key=lambda count: counts[count], default=0)
        self._spaced = SpacedColumns(sample) if separator == "space" else None
        self.short_lines: set[int] = set()
        """Those of numbers, between spaces, whose missing cell has no known place."""

    def rows(self, lines: Sequence[str], first_line: int) -> Iterator[Row]:
        """Each row is numbered by the line on which it starts."""
        index = 0
        while index < len(lines):
            line, used = lines[index], 1
            cells: Sequence[str]
            if self._spaced:
                cells = self._spaced.split(line)
                if len(cells) < self._spaced.width and is_number(cells[-1]) and len(self.short_lines) < 1000:
                    self.short_lines.add(first_line + index)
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
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = [], 0
        # Ditto marks, and a quote that never closes, must not swallow the cells and rows after them.
        literal = [cell.strip() for cell in lines[start].split(self._character)]
        are_rows = all(
            line.count(self._character) == self._usual_count > 0
            for line in lines[start : start + used]
            if line
        )
        if (
            are_rows
            and len(literal) == self._usual_count + 1
            and all(cell == '"' for cell in literal if '"' in cell)
        ):
            return literal, 1
        if used == 1 or (used and not are_rows):
            return cells, used
        return _split_loosely(lines[start], self._character), 1


def _split_loosely(line: str, character: str) -> list[str]:
    closed = '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit()
    if closed:
        cells = next(csv.reader([line], delimiter=character, skipinitialspace=True))
    else:
        cells = line.split(character)
    return [cell.strip() for cell in cells]
