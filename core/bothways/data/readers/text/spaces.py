"""Splitting lines whose cells are set apart by spaces."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from bothways.data.readers.table.cells import PLUS_MINUS, annotated_in, is_number

WORD = re.compile(rf'"[^"]*"(?!\S)|\S*[0-9] ?{PLUS_MINUS} ?[0-9.]\S*|\S+(?: [(\[][^\s()\[\]]*[)\]](?!\S))?')
_LEAD = re.compile(
    r"(?:(?:#+|%|//|!|~A\w*) +)?(?:(?:data|col(?:umn)?s?|fields|variables)(?::| =) +)?", re.IGNORECASE
)
_FLAGGED_WORD = re.compile(rf"\S*[0-9] (?:LL?|HH?|\*)(?!\S)|{WORD.pattern}")
_PHRASE = re.compile(r"\S+(?: \S+)*")


class SpacedColumns:
    """Where columns line up, a blank cell or a name with a space in it does not shift the cells after it."""

    def __init__(self, sample: Sequence[str]) -> None:
        phrases = [phrase for line in sample for phrase in _PHRASE.findall(line)]
        joins_numbers = sum(_joins_numbers(phrase) for phrase in phrases) > len(sample) / 10
        wide_gaps = len(phrases) >= 1.8 * len(sample) and not joins_numbers
        self._cell = _PHRASE if wide_gaps else WORD
        # A letter after some of the numbers is a flag; after all of them, it is a column.
        if not wide_gaps and _kinds_of_row(sample, _FLAGGED_WORD) < _kinds_of_row(sample, WORD):
            self._cell = _FLAGGED_WORD
        found = [[cell.span() for cell in self._cell.finditer(line)] for line in sample]
        counts = Counter(len(spans) for spans in found)
        self.width = max(counts, key=lambda count: (counts[count], count), default=0)
        columns = list(zip(*(spans for spans in found if len(spans) == self.width), strict=True))
        edges = [(min(start for start, _ in spans), max(end for _, end in spans)) for spans in columns]
        gaps = [(left[1], right[0]) for left, right in pairwise(edges)]
        padded = any("  " in line for line in sample)
        aligned = padded and all(start < end for start, end in gaps)
        self._borders = [(start + end) / 2 for start, end in gaps] if aligned else []

    def split(self, line: str) -> list[str]:
        # What leads a header in a comment is not a cell.
        lead = _LEAD.match(line)
        sign = lead[0] if lead else ""
        line = " " * len(sign) + line[len(sign) :]
        cells = self._split(line) or [""]
        return [re.sub(r"%|~\w+", "#", sign) + cells[0], *cells[1:]]

    def _split(self, line: str) -> list[str]:
        found = list(self._cell.finditer(line))
        if len(found) == self.width:
            return [_unquoted(cell[0]) for cell in found]
        # A header may be spaced unlike the rows, and wide numbers may crowd each other.
        words, phrases = WORD.findall(line), _PHRASE.findall(line)
        numbers = sum(map(is_number, words))
        if len(words) == self.width and (not numbers or any(map(_joins_numbers, phrases))):
            return [_unquoted(word) for word in words]
        if len(phrases) == self.width and not any(map(_joins_numbers, phrases)):
            return phrases
        if not self._borders or len(found) > self.width:
            is_sentence = len(phrases) == 1 and '"' not in line and 2 * numbers < len(words)
            return (
                phrases if is_sentence and len(words) > self.width else [_unquoted(cell[0]) for cell in found]
            )
        placed = [""] * self.width
        for cell in found:
            # A long title starts in the first column, wherever its middle is.
            position = min(sum(cell.span()) / 2, cell.start() + 4)
            placed[bisect(self._borders, position)] += " " + _unquoted(cell[0])
        return placed


def _kinds_of_row(sample: Sequence[str], cell: re.Pattern[str]) -> int:
    return len({len(cell.findall(line)) for line in sample})


def _joins_numbers(phrase: str) -> bool:
    return (
        " " in phrase
        and not (is_number(phrase) or annotated_in(phrase))
        and sum(map(is_number, phrase.split())) > 1
    )


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
